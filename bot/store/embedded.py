"""A Redis inside the process, for when none is named. It has no socket, and nothing survives a restart."""

import uuid
from typing import Any
from urllib.parse import urlsplit

from redis.asyncio import ConnectionPool

SCHEME = "handrail-embedded"


def embedded_url() -> str:
    """Names a new, empty one."""
    return f"{SCHEME}://{uuid.uuid4().hex}"


def connection_pool(url: str, **options: Any) -> ConnectionPool:
    """pydocket finds this through the `docket.backends` entry point."""
    from fakeredis import FakeAsyncRedisConnection

    # fakeredis gives connections with the same host the same data.
    options |= {"host": urlsplit(url).hostname, "max_connections": 10_000, "version": 8}
    return ConnectionPool(connection_class=FakeAsyncRedisConnection, **options)
