"""Runs lanes on pydocket, one job at a time per lane, on whichever replica is free.

Approvals and Stop have a docket and workers of their own, so a click never waits behind questions.
"""

import asyncio
import contextlib
import logging
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable
from datetime import timedelta
from typing import Annotated

from docket import ConcurrencyLimit, Docket, Worker
from redis.exceptions import RedisError

from agents.errors import Unavailable
from bot.store import keys
from bot.store.items import APPROVAL_LANES, STOP_LANES, Item, approval_lane
from bot.store.schedules import SCHEDULE_LANES
from bot.store.whole import Store
from bot.work.clock import is_set_within, now

log = logging.getLogger(__name__)
Drain = Callable[[str], Awaitable[None]]

CONCURRENCY = 50
INTAKE = 32
LEASE = timedelta(seconds=10)
SWEEP_SECONDS = 0.5
SHUTDOWN_SECONDS = 20


class Jobs:
    def __init__(self, redis_url: str, store: Store) -> None:
        self._store = store
        # pydocket's pool raises when it is full, so it is sized for the workers and the intake is bounded.
        url = f"{redis_url}{'&' if '?' in redis_url else '?'}max_connections={4 * CONCURRENCY + 2 * INTAKE}"
        self._turns = Docket(keys.TURN_JOBS, url, execution_ttl=timedelta(0))
        self._changes = Docket(keys.CHANGE_JOBS, url, execution_ttl=timedelta(0))
        self._intake = asyncio.Semaphore(INTAKE)

    async def submit(self, item: Item) -> None:
        await self._store.queue.push(item)
        await self._start(item.lane)

    async def _start(self, lane: str, key: str | None = None) -> None:
        docket = self._changes if lane.startswith((APPROVAL_LANES, STOP_LANES)) else self._turns
        async with self._intake, asyncio.timeout(LEASE.total_seconds()):
            await docket.add("drain", key=key)(lane)

    @contextlib.asynccontextmanager
    async def running(
        self, *, conversations: Drain, approvals: Drain
    ) -> AsyncIterator[list[asyncio.Task[None]]]:
        """Yields the tasks that do the work. None of them should end before the block does."""
        async with self._turns, self._changes:
            for docket in (self._turns, self._changes):
                docket.register(_job(conversations, approvals), names=["drain"])
            stop = asyncio.Event()
            loops = _work(self._turns, stop), _work(self._changes, stop), self._sweep(stop)
            tasks = [asyncio.create_task(loop) for loop in loops]
            try:
                yield tasks
            finally:
                stop.set()
                await asyncio.wait(tasks)

    async def _sweep(self, stop: asyncio.Event) -> None:
        """Starts what has come due, and what a crash or an outage left without a job."""
        while not await is_set_within(stop, SWEEP_SECONDS):
            try:
                approvals = map(approval_lane, await self._store.ledger.due(now()))
                schedules = (SCHEDULE_LANES + each for each in await self._store.schedules.due(now()))
                for lane in (*approvals, *schedules, *await self._store.queue.neglected(LEASE)):
                    await self._start(lane, key=f"sweep:{lane}")
            except (RedisError, TimeoutError) as error:
                log.warning("Redis is not answering: %r", error)
                await is_set_within(stop, 2)


def _job(conversations: Drain, approvals: Drain) -> Callable[[str], Awaitable[None]]:
    async def drain(lane: Annotated[str, ConcurrencyLimit(1)]) -> None:
        try:
            await (approvals if lane.startswith(APPROVAL_LANES) else conversations)(lane)
        except (Unavailable, RedisError) as error:
            log.warning("%s will be tried again: %r", lane, error)

    return drain


async def _work(docket: Docket, stop: asyncio.Event) -> None:
    """Once told to stop, it finishes its jobs, or after a while leaves them to another replica."""
    # Named afresh, since a restarted container has its forerunner's host name and process id.
    worker = Worker(
        docket,
        name=uuid.uuid4().hex,
        concurrency=CONCURRENCY,
        redelivery_timeout=LEASE,
        reconnection_delay=timedelta(seconds=1),
        minimum_check_interval=timedelta(milliseconds=100),
    )
    async with worker:
        running, told = asyncio.create_task(worker.run_forever()), asyncio.create_task(stop.wait())
        await asyncio.wait([running, told], return_when=asyncio.FIRST_COMPLETED)
        told.cancel()
        deadline = asyncio.get_running_loop().call_later(SHUTDOWN_SECONDS, running.cancel)
    deadline.cancel()
    await asyncio.wait([running])
    if not running.cancelled():
        running.result()
