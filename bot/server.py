"""The HTTP server: probes, metrics and, when Slack is not on a socket, its endpoint."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest
from redis.exceptions import RedisError

from agents.errors import SettingsError

Check = Callable[[], Awaitable[object]]


def probes(ready: Mapping[str, Check], metrics: CollectorRegistry) -> list[web.RouteDef]:
    async def healthz(_: web.Request) -> web.Response:
        return web.Response(text="ok")

    async def readyz(_: web.Request) -> web.Response:
        down = [name for name, check in ready.items() if not await _passes(check)]
        return (
            web.Response(status=503, text=f"not ready: {', '.join(down)}")
            if down
            else web.Response(text="ok")
        )

    async def export(_: web.Request) -> web.Response:
        return web.Response(body=generate_latest(metrics), headers={"Content-Type": CONTENT_TYPE_LATEST})

    return [web.get("/healthz", healthz), web.get("/readyz", readyz), web.get("/metrics", export)]


async def _passes(check: Check) -> bool:
    try:
        return bool(await asyncio.wait_for(check(), 2))
    except (RedisError, TimeoutError):
        return False


@contextlib.asynccontextmanager
async def listening(routes: Sequence[web.RouteDef], host: str, port: int) -> AsyncIterator[int]:
    """Yields the port, which the system chooses when given 0."""
    app = web.Application()
    app.add_routes(routes)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=3)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port, backlog=1024).start()
        except OSError as error:
            raise SettingsError(
                f"PORT: cannot listen on {host}:{port} ({error.strerror}). Change PORT or HANDRAIL_HOST."
            ) from None
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()
