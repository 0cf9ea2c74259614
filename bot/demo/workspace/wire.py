"""What every part of the stand-in passes around."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class Call:
    method: str
    args: Json
    error: str | None = None
    reason: str = ""


class Refusal(Exception):
    """Slack's `{"ok": false}`: its name for the error, and why in words."""

    def __init__(self, error: str, reason: str, **fields: object) -> None:
        super().__init__(f"{error}: {reason}")
        self.fields = fields
        self.error = error
        self.reason = reason


def objects_in(value: object) -> Iterator[Json]:
    """Each object in a JSON value, parents before their children."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from objects_in(item)


def present(**fields: object) -> Json:
    """Slack leaves a field out where it has no value."""
    return {name: value for name, value in fields.items() if value}
