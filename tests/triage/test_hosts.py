"""Several hosts or clusters run the same services. An alert says on which it fires."""

import re

import pytest

from agents.ops.findings import Site
from agents.ops.fleet import Fleet, Named
from agents.ops.systems.docker import DOCKER
from agents.ops.triage.checks import FINDINGS_KEPT, on_systems
from agents.requests import Access
from bot.demo.shop.alertmanager import SimulatedAlertmanager
from bot.demo.shop.docker import SimulatedDocker
from bot.demo.shop.prometheus import Alert, SimulatedPrometheus, Target
from tests.alerts.test_cadvisor import PROJECT, SERVICE
from tests.alerts.webhook import TOKEN
from tests.team import OPERATOR, OPS
from tests.triage.test_compose_projects import alerted

LABELS = {"com.docker.compose.service": "redis", "com.docker.compose.project": "shop"}


@pytest.fixture
async def hosts(team):
    """The container on app-02 is unhealthy."""
    async with (
        SimulatedAlertmanager([]).serving() as manager,
        SimulatedDocker().serving() as first,
        SimulatedDocker().serving() as second,
    ):
        first.run("shop-redis-1", labels=LABELS, health="healthy")
        second.run("shop-redis-1", labels=LABELS, health="unhealthy")
        docker = {"app-01": first.settings, "app-02": second.settings}
        systems = {name: {"kind": "docker"} | settings for name, settings in docker.items()}
        team.settings["systems"] = {"alertmanager": manager.settings} | systems
        team.settings["triage"] = {"healthy_for": "1s"}
        yield manager, first


def on_redis(host, *, copies_labels=True):
    labels = {"alertname": "ContainerHighCpu", "name": "shop-redis-1", "instance": f"{host}:8080"}
    return Alert(labels | ({SERVICE: "redis", PROJECT: "shop"} if copies_labels else {}))


def on_host(name, host):
    return Alert({"alertname": name, "job": "node", "instance": f"{host}:9100", "severity": "critical"})


@pytest.mark.parametrize("copies_labels", [True, False])
@pytest.mark.parametrize("host", ["app-01", "app-01.example.com"])
async def test_an_alert_raises_no_card_on_another_host(team, hosts, host, copies_labels):
    manager, _ = hosts
    manager.alerts.append(on_redis(host, copies_labels=copies_labels))
    thread = await alerted(team, manager)
    asked = await team.command("/triage ContainerHighCpu", channel=OPS)

    for each in (thread, asked):
        await each.shows("I took this to be about the redis in shop on app-01")
        assert "Attempt 1" not in each.text


@pytest.mark.parametrize("host", ["app-02", "cadvisor"])
async def test_an_alert_on_that_host_or_on_an_unknown_one_raises_the_card(team, hosts, host):
    manager, _ = hosts
    manager.alerts.append(on_redis(host))

    await (await alerted(team, manager)).shows("Attempt 1 of 3: Restart container shop-redis-1 on app-02")


async def test_a_fault_on_another_host_does_not_hold_up_resolved(team, hosts):
    manager, first = hosts
    first.containers["shop-redis-1"].health = "unhealthy"
    manager.alerts.append(on_redis("app-01"))
    thread = await alerted(team, manager)
    card = await thread.shows("this needs an operator")
    assert "shop-redis-1 on app-01" in card.readable
    manager.alerts.clear()
    await team.slack.click(OPERATOR, card, "Approve")

    await thread.shows("Resolved.")


async def test_one_hosts_alert_is_not_anothers(team, hosts):
    manager, _ = hosts
    manager.alerts += [on_host("HostOutOfDiskSpace", "app-01"), on_host("HostOutOfMemory", "app-02")]
    await team.start()

    note = await (await team.command("/triage HostOutOfMemory", channel=OPS)).shows("Handing over")
    assert "Still failing: HostOutOfMemory on app-02" in note.readable
    assert "HostOutOfDiskSpace" not in note.readable.partition("Still failing")[2]


@pytest.mark.parametrize("job", ["node", "node-exporter"])
async def test_a_host_stands_for_its_containers_and_its_alerts(team, hosts, job):
    manager, _ = hosts
    manager.alerts.append(Alert(on_host("HostOutOfMemory", "app-02").labels | {"job": job}))
    await team.start()
    thread = await team.command("/triage app-02", channel=OPS)

    assert "shop-redis-1 on app-02" in (await thread.card()).readable
    assert "no link" not in thread.text


@pytest.mark.parametrize(("cluster", "has_card"), [("prod", True), ("staging", False), ("eu-1", True)])
async def test_an_alerts_cluster_is_the_system_of_that_name(team, shop, cluster, has_card):
    labels = {"alertname": "Errors", "service": "checkout", "cluster": cluster}
    async with (
        SimulatedAlertmanager([Alert(labels)]).serving() as manager,
        SimulatedDocker().serving() as host,
    ):
        host.run("checkout")
        team.settings["systems"] |= {
            "alertmanager": manager.settings,
            "staging": {"kind": "docker"} | host.settings,
        }
        thread = await alerted(team, manager)

        await thread.shows("Attempt 1" if has_card else "I took this to be about the checkout on staging")


