"""Turns what a person types into the text that Slack sends to an app."""

import html
import re
from collections.abc import Iterator

from bot.demo.workspace.directory import BOT_USER, Directory

# Slack links any name under a real top-level domain. These are the ones likely to turn up, several of
# them by accident: `users.id` and `app.py` are host names too.
_DOMAINS = "ai|app|cloud|co|com|dev|edu|email|gov|id|info|io|kr|link|me|name|net|org|py|sh|uk|us"
_HOST = rf"(?:[a-z0-9][a-z0-9-]*\.)+(?:{_DOMAINS})(?![\w-]|\.\w)"
_PATH = r"[^\s<>|`\"]*[^\s<>|`\"'.,;:!?)*]"
_LINKABLE = re.compile(
    rf"(?P<url>\bhttps?://{_PATH})"
    rf"|(?<![\w.+-])(?P<email>[\w.+-]+@{_HOST})"
    r"|(?<!\w)(?P<name>[@#]\w(?:[\w.-]*\w)?)"
    rf"|(?<![\w./@-])(?P<host>{_HOST}(?::\d+)?(?:/{_PATH})?)",
    re.IGNORECASE | re.ASCII,
)
_OPENING = {'"': "\u201c", "'": "\u2018"}
_SCHEMES = {"url": "", "email": "mailto:", "host": "http://"}


def escape(text: str) -> str:
    return html.escape(text, quote=False)


def smartened(typed: str) -> str:
    """What a keyboard with smart punctuation makes of it."""
    opened = re.sub(r"""(?<![^\s(\[{=,])["']""", lambda quote: _OPENING[quote[0]], typed)
    return opened.replace('"', "\u201d").replace("'", "\u2019").replace("--", "\u2014")


def addresses_in(text: str) -> Iterator[str]:
    """Where the links that Slack makes of plain text lead."""
    found = (match for match in _LINKABLE.finditer(text) if match.lastgroup in _SCHEMES)
    return (_SCHEMES[str(match.lastgroup)] + match[0] for match in found)


def as_message(typed: str, directory: Directory) -> str:
    return _encode(typed, _names(directory, labelled=False))


def as_command(typed: str, directory: Directory) -> str:
    """For a command with `should_escape`, where a person's id comes with their name."""
    return _encode(typed, _names(directory, labelled=True))


def _names(directory: Directory, *, labelled: bool) -> dict[str, str]:
    users = {BOT_USER: directory.bot_name} | {user: person.name for user, person in directory.people.items()}
    names = {f"@{everybody}": f"<!{everybody}>" for everybody in ("here", "channel", "everyone")}
    for user, name in users.items():
        names[f"@{name}"] = f"<@{user}|{name}>" if labelled else f"<@{user}>"
    for group_id, group in directory.groups.items():
        names[f"@{group.handle}"] = f"<!subteam^{group_id}|@{group.handle}>"
    for channel in directory.channels.values():
        if channel.kind != "im":
            names[f"#{channel.name}"] = f"<#{channel.id}|{channel.name}>"
    return {name.lower(): token for name, token in names.items()}


def _encode(typed: str, names: dict[str, str]) -> str:
    pieces, position = [], 0
    for match in _LINKABLE.finditer(typed):
        found = escape(match[0])
        token = {
            "url": f"<{found}>",
            "email": f"<mailto:{found}|{found}>",
            "host": f"<http://{found}|{found}>",
            "name": names.get(found.lower(), found),
        }[str(match.lastgroup)]
        pieces += [escape(typed[position : match.start()]), token]
        position = match.end()
    return "".join(pieces) + escape(typed[position:])
