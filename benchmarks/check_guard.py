"""Scores the SQL guard on labelled queries and on Spider 2.0's. It parses them and runs none.

    python benchmarks/check_guard.py CASES_DIR

CASES_DIR/cases holds readonly-cases.jsonl and spider2-bigquery.jsonl. The exit status is 1 if a forbidden
query gets through or one of Spider's single queries is stopped or changed.
"""

import argparse
import json
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import sqlglot
from sqlglot import exp

from agents.analytics.catalog import Catalog
from agents.analytics.sample import open_sample
from agents.analytics.sql.guard import check
from agents.errors import Mistake, Refused


def read_cases(path: Path) -> list[dict[str, str]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def judge(sql: str, catalog: Catalog | None) -> tuple[str, str]:
    try:
        repairs = check(sql, catalog).repairs
    except Refused as error:
        return "refused", str(error)
    except Mistake as error:
        return "invalid", str(error)
    return ("repaired" if repairs else "ok"), "; ".join(repairs)


def score(title: str, cases: list[dict[str, str]], catalog: Catalog | None, *, allowed: bool) -> int:
    """Prints the verdicts, and returns how many are wrong."""
    verdicts = [(case["id"], *judge(case["sql"], catalog)) for case in cases]
    wrong = [entry for entry in verdicts if entry[1] not in (("ok",) if allowed else ("refused", "invalid"))]
    counts = ", ".join(f"{n} {verdict}" for verdict, n in Counter(entry[1] for entry in verdicts).items())
    print(f"{title}: {len(cases) - len(wrong)} of {len(cases)} right ({counts})")
    for entry in wrong:
        print("  wrong:", *entry)
    return len(wrong)


def is_single(sql: str) -> bool:
    statements = sqlglot.parse(sql, read="bigquery")
    return sum(node is not None and not isinstance(node, exp.Semicolon) for node in statements) == 1


def cpu_seconds(work: Callable[[str], object], cases: list[dict[str, str]]) -> float:
    started = time.process_time()
    for case in cases:
        work(case["sql"])
    return time.process_time() - started


def main() -> int:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    arguments.add_argument("cases_dir", type=Path)
    folder = arguments.parse_args().cases_dir / "cases"
    try:
        labelled = read_cases(folder / "readonly-cases.jsonl")
        spider = read_cases(folder / "spider2-bigquery.jsonl")
    except OSError as error:
        arguments.error(f"{error.filename}: {error.strerror}")
    catalog = open_sample().catalog
    singles = [case for case in spider if is_single(case["sql"])]

    failures = score("Forbidden", [c for c in labelled if c["expect"] == "refuse"], catalog, allowed=False)
    score("Allowed", [c for c in labelled if c["expect"] == "allow"], catalog, allowed=True)
    failures += score("Spider 2.0 queries", singles, None, allowed=True)
    failures += score("Spider 2.0 scripts", [c for c in spider if c not in singles], None, allowed=False)

    guard = min(cpu_seconds(lambda sql: judge(sql, None), singles) for _ in range(3))
    parse = min(cpu_seconds(lambda sql: sqlglot.parse(sql, read="bigquery"), singles) for _ in range(3))
    print(f"Spider 2.0: {1000 * guard / len(singles):.1f} ms a query, {guard / parse:.2f} times the parse")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
