"""BigQuery's tables and queries as DuckDB SQL."""

from collections.abc import Callable, Iterator

from sqlglot import exp
from sqlglot.errors import ErrorLevel, SqlglotError
from sqlglot.generators.duckdb import DuckDBGenerator

from agents.analytics.catalog import Catalog, Column
from agents.analytics.sentences import as_sentence
from agents.analytics.sql.guard import Query
from agents.analytics.sql.names import Names
from agents.analytics.sql.parser import MAX_BYTES, TOO_COMPLEX
from agents.analytics.sql.unnamed import unnamed_columns
from agents.analytics.warehouse import duckdb_dates, duckdb_values
from agents.analytics.warehouse.duckdb_rules import NUMERIC, adapt, prepare
from agents.errors import Mistake, Refused

_MAX_JOINS = 50
_TYPES = {
    "BYTES": "BLOB",
    "DATETIME": "TIMESTAMP",
    "FLOAT64": "DOUBLE",
    "NUMERIC": NUMERIC,
    "TIMESTAMP": "TIMESTAMPTZ",
}


def create_statements(catalog: Catalog) -> Iterator[str]:
    for table in catalog.tables:
        columns = (f'"{c.name}" {_type(c)}{" NOT NULL" if c.required else ""}' for c in table.columns)
        yield f'CREATE SCHEMA IF NOT EXISTS "{table.dataset}"'
        yield f'CREATE TABLE "{table.dataset}"."{table.table}" ({", ".join(columns)})'


def _type(column: Column) -> str:
    fields = ", ".join(f'"{field.name}" {_type(field)}' for field in column.fields)
    element = f"STRUCT({fields})" if fields else _TYPES.get(column.type, column.type)
    return f"{element}[]" if column.repeated else element


def translate(query: Query) -> str:
    # DuckDB cannot be interrupted while it plans, and planning time grows steeply with joins.
    if sum(1 for _ in query.tree.find_all(exp.Join)) > _MAX_JOINS:
        raise Refused(f"This warehouse runs at most {_MAX_JOINS} joins in a query. Split it up.")
    tree = query.tree.copy()
    struct_arrays = {
        field.name.lower()
        for table in query.tables
        for column in table.columns
        for field in column.walk()
        if field.repeated and field.fields
    }
    try:
        prepare(tree, Names(list(tree.walk()), query.tables))
        _name_columns(tree)
        nodes = list(tree.walk())
        for node in reversed(nodes):  # children first, so that a rule sees finished arguments
            _rename(node)
            if not _own_rule(node):
                adapt(node)
            if _spreads_fields(node, struct_arrays):
                node.set("explode_array", True)
                node.set("alias", None)
        return _Writer(max_steps=20_000 + 20 * len(nodes)).generate(tree, copy=False)
    except RecursionError:
        raise Refused(TOO_COMPLEX) from None
    except Mistake as error:
        raise Mistake(as_sentence(str(error))) from None
    except SqlglotError as error:
        raise Mistake(as_sentence(f"This warehouse cannot run that as written: {error}".strip())) from None
    except (AttributeError, LookupError, TypeError, ValueError):
        raise Mistake("A function has the wrong arguments for this warehouse; check their number.") from None


def _own_rule(node: exp.Expr) -> Callable[..., str] | None:
    """A rule that writes the SQL for a call itself, given a writer and the arguments."""
    name = node.name.upper() if isinstance(node, exp.Anonymous) else ""
    return duckdb_dates.CALLS.get(name) or duckdb_values.CALLS.get(name)


def _name_columns(tree: exp.Query) -> None:
    """BigQuery calls an unnamed column f0_. DuckDB would name it after its own SQL."""
    for name, item in unnamed_columns(tree).items():
        item.replace(exp.alias_(item, name))


def _rename(node: exp.Expr) -> None:
    if isinstance(node, exp.Parameter):
        node.set("this", exp.var(node.name.lower()))
    elif isinstance(node, exp.Table) and node.db:
        node.set("catalog", None)
    elif isinstance(node, exp.Table):
        # With the prefix, a name that the guard took for a CTE cannot be one of DuckDB's own views.
        alias = node.args.get("alias") or exp.TableAlias(this=node.this.copy())
        node.set("alias", alias)
        node.set("this", exp.to_identifier(f"cte {node.name}"))
    elif isinstance(node, exp.CTE):
        node.args["alias"].set("this", exp.to_identifier(f"cte {node.alias}"))


def _spreads_fields(node: exp.Expr, struct_arrays: set[str]) -> bool:
    """With no alias, UNNEST of structs makes a column of each field. DuckDB has to be told to."""
    if not isinstance(node, exp.Unnest) or not node.expressions:
        return False
    array = node.expressions[0]
    if node.alias_column_names not in ([], [array.name]):  # a bare path is its own alias
        return False
    if isinstance(array, exp.Array):
        return any(isinstance(item, exp.Struct) for item in array.expressions)
    return bool(node.meta_get("structs")) or array.name.lower() in struct_arrays


class _Writer(DuckDBGenerator):
    """Some functions are written with an argument twice, so nesting them doubles the SQL at each level."""

    def __init__(self, max_steps: int) -> None:
        super().__init__(
            dialect="duckdb", identify=True, comments=False, unsupported_level=ErrorLevel.IMMEDIATE
        )
        self._steps_left = max_steps

    def sql(self, expression: str | exp.Expr | None, key: str | None = None, comment: bool = True) -> str:
        self._steps_left -= 1
        text = (None if key else self._own(expression)) or super().sql(expression, key, comment)
        if self._steps_left < 0 or len(text) > 5 * MAX_BYTES:
            raise Refused(TOO_COMPLEX)
        return text

    def _own(self, node: str | exp.Expr | None) -> str | None:
        if isinstance(node, exp.Anonymous) and (rule := _own_rule(node)):
            return rule(self.sql, *node.expressions)
        if isinstance(node, exp.Extract):
            return duckdb_dates.extract(self.sql, node)
        if isinstance(node, exp.Cast) and node.meta_get("called"):
            return duckdb_values.cast(self.sql, node)
        if isinstance(node, exp.DPipe) and "STRING" in (part.meta_get("type") for part in node.flatten()):
            return duckdb_values.concat(self.sql, *node.flatten(unnest=False))
        if isinstance(node, exp.Bracket) and node.meta_get("indexes"):
            return duckdb_values.element(self.sql, node)
        if isinstance(node, exp.ApproxTopK):
            raise Mistake("this warehouse has no APPROX_TOP_COUNT; group, and order by COUNT(*)")
        return None
