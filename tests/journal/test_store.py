"""What the journal finds, and for whom, on a real Redis and on the embedded one."""

from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.ops.journal.entry import Entry, Search
from agents.ops.journal.shortcuts import shortcut
from agents.ops.terms import terms_in, words_sought
from agents.requests import Access
from bot.store.connection import open_redis
from bot.store.embedded import embedded_url
from bot.store.journal import RedisJournal

NOON = datetime(2026, 11, 3, 12, tzinfo=UTC)


@pytest.fixture(params=["real", "embedded"])
def url(request):
    return request.getfixturevalue("real_redis") if request.param == "real" else embedded_url()


@pytest.fixture
async def redis(url):
    async with open_redis(url) as connection:
        yield connection


@pytest.fixture
def journal(redis):
    return RedisJournal(redis)


def entry(name, title, hours=0, **more):
    place = {"kind": "note", "systems": (), "channel": "C0OPS", "thread": "1.0"} | more
    return Entry(id=name, at=NOON + timedelta(hours=hours), title=title, **place)


async def found(journal, words="", systems=None, channel="C0OPS", **search):
    entries = await journal.search(Search(words=words, **search), Access(systems=systems), channel)
    return [each.id for each in entries]


async def test_a_search_finds_all_of_its_words_in_any_form_newest_first(journal):
    await journal.write(entry("paused", "We paused deploys after the Redis failover"))
    await journal.write(entry("crash", "shop/checkout is in CrashLoopBackOff after a deploy", 1))
    await journal.write(entry("korean", "결제서비스 배포를 중단했습니다. redis가 느립니다", 2))
    expected = {
        "": ["korean", "crash", "paused"],
        "deployed": ["crash", "paused"],
        "REDIS failovers": ["paused"],
        "redis checkout": [],
        "crashloop": ["crash"],
        "the": [],
        "배포가 중단된": ["korean"],
        "서비스 redis": ["korean"],
        "배포 재개": [],
    }
    assert {words: await found(journal, words) for words in expected} == expected
    assert await found(journal, since=NOON + timedelta(hours=1), until=NOON + timedelta(hours=2)) == ["crash"]


async def test_an_entry_written_again_is_found_only_as_it_now_is_and_never_expires(journal, redis):
    await journal.write(entry("one", "lag", kind="incident", signs=("kafka orders lag",)))
    await journal.write(entry("one", "crash", kind="incident", signs=("prod web crash",), systems=("prod",)))
    assert [await found(journal, words) for words in ("lag", "crash", "")] == [[], ["one"], ["one"]]
    assert await found(journal, systems=()) == []
    assert await journal.incidents_with(["kafka orders lag"], Access()) == []
    assert len(await journal.incidents_with(["prod web crash", "other"], Access())) == 1
    assert {await redis.ttl(key) for key in await redis.keys()} == {-1}


async def test_nothing_is_read_outside_its_systems_or_its_dm(journal):
    await journal.write(entry("both", "disk", systems=("prod", "staging"), kind="incident", signs=("x",)))
    await journal.write(entry("staging", "disk", 1, systems=("staging",)))
    await journal.write(entry("private", "disk", 2, channel="D0ME"))
    staging = Access(systems=("staging",))
    assert await found(journal, "disk") == ["staging", "both"]
    assert await found(journal, "disk", systems=("staging",)) == ["staging"]
    assert await found(journal, "disk", systems=(), channel="D0ME") == ["private"]
    assert await found(journal, "disk", systems=(), channel="D0YOU") == []
    assert await journal.incidents_with(["x"], staging) == []
    assert await journal.latest_incident("C0OPS", staging) is None
    assert [each.id for each in await journal.in_thread("C0OPS", "1.0", staging, "C0OPS")] == ["staging"]
    assert await journal.in_thread("D0ME", "1.0", Access(), "C0OPS") == []


async def test_a_search_reads_only_the_entries_that_it_returns(journal, redis, monkeypatch):
    await journal.write(entry("old", "disk full", systems=("staging",)))
    for number in range(60):
        await journal.write(entry(f"new{number}", "disk full", 1, systems=("prod",)))
    read, hmget = [], redis.hmget
    monkeypatch.setattr(redis, "hmget", lambda key, ids: read.extend(ids) or hmget(key, ids))
    assert await found(journal, "disk full", systems=("staging",)) == read == ["old"]
    assert len(await found(journal, "disk", limit=5)) == len(read) - 1 == 5


@given(st.text() | st.text("배포를중단했다 aBCdeß_1/"))
def test_any_text_is_found_by_its_own_words(text):
    assert all(word <= terms_in(text) for word in words_sought(text))


@pytest.mark.parametrize(
    ("text", "tool", "arguments"),
    [
        ("Note: Deploys paused\nuntil Monday.", "write_note", {"text": "Deploys paused\nuntil Monday."}),
        ("journal note disk on prod", "write_note", {"text": "disk on prod"}),
        ("note in the journal that we paused", "write_note", {"text": "we paused"}),
        ("journal", "search_journal", {}),
        ("search the journal for redis failover", "search_journal", {"words": "redis failover"}),
        ("journal redis since 2h", "search_journal", {"words": "redis", "since": "2h"}),
        ("show yesterday's journal entries", "search_journal", {"since": "yesterday", "until": "today"}),
        ("journal since yesterday", "search_journal", {"since": "yesterday"}),
        ("runbook for OOMKilled", "search_runbooks", {"words": "OOMKilled"}),
        ("Show me the timeline?", "timeline", {}),
        ("타임라인 보여줘", "timeline", {}),
    ],
)
def test_a_shortcut_stands_for_one_call(text, tool, arguments):
    call = shortcut(text)
    assert (call.tool, call.arguments) == (tool, arguments)


@pytest.mark.parametrize("text", ["notes", "notebook is down", "why is the timeline empty", "journald logs"])
def test_other_messages_are_left_to_the_model(text):
    assert shortcut(text) is None


async def test_a_rollback_is_found_by_the_name_of_its_command(journal):
    await journal.write(entry("change", "Roll back deployment shop/checkout on prod", kind="change"))
    await journal.write(entry("note", "The rollback of cart was slow: roll back earlier", 1))
    await journal.write(entry("crash", "CrashLoopBackOff, and the rollout is stuck", 2))
    assert await found(journal, "rollbacks") == ["note", "change"]
    assert await found(journal, "rollback checkout") == ["change"]
