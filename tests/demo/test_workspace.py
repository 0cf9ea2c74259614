"""A small Bolt app in the stand-in workspace, over both of Slack's transports."""

import asyncio
import contextlib
import time
from types import SimpleNamespace

import aiohttp
import pytest
from aiohttp import web
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.webhook.async_client import AsyncWebhookClient

from bot.demo.workspace import Ack, Channel, File, Person, Workspace, delivery, events, responses

VIEWER, OPERATOR, OPS = "U0VIEWER", "U0OPERATOR", "C0OPS"
GUEST, OUTSIDER, SHARED = "U0GUEST", "U0OUTSIDER", "C0SHARED"
MANIFEST = {
    "display_information": {"name": "Echo"},
    "features": {
        "bot_user": {"display_name": "echo"},
        "app_home": {"home_tab_enabled": True},
        "slash_commands": [{"command": "/echo", "should_escape": True}, {"command": "/raw"}],
    },
    "oauth_config": {
        "scopes": {
            "bot": [
                "app_mentions:read",
                "channels:history",
                "channels:read",
                "chat:write",
                "im:history",
                "users:read",
            ]
        }
    },
    "settings": {
        "interactivity": {"is_enabled": True},
        "event_subscriptions": {
            "bot_events": ["app_home_opened", "app_mention", "message.channels", "message.im"]
        },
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
        Channel(SHARED, "shared", shared=True),
    ]
    people = [
        Person(VIEWER, "viewer"),
        Person(OPERATOR, "operator"),
        Person(GUEST, "guest", guest="single_channel"),
        Person(OUTSIDER, "outsider", team="T9"),
    ]
    async with Workspace(MANIFEST, people, channels).serving() as workspace:
        yield workspace


@contextlib.asynccontextmanager
async def connected(ws, transport, ping_interval=10):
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

    for register in (
        app.event("message"),
        app.event("app_mention"),
        app.event("app_home_opened"),
        app.action("go"),
    ):
        register(listener)
    app.command("/echo")(listener)
    app.command("/raw")(listener)
    async with contextlib.AsyncExitStack() as stack:
        if transport == "socket":
            handler = AsyncSocketModeHandler(app, ws.app_token, ping_interval=ping_interval)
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


@pytest.mark.parametrize("order", [["app_mention", "message"], ["message", "app_mention"]])
async def test_twin_events_go_in_the_chosen_order_to_replicas_in_turn(ws, order):
    async with connected(ws, "http") as one:
        first_url = ws.request_url
        async with connected(ws, "http") as other:
            ws.deliver_to(first_url, ws.request_url)
            ws.events.first = order[0]
            await ws.say(VIEWER, OPS, "@echo hello")
    assert [body["event"]["type"] for [body] in (one.bodies, other.bodies)] == order


@pytest.mark.parametrize("ending", ["refresh", "cut"])
async def test_the_app_reconnects_however_its_socket_ends(ws, ending):
    async with connected(ws, "socket", ping_interval=0.5):
        await ws.wait_for(lambda: ws.sockets)
        await ws.refresh_sockets() if ending == "refresh" else ws.cut_sockets()
        await ws.wait_for(lambda: ws.sockets, 30)
        assert (await ws.command(VIEWER, OPS, "/echo")).ok
    assert [call.method for call in ws.calls].count("apps.connections.open") >= 2


async def test_a_silent_socket_answers_no_ping_and_stays_open(ws):
    url = (await AsyncWebClient(base_url=ws.api_url).apps_connections_open(app_token=ws.app_token))["url"]
    async with aiohttp.ClientSession() as http, http.ws_connect(url, autoping=False) as socket:
        assert (await socket.receive_json())["type"] == "hello"
        await socket.ping()
        assert (await socket.receive()).type is aiohttp.WSMsgType.PONG
        ws.silence_sockets()
        await socket.ping()
        with pytest.raises(TimeoutError):
            await socket.receive(0.2)
        ws.cut_sockets()
        assert (await socket.receive()).type is aiohttp.WSMsgType.CLOSED


async def test_only_the_retry_of_a_lost_event_arrives(ws, bot):
    ws.events.lose_first_attempts = True
    await ws.say(VIEWER, OPS, "hello")
    assert [retry_number(request) for request in await ws.wait_for(lambda: bot.requests)] == [1]


async def test_an_outsider_is_known_by_their_team_and_has_no_commands(ws, bot):
    await ws.say(OUTSIDER, SHARED, "@echo hello")
    assert {(b["team_id"], b["is_ext_shared_channel"], b["event"]["user_team"]) for b in bot.bodies} == {
        (ws.team, True, "T9")
    }
    await bot.client.chat_postMessage(channel=SHARED, text="card", blocks=CARD)
    await ws.click(OUTSIDER, ws.messages(SHARED)[-1], "Go")
    assert [(b["user"]["team_id"], b["team"]["id"]) for b in bot.bodies if "actions" in b] == [
        ("T9", ws.team)
    ]
    assert not (await ws.command(OUTSIDER, SHARED, "/echo")).ok
    with pytest.raises(LookupError, match="is not in"):
        await ws.say(OUTSIDER, OPS, "hello")


async def test_people_and_channels_are_described_within_the_apps_scopes(ws):
    client = AsyncWebClient(ws.bot_token, base_url=ws.api_url)
    users = [(await client.users_info(user=user))["user"] for user in (VIEWER, GUEST, OUTSIDER)]
    assert [(u["team_id"], u["is_restricted"], u["is_ultra_restricted"]) for u in users] == [
        (ws.team, False, False),
        (ws.team, True, True),
        ("T9", False, False),
    ]
    channels = [(await client.conversations_info(channel=channel))["channel"] for channel in (OPS, SHARED)]
    assert [channel["is_ext_shared"] for channel in channels] == [False, True]
    for channel in ("C0SECRET", ws.dm(VIEWER)):
        with pytest.raises(SlackApiError, match="missing_scope"):
            await client.conversations_info(channel=channel)


async def test_edits_previews_and_replies_change_a_message_and_only_an_edit_mentions_again(ws, bot):
    root = await ws.say(VIEWER, OPS, "@echo one")
    bot.bodies.clear()

    def changes():
        return [body["event"] for body in bot.bodies if body["event"].get("subtype") == "message_changed"]

    await ws.preview(root)
    await ws.say(OPERATOR, OPS, "a reply", root)
    await ws.wait_for(lambda: len(changes()) == 2)
    await ws.edit(root, "@echo two")
    assert [(event["message"]["ts"], "edited" in event["message"]) for event in changes()] == [
        (root.ts, edited) for edited in (False, False, True)
    ]
    [again] = [body["event"] for body in bot.bodies if body["event"]["type"] == "app_mention"]
    assert (again["ts"], again["edited"]["user"]) == (root.ts, VIEWER)


async def test_alerts_broadcasts_and_files_have_their_subtypes(ws, bot):
    attachment = {"title": "Firing", "fields": [{"title": "service", "value": "checkout"}]}
    alert = await ws.bot_says("alerts", OPS, webhook=True, attachments=[attachment])
    await ws.bot_says("deploys", OPS, "deployed", alert, blocks=CARD)
    await ws.say(VIEWER, OPS, "for all", alert, broadcast=True)
    await ws.say(VIEWER, OPS, "a log", alert, files=[File("a.log", "a.log", b"x")])
    events = [body["event"] for body in bot.bodies if not body["event"].get("hidden")]
    assert [(event.get("subtype"), "user" in event, "bot_id" in event) for event in events] == [
        ("bot_message", False, True),
        (None, True, True),
        ("thread_broadcast", True, False),
        ("file_share", True, False),
    ]
    listed = (await bot.client.conversations_replies(channel=OPS, ts=alert.ts))["messages"]
    assert (listed[0]["attachments"], alert.readable) == ([attachment], "Firing\nservice: checkout")


async def test_a_click_on_the_home_tab_has_a_view_and_nowhere_to_answer(ws, bot):
    await ws.open_home(VIEWER)
    await bot.client.views_publish(user_id=VIEWER, view={"type": "home", "blocks": CARD})
    await ws.click(VIEWER, ws.home(VIEWER), "Go")
    opened, click = bot.bodies
    assert (opened["event"]["user"], opened["event"]["tab"], ws.home(OPERATOR)) == (VIEWER, "home", None)
    assert click["container"] == {"type": "view", "view_id": click["view"]["id"]}
    assert not click.keys() & {"channel", "message", "response_url"}


@pytest.mark.parametrize(
    ("blocks", "more", "error"),
    [
        ([{"type": "divider"}] * 101, {}, "invalid_arguments"),
        ([{"type": "markdown", "text": "x"}], {}, "invalid_arguments"),
        ([{"type": "section", "text": {"type": "mrkdwn", "text": "x" * 3000}}] * 90, {}, "view_too_large"),
        (CARD, {"hash": "stale"}, "hash_conflict"),
    ],
)
async def test_a_home_tab_has_limits_of_its_own(ws, blocks, more, error):
    client = AsyncWebClient(ws.bot_token, base_url=ws.api_url)
    await client.views_publish(user_id=VIEWER, view={"type": "home", "blocks": [{"type": "divider"}] * 100})
    with pytest.raises(SlackApiError, match=error):
        await client.views_publish(user_id=VIEWER, view={"type": "home", "blocks": blocks}, **more)


async def test_a_wait_that_times_out_shows_what_was_said_and_refused(ws, bot):
    await ws.say(VIEWER, OPS, "anyone?")
    with contextlib.suppress(Exception):
        await bot.client.chat_postMessage(channel="C0LOBBY", text="hello")
    with pytest.raises(TimeoutError, match=r"(?s)anyone\?.*not_in_channel"):
        await ws.wait_for(lambda: None, timeout=0)
