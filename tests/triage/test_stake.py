"""What has to recover before triage says Resolved."""

import pytest

from bot.demo.shop.docker import SimulatedDocker, ago
from bot.demo.shop.prometheus import Alert
from tests.alerts import webhook
from tests.effort import in_full
from tests.team import OPERATOR, OPS, VIEWER, Thread
from tests.triage.conftest import release
from tests.triage.test_loop import triage


@pytest.fixture
async def docker(team, shop):
    async with SimulatedDocker().serving() as engine:
        team.settings["systems"]["docker"] = engine.settings
        yield engine


def alert(name, service="", severity="critical"):
    return Alert({"alertname": name, "service": service, "severity": severity})


@pytest.mark.parametrize("said", ["was deleted", "is scaled to 0", "0 of 2 ready"])
@in_full
async def test_a_service_that_is_gone_or_has_no_pod_ready_is_not_resolved(team, shop, said):
    await team.start()
    thread = await triage(team)
    card = await thread.card()
    if said == "was deleted":
        await shop.delete("checkout")
    elif said == "is scaled to 0":
        await shop.edit("checkout", {"/spec/replicas": 0})
    else:
        await release(shop, "checkout:3-stuck")

    await team.slack.click(OPERATOR, card, "Approve")

    assert said in (await thread.shows("Handing over")).readable
    assert "Resolved" not in thread.text


@in_full
async def test_what_was_complained_of_is_fixed_whatever_else_is_worse(team, shop, prometheus):
    await shop.deploy("cart", "cart:1")
    await shop.deploy("cart", "cart:2-crash")
    prometheus.alerts.append(alert("DiskFull"))
    await team.start()
    thread = await triage(team, "cart is failing")
    card = await thread.card()
    assert "cart:2-crash → cart:1" in card.readable

    await team.slack.click(OPERATOR, card, "Approve")

    assert "DiskFull" in (await thread.shows("Resolved")).readable


@in_full
async def test_a_fault_elsewhere_is_no_answer_to_the_alert_that_was_asked_about(team, shop, prometheus):
    prometheus.alerts.append(alert("CartLatency", "cart", "warning"))
    await team.start()
    thread = await triage(team, "CartLatency on cart")

    assert "CartLatency firing" in (await thread.shows("Handing over")).readable
    assert "Start with [1]: CartLatency" in thread.text
    assert "Attempt" not in thread.text


@in_full
async def test_an_alert_that_starts_later_on_the_same_service_stands_in_the_way(team, shop, prometheus):
    await team.start()
    thread = await triage(team)
    card = await thread.card()
    prometheus.alerts.append(alert("CheckoutErrors", "checkout"))

    await team.slack.click(OPERATOR, card, "Approve")

    assert "CheckoutErrors firing" in (await thread.shows("Handing over")).readable


@pytest.mark.parametrize("in_reach", [False, pytest.param(True, marks=in_full)])
async def test_an_alerts_triage_is_resolved_only_if_the_alert_was_seen_to_end(
    team, shop, prometheus, in_reach
):
    prometheus.alerts.append(alert("Error rate", "checkout"))
    team.settings["channels"][OPS]["access"] = {"systems": ["prod", *["prometheus"] * in_reach]}
    team.environment["ALERTS_TOKEN"] = webhook.TOKEN
    await team.start(alerts={"token": {"env": "ALERTS_TOKEN"}, "channel": OPS, "triage": True})
    await webhook.send(team.url, webhook.notification(webhook.alert(alertname="Error rate")))
    thread = Thread(team.slack, (await team.slack.wait_for(lambda: team.slack.messages(OPS)))[0])
    card = await thread.shows("Raised by an alert")
    prometheus.alerts.clear()

    await team.slack.click(OPERATOR, card, "Approve")

    ending = await thread.shows("Resolved" if in_reach else "Handing over")
    assert ("I cannot see the alert itself" in ending.readable) is not in_reach
    assert ("Resolved" in thread.text) is in_reach


async def test_namesakes_on_two_clusters_are_told_apart(team, shop):
    await shop.deploy("mail", "mail:1")
    team.settings["systems"] |= {"dev": team.settings["systems"]["prod"]}
    await team.start()

    answer = await (await triage(team, "mail")).shows("I have a fix")

    for system in ("prod", "dev"):
        checkout = f"{shop.namespace}/checkout on {system}"
        assert f"/mail: 2 of 2 ready on {system}" in answer.readable
        assert f" ago on {system}" in answer.readable
        assert f"I have a fix for {checkout}," in answer.readable
        assert f"Triage {checkout}" in answer.buttons


@in_full
async def test_the_system_that_is_named_is_the_one_that_is_mended(team, shop):
    staging = await shop.neighbour()
    await staging.deploy("checkout", "checkout:1")
    await release(staging, "checkout:2-crash")
    team.settings["systems"] |= {"dev": {"kind": "kubernetes", **staging.settings}}
    await team.start()
    thread = await triage(team, "checkout is down on prod")
    card = await thread.card()
    assert "on prod" in card.readable

    await team.slack.click(OPERATOR, card, "Approve")

    assert "on dev" in (await thread.shows("Resolved")).readable


@in_full
async def test_a_container_is_not_restarted_for_its_database_nor_twice_in_vain(team, docker):
    team.settings["systems"].pop("prod")
    docker.run("invoices", health="unhealthy", log=[(ago(minutes=1), "orders-db:5432: connection refused")])
    docker.run("mailer", health="unhealthy", restart_heals=False)
    await team.start()
    thread = await triage(team)
    await team.slack.click(OPERATOR, await thread.card(), "Approve")
    await thread.shows("Handing over")
    assert docker.restarted == [docker.containers["mailer"].name]
    docker.containers["mailer"].started = ago(minutes=6)

    note = await (await triage(team)).shows("Handing over")

    assert "tried within the hour, and did not help" in note.readable


async def test_a_restart_that_is_still_watched_is_neither_repeated_nor_said_to_have_failed(team, docker):
    team.settings["systems"].pop("prod")
    docker.run("mailer", health="unhealthy", restart_heals=False)
    await team.start(triage={"healthy_for": "5s"})
    first = await triage(team)
    await team.slack.click(OPERATOR, await first.card(), "Approve")
    await first.shows("Verify")
    docker.containers["mailer"].started = ago(minutes=6)

    second = await triage(team)

    assert "tried within the hour, and is not verified" in (await second.shows("Handing over")).readable
    assert "did not help" not in second.text


async def test_what_is_said_in_a_dm_does_not_go_into_the_journal(team, shop):
    await team.start()
    await (await team.say("triage: between us, checkout", channel=team.slack.dm(VIEWER))).card()

    timeline = await team.private("/handrail timeline checkout", OPERATOR, OPS)

    assert "Triage began" in timeline.readable
    assert "between us" not in timeline.readable
