"""A turn's progress message: posted once the turn has taken a second, then edited in place."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Sequence

from agents.errors import HandrailError
from agents.transcript import step_lines
from agents.updates import Update
from bot.slack.outbox import Outbox
from bot.slack.views.answer import progress_message
from bot.store.items import Question
from bot.store.threads import Threads
from bot.work.clock import is_set_within

log = logging.getLogger(__name__)

QUIET_SECONDS = 1.0
FRAME_SECONDS = 1.5


class Progress:
    def __init__(self, question: Question, outbox: Outbox, threads: Threads) -> None:
        self._channel, self._thread, self._key = question.channel, question.thread, f"progress:{question.id}"
        self._id, self._outbox, self._threads = question.id, outbox, threads

    @contextlib.asynccontextmanager
    async def following(self, updates: Sequence[Update]) -> AsyncIterator[None]:
        """Show the list of updates as it grows."""
        done = asyncio.Event()
        frames = asyncio.create_task(self._send_frames(updates, done))
        try:
            yield
            # Not cancelled: a frame on its way could then land after the last one.
            done.set()
            await frames
        finally:
            frames.cancel()

    async def _send_frames(self, updates: Sequence[Update], done: asyncio.Event) -> None:
        ts, shown, pause = None, None, QUIET_SECONDS
        while not await is_set_within(done, pause):
            frame, pause = progress_message(step_lines(updates), running=self._id), FRAME_SECONDS
            try:
                if ts is None:
                    ts = await self._outbox.post(self._key, self._channel, self._thread, frame, seconds=0)
                elif frame != shown:
                    await self._outbox.update(self._channel, ts, frame, seconds=0)
                shown = frame
            except HandrailError as error:
                log.info("Dropped a progress frame: %s", error)
                pause = max(pause, getattr(error, "retry_after", None) or 0)

    async def message(self, steps: Sequence[str]) -> str | None:
        """The message's timestamp, if this run or an earlier one began it."""
        if not await self._threads.has_begun_post(self._key):
            return None
        return await self._outbox.post(self._key, self._channel, self._thread, progress_message(steps))