async def test_a_host_is_known_by_its_address_too():
    urls = {
        "a": "tcp://10.0.0.5:2376",
        "b": "tcp://10.0.0.6:1",
        "c": "tcp://10.0.0.6:2",
        "d": "tcp://localhost:1",
    }
    fleet = Fleet({name: Named(DOCKER, DOCKER.settings(url=url)) for name, url in urls.items()})
    links = fleet.within(Access())

    found = [on_systems([Site(host)], links) for host in ("10.0.0.5", "10.0.0.6", "localhost")]
    assert found == [(Site("a"),), (Site(),), (Site(),)]
    await fleet.close()


@pytest.mark.parametrize("copies_labels", [True, False])
async def test_a_named_host_leaves_out_the_alert_on_another(team, hosts, copies_labels):
    manager, _ = hosts
    manager.alerts.append(on_redis("app-02", copies_labels=copies_labels))
    await team.start()

    await (await team.command("/triage redis on app-01", channel=OPS)).shows("I see no fault in redis")


async def test_a_system_that_does_not_run_a_service_rules_none_out(team, shop):
    async with SimulatedDocker().serving() as host:
        host.run("legacy", health="unhealthy")
        team.settings["systems"]["docker"] = host.settings
        await team.start()
        thread = await team.command("/triage legacy is down in prod", channel=OPS)

        assert "Restart container legacy" in (await thread.card()).readable


async def test_a_cluster_that_only_alertmanager_sees_counts(team, hosts):
    manager, _ = hosts
    labels = {"alertname": "Errors", "service": "redis"}
    manager.alerts.append(Alert(labels | {"cluster": "app-01"}))
    async with SimulatedPrometheus().serving() as prometheus:
        prometheus.alerts.append(Alert(labels))
        team.settings["systems"]["prometheus"] = prometheus.settings
        await team.start()

        thread = await team.command("/triage Errors", channel=OPS)
        await thread.shows("I took this to be about the redis on app-01")


@pytest.mark.parametrize("joins", ["api on app-01", "redis on app-02"])
@pytest.mark.parametrize("is_typed", [False, True])
async def test_an_alert_that_joins_can_be_triaged_alone(team, hosts, joins, is_typed):
    manager, first = hosts
    service, host = joins.split(" on ")
    first.containers["shop-redis-1"].health = "unhealthy"
    first.run("shop-api-1", labels=LABELS | {"com.docker.compose.service": "api"}, health="unhealthy")
    manager.alerts.append(on_redis("app-01"))
    thread = await alerted(team, manager, triage=False)
    manager.alerts.append(Alert(on_redis(host).labels | {SERVICE: service, "name": f"shop-{service}-1"}))
    await manager.notify(f"{team.url}/alerts", TOKEN)

    reply = await thread.shows("Now firing too")
    title = f"ContainerHighCpu on {service} in shop on {host}"
    await (
        thread.reply(f"triage: {title}") if is_typed else team.slack.click(OPERATOR, reply, f"Triage {title}")
    )
    assert f"Restart container shop-{service}-1 on {host}" in (await thread.card()).readable


@pytest.mark.parametrize("how", ["clears", "is silenced"])
async def test_the_same_alert_on_another_host_does_not_hold_up_resolved(team, hosts, how):
    manager, first = hosts
    first.containers["shop-redis-1"].health = "unhealthy"
    manager.alerts.append(on_redis("app-01"))
    thread = await alerted(team, manager)
    await thread.shows("this needs an operator")
    manager.alerts.append(on_redis("app-02"))
    if how == "clears":
        del manager.alerts[0]
    else:
        asked = await team.command("/ops silence ContainerHighCpu instance=app-01:8080 for 1h", channel=OPS)
        await team.slack.click(OPERATOR, await asked.card(), "Approve")
        await asked.shows("applied")

    assert await outcome(team, thread) == ("Resolved" if how == "clears" else "Handing over")
    assert ("(redis in shop on app-01) has stayed clear" in thread.text) == (how == "clears")


async def test_triage_again_keeps_to_its_own_alert_after_another_has_joined(team, hosts):
    manager, _ = hosts
    manager.alerts.append(on_redis("app-01"))
    thread = await alerted(team, manager)
    note = await thread.shows("Handing over")
    manager.alerts.append(on_redis("app-02"))
    await manager.notify(f"{team.url}/alerts", TOKEN)
    await thread.shows("Now firing too")
    await team.slack.click(OPERATOR, note, "Triage again")

    await team.slack.wait_for(lambda: thread.text.count("Handing over") == 2)
    assert "Attempt 1" not in thread.text


async def test_a_services_own_target_tells_its_host(team, hosts):
    manager, _ = hosts
    manager.alerts.append(Alert({"alertname": "TargetMissing", "job": "redis", "instance": "app-01:8000"}))

    await (await alerted(team, manager)).shows("I took this to be about the redis on app-01")


async def outcome(team, thread, meanwhile=lambda: None):
    card = await thread.shows("this needs an operator")
    meanwhile()
    await team.slack.click(OPERATOR, card, "Approve")
    return (await team.slack.wait_for(lambda: re.search("Resolved|Handing over", thread.text), 40))[0]


