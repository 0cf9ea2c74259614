"""What an analyst or admin has set up is named well, kept once, and not lost by a slip."""

import re

from tests.effort import in_full
from tests.scripted_model import calls
from tests.team import ADMIN, DATA, OPS, VIEWER


def dialog(message, label):
    return dict(message.actions())[label]["confirm"]["text"]["text"]


def command_in(message):
    return re.search(r"/handrail .*", message.readable)[0]


async def test_a_saved_count_has_a_readable_title_and_what_is_renamed_or_deleted_can_come_back(team):
    await team.start()
    sql = "SELECT COUNT(*) FROM family.users WHERE country = 'JP'"
    thread = await team.command(f"/sql {sql}")
    answer = await thread.shows("as typed")
    await team.slack.click(ADMIN, answer, "Save question")
    saved = await thread.whispers(ADMIN, "Saved.")
    title = "COUNT(*) from users where country = 'JP'"
    assert f'"{title}"' in saved.readable
    await (await team.command(f"/sql {title}")).shows("Reviewed query")
    await team.slack.click(ADMIN, answer, "CSV")
    assert (await team.slack.wait_for(lambda: thread.files))[0].name == "result.csv"

    renamed = await team.private(command_in(saved).replace("NEW TITLE", "Japan"), ADMIN)
    assert title in renamed.readable
    assert "questions gives each NAME" in (await team.private("/handrail rename Japan JP", ADMIN)).readable
    listing = await team.private("/handrail questions", ADMIN)
    assert "Japan" in dialog(listing, "Delete")
    deleted = await team.answered_privately(ADMIN, DATA, team.slack.click(ADMIN, listing, "Delete"))
    assert sql in deleted.readable

    await team.private("/handrail bind sql security", ADMIN, OPS)
    unbound = await team.private("/handrail bind off", ADMIN, OPS)
    assert command_in(unbound) == "/handrail bind sql security"


async def test_a_schedule_is_kept_once_however_it_is_asked_for_and_a_stopped_one_can_come_back(team):
    await team.start()
    thread = await team.command("/sql top smishing senders")
    await team.slack.click(VIEWER, await thread.shows("Reviewed"), "Schedule")
    await team.slack.click(VIEWER, await thread.whispers(VIEWER, "When"), "Every Monday at 9:00")
    await thread.whispers(VIEWER, "Scheduled in")
    for when in ("every Monday at 9am", "cron 00 9 * * MON"):
        await team.private(f"/handrail schedule top smishing senders {when}")
    listing = await team.private("/handrail schedules")
    assert listing.buttons == ["Stop"]
    assert "every Monday" in dialog(listing, "Stop")

    await team.private("/handrail schedule top 3 smishing senders every hour Asia/Seoul in #ops")
    listing = await team.private("/handrail schedules")
    assert listing.buttons == ["Stop", "Stop"]
    nth = int(listing.readable.index("(count 3)") > listing.readable.index("every Monday"))
    stopped = await team.answered_privately(VIEWER, DATA, team.slack.click(VIEWER, listing, "Stop", nth))
    assert f"send this in <#{OPS}>" in stopped.readable
    assert OPS not in command_in(stopped)
    again = (await team.private(command_in(stopped), channel=OPS)).readable
    assert re.search(rf"Scheduled in <#{OPS}>: .*\(count 3\), .*\(Asia/Seoul\)", again)


async def test_a_new_title_can_be_asked_for_and_its_schedules_take_it(team):
    await team.start()
    thread = await team.command("/sql SELECT 1 AS one")
    await team.slack.click(ADMIN, await thread.shows("as typed"), "Save question")
    rename = command_in(await thread.whispers(ADMIN, "Saved.")).removesuffix("NEW TITLE")
    scheduled = await team.private("/handrail schedule query of one every month on the 1st at 09:00.")
    assert "Scheduled in" in scheduled.readable

    for title, reply in {
        "???": "needs a title",
        "monthly churn": 'already run the saved question "Monthly churn"',
        "show tables": "already mean something else",
        "SELECT 2": "already mean something else",
        "Help": "already mean something else",
        "stop": "already mean something else",
        "Ops: weekly cost": "already mean something else",
        "“Unity”": 'now "Unity".',
        "unity": 'now "unity".',
    }.items():
        assert reply in (await team.private(rename + title, ADMIN)).readable

    assert "unity, every month" in (await team.private("/handrail schedules")).readable
    assert "Scheduled in" in (await team.private("/handrail schedule unity at 9am every day")).readable


