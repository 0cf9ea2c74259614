"""What each name in a query stands for. Where a source's columns are not known, nothing is concluded."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlglot import exp

from agents.analytics.catalog import Catalog, Column, TableSchema
from agents.analytics.sql.hints import alias_too_early, check_field, no_column
from agents.analytics.sql.parser import MAX_COLUMNS
from agents.analytics.sql.scope import alias_of, find_cte, find_table, sources_of
from agents.analytics.sql.types import UNKNOWN, field, infer, spelled
from agents.errors import Mistake

Columns = list[tuple[str, Column]]

_SEES_ALIASES = ("group", "having", "order", "qualify")
_NAMES_OF_ITS_OWN = (exp.Lambda, exp.MatchRecognize, exp.Pivot, exp.Version)
_PSEUDO_COLUMNS = {
    "_file_name": Column(name="_FILE_NAME", type="STRING"),
    "_partitiondate": Column(name="_PARTITIONDATE", type="DATE"),
    "_partitiontime": Column(name="_PARTITIONTIME", type="TIMESTAMP"),
    "_table_suffix": Column(name="_TABLE_SUFFIX", type="STRING"),
}


@dataclass(frozen=True)
class Place:
    """The clause that a node is in, and how many of its query's sources can be named there."""

    query: exp.Expr
    clause: str
    sources: int | None = None


@dataclass(frozen=True)
class _Source:
    whole: Column
    columns: dict[str, Column] | None
    """None if they are not known."""


