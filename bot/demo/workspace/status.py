"""The status line under a thread, which says what the app is doing."""

import asyncio
from collections.abc import Callable

from bot.demo.workspace.history import Change
from bot.demo.workspace.limits import Limits

_LIFETIME_SECONDS = 120


class Statuses:
    def __init__(self, limits: Limits) -> None:
        self.watchers: list[Callable[[], None]] = []
        self.lines: dict[str, str] = {}
        """By the `ts` of the thread's root."""
        self._limits = limits
        self._expiries: dict[str, asyncio.TimerHandle] = {}

    def show(self, thread: str, status: str) -> None:
        if expiry := self._expiries.pop(thread, None):
            expiry.cancel()
            del self.lines[thread]
        if status:
            lifetime = _LIFETIME_SECONDS / self._limits.speed
            self.lines[thread] = status
            self._expiries[thread] = asyncio.get_running_loop().call_later(lifetime, self.show, thread, "")
        for watcher in self.watchers:
            watcher()

    def clear_on_reply(self, change: Change) -> None:
        message = change.message
        replied = change.kind == "posted" and message.from_bot and not message.only_for
        if replied and message.thread_ts and message.thread_ts in self.lines:
            self.show(message.thread_ts, "")
