"""DuckDB's errors in the terms of the query that was written, which DuckDB never saw."""

import re

import duckdb

from agents.analytics.sentences import as_sentence
from agents.analytics.sql.guard import Query
from agents.analytics.sql.hints import missing_column
from agents.errors import HandrailError, Mistake, Refused, Unavailable

_NO_COLUMN = re.compile(
    r'(?:Referenced column|does not have a column named|Could not find key|Column) "(.+?)"(?! must)'
)
_REWORDED = (
    (
        r'Referenced table "(.+?)" not found',
        "There is no table, alias or column `{}` in this part of the query",
    ),
    (
        r'Ambiguous reference to column name "(.+?)"',
        "`{}` is in more than one table; put its table's alias first",
    ),
    (r'column "?(.+?)"? must appear in the GROUP BY', "`{}` is neither grouped nor aggregated"),
    (
        r'Function with name "?(.+?)"? (?:does not exist|is not in the catalog)',
        "this warehouse does not have the function `{}`",
    ),
    (
        r"No function matches the given name and argument types '(.+?)'",
        "wrong argument types in {}; add a CAST",
    ),
    (r"Max expression depth", "an expression is too long for this warehouse; split it up"),
    (r"Division by zero", "division by zero; use SAFE_DIVIDE"),
    (r"More than one row returned by a subquery", "a scalar subquery gave more than one row"),
    (r"^Parser Error", "this warehouse cannot run the query as written; check that it is valid BigQuery SQL"),
)
_TYPE_NAMES = {
    "TIMESTAMP WITH TIME ZONE": "TIMESTAMP",
    "VARCHAR": "STRING",
    "STRING_LITERAL": "STRING",
    "INTEGER_LITERAL": "INT64",
    "BIGINT": "INT64",
    "HUGEINT": "INT64",
    "DOUBLE": "FLOAT64",
    "BOOLEAN": "BOOL",
    "BLOB": "BYTES",
}


def explain(error: duckdb.Error, query: Query) -> HandrailError:
    if isinstance(error, duckdb.OutOfMemoryException):
        return Mistake("The query needs more memory than it may use. Filter or aggregate earlier.")
    if isinstance(error, duckdb.PermissionException | duckdb.TransactionException):
        return Refused("A query here can only read the warehouse's tables.")
    if isinstance(error, duckdb.FatalException | duckdb.InternalException | duckdb.ConnectionException):
        return Unavailable("The warehouse failed on this query. The log has the cause.")
    line = str(error).partition("\n")[0]
    if missing := _NO_COLUMN.search(line):
        return Mistake(as_sentence(_no_column(missing[1], query)))
    line = re.sub(rf"\b({'|'.join(_TYPE_NAMES)})\b", lambda name: _TYPE_NAMES[name[0]], line)
    for pattern, wording in _REWORDED:
        if found := re.search(pattern, line):
            return Mistake(as_sentence(wording.format(*found.groups())[:200]))
    return Mistake(as_sentence(re.sub(r"^[\w ]+ Error: ", "", line)[:200]))


def _no_column(name: str, query: Query) -> str:
    known = dict.fromkeys(
        path
        for table in query.tables
        for column in table.columns
        for path in (column.name, *(f"{column.name}.{field.name}" for field in column.fields))
    )
    if name.lower() in map(str.lower, known):
        return f"There is no column `{name}` at this point; check its alias and what each subquery selects"
    return str(missing_column(name, known))
