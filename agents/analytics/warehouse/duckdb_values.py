"""BigQuery's casts, subscripts and string functions as DuckDB SQL.

Where the result depends on a type, the SQL asks `typeof`, so each branch has to bind for every type.
"""

import re
from collections.abc import Callable
from functools import partial

from sqlglot import exp

from agents.analytics.warehouse.duckdb_dates import Write, timestamp_text
from agents.errors import Mistake

_SPACES = "".join(filter(str.isspace, map(chr, (*range(0x1C), *range(0x20, 0x3001)))))
_ENGINE_TYPES = {"FLOAT64": "DOUBLE", "NUMERIC": "DECIMAL%", "STRING": "VARCHAR", "TIMESTAMP": "%TIME ZONE"}
# DuckDB reads more than BigQuery does: '1.5' as an integer, 'yes' as a BOOL, '2026/01/01' as a date.
_READABLE = {
    "BIGINT": r"\s*[-+]?([0-9]+|0[xX][0-9a-fA-F]+)\s*",
    "BOOLEAN": "(?i)true|false",
    "DATE": r"\s*[0-9]{1,4}-[0-9]{1,2}-[0-9]{1,2}\s*",
}


def _by_type(write: Write, node: exp.Expr, cases: dict[str, str], plain: str) -> str:
    if kind := node.meta_get("type"):
        return cases.get(kind, plain)
    typeof = f"typeof({write(node)})"
    arms = " ".join(f"WHEN {typeof} LIKE '{_ENGINE_TYPES[name]}' THEN {sql}" for name, sql in cases.items())
    return f"CASE {arms} ELSE {plain} END"


def _text(write: Write, node: exp.Expr) -> str:
    text = f"CAST({write(node)} AS VARCHAR)"
    number = f"TRY_CAST({text} AS DOUBLE)"
    short, long = (f"printf('%.{digits}g', {number})" for digits in (15, 17))
    cases = {
        "FLOAT64": f"CASE WHEN CAST({short} AS DOUBLE) = {number} THEN {short} ELSE {long} END",
        "NUMERIC": rf"regexp_replace({text}, '\.0*$|(\.[0-9]*[1-9])0+$', '\1')",
        "TIMESTAMP": timestamp_text(f"TRY_CAST({text} AS TIMESTAMPTZ)"),
    }
    return _by_type(write, node, cases, text)


def cast(write: Write, node: exp.Cast) -> str:
    if node.args.get("format") or isinstance(node.this, exp.AtTimeZone):
        raise Mistake("this warehouse has no FORMAT in a CAST; use FORMAT_TIMESTAMP, PARSE_DATE or FORMAT")
    if node.to.is_type(exp.DType.TEXT):
        return _text(write, node.this)
    verb, value = "TRY_CAST" if isinstance(node, exp.TryCast) else "CAST", write(node.this)
    target = "BIGINT" if node.to.is_type(*exp.DataType.INTEGER_TYPES) else write(node.to)
    plain, text = f"{verb}({value} AS {target})", f"CAST({value} AS VARCHAR)"
    if target not in _READABLE:
        return plain
    failure = "NULL" if verb == "TRY_CAST" else f"error('cannot convert ' || {text} || '; use SAFE_CAST')"
    readable = f"regexp_full_match({text}, '{_READABLE[target]}')"
    cases = {"STRING": f"CASE WHEN NOT {readable} THEN {failure} ELSE {verb}({text} AS {target}) END"}
    if target == "BIGINT":  # DuckDB would round a half to even
        cases["FLOAT64"] = f"{verb}(round(TRY_CAST({text} AS DOUBLE)) AS BIGINT)"
    return _by_type(write, node.this, cases, plain)


def concat(write: Write, *parts: exp.Expr) -> str:
    plain = ("ARRAY", "BYTES", "STRING")
    texts = (f"({write(part)})" if part.meta_get("type") in plain else _text(write, part) for part in parts)
    return f"({' || '.join(texts)})"


def _format(write: Write, pattern: exp.Expr, *values: exp.Expr) -> str:
    if not pattern.is_string or re.search(
        r"%(?![-+ 0]*'?[0-9]*(?:\.[0-9]+)?[dfsx])", pattern.name.replace("%%", "")
    ):
        raise Mistake("this warehouse has FORMAT only with a literal, and with %d, %f, %s or %x in it")
    grouped = exp.Literal.string(re.sub(r"(%[-+ 0]*)'", r"\1,", pattern.name))
    return f"printf({', '.join(map(write, (grouped, *values)))})"


def element(write: Write, node: exp.Bracket) -> str:
    """DuckDB counts from 1, counts back from the end, and gives NULL past it."""
    array, index = (
        f"({write(node.this)})",
        f"(({write(node.expressions[0])}) + {1 - (node.args.get('offset') or 0)})",
    )
    outside = "NULL" if node.args.get("safe") else "error('an array index is out of range; use SAFE_OFFSET')"
    return f"(CASE WHEN {index} < 1 OR {index} > len({array}) THEN {outside} ELSE {array}[{index}] END)"


def _substr(write: Write, value: exp.Expr, position: exp.Expr, length: exp.Expr | None = None) -> str:
    """A position before the first character means the first, and takes nothing off the length."""
    text, start = write(value), f"({write(position)})"
    if not (isinstance(position, exp.Literal) and position.name != "0"):
        start = f"CASE WHEN {start} = 0 OR {start} < -length({text}) THEN 1 ELSE {start} END"
    return f"substr({text}, {start}{f', {_not_negative(write, length)}' if length else ''})"


def _not_negative(write: Write, length: exp.Expr) -> str:
    count = write(length)
    if isinstance(length, exp.Literal):
        return count
    return f"CASE WHEN ({count}) < 0 THEN error('a length cannot be negative') ELSE {count} END"


def _string_agg(write: Write, *given: exp.Expr) -> str:
    *first, last = given
    limit = last.expression if isinstance(last, exp.Limit) else None
    last = last.this if limit else last
    order = f" ORDER BY {', '.join(map(write, last.expressions))}" if isinstance(last, exp.Order) else ""
    last = last.this if order else last
    distinct = "DISTINCT " if isinstance(last, exp.Distinct) else ""
    value, *separator = map(write, last.expressions if distinct else (*first, last))
    mark = separator[0] if separator else "','"
    if not limit:
        return f"string_agg({distinct}{value}, {mark}{order})"
    values = f"list({distinct}{value}{order}) FILTER (WHERE ({value}) IS NOT NULL)"
    return f"array_to_string(list_slice({values}, 1, {write(limit)}), {mark})"


def _trim(name: str, write: Write, text: exp.Expr, characters: exp.Expr | None = None) -> str:
    """DuckDB would leave tabs and line breaks."""
    return f"{name}({write(text)}, {write(characters or exp.Literal.string(_SPACES))})"


CALLS: dict[str, Callable[..., str]] = {
    **{name: partial(_trim, name) for name in ("LTRIM", "RTRIM", "TRIM")},
    "CONCAT": concat,
    "FORMAT": _format,
    "LEFT": lambda write, text, length: f"left({write(text)}, {_not_negative(write, length)})",
    "RIGHT": lambda write, text, length: f"right({write(text)}, {_not_negative(write, length)})",
    "STRING_AGG": _string_agg,
    "SUBSTR": _substr,
    "SUBSTRING": _substr,
}
