"""From /triage to a verified fix, or to a hand-over, with no model."""

import re

import pytest

from tests.effort import in_full
from tests.programs import free_port
from tests.team import ON_CALL, OPERATOR, OPS, VIEWER
from tests.triage.conftest import release


async def triage(team, text=""):
    return await team.command(f"/triage {text}".strip(), channel=OPS)


async def test_a_bad_release_is_rolled_back_once_approved_and_then_watched(team, any_shop):
    await team.start()
    thread = await triage(team)
    card = await thread.card()
    assert "✗ Kubernetes prod · checkout: 0 of 2 ready" in thread.text
    assert "Likely cause [1]: checkout" in thread.text
    assert "Changed lately: " in thread.text
    assert "Attempt 1 of 3: Roll back" in thread.text
    assert "checkout:2-crash → checkout:1" in card.readable
    assert await any_shop.writes() == []

    await team.slack.click(OPERATOR, card, "Approve")

    await thread.shows("Resolved")
    assert await any_shop.image("checkout") == "checkout:1"
    assert len(await any_shop.writes()) == 1


async def test_a_fix_that_does_not_help_is_followed_by_another_and_both_are_remembered(team, shop):
    await release(shop, "checkout:3-crash")
    await team.start()
    thread = await triage(team)
    await team.slack.click(OPERATOR, await thread.card(), "Approve")

    second = await thread.card(2)
    assert "Still failing after" in thread.text
    assert "Attempt 2 of 3" in thread.text
    assert "checkout:2-crash → checkout:1" in second.readable
    assert len(await shop.writes()) == 1
    await team.slack.click(OPERATOR, second, "Approve")
    await thread.shows("Resolved")

    await release(shop, "checkout:4-crash")
    again = await (await triage(team)).shows("Seen before")
    assert "on prod (to checkout:2-crash) did not help. Roll back" in again.readable
    assert "(to checkout:1) worked" in again.readable


@pytest.mark.parametrize(
    ("image", "told"), [("checkout:2-crash", "revision 2"), ("checkout:3-crash", "checkout:2-crash")]
)
async def test_a_rollback_is_told_by_its_image_or_else_its_revision(team, shop, image, told):
    await shop.deploy("checkout", image, replicas=0, env={"MODE": "new"})
    await shop.deploy("checkout", image, env={"MODE": "new"})
    await team.start()
    thread = await triage(team)
    await team.slack.click(OPERATOR, await thread.card(), "Deny")

    assert f"on prod (to {told}): denied" in (await thread.shows("Handing over")).readable


async def test_when_a_bad_release_comes_back_the_hand_over_says_how_to_leave_it_again(team, shop):
    await team.start()
    first = await triage(team)
    await team.slack.click(OPERATOR, await first.card(), "Approve")
    await first.shows("Resolved")
    await release(shop, "checkout:2-crash")

    thread = await triage(team)
    note = (await thread.shows("Handing over")).readable

    assert "I know of no change" not in note
    await thread.reply(re.search(r"say (rollback \S+ to \d+)", note)[1])
    assert "checkout:2-crash → checkout:1" in (await thread.card()).readable


@in_full
async def test_a_fix_that_is_still_watched_is_not_said_to_have_failed(team, shop):
    await team.start(triage={"healthy_for": "8s"})
    thread = await triage(team)
    await team.slack.click(OPERATOR, await thread.card(), "Deny")
    await team.slack.click(OPERATOR, await thread.shows("Handing over"), "Triage again")
    await team.slack.click(OPERATOR, await thread.card(2), "Approve")
    await thread.shows("healthy now")

    journal = await (await team.command("/ops journal")).shows("incident, still open")

    assert "(to checkout:1) was applied, but is not verified" in journal.readable
    await thread.shows("Resolved")
    await thread.reply("timeline")
    timeline = (await thread.shows("Times are in UTC")).readable
    assert "(fixed)" in timeline
    assert "(handed over)" not in timeline


@in_full
async def test_a_third_failure_hands_over_with_what_was_tried(team, shop):
    for number in (3, 4, 5):
        await release(shop, f"checkout:{number}-crash")
    await team.start()
    thread = await triage(team)
    for attempt in (1, 2, 3):
        await team.slack.click(OPERATOR, await thread.card(attempt), "Approve")

    note = await thread.shows("Handing over")

    assert "3 attempts" in note.readable
    assert note.readable.count("applied, and did not help") == 3
    assert "on prod (to checkout:4-crash): applied" in note.readable
    assert "Resolved" not in thread.text
    assert len(await shop.writes()) == 3


