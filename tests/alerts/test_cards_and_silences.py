"""What an alert's thread and the cards in it know of each other."""

import aiohttp
import pytest

from bot.demo.shop.alertmanager import SimulatedAlertmanager
from tests.alerts.test_threads import first_thread, start, threads
from tests.alerts.webhook import alert, notification, send
from tests.effort import in_full
from tests.team import OPERATOR, VIEWER


async def fire_at(manager, *alerts):
    labelled = [{"labels": each["labels"]} for each in alerts]
    async with aiohttp.request("POST", f"{manager.url}/api/v2/alerts", json=labelled) as reply:
        assert reply.ok


@in_full
async def test_a_waiting_card_says_that_the_alert_has_cleared_until_it_is_back(team, simulated_cluster):
    await simulated_cluster.deploy("checkout", "checkout:1")
    team.settings["systems"] = {"kubernetes": simulated_cluster.settings}
    await start(team)
    exported = {"service": "kube-state-metrics", "deployment": "checkout"}
    await send(team.url, notification(alert(**exported)))
    thread = await first_thread(team)
    assert "✗ Firing · ErrorRate on checkout" in thread.root.readable
    assert thread.root.buttons == []
    await thread.reply("restart checkout")
    card = await thread.card()

    await send(team.url, notification(alert(ends=30, **exported)))
    await thread.shows("A card in this thread still waits")
    await team.slack.wait_for(lambda: "alert cleared at" in card.readable)
    assert card.buttons == ["Approve", "Deny"]

    await send(team.url, notification(alert(starts=60, **exported)))
    await team.slack.wait_for(lambda: "alert cleared at" not in card.readable)


@in_full
async def test_a_thread_offers_a_silence_and_shows_one_that_covers_its_alerts(team):
    async with SimulatedAlertmanager().serving() as manager:
        team.settings["systems"] = {"alertmanager": {"url": manager.url}}
        await start(team)
        alerts = [alert(api_token="s3cr3t-value"), alert(service="search")]
        await fire_at(manager, *alerts)
        for number, each in enumerate(alerts):
            await send(team.url, notification(each) | {"groupKey": str(number)})
        await team.slack.wait_for(lambda: len(threads(team)) == 2)
        thread, other = threads(team)
        await thread.shows("Triage was not started")

        await team.slack.click(VIEWER, thread.root, "Silence for 2h")
        card = await thread.card()
        assert 'matcher  service="checkout"' in card.readable
        assert not any(word in card.readable for word in ("none →", 'api_token="'))
        [caution] = [each["text"] for each in card.blocks if "This mutes" in str(each)]
        assert caution["type"] == "plain_text"
        assert manager.silences == []
        await team.slack.click(OPERATOR, card, "Approve")
        await team.slack.wait_for(lambda: "Silenced while firing" in thread.root.readable)
        assert "for 2 h. Alertmanager does not tell me if it clears" in thread.root.readable
        assert (thread.root.buttons, other.root.buttons) == ([], ["Silence for 2h"])
        await thread.reply("journal")
        await thread.shows("lasts 2 h · comment Silenced from Slack. · alert ErrorRate")

        elsewhere = await team.command("/ops unsilence ErrorRate")
        await team.slack.click(OPERATOR, await elsewhere.card(), "Approve")
        await team.slack.wait_for(lambda: "for 2 h." not in thread.root.readable)
        assert "? Silence ended" in thread.root.readable
        assert thread.root.buttons == ["Silence for 2h"]
        await send(team.url, notification(alerts[0]) | {"groupKey": "0"})
        await team.slack.wait_for(lambda: "✗ Firing" in thread.root.readable)
        assert "Silenced" not in thread.root.readable + other.root.readable


@in_full
async def test_an_alert_that_has_cleared_widens_neither_the_heading_nor_the_silence(team):
    async with SimulatedAlertmanager().serving() as manager:
        team.settings["systems"] = {"alertmanager": {"url": manager.url}}
        await start(team)
        await fire_at(manager, alert())
        await send(team.url, notification(alert("search-1", ends=30, service="search"), alert()))
        thread = await first_thread(team)
        assert "ErrorRate on checkout" in thread.root.readable
        await team.slack.click(VIEWER, thread.root, "Silence for 2h")
        assert 'matcher  service="checkout"' in (await thread.card()).readable


