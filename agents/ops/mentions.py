"""Slack sends a mention as an id, which means nothing in text that is kept or read elsewhere."""

import re

from agents.turn import current_turn

_MENTION = re.compile(r"@([UW][A-Z0-9]+)\b", re.ASCII)


async def with_names(text: str) -> str:
    """An id stays where Slack gives no name."""
    turn = current_turn.get(None)
    names = await turn.names(set(_MENTION.findall(text))) if turn and turn.names else {}
    return _MENTION.sub(lambda found: f"@{names.get(found[1], found[1])}", text)
