"""In Slack: a fault elsewhere gets no card, and nothing that only looks like health is Resolved."""

import pytest

from bot.demo.shop.alertmanager import Silence, SimulatedAlertmanager
from bot.demo.shop.docker import SimulatedDocker, ago
from bot.demo.shop.kubernetes.scene import node
from bot.demo.shop.prometheus import Alert, SimulatedPrometheus, Target
from tests.alerts import webhook
from tests.effort import in_full
from tests.scripted_model import calls
from tests.team import OPERATOR, OPS, VIEWER, Thread
from tests.triage.conftest import release
from tests.triage.test_loop import triage


@pytest.fixture
async def live(team, shop):
    """A second namespace, with a healthy checkout of its own."""
    other = await shop.neighbour()
    await other.deploy("checkout", "checkout:1")
    team.settings["systems"]["prod"]["namespaces"].append(other.namespace)
    return other


def fire(prometheus, name="ErrorRate", **labels):
    prometheus.alerts.append(Alert({"alertname": name, "severity": "warning", **labels}))
    return prometheus.alerts[-1]


async def alerted(team, *alerts, automatic=True):
    team.environment["ALERTS_TOKEN"] = webhook.TOKEN
    await team.start(alerts={"token": {"env": "ALERTS_TOKEN"}, "channel": OPS, "triage": automatic})
    await webhook.send(team.url, webhook.notification(*(webhook.alert(**each.labels) for each in alerts)))
    return Thread(team.slack, (await team.slack.wait_for(lambda: team.slack.messages(OPS)))[0])


@in_full
async def test_the_namespace_that_is_named_is_the_one_that_is_mended(team, shop, live):
    await live.deploy("checkout", "checkout:2-crash")
    await team.start()
    thread = await triage(team, target := f"{live.namespace}/checkout")
    card = await thread.card()
    assert f"Roll back deployment {target}" in card.readable
    assert f"Likely cause [1]: {target}: " in thread.text
    assert f"Changed lately: {target} went to revision 2" in thread.text
    assert "no link to this that I can see: [2]" in thread.text
    assert f"Kubernetes prod · {target}: " in thread.text
    assert "gravest" not in thread.text

    await team.slack.click(OPERATOR, card, "Deny")
    note = await thread.shows(f"for logs {target},")
    await team.slack.click(VIEWER, note, "Triage again")
    await team.slack.click(OPERATOR, again := await thread.card(2), "Approve")

    assert target in again.readable
    await thread.shows(f"Resolved. For 1 s, {target} has been healthy.")
    assert await shop.writes() == []


@in_full
async def test_a_lost_node_is_no_stranger_to_its_pods_and_has_something_to_read(team, shop, simulation):
    await release(shop, "checkout:3")
    simulation.step = lambda: False
    async with shop.cluster_wide_role():
        await shop.create("nodes", node("lost", Ready="Unknown"))
        await team.start()
        await (await triage(team, "")).shows("Ask in this thread for nodes")

        pod = simulation.store.items("pods")[0]
        pod["spec"]["nodeName"], pod["status"]["conditions"][0]["status"] = "lost", "False"
        thread = await triage(team, "checkout")
        await thread.shows("Also about nodes: [2]")
        assert "no link to this" not in thread.text


@pytest.mark.parametrize("alerted_on", ["node", "workload"])
@in_full
async def test_alerts_on_a_lost_node_and_on_its_workloads_are_related(
    team, shop, simulation, prometheus, alerted_on
):
    await release(shop, "checkout:3")
    simulation.step = lambda: False
    async with shop.cluster_wide_role():
        await shop.create("nodes", node("lost", Ready="Unknown"))
        pod = simulation.store.items("pods")[0]
        pod["spec"]["nodeName"], pod["status"]["conditions"][0]["status"] = "lost", "False"
        on_pod = {"namespace": shop.namespace, "pod": pod["metadata"]["name"]}
        alerts = {
            "node": fire(prometheus, alertname="KubeNodeNotReady", service="", pod="", node="lost"),
            "workload": fire(prometheus, alertname="KubePodNotReady", service="", **on_pod),
        }
        thread = await alerted(team, alerts[alerted_on])
        await thread.shows("Handing over to a person")
        assert "Also about nodes: [" in thread.text
        await thread.reply("journal lost")
        await thread.shows("Also failing then, and related")
        assert "no link" not in thread.text


