"""Slack's markup: kept out of what goes out, unless Handrail wrote it."""

import unicodedata
from datetime import UTC, datetime


class Markup(str):
    """Text that Slack may read as markup. Any other string is escaped on its way into one."""

    __slots__ = ()


def escape(text: str) -> Markup:
    if isinstance(text, Markup):
        return text
    return Markup(text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"))


def markup(template: str, *values: str) -> Markup:
    """Fill the `{}` of a template that we wrote."""
    return Markup(template.format(*map(escape, values)))


def joined(separator: str, *parts: str) -> Markup:
    return Markup(separator.join(escape(part) for part in parts if part))


def mention(member: str) -> Markup:
    """A live mention of a person or a user group."""
    return markup("<!subteam^{}>" if member.startswith("S") else "<@{}>", member)


def channel_link(channel: str) -> Markup:
    return markup("<#{}>", channel)


def local_time(moment: datetime) -> Markup:
    """Each reader sees it in their own time zone."""
    return Markup(f"<!date^{int(moment.timestamp())}^{{time}}|{moment.astimezone(UTC):%H:%M} UTC>")


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def width(text: str) -> int:
    """In Latin letters, of which a Hangul syllable takes about two."""
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in text)


def one_line(text: str, limit: int) -> str:
    """For a value among lines that we wrote: it cannot add a line, or hide or reorder characters."""
    visible = "".join(char if char.isprintable() else " " for char in clip(text, limit * 4))
    return clip(" ".join(visible.split()), limit)
