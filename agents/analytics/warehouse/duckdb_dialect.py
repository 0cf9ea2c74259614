"""BigQuery SQL as DuckDB SQL. sqlglot does most of it; the rules here cover what it would get wrong."""

from collections.abc import Iterator
from itertools import count

from sqlglot import exp
from sqlglot.errors import ErrorLevel, SqlglotError

from agents.analytics.catalog import Catalog, Column
from agents.analytics.sql.guard import Query
from agents.analytics.sql.parser import TOO_COMPLEX
from agents.errors import Mistake, Refused

_TYPES = {
    "BYTES": "BLOB",
    "DATETIME": "TIMESTAMP",
    "FLOAT64": "DOUBLE",
    "NUMERIC": "DECIMAL(38, 9)",
    "TIMESTAMP": "TIMESTAMPTZ",
}
_ABOVE_DAY = ("WEEK", "ISOWEEK", "MONTH", "QUARTER", "YEAR", "ISOYEAR")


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
    tree = query.tree.copy()
    struct_arrays = {
        field.name.lower()
        for table in query.tables
        for column in table.columns
        for field in column.walk()
        if field.repeated and field.fields
    }
    try:
        _name_columns(tree)
        for node in reversed(list(tree.walk())):  # children first, so that a rule sees finished arguments
            _rename(node)
            _adapt(node, struct_arrays)
        return tree.sql(
            "duckdb", copy=False, identify=True, comments=False, unsupported_level=ErrorLevel.IMMEDIATE
        )
    except RecursionError:
        raise Refused(TOO_COMPLEX) from None
    except SqlglotError as error:
        raise Mistake(f"This warehouse cannot run that as written: {str(error).rstrip('.')}.") from None


def _name_columns(tree: exp.Query) -> None:
    """BigQuery calls an unnamed column f0_. DuckDB would name it after its own SQL."""
    numbers = count()
    for item in list(tree.selects):
        if not (item.is_star and not isinstance(item, exp.Subquery)) and not _has_name(item):
            item.replace(exp.alias_(item, f"f{next(numbers)}_"))


def _has_name(item: exp.Expr) -> bool:
    return bool(item.alias) or isinstance(item.unnest(), exp.Column | exp.Dot)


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


def _adapt(node: exp.Expr, struct_arrays: set[str]) -> None:
    match node:
        case exp.Unnest(alias="", expressions=[array]) if not node.alias_column_names:
            if array.name.lower() in struct_arrays or (
                isinstance(array, exp.Array) and array.find(exp.Struct)
            ):
                node.set("explode_array", True)
        case exp.DateTrunc() | exp.DateAdd() | exp.DateSub():
            _keep_type(node)
        case exp.UnixToTime():
            node.replace(exp.cast(node, exp.DType.TIMESTAMPTZ))
        case exp.DataType(this=exp.DType.DECIMAL, expressions=[]):
            node.replace(exp.DataType.build(_TYPES["NUMERIC"], dialect="duckdb"))
        case exp.TimestampAdd() | exp.TimestampSub() | exp.TimestampDiff() if node.text("unit") in _ABOVE_DAY:
            raise Mistake(
                f"{node.sql_name()} does not take {node.text('unit')}. "
                f"Use {node.sql_name().replace('TIMESTAMP', 'DATE')} on DATE(...), or count in days."
            )


def _keep_type(node: exp.Expr) -> None:
    """DuckDB's date arithmetic gives a timestamp, where BigQuery's keeps the type of its argument."""
    like = exp.cast(exp.null(), exp.DType.DATE) if node.this.is_string else node.this.copy()
    wrapper = node.replace(exp.Anonymous(this="cast_to_type"))
    wrapper.set("expressions", [node, like])
