"""The tables that may be read. It is both the guard's allow-list and what a model is told."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from agents.data import Data

_STANDARD_TYPES = {"INTEGER": "INT64", "FLOAT": "FLOAT64", "BOOLEAN": "BOOL", "RECORD": "STRUCT"}


class Column(Data, frozen=True):
    name: str
    type: str
    """As in GoogleSQL. For an array, the type of its elements."""
    repeated: bool = False
    required: bool = False
    description: str = ""
    fields: tuple["Column", ...] = ()
    values: tuple[str, ...] = ()
    """The values seen in it, if it is a small category. A sample may have missed a rare one."""

    def walk(self) -> Iterator["Column"]:
        """This column and every field under it."""
        yield self
        for field in self.fields:
            yield from field.walk()


class TableSchema(Data, frozen=True):
    project: str
    dataset: str
    table: str
    description: str = ""
    partitioned_by: str | None = None
    columns: tuple[Column, ...]

    @property
    def name(self) -> str:
        return f"{self.dataset}.{self.table}"


class Catalog(Data, frozen=True):
    tables: tuple[TableSchema, ...]

    @classmethod
    def from_resources(cls, resources: Iterable[Mapping[str, Any]]) -> "Catalog":
        """From Table resources of BigQuery's REST API."""
        return cls(tables=tuple(map(_table, resources)))

    def find(self, name: str) -> TableSchema | None:
        """The one table of this name, with or without its dataset and project. Case matters."""
        found = [t for t in self.tables if name in (t.table, t.name, f"{t.project}.{t.name}")]
        return found[0] if len(found) == 1 else None

    def within(self, datasets: Collection[str]) -> "Catalog":
        return Catalog(tables=tuple(table for table in self.tables if table.dataset in datasets))


def _table(resource: Mapping[str, Any]) -> TableSchema:
    reference = resource["tableReference"]
    return TableSchema(
        project=reference["projectId"],
        dataset=reference["datasetId"],
        table=reference["tableId"],
        description=resource.get("description", ""),
        partitioned_by=resource.get("timePartitioning", {}).get("field"),
        columns=tuple(map(_column, resource["schema"]["fields"])),
    )


def _column(field: Mapping[str, Any]) -> Column:
    return Column(
        name=field["name"],
        type=_STANDARD_TYPES.get(field["type"], field["type"]),
        repeated=field.get("mode") == "REPEATED",
        required=field.get("mode") == "REQUIRED",
        description=field.get("description", ""),
        fields=tuple(map(_column, field.get("fields", ()))),
    )
