"""Slack's rate limits, at the least that it promises, and a record of calls that ignored Retry-After."""

import math
import time
from collections import defaultdict, deque
from typing import NamedTuple

from bot.demo.workspace.wire import Call, Json

_POST = "chat.postMessage"
# Slack says "one a second, with short bursts" and gives no size for a burst.
_BURST = 3
# A call that another task had sent before a 429 reached it has ignored nothing.
_IN_FLIGHT_SECONDS = 0.5


class Wait(NamedTuple):
    since: float
    seconds: int
    refused: Json


class Limits:
    def __init__(self) -> None:
        self.enforced = False
        self.speed = 1.0
        self.early: list[Call] = []
        self._taken: defaultdict[str, deque[float]] = defaultdict(deque)
        self._waits: dict[str, Wait] = {}

    def enforce(self, speed: float = 1) -> None:
        self.enforced, self.speed = True, speed

    def admit(self, method: str, args: Json, per_minute: int) -> int:
        """Counts the call and returns 0, or returns the seconds for Retry-After."""
        now, lane = time.monotonic(), _lane(method, args)
        if (wait := self._waits.get(lane)) and (left := wait.since + wait.seconds - now) > 0:
            if args == wait.refused or now - wait.since > _IN_FLIGHT_SECONDS:
                self.early.append(Call(method, args, "ratelimited", f"{left:.2f} s early"))
            return math.ceil(left) if self.enforced else 0
        if not self.enforced:
            return 0
        rates = {method: (per_minute, 60)} | ({lane: (_BURST, _BURST)} if method == _POST else {})
        if seconds := max(self._until_room(key, *rate, now) for key, rate in rates.items()):
            return self.tell_to_wait(method, args, math.ceil(seconds))
        for key in rates:
            self._taken[key].append(now)
        return 0

    def tell_to_wait(self, method: str, args: Json, seconds: int) -> int:
        self._waits[_lane(method, args)] = Wait(time.monotonic(), seconds, args)
        return seconds

    def _until_room(self, key: str, most: int, seconds: int, now: float) -> float:
        taken, window = self._taken[key], seconds / self.speed
        while taken and taken[0] <= now - window:
            taken.popleft()
        return taken[0] + window - now if len(taken) >= most else 0


def _lane(method: str, args: Json) -> str:
    return f"{method} {args.get('channel')}" if method == _POST else method
