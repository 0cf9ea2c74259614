"""An in-memory DuckDB that answers BigQuery SQL, with no access to files, the network or extensions."""

import asyncio
import contextlib
import threading
import time
from collections.abc import AsyncGenerator, Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import duckdb
from duckdb import DuckDBPyConnection as Connection

from agents.analytics.catalog import Catalog
from agents.analytics.parameters import Value
from agents.analytics.sql.guard import Query
from agents.analytics.warehouse import PAGE_ROWS, Estimate, Result, Row, Terms
from agents.analytics.warehouse.duckdb_dialect import create_statements, translate
from agents.analytics.warehouse.duckdb_errors import explain
from agents.analytics.warehouse.values import first_rows, to_row
from agents.errors import Mistake, Unavailable

T = TypeVar("T")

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

        with self._job() as job:
            return Estimate(await self._submit(job, query, describe))

    async def run(
        self, query: Query, parameters: Mapping[str, Value], *, max_rows: int, terms: Terms
    ) -> Result:
        with self._job() as job:
            return await self._submit(
                job, query, lambda cursor: _read(cursor, translate(query), parameters, max_rows)
            )

    async def pages(
        self, query: Query, parameters: Mapping[str, Value], job: str
    ) -> AsyncGenerator[Sequence[Row], None]:
        def fetch(cursor: Connection) -> list[Row]:
            return list(map(to_row, cursor.fetchmany(PAGE_ROWS)))

        with self._job() as rerun:
            await self._submit(rerun, query, lambda cursor: cursor.execute(translate(query), parameters))
            while page := await self._submit(rerun, query, fetch):
                yield page

    async def close(self) -> None:
        self._closed = True
        for job in self._jobs:
            job.stop()
        await asyncio.to_thread(self._threads.shutdown)
        if self._database:
            await asyncio.to_thread(self._database.close)

    @contextlib.contextmanager
    def _job(self) -> Iterator["_Job"]:
        job = _Job()
        self._jobs.add(job)
        try:
            yield job
        finally:
            self._jobs.discard(job)
            job.stop()

    async def _submit(self, job: "_Job", query: Query, work: Callable[[Connection], T]) -> T:
        if self._closed:
            raise Unavailable(_STOPPED)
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
        self._working = threading.Lock()

    def run(self, connect: Callable[[], Connection], work: Callable[[Connection], T]) -> T:
        """One step. The cursor stays open for the next, until `stop`."""
        with self._working:
            if not self._cursor and not self._stopped:
                self._cursor = connect()
                self._cursor.execute("BEGIN TRANSACTION READ ONLY")
            if self._stopped or not self._cursor:
                raise Unavailable(_STOPPED)
            return work(self._cursor)

    def stop(self) -> None:
        self._stopped = True
        if self._working.locked():
            if cursor := self._cursor:
                with contextlib.suppress(duckdb.ConnectionException):
                    cursor.interrupt()
            # An interrupt that lands between two statements is lost, so it is repeated until the work ends.
            asyncio.get_running_loop().call_later(0.02, self.stop)
        elif self._cursor:
            self._cursor.close()


def _read(cursor: Connection, sql: str, parameters: Mapping[str, Value], max_rows: int) -> Result:
    started = time.monotonic()
    cursor.execute(sql, parameters)
    columns = tuple(column[0] for column in cursor.description)
    total = 0

    def fetched() -> Iterator[tuple[object, ...]]:
        nonlocal total
        while (row := cursor.fetchone()) is not None:
            total += 1
            yield row

    source = fetched()
    rows = first_rows(source, max_rows)
    if next(source, None) is not None:
        # The engine counts the rest, so they never become Python objects.
        [(counted,)] = cursor.execute(f"SELECT count(*) FROM ({sql})", parameters).fetchall()
        total = max(counted, total)
    return Result(columns, rows, total, time.monotonic() - started)