@in_full
@pytest.mark.parametrize(("ending", "why"), [("deny", "was denied"), ("expire", "in time")])
async def test_a_card_that_ends_unapproved_closes_the_run(team, shop, ending, why):
    await team.start(approvals={"expires_after": "1s" if ending == "expire" else "15m"})
    thread = await triage(team)
    card = await thread.card()
    if ending == "deny":
        await team.slack.click(OPERATOR, card, "Deny")

    note = await thread.shows("Handing over")

    assert why in note.readable
    assert "Still failing: checkout" in note.readable
    assert await shop.writes() == []
    await team.slack.click(VIEWER, note, "Triage again")
    await thread.shows("Attempt 1 of 3", count=2)


@pytest.mark.parametrize("is_here", [True, False])
@in_full
async def test_a_superseded_run_points_to_the_newer_card(team, shop, is_here):
    await team.start()
    await (thread := await triage(team)).card()
    if is_here:
        await thread.reply("triage again")
    else:
        await team.command("/ops restart checkout", user=OPERATOR)

    note = await thread.shows("Approve or deny the newer card")

    assert "Triage again" not in note.buttons
    assert "Handing over" not in thread.text
    assert await shop.writes() == []
    if is_here:
        await team.slack.click(OPERATOR, await thread.card(2), "Approve")
        await thread.shows("Resolved")


@in_full
async def test_a_target_that_someone_else_mended_is_not_changed_and_still_verified(team, shop):
    await team.start()
    thread = await triage(team)
    card = await thread.card()
    await shop.deploy("checkout", "checkout:3")

    await team.slack.click(OPERATOR, card, "Approve")

    assert "no further change" in (await thread.shows("Resolved")).readable
    assert await shop.image("checkout") == "checkout:3"


@in_full
async def test_a_pod_that_comes_up_and_crashes_again_is_not_resolved(team, shop):
    await team.start(triage={"healthy_for": "3s"})
    thread = await triage(team)
    await team.slack.click(OPERATOR, await thread.card(), "Approve")
    await thread.shows("ready after")
    await thread.shows("healthy now")

    await shop.edit("checkout", {"/spec/replicas": 0})
    await shop.deploy("checkout", "checkout:1-crash")

    await thread.shows("It came up, then failed again")
    assert "Resolved" not in thread.text


@in_full
async def test_a_paused_run_outlives_a_restart_and_questions_in_its_thread(team, shop):
    await team.start()
    thread = await triage(team)
    card = await thread.card()
    await thread.reply("pods")
    await thread.table()
    await team.restart()

    await team.slack.click(ON_CALL, card, "Approve")
    await thread.reply("history checkout")
    await thread.table(2)

    await thread.shows("Resolved")
    assert thread.text.count("Likely cause") == 1


@in_full
async def test_a_system_that_cannot_be_read_is_unknown_and_does_not_hold_up_the_end(team, shop):
    team.settings["systems"]["elasticsearch"] = {"url": f"http://127.0.0.1:{free_port()}"}
    await team.start()
    thread = await triage(team)
    card = await thread.card()
    assert "? Elasticsearch · Not checked" in thread.text
    assert "not known to be healthy: elasticsearch" in thread.text
    assert "Kafka" not in thread.text

    await team.slack.click(OPERATOR, card, "Approve")

    await thread.shows("Resolved")


@in_full
async def test_a_fix_that_cannot_be_checked_is_not_called_resolved(team, shop, simulation):
    team.settings["systems"]["prod"]["timeout"] = "1s"
    await team.start()
    thread = await triage(team)
    await team.slack.click(OPERATOR, await thread.card(), "Approve")
    await thread.shows("applied")

    simulation.delay = 5

    note = (await thread.shows("Handing over")).readable
    assert "cannot confirm" in note
    assert "applied, and I could not tell whether it helped" in note
    assert "Resolved" not in thread.text


@in_full
async def test_a_named_system_that_cannot_be_read_is_not_called_faultless(team, shop):
    team.settings["systems"]["logs"] = {"kind": "elasticsearch", "url": f"http://127.0.0.1:{free_port()}"}
    await team.start()
    answer = await (await triage(team, "logs")).shows("Not checked, so not known")
    assert "Also failing" in answer.readable
    assert "no fault" not in answer.readable


async def test_the_journal_does_not_call_a_service_faultless_that_could_not_be_read(team, shop, simulation):
    team.settings["systems"]["prod"]["timeout"] = "2s"
    await team.start()
    thread = await triage(team, "checkout")
    await team.slack.click(OPERATOR, await thread.card(), "Deny")
    note = await thread.shows("Handing over")
    simulation.delay = 5

    await team.slack.click(OPERATOR, note, "Triage again")
    await thread.shows("Not checked, so not known")
    await thread.reply("journal")

    assert "Triage could not check prod" in (await thread.shows("· note")).readable