async def test_a_cluster_that_does_not_run_a_service_hides_no_alert_on_it(team, hosts):
    manager, first = hosts
    first.run("legacy", health="unhealthy")
    labels = {"alertname": "Errors", "service": "legacy", "severity": "critical", "cluster": "app-02"}
    manager.alerts.append(Alert(labels))
    await team.start()

    assert await outcome(team, await team.command("/triage legacy on app-01", channel=OPS)) == "Handing over"


async def test_a_storm_does_not_hide_the_alert_of_a_host_with_a_long_name(team, hosts):
    manager, _ = hosts
    manager.alerts.append(on_redis("app-02.example.com"))
    storm = [Alert({"alertname": f"Other{n}", "severity": "critical"}) for n in range(FINDINGS_KEPT + 5)]
    thread = await alerted(team, manager)

    assert await outcome(team, thread, lambda: manager.alerts.extend(storm)) == "Handing over"


async def test_a_silence_is_no_end_where_prometheus_covers_only_another_host(team, hosts):
    manager, _ = hosts
    manager.alerts += [on_redis("app-02"), on_redis("app-01")]
    async with SimulatedPrometheus().serving() as prometheus:
        prometheus.alerts.append(on_redis("app-01"))
        team.settings["systems"]["prometheus"] = prometheus.settings
        await team.start()
        thread = await team.command("/triage ContainerHighCpu on redis on app-02", channel=OPS)
        await thread.card()
        asked = await team.command("/ops silence ContainerHighCpu for 1h", channel=OPS)
        await team.slack.click(OPERATOR, await asked.card(), "Approve")
        await asked.shows("applied")

        assert await outcome(team, thread) == "Handing over"


@pytest.mark.parametrize(("down", "ending"), [("app-01", "Resolved"), ("app-02", "Handing over")])
async def test_only_its_own_hosts_target_holds_up_resolved(team, hosts, down, ending):
    manager, _ = hosts
    manager.alerts.append(Alert({"alertname": "TargetMissing", "job": "redis", "instance": "app-02:8000"}))

    def targets(down):
        return [Target("redis", f"{host}:8000", "refused" * (host == down)) for host in ("app-01", "app-02")]

    async with SimulatedPrometheus().serving() as prometheus:
        prometheus.targets[:] = targets("app-02")
        team.settings["systems"]["prometheus"] = prometheus.settings

        def meanwhile():
            manager.alerts.clear()
            prometheus.targets[:] = targets(down)

        assert await outcome(team, await alerted(team, manager), meanwhile) == ending


async def test_an_exporter_does_not_tell_where_its_database_runs(team, hosts):
    manager, _ = hosts
    manager.alerts.append(Alert({"alertname": "RedisDown", "job": "redis", "instance": "app-01:9121"}))

    await (await alerted(team, manager)).shows("Attempt 1 of 3: Restart container shop-redis-1 on app-02")


async def test_what_was_seen_before_on_another_host_says_so(team, hosts):
    manager, _ = hosts
    manager.alerts.append(on_redis("app-01"))
    await (await alerted(team, manager)).shows("Handing over")
    manager.alerts[:] = [on_redis("app-02")]

    await (await team.command("/triage redis on app-02", channel=OPS)).shows("Seen before in shop on app-01:")


async def test_a_group_is_not_taken_for_the_node_of_one_of_its_alerts(team, hosts):
    manager, _ = hosts
    down = on_host("InstanceDown", "vm1")
    manager.alerts += [down, Alert(down.labels | {"job": "redis", "instance": "vm1:8000"})]

    await (await alerted(team, manager)).shows("Attempt 1 of 3: Restart container shop-redis-1 on app-02")


@pytest.mark.parametrize(("is_over", "recalled"), [(True, "was resolved, and tried"), (False, "tried")])
async def test_a_change_on_another_host_is_recalled(team, hosts, is_over, recalled):
    manager, first = hosts
    first.containers["shop-redis-1"].health = "unhealthy"
    manager.alerts.append(on_redis("app-01"))
    await outcome(team, await alerted(team, manager), lambda: is_over and manager.alerts.clear())
    manager.alerts[:] = [on_redis("app-02")]

    said = await (await team.command("/triage redis on app-02", channel=OPS)).shows("Seen before")
    change = "this there: Restart container shop-redis-1 on app-01."
    assert f"That triage {recalled} {change}" in said.readable
    assert "not by the triage" not in said.readable


async def test_a_change_for_another_fault_gets_no_credit(team, hosts):
    _, first = hosts
    first.run("worker", health="unhealthy")
    await team.start()
    thread = await team.command("/triage", channel=OPS)
    await thread.shows("Attempt 1 of 3: Restart container worker")
    await team.slack.click(OPERATOR, await thread.card(), "Approve")
    await thread.shows("Attempt 2 of 3")

    said = await (await team.command("/triage redis", channel=OPS)).shows("Seen before")
    assert "tried a change only to something else: Restart container worker" in said.readable
