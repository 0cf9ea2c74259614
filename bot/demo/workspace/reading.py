"""What a person sees in a message, and whom it notifies."""

import re
from collections.abc import Iterator
from typing import Any

from bot.demo.workspace.wire import Json, objects_in

_TOKEN = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")
_PING = re.compile(r"<(?:@|!subteam\^)([A-Z0-9]+)(?:\|[^<>]*)?>|<!(here|channel|everyone)(?:\|[^<>]*)?>")
_BARE_PING = re.compile(r"(?<!\w)@(here|channel|everyone)\b")
_MENTIONS = {
    "user": ("user_id", "<@{}>"),
    "usergroup": ("usergroup_id", "<!subteam^{}>"),
    "broadcast": ("range", "<!{}>"),
    "channel": ("channel_id", "<#{}>"),
}
_SHOWN_KEYS = (
    *("title", "subtitle", "caption", "label", "text", "body", "subtext", "fields", "elements"),
    *("child_blocks", "tasks", "details", "output", "accessory", "actions"),
)


def read_mrkdwn(text: str) -> str:
    """Links and dates become their labels. Mentions stay as ids."""

    def shown(token: re.Match[str]) -> str:
        target, label = token.groups()
        is_mention = target[0] in "@#!" and not target.startswith("!date^")
        return f"<{target}>" if is_mention else label or target

    return _TOKEN.sub(shown, text).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def read(node: Json | list[Any] | str) -> str:
    """The text of blocks, or of any part of one."""
    if isinstance(node, str):
        return node
    if isinstance(node, list):
        return "\n".join(filter(None, map(read, node)))
    match node.get("type"):
        case "mrkdwn" | "markdown":
            return read_mrkdwn(node["text"])
        case "rich_text_section" | "rich_text_quote" | "rich_text_preformatted":
            return "".join(map(_read_inline, node["elements"]))
        case "table" | "data_table":
            return "\n".join(" | ".join(row) for row in rows_of(node))
        case "raw_number":
            return str(node.get("text", node["value"]))
    return read([node[key] for key in _SHOWN_KEYS if key in node])


def read_attachment(attachment: Json) -> str:
    texts = [attachment.get(key, "") for key in ("pretext", "title", "text")]
    texts += [f"{field.get('title', '')}: {field.get('value', '')}" for field in attachment.get("fields", [])]
    return read([*map(read_mrkdwn, texts), attachment.get("blocks", []), attachment.get("footer", "")])


def rows_of(table: Json) -> list[list[str]]:
    return [[read(cell) for cell in row] for row in table["rows"]]


def _read_inline(element: Json) -> str:
    if element["type"] in _MENTIONS:
        key, token = _MENTIONS[element["type"]]
        return token.format(element[key])
    if element["type"] == "emoji":
        return f":{element['name']}:"
    return str(next(element[key] for key in ("text", "fallback", "format", "url", "value") if key in element))


def pings_in_text(text: str, *, bare: bool = False) -> Iterator[str]:
    """`bare` is for text in which Slack also acts on a plain @here."""
    yield from (someone or everybody for someone, everybody in _PING.findall(text))
    if bare:
        yield from _BARE_PING.findall(text)


def pings_in_blocks(blocks: list[Json]) -> Iterator[str]:
    for node in objects_in(blocks):
        match node.get("type"):
            case "mrkdwn":
                yield from pings_in_text(node["text"], bare=not node.get("verbatim"))
            case "markdown":
                yield from pings_in_text(node["text"])
            case "user" | "usergroup" | "broadcast" as kind:
                yield node[_MENTIONS[kind][0]]