@pytest.mark.parametrize("health", ["healthy", "unhealthy"])
@in_full
async def test_a_dependent_and_the_alert_on_its_container_are_related_whatever_the_health(team, health):
    async with SimulatedDocker().serving() as docker, SimulatedPrometheus().serving() as prometheus:
        refused = [(ago(seconds=20), "ERROR could not connect to db:5432: connection refused")]
        for service, state in (("db", {"health": health}), ("web", {"health": "unhealthy", "log": refused})):
            docker.run(f"crm-{service}-1", labels={"com.docker.compose.service": service}, **state)
        prometheus.alerts.append(Alert({"alertname": "ContainerHighCpuUtilization", "name": "crm-web-1"}))
        await team.start(systems={"docker": docker.settings, "prometheus": prometheus.settings})
        thread = await triage(team, "db")
        await thread.shows("Also about reaching db: [")
        assert "no link" not in thread.text


@in_full
async def test_a_service_that_cannot_reach_the_one_at_stake_is_related(team):
    async with SimulatedDocker().serving() as docker:
        refused = [(ago(seconds=20), "ERROR could not connect to db:5432: connection refused")]
        for project, service, log in (("crm", "db", []), ("crm", "web", refused), ("wiki", "web", refused)):
            labels = {"com.docker.compose.service": service, "com.docker.compose.project": project}
            docker.run(f"{project}-{service}-1", labels=labels, health="unhealthy", log=log)
        docker.run("wiki-db-1", labels=labels | {"com.docker.compose.service": "db"})
        await team.start(systems={"docker": docker.settings})
        thread = await triage(team, "crm/db")
        await thread.shows("Also about reaching crm/db: [2].")
        assert "no link to this that I can see: [3]." in thread.text


@in_full
async def test_an_alert_on_a_node_is_not_put_in_its_exporters_namespace(team, prometheus):
    labels = {"service": "kube-state-metrics", "pod": "", "namespace": "monitoring", "node": "n1"}
    thread = await alerted(team, fire(prometheus, alertname="KubeNodeNotReady", **labels))

    await thread.shows("I took this to be about n1,")


@pytest.mark.parametrize("has_service", [True, False])
@in_full
async def test_an_alert_gets_no_card_for_what_it_is_not_about(team, shop, live, prometheus, has_service):
    labels = (
        {"service": "checkout", "namespace": live.namespace} if has_service else {"service": "", "pod": ""}
    )
    thread = await alerted(team, fire(prometheus, **labels))

    note = await thread.shows("Handing over")

    assert "Attempt" not in thread.text
    await team.slack.click(VIEWER, note, f"Triage {shop.namespace}/checkout on prod")
    assert f"{shop.namespace}/checkout" in (await thread.card()).readable


@in_full
async def test_a_complaint_about_what_looks_healthy_is_not_answered_with_another_fault(team, shop):
    await shop.deploy("gateway", "gateway:1")
    await team.start()
    thread = await triage(team, "customers cannot pay, gateway returns 502")

    await thread.shows(
        f"Nothing counts as failing in gateway right now ({shop.namespace}/gateway: 2 of 2 ready)"
    )
    await thread.reply("triage again")
    await thread.shows("Nothing counts as failing in gateway", 2)

    assert "Attempt" not in thread.text
    await (vague := await triage(team, "결제가 안 돼요")).card()
    assert "It may not be the one meant" in vague.text


@in_full
async def test_one_alert_on_two_services_gets_the_fix_that_one_of_them_has(team, shop, prometheus):
    await shop.deploy("cart", "cart:1")
    await shop.deploy("cart", "cart:2-crash")
    thread = await alerted(team, fire(prometheus, service="cart"), fire(prometheus, service="search"))

    assert "cart:2-crash → cart:1" in (await thread.shows("Raised by an alert")).readable


@pytest.mark.parametrize("labels", [{"pod": "checkout-7d9f8b6c5d-x7k2p"}, {"service": "checkout-svc"}])
@in_full
async def test_an_alert_that_calls_a_workload_otherwise_is_seen_through(team, shop, prometheus, labels):
    thread = await alerted(team, fire(prometheus, **{"service": "", "namespace": shop.namespace} | labels))
    card = await thread.shows("Raised by an alert")
    prometheus.alerts.clear()

    await team.slack.click(OPERATOR, card, "Approve")

    await thread.shows(f"{shop.namespace}/checkout has been healthy, and ErrorRate has stayed clear")


@in_full
async def test_an_alert_that_still_fires_for_another_service_is_told_apart(team, shop, prometheus):
    thread = await alerted(team, fire(prometheus, service="checkout"))
    card = await thread.shows("Raised by an alert")
    prometheus.alerts.clear()
    fire(prometheus, service="search")

    await team.slack.click(OPERATOR, card, "Approve")

    resolved = await thread.shows("ErrorRate (checkout) has stayed clear")
    assert "(search), on prometheus" in resolved.readable


