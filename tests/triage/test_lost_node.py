"""The `prometheus` Helm chart scrapes every exporter under one job, which then passes for a service."""

import pytest

from bot.demo.shop.kubernetes.scene import node
from bot.demo.shop.prometheus import Alert, Target
from tests.alerts import webhook
from tests.alerts.test_threads import first_thread, start
from tests.observability.test_labels import chart
from tests.team import OPS
from tests.triage.conftest import release


@pytest.fixture
async def lost(shop, simulation, prometheus):
    """Node n1 is lost, and checkout with it."""
    await release(shop, "checkout:3")
    simulation.step = lambda: False
    async with shop.cluster_wide_role():
        await shop.create("nodes", node("n1", Ready="Unknown"))
        for pod in simulation.store.items("pods"):
            pod["spec"]["nodeName"], pod["status"]["conditions"][0]["status"] = "n1", "False"
        labels = chart("kube-state-metrics")
        prometheus.targets.append(Target(labels.pop("job"), "10.0.0.7:8080", "", labels))
        yield


def not_ready(name):
    labels = {"alertname": "KubernetesNodeNotReady", "severity": "critical", "node": name}
    return Alert(chart("kube-state-metrics") | labels)


@pytest.mark.parametrize("is_seen", [True, False])
@pytest.mark.parametrize("nodes", [["n1"], ["n1", "n2"]])
async def test_an_alerts_thread_is_about_its_node(team, prometheus, lost, nodes, is_seen):
    alerts = [*map(not_ready, nodes)]
    prometheus.alerts += alerts if is_seen else []
    await start(team, triage=True)
    await webhook.send(
        team.url, webhook.notification(*(webhook.alert() | {"labels": a.labels} for a in alerts))
    )
    thread = await first_thread(team)

    still = (await thread.shows("Handing over")).readable.partition("Still failing:")[2]
    assert "node n1: NotReady" in still
    assert "checkout" in still
    assert ("KubernetesNodeNotReady" in still) == is_seen
    assert thread.root.readable.splitlines()[0].endswith("NotReady" if nodes[1:] else "NotReady on n1")


@pytest.mark.parametrize("asked", ["", "n1", "KubernetesNodeNotReady", "KubernetesNodeNotReady on n1"])
async def test_a_node_and_its_alert_are_one_incident(team, prometheus, lost, asked):
    prometheus.alerts.append(not_ready("n1"))
    await team.start()
    thread = await team.command(f"/triage {asked}", channel=OPS)

    await thread.shows("Still failing: node n1: NotReady, on prod; KubernetesNodeNotReady on n1 firing")


async def test_the_alert_is_related_to_a_workload_that_the_node_took_down(team, prometheus, lost):
    prometheus.alerts.append(not_ready("n1"))
    await team.start()

    await (await team.command("/triage checkout", channel=OPS)).shows("Also about nodes: [2] and [3].")
