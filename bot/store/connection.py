"""The connection to Redis."""

import contextlib
from collections.abc import AsyncIterator

from redis.asyncio import BlockingConnectionPool, ConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import AuthenticationError, RedisError

from agents.errors import SettingsError
from bot.store import embedded
from bot.store.format import require_known_format, stamp_format

TIME_LIMIT_SECONDS = 10


@contextlib.asynccontextmanager
async def open_redis(url: str, *, stamp: bool = False) -> AsyncIterator[Redis]:
    """Refuses data of a newer format. It writes nothing unless told to `stamp` the data with its own."""
    async with Redis.from_pool(_pool(url)) as redis:
        try:
            await redis.ping()
            await require_known_format(redis)
            if stamp:
                await stamp_format(redis)
        except AuthenticationError:
            raise SettingsError("REDIS_URL: Redis wants another password: redis://:PASSWORD@HOST.") from None
        except RedisError as error:
            raise SettingsError(f"REDIS_URL: start Redis, or correct the URL. {error}") from None
        yield redis


def _pool(url: str) -> ConnectionPool:
    if url.startswith(embedded.SCHEME):
        return embedded.connection_pool(url, decode_responses=True)
    try:
        # The default pool raises when it is full. No retries: a command whose reply was lost may have run.
        return BlockingConnectionPool.from_url(
            url,
            decode_responses=True,
            max_connections=32,
            timeout=TIME_LIMIT_SECONDS,
            socket_timeout=TIME_LIMIT_SECONDS,
            socket_connect_timeout=TIME_LIMIT_SECONDS,
            retry=Retry(NoBackoff(), 0),
        )
    except ValueError:
        raise SettingsError("REDIS_URL: write it as redis://HOST:6379/0.") from None
