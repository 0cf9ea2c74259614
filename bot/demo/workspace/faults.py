"""What a test can make go wrong with the Web API."""

import asyncio
import contextlib
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator

from bot.demo.workspace.wire import Json, objects_in


class Faults:
    def __init__(self, methods: Iterable[str]) -> None:
        self.retry_after = 1
        """The seconds that an injected "ratelimited" asks for."""
        self.held = 0
        """How many calls `holding` has stopped just now."""
        self._methods = list(methods)
        self._next: defaultdict[str, deque[str]] = defaultdict(deque)
        self._delays: dict[str, float] = {}
        self._gates: dict[str, asyncio.Event] = {}
        self._refused_blocks: tuple[set[str], str] | None = None

    def fail(self, method: str, how: str, times: int = 1) -> None:
        self._next[self._known(method)].extend([how] * times)

    def slow(self, method: str, seconds: float) -> None:
        """Each call waits, and then takes effect even if its caller has given up. 0 ends it."""
        self._delays[self._known(method)] = seconds

    @contextlib.contextmanager
    def holding(self, method: str) -> Iterator[None]:
        """Like `slow`, until the block ends."""
        gate = self._gates[self._known(method)] = asyncio.Event()
        try:
            yield
        finally:
            del self._gates[method]
            gate.set()

    def refuse_blocks(self, *kinds: str, error: str = "invalid_blocks") -> None:
        """From now on, refuses each message that has blocks: any, or of these types."""
        self._refused_blocks = set(kinds), error

    async def delay(self, method: str) -> None:
        if seconds := self._delays.get(method):
            await asyncio.sleep(seconds)
        if gate := self._gates.get(method):
            self.held += 1
            await gate.wait()
            self.held -= 1

    def take(self, method: str, args: Json) -> str | None:
        if self._next[method]:
            return self._next[method].popleft()
        if self._refused_blocks and args.get("blocks"):
            kinds, error = self._refused_blocks
            if not kinds or any(str(node.get("type")) in kinds for node in objects_in(args["blocks"])):
                return error
        return None

    def _known(self, method: str) -> str:
        if method not in self._methods:
            raise LookupError(f"There is no method {method}. Choose from: {', '.join(self._methods)}.")
        return method
