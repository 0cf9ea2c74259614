"""Slack's payloads become items, stored before they are acknowledged. Nothing is decided here."""

import asyncio
import logging
import re
from datetime import UTC, datetime
from typing import Any, get_args

from redis.exceptions import RedisError
from slack_bolt.async_app import AsyncAck, AsyncApp
from slack_bolt.authorization import AuthorizeResult
from slack_sdk.web.async_client import AsyncWebClient

from agents.errors import Refused
from agents.updates import Choice
from bot.settings.schema import Settings
from bot.slack.blocks import ASK_HERE, Json, notice
from bot.slack.connection import Identity
from bot.slack.entrance import Entrance, Offer
from bot.slack.manifest import ORCHESTRATOR_OF
from bot.slack.outbox import Outbox
from bot.slack.typed import decode, mentioned
from bot.store.connection import trouble
from bot.store.items import (
    Button,
    Click,
    Command,
    Item,
    Press,
    PressAction,
    Question,
    Sent,
    Visit,
    conversation_of,
    is_dm,
    message_id,
)
from bot.store.whole import Store

log = logging.getLogger(__name__)

STORE_SECONDS = 2.5  # Slack waits 3
EVENTS_AT_ONCE, IN_LINE_SECONDS = 50, 60
TRY_AGAIN = "Handrail cannot reach its store, so it may not have taken that. Try again in a moment."
_NOTE = re.compile(r"\s*(?:note|메모)\s*[:：]", re.IGNORECASE)
SLACK_ITSELF = ("USLACKBOT", "USLACK")
_NEW_MESSAGES = {None, "thread_broadcast", "file_share", "bot_message", "me_message"}
_COMMAND_OF = {orchestrator: name for name, orchestrator in ORCHESTRATOR_OF.items()}


class Inbound:
    def __init__(self, settings: Settings, me: Identity, offer: Offer, store: Store, outbox: Outbox) -> None:
        self._settings, self._me, self._threads, self._outbox = settings, me, store.threads, outbox
        self._take = Entrance(settings.limits, store.queue, offer).take
        self._line = asyncio.Semaphore(EVENTS_AT_ONCE)

    def bolt_app(self, client: AsyncWebClient, signing_secret: str) -> AsyncApp:
        # Bolt's own auth.test runs on the first event, and loses that event if it fails.
        async def authorize() -> AuthorizeResult:
            team, user, bot, *_ = self._me
            return AuthorizeResult(
                enterprise_id=None, team_id=team, bot_user_id=user, bot_id=bot, bot_token=client.token
            )

        app = AsyncApp(
            name="handrail",
            client=client,
            authorize=authorize,
            signing_secret=signing_secret,
            process_before_response=True,
            logger=logging.getLogger("slack_bolt"),
        )
        anything = re.compile(".*")
        app.event(anything)(self.on_event)
        app.command(anything)(self.on_command)
        app.action(anything)(self.on_action)
        app.error(_log_failure)
        return app

    async def on_event(self, event: Json, body: Json) -> None:
        """An error here leaves the event unacknowledged, so Slack sends it again."""
        # In a flood they wait in line. All at once, each would be half stored when its time ran out.
        async with asyncio.timeout(IN_LINE_SECONDS), self._line, asyncio.timeout(STORE_SECONDS):
            if event["type"] in ("message", "app_mention"):
                await self._on_message(event, body.get("is_ext_shared_channel"))
            elif event["type"] == "app_home_opened" and event.get("tab") == "home":
                visit = f"visit-{event['user']}-{event['event_ts']}"
                now = datetime.now(UTC)
                await self._take(
                    Visit(id=visit, user=event["user"], channel=event["channel"], received_at=now)
                )

    async def _on_message(self, event: Json, is_shared: bool | None) -> None:
        if event.get("subtype") not in _NEW_MESSAGES or event.get("edited"):
            return
        channel, thread = event["channel"], event.get("thread_ts") or event["ts"]
        conversation, is_reply = conversation_of(channel, thread), "thread_ts" in event
        people = mentioned(event.get("text") or "")
        mentions_bot = event["type"] == "app_mention" or self._me.user in people
        if _NOTE.match(event.get("text") or ""):
            people = set()  # they are what it is about, and not whom it is for
        is_human = "user" in event and not event.get("bot_id") and event["user"] not in SLACK_ITSELF
        if not (is_reply or (is_human and (mentions_bot or is_dm(channel)))):
            return
        # Asked first: a thread is marked as ours before its opening ends.
        held = is_reply and await self._threads.is_opening(channel)
        under_ours = event.get("parent_user_id") == self._me.user
        if is_human and (mentions_bot or is_dm(channel) or (under_ours and not people)):
            # Entered now, not by the worker, or a quick follow-up would look like other people's talk.
            await self._threads.enter(conversation)
        elif people or not is_human:
            if await self._threads.is_in(conversation):
                await self._threads.pass_over(conversation, event["ts"])
            return
        elif not (held or await self._threads.is_in(conversation)):
            return
        question = Question(
            id=message_id(channel, event["ts"]),
            user=event["user"],
            channel=channel,
            received_at=datetime.now(UTC),
            team=event.get("user_team") or "",
            in_shared_channel=is_shared,
            thread=thread,
            text=self._with_usual_command(decode(event.get("text") or "", self._me.user)),
            typed=True,
            mentions_bot=mentions_bot,
            held=held,
        )
        await self._take(question)

    def _with_usual_command(self, text: str) -> str:
        """Slack takes no command in a thread, so there one arrives as the start of a message."""
        return re.sub(r"^/\S+", lambda name: self._settings.commands.usual(name[0]), text)

    async def on_command(self, ack: AsyncAck, body: Json) -> None:
        name = self._settings.commands.usual(body["command"])
        command = Command(
            id=f"command-{body['trigger_id']}",
            user=body["user_id"],
            channel=body["channel_id"],
            received_at=datetime.now(UTC),
            name=name,
            text=decode(body.get("text") or "", self._me.user, ids=name not in ORCHESTRATOR_OF),
            response_url=body["response_url"],
            typed=True,
        )
        problem = await self._problem_storing(command)
        await (ack(text=problem) if problem else ack())

    async def on_action(self, ack: AsyncAck, body: Json) -> None:
        if item := _clicked(body):
            await self._on_click(item, body)
        await ack()

    async def _on_click(self, item: Item, body: Json) -> None:
        # The Home tab that was clicked may be stale, and shows nothing of a refusal unless drawn again.
        redraw = [home_visit(item, "clicked")] if "view" in body and not isinstance(item, Visit) else []
        if not (problem := await self._problem_storing(item, *redraw)):
            return
        # Slack shows nothing that a click's acknowledgement holds.
        if body.get("response_url"):
            await self._outbox.respond(body["response_url"], notice(problem))
        elif isinstance(item, Command) and problem != TRY_AGAIN:
            await self._outbox.whisper(item, notice(problem))

    async def _problem_storing(self, *items: Item) -> str | None:
        """Slack does not send a command or a click again, so the person is told instead."""
        try:
            async with asyncio.timeout(STORE_SECONDS):
                for item in items:
                    await self._take(item)
        except Refused as error:
            return str(error)
        except (RedisError, TimeoutError) as error:
            log.error("Could not store a command or a click: %s", trouble(error))
            return TRY_AGAIN
        return None


