"""The built-in warehouse: an invented family mobile-security app. Nothing else knows its domain."""

import json
from datetime import UTC, date, datetime
from pathlib import Path

from duckdb import DuckDBPyConnection

from agents.analytics.catalog import Catalog
from agents.analytics.experts import load_experts
from agents.analytics.library import Library
from agents.analytics.questions import load_questions
from agents.analytics.warehouse.duckdb import DuckDBWarehouse

_FOLDER = Path(__file__).parent


def open_sample(today: date | None = None) -> Library:
    """Returns at once: the rows are made at the first query, and end at the start of `today` (UTC)."""
    catalog = Catalog.from_resources(json.loads((_FOLDER / "schema.json").read_bytes())["tables"])
    experts = load_experts(_FOLDER / "experts.yml", catalog)
    questions = load_questions(_FOLDER / "questions", catalog, [expert.key for expert in experts])

    def fill(database: DuckDBPyConnection) -> None:
        with database.cursor() as scratch:  # its variables, macros and temporary tables end with it
            scratch.execute("SET VARIABLE today = ?", [today or datetime.now(UTC).date()])
            for script in sorted((_FOLDER / "rows").glob("*.sql")):
                scratch.execute(script.read_text(encoding="utf-8"))

    return Library(DuckDBWarehouse(catalog, fill), catalog, experts, questions)
