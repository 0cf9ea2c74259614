"""A small Bolt app in the stand-in workspace, over both of Slack's transports."""

import asyncio
import contextlib
import time
from types import SimpleNamespace

import pytest
from aiohttp import web
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.webhook.async_client import AsyncWebhookClient

from bot.demo.workspace import Ack, Channel, Person, Workspace, delivery, events, responses

VIEWER, OPERATOR, OPS = "U0VIEWER", "U0OPERATOR", "C0OPS"
MANIFEST = {
    "display_information": {"name": "Echo"},
    "features": {
        "bot_user": {"display_name": "echo"},
        "slash_commands": [{"command": "/echo", "should_escape": True}, {"command": "/raw"}],
    },
    "oauth_config": {
        "scopes": {"bot": ["app_mentions:read", "channels:history", "chat:write", "im:history"]}
    },
    "settings": {
        "interactivity": {"is_enabled": True},
        "event_subscriptions": {"bot_events": ["app_mention", "message.channels", "message.im"]},
    },
}
BUTTON = {"type": "button", "text": {"type": "plain_text", "text": "Go"}, "action_id": "go", "value": "7"}
CARD = [{"type": "actions", "elements": [BUTTON]}]


@pytest.fixture
async def ws():
    channels = [
        Channel(OPS, "ops"),
        Channel("C0LOBBY", "lobby", has_bot=False),
        Channel("C0SECRET", "secret", private=True),
    ]
    people = [Person(VIEWER, "viewer"), Person(OPERATOR, "operator")]
    async with Workspace(MANIFEST, people, channels).serving() as workspace:
        yield workspace


@contextlib.asynccontextmanager
async def connected(ws, transport):
    """An app that keeps each request it is sent, and fails while `failures` lasts."""
    client = AsyncWebClient(ws.bot_token, base_url=ws.api_url)
    app = AsyncApp(
        client=client,
        signing_secret=ws.signing_secret,
        process_before_response=True,
        ignoring_self_events_enabled=False,
    )
    bot = SimpleNamespace(client=client, requests=[], bodies=[], failures=0, answer="")

    async def listener(ack, request):
        bot.requests.append(request)
        bot.bodies.append(request.body)
        if bot.failures:
            bot.failures -= 1
            raise RuntimeError("not now")
        await ack(bot.answer if "command" in request.body else "")

    for register in (app.event("message"), app.event("app_mention"), app.action("go")):
        register(listener)
    app.command("/echo")(listener)
    app.command("/raw")(listener)
    async with contextlib.AsyncExitStack() as stack:
        if transport == "socket":
            handler = AsyncSocketModeHandler(app, ws.app_token)
            stack.push_async_callback(handler.close_async)
            await handler.connect_async()
        else:
            runner = web.AppRunner(app.web_app())
            await runner.setup()
            stack.push_async_callback(runner.cleanup)
            await web.TCPSite(runner, "127.0.0.1", 0).start()
            ws.request_url = f"http://127.0.0.1:{runner.addresses[0][1]}/slack/events"
        yield bot


@pytest.fixture(params=["http", "socket"])
async def bot(ws, request):
    async with connected(ws, request.param) as bot:
        yield bot


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(delivery, "ACK_SECONDS", 0.5)
    monkeypatch.setattr(events, "RETRY_DELAYS", (0, 0, 0))


def retry_number(request):
    return int(request.headers.get("x-slack-retry-num", ["0"])[0])


async def test_a_mention_arrives_as_two_events_for_one_message(ws, bot):
    message = await ws.say(VIEWER, OPS, "@echo is 1 < 2?")
    assert sorted(body["event"]["type"] for body in bot.bodies) == ["app_mention", "message"]
    assert len({body["event_id"] for body in bot.bodies}) == 2
    assert {(body["event"]["ts"], body["event"]["text"]) for body in bot.bodies} == {
        (message.ts, f"<@{ws.bot_user}> is 1 &lt; 2?")
    }


async def test_a_direct_message_is_never_a_mention(ws, bot):
    await ws.say(VIEWER, ws.dm(VIEWER), "@echo hello")
    assert [(body["event"]["type"], body["event"]["channel_type"]) for body in bot.bodies] == [
        ("message", "im")
    ]


async def test_nothing_arrives_from_outside_the_apps_channels_and_subscriptions(ws, bot):
    await ws.say(VIEWER, "C0LOBBY", "@echo hello")
    await ws.say(VIEWER, "C0SECRET", "hello")
    assert bot.bodies == []


async def test_a_reply_names_its_thread_and_who_started_it(ws, bot):
    root = await ws.say(VIEWER, OPS, "one")
    reply = await ws.say(OPERATOR, OPS, "two", thread=root.ts)
    [event] = [body["event"] for body in bot.bodies if body["event"]["ts"] == reply.ts]
    assert (event["thread_ts"], event["parent_user_id"]) == (root.ts, VIEWER)
    assert (ws.messages(OPS), ws.messages(OPS, root.ts)) == ([root], [reply])


async def test_the_apps_own_posts_and_edits_come_back_as_events(ws, bot):
    posted = await bot.client.chat_postMessage(channel=OPS, text="one")
    await ws.wait_for(lambda: bot.bodies)
    await bot.client.chat_update(channel=OPS, ts=posted["ts"], text="two")
    first, second = [body["event"] for body in await ws.wait_for(lambda: bot.bodies[1:] and bot.bodies)]
    assert first["bot_id"]
    assert second["subtype"] == "message_changed"
    assert (second["previous_message"]["text"], second["message"]["text"]) == ("one", "two")


