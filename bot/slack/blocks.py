"""The encoder: every outgoing message is built from these.

A plain `str` only ever lands in a field that carries no markup, so it cannot ping, link or format.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from bot.slack.text import Markup, clip, escape, joined

Json = dict[str, Any]

TEXT_LIMIT = 3_000
BLOCKS_LIMIT = 50
MESSAGE_BUDGET = 11_000  # Slack refuses a message from about 13,200 characters in all
TABLE_ROWS, TABLE_COLUMNS = 100, 20


@dataclass(frozen=True)
class Block:
    json: Json
    plain: Markup
    """The same content, for when Slack refuses the blocks."""


@dataclass(frozen=True)
class Message:
    notification: Markup
    blocks: Sequence[Block]

    @property
    def plain(self) -> Markup:
        return joined("\n", *(block.plain for block in self.blocks))


def notice(text: str, *more: Block) -> Message:
    """A message that opens with a sentence or two."""
    return Message(text if isinstance(text, Markup) else escape(clip(text, 300)), [section(text), *more])


def _text_object(text: str) -> Json:
    if isinstance(text, Markup):
        return {"type": "mrkdwn", "text": str(text), "verbatim": True}
    return {"type": "plain_text", "text": clip(text, TEXT_LIMIT) or " ", "emoji": False}


def section(text: str, beside: Json | None = None) -> Block:
    accessory = {"accessory": beside} if beside else {}
    return Block({"type": "section", "text": _text_object(text), **accessory}, escape(text))


def context(text: str) -> Block:
    """Small, grey text."""
    return Block({"type": "context", "elements": [_text_object(text)]}, escape(text))


def span(text: str, *styles: str) -> Json:
    return {"type": "text", "text": text} | ({"style": dict.fromkeys(styles, True)} if styles else {})


def link(url: str, text: str) -> Json:
    """Live. Only for an address that no model or row had a hand in."""
    return {"type": "link", "url": url, "text": text}


def person(user: str) -> Json:
    return {"type": "user", "user_id": user}


def channel(channel_id: str) -> Json:
    return {"type": "channel", "channel_id": channel_id}


def run(kind: Literal["section", "quote", "preformatted"], *spans: Json) -> Json:
    """Slack refuses an empty span, and a run with none."""
    return {"type": f"rich_text_{kind}", "elements": [s for s in spans if s.get("text") != ""] or [span(" ")]}


def rich(*runs: Json) -> Block:
    return Block({"type": "rich_text", "elements": list(runs)}, escape("\n".join(map(_text_of, runs))))


def _text_of(element: Json) -> str:
    if "elements" not in element:
        return str(element.get("text") or element.get("user_id") or element["channel_id"])
    separator = "\n" if element["type"] == "rich_text_list" else ""
    return separator.join(map(_text_of, element["elements"]))


def verbatim(text: str) -> list[Block]:
    return [rich(run("preformatted", span(piece.removesuffix("\n")))) for piece in pieces(text, "\n")]


def pieces(text: str, after: str = " ") -> Iterator[str]:
    """The whole text in pieces that fit a block, each cut after that character where there is one."""
    while text:
        cut = TEXT_LIMIT if len(text) <= TEXT_LIMIT else text.rfind(after, 0, TEXT_LIMIT) + 1 or TEXT_LIMIT
        yield text[:cut]
        text = text[cut:]


def button(label: str, action: str, value: str, style: Literal["primary", "danger"] | None = None) -> Json:
    text = _text_object(clip(label, 75))
    return {"type": "button", "text": text, "action_id": action, "value": value} | (
        {"style": style} if style else {}
    )


def actions(*buttons: Json) -> Block:
    return Block({"type": "actions", "elements": list(buttons)}, Markup())


def table(rows: Sequence[Sequence[str]], numeric: Sequence[bool]) -> Block:
    """The first row is the header. Slack refuses an empty cell."""
    cells = [[{"type": "raw_text", "text": cell if cell.strip() else "–"} for cell in row] for row in rows]
    settings = [
        {"align": "right" if is_numeric else "left", "is_wrapped": max(map(len, column)) > 32}
        for is_numeric, column in zip(numeric, zip(*rows, strict=True), strict=True)
    ]
    plain = escape("\n".join(" | ".join(row) for row in rows))
    return Block({"type": "table", "rows": cells, "column_settings": settings}, plain)


def pack(
    notification: Markup, groups: Sequence[Sequence[Block]], beside: Sequence[Block] = ()
) -> list[Message]:
    """As few messages as Slack's limits allow. A group stays together, and each leaves room for `beside`."""
    messages: list[list[Block]] = [[]]
    for group in groups:
        both = [*messages[-1], *group]
        if messages[-1] and not _fits([*both, *beside]):
            messages.append(list(group))
        else:
            messages[-1] = both
    return [Message(notification, blocks) for blocks in messages if blocks]


def _fits(blocks: Sequence[Block]) -> bool:
    return (
        len(blocks) <= BLOCKS_LIMIT
        and sum(len(block.plain) for block in blocks) <= MESSAGE_BUDGET
        and sum(block.json["type"] == "table" for block in blocks) <= 1
    )
