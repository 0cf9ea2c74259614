"""Saving an answer as a question, and having one asked on a schedule."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.effort import in_full
from tests.scripted_model import calls
from tests.team import ADMIN, DATA, OPERATOR, OPS, OTHER_VIEWER, VIEWER, Thread

QUERY = "SELECT COUNT(*) AS people FROM family.users WHERE country = @country"


async def test_an_admin_saves_an_answer_and_it_then_runs_reviewed_with_no_model(team, model):
    model.will(calls("execute", sql=QUERY, parameters={"country": "JP"}), "That many.")
    await team.start(model.openai)
    thread = await team.command("/sql How many people {really} live in Japan?")
    answer = await thread.shows("That many.")

    await team.slack.click(OPERATOR, answer, "Save question")
    await thread.whispers(OPERATOR, "admin role")
    await team.slack.click(ADMIN, answer, "Save question")
    name = (await thread.whispers(ADMIN, "Saved.")).readable.split("rename ")[1].split()[0]
    await team.restart()

    again = await (await team.command("/data how many people (really) live in japan")).shows("Reviewed query")
    assert again.tables == answer.tables
    await team.private(f"/handrail rename {name} People in Japan", ADMIN)
    await (await team.command("/sql people in Japan")).shows("Reviewed query")
    assert len(model.requests) == 2

    assert "Delete" not in (await team.private("/handrail questions", OPERATOR)).buttons
    listing = await team.private("/handrail questions", ADMIN)
    await team.answered_privately(ADMIN, DATA, team.slack.click(ADMIN, listing, "Delete"))
    assert "People in Japan" not in (await team.private("/handrail questions", ADMIN)).readable
    assert "question_deleted" in (await team.private("/handrail audit", ADMIN)).readable


async def test_a_saved_follow_up_does_not_hijack_the_same_words_elsewhere(team, model):
    model.will(calls("execute", sql="SELECT 1 AS android"), "One.", "No shortcut.")
    await team.start(model.openai)
    thread = await team.command("/sql monthly churn")
    await thread.reply("and on Android?")
    await team.slack.click(ADMIN, await thread.shows("One."), "Save question")
    await thread.whispers(ADMIN, "Saved.")

    await (await team.command("/sql and on Android?")).shows("No shortcut.")


@pytest.fixture
def days_pass(monkeypatch):
    def move(days):
        for module in ("bot.work.jobs", "bot.work.schedules"):
            monkeypatch.setattr(f"{module}.now", lambda: datetime.now(UTC) + timedelta(days=days))

    return move


@in_full
async def test_the_schedule_of_a_deleted_question_says_so_and_stops_when_due(team, model, days_pass):
    model.will(calls("execute", sql="SELECT 1 AS answer"), "One.")
    await team.start(model.openai)
    thread = await team.command("/sql the answer")
    await team.slack.click(ADMIN, await thread.shows("One."), "Save question")
    await thread.whispers(ADMIN, "Saved.")
    await team.private("/handrail schedule the answer every day at 9")
    listing = await team.private("/handrail questions", ADMIN)
    await team.answered_privately(ADMIN, DATA, team.slack.click(ADMIN, listing, "Delete"))

    assert "no longer saved" in (await team.private("/handrail schedules")).readable
    days_pass(1)
    await team.slack.wait_for(lambda: "question is gone" in team.slack.messages(DATA)[-1].readable)
    assert "Nothing is scheduled" in (await team.private("/handrail schedules")).readable


def firings(team, channel):
    return [m for m in team.slack.messages(channel) if "The answer is in the thread" in m.readable]


@in_full
async def test_a_schedule_fires_once_on_three_replicas_and_anyone_there_can_stop_it(team, days_pass):
    for _ in range(3):
        await team.start()
    wish = "/handrail schedule top 3 smishing senders every day at 9am Asia/Seoul in #ops"
    assert "every day at 09:00 (Asia/Seoul)" in (await team.private(wish)).readable
    await team.private(wish, OTHER_VIEWER)

    for day in (1, 2):
        days_pass(day)
        root = (await team.slack.wait_for(lambda: firings(team, OPS)[day - 1 :]))[0]  # noqa: B023
        assert "(count 3)" in root.readable
        assert len(await Thread(team.slack, root).table()) == 4

    assert (await team.private("/handrail schedules", OPERATOR, DATA)).buttons == []
    listing = await team.private("/handrail schedules", OPERATOR, OPS)
    assert listing.buttons == ["Stop"]
    await team.answered_privately(OPERATOR, OPS, team.slack.click(OPERATOR, listing, "Stop"))
    assert "Nothing is scheduled" in (await team.private("/handrail schedules", OPERATOR, OPS)).readable
    assert len(firings(team, OPS)) == 2


async def test_the_schedule_button_offers_times_in_the_persons_own_zone(team):
    await team.start()
    thread = await team.command("/sql monthly churn")
    await team.slack.click(OTHER_VIEWER, await thread.shows("Reviewed"), "Schedule")

    await team.slack.click(OTHER_VIEWER, await thread.whispers(OTHER_VIEWER, "When"), "Every Monday at 9:00")

    await thread.whispers(OTHER_VIEWER, "every Monday at 09:00 (Asia/Seoul). Next: Mon")
    await thread.reply("SELECT 1 AS one")
    await team.slack.click(VIEWER, await thread.shows("as typed"), "Schedule")
    await thread.whispers(VIEWER, "Only a saved question")
    typed = await team.private("/handrail schedule SELECT 1 AS one every day")
    assert "Run this query first. An admin can click Save question" in typed.readable
    near = (await team.private("/handrail schedule churn every day")).readable
    assert 'Write its title, such as "Monthly churn"' in near
    assert "For a new one, ask it first. An admin" in near
    early = await team.private("/handrail schedule monthly churn, at 9am, every day")
    assert "Monthly churn, every day at 09:00" in early.readable


async def test_a_channels_access_holds_for_schedules_when_made_and_when_fired(team, days_pass):
    await team.start(channels={OPS: {"access": {"datasets": []}}})
    assert "no access" in (await team.private("/handrail schedule monthly churn every day in #ops")).readable
    await team.private("/handrail schedule monthly churn every day")

    await team.restart(default_access={"datasets": []})
    days_pass(1)
    [root] = await team.slack.wait_for(lambda: firings(team, DATA))

    assert (await Thread(team.slack, root).shows("not among the tables")).tables == []


@in_full
async def test_a_schedules_owner_hears_that_it_cannot_post(team, days_pass):
    await team.start()
    await team.private("/handrail schedule monthly churn every day")
    team.slack.directory.channels[DATA].has_bot = False

    days_pass(1)

    [told] = await team.slack.wait_for(lambda: team.slack.messages(team.slack.dm(VIEWER)))
    assert "Slack says not_in_channel" in told.readable
