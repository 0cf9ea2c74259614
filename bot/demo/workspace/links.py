"""The links that Slack would make live in an app's message. Where its docs are silent, a link counts."""

import html
import re
from collections.abc import Iterator

from bot.demo.workspace.typed import addresses_in
from bot.demo.workspace.wire import Json, objects_in

_TOKEN = re.compile(r"<([^<>|]+)(?:\|[^<>]*)?>")
_MARKDOWN_TARGET = re.compile(r"\](?:\(|:)\s*<?([a-z][a-z0-9+.-]*:[^\s<>)]+)", re.IGNORECASE)
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:", re.IGNORECASE)
_FETCHED = ("image_url", "thumbnail_url", "video_url", "provider_icon_url")


def links_in_text(text: str, *, bare: bool) -> Iterator[str]:
    """`bare` is for text in which Slack also links a plain URL, host or e-mail address."""
    targets = [target for target in _TOKEN.findall(text) if _SCHEME.match(target)]
    yield from map(html.unescape, targets)
    if bare:
        yield from addresses_in(html.unescape(_TOKEN.sub(" ", text)))


def links_in_blocks(blocks: list[Json]) -> Iterator[str]:
    for node in objects_in(blocks):
        if node.get("type") == "mrkdwn":
            yield from links_in_text(node["text"], bare=not node.get("verbatim"))
        elif node.get("type") == "markdown":
            yield from _MARKDOWN_TARGET.findall(node["text"])
            yield from links_in_text(node["text"], bare=True)
        yield from (node[key] for key in ("url", "title_url") if key in node)
    yield from fetched_for(blocks)


def fetched_for(blocks: list[Json]) -> set[str]:
    """Pictures and videos, which Slack fetches whatever the app says about previews."""
    return {node[key] for node in objects_in(blocks) for key in _FETCHED if key in node}
