"""Waiting to be told to stop."""

import asyncio
import logging
import signal

from bot.app import Running

log = logging.getLogger(__name__)


async def until_stopped(app: Running) -> int:
    """Returns the exit status: 0 after a signal, 1 if a worker died."""
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    signals = (signal.SIGINT, signal.SIGTERM)
    for number in signals:
        loop.add_signal_handler(number, stop.set)
    told = asyncio.create_task(stop.wait())
    await asyncio.wait([told, *app.workers], return_when=asyncio.FIRST_COMPLETED)
    told.cancel()
    for number in signals:
        loop.remove_signal_handler(number)  # so that a second signal stops it at once
    for worker in app.workers:
        if worker.done():
            log.critical("A worker stopped", exc_info=worker.exception())
    return 0 if stop.is_set() else 1
