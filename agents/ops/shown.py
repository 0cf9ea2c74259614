"""How much of a system's output is shown, and the words for counts and ages."""

import re
from collections import deque
from collections.abc import AsyncIterable, Sequence
from datetime import UTC, datetime, timedelta

from pydantic import JsonValue

from agents.errors import Mistake
from agents.redaction import redact, without_colours
from agents.tools import Evidence
from agents.updates import Table, Text

MAX_ROWS = 50
MAX_CELL_LENGTH = 300
MAX_LOG_LINES = 500
MAX_LOG_LINE_LENGTH = 1000
MAX_LOG_BYTES = 16_000
_LONGEST_LINE_READ = 20_000
# The usual health check, `curl -f`, prints more of this than is shown, and only then its error.
_CURLS_METER = re.compile(r"% Total +% Received.*\n.*Speed\n|\r[-\d.:kMGTdh ]{70,79}")
_LIKE_A_PATTERN = re.compile(r"[|*\\\[]|\.[+.]|^\^|\$$")

Row = tuple[JsonValue, ...]


def table(title: str, columns: Sequence[str], rows: Sequence[Row]) -> Table:
    """`rows` come worst first, since only the first are kept. The table says how many there were."""
    kept = tuple(tuple(_cell(value) for value in row) for row in rows[:MAX_ROWS])
    return Table(title=title, columns=tuple(columns), rows=kept, total_rows=len(rows))


def _cell(value: JsonValue) -> JsonValue:
    return shortened(value, MAX_CELL_LENGTH) if isinstance(value, str) else value


def shortened(text: str, length: int) -> str:
    """Masks first, because half a credential no longer looks like one."""
    return text if len(text) <= length else f"{redact(text[: 10 * length])[:length]}…"


def without_curls_meter(output: str) -> str:
    return " ".join(filter(None, map(str.strip, _CURLS_METER.split(output))))


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def tally(total: int, noun: str, unwell: int, problem: str) -> str:
    """`6 pods, 3 not ready`"""
    return counted(total, noun) + (f", {unwell:,} {problem}" if unwell else "")


def length_of(span: timedelta) -> str:
    seconds = max(0, int(span.total_seconds()))
    for unit, size in (("d", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds // size} {unit}"
    return f"{seconds} s"


def age(timestamp: str | datetime) -> str:
    moment = datetime.fromisoformat(timestamp) if isinstance(timestamp, str) else timestamp
    return length_of(datetime.now(UTC) - moment)


class LogTail:
    """The newest lines of a log that hold some text. The log streams through, and is never held whole."""

    def __init__(self, lines: int, containing: str = "", *, of_a_span: bool = False) -> None:
        if lines < 1:
            raise Mistake(f"Ask for 1 to {MAX_LOG_LINES} lines.")
        self.limit, self._containing = min(lines, MAX_LOG_LINES), containing
        self._wants_more = not containing and (of_a_span or lines > self.limit)
        self._newest: deque[str] = deque(maxlen=self.limit)
        self._read = self._matched = 0

    async def read(self, chunks: AsyncIterable[bytes]) -> None:
        begun = b""
        async for chunk in chunks:
            *whole, begun = (begun + chunk).split(b"\n")
            begun = begun[:_LONGEST_LINE_READ]
            self._add(whole)
        self._add([begun] if begun else [])

    def _add(self, raw: Sequence[bytes]) -> None:
        decoded = (line[:_LONGEST_LINE_READ].decode(errors="replace") for line in raw)
        lines = [without_colours(line).rstrip("\r") for line in decoded]
        self._read += len(lines)
        if wanted := self._containing.casefold():
            lines = [line for line in lines if wanted in line.casefold()]
            # Matched as shown, or the filter could be used to guess a masked secret. Masking is slow, and
            # text that has stood in the open this often is no secret.
            if self._matched < MAX_LOG_LINES:
                lines = [line for line in lines if wanted in redact(line).casefold()]
        self._matched += len(lines)
        self._newest.extend(lines)

    @property
    def lines(self) -> list[str]:
        kept: list[str] = []
        room = MAX_LOG_BYTES
        for line in reversed(self._newest):
            short = shortened(line, MAX_LOG_LINE_LENGTH)
            room -= len(short.encode()) + 1
            if room < 0:
                break
            kept.append(short)
        return kept[::-1]

    def evidence(self, source: str, facts: dict[str, JsonValue]) -> Evidence:
        kept = self.lines
        summary = f"{counted(len(kept), 'line')} from {source}"
        if self._containing:
            summary += f", of {self._read:,} searched"
        # A server does not tell how much came before the tail that it sends.
        if self._wants_more and self._read == self.limit:
            has_room = len(kept) == self.limit < MAX_LOG_LINES
            summary += ", any older left out" + (f" (`last {MAX_LOG_LINES}` reads more)" if has_room else "")
        elif left_out := self._matched - len(kept):
            summary += f", {left_out:,} older left out"
        if any(line.strip() for line in kept):
            shown = Text(text="\n".join(kept), source="system")
        elif self._read and self._containing:
            said = f'No line from {source} holds "{self._containing}".'
            if _LIKE_A_PATTERN.search(self._containing):
                said += " That was sought as plain text, not as a pattern: ask for one word at a time."
            shown = Text(text=said, source="handrail")
        else:
            shown = Text(text=f"The log of {source} is empty.", source="handrail")
        return Evidence(summary=summary, shown=shown, facts=facts)
