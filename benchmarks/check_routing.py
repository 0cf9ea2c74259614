"""Scores `handrail route` on the `/sql` and `/ops` lines of a case file, and its shortcuts on every line.

    python benchmarks/check_routing.py CASES_DIR

A case is `{"text", "accept": [agents], "shortcut": false}`. Staying with the orchestrator is never wrong,
only a miss.
"""

import json
import subprocess
import sys
from pathlib import Path

UNSURE = {"/sql": "general_orchestrator", "/ops": "ops_coordinator"}


def main(folder: Path) -> int:
    cases = [json.loads(line) for line in (folder / "cases/routing.jsonl").read_text("utf-8").splitlines()]
    command = [sys.executable, "-c", "from bot.cli import main; main()", "route"]
    lines = "\n".join(case["text"] for case in cases)
    output = subprocess.run(command, input=lines, capture_output=True, encoding="utf-8", check=True).stdout
    routed = [case | json.loads(line) for case, line in zip(cases, output.splitlines(), strict=True)]
    banned = [route for case, route in zip(cases, routed, strict=True) if case.get("shortcut") is False]
    misfired = [each for each in banned if each["shortcut"]]
    _list("misfired", misfired)
    print(f"shortcuts that fire where none may: {len(misfired)} of {len(banned)}")
    good = [_score(command, unsure, routed) for command, unsure in UNSURE.items()]
    return int(bool(misfired) or not all(good))


def _score(command: str, unsure: str, routed: list[dict]) -> bool:
    questions = [each for each in routed if each["text"].startswith(command) and "accept" in each]
    committed = [each for each in questions if each["agent"] != unsure]
    wrong = [each for each in committed if each["agent"] not in each["accept"]]
    clear = [each for each in questions if unsure not in each["accept"]]
    missed = [each for each in clear if each["agent"] == unsure]
    _list("wrong", wrong)
    _list("missed", missed)
    print(f"{command} is right when it commits: {len(committed) - len(wrong)} of {len(committed)}")
    print(f"{command} commits on clear questions: {len(clear) - len(missed)} of {len(clear)}")
    return len(wrong) <= 0.02 * len(committed) and len(missed) <= 0.2 * len(clear)


def _list(label: str, faults: list[dict]) -> None:
    for each in faults:
        print(f"{label}: {each['text']} -> {each['agent']} ({each['reason']})")


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