@pytest.mark.parametrize("said", ["is pending", "only for lack of data"])
@in_full
async def test_an_alert_that_only_seems_to_have_cleared_is_not_resolved(team, shop, prometheus, said):
    prometheus.targets.append(exporter := Target("exporter", "a:80"))
    alert = fire(prometheus, service="checkout", job="exporter")
    await team.start()
    thread = await triage(team)
    card = await thread.card()
    if said == "is pending":
        alert.pending = True
    else:
        prometheus.alerts.clear()
        exporter.error = "503"

    await team.slack.click(OPERATOR, card, "Approve")

    await thread.shows("Handing over")
    assert said in thread.text
    assert "Resolved" not in thread.text
    await release(shop, "checkout:3-crash")
    assert "did not end it" in (await (await triage(team)).shows("Seen before")).readable


@in_full
async def test_the_button_under_an_alert_does_not_resolve_it_unseen(team, shop):
    thread = await alerted(team, Alert({"service": "checkout"}), automatic=False)
    await team.slack.click(VIEWER, await thread.shows("Triage was not started"), "Triage")

    await team.slack.click(OPERATOR, await thread.card(), "Approve")

    await thread.shows("I cannot see the alert itself")
    assert "Resolved" not in thread.text


@pytest.mark.parametrize("choice", ["to 0", "a namesake"])
@in_full
async def test_a_model_may_not_stop_a_service_or_change_a_namesake(team, shop, live, model, choice):
    target = f"{shop.namespace}/checkout"
    stop, stray = {"target": target, "replicas": 0}, {"target": f"{live.namespace}/checkout", "replicas": 3}
    model.will("Down.", calls("scale", **(stop if choice == "to 0" else stray)))
    await team.start(model.openai)

    assert f"Roll back deployment {target}" in (await (await triage(team, target)).card()).readable


@in_full
async def test_a_models_change_to_something_healthy_is_flagged_and_its_undo_named(team, shop, model):
    await shop.deploy("gateway", "gateway:1")
    model.will("Down.", calls("scale", target="gateway", replicas=3), calls("hand_over", reason="No idea."))
    await team.start(model.openai)
    thread = await triage(team)
    card = await thread.card()
    assert f"I found no fault in {shop.namespace}/gateway" in thread.text

    await team.slack.click(OPERATOR, card, "Approve")

    assert "Undo is on its card" in (await thread.shows("Handing over")).readable


@in_full
async def test_only_its_own_runbook_is_cited_and_a_lesson_is_told_once(team, shop, tmp_path):
    await shop.deploy("api", "api:1")
    (folder := tmp_path / "runbooks").mkdir()
    (folder / "api.md").write_text("## api is in CrashLoopBackOff, 0 ready\nNEVER roll back api.")
    (folder / "pods.md").write_text("## CrashLoopBackOff\n1. Read the log\n2. Roll back")
    await team.start(runbooks=str(folder))
    for number in (3, 4):
        thread = await triage(team)
        await team.slack.click(OPERATOR, await thread.card(), "Approve")
        await thread.shows("Resolved")
        await release(shop, f"checkout:{number}-crash")
    thread = await triage(team)
    await thread.card()

    assert "1. Read the log\n2. Roll back" in thread.text
    assert "NEVER" not in thread.text
    assert thread.text.count("Seen before") == 1
    assert "Seen before: 2 times" in thread.text
    assert "not allowed to list" not in thread.text


@in_full
async def test_a_service_that_is_scaled_to_0_does_not_pass_for_healthy(team, shop, prometheus):
    await shop.deploy("gateway", "gateway:1", replicas=0)
    target = f"{shop.namespace}/gateway"
    paged = await alerted(team, fire(prometheus, service="gateway"))
    await paged.shows("Handing over")
    prometheus.alerts.clear()
    asked = await triage(team, "gateway")
    await asked.shows("scaled to 0")
    await asked.reply("logs gateway")
    await asked.shows("is scaled to 0, so it has no pods")
    await asked.reply("timeline")
    await asked.shows("Triage found")
    await asked.reply("deployments")
    assert "0/0 | scaled to 0" in (await asked.shows("0/0")).readable

    for thread in (paged, asked):
        assert f"{target} is scaled to 0 on prod, so it serves nothing" in thread.text
        assert f"scale {target} N" in thread.text
        for misleading in ("no fault", "nothing wrong", "Changed lately", "no change that would help"):
            assert misleading not in thread.text


@in_full
async def test_a_complaint_about_a_stopped_container_is_not_answered_with_another_fault(team, shop):
    async with SimulatedDocker().serving() as docker:
        docker.run("mailer", state="exited", exit_code=0)
        team.settings["systems"]["docker"] = docker.settings
        await team.start()
        thread = await triage(team, "mailer")

        await thread.shows("mailer is stopped on docker, so it serves nothing")

    assert "docker restart mailer" in thread.text
    assert "Attempt" not in thread.text


