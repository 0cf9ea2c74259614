"""Whatever a release has stored, this one goes on with."""

import dataclasses
import json
from argparse import Namespace
from datetime import UTC, datetime, timedelta
from typing import get_args

import pytest
import time_machine
from redis.asyncio import Redis

from agents.errors import SettingsError
from agents.ops.systems import KAFKA, SYSTEMS
from bot.cli import audit
from bot.store import keys
from bot.store.connection import open_redis
from bot.store.items import Item
from tests.alerts.webhook import alert, notification, send
from tests.sample import shared_sample
from tests.stored import dump
from tests.stored.record import configure
from tests.team import DATA, OPERATOR, OPS, VIEWER, Thread


@pytest.fixture
async def upgrade(team, model, simulation):
    """Starts this version on a dump, a minute after it was made. Gives the clock."""
    travels = []
    shared_sample()  # Other tests use it too, so it must be built on today's date.

    async def start(name, **options):
        stored = dump.read(name, team.slack)
        travels.append(time_machine.travel(stored["at"] + timedelta(minutes=1)))
        clock = travels[0].start()
        await dump.load(stored, team, simulation)
        configure(
            team, simulation.write_kubeconfig(team.folder / "kubeconfig"), stored["namespace"], **options
        )
        await team.start(model.openai)
        return clock

    yield start
    await team.stop()
    for travel in travels:
        travel.stop()


async def thread_of(team, text):
    def roots():
        return [m for m in team.slack.history.messages.values() if not m.thread_ts and text in m.readable]

    return Thread(team.slack, (await team.slack.wait_for(roots))[0])


def specs(simulation):
    return {each["metadata"]["name"]: each["spec"] for each in simulation.store.items("deployments")}


async def queued_work_is_done(team):
    japan = await thread_of(team, "live in Japan")
    assert await japan.table(2) == [["queued"], ["42"]]
    await japan.whispers(VIEWER, "country = 'JP'")
    await (await thread_of(team, "monthly churn")).shows("Reviewed query")
    await (await thread_of(team, "scale search")).shows("2 of 2 ready after")


async def conversations_go_on(team, model, simulation, capsys):
    payments = await thread_of(team, "scale payments")
    assert specs(simulation)["payments"]["replicas"] == 1
    await team.slack.click(OPERATOR, await payments.card(), "Approve")
    await payments.shows("2 of 2 ready after")
    assert specs(simulation)["payments"]["replicas"] == 2

    japan = await thread_of(team, "live in Japan")
    model.will("As I said.")
    await japan.reply("are you sure?")
    await japan.shows("As I said.")
    assert "That many live in Japan." in model.saw()
    assert "country = 'JP'" in model.saw()
    await (await team.command("/sql how many people live in Japan")).shows("Reviewed query")

    await audit.run(Namespace(format="jsonl", system="prod"), team.process_environment())
    entries = map(json.loads, capsys.readouterr().out.splitlines())
    actions = [entry["action"] for entry in entries if entry["target"].endswith("/payments")]
    assert actions[:4] == ["proposed", "approved", "applying", "applied"]


async def the_schedule_fires(team, clock):
    clock.shift(timedelta(days=1))
    # Not its rows: the sample has none for the dump's date, once that is long ago.
    await (await thread_of(team, "The answer is in the thread")).shows("Reviewed query")


async def triage_resumes(team, simulation):
    thread = await thread_of(team, "/triage")
    await team.slack.click(OPERATOR, await thread.card(), "Approve")
    await thread.shows("Resolved")
    assert specs(simulation)["checkout"]["template"]["spec"]["containers"][0]["image"] == "checkout:1"
    assert thread.text.count("Likely cause") == thread.text.count("Attempt 1 of 3") == 1


@pytest.mark.usefixtures("real_redis")
async def test_what_the_first_release_stored_goes_on(team, model, simulation, upgrade, capsys):
    clock = await upgrade("format-1-first", incidents=False)

    await queued_work_is_done(team)
    await conversations_go_on(team, model, simulation, capsys)
    await the_schedule_fires(team, clock)
    assert (await dump.read_redis(team.redis_url))[keys.STAMP]["value"] == str(keys.FORMAT)


@pytest.mark.usefixtures("real_redis")
async def test_all_of_format_1_goes_on(team, model, simulation, upgrade, capsys):
    clock = await upgrade("format-1")

    await queued_work_is_done(team)
    alerted, slow = await thread_of(team, "ErrorRate"), await thread_of(team, "take your time")
    await thread_of(team, "DiskFull")
    await team.slack.wait_for(lambda: "pod=b" in alerted.root.readable)
    await team.slack.wait_for(lambda: not any("Stop" in reply.buttons for reply in slow.replies))
    await team.slack.wait_for(lambda: team.slack.home(OPERATOR))
    await thread_of(team, "I have forgotten")

    await triage_resumes(team, simulation)
    await conversations_go_on(team, model, simulation, capsys)
    await (await team.command("/ops journal database", channel=OPS)).shows("paged the database team")
    assert "security" in (await team.private("/handrail bind", channel=DATA)).readable
    over = dict.fromkeys(("startsAt", "endsAt"), datetime.now(UTC).isoformat())
    await send(team.url, notification(*(alert(pod, ends=0) | over for pod in "ab")))
    await alerted.shows("has cleared")
    await the_schedule_fires(team, clock)


@pytest.mark.usefixtures("real_redis")
async def test_a_paused_triage_resumes_in_a_version_with_another_kind_of_system(
    team, simulation, upgrade, monkeypatch
):
    newcomer = dataclasses.replace(KAFKA, specialist=dataclasses.replace(KAFKA.specialist, agent="new_agent"))
    monkeypatch.setattr("agents.ops.triage.graph.SYSTEMS", (newcomer, *SYSTEMS))
    await upgrade("format-1")

    await triage_resumes(team, simulation)


def test_every_kind_of_queued_work_is_in_a_dump():
    dumps = "".join(path.read_text(encoding="utf-8") for path in dump.FOLDER.glob("*.yml"))
    kinds = [item.model_fields["kind"].default for item in get_args(get_args(Item)[0])]
    assert [kind for kind in kinds if f'"kind":"{kind}"' not in dumps] == []


@pytest.mark.parametrize(
    ("key", "value", "complaint"),
    [
        (keys.STAMP, keys.FORMAT + 1, f"a newer Handrail wrote this Redis, in format {keys.FORMAT + 1}"),
        ("handrail:10:audit", "with its stamp evicted", "in format 10"),
        (keys.STAMP, "one", "should hold the number"),
    ],
)
async def test_an_unknown_format_is_refused_and_left_as_it_is(team, real_redis, key, value, complaint):
    async with Redis.from_url(real_redis) as redis:
        await redis.set(key, value)
    before = await dump.read_redis(real_redis)

    with pytest.raises(SettingsError, match=complaint):
        await team.start()
    with pytest.raises(SettingsError, match=complaint):
        await audit.run(Namespace(format="jsonl"), team.process_environment())

    assert await dump.read_redis(real_redis) == before


async def test_opening_redis_to_read_writes_nothing(real_redis):
    async with open_redis(real_redis) as redis:
        assert await redis.keys() == []
