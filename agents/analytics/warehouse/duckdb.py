"""An in-memory DuckDB that answers BigQuery SQL, with no access to files, the network or extensions."""

import asyncio
import contextlib
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import duckdb
from duckdb import DuckDBPyConnection as Connection
from pydantic import JsonValue

from agents.analytics.catalog import Catalog
from agents.analytics.parameters import Value
from agents.analytics.sql.guard import Query
from agents.analytics.warehouse import Estimate, Result, Terms
from agents.analytics.warehouse.duckdb_dialect import create_statements, translate
from agents.analytics.warehouse.duckdb_errors import explain
from agents.analytics.warehouse.values import to_json
from agents.errors import Mistake, Unavailable

T = TypeVar("T")

MAX_RESULT_CHARACTERS = 2_000_000
_SETTINGS = (
    "SET GLOBAL TimeZone = 'UTC'",
    "SET GLOBAL ieee_floating_point_ops = false",  # 1 / 0 is an error, as in BigQuery
    "SET GLOBAL python_enable_replacements = false",
    "SET GLOBAL temp_directory = ''",
    "SET GLOBAL enable_external_access = false",
    "SET GLOBAL lock_configuration = true",
)


class DuckDBWarehouse:
    """Nothing is opened until the first query. Then the catalog's tables are made and `fill` is called."""

    def __init__(
        self,
        catalog: Catalog,
        fill: Callable[[Connection], None],
        *,
        time_limit: float = 20,
        memory_limit: str = "512MB",
    ) -> None:
        self._catalog = catalog
        self._fill = fill
        self._time_limit = time_limit
        self._memory_limit = memory_limit
        # Threads of its own, so that slow queries cannot use up the ones that the rest of the bot shares.
        self._threads = ThreadPoolExecutor(max_workers=4, thread_name_prefix="duckdb")
        self._opening = threading.Lock()
        self._database: Connection | None = None
        self._jobs: set[_Job] = set()
        self._closed = False

    async def dry_run(self, query: Query, parameters: Mapping[str, Value]) -> Estimate:
        def describe(cursor: Connection) -> tuple[str, ...]:
            return tuple(
                row[0] for row in cursor.execute(f"DESCRIBE {translate(query)}", parameters).fetchall()
            )

        return Estimate(await self._submit(query, describe))

    async def run(
        self, query: Query, parameters: Mapping[str, Value], *, max_rows: int, terms: Terms
    ) -> Result:
        return await self._submit(query, lambda cursor: _read(cursor, translate(query), parameters, max_rows))

    async def close(self) -> None:
        self._closed = True
        for job in self._jobs:
            job.stop()
        await asyncio.to_thread(self._threads.shutdown)
        if self._database:
            await asyncio.to_thread(self._database.close)

    async def _submit(self, query: Query, work: Callable[[Connection], T]) -> T:
        if self._closed:
            raise Unavailable(_STOPPED)
        job = _Job()
        self._jobs.add(job)
        try:
            async with asyncio.timeout(self._time_limit):
                loop = asyncio.get_running_loop()
                return await loop.run_in_executor(self._threads, job.run, self._cursor, work)
        except TimeoutError:
            raise Mistake(
                f"The query was stopped after {self._time_limit:g} s. Filter it, or check its joins."
            ) from None
        except duckdb.InterruptException:
            raise Unavailable(_STOPPED) from None
        except duckdb.Error as error:
            raise explain(error, query) from error
        finally:
            self._jobs.discard(job)
            job.stop()

    def _cursor(self) -> Connection:
        with self._opening:
            self._database = self._database or self._open()
            return self._database.cursor()

    def _open(self) -> Connection:
        database = duckdb.connect(
            config={
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "memory_limit": self._memory_limit,
                "threads": 2,
            }
        )
        try:
            for statement in (*_SETTINGS, *create_statements(self._catalog)):
                database.execute(statement)
            self._fill(database)
        except duckdb.Error as error:
            database.close()
            raise Unavailable("The warehouse's tables could not be loaded. The log has the cause.") from error
        return database


_STOPPED = "The warehouse is shutting down. Ask again in a moment."


class _Job:
    """One query on its own cursor, which the event loop can stop at any point of its life."""

    def __init__(self) -> None:
        self._stopped = False
        self._cursor: Connection | None = None

    def run(self, connect: Callable[[], Connection], work: Callable[[Connection], T]) -> T:
        with connect() as cursor:
            self._cursor = cursor
            try:
                if self._stopped:
                    raise Unavailable(_STOPPED)
                cursor.execute("BEGIN TRANSACTION READ ONLY")
                return work(cursor)
            finally:
                self._cursor = None

    def stop(self) -> None:
        self._stopped = True
        if cursor := self._cursor:
            with contextlib.suppress(duckdb.ConnectionException):
                cursor.interrupt()
            # An interrupt that lands between two statements is lost, so it is repeated until the work ends.
            asyncio.get_running_loop().call_later(0.02, self.stop)


def _read(cursor: Connection, sql: str, parameters: Mapping[str, Value], max_rows: int) -> Result:
    started = time.monotonic()
    cursor.execute(sql, parameters)
    columns = tuple(column[0] for column in cursor.description)
    rows: list[tuple[JsonValue, ...]] = []
    size = 0
    while (row := cursor.fetchone()) is not None and len(rows) < max_rows:
        size += len(repr(row))
        if size > MAX_RESULT_CHARACTERS:
            break
        rows.append(tuple(map(to_json, row)))
    total = len(rows)
    if row is not None:
        if not rows:
            raise Mistake("The first row alone is too large to show. Select fewer or shorter values.")
        # The engine counts the rest, so they never become Python objects.
        [(counted,)] = cursor.execute(f"SELECT count(*) FROM ({sql})", parameters).fetchall()
        total = max(counted, total + 1)
    return Result(columns, tuple(rows), total, time.monotonic() - started)
