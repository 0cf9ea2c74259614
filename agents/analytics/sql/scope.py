"""What a name after FROM or JOIN refers to, by GoogleSQL's rules of scope."""

from collections.abc import Iterator

from sqlglot import exp

_SEES_SOURCES = ("expressions", "where", "group", "having", "qualify", "order")


def names_a_cte(table: exp.Table) -> bool:
    if len(table.parts) > 1:
        return False
    for child, parent in _ancestry(table):
        if isinstance(parent, exp.With):
            # Without RECURSIVE, a CTE sees only those before it: its own name is still a real table.
            visible = parent.expressions if parent.recursive else parent.expressions[: child.index]
        else:
            ctes = parent.args.get("with_")
            visible = ctes.expressions if ctes and ctes is not child else []
        if any(cte.alias.lower() == table.name.lower() for cte in visible):
            return True
    return False


def names_an_array(table: exp.Table) -> bool:
    """Whether it is a path such as `orders.items`, where `orders` is an earlier or an outer source."""
    if len(table.parts) < 2 or table.meta.get("quoted_table"):
        return False
    return table.parts[0].name.lower() in map(_alias, _visible_sources(table))


def _visible_sources(table: exp.Table) -> Iterator[exp.Expr]:
    below: exp.Expr = table
    for child, parent in _ancestry(table):
        if isinstance(parent, exp.Select) and (first := parent.args.get("from_")):
            sources = [first.this, *(join.this for join in parent.args.get("joins") or ())]
            if child.arg_key in _SEES_SOURCES:
                yield from sources
            elif isinstance(child, exp.Join) and below.arg_key == "on":
                yield from sources[: (child.index or 0) + 2]
            elif isinstance(child, exp.Join) and (below is table or isinstance(below, exp.Unnest)):
                yield from sources[: (child.index or 0) + 1]
        below = child


def _alias(source: exp.Expr) -> str:
    if isinstance(source, exp.Unnest):
        return "".join(source.alias_column_names[:1]).lower()
    # A pivot replaces its input, and with it the input's name.
    return "" if source.args.get("pivots") else source.alias_or_name.lower()


def _ancestry(node: exp.Expr) -> Iterator[tuple[exp.Expr, exp.Expr]]:
    while node.parent:
        yield node, node.parent
        node = node.parent
