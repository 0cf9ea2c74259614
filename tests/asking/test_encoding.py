"""Any text and any table become messages that the workspace accepts, and that ping nobody."""

import asyncio
import uuid

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from slack_sdk.web.async_client import AsyncWebClient

from agents.updates import Failed, Table, Text
from bot.slack.text import decode, escape
from bot.slack.views.answer import answer
from tests.team import DATA, workspace

PIECES = [
    "<!channel>",
    "<@U0ADMIN>",
    "<https://a.example|b>",
    "&amp;",
    "```",
    "`",
    "\n",
    "\n\n",
    "- ",
    "1. ",
    "> ",
]
PIECES += [
    "**",
    "_",
    "# ",
    "| a | b |\n|-|-|\n",
    "[x](http://a.example)",
    "![](x)",
    "    ",
    "---",
    " ",
    "한",
    "😀",
]
TEXT = st.builds(
    lambda pieces, times: "".join(pieces) * times,
    st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=14),
    st.sampled_from([1, 1, 1, 30, 400]),
)
CELL = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | TEXT | st.lists(st.integers())


@st.composite
def tables(draw):
    width = draw(st.sampled_from([1, 3, 25]))
    row = (tuple(draw(st.lists(CELL, min_size=3, max_size=3))) * 9)[:width]
    rows = (row,) * draw(st.sampled_from([0, 1, 200]))
    return Table(title=draw(TEXT), columns=(draw(TEXT),) * width, rows=rows, total_rows=len(rows))


@pytest.fixture(scope="module")
def post():
    """Posts messages to a workspace, and returns them as it holds them."""
    with asyncio.Runner() as runner:
        serving = (slack := workspace()).serving()
        runner.run(serving.__aenter__())
        client = AsyncWebClient(slack.bot_token, slack.api_url)

        async def post(messages):
            root = (await client.chat_postMessage(channel=DATA, text=uuid.uuid4().hex))["ts"]
            for message in messages:
                blocks = [block.json for block in message.blocks]
                await client.chat_postMessage(
                    channel=DATA, thread_ts=root, text=message.notification, blocks=blocks
                )
            return slack.messages(DATA, root)

        yield lambda messages: runner.run(post(messages))
        runner.run(serving.__aexit__(None, None, None))


@settings(max_examples=50)
@given(
    said=st.builds(Text, text=TEXT, source=st.sampled_from(["model", "handrail", "system"]))
    | st.builds(Failed, message=TEXT, reference=st.just("r")),
    results=st.lists(tables(), max_size=2),
    steps=st.lists(TEXT.map("✓ ".__add__), max_size=15),
)
def test_any_answer_is_accepted_and_pings_nobody(post, said, results, steps):
    posted = post(answer([said, *results], steps))
    assert posted
    assert all(message.pings == set() for message in posted)


def test_a_long_answer_arrives_whole(post):
    words = [f"word{number}" for number in range(6_000)]
    text = (
        " ".join(words[:2_000])
        + "\n\n- "
        + "\n- ".join(words[2_000:4_000])
        + "\n```\n"
        + "\n".join(words[4_000:])
    )

    posted = post(answer([Text(text=text, source="model")], []))

    assert len(posted) > 1
    assert [
        word for message in posted for word in message.readable.split() if word.startswith("word")
    ] == words


def test_a_table_says_what_it_left_out(post):
    table = Table(columns=tuple("abcdefghijklmnopqrstuvwxyz"), rows=((1,) * 26,) * 200, total_rows=12_345)
    [message] = post(answer([table], []))
    assert "The first 99 of 12,345 rows. The first 20 of 26 columns." in message.readable


@given(st.text(st.characters(exclude_characters="\u00a0")))
def test_decoding_gives_back_what_was_typed(typed):
    assert decode(f"<@UBOT> {escape(typed)}", "UBOT") == typed.strip()
