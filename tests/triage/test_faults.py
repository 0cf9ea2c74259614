"""Faults in the whole shop, with no model. Each system's own `test_check.py` has many more of its kind."""

from datetime import UTC, datetime, timedelta

import pytest

from bot.demo.shop import Shop
from bot.demo.shop.alertmanager import Silence
from bot.demo.shop.docker import ago
from bot.demo.shop.kubernetes.scene import release
from bot.demo.shop.prometheus import Alert, Target
from tests.effort import in_full
from tests.team import OPERATOR
from tests.triage.test_loop import triage


@pytest.fixture
async def shop(team, tmp_path):
    """The demo's shop, with its checkout mended two days ago."""
    shop = Shop(pod_start=0)
    shop.cluster.kubelet.log_of = None
    shop.cluster.store.ago = timedelta(days=2)
    for replica_set in shop.cluster.store.items("replicasets"):
        shop.cluster.store.delete("replicasets", replica_set)
    shop.cluster.kubelet.fates.clear()
    shop.cluster.settle()
    shop.cluster.store.ago = timedelta()
    shop.around.follow(checkout_is_up=True)
    async with shop.serving(tmp_path):
        team.settings["systems"] = shop.systems
        yield shop


def ships(image, minutes_ago=0):
    def play(shop):
        shop.cluster.store.ago = timedelta(minutes=minutes_ago)
        release(shop.cluster, image, 2, "A new release")
        shop.cluster.store.ago = timedelta()

    return play


def falls_ill(fate):
    """Cart's pods do, with no release behind it."""

    def play(shop):
        shop.cluster.kubelet.fates["cart:1.9.0"] = fate
        shop.cluster.settle()

    return play


def fires(shop, name="DiskFull"):
    shop.around.prometheus.alerts.append(Alert({"alertname": name, "severity": "critical"}))


def fires_silenced(shop):
    fires(shop)
    now, matcher = datetime.now(UTC), {"name": "alertname", "value": "DiskFull", "isRegex": False}
    silence = Silence(matchers=[matcher], starts=now, ends=now + timedelta(hours=1), author="", comment="")
    shop.around.alertmanager.silences.append(silence)


def stalls(shop):
    shop.around.kafka.consume("billing", "payments", lag=90_000, members=0)


def loses_an_index(shop):
    shop.around.search.create("orders", lost=True)


def loses_the_search_that_cart_needs(shop):
    loses_an_index(shop)
    falls_ill("cutoff")(shop)


def container(**state):
    return lambda shop: shop.around.docker.run("mailer", **state)


FAULTS = {
    "bad image": (ships("cart:unpullable"), "ImagePullBackOff", "Roll back deployment shop/cart"),
    "crash after a deploy": (ships("cart:crash"), "CrashLoopBackOff", "Roll back deployment shop/cart"),
    "out of memory after a deploy": (ships("cart:oom"), "OOMKilled", "Roll back deployment shop/cart"),
    "out of memory with no deploy": (falls_ill("oom"), "OOMKilled", None),
    "crash with no deploy": (falls_ill("crash"), "CrashLoopBackOff", None),
    "unschedulable": (ships("cart:unschedulable", minutes_ago=8), "Insufficient memory", None),
    "hung pods": (falls_ill("unready"), "cart: 0 of 2 ready", "Restart deployment shop/cart"),
    "a dependency is down": (falls_ill("cutoff"), "db:5432", None),
    "a red cluster takes a service down": (loses_the_search_that_cart_needs, "cluster is red", None),
    "stalled consumer": (stalls, "billing: lag 90,000", None),
    "broker down": (lambda shop: shop.around.kafka.down.add(3), "under-replicated", None),
    "red cluster": (loses_an_index, "cluster is red", None),
    "target down": (
        lambda shop: shop.around.prometheus.targets.append(Target("node", "a:9100", "connection refused")),
        "job node: 1 of 1 target down",
        None,
    ),
    "an alert alone": (fires, "Start with [1]: DiskFull firing", None),
    "unhealthy container": (
        container(health="unhealthy"),
        "mailer: up 3 d, unhealthy",
        "Restart container mailer",
    ),
    "container in a restart loop": (
        container(
            state="restarting", restart_count=9, exit_code=1, started=ago(seconds=9), finished=ago(seconds=5)
        ),
        "Start with [1]: mailer",
        None,
    ),
}


@pytest.mark.parametrize(("play", "finding", "proposal"), FAULTS.values(), ids=FAULTS)
@in_full
async def test_a_fault_gets_its_finding_and_only_a_fix_that_fits(team, shop, play, finding, proposal):
    play(shop)
    await team.start()
    thread = await triage(team)

    if proposal:
        assert proposal in (await thread.card()).readable
    else:
        assert "I know of no change" in (await thread.shows("Handing over")).readable
    assert finding in thread.text
    assert thread.text.count("✗") == 1 or play is not fires
    assert "[2]" not in thread.text or play is loses_the_search_that_cart_needs