@in_full
async def test_a_silence_does_not_speak_for_an_alert_that_joins_the_group_later(team):
    async with SimulatedAlertmanager().serving() as manager:
        team.settings["systems"] = {"alertmanager": {"url": manager.url}}
        await start(team)
        await fire_at(manager, alert("checkout-1"), alert("checkout-2"))
        await send(team.url, notification(alert()))
        thread = await first_thread(team)
        await team.slack.click(VIEWER, thread.root, "Silence for 2h")
        await team.slack.click(OPERATOR, await thread.card(), "Approve")
        await team.slack.wait_for(lambda: "Silenced while firing" in thread.root.readable)

        await send(team.url, notification(alert("checkout-2", starts=30)))
        await team.slack.wait_for(lambda: "does not cover what fires now" in thread.root.readable, 30)
        assert thread.root.buttons == ["Silence for 2h"]
        await thread.reply("silence ErrorRate pod=checkout-2 for 1h")
        await team.slack.click(OPERATOR, await thread.card(2), "Approve")
        await team.slack.wait_for(lambda: "for 1 h. Alertmanager does not tell" in thread.root.readable)

        await send(team.url, notification(alert("checkout-3", starts=40, ends=60)))
        assert "may still fire" in (await thread.shows("has cleared")).readable
        await team.slack.wait_for(lambda: "may still fire" in thread.root.readable)


@in_full
async def test_an_alert_stays_silenced_until_the_last_of_its_silences_is_ended(team):
    async with SimulatedAlertmanager().serving() as manager:
        team.settings["systems"] = {"alertmanager": {"url": manager.url}}
        await start(team)
        await fire_at(manager, alert())
        await send(team.url, notification(alert()))
        thread = await first_thread(team)
        for hours in (1, 2):
            await thread.reply(f"@handrail silence ErrorRate for {hours}h because @viewer is on it")
            await team.slack.click(OPERATOR, await thread.card(hours), "Approve")
            await thread.shows("active after", hours)
        first = await thread.card()
        assert "comment  @viewer is on it" in first.readable
        await thread.reply("unsilence ErrorRate")
        choice = await thread.shows("Say which")
        assert all(f"ErrorRate, ends in {hours} h" in choice.readable for hours in (1, 2))

        await team.slack.click(OPERATOR, first, "Undo")
        await team.slack.click(OPERATOR, await thread.card(3), "Approve")
        await thread.shows("ended after")
        await thread.reply("unsilence ErrorRate")
        last = await thread.card(4)
        assert not any("Silence ended" in version for version in thread.root.versions)
        await team.slack.click(OPERATOR, last, "Approve")
        await team.slack.wait_for(lambda: "Silence ended" in thread.root.readable)


async def test_news_of_an_alert_whose_thread_was_deleted_goes_to_its_channel(team):
    await start(team)
    await send(team.url, notification(alert()))
    thread = await first_thread(team)
    for message in (await thread.shows("Triage was not started"), thread.root):
        team.slack.history.delete(message)

    await send(team.url, notification(alert(ends=30)))

    [redraw] = await team.slack.wait_for(lambda: team.slack.refusals)
    assert (redraw.method, redraw.error) == ("chat.update", "message_not_found")
    team.slack.refusals.clear()
    [news] = threads(team)
    assert "ErrorRate has cleared" in news.root.readable
    assert team.slack.messages(team.slack.dm(OPERATOR)) == []


@pytest.mark.parametrize("is_told", [True, False])
async def test_a_group_that_clears_warns_of_an_alert_whose_end_was_never_told(team, is_told):
    await start(team)
    await send(team.url, notification(alert("checkout-1"), alert("checkout-2"), alert("checkout-3")))
    thread = await first_thread(team)
    # Alertmanager leaves out the third, which someone has silenced there.
    await send(team.url, notification(alert("checkout-1", ends=30), alert("checkout-2")))
    third = [alert("checkout-3", ends=50)] if is_told else []
    await send(team.url, notification(alert("checkout-2", ends=60), *third))

    said = (await thread.shows("has cleared")).readable
    assert ("no end for 1 alert of this group" in said) != is_told
    assert ("may still fire" in said) != is_told
