"""The one way out to Slack. It waits out rate limits, never posts twice, and never loses an answer's text."""

import asyncio
import contextlib
import hashlib
import logging
import time
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import aiohttp
from slack_sdk.errors import SlackApiError, SlackRequestError
from slack_sdk.web.async_client import AsyncWebClient

from agents.errors import Refused, Unavailable
from bot.slack.blocks import Json, Message
from bot.slack.text import escape, one_line
from bot.store.items import Click, Press
from bot.store.pacing import Pacing
from bot.store.threads import Threads

log = logging.getLogger(__name__)
Result = TypeVar("Result")

PATIENCE_SECONDS = 90
_BLOCK_ERRORS = {"invalid_blocks", "invalid_blocks_format", "msg_blocks_too_long"}
_PASSING_ERRORS = {"ratelimited", "internal_error", "fatal_error", "service_unavailable", "request_timeout"}
_UPLOAD_TIME = aiohttp.ClientTimeout(total=300)
_MARK = "handrail-"
_NO_PREVIEWS = {"unfurl_links": False, "unfurl_media": False}


class SlackDown(Unavailable):
    """Slack gave no usable answer. The call may have taken effect."""

    def __init__(self, method: str, retry_after: float | None = None) -> None:
        super().__init__(f"Slack did not answer {method}.")
        self.retry_after = retry_after


class SlackRefused(Refused):
    def __init__(self, method: str, code: str) -> None:
        super().__init__(f"Slack refused {method}: {code}.")
        self.code = code


async def call_slack(client: AsyncWebClient, method: str, **arguments: Any) -> Json:
    """One try at a Web API method."""
    try:
        reply = await getattr(client, method.replace(".", "_"))(**arguments)
    except SlackApiError as error:
        response = error.response
        status = getattr(response, "status_code", None) or response.status
        if status == 429:
            raise SlackDown(method, float(response.headers.get("Retry-After", 1))) from error
        code = response.data.get("error") if isinstance(getattr(response, "data", None), dict) else None
        if status >= 500 or not code or code in _PASSING_ERRORS:
            raise SlackDown(method) from error
        raise SlackRefused(method, code) from error
    except (aiohttp.ClientError, SlackRequestError, TimeoutError) as error:
        raise SlackDown(method) from error
    return dict(reply.data)


async def patiently(attempt: Callable[[], Awaitable[Result]], seconds: float = PATIENCE_SECONDS) -> Result:
    deadline, pause = time.monotonic() + seconds, 0.25
    while True:
        try:
            return await attempt()
        except SlackDown as error:
            wait = pause if error.retry_after is None else error.retry_after
            if time.monotonic() + wait > deadline:
                raise
        await asyncio.sleep(wait)
        pause = min(pause * 2, 8)


