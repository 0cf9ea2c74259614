"""The columns that a query leaves unnamed, which BigQuery calls f0_, f1_ and so on."""

import contextlib
import functools
import re

from sqlglot import exp

from agents.analytics.sql.parser import parse, tokenize
from agents.errors import Mistake, Refused

MADE_UP_NAME = re.compile(r"f\d+_")
_QUICK_TO_PARSE = 2_000  # characters: a few milliseconds, which the event loop can spare


def unnamed_columns(tree: exp.Query) -> dict[str, exp.Expr]:
    """By the name that each gets."""
    unnamed = [item for item in tree.selects if not _is_star(item) and not _has_name(item)]
    return {f"f{number}_": item for number, item in enumerate(unnamed)}


@functools.lru_cache(maxsize=16)
def expressions_in(sql: str) -> dict[str, str]:
    """What each unnamed column of a short query computes. Nothing for a UNION, whose parts may differ."""
    with contextlib.suppress(Mistake, Refused, RecursionError):
        if len(sql) <= _QUICK_TO_PARSE and isinstance(tree := parse(sql, tokenize(sql)), exp.Select):
            return {
                name: item.sql("bigquery", comments=False) for name, item in unnamed_columns(tree).items()
            }
    return {}


def _is_star(item: exp.Expr) -> bool:
    return item.is_star and not isinstance(item, exp.Subquery)


def _has_name(item: exp.Expr) -> bool:
    inner = item.unnest()
    field = isinstance(inner, exp.Dot) and not isinstance(inner.expression, exp.Func)
    return bool(item.alias) or isinstance(inner, exp.Column) or field
