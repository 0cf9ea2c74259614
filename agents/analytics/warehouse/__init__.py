"""Where queries run."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from pydantic import JsonValue

from agents.analytics.parameters import Value
from agents.analytics.sql.guard import Query


@dataclass(frozen=True)
class Result:
    columns: tuple[str, ...]
    rows: tuple[tuple[JsonValue, ...], ...]
    total_rows: int
    seconds: float


class Warehouse(Protocol):
    """Raises `Mistake` for a query that its author can correct. Cancelling a call stops its query."""

    async def dry_run(self, query: Query, parameters: Mapping[str, Value]) -> tuple[str, ...]:
        """The names of the columns that the query would return. Reads no rows."""

    async def run(self, query: Query, parameters: Mapping[str, Value], *, max_rows: int) -> Result:
        """The first rows, and how many there are in all."""

    async def close(self) -> None: ...
