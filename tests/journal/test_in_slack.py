"""Notes, changes, timelines and status, as people meet them."""

import re
from datetime import UTC, datetime, timedelta, timezone

from agents.ops.journal.entry import Entry, Moment
from bot.store.connection import open_redis
from bot.store.journal import RedisJournal
from tests.effort import in_full
from tests.programs import free_port
from tests.team import DATA, OPERATOR, OPS, VIEWER


@in_full
async def test_a_note_and_a_change_are_found_only_where_their_systems_are(team, simulated_cluster):
    await simulated_cluster.deploy("checkout", "checkout:1")
    (team.folder / "runbooks").mkdir()
    (team.folder / "runbooks" / "cache.md").write_text("# Redis failover\nPromote the replica.")
    team.settings["channels"][DATA]["access"] = {"systems": []}
    await team.start(
        systems={"prod": {"kind": "kubernetes", **simulated_cluster.settings}}, runbooks="runbooks"
    )

    thread = await team.command("/ops scale checkout 3")
    await team.slack.click(OPERATOR, await thread.card(), "Approve")
    await thread.shows("3 of 3 ready after")
    await thread.reply("note: scaled checkout, password=hunter2hunter2, for the sale on prod")
    await thread.shows("Noted: scaled checkout, password=[masked], for the sale on prod")

    found = await (await team.command("/ops journal checkout since 1h30m")).shows("UTC · note")
    note, change = found.readable.split("\n\n")
    assert note.endswith("note · viewer\n  scaled checkout, password=[masked], for the sale on prod")
    assert "change · approved by operator\n  Scale " in change
    assert "on prod\n  applied · 3 of 3 ready after" in change
    await (await team.command("/ops journal checkout", channel=DATA)).shows("No such entry")
    await (await team.command("/ops journal yesterday")).shows("No such entry")
    await (await team.command("/ops journal since 25:99")).shows("25:99 is not a time")
    await (await team.command("/ops runbook failover")).shows(
        "cache.md · Redis failover\n\nPromote the replica."
    )
    await (await team.command("/ops runbook failover", channel=DATA)).shows("Runbooks are closed here")


async def test_an_alerts_runbook_is_given_to_its_end_or_says_that_it_is_not(team):
    (team.folder / "runbooks").mkdir()
    page = "".join(f"## {each}\nText.\n" for each in ("Meaning", "Impact", "Diagnosis", "Mitigation"))
    for name in ("KubeJobFailed", "KubeNodeNotReady"):
        (team.folder / "runbooks" / f"{name}.md").write_text(f"# {name}\n{page}")
    await team.start(runbooks="runbooks")
    whole = await (await team.command("/ops runbook KubeJobFailed")).shows("KubeJobFailed > Mitigation")
    assert "Other sections" not in whole.readable
    await (await team.command("/ops runbook kube")).shows("Other sections may match too")


async def test_a_timeline_is_whole_in_order_and_in_utc(team):
    await team.start()
    assert "no incident from this channel" in (await team.private("/handrail timeline", channel=OPS)).readable
    thread = await team.command("/ops note paged the database team")
    await thread.shows("Noted")
    began = datetime(2020, 11, 3, 12, tzinfo=timezone(timedelta(hours=9)))
    moments = [Moment(at=began + timedelta(seconds=n), text=f"Check {n} " + "." * 80) for n in range(150)]
    last = Moment(at=datetime.now(UTC) + timedelta(hours=1), text="Approved", users=(OPERATOR, VIEWER))
    place = {"systems": (), "channel": OPS, "thread": thread.root.ts}
    async with open_redis(team.redis_url) as redis:
        await RedisJournal(redis).write(
            Entry(id="i", kind="incident", at=began, title="Disk full", timeline=(*moments, last), **place)
        )

    await thread.reply("show me the timeline")
    await thread.shows("Approved (operator, viewer)")
    await team.slack.command(VIEWER, DATA, "/handrail timeline disk")

    def private():
        return "\n".join(message.readable for message in team.slack.messages(DATA) if message.only_for)

    await team.slack.wait_for(lambda: "Approved (operator, viewer)" in private())
    for text in (thread.text, private()):
        lines = re.findall(r"^\d\d:\d\d:\d\d  .*", text, re.M)
        assert f"2020-11-03\n03:00:00  Check 0\n{'':10}...." in text
        assert text.count("2020-11-03") == 1
        assert lines[150].endswith("Note: paged the database team (viewer)")
        assert (len(lines), lines[:150]) == (152, sorted(lines[:150]))


async def test_status_has_a_line_for_each_system_in_reach(team, simulated_cluster):
    await simulated_cluster.deploy("checkout", "checkout:1")
    team.settings["channels"][DATA]["access"] = {"systems": []}
    down = {"kind": "prometheus", "url": f"http://127.0.0.1:{free_port()}"}
    await team.start(systems={"prod": {"kind": "kubernetes", **simulated_cluster.settings}, "metrics": down})
    _, metrics, prod, model = (await team.private("/handrail status", channel=OPS)).readable.splitlines()
    assert prod.startswith("✓ prod · ")
    assert metrics.startswith("? metrics · Not checked.")
    assert model.startswith("No model is set")
    assert "No system can be reached" in (await team.private("/handrail status", channel=DATA)).readable
    assert "Triage specialist" in (await team.private("/handrail agents", channel=OPS)).readable
