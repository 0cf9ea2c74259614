"""The Events API: which events a change causes, and their retries."""

import asyncio
import contextlib
import secrets
import time
from collections.abc import Coroutine, Iterator
from typing import Literal

from bot.demo.workspace.delivery import Delivery, Unacknowledged
from bot.demo.workspace.directory import APP, BOT_USER, TEAM, Channel, Directory
from bot.demo.workspace.history import Change, History
from bot.demo.workspace.message import Message
from bot.demo.workspace.wire import Json, present

RETRY_DELAYS = (0.1, 0.5, 2.0)  # Slack's are none, one minute and five.


class Events:
    def __init__(self, directory: Directory, history: History, delivery: Delivery) -> None:
        self.first: Literal["app_mention", "message"] | None = None
        """Which of a mention's two events is acknowledged before the other is sent. With none, they race."""
        self.lose_first_attempts = False
        self._directory = directory
        self._history = history
        self._delivery = delivery
        self._sent: dict[str, list[Json]] = {}
        self._first_attempts: dict[str, asyncio.Task[None]] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    def publish(self, change: Change) -> None:
        message, channel = change.message, self._directory.channels[change.message.channel]
        if message.only_for or not channel.has_bot:
            return
        payloads = [_callback(event, channel) for event in self._events(change, channel)]
        self._first_attempts[message.ts] = self._start(self._deliver(payloads))
        if change.kind == "posted":
            self._sent[message.ts] = payloads
            if root := self._history.find(channel.id, message.thread_ts or ""):
                # A reply changes its root's count of replies.
                events = self._events(Change("edited", root, root), channel)
                self._start(self._deliver([_callback(event, channel) for event in events]))

    async def home_opened(self, user: str, tab: str, view: Json | None) -> None:
        if "app_home_opened" in self._directory.events:
            dm = self._directory.channels[self._directory.dm(user)]
            event = {
                "type": "app_home_opened",
                "user": user,
                "channel": dm.id,
                "tab": tab,
                "event_ts": _now(),
            }
            await self._attempt(_callback(event | present(view=tab == "home" and view), dm))

    async def first_attempt(self, message: Message) -> None:
        if attempt := self._first_attempts.get(message.ts):
            await asyncio.shield(attempt)

    async def redeliver(self, message: Message, retry: int) -> None:
        for payload in self._sent.get(message.ts, []):
            with contextlib.suppress(Unacknowledged):
                await self._delivery.send("events_api", payload, retry, "http_timeout")

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _events(self, change: Change, channel: Channel) -> Iterator[Json]:
        message = change.message
        mentioned = BOT_USER in message.pings and not message.from_bot and channel.kind != "im"
        retyped = not change.before or change.before.edited_ts != message.edited_ts
        if mentioned and retyped and self._subscribed("app_mention", "app_mentions:read"):
            event = message.as_json() | {"type": "app_mention", "channel": channel.id, "event_ts": message.ts}
            yield event | _sender(message, channel)
        if self._subscribed(f"message.{channel.family}", f"{channel.family}:history"):
            event = self._message_event(change, channel)
            yield event | {"channel": channel.id, "channel_type": channel.kind, "event_ts": event["ts"]}

    def _message_event(self, change: Change, channel: Channel) -> Json:
        message = change.message
        if change.before:
            event = {
                "type": "message",
                "hidden": True,
                "ts": _now(),
                "previous_message": change.before.as_json(),
            }
            if change.kind == "deleted":
                return event | {"subtype": "message_deleted", "deleted_ts": message.ts}
            return event | {"subtype": "message_changed", "message": message.as_json()}
        if message.broadcast and (root := self._history.find(channel.id, message.thread_ts or "")):
            return message.as_json() | {"root": root.as_json()}
        # Slack's samples of an event with a subtype say nothing of the sender's team.
        return message.as_json() | ({} if message.subtype else _sender(message, channel))

    def _subscribed(self, event: str, scope: str) -> bool:
        return event in self._directory.events and scope in self._directory.scopes

    async def _deliver(self, payloads: list[Json]) -> None:
        if not self.first:
            await asyncio.gather(*(self._attempt(payload) for payload in payloads))
            return
        for payload in sorted(payloads, key=lambda payload: payload["event"]["type"] != self.first):
            await self._attempt(payload)

    async def _attempt(self, payload: Json, retry: int = 0, reason: str = "") -> None:
        if retry:
            await asyncio.sleep(RETRY_DELAYS[retry - 1])
        try:
            if self.lose_first_attempts and not retry:
                raise Unacknowledged("connection_failed")
            await self._delivery.send("events_api", payload, retry, reason)
        except Unacknowledged as failure:
            if retry < len(RETRY_DELAYS):
                self._start(self._attempt(payload, retry + 1, str(failure)))

    def _start(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task


def _now() -> str:
    return f"{time.time():.6f}"


def _sender(message: Message, channel: Channel) -> Json:
    return dict.fromkeys(("team", "user_team", "source_team") if channel.shared else ("team",), message.team)


def _callback(event: Json, channel: Channel) -> Json:
    """Its `team_id` is the installation's, whoever spoke."""
    installation = {"team_id": TEAM, "user_id": BOT_USER, "is_bot": True, "is_enterprise_install": False}
    return {
        "type": "event_callback",
        "team_id": TEAM,
        "api_app_id": APP,
        "event": event,
        "event_id": f"Ev{secrets.token_hex(6).upper()}",
        "event_time": int(time.time()),
        "authorizations": [installation],
        "is_ext_shared_channel": channel.shared,
    }