class Outbox:
    def __init__(
        self, client: AsyncWebClient, http: aiohttp.ClientSession, threads: Threads, pacing: Pacing
    ) -> None:
        self._client, self._http, self._threads, self._pacing = client, http, threads, pacing

    async def post(
        self, key: str, channel: str, thread: str | None, message: Message, seconds: float = PATIENCE_SECONDS
    ) -> str:
        """Post once per key, however often this runs, and return the message's timestamp."""
        # Slack has no idempotent post. So the message carries a mark, and after any doubt we look for it.
        mark = _MARK + hashlib.sha256(key.encode()).hexdigest()[:24]
        place = {"channel": channel, "thread_ts": thread, **_NO_PREVIEWS}

        async def attempt() -> str:
            earlier = await self._threads.begin_post(key)
            if earlier:
                return earlier
            ts = await self._find(channel, thread, mark, message) if earlier is not None else None
            try:
                ts = ts or str((await self._send("chat.postMessage", message, mark, **place))["ts"])
            except (SlackDown, SlackRefused) as error:
                if earlier is None and (isinstance(error, SlackRefused) or error.retry_after is not None):
                    await self._threads.forget_post(key)
                raise
            await self._threads.end_post(key, ts)
            return ts

        return await patiently(attempt, seconds)

    async def update(
        self, channel: str, ts: str, message: Message, seconds: float = PATIENCE_SECONDS
    ) -> None:
        await patiently(lambda: self._send("chat.update", message, None, channel=channel, ts=ts), seconds)

    async def whisper(self, click: Click | Press, message: Message) -> None:
        """A private reply to a click: in its thread, or failing that wherever its response URL shows it."""
        place = {"user": click.user, "channel": click.channel, "thread_ts": click.thread}
        if click.thread:
            with contextlib.suppress(SlackDown, SlackRefused):
                await patiently(lambda: self._send("chat.postEphemeral", message, None, **place), 2)
                return
        await self.respond(click.response_url, message)

    async def respond(self, response_url: str, message: Message) -> None:
        """A private reply to a command. It works even where the bot is not a member."""
        body = {"response_type": "ephemeral", "replace_original": False, **_NO_PREVIEWS}

        async def attempt(content: Json) -> bool:
            try:
                async with self._http.post(response_url, json=body | content) as reply:
                    if reply.status == 429 or reply.status >= 500:
                        raise SlackDown("response_url")
                    return reply.ok
            except (aiohttp.ClientError, TimeoutError) as error:
                raise SlackDown("response_url") from error

        for content in (_as_blocks(message, None), _as_plain_text(message)):
            if await patiently(partial(attempt, content), 10):
                return
        raise SlackRefused("response_url", "expired")

    async def upload(
        self, key: str, channel: str, thread: str, path: Path, title: str, note: str = ""
    ) -> None:
        """Share a file once per key. Slack refuses to complete an upload twice, so no retry can repeat it."""
        if await self._threads.begin_post(key):
            return
        size = (await asyncio.to_thread(path.stat)).st_size

        async def send_bytes() -> str:
            slot = await call_slack(
                self._client, "files.getUploadURLExternal", filename=path.name, length=size
            )
            try:
                with await asyncio.to_thread(path.open, "rb") as file:
                    async with self._http.post(slot["upload_url"], data=file, timeout=_UPLOAD_TIME) as reply:
                        reply.raise_for_status()
            except (aiohttp.ClientError, TimeoutError) as error:
                raise SlackDown("the upload") from error
            return str(slot["file_id"])

        files = [{"id": await patiently(send_bytes), "title": escape(one_line(title or path.name, 200))}]
        place = {"channel_id": channel, "thread_ts": thread, "initial_comment": escape(note) or None}
        await patiently(
            lambda: call_slack(self._client, "files.completeUploadExternal", files=files, **place)
        )
        await self._threads.end_post(key, files[0]["id"])

    async def _send(self, method: str, message: Message, mark: str | None, **place: Any) -> Json:
        try:
            return await call_slack(self._client, method, **place, **_as_blocks(message, mark))
        except SlackRefused as error:
            if error.code not in _BLOCK_ERRORS:
                raise
            log.warning("Slack refused the blocks, so they go as plain text: %s", error.__cause__)
        return await call_slack(self._client, method, **place, **_as_plain_text(message, method))

    async def _find(self, channel: str, thread: str | None, mark: str, message: Message) -> str | None:
        method, place = ("conversations.replies", {"ts": thread}) if thread else ("conversations.history", {})
        oldest, cursor = f"{time.time() - 3600:.6f}", None
        while True:
            try:
                page = await call_slack(
                    self._client, method, channel=channel, oldest=oldest, limit=200, cursor=cursor, **place
                )
            except SlackRefused as error:
                log.warning("Posting again unchecked, since twice is better than never: %s", error)
                return None
            for found in page["messages"]:
                if found.get("bot_id") and _is_same(found, mark, message):
                    return str(found["ts"])
            if not (cursor := (page.get("response_metadata") or {}).get("next_cursor")):
                return None


def _is_same(found: Json, mark: str, message: Message) -> bool:
    marks = [
        block["block_id"]
        for block in found.get("blocks") or ()
        if block.get("block_id", "").startswith(_MARK)
    ]
    if marks:
        return mark in marks
    return found.get("text") == _plain(message) != message.notification


def _as_blocks(message: Message, mark: str | None) -> Json:
    first, *rest = (block.json for block in message.blocks)
    return {
        "text": str(message.notification),
        "blocks": [first | ({"block_id": mark} if mark else {}), *rest],
    }


def _as_plain_text(message: Message, method: str = "") -> Json:
    if method == "chat.update":
        return {"text": _plain(message, 3_900), "blocks": [], "parse": "none"}
    return {"text": _plain(message), "parse": "none"}


def _plain(message: Message, limit: int = 39_000) -> str:
    # Slack makes a link of any address in a message's text.
    return message.plain.replace("://", ":/\u200b/")[:limit]
