"""Who is answered, where, and how often."""

import pytest

from bot.demo.workspace import Group
from tests.team import ADMIN, DATA, GUEST, OTHER_VIEWER, OUTSIDER, SHARED, VIEWER, Thread

QUESTION = "SELECT 41 + 1 AS answer"
ASK = f"@handrail sql: {QUESTION}"


async def refusal(team, user, channel):
    return (await team.answered_privately(user, channel, team.say(ASK, user, channel))).readable


def public(team, channel):
    roots = team.slack.messages(channel)
    everything = [*roots, *(reply for root in roots for reply in team.slack.messages(channel, root))]
    return [message for message in everything if message.from_bot and not message.only_for]


@pytest.mark.parametrize(("user", "word"), [(GUEST, "guests"), (OUTSIDER, "other organisations")])
async def test_guests_and_outsiders_are_refused_even_where_the_channel_is_allowed(team, user, word):
    await team.start(channels={SHARED: {"allow_shared": True}})

    assert word in await refusal(team, user, SHARED)
    assert public(team, SHARED) == []

    thread = await team.say(ASK, VIEWER, SHARED)
    answer = await thread.shows("42")
    await team.slack.say(user, SHARED, QUESTION, thread.root, broadcast=True)  # Slack names no team on these
    await team.slack.click(user, answer, "Show SQL")
    await team.slack.wait_for(
        lambda: sum(word in m.readable for m in team.slack.messages(SHARED, thread.root) if m.only_for) == 2
    )
    assert thread.text.count("Query as typed") == 1


@pytest.mark.parametrize(
    ("user", "settings"),
    [
        (GUEST, {"people": {"guests": True}}),
        (OUTSIDER, {"people": {"outsiders": True}}),
        (OUTSIDER, {"people": {"allow": [OUTSIDER]}}),
        (GUEST, {"roles": {"operator": ["S0HELP"]}}),
    ],
)
async def test_they_are_answered_once_allowed(team, user, settings):
    team.slack.directory.groups["S0HELP"] = Group(handle="help", members=[GUEST])
    await team.start(channels={SHARED: {"allow_shared": True}}, **settings)

    await (await team.say(ASK, user, SHARED)).shows("42")


async def test_a_guest_is_refused_by_command_in_a_dm_and_at_home_and_it_is_logged(team):
    await team.start()

    assert "guests" in (await team.private(f"/sql {QUESTION}", GUEST)).readable
    assert "guests" in (await team.private("/handrail status", GUEST)).readable
    assert "guests" in await refusal(team, GUEST, team.slack.dm(GUEST))
    await team.slack.open_home(GUEST)
    assert "Saved questions" not in (await team.slack.wait_for(lambda: team.slack.home(GUEST))).readable
    assert (await team.private("/handrail audit action=refused", ADMIN)).readable.count("guests") == 3


async def test_nothing_is_answered_in_a_shared_channel_until_an_admin_allows_it(team):
    await team.start()
    assert "shared with another" in await refusal(team, VIEWER, SHARED)
    assert "shared with another" in (await team.private(f"/sql {QUESTION}", channel=SHARED)).readable
    assert "admin role" in (await team.private("/handrail share on", channel=SHARED)).readable
    assert public(team, SHARED) == []

    await team.private("/handrail share on", ADMIN, SHARED)
    await team.restart()
    answer = await (await team.command(f"/sql {QUESTION}", channel=SHARED)).shows("42")

    await team.private("/handrail share off", ADMIN, SHARED)
    await team.slack.click(VIEWER, answer, "CSV")
    thread = Thread(team.slack, team.slack.messages(SHARED)[-2])
    await thread.whispers(VIEWER, "shared with another")
    assert thread.files == []


async def test_an_app_installed_without_the_channel_scopes_goes_by_what_messages_have_shown(team):
    team.slack.fail("conversations.info", "missing_scope", times=100)
    await team.start()
    await (await team.command(f"/sql {QUESTION}")).shows("42")
    await refusal(team, VIEWER, SHARED)

    assert "shared with another" in (await team.private(f"/sql {QUESTION}", channel=SHARED)).readable


async def test_someone_whom_slack_cannot_yet_name_waits_and_is_not_let_in_unchecked(team):
    team.slack.fail("users.info", "server_error", times=2)
    await team.start()

    assert "guests" in await refusal(team, GUEST, DATA)


async def test_each_person_has_a_rate_limit_across_replicas_and_clicks_do_not_count(team):
    await team.start(people={"requests_per_minute": 3})
    thread = await team.command(f"/sql {QUESTION}")
    answer = await thread.shows("42")
    await team.start()
    for _ in range(3):
        await team.slack.click(VIEWER, answer, "Show SQL")
    for _ in range(3):
        await thread.reply(QUESTION)

    await thread.whispers(VIEWER, "3 times within a minute")

    await thread.reply(QUESTION, OTHER_VIEWER)
    await thread.table(4)
    assert thread.text.count("Query as typed") == 4
    await team.slack.click(VIEWER, answer, "👍")
    await thread.whispers(VIEWER, "Thanks")