class Names:
    def __init__(self, nodes: Sequence[exp.Expr], tables: Sequence[TableSchema]) -> None:
        """`nodes` is the whole tree, parents first."""
        self.catalog = Catalog(tables=tuple({(t.project, t.name): t for t in tables}.values()))
        self._places: dict[int, Place | None] = {}
        self._types: dict[int, Column] = {}
        self._sources: dict[int, _Source] = {}
        self._outputs: dict[int, Columns | None] = {}
        self._aliases: dict[int, dict[str, exp.Expr]] = {}
        self._listed: dict[int, list[tuple[str, exp.Expr]]] = {}
        for node in nodes:
            self._places[id(node)] = self._locate(node)

    def place(self, node: exp.Expr) -> Place | None:
        return self._places.get(id(node))

    def type_of(self, node: exp.Expr) -> Column:
        if id(node) not in self._types:
            self._types[id(node)] = UNKNOWN  # a recursive CTE comes back here
            self._types[id(node)] = self._infer(node)
        return self._types[id(node)]

    def resolve(self, column: exp.Column) -> Column:
        """Raises `Mistake` if the name certainly stands for nothing, or for two things."""
        first, *rest = (part.name for part in column.parts)
        found = self._first(first, column)
        for name in rest:
            if name != "*" and name.lower() not in _PSEUDO_COLUMNS:
                check_field(found, first, name)
            found, first = _PSEUDO_COLUMNS.get(name.lower()) or field(found, name), name
        return found

    def _locate(self, node: exp.Expr) -> Place | None:
        parent = node.parent
        if parent is None:
            return None
        if isinstance(parent, exp.Query) and not (
            node.arg_key == "this" and isinstance(parent, exp.Subquery)
        ):
            own = node.arg_key not in ("from_", "with_", "joins", "this", "expression")
            return Place(parent, node.arg_key or "", None if own else 0)
        if isinstance(parent, exp.Join) and isinstance(parent.parent, exp.Select):
            before = (parent.index or 0) + 1
            seen = before + 1 if node.arg_key == "on" else before if isinstance(node, exp.Unnest) else 0
            return Place(parent.parent, node.arg_key or "", seen)
        if isinstance(parent, (*_NAMES_OF_ITS_OWN, exp.Join)):
            return Place(parent, "")
        return self.place(parent)

    def _infer(self, node: exp.Expr) -> Column:
        if isinstance(node, exp.Column):
            try:
                return self.resolve(node)
            except Mistake:
                return UNKNOWN
        if isinstance(node, exp.Subquery):
            columns = self._output(node)
            return columns[0][1] if columns and len(columns) == 1 else UNKNOWN
        return infer(node, self.type_of)

    def _first(self, name: str, column: exp.Column) -> Column:
        key = name.lower()
        known: list[str] = []
        for place in self.outwards(column):
            if not isinstance(place.query, exp.Select):
                if place.sources is None:
                    return UNKNOWN
                continue
            sources = [(alias, self._source(s)) for alias, s in self._named(place.query)[: place.sources]]
            matches = [s.columns[key] for _, s in sources if s.columns and key in s.columns]
            wholes = [source.whole for alias, source in sources if alias == key]
            unsure = any(source.columns is None for _, source in sources)
            if place.clause in _SEES_ALIASES and (item := self.aliases(place.query).get(key)):
                found = self.type_of(item)
                rivals = [*matches, *wholes]
                return found if not unsure and all(rival == found for rival in rivals) else UNKNOWN
            if wholes:
                return UNKNOWN if matches else wholes[0]
            if matches:
                return _only(name, matches, place.query)
            if unsure or key in _PSEUDO_COLUMNS:
                return _PSEUDO_COLUMNS.get(key, UNKNOWN)
            known += (name for _, source in sources for name in source.columns or ())
        own = self.place(column)
        if own and (item := self.aliases(own.query).get(key, column)).alias:
            raise alias_too_early(item, own.clause)
        raise no_column(column, known, self.catalog.tables)

    def hiding(self, column: exp.Column) -> exp.Expr | None:
        """The SELECT's item that a bare name stands for, if the name ends a path or may be a source's too."""
        place, key = self.place(column), column.name.lower()
        if column.table or not place or place.clause not in _SEES_ALIASES:
            return None
        if not isinstance(place.query, exp.Select) or not (item := self.aliases(place.query).get(key)):
            return None
        if item.unalias() == column:
            return None
        sources = [(alias, self._source(source).columns) for alias, source in self._named(place.query)]
        if not item.alias or any(alias == key or key in (columns or ()) for alias, columns in sources):
            return item
        unsure = any(columns is None for _, columns in sources)
        return item if unsure and any(c.name.lower() == key for c in item.find_all(exp.Column)) else None

    def outwards(self, node: exp.Expr) -> Iterator[Place]:
        while place := self.place(node):
            yield place
            node = place.query

    def aliases(self, select: exp.Expr) -> dict[str, exp.Expr]:
        if id(select) not in self._aliases:
            items = [*select.expressions]
            items += (new for item in select.expressions for new in item.args.get("replace") or ())
            self._aliases[id(select)] = {_output_name(item): item for item in items if not item.is_star}
        return self._aliases[id(select)]

    def _named(self, select: exp.Expr) -> list[tuple[str, exp.Expr]]:
        if id(select) not in self._listed:
            self._listed[id(select)] = [(alias_of(source), source) for source in sources_of(select)]
        return self._listed[id(select)]

    def _source(self, node: exp.Expr) -> _Source:
        if id(node) not in self._sources:
            self._sources[id(node)] = _Source(UNKNOWN, None)
            if isinstance(node, exp.Unnest):
                self._sources[id(node)] = self._unnested(node)
            elif (columns := self._rows(node)) is not None:
                fields = tuple(column.model_copy(update={"name": name}) for name, column in columns)
                self._sources[id(node)] = _Source(
                    Column(name="", type="STRUCT", fields=fields), dict(columns)
                )
        return self._sources[id(node)]

    def _unnested(self, node: exp.Unnest) -> _Source:
        array = self.type_of(node.expressions[0]) if node.expressions else UNKNOWN
        if not array.repeated:
            return _Source(UNKNOWN, None)
        columns = {child.name.lower(): child for child in array.fields}
        if isinstance(offset := node.args.get("offset"), exp.Expr):
            columns[offset.name.lower()] = Column(name=offset.name, type="INT64")
        # The offset is not one of the element's fields, and a pivot replaces them all.
        whole = array.model_copy(update={"repeated": False})
        return _Source(UNKNOWN, None) if node.args.get("pivots") else _Source(whole, columns)

    def _rows(self, source: exp.Expr) -> Columns | None:
        if source.args.get("pivots") or source.args.get("joins"):
            return None
        if not isinstance(source, exp.Table):
            return self._output(source)
        if cte := find_cte(source):
            return self._output(cte.this)
        table = find_table(self.catalog, ".".join(part.name for part in source.parts))
        return (
            [(column.name.lower(), column) for column in table.columns] if table and table.columns else None
        )

    def _output(self, query: exp.Expr) -> Columns | None:
        if id(query) not in self._outputs:
            self._outputs[id(query)] = None
            self._outputs[id(query)] = self._selected(query)
        return self._outputs[id(query)]

    def _selected(self, query: exp.Expr) -> Columns | None:
        if any(query.args.get(key) for key in ("pivots", "match", "by_name", "kind", "side")):
            return None
        if isinstance(query, exp.Subquery):
            return self._output(query.this)
        if isinstance(query, exp.SetOperation):
            left, right = self._output(query.left), self._output(query.right)
            if left is None or right is None or len(left) != len(right):
                return left and [(name, UNKNOWN) for name, _ in left]
            return [(name, _merged(a, b)) for (name, a), (_, b) in zip(left, right, strict=True)]
        if not isinstance(query, exp.Select):
            return None
        columns: Columns = []
        for item in query.expressions:
            more = self._star(item, query) if item.is_star else [(_output_name(item), self.type_of(item))]
            if more is None or len(columns) > MAX_COLUMNS:
                return None
            columns += more
        return columns

    def _star(self, item: exp.Expr, select: exp.Select) -> Columns | None:
        star = item.this if isinstance(item, exp.Column) else item
        if not isinstance(star, exp.Star):
            return None
        if isinstance(item, exp.Column):
            whole = self._starred(item)
            columns = [(child.name.lower(), child) for child in whole.fields]
        else:
            sources = [node for _, node in self._named(select)]
            known = [self._source(node).columns for node in sources]
            if None in known or any(isinstance(node, exp.Unnest) for node in sources):
                return None
            columns = [pair for found in known for pair in (found or {}).items()]
        dropped = {name.name.lower() for name in star.args.get("except_") or ()}
        replaced = {new.alias.lower(): self.type_of(new) for new in star.args.get("replace") or ()}
        return [(name, replaced.get(name, old)) for name, old in columns if name not in dropped] or None

    def _starred(self, item: exp.Column) -> Column:
        try:
            return UNKNOWN if item.db else self._first(item.table, item)
        except Mistake:
            return UNKNOWN


def _output_name(item: exp.Expr) -> str:
    named = isinstance(item.unnest(), exp.Column | exp.Dot)
    return (item.alias or (item.unnest().name if named else "")).lower()


def _merged(left: Column, right: Column) -> Column:
    if left == right:
        return left
    return (
        Column(name="", type=left.type)
        if spelled(left) == spelled(right) not in ("ARRAY", "STRUCT")
        else UNKNOWN
    )


def _only(name: str, matches: list[Column], select: exp.Select) -> Column:
    if len(matches) == 1:
        return matches[0]
    shared = {key.name.lower() for join in select.args["joins"] for key in join.args.get("using") or ()}
    if name.lower() not in shared:
        raise Mistake(f"`{name}` is in more than one table; put its table's alias first")
    return _merged(matches[0], matches[-1])
