"""A page of a channel's or a thread's messages."""

import base64
from decimal import Decimal

from bot.demo.workspace.content import is_set
from bot.demo.workspace.history import History
from bot.demo.workspace.message import Message
from bot.demo.workspace.wire import Json, Refusal, present


def in_range(messages: list[Message], args: Json) -> list[Message]:
    oldest, latest = _bound(args, "oldest", "0"), _bound(args, "latest", "Infinity")
    ends = (oldest, latest) if is_set(args, "inclusive") else ()
    return [m for m in messages if oldest < Decimal(m.ts) < latest or Decimal(m.ts) in ends]


def _bound(args: Json, name: str, default: str) -> Decimal:
    if not (given := str(args.get(name) or "")):
        return Decimal(default)
    if not given.replace(".", "", 1).isdecimal():
        raise Refusal(f"invalid_ts_{name}", f"{name} is not a timestamp")
    return Decimal(given)


def page_of(history: History, messages: list[Message], args: Json) -> Json:
    if not (limit := str(args.get("limit") or 100)).isdecimal():
        raise Refusal("invalid_arguments", "limit must be a whole number")
    cursors = [base64.b64encode(f"next_ts:{message.ts}".encode()).decode() for message in messages]
    if (cursor := args.get("cursor")) and cursor not in cursors:
        raise Refusal("invalid_cursor", "the cursor is not one that this listing gave")
    start = cursors.index(cursor) if cursor else 0
    end = start + min(int(limit) or 100, 1000)
    more = end < len(messages)
    page = {
        "messages": [_listed(history, message, args) for message in messages[start:end]],
        "has_more": more,
    }
    return page | present(response_metadata=more and {"next_cursor": cursors[end]})


def _listed(history: History, message: Message, args: Json) -> Json:
    listed = message.as_json()
    if replies := history.stored(message.channel, message.ts):
        listed |= {"thread_ts": message.ts, "reply_count": len(replies), "latest_reply": replies[-1].ts}
    if message.metadata and not is_set(args, "include_all_metadata"):
        listed["metadata"] = {"event_type": message.metadata["event_type"]}
    return listed
