"""The Events API: which events a change causes, and their retries."""

import asyncio
import contextlib
import secrets
import time
from collections.abc import Coroutine, Iterator

from bot.demo.workspace.delivery import Delivery, Unacknowledged
from bot.demo.workspace.directory import APP, BOT_USER, TEAM, Directory
from bot.demo.workspace.history import Change
from bot.demo.workspace.message import Message
from bot.demo.workspace.wire import Json

RETRY_DELAYS = (0.1, 0.5, 2.0)  # Slack's are none, one minute and five.


class Events:
    def __init__(self, directory: Directory, delivery: Delivery) -> None:
        self._directory = directory
        self._delivery = delivery
        self._sent: dict[str, list[Json]] = {}
        self._first_attempts: dict[str, asyncio.Task[None]] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    def publish(self, change: Change) -> None:
        payloads = [_callback(event) for event in self._events(change)]
        attempt = self._start(self._deliver(payloads))
        if change.kind == "posted":
            self._sent[change.message.ts] = payloads
            self._first_attempts[change.message.ts] = attempt

    async def first_attempt(self, message: Message) -> None:
        await asyncio.shield(self._first_attempts[message.ts])

    async def redeliver(self, message: Message) -> None:
        for payload in self._sent[message.ts]:
            with contextlib.suppress(Unacknowledged):
                await self._delivery.send("events_api", payload, 1, "http_timeout")

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _events(self, change: Change) -> Iterator[Json]:
        message, channel = change.message, self._directory.channels[change.message.channel]
        if message.only_for or not channel.has_bot:
            return
        mentioned = BOT_USER in message.pings and not message.from_bot and channel.kind != "im"
        if mentioned and self._subscribed("app_mention", "app_mentions:read"):
            yield message.as_json() | {"type": "app_mention", "channel": channel.id, "event_ts": message.ts}
        if self._subscribed(f"message.{channel.family}", f"{channel.family}:history"):
            event = _message_event(change)
            yield event | {"channel": channel.id, "channel_type": channel.kind, "event_ts": event["ts"]}

    def _subscribed(self, event: str, scope: str) -> bool:
        return event in self._directory.events and scope in self._directory.scopes

    async def _deliver(self, payloads: list[Json]) -> None:
        await asyncio.gather(*(self._attempt(payload) for payload in payloads))

    async def _attempt(self, payload: Json, retry: int = 0, reason: str = "") -> None:
        if retry:
            await asyncio.sleep(RETRY_DELAYS[retry - 1])
        try:
            await self._delivery.send("events_api", payload, retry, reason)
        except Unacknowledged as failure:
            if retry < len(RETRY_DELAYS):
                self._start(self._attempt(payload, retry + 1, str(failure)))

    def _start(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task


def _message_event(change: Change) -> Json:
    if not change.before:
        return change.message.as_json()
    event = {"type": "message", "hidden": True, "ts": f"{time.time():.6f}"}
    event["previous_message"] = change.before.as_json()
    if change.kind == "deleted":
        return event | {"subtype": "message_deleted", "deleted_ts": change.message.ts}
    return event | {"subtype": "message_changed", "message": change.message.as_json()}


def _callback(event: Json) -> Json:
    installation = {"team_id": TEAM, "user_id": BOT_USER, "is_bot": True, "is_enterprise_install": False}
    return {
        "type": "event_callback",
        "team_id": TEAM,
        "api_app_id": APP,
        "event": event,
        "event_id": f"Ev{secrets.token_hex(6).upper()}",
        "event_time": int(time.time()),
        "authorizations": [installation],
        "is_ext_shared_channel": False,
    }
