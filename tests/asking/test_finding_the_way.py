"""What someone who is new is told: help, lists, notes under an answer, and the next step after a slip."""

import pytest

from agents.transcript import shown_rows, spreadsheet_cell
from agents.updates import Table
from tests.effort import in_full
from tests.programs import free_port
from tests.team import ADMIN, DATA, OPS, VIEWER


async def test_help_shows_what_is_in_reach_with_the_asked_commands_own_first(team):
    await team.start(
        systems={"alertmanager": {"url": f"http://127.0.0.1:{free_port()}"}},
        channels={DATA: {"access": {"systems": []}}, OPS: {"access": {"datasets": []}}},
    )

    async def told(line, channel):
        return (await team.private(line, channel=channel)).readable

    data = await told("/handrail help", DATA) + await told("/handrail agents", DATA)
    assert all(
        words in data for words in ("Datasets here: family", "/handrail schedule ", "rename", "alyac:")
    )
    assert not any(words in data for words in ("/ops", "/triage", "specialist", "_analyst", "No system"))
    assert "No system can be reached" in await told("/ops help", DATA)

    ops = await told("/ops", OPS) + await told("/handrail agents", OPS)
    assert all(words in ops for words in ("silence ALERT for 2h", "unsilence ALERT", "Triage specialist"))
    assert not any(words in ops for words in ("Kafka", "Kubernetes", "rollback", "/sql", "analyst"))

    dm = team.slack.dm(VIEWER)
    assert (await team.private("/ops", channel=dm)).buttons[0] == "silences"
    assert (await team.private("/sql", channel=dm)).buttons[-1] == "triage"
    assert "stats, status, timeline." in await told("/handrail late", DATA)


async def test_a_saved_questions_values_are_shown_wherever_it_is(team):
    await team.start()
    listing = (await team.private("/handrail questions")).readable
    assert '"top {count} smishing senders' in listing
    assert "count is a number from 1 up to 100 (default 5)" in listing

    thread = await team.command("/sql top 3 smishing senders")
    answer = await thread.shows("Reviewed query · count 3")
    await team.slack.click(VIEWER, answer, "Schedule")
    await thread.whispers(VIEWER, "/handrail schedule top 3 smishing senders every")

    await team.slack.click(VIEWER, answer, "CSV")
    await team.slack.click(VIEWER, answer, "CSV")
    await thread.whispers(VIEWER, "already in this thread")
    [file] = thread.files
    assert file.name.startswith("top-smishing-senders")
    assert file.name.endswith("-count-3.csv")

    often = await team.private("/handrail schedule monthly churn cron * * * * *")
    assert "Scheduled in" in often.readable
    assert "1,440 posts and queries a day" in often.readable
    assert "⚠" not in (await team.private("/handrail schedule monthly churn every hour")).readable


async def test_typed_sql_from_a_typo_to_a_saved_question(team):
    await team.start()
    thread = await team.command("/sql SELECT plann FROM family.subscriptions")
    assert "Reference" not in (await thread.shows("plann")).readable
    await thread.reply("why did churn go up")
    await thread.reply("ok, thanks!")
    await thread.shows("You are welcome.")
    await thread.reply("SELECT plan FROM family.subscriptions LIMIT 0")
    assert "CSV" not in (await thread.shows("No rows.")).buttons
    await thread.reply("SELECT plan, COUNT(*) AS n FROM family.subscriptions GROUP BY plan")
    answer = await thread.shows("as typed", 2)

    for user, label, reply in [
        (VIEWER, "👎", "a corrected SELECT"),
        (VIEWER, "Save question", "takes the admin role. Ask admin."),
        (VIEWER, "Schedule", "under its answer. Ask admin."),
        (ADMIN, "Schedule", "To save one, click Save question"),
        (ADMIN, "Save question", '"n by plan from subscriptions"'),
    ]:
        await team.slack.click(user, answer, label)
        await thread.whispers(user, reply)

    listed = await team.private("/handrail questions", ADMIN)
    assert listed.buttons.count("Run") == (await team.private("/handrail questions")).buttons.count("Run")

    week = (await team.private("/handrail stats")).readable
    assert "5, of which 0 failed" in week
    assert "1 for a typo or a rule, 1 for want of a model" in week


@pytest.mark.parametrize(
    ("values", "shown"),
    [
        ([40.9, 31, 39.0, None, -0.25], ["40.90", "31.00", "39.00", "NULL", "-0.25"]),
        ([2026, 7], ["2026", "7"]),
        ([1e-09, 0.5, 1e300], ["0.000000001", "0.5", "1e+300"]),
        (["", " ", "–", None], ['""', '" "', "–", "NULL"]),
        (
            ["2026-01-01T03:00:00+00:00", "2026-01-01T03:00:00"],
            ["2026-01-01 03:00:00 UTC", "2026-01-01 03:00:00"],
        ),
    ],
)
def test_a_querys_column_is_easy_to_read_down(values, shown):
    table = Table(columns=("x",), rows=[[value] for value in values], total_rows=len(values), sql="SELECT")
    assert shown_rows(table) == [[text] for text in shown]


def test_a_small_number_is_written_out_in_a_csv():
    assert spreadsheet_cell(-1.5e-09) == "-0.0000000015"


@in_full
async def test_where_no_dataset_is_in_reach_a_listing_or_a_query_says_so(team):
    await team.start(default_access={"datasets": []})
    for text in ("show tables", "SELECT * FROM family.users"):
        await (await team.command(f"/sql {text}")).shows("No dataset can be reached from here")
    for text in ("questions", "schedule monthly churn every day in #ops"):
        assert "No dataset can be reached from here" in (await team.private(f"/handrail {text}")).readable


async def test_a_query_that_also_reads_as_a_question_is_told_how_to_run(team):
    await team.start()
    thread = await team.command("/sql select country region from users")
    await thread.shows("name its table in full: family.users.")

    await thread.reply("select country region from family.users")
    assert (await thread.table())[0] == ["region"]
