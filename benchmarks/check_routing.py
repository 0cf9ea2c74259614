"""Scores `handrail route` on the `/sql` lines of a case file, and its shortcuts on every line.

    python benchmarks/check_routing.py CASES_DIR

A case is `{"text", "accept": [agents], "shortcut": false}`. Staying with the orchestrator is never wrong,
only a miss.
"""

import json
import subprocess
import sys
from pathlib import Path

UNSURE = "general_orchestrator"


def main(folder: Path) -> int:
    cases = [json.loads(line) for line in (folder / "cases/routing.jsonl").read_text("utf-8").splitlines()]
    command = [sys.executable, "-c", "from bot.cli import main; main()", "route"]
    lines = "\n".join(case["text"] for case in cases)
    output = subprocess.run(command, input=lines, capture_output=True, encoding="utf-8", check=True).stdout
    routed = [case | json.loads(line) for case, line in zip(cases, output.splitlines(), strict=True)]
    banned = [route for case, route in zip(cases, routed, strict=True) if case.get("shortcut") is False]

    questions = [each for each in routed if each["text"].startswith("/sql") and "accept" in each]
    committed = [each for each in questions if each["agent"] != UNSURE]
    wrong = [each for each in committed if each["agent"] not in each["accept"]]
    single = [each for each in questions if UNSURE not in each["accept"]]
    missed = [each for each in single if each["agent"] == UNSURE]
    misfired = [each for each in banned if each["shortcut"]]

    for label, faults in (("wrong", wrong), ("missed", missed), ("misfired", misfired)):
        for each in faults:
            print(f"{label}: {each['text']} -> {each['agent']} ({each['reason']})")
    print(f"right when it commits: {len(committed) - len(wrong)} of {len(committed)}")
    print(f"commits on single-domain questions: {len(single) - len(missed)} of {len(single)}")
    print(f"shortcuts that fire where none may: {len(misfired)} of {len(banned)}")
    return int(len(wrong) > 0.02 * len(committed) or len(missed) > 0.2 * len(single) or bool(misfired))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
