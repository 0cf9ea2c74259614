"""People's names, for text that is copied out of Slack, where a mention would mean nothing."""

import asyncio
import contextlib

from agents.errors import HandrailError
from bot.slack.outbox import Outbox
from bot.slack.text import one_line

LOOKUP_SECONDS = 3


async def name_of(outbox: Outbox, user: str) -> str:
    """Their id, if Slack does not say."""
    with contextlib.suppress(HandrailError, TimeoutError):
        async with asyncio.timeout(LOOKUP_SECONDS):
            found = (await outbox.call("users.info", 0, user=user))["user"]
        return one_line(found.get("real_name") or found.get("name") or user, 60)
    return user
