"""One turn at a time in a conversation that has no lane, across replicas."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from redis.asyncio import Redis
from redis.asyncio.lock import Lock
from redis.exceptions import RedisError

from agents.errors import Unavailable
from bot.store import keys

LEASE_SECONDS = 30
RENEW_SECONDS = 5
WAIT_SECONDS = 300


@contextlib.asynccontextmanager
async def sole_turn(redis: Redis, conversation: str) -> AsyncIterator[None]:
    """Waits for the turn in hand. A dead replica's lease runs out; losing the lease ends the block."""
    lock = redis.lock(keys.turn_lock(conversation), LEASE_SECONDS, thread_local=False)
    if not await lock.acquire(blocking_timeout=WAIT_SECONDS):
        raise Unavailable("This conversation is still busy with other questions. Ask again later.")
    try:
        async with asyncio.timeout(LEASE_SECONDS - RENEW_SECONDS) as held:
            renewing = asyncio.create_task(_renew(lock, held))
            try:
                yield
            finally:
                renewing.cancel()
    except TimeoutError:
        if held.expired():
            raise Unavailable("I stopped, as Redis is not answering. Ask again in a moment.") from None
        raise
    finally:
        with contextlib.suppress(RedisError):
            await lock.release()


async def _renew(lock: Lock, held: asyncio.Timeout) -> None:
    while True:
        await asyncio.sleep(RENEW_SECONDS)
        asked_at = asyncio.get_running_loop().time()
        with contextlib.suppress(RedisError):
            await lock.reacquire()
            if not held.expired():
                held.reschedule(asked_at + LEASE_SECONDS - RENEW_SECONDS)
