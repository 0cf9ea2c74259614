"""Why a query that ran may still be of no use: it found nothing because of how it filters."""

from collections.abc import Iterator, Sequence

from sqlglot import exp

from agents.analytics.sql.guard import Query


def doubts(query: Query, rows: Sequence[Sequence[object]]) -> str | None:
    """A line of warning, only for a result with nothing in it and a filter that explains why."""
    if len(rows) > 1 or any(cell not in (None, 0) for row in rows for cell in row):
        return None
    return next(_causes(query), None)


def _causes(query: Query) -> Iterator[str]:
    for test in query.tree.find_all(exp.EQ, exp.NEQ):
        if isinstance(test.left, exp.Null) or isinstance(test.right, exp.Null):
            yield "a comparison with NULL is never true; write IS NULL or IS NOT NULL"
        elif isinstance(test, exp.EQ) and isinstance(test.left, exp.Column) and test.right.is_string:
            named = [c for t in query.tables for c in t.columns if c.name.lower() == test.left.name.lower()]
            if len(named) == 1 and named[0].values and test.right.name not in named[0].values:
                yield f"`{named[0].name}` has no such value; it has {', '.join(named[0].values)}"
