"""Where sqlglot's DuckDB SQL would mean something other than the BigQuery SQL that it came from."""

from collections.abc import Callable
from typing import Any

from sqlglot import exp

from agents.analytics.sql.parser import TOO_COMPLEX
from agents.errors import Mistake, Refused

NUMERIC = "DECIMAL(38, 9)"
_ABOVE_DAY = ("WEEK", "ISOWEEK", "MONTH", "QUARTER", "YEAR", "ISOYEAR")
_WEEK_FORMATS = {"SUNDAY": "%U", "MONDAY": "%W"}
_HOST = r"^\s*(?:[a-zA-Z][a-zA-Z0-9+.-]*://|//)?(?:[^/?#@]*@)?(\[[^\]]*\]|[^/?#:\s]*)"


def adapt(node: exp.Expr) -> None:
    """Rewrites one node in place. Its children have been adapted already."""
    if rule := _RULES.get(type(node)):
        rule(node)


def _call(name: str, *arguments: exp.Expr) -> exp.Expr:
    return exp.Anonymous(this=name, expressions=list(arguments))


def _wrap(node: exp.Expr, wrapper: Callable[[exp.Expr], exp.Expr]) -> None:
    place = node.replace(exp.Null())
    place.replace(wrapper(node))


def _keep_type(node: exp.Expr) -> None:
    """DuckDB's date arithmetic gives a timestamp, where BigQuery's keeps the type of its argument."""
    if node.this.is_string:
        node.set("this", exp.cast(node.this, exp.DType.DATE))
    if sum(1 for _ in node.this.walk()) > 2000:  # each level of nesting doubles it
        raise Refused(TOO_COMPLEX)
    _wrap(node, lambda inner: _call("cast_to_type", inner, node.this.copy()))


def _from_epoch(node: exp.UnixToTime) -> None:
    _wrap(node, lambda inner: exp.cast(inner, exp.DType.TIMESTAMPTZ))


def _numeric(node: exp.DataType) -> None:
    if node.this is exp.DType.DECIMAL and not node.expressions:
        node.replace(exp.DataType.build(NUMERIC, dialect="duckdb"))


def _days_at_most(node: exp.Func) -> None:
    if (unit := node.text("unit").upper()) in _ABOVE_DAY:
        name = node.sql_name().replace("TIMESTAMP", "").strip("_")
        raise Mistake(
            f"TIMESTAMP_{name} does not take {unit}; use DATE_{name} on DATE(...), or count in days"
        )


def _format_in_zone(node: exp.TimeToStr) -> None:
    if zone := node.args.get("zone"):
        instant = node.this.this if isinstance(node.this, exp.TsOrDsToTimestamp) else node.this
        node.set("this", _call("timezone", zone, exp.cast(instant, exp.DType.TIMESTAMPTZ)))
        node.set("zone", None)


def _extract(node: exp.Extract) -> None:
    part, value = node.this, exp.paren(node.expression, copy=False)
    if isinstance(part, exp.WeekStart) or part.name.upper() == "WEEK":
        first_day = part.name.upper() if isinstance(part, exp.WeekStart) else "SUNDAY"
        if first_day not in _WEEK_FORMATS:
            raise Mistake("this warehouse numbers only weeks that start on SUNDAY or MONDAY")
        number = _call("strftime", value, exp.Literal.string(_WEEK_FORMATS[first_day]))
        node.replace(exp.cast(number, exp.DType.BIGINT))
    elif part.name.upper() == "DATE":
        node.replace(exp.cast(value, exp.DType.DATE))
    else:
        node.set("expression", value)  # sqlglot rejects a bare timestamp, unaware that the zone is UTC


def _like(node: exp.Like) -> None:
    if not isinstance(node.expression, exp.Any | exp.All) and not isinstance(node.parent, exp.Escape):
        _wrap(node, lambda inner: exp.Escape(this=inner, expression=exp.Literal.string("\\")))


def _count_if(node: exp.CountIf) -> None:
    """Over no rows, DuckDB's gives NULL."""
    if not isinstance(node.this, exp.Distinct):
        node.replace(exp.Count(this=_call("nullif", node.this, exp.false())))


def _array_agg(node: exp.ArrayAgg) -> None:
    if isinstance(limit := node.this, exp.Limit):
        node.set("this", limit.this)
        whole = node.parent if isinstance(node.parent, exp.IgnoreNulls) else node
        _wrap(whole, lambda inner: _call("list_slice", inner, exp.Literal.number(1), limit.expression))


def _host(node: exp.NetFunc) -> None:
    if not isinstance(node.this, exp.Host):
        raise Mistake("of the NET functions, this warehouse has only NET.HOST")
    host = _call("regexp_extract", node.this.this, exp.Literal.string(_HOST), exp.Literal.number(1))
    node.replace(_call("nullif", host, exp.Literal.string("")))


_RULES: dict[type[exp.Expr], Callable[[Any], object]] = {
    exp.ArrayAgg: _array_agg,
    exp.CountIf: _count_if,
    exp.DataType: _numeric,
    exp.DateAdd: _keep_type,
    exp.DateSub: _keep_type,
    exp.DateTrunc: _keep_type,
    exp.Extract: _extract,
    exp.Like: _like,
    exp.NetFunc: _host,
    exp.SafeFunc: lambda node: node.replace(exp.Try(this=node.this)),
    exp.TimestampAdd: _days_at_most,
    exp.TimestampDiff: _days_at_most,
    exp.TimestampSub: _days_at_most,
    exp.TimeToStr: _format_in_zone,
    exp.UnixToTime: _from_epoch,
}