@pytest.mark.usefixtures("impatient")
async def test_an_unacknowledged_event_is_retried_three_times(ws, bot):
    bot.failures = 3
    await ws.say(VIEWER, OPS, "hello")
    await ws.wait_for(lambda: len(bot.requests) == 4)
    assert [retry_number(request) for request in bot.requests] == [0, 1, 2, 3]
    assert len({body["event_id"] for body in bot.bodies}) == 1


async def test_a_redelivery_is_the_same_event_marked_as_a_retry(ws, bot):
    await ws.redeliver(await ws.say(VIEWER, OPS, "hello"))
    assert bot.bodies[0] == bot.bodies[1]
    assert [retry_number(request) for request in bot.requests] == [0, 1]


async def test_text_in_a_commands_acknowledgement_is_shown_privately(ws, bot):
    bot.answer = "On it"
    assert await ws.command(VIEWER, "C0LOBBY", "/echo ask @operator & go") == Ack(ok=True, text="On it")
    assert bot.bodies[0]["text"] == f"ask <@{OPERATOR}|operator> &amp; go"
    assert [(m.readable, m.only_for) for m in ws.messages("C0LOBBY")] == [("On it", VIEWER)]


async def test_a_command_without_should_escape_keeps_plain_names(ws, bot):
    await ws.command(VIEWER, OPS, "/raw ask @operator")
    assert bot.bodies[0]["text"] == "ask @operator"


@pytest.mark.usefixtures("impatient")
@pytest.mark.parametrize(("line", "error"), [("/nope", "not a valid command"), ("/echo", "did not respond")])
async def test_a_failed_command_shows_a_private_error(ws, bot, line, error):
    bot.failures = 1
    assert not (await ws.command(VIEWER, OPS, line)).ok
    [notice] = ws.messages(OPS)
    assert error in notice.readable
    assert (notice.only_for, notice.from_bot) == (VIEWER, False)


async def test_a_button_that_has_gone_can_be_clicked_on_a_snapshot(ws, bot):
    await bot.client.chat_postMessage(channel=OPS, text="card", blocks=CARD)
    [card] = ws.messages(OPS)
    earlier = card.snapshot()
    await bot.client.chat_update(channel=OPS, ts=card.ts, text="closed")
    with pytest.raises(LookupError, match="no button 'Go'"):
        await ws.click(OPERATOR, card, "Go")
    assert (await ws.click(OPERATOR, earlier, "Go")).ok
    [click] = [body for body in bot.bodies if "actions" in body]
    assert (click["user"]["id"], click["actions"][0]["value"]) == (OPERATOR, "7")
    assert click["container"]["message_ts"] == click["message"]["ts"] == card.ts


async def test_a_click_on_a_private_message_comes_without_it_and_can_replace_it(ws, bot):
    await bot.client.chat_postEphemeral(channel=OPS, user=VIEWER, text="card", blocks=CARD)
    [card] = ws.messages(OPS)
    await ws.click(VIEWER, card, "Go")
    [click] = bot.bodies
    assert "message" not in click
    hook = AsyncWebhookClient(click["response_url"])
    await hook.send(text="aside", replace_original=False)
    await hook.send(text="done")
    assert [message.versions for message in ws.messages(OPS)] == [["Go", "done"], ["aside"]]


async def test_a_response_url_takes_five_posts_even_where_the_app_is_no_member(ws, bot):
    await ws.command(VIEWER, "C0LOBBY", "/echo")
    hook = AsyncWebhookClient(bot.bodies[0]["response_url"])
    await hook.send(text="for all", response_type="in_channel")
    assert [(await hook.send(text="for one")).status_code for _ in range(5)] == [200, 200, 200, 200, 404]
    assert [message.only_for for message in ws.messages("C0LOBBY")] == [None, *[VIEWER] * 4]
    assert [call.error for call in ws.refusals] == ["used_url"]


async def test_a_response_url_expires(ws, bot, monkeypatch):
    await ws.command(VIEWER, OPS, "/echo")
    monkeypatch.setattr(responses, "time", SimpleNamespace(monotonic=lambda: time.monotonic() + 1801))
    await AsyncWebhookClient(bot.bodies[0]["response_url"]).send(text="late")
    assert [call.error for call in ws.refusals] == ["expired_url"]


async def test_each_envelope_goes_to_one_socket(ws):
    async with connected(ws, "socket") as one, connected(ws, "socket") as other:
        await ws.wait_for(lambda: ws.sockets == 2)
        await asyncio.gather(*(ws.say(VIEWER, OPS, str(number)) for number in range(4)))
    assert one.bodies
    assert other.bodies
    assert sorted(body["event"]["text"] for body in one.bodies + other.bodies) == ["0", "1", "2", "3"]


async def test_the_app_reconnects_after_a_refresh(ws):
    async with connected(ws, "socket"):
        await ws.wait_for(lambda: ws.sockets)
        await ws.refresh_sockets()
        assert (await ws.command(VIEWER, OPS, "/echo")).ok
    assert [call.method for call in ws.calls].count("apps.connections.open") == 2


async def test_a_wait_that_times_out_shows_what_was_said_and_refused(ws, bot):
    await ws.say(VIEWER, OPS, "anyone?")
    with contextlib.suppress(Exception):
        await bot.client.chat_postMessage(channel="C0LOBBY", text="hello")
    with pytest.raises(TimeoutError, match=r"(?s)anyone\?.*not_in_channel"):
        await ws.wait_for(lambda: None, timeout=0)
