"""The four tools that every analyst holds. A model reads their docstrings."""

import asyncio
from typing import Any

from pydantic import JsonValue

from agents.analytics.library import Library
from agents.analytics.parameters import Value, bind
from agents.analytics.questions import SavedQuestion
from agents.analytics.sql.guard import Query, check
from agents.analytics.warehouse import Terms
from agents.analytics.warehouse.values import to_json
from agents.errors import Mistake, did_you_mean
from agents.tools import Evidence, read
from agents.updates import Table

MAX_ROWS = 200


@read("Saved questions")
async def list_templates(library: Library) -> Evidence:
    """Lists the saved questions: reviewed queries, each with its name, title and parameters."""
    templates: list[JsonValue] = [
        question.model_dump(mode="json", include={"name", "title", "parameters"}, exclude_defaults=True)
        for question in library.questions
    ]
    return Evidence(summary=f"{len(templates)} found", facts={"templates": templates})


@read("Saved question")
async def render_template(library: Library, name: str, parameters: dict[str, Any] | None = None) -> Evidence:
    """Gives a saved question's `sql` and checked `parameters`. Pass both to `execute` unchanged.

    Args:
        name: A name from `list_templates`.
        parameters: Values by name. One that is left out takes its default.
    """
    questions = {question.name: question for question in library.questions}
    if (question := questions.get(name)) is None:
        raise Mistake(f"There is no saved question `{name[:80]}`. {did_you_mean(name, questions)}")
    values = bind(question.parameters.keys(), question.parameters, parameters)
    return Evidence(summary=question.title, facts={"sql": question.sql, "parameters": to_json(values)})


@read("Dry run")
async def dry_run(library: Library, sql: str, parameters: dict[str, Any] | None = None) -> Evidence:
    """Checks a query without running it, and names the columns that it would return.

    Args:
        sql: One read-only BigQuery query.
        parameters: A value for each @name in the query.
    """
    query, values, _ = await _prepare(library, sql, parameters)
    columns = (await library.warehouse.dry_run(query, values)).columns
    return Evidence(summary=f"valid · {_count(len(columns), 'column')}", facts={"columns": list(columns)})


@read("Query", audited=True)
async def execute(library: Library, sql: str, parameters: dict[str, Any] | None = None) -> Evidence:
    """Runs a query and shows its rows to the person.

    Args:
        sql: One read-only BigQuery query.
        parameters: A value for each @name in the query.
    """
    query, values, saved = await _prepare(library, sql, parameters)
    result = await library.warehouse.run(query, values, max_rows=MAX_ROWS, terms=Terms())
    table = Table(
        title=saved.title if saved else "",
        columns=result.columns,
        rows=result.rows,
        total_rows=result.total_rows,
        sql=query.sql,
    )
    return Evidence(summary=f"{_count(result.total_rows, 'row')} · {result.seconds:.2f} s", shown=table)


TOOLS = (list_templates, render_template, dry_run, execute)


async def _prepare(
    library: Library, sql: str, parameters: dict[str, Any] | None
) -> tuple[Query, dict[str, Value], SavedQuestion | None]:
    query = await asyncio.to_thread(check, sql, library.catalog)
    saved = next((question for question in library.questions if question.sql == query.sql.strip()), None)
    return query, bind(query.parameters, saved.parameters if saved else {}, parameters), saved


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