@in_full
async def test_a_title_from_the_askers_words_runs_its_query_and_claims_no_more(team, model):
    await team.start(model.openai)
    one, two, three = (calls("execute", sql=f"SELECT {n} AS n{n}") for n in (1, 2, 3))
    model.will(one, "One.", two, three, "Both.")

    thread = await team.say("@handrail sql: security: what is one")
    await team.slack.click(ADMIN, await thread.shows("not reviewed"), "Save question")
    saved = await thread.whispers(ADMIN, "Saved.")
    assert '"what is one"' in saved.readable

    await team.private(command_in(saved).replace("NEW TITLE", "Security: one"), ADMIN)
    for command in ("/sql", "/data"):
        await (await team.command(f"{command} Security: one")).shows("Reviewed query")

    thread = await team.command("/sql two and three")
    await team.slack.click(ADMIN, await thread.shows("not reviewed"), "Save question")
    assert '"two and three (n2)"' in (await thread.whispers(ADMIN, "Saved.")).readable


async def test_a_title_with_sqls_quote_marks_can_be_asked_and_scheduled_as_it_is_shown(team):
    await team.start()
    thread = await team.command("/sql SELECT COUNT(*) FROM family.users WHERE `role` = 'child'")
    await team.slack.click(ADMIN, await thread.shows("Query as typed"), "Save question")
    title = (await thread.whispers(ADMIN, "Saved.")).readable.split('"')[1]
    assert title == "COUNT(*) from users where role = 'child'"

    for words in (title, f'"{title}"', f"'{title}'", f'"{title}'):
        assert "Scheduled in" in (await team.private(f"/handrail schedule {words} every day")).readable
    await (await team.command(f"/sql {title}")).shows("Reviewed query")


async def test_the_stars_of_a_cron_line_are_not_left_for_slack_to_take_for_bold(team):
    await team.start()
    confirmation = await team.private("/handrail schedule monthly churn cron 0 */6 * * *")
    listing = await team.private("/handrail schedules")
    await team.answered_privately(VIEWER, DATA, team.slack.click(VIEWER, listing, "Stop"))
    started, stopped = (m for m in team.slack.messages(DATA) if not m.only_for)

    for message in (confirmation, listing, started, stopped):
        assert "on cron `0 */6 * * *` (UTC)" in str(message.blocks)


async def test_a_cron_line_is_taken_in_quotes_or_as_handrail_writes_it(team):
    await team.start()
    for when in ('cron "0 9 * * 1"', "cron '0 9 * * 1' UTC", "cron “0 9 * * 1”", "on cron 0 9 * * 1"):
        reply = await team.private(f"/handrail schedule monthly churn {when}")
        assert "Monthly churn, on cron `0 9 * * 1` (UTC)" in reply.readable


async def test_a_schedule_is_taken_with_the_commas_and_brackets_that_handrail_writes(team):
    await team.start()
    for wish, when in {
        "Monthly churn, every Monday at 09:00 (Asia/Seoul)": "every Monday at 09:00 (Asia/Seoul)",
        "Monthly churn, on cron 0 9 * * 2 (UTC)": "on cron `0 9 * * 2` (UTC)",
        '"Monthly churn", every day (Asia/Seoul) (in #data)': "every day at 09:00 (Asia/Seoul)",
    }.items():
        assert f"Monthly churn, {when}" in (await team.private(f"/handrail schedule {wish}")).readable