@pytest.mark.parametrize("play", [lambda _: None, fires_silenced], ids=["all healthy", "a silenced alert"])
async def test_with_nothing_wrong_nothing_is_proposed(team, shop, play):
    play(shop)
    await team.start()
    thread = await triage(team)

    said = await thread.shows("wrong in alertmanager, demo-cluster, docker, elasticsearch, kafka")

    assert ("DiskFull fires, but is silenced" in said.readable) is (play is fires_silenced)
    assert (
        "I found nothing else wrong" if play is fires_silenced else "I found nothing wrong"
    ) in said.readable
    assert "Attempt" not in thread.text
    assert "✗" not in thread.text


async def test_an_alert_that_two_systems_report_stays_with_the_one_that_first_did(team, shop):
    fires(shop)
    container(health="unhealthy")(shop)
    await team.start(triage={"healthy_for": "1s"})
    thread = await triage(team, "mailer")
    await team.slack.click(OPERATOR, await thread.card(), "Approve")

    said = await thread.shows("Still worth a look: DiskFull")

    assert "for DiskFull, see Prometheus" in thread.text
    assert "on prometheus" in said.readable


async def test_a_hand_over_names_a_read_of_each_system_at_fault(team, shop):
    shop.around.kafka.consume("billing", "payments", lag=90_000, members=0)
    shop.around.docker.run("billing", state="paused")
    await team.start()
    thread = await triage(team, "billing")

    note = (await thread.shows("Handing over")).readable

    assert "lag billing" in note
    assert "logs billing on docker" in note
    assert "`" not in note
    await thread.reply("logs billing on docker")
    await thread.shows("✓ Docker · read logs")


@in_full
async def test_an_earlier_triage_does_not_speak_for_changes_made_after_it(team, shop):
    loses_an_index(shop)
    await team.start()
    assert "for es health, shards" in (await (await triage(team)).shows("Handing over")).readable

    assert "That triage changed nothing" in (await (await triage(team)).shows("Seen before")).readable


@in_full
async def test_the_timeline_counts_every_fault_at_stake(team, shop):
    for number in range(12):
        shop.around.docker.run(f"worker-{number}", state="paused")
    await team.start()
    await (thread := await triage(team)).shows("Handing over")

    await thread.reply("timeline")

    timeline = (await thread.shows("Times are in UTC")).readable
    assert timeline.count("Found on docker") == 10
    assert "Found 2 more" in timeline


async def test_of_many_faults_each_that_is_cited_is_shown(team, shop):
    for number in range(7):
        shop.around.kafka.consume(f"reader-{number}", "payments", lag=90_000, members=0)
    await team.start()
    thread = await triage(team)
    await thread.shows("Handing over")
    assert [f"reader-{number}" in thread.text for number in range(7)] == [True] * 7
    assert "[7] kafka" in thread.text


async def test_the_journal_tells_an_incidents_further_faults_as_how_it_began(team, shop):
    falls_ill("oom")(shop)
    loses_an_index(shop)
    await team.start()
    await (await triage(team)).shows("Handing over")

    found = await (await team.command("/ops journal")).shows("incident, handed over")

    assert "It also began with:\n  " in found.readable


async def test_the_journal_does_not_count_a_bystander_as_fixed(team, shop):
    container(health="unhealthy")(shop)
    stalls(shop)
    await team.start(triage={"healthy_for": "1s"})
    thread = await triage(team, "mailer")
    await team.slack.click(OPERATOR, await thread.card(), "Approve")
    await thread.shows("Resolved")

    found = await (await team.command("/ops journal billing")).shows("incident, fixed")

    assert "no link that triage could see:\n  billing: lag 90,000" in found.readable


@pytest.mark.parametrize(("fate", "heading"), [("crash", "Crash loop"), ("cutoff", "Pod not ready")])
async def test_a_fault_put_down_to_a_dependency_keeps_its_runbook(team, shop, tmp_path, fate, heading):
    (tmp_path / "a.md").write_text("## Pod not ready\nSee the probe.\n## Crash loop\nRead the log.")
    shop.cluster.kubelet.log_of = lambda *_: ["FATAL dial tcp db:5432: connect: connection refused"]
    falls_ill(fate)(shop)
    await team.start(runbooks=str(tmp_path))
    thread = await triage(team)

    await thread.shows(f"Runbook a.md, under “{heading}”")
    assert "it cannot reach a dependency" in thread.text
    assert "Also matching" not in thread.text


async def test_of_two_failing_services_neither_gets_the_others_runbook(team, shop, tmp_path):
    for name in ("checkout", "general"):
        (tmp_path / f"{name}.md").write_text("## Crash loop\nRead the log.")
    falls_ill("crash")(shop)
    labels = {"alertname": "HighErrorRate", "severity": "critical", "service": "checkout"}
    shop.around.prometheus.alerts.append(Alert(labels))
    await team.start(runbooks=str(tmp_path))

    assert "checkout.md" not in (await (await triage(team)).shows("Runbook general.md")).readable


async def test_a_stalled_group_gets_the_runbook_on_consumer_lag(team, shop, tmp_path):
    (tmp_path / "kafka.md").write_text("# Kafka\n## Group rebalancing\nWait.\n## Consumer lag\nScale it.")
    stalls(shop)
    await team.start(runbooks=str(tmp_path))

    await (await triage(team)).shows("Runbook kafka.md, under “Kafka > Consumer lag”")
