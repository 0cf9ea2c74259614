"""Lets through one read-only query over the catalog's tables, and nothing else."""

from dataclasses import dataclass

from sqlglot import exp

from agents.analytics.catalog import Catalog, TableSchema
from agents.analytics.sql.functions import check_call, check_qualified_calls
from agents.analytics.sql.messages import unfenced
from agents.analytics.sql.parser import READ_ONLY, parse, tokenize
from agents.analytics.sql.scope import names_a_cte, names_an_array
from agents.errors import Mistake, Refused, did_you_mean

MAX_SOURCES = 1000
_WRITES = (exp.DML, exp.DDL, exp.Drop, exp.Alter, exp.Command, exp.Set, exp.Into, exp.Lock, exp.NextValueFor)
_TABLE_FUNCTION = (
    "Table functions cannot run here, since they hide what they read. Query the tables themselves."
)


@dataclass(frozen=True)
class Query:
    """A query that has passed the guard. A warehouse takes nothing else."""

    sql: str
    """As it was written, less any Markdown fence."""
    tree: exp.Query
    """In it, each of `tables` has its full name, and each array in a FROM clause its UNNEST."""
    tables: tuple[TableSchema, ...]
    parameters: frozenset[str]
    """In lower case."""
    repairs: tuple[str, ...] = ()
    """What was mended, a short sentence each."""


def check(text: str, catalog: Catalog | None) -> Query:
    """Raises `Refused` for what is forbidden and `Mistake` for what cannot be read.

    With no catalog, any table may be read. A long query takes a while: keep this off the event loop.
    """
    sql = unfenced(text)
    tokens = tokenize(sql)
    check_qualified_calls(tokens)
    tree = parse(sql, tokens)
    nodes = list(tree.walk())
    if any(isinstance(node, _WRITES) for node in nodes):
        raise Refused(f"{READ_ONLY}, and this one writes or locks. Nothing was changed.")
    if not isinstance(tree, exp.Query):
        raise Mistake("Syntax error at line 1, column 1: a query starts with SELECT, WITH or FROM.")
    sources = [node for node in nodes if isinstance(node, exp.Table)]
    if len(sources) > MAX_SOURCES:
        raise Refused(f"The query names tables more than {MAX_SOURCES} times. Split it up.")
    tables = [_resolve(node, catalog) for node in sources]
    for node in nodes:
        _check_node(node)
        check_call(node)
    return Query(
        sql=sql,
        tree=tree,
        tables=tuple({table.name: table for table in tables if table}.values()),
        parameters=frozenset(node.name.lower() for node in nodes if isinstance(node, exp.Parameter)),
    )


def _resolve(node: exp.Table, catalog: Catalog | None) -> TableSchema | None:
    if not node.parts or not all(isinstance(part, exp.Identifier) for part in node.parts):
        raise Refused(_TABLE_FUNCTION)
    if names_a_cte(node):
        return None
    if names_an_array(node):
        node.replace(_unnest(node))
        return None
    if catalog is None:
        return None
    name = ".".join(part.name for part in node.parts)
    if (table := catalog.find(name)) is None:
        # Judged by the catalog alone, so the answer does not reveal whether the table exists.
        known = [table.name for table in catalog.tables]
        raise Refused(
            f"`{name[:100]}` is not among the tables that may be read here. {did_you_mean(name, known)}"
        )
    for key, part in (("catalog", table.project), ("db", table.dataset), ("this", table.table)):
        node.set(key, exp.to_identifier(part))
    return table


def _unnest(path: exp.Table) -> exp.Unnest:
    source, name, *fields = (exp.to_identifier(part.name) for part in path.parts)
    array = exp.column(name, table=source, fields=fields)
    alias = exp.TableAlias(columns=[exp.to_identifier(path.alias or path.parts[-1].name)])
    return exp.Unnest(expressions=[array], alias=alias)


def _check_node(node: exp.Expr) -> None:
    if isinstance(node, exp.From | exp.Join):
        if not isinstance(node.this, exp.Table | exp.Subquery | exp.Unnest | exp.Values):
            raise Refused(_TABLE_FUNCTION)
    elif isinstance(node, exp.Parameter) and isinstance(node.this, exp.Parameter):
        raise Refused("System variables (@@name) cannot be read here.")
    elif isinstance(node, exp.Placeholder):
        raise Mistake("Write a parameter as @name, or write its value in the query.")
    elif isinstance(node, exp.In) and node.args.get("field"):
        raise Mistake("IN takes a list in parentheses, a subquery or UNNEST(array).")
    elif isinstance(node, exp.Select) and not node.expressions:
        raise Mistake("Syntax error: a SELECT has no columns.")
