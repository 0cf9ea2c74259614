"""The ways in which the stand-in says no or breaks, and what it records of an app's conduct."""

import asyncio
from types import SimpleNamespace

import aiohttp
import pytest
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from bot.demo.workspace import limits
from tests.demo.test_workspace_api import OPS, actions, button, mrkdwn, plain, section, workspace

URL = "https://a.example/x"


@pytest.fixture
async def ws():
    async with workspace().serving() as serving:
        yield serving


@pytest.fixture
def client(ws):
    return AsyncWebClient(ws.bot_token, base_url=ws.api_url, retry_handlers=[])


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


async def retry_after(call):
    try:
        await call
    except SlackApiError as error:
        refused = error.response
    else:
        return 0
    assert (refused.status_code, refused["error"]) == (429, "ratelimited")
    return int(refused.headers["Retry-After"])


@pytest.mark.parametrize(("speed", "wait"), [(1, 60), (20, 3), (600, 1)])
async def test_edits_share_fifty_a_minute_across_channels(ws, client, clock, speed, wait):
    posts = [await client.chat_postMessage(channel=channel, text="x") for channel in (OPS, "C0ONCALL")]
    ws.limits.enforce(speed)

    def edit(post):
        return retry_after(client.chat_update(channel=post["channel"], ts=post["ts"], text="y"))

    assert [await edit(post) for post in posts * 25] == [0] * 50
    assert await edit(posts[0]) == wait
    clock.now += wait
    assert await edit(posts[0]) == 0
    assert ws.limits.early == ws.refusals == []


@pytest.mark.usefixtures("clock")
async def test_posts_are_limited_for_each_channel(ws, client):
    ws.limits.enforce()
    channels = [OPS] * 4 + ["C0ONCALL"]
    assert [await retry_after(client.chat_postMessage(channel=c, text="x")) for c in channels] == [
        0,
        0,
        0,
        3,
        0,
    ]


async def test_a_call_before_its_retry_after_is_recorded_unless_it_was_in_flight(ws, client, clock):
    ws.faults.retry_after = 5
    ws.fail("chat.postMessage", "ratelimited")
    assert await retry_after(client.chat_postMessage(channel=OPS, text="again")) == 5
    for clock.now, text in [(0, "in flight"), (0, "again"), (4, "early"), (5, "in time")]:
        await client.chat_postMessage(channel=OPS, text=text)
    assert [call.args["text"] for call in ws.limits.early] == ["again", "early"]


@pytest.mark.parametrize(("how", "posted"), [("lost", 0), ("dropped", 1)])
async def test_a_connection_can_close_before_or_after_the_effect(ws, client, how, posted):
    ws.fail("chat.postMessage", how)
    with pytest.raises(aiohttp.ServerDisconnectedError):
        await client.chat_postMessage(channel=OPS, text="x")
    assert len(ws.messages(OPS)) == posted


async def test_a_held_call_takes_effect_after_its_caller_has_given_up(ws, client):
    with ws.faults.holding("chat.postMessage"):
        call = asyncio.create_task(client.chat_postMessage(channel=OPS, text="x"))
        await ws.wait_for(lambda: ws.faults.held)
        call.cancel()
        await asyncio.wait([call])
        assert ws.messages(OPS) == []
    await ws.wait_for(lambda: ws.messages(OPS))


async def test_a_slow_method_holds_up_no_other(ws, client):
    ws.faults.slow("auth.test", 60)
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(client.auth_test(), 0.05)
    await client.chat_postMessage(channel=OPS, text="x")


async def test_blocks_of_a_chosen_type_are_refused(ws, client):
    ws.faults.refuse_blocks("button")
    with pytest.raises(SlackApiError, match="invalid_blocks"):
        await client.chat_postMessage(channel=OPS, text="x", blocks=[actions(button())])
    await client.chat_postMessage(channel=OPS, text="x", blocks=[section(plain("fine"))])
    assert [message.readable for message in ws.messages(OPS)] == ["fine"]


@pytest.mark.parametrize("ending", ["reply", "empty status", "two minutes"])
async def test_a_status_stays_until_it_is_ended(ws, client, ending):
    thread = (await client.chat_postMessage(channel=OPS, text="x"))["ts"]
    await client.assistant_threads_setStatus(channel_id=OPS, thread_ts=thread, status="is reading")
    await client.chat_postMessage(channel=OPS, text="elsewhere")
    assert ws.status(thread) == "is reading"
    if ending == "reply":
        await client.chat_postMessage(channel=OPS, thread_ts=thread, text="done")
    elif ending == "empty status":
        await client.assistant_threads_setStatus(channel_id=OPS, thread_ts=thread, status="")
    else:
        ws.limits.enforce(speed=12_000)
        await client.assistant_threads_setStatus(channel_id=OPS, thread_ts=thread, status="is reading")
    await ws.wait_for(lambda: not ws.status(thread))


@pytest.mark.parametrize(
    ("content", "live", "unfurled"),
    [
        ({"text": f"see {URL}."}, True, True),
        ({"text": URL, "unfurl_links": False}, True, True),
        ({"text": URL, "unfurl_links": False, "unfurl_media": False}, True, False),
        ({"text": URL, "parse": "none"}, False, False),
        ({"text": f"<{URL}|here>", "parse": "none"}, True, True),
        ({"blocks": [section(mrkdwn(URL))]}, True, True),
        ({"blocks": [section(mrkdwn(URL, verbatim=True)), section(plain(URL))]}, False, False),
        ({"blocks": [{"type": "markdown", "text": f"[here]({URL})"}]}, True, True),
        ({"blocks": [actions(button(url=URL))], "unfurl_links": False, "unfurl_media": False}, True, False),
    ],
)
async def test_live_links_and_previews_are_recorded(ws, client, content, live, unfurled):
    await client.chat_postMessage(channel=OPS, **{"text": "x"} | content)
    [message] = ws.messages(OPS)
    assert (message.links, message.unfurls) == ({URL} if live else set(), {URL} if unfurled else set())


async def test_what_an_edit_added_is_remembered_after_it_has_gone(ws, client):
    posted = await client.chat_postMessage(channel=OPS, text="x", unfurl_links=False, unfurl_media=False)
    for text in (f"<!here> {URL}", "x"):
        await client.chat_update(channel=OPS, ts=posted["ts"], text=text)
    [message] = ws.messages(OPS)
    assert message.links == message.pings == set()
    assert (message.ever_linked, message.unfurls, message.ever_pinged) == ({URL}, {URL}, {"here"})
