"""Serving a stand-in on a free loopback port."""

import contextlib

from aiohttp import web


@contextlib.asynccontextmanager
async def served(app):
    """Yields the app's URL. A request still in hand at the end is dropped."""
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        yield f"http://127.0.0.1:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()