async def test_only_the_systems_in_the_channels_reach_are_checked(team, shop):
    await team.start(default_access={"systems": []})
    thread = await triage(team)

    refusal = await thread.shows("no system to check from here")

    assert "Retry" not in refusal.buttons
    assert "checkout" not in thread.text


@in_full
@pytest.mark.parametrize("line", ["triage", "is everything ok?"])
async def test_it_starts_from_chat_too(team, shop, line):
    await team.start()
    thread = await team.command(f"/ops {line}")

    await team.slack.click(OPERATOR, await thread.card(), "Approve")

    await thread.shows("Resolved")


async def test_two_runs_at_once_leave_one_card_to_approve(team, shop):
    await team.start()
    threads = [await triage(team), await triage(team)]

    def waiting():
        return [reply for thread in threads for reply in thread.replies if "Approve" in reply.buttons]

    await team.slack.wait_for(lambda: any("gave way" in thread.text for thread in threads))

    await team.slack.wait_for(lambda: len(waiting()) == 1)
    await threads[0].reply("journal")
    journal = (await threads[0].shows("incident, still open")).readable
    assert "incident, gave way to a newer plan" in journal
    assert "handed over" not in journal


@in_full
async def test_a_change_asked_for_in_the_thread_takes_the_attempts_place_and_is_verified(team, shop):
    await release(shop, "checkout:3-crash")
    await team.start()
    thread = await triage(team)
    await thread.card()
    await thread.reply("rollback checkout to 1", OPERATOR)

    await team.slack.click(OPERATOR, await thread.card(2), "Approve")

    await thread.shows("Resolved")
    assert "Handing over" not in thread.text
    assert await shop.image("checkout") == "checkout:1"


@pytest.mark.parametrize(
    ("image", "end"), [("checkout:2-crash", "Handing over"), ("checkout:3", "Resolved")], ids=["bad", "good"]
)
async def test_a_deploy_during_the_watch_earns_the_fix_neither_blame_nor_credit(team, shop, image, end):
    await team.start(triage={"healthy_for": "4s"})
    thread = await triage(team)
    await team.slack.click(OPERATOR, await thread.card(), "Approve")
    await thread.shows("2 of 2 ready")

    await release(shop, image)

    await thread.shows(end, timeout=40)
    assert "checkout was changed again while I watched" in thread.text
    await thread.reply("journal")
    await thread.shows("(to checkout:1) was applied, but its target was changed again")
    assert "did not help" not in thread.text


async def test_a_change_that_people_made_after_a_hand_over_is_recalled(team, shop):
    await team.start()
    thread = await triage(team)
    await team.slack.click(OPERATOR, await thread.card(), "Deny")
    await thread.shows("Handing over")
    await thread.reply("restart checkout")
    await team.slack.click(OPERATOR, await thread.card(2), "Approve")
    await thread.shows("applied ·")

    again = await (await triage(team)).shows("Seen before")
    assert "Applied in its thread, but not by the triage: Restart deployment" in again.readable


async def test_a_change_is_recalled_though_another_fault_was_triaged_in_between(team, shop):
    await shop.deploy("search", "search:1")
    await shop.deploy("search", "search:2-crash")
    await team.start()
    thread = await triage(team, "checkout")
    await team.slack.click(OPERATOR, await thread.card(), "Deny")
    await thread.shows("Handing over")
    await thread.reply("triage: search")
    await team.slack.click(OPERATOR, await thread.card(2), "Approve")
    await thread.shows("Resolved")
    await thread.reply("restart checkout")
    await team.slack.click(OPERATOR, await thread.card(3), "Approve")
    await thread.shows(f"<@{OPERATOR}> Restart deployment")

    again = await (await triage(team, "checkout")).shows("Seen before")
    (recalled,) = re.findall("not by the triage: (.*)", again.readable)
    assert recalled.startswith("Restart deployment")
    assert "search" not in recalled


async def test_a_change_is_recalled_though_an_earlier_triage_made_one_like_it(team, shop):
    await team.start()
    thread = await triage(team, "checkout")
    await team.slack.click(OPERATOR, await thread.card(), "Approve")
    await thread.shows("Resolved")
    await release(shop, "checkout:3-oom")
    await thread.reply("triage: checkout")
    await team.slack.click(OPERATOR, await thread.card(2), "Deny")
    await thread.shows("Handing over")
    await thread.reply("rollback checkout")
    await team.slack.click(OPERATOR, await thread.card(3), "Approve")
    await thread.shows("applied · 2 of 2 ready after", count=2)

    await release(shop, "checkout:4-oom")
    again = await (await triage(team, "checkout")).shows("Seen before")
    assert "not by the triage: Roll back" in again.readable
