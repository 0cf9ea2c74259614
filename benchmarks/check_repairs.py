"""Scores the repairs, and the sample's engine, by comparing rows with Google's reference evaluator.

    python -m venv /tmp/oracle && /tmp/oracle/bin/pip install -e . zetasql==0.1.5
    /tmp/oracle/bin/python benchmarks/check_repairs.py CASES_DIR [MORE.jsonl ...]

CASES_DIR/cases holds dialect-cases.jsonl, schema.json and googlesql_check.py, the oracle. A case has `id`,
`sql`, `expect` (repair, explain or keep) and, for a repair, `fixed`. Both engines get the same seeded rows.
The oracle's first start takes half a minute. The exit status is 1 if a repair is wrong or a guess, a valid
query is changed or refused, or the sample's engine gives other rows without an error.
"""

import argparse
import asyncio
import json
import random
import runpy
import sys
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from agents.analytics.catalog import Catalog, Column
from agents.analytics.sql.guard import check
from agents.analytics.sql.verdict import verdict
from agents.analytics.warehouse import Terms
from agents.analytics.warehouse.duckdb import DuckDBWarehouse
from agents.analytics.warehouse.values import to_json
from agents.errors import HandrailError

Case = dict[str, Any]
ROWS = 40
FAILURES = ("wrong", "guessed", "changed", "refused", "different")
TEXTS = (
    "sent",
    "opened",
    "accepted",
    "annual",
    "KR",
    "screen",
    "parcel",
    "fake_app",
    "FakeBank",
    "4.10.2",
    "17",
)
TEXTS += ("Parents' Day", "http://a.example/x.zip", "https://b.example", "", "가족")


def invent(column: Column, chance: random.Random, now: datetime) -> Any:
    if column.repeated:
        item = column.model_copy(update={"repeated": False, "required": True})
        items = [invent(item, chance, now) for _ in range(chance.randrange(3))]
        return items[:1] if column.fields else items  # a look-up by key needs keys that do not repeat
    if column.fields:
        return {field.name: invent(field, chance, now) for field in column.fields}
    if not column.required and chance.random() < 0.1:
        return None
    moment = now - timedelta(seconds=chance.randrange(86400 * chance.choice((3, 40, 500))))
    text = json.dumps({"screen": chance.choice(TEXTS)}) if column.name == "payload" else chance.choice(TEXTS)
    return {
        "BOOL": chance.random() < 0.5,
        "DATE": str(moment.date()),
        "DATETIME": str(moment.replace(tzinfo=None)),
        "FLOAT64": chance.randrange(1000) / 1000,
        "INT64": chance.randrange(1, 9),
        "NUMERIC": f"{chance.randrange(100_000) / 1000}",
        "STRING": f"id{chance.randrange(ROWS)}" if column.name.endswith("_id") else text,
        "TIMESTAMP": str(moment),
    }[column.type]


def comparable(value: Any) -> Any:
    if isinstance(value, dict | list | tuple):
        return tuple(map(comparable, value.values() if isinstance(value, dict) else value))
    return round(value, 6) if isinstance(value, float) else value


def bag(rows: Any) -> Counter[Any]:
    return Counter(comparable(to_json(row)) for row in rows)


def judge_repair(case: Case, catalog: Catalog, oracle: Any) -> tuple[str, str]:
    found = verdict(case["sql"], catalog)
    detail = f"{found.sql} {found.notes}"
    stopped = found.verdict in ("invalid", "refused")
    if case["expect"] == "keep":
        return ("kept" if found.verdict == "ok" else "refused" if stopped else "changed"), detail
    if found.verdict != "repaired":
        return ("explained" if stopped else "unnoticed"), detail
    if case["expect"] == "explain":
        return "guessed", detail
    wanted = bag(oracle.evaluate(case["fixed"]))
    try:
        return ("fixed" if bag(oracle.evaluate(found.sql)) == wanted else "wrong"), detail
    except ValueError as error:
        return "wrong", f"{detail} {error}"


async def judge_engine(sql: str, catalog: Catalog, oracle: Any, engine: DuckDBWarehouse) -> tuple[str, str]:
    try:
        wanted = bag(oracle.evaluate(sql))
    except ValueError:
        wanted = None  # it fails when it runs, so the sample has to fail too
    try:
        got = bag((await engine.run(check(sql, catalog), {}, max_rows=100_000, terms=Terms())).rows)
    except HandrailError as error:
        return ("same" if wanted is None else "declined"), f"{sql}: {error}"
    detail = f"{sql}: {list(got - (wanted or Counter()))[:2]} for {wanted and list(wanted - got)[:2]}"
    return ("same" if got == wanted else "different"), detail


def report(title: str, outcomes: list[tuple[str, str, str]], right: str) -> int:
    counts = Counter(outcome for _, outcome, _ in outcomes)
    print(f"{title}: {counts[right]} of {len(outcomes)} {right} {dict(counts)}")
    for name, outcome, detail in outcomes:
        if outcome != right:
            print(f"  {outcome}: {name}: {detail[:600]}")
    return sum(counts[failure] for failure in FAILURES)


async def score(folder: Path, files: list[Path]) -> int:
    schema = json.loads((folder / "schema.json").read_bytes())
    catalog = Catalog.from_resources(schema["tables"])
    chance, now = random.Random(1), datetime.now(UTC).replace(microsecond=0)
    rows = {
        table.table: [{c.name: invent(c, chance, now) for c in table.columns} for _ in range(ROWS)]
        for table in catalog.tables
    }
    oracle = runpy.run_path(str(folder / "googlesql_check.py"))["Oracle"](schema, rows)

    def fill(database: DuckDBPyConnection) -> None:
        for table in catalog.tables:
            insert = f"INSERT INTO {table.name} VALUES ({', '.join('?' * len(table.columns))})"
            database.executemany(insert, [list(row.values()) for row in rows[table.table]])

    engine, failures = DuckDBWarehouse(catalog, fill), 0
    for file in files:
        print(file.name)
        cases = [json.loads(line) for line in file.read_text(encoding="utf-8").split("\n") if line]
        for expect, right in (("repair", "fixed"), ("explain", "explained"), ("keep", "kept")):
            chosen = [case for case in cases if case["expect"] == expect]
            failures += report(expect, [(c["id"], *judge_repair(c, catalog, oracle)) for c in chosen], right)
        valid = [(c["id"], c.get("fixed") or c["sql"]) for c in cases if c["expect"] != "explain"]
        outcomes = [(name, *await judge_engine(sql, catalog, oracle, engine)) for name, sql in valid]
        failures += report("sample", outcomes, "same")
    await engine.close()
    return failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases_dir", type=Path)
    parser.add_argument("more", type=Path, nargs="*", help="further files of cases")
    arguments = parser.parse_args()
    folder = arguments.cases_dir / "cases"
    try:
        return 1 if asyncio.run(score(folder, [folder / "dialect-cases.jsonl", *arguments.more])) else 0
    except OSError as error:
        parser.error(f"{error.filename}: {error.strerror}")


if __name__ == "__main__":
    sys.exit(main())
