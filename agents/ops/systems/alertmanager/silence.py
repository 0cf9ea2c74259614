"""A silence and its matchers, as Alertmanager keeps them and as people write them."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple, Self

from pydantic import JsonValue

from agents.errors import Mistake
from agents.ops.shown import counted

LABEL = "[A-Za-z_][A-Za-z0-9_]*"
OPERATOR = "=~|!~|!=|="
QUOTED = r'"(?:\\.|[^"\\])*+"'
_MARK = re.compile(r" ?\[handrail (?P<reference>[0-9a-f]{12}) plan (?P<digest>[0-9a-f]{12})\]")


class Matcher(NamedTuple):
    name: str
    operator: str
    value: str

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (match := re.fullmatch(rf'\s*({LABEL})\s*({OPERATOR})\s*({QUOTED}|[^"\s,=]+)\s*', text)):
            raise Mistake(f'{text} is not a matcher. Write label=value, label!="a b" or label=~"regex".')
        name, operator, value = match.groups()
        if value.startswith('"'):
            value = re.sub(r'\\([\\"n])', lambda found: "\n" if found[1] == "n" else found[1], value[1:-1])
        return cls(name, operator, value)

    @classmethod
    def from_json(cls, raw: Mapping[str, Any]) -> Self:
        operators = ("=~", "!~") if raw["isRegex"] else ("=", "!=")
        return cls(raw["name"], operators[not raw.get("isEqual", True)], raw["value"])

    def as_json(self) -> dict[str, JsonValue]:
        kind = {"isRegex": "~" in self.operator, "isEqual": "!" not in self.operator}
        return {"name": self.name, "value": self.value, **kind}

    def __str__(self) -> str:
        escaped = self.value.replace("\\", r"\\").replace('"', r"\"").replace("\n", r"\n")
        return f'{self.name}{self.operator}"{escaped}"'


class Selection(NamedTuple):
    """What a silence mutes: one alert by name, if it names one, and its other matchers in order."""

    alert: str
    others: tuple[Matcher, ...]

    @classmethod
    def of(cls, matchers: Iterable[Matcher]) -> Self:
        every = sorted(set(matchers))
        named = next((m for m in every if m[:2] == ("alertname", "=") and m.value), None)
        return cls(named.value if named else "", tuple(m for m in every if m is not named))

    @property
    def matchers(self) -> tuple[Matcher, ...]:
        return (Matcher("alertname", "=", self.alert), *self.others) if self.alert else self.others

    def __str__(self) -> str:
        return self.alert + (f"{{{', '.join(map(str, self.others))}}}" if self.others else "")


@dataclass(frozen=True, kw_only=True)
class Silence:
    id: str
    selection: Selection
    state: str
    """`active`, `pending` or `expired`."""
    starts: datetime
    ends: datetime
    author: str
    comment: str
    reference: str
    """On one of Handrail's: the name that its plan gave it, before it had an id."""
    digest: str
    """On one of Handrail's: the start of its plan's hash."""

    @classmethod
    def from_json(cls, raw: Mapping[str, Any]) -> Self:
        mark = _MARK.search(raw["comment"])
        return cls(
            id=raw["id"],
            selection=Selection.of(map(Matcher.from_json, raw["matchers"])),
            state=raw["status"]["state"],
            starts=datetime.fromisoformat(raw["startsAt"]),
            ends=datetime.fromisoformat(raw["endsAt"]),
            author=raw["createdBy"],
            comment=unmarked(raw["comment"]),
            reference=mark["reference"] if mark else "",
            digest=mark["digest"] if mark else "",
        )

    @property
    def short_id(self) -> str:
        return self.id[:8]

    @property
    def live(self) -> bool:
        return self.state != "expired"

    @property
    def left(self) -> timedelta:
        return self.ends - datetime.now(UTC)


def marked(comment: str, reference: str, digest: str) -> str:
    return f"{comment} [handrail {reference} plan {digest[:12]}]"


def unmarked(comment: str) -> str:
    return _MARK.sub("", comment)


def fingerprint(silences: Iterable[Silence]) -> str:
    content = sorted((s.id, str(s.selection), str(s.starts), str(s.ends), s.comment) for s in silences)
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


def exactly(span: timedelta) -> str:
    """`1 h 30 min`. An approver must not be told a rounded-down length."""
    rest, parts = max(1, round(span.total_seconds())), []
    for unit, size in (("day", 86400), ("h", 3600), ("min", 60), ("s", 1)):
        number, rest = divmod(rest, size)
        parts += [counted(number, unit, "days" if unit == "day" else unit)] if number else []
    return " ".join(parts)


def to_the_minute(span: timedelta) -> timedelta:
    return timedelta(minutes=max(1, round(span.total_seconds() / 60)))