async def _log_failure(error: Exception) -> None:
    expected = isinstance(error, RedisError | TimeoutError)
    log.error("Left a payload unacknowledged: %s", trouble(error), exc_info=None if expected else error)


def home_visit(click: Sent, moment: str) -> Visit:
    """Draws the Home tab again for whoever clicked there, once for each moment."""
    return Visit(id=f"visit-{moment}-{click.id}", **click.model_dump(include=set(Sent.model_fields) - {"id"}))


def _clicked(body: Json) -> Item | None:
    action, container = body["actions"][0], body.get("container") or {}
    name, value, user = action["action_id"].partition(":")[0], action.get("value", ""), body["user"]["id"]
    if not (channel := container.get("channel_id") or (body.get("view") or {}).get("private_metadata")):
        return None
    thread = container.get("thread_ts") or (body.get("message") or {}).get("thread_ts")
    sent: dict[str, Any] = {
        "id": f"click-{user}-{action['action_ts']}",
        "user": user,
        "channel": channel,
        "received_at": datetime.now(UTC),
        "team": body["user"].get("team_id") or "",
    }
    response_url = body.get("response_url") or ""
    answerable = sent | {"thread": thread, "response_url": response_url}
    if name == "home":
        return Visit(**sent)
    if name in get_args(Button):
        approval, _, digest = value.partition(".")
        return Click(**answerable, button=name, approval=approval, digest=digest)
    if name in get_args(PressAction):
        return Press(**answerable, action=name, value=value)
    if name != "ask":
        return None
    choice = Choice.model_validate_json(value)
    if action["action_id"] == ASK_HERE:
        thread = thread or container.get("message_ts")
    if thread:
        return Question(**sent, **choice.model_dump(exclude={"label"}), thread=thread, clicked=True)
    command = _COMMAND_OF[choice.orchestrator]
    return Command(**sent, name=command, text=choice.text, response_url=response_url)
