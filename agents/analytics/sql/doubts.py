"""Why a query that ran may still be of no use: it found nothing because of how it filters."""

from collections.abc import Sequence

from sqlglot import exp

from agents.analytics.sql.guard import Query
from agents.analytics.sql.names import Names
from agents.analytics.sql.types import is_text


def doubts(query: Query, rows: Sequence[Sequence[object]]) -> str | None:
    """A line of warning, only for a result with nothing in it and a filter that explains why."""
    if len(rows) > 1 or any(cell not in (None, 0) for row in rows for cell in row):
        return None
    nodes = list(query.tree.walk())
    names = Names(nodes, query.tables)
    try:
        return next(filter(None, (_doubt(node, names) for node in nodes)), None)
    except RecursionError:
        return None


def _doubt(test: exp.Expr, names: Names) -> str | None:
    if not isinstance(test, exp.EQ | exp.NEQ | exp.In):
        return None
    subject: exp.Expr = test.this
    others: list[exp.Expr] = test.expressions if isinstance(test, exp.In) else [test.right]
    if is_text(subject) and len(others) == 1:
        subject, others = others[0], [subject]
    if not isinstance(test, exp.In) and any(isinstance(side, exp.Null) for side in (subject, *others)):
        return "a comparison with NULL is never true; write IS NULL or IS NOT NULL"
    if isinstance(test, exp.NEQ) or not others or not all(map(is_text, others)) or not _is_required(test):
        return None
    column = names.type_of(subject)
    wanted = [other.unnest().name for other in others]
    if column.type != "STRING" or not column.values or not set(wanted).isdisjoint(column.values):
        return None
    return f"`{column.name}` was never seen to be {_listed(wanted[:3])}; it has {_listed(column.values)}"


def _is_required(test: exp.Expr) -> bool:
    """Whether nothing is counted unless it holds. Under NOT or OR, something else may explain the result."""
    while isinstance(test.parent, exp.And | exp.Paren):
        test = test.parent
    return not isinstance(test.parent, exp.Not | exp.Or | exp.Alias | exp.Select)


def _listed(values: Sequence[str]) -> str:
    return ", ".join(repr(value[:40]) for value in values[:25]) + (", …" if len(values) > 25 else "")