@in_full
async def test_a_silenced_alert_of_the_thread_is_told_as_at_stake_and_by_its_service(team, shop, prometheus):
    async with SimulatedAlertmanager(prometheus.alerts).serving() as manager:
        team.settings["systems"]["alertmanager"] = {"url": manager.url}
        matcher = {"name": "service", "value": "search", "isRegex": False}
        silence = Silence(matchers=[matcher], starts=ago(hours=1), ends=ago(hours=-1), author="", comment="")
        manager.silences.append(silence)
        mended = fire(prometheus, service="checkout")
        thread = await alerted(team, mended, fire(prometheus, service="search"))
        card = await thread.shows("Raised by an alert")
        assert "Also at stake: ErrorRate on search fires, but is silenced." in thread.text
        assert "Left aside" not in thread.text
        prometheus.alerts.remove(mended)

        await team.slack.click(OPERATOR, card, "Approve")

        assert "ErrorRate on search fires, but is silenced" in (await thread.shows("Still failing")).readable


@in_full
@pytest.mark.parametrize(
    ("heading", "cited"), [("CartDown", "Page"), ("Cart is down", "Page"), ("Backups", "Not urgent")]
)
async def test_an_alerts_own_runbook_goes_before_another_alerts(
    team, shop, prometheus, tmp_path, heading, cited
):
    (folder := tmp_path / "runbooks").mkdir()
    (folder / "alerts.md").write_text(
        f"## {heading}\nPage the team.\n## ContainerHighMemoryUsage\nNot urgent."
    )
    for name, severity in (("CartDown", "critical"), ("ContainerHighMemoryUsage", "warning")):
        prometheus.alerts.append(Alert({"alertname": name, "severity": severity, "service": "cart"}))
    await team.start(runbooks=str(folder))
    thread = await triage(team, "CartDown")
    await thread.shows("Handing over")

    assert cited in thread.text


@pytest.mark.parametrize("is_shown", [True, False])
async def test_the_runbook_of_the_alert_that_was_sent_goes_before_a_graver_faults(
    team, shop, prometheus, tmp_path, is_shown
):
    (tmp_path / "a.md").write_text("## CrashLoopBackOff\nRead the log.\n## Error rate\nPage the team.")
    alert = fire(prometheus, service="checkout")
    if not is_shown:
        prometheus.alerts.remove(alert)
    team.settings["runbooks"] = str(tmp_path)
    thread = await alerted(team, alert)
    await thread.shows("Raised by an alert")
    assert "Runbook a.md, under “Error rate”" in thread.text
    assert "Also matching: a.md under “CrashLoopBackOff”." in thread.text


async def test_an_alert_gets_the_runbook_of_what_runs_its_service(team, shop, prometheus, tmp_path):
    await shop.deploy("cart", "cart:1")
    for name in ("docker", "nodes", "pods"):
        (tmp_path / f"{name}.md").write_text("## High memory usage\nPage the team.")
    alert = fire(prometheus, "HighMemoryUsage", service="cart", pod="")
    team.settings["runbooks"] = str(tmp_path)
    await (await alerted(team, alert)).shows("Runbook pods.md")


@pytest.mark.parametrize("hosts", [["kafka-broker-1"], ["kafka-broker-1", "kafka-broker-2"]])
async def test_the_names_of_hosts_do_not_choose_the_runbook(team, shop, prometheus, tmp_path, hosts):
    for host in hosts:
        fire(prometheus, "HostOutOfDiskSpace", job="node", instance=f"{host}:9100")
    (tmp_path / "kafka.md").write_text("## Upgrading a Kafka broker\nOne at a time.")
    await team.start(runbooks=str(tmp_path))
    thread = await triage(team, "HostOutOfDiskSpace")
    await thread.shows("Handing over")
    assert "Runbook" not in thread.text


async def test_an_alerts_name_is_sought_past_its_brackets(team, shop, prometheus, tmp_path):
    fire(prometheus, "Redis (prod) memory usage", service="cart")
    (tmp_path / "redis.md").write_text("# Redis\nA cache.\n## Memory usage\nEvict.")
    await team.start(runbooks=str(tmp_path))
    thread = await triage(team, "cart")
    await thread.shows("Handing over")
    assert "Runbook redis.md, under “Redis > Memory usage”" in thread.text


async def test_a_host_chooses_between_sections_on_its_alert(team, shop, prometheus, tmp_path):
    fire(prometheus, "HostOutOfDiskSpace", job="node", instance="postgres-1:9100")
    for system in ("kafka", "postgres"):
        (tmp_path / f"{system}.md").write_text("## HostOutOfDiskSpace\nMake room.")
    await team.start(runbooks=str(tmp_path))
    thread = await triage(team, "HostOutOfDiskSpace")
    await thread.shows("Handing over")
    assert "Runbook postgres.md" in thread.text
    assert "kafka.md" not in thread.text
