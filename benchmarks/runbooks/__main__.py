"""python -m benchmarks.runbooks [TEAMS_FOLDER ...] [--per-alert FOLDER] [--list]

A team is a YAML file of `services`, runbook `files` and `cases`. A case is a finding, with the places that
are `wanted` for it, each as `FILE` or `FILE # HEADING`. `--per-alert` takes runbooks with a file for each
alert, and looks each alert up twice: with its file there, and with it taken away.
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from agents.ops.findings import Finding, Site
from agents.ops.runbooks.by_fault import by_fault
from agents.ops.runbooks.folder import BEST_FEW
from agents.ops.runbooks.sections import Passage, Section, sections_of
from agents.ops.systems import KINDS
from agents.ops.triage.runbook import sought_for

RIGHT = ("quoted", "nothing wanted, nothing quoted")
OUTCOMES = (*RIGHT, "only named", "another quoted", "nothing quoted", "nothing wanted, one quoted")

Trial = tuple[Mapping[str, Any], list[Passage]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    here = Path(__file__).parent
    parser.add_argument("teams", nargs="*", type=Path, default=[here / "seen", here / "unseen"])
    parser.add_argument("--per-alert", type=Path)
    parser.add_argument("--list", action="store_true", help="each case that went wrong")
    given = parser.parse_args()
    trials = {folder.name: _teams(folder) for folder in given.teams}
    if given.per_alert:
        trials["per alert"] = _per_alert(given.per_alert)
    for name, each in trials.items():
        counts: Counter[str] = Counter()
        for case, found in each:
            counts[outcome := _outcome(case["wanted"], found)] += 1
            if given.list and outcome not in RIGHT:
                quoted = [f"{p.file} # {p.heading}" for p in found[:1]]
                print(f"  {outcome}: {case['summary']}: {quoted} for {case['wanted']}")
        if not counts:
            parser.error(f"{name} has no cases")
        print(f"{name}: {'; '.join(f'{outcome} {counts[outcome]}' for outcome in OUTCOMES)}")


def _teams(folder: Path) -> Iterator[Trial]:
    for file in sorted(folder.glob("*.yml")):
        team = yaml.safe_load(file.read_text("utf-8"))
        sections = [each for name, text in sorted(team["files"].items()) for each in sections_of(name, text)]
        for case in team["cases"]:
            yield case, _found(case, sections, team["services"])


def _per_alert(folder: Path) -> Iterator[Trial]:
    names = [file.relative_to(folder).as_posix() for file in sorted(folder.rglob("*.md"))]
    sections = [each for name in names for each in sections_of(name, (folder / name).read_text("utf-8"))]
    for name in names:
        if (alert := Path(name).stem).isalnum():
            case = {"system": "prometheus", "problem": "alert_firing", "summary": f"{alert} firing"}
            yield case | {"wanted": [name]}, _found(case, sections, [])
            yield case | {"wanted": []}, _found(case, [s for s in sections if s.passage.file != name], [])


def _found(case: Mapping[str, Any], sections: Sequence[Section], services: Sequence[str]) -> list[Passage]:
    finding = Finding(
        system=case["system"],
        level="critical",
        problem=case["problem"],
        shows_as=case.get("shows_as", ""),
        subject=case["summary"].split()[0].rstrip(":"),
        summary=case["summary"],
        service=case.get("service", ""),
        sites=(Site(node=case.get("host", "")),),
    )
    sought = sought_for(finding, KINDS[finding.system], [finding.service], services)
    return by_fault([sought], sections)[:BEST_FEW]


def _outcome(wanted: Sequence[str], found: Sequence[Passage]) -> str:
    if not wanted:
        return "nothing wanted, one quoted" if found else "nothing wanted, nothing quoted"
    if not found:
        return "nothing quoted"
    right = [any(_is_in(each, place) for place in wanted) for each in found]
    return "quoted" if right[0] else "only named" if any(right) else "another quoted"


def _is_in(passage: Passage, place: str) -> bool:
    file, _, heading = place.partition(" # ")
    return passage.file == file and (not heading or f" > {heading} > " in f" > {passage.heading} > ")


if __name__ == "__main__":
    main()
