"""One named system, and the limits that keep its trouble from spreading to the others."""

import asyncio
import dataclasses
import functools
import secrets
import time
from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import TypeVar

from purgatory import AsyncCircuitBreakerFactory
from purgatory.domain.model import OpenedState

from agents.errors import HandrailError, SystemDown, Unavailable
from agents.ops.deadline import within
from agents.ops.findings import Finding, worst_first
from agents.ops.system import Connection, System
from agents.redaction import redact, redact_value
from agents.tools import AnyTool
from agents.turn import announce, report
from agents.updates import Retrying

Result = TypeVar("Result")

READS_AT_ONCE = 8
RETRY_PAUSES = (0.2, 0.6)
FAILURES_TO_OPEN = 5
OPEN_SECONDS = 15


class Link:
    def __init__(
        self, name: str, system: System, connection: Connection, time_limit: timedelta, host: str = ""
    ) -> None:
        self.name, self.system, self.connection, self.host = name, system, connection, host
        self._seconds = time_limit.total_seconds()
        self._slots = asyncio.Semaphore(READS_AT_ONCE)
        self._last_failure = ""
        self._breakers = AsyncCircuitBreakerFactory(
            FAILURES_TO_OPEN, OPEN_SECONDS, exclude=[(BaseException, _is_no_outage)]
        )

    @property
    def title(self) -> str:
        return self.system.title if self.name in self.system.kinds else f"{self.system.title} {self.name}"

    async def read(self, reading: Callable[[Connection], Awaitable[Result]]) -> Result:
        """For what changes nothing, and so can be tried again. The time limit covers every try."""
        try:
            async with await self._breakers.get_breaker(self.name):
                return await self._in_time(reading)
        except SystemDown as error:
            self._last_failure = str(error)
            raise
        except OpenedState as opened:
            opened.__traceback__ = None  # the library raises one object again and again
            raise SystemDown(
                f"{self._last_failure} After {FAILURES_TO_OPEN} failures running, {self.name} is left alone "
                f"for a moment. Try again in {OPEN_SECONDS} s."
            ) from None

    async def is_left_alone(self) -> bool:
        breaker = (await self._breakers.get_breaker(self.name)).context
        return breaker.state == "opened" and time.time() < (breaker.opened_at or 0) + OPEN_SECONDS

    async def _in_time(self, reading: Callable[[Connection], Awaitable[Result]]) -> Result:
        try:
            async with within(self._seconds), self._slots:
                return await self._with_retries(reading)
        except TimeoutError:
            raise SystemDown(f"{self.name} gave no answer in {self._seconds:g} s.") from None
        except Unavailable as error:
            raise SystemDown(str(error)) from error.__cause__

    async def _with_retries(self, reading: Callable[[Connection], Awaitable[Result]]) -> Result:
        line = secrets.token_hex(8)
        for attempt, pause in enumerate(RETRY_PAUSES, start=1):
            try:
                return await reading(self.connection)
            except Unavailable as error:
                announce(
                    Retrying(id=line, attempt=attempt, limit=len(RETRY_PAUSES), error=redact(str(error)))
                )
            await asyncio.sleep(pause)
        return await reading(self.connection)

    async def check(self) -> list[Finding]:
        """Worst first, and never empty. What could not be read is unknown, not healthy."""
        try:
            found = await self.read(self.system.check)
        except Exception as error:
            why = redact(str(error)) if isinstance(error, HandrailError) else _reported(error)
            return [Finding(system=self.name, level="unknown", summary=f"Not checked. {why}")]
        nothing = Finding(system=self.name, level="unknown", summary="Not checked. It reported nothing.")
        return [_masked(finding) for finding in worst_first(found)] or [nothing]

    async def absence(self, subject: str) -> Finding | None:
        """For a subject that the check no longer finds fault with: a finding, if it is not there at all."""
        if not (why_absent := self.system.why_absent):
            return None
        try:
            why = await self.read(lambda connection: why_absent(connection, subject))
        except HandrailError as error:
            return Finding(system=self.name, level="unknown", summary=f"Not checked. {redact(str(error))}")
        return (
            Finding(system=self.name, level="critical", subject=subject, problem="absent", summary=why)
            if why
            else None
        )


def through_link(tool: AnyTool) -> AnyTool:
    """The tool, called on a link in place of its connection. Planning a change only reads, too."""

    @functools.wraps(tool.function)
    async def limited(link: Link, **arguments: object) -> object:
        return await link.read(lambda connection: tool(connection, **arguments))

    return dataclasses.replace(tool, function=limited)


def _is_no_outage(error: BaseException) -> bool:
    return not isinstance(error, Unavailable)


def _reported(error: Exception) -> str:
    return f"Its answer was not understood. Give an admin the reference {report(error).reference}."


def _masked(finding: Finding) -> Finding:
    words = finding.model_dump(mode="json", include={"summary", "evidence", "changed"})
    return Finding.model_validate(finding.model_dump() | {k: redact_value(v) for k, v in words.items()})
