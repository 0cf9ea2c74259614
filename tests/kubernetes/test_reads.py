from datetime import timedelta

import pytest

from agents.errors import Mistake, Refused, WhichOne
from agents.ops import shown
from agents.ops.systems.kubernetes import KUBERNETES, api
from agents.ops.systems.kubernetes.logs import logs
from agents.ops.systems.kubernetes.reads import deployments, events, history, pods
from bot.demo.shop.kubernetes.store import timestamp
from tests.kubernetes.support import call, column, pod_set


async def test_the_worst_comes_first(cluster, k8s):
    await cluster.deploy("api", "api:1", replicas=1)
    await cluster.deploy("web", "web:crash", replicas=2)
    listed = await deployments(k8s)
    assert listed.summary == "2 deployments, 1 not healthy"
    assert listed.shown.rows == (
        (f"{cluster.namespace}/web", "0/2", "CrashLoopBackOff (Error, exit code 1)", 1, "web:crash"),
        (f"{cluster.namespace}/api", "1/1", "healthy", 1, "api:1"),
    )
    for everything in ("", cluster.namespace, f"{cluster.namespace}/"):
        assert column(await pods(k8s, everything), "status") == [*["CrashLoopBackOff"] * 2, "Running"]
    [pod] = column(await pods(k8s, "api"), "pod")
    assert column(await pods(k8s, pod), "pod") == [pod]
    assert (await logs(k8s, "web")).facts["status"] == "CrashLoopBackOff"
    assert (await logs(k8s, pod)).facts["container"] == "api"
    assert await cluster.reads_of_secrets() == []


async def test_a_long_list_is_paged_and_cut_with_its_exact_total(cluster, k8s, monkeypatch):
    monkeypatch.setattr(api, "PAGE_SIZE", 2)
    monkeypatch.setattr(shown, "MAX_ROWS", 3)
    await cluster.deploy("api", "api:1", replicas=6)
    await cluster.deploy("web", "web:crash", replicas=1)
    listed = await pods(k8s)
    assert listed.shown.total_rows == 7
    assert column(listed, "status") == ["CrashLoopBackOff", "Running", "Running"]


async def test_a_deployments_events_include_its_pods_and_not_its_namesakes(cluster, k8s):
    for name in ("web", "web-admin"):
        await cluster.deploy(name, "web:1", replicas=1)
        [pod] = await cluster.items("pods", name)
        about = {"kind": "Pod", "namespace": cluster.namespace, "name": pod["metadata"]["name"]}
        event = {
            "metadata": {"name": name},
            "involvedObject": about,
            "type": "Warning",
            "message": f"of {name}",
        }
        await cluster.create("events", event)
    listed = await events(k8s, "web")
    assert column(listed, "message")[0] == "of web"
    assert "web-admin" not in str(listed.shown.rows)
    assert "of web-admin" in column(await events(k8s, about["name"]), "message")
    assert (await events(k8s)).summary.endswith("2 warnings")


async def test_a_bare_name_must_be_unique_among_the_allowed_namespaces(cluster, k8s, connect):
    other = await cluster.neighbour()
    await cluster.deploy("web", "web:1", replicas=0)
    await other.deploy("web", "web:2", replicas=0)
    assert column(await history(k8s, "web"), "image") == ["web:1"]
    both = connect(cluster.settings | {"namespaces": [cluster.namespace, other.namespace]})
    with pytest.raises(WhichOne, match=f"web is in 2 namespaces.*{other.namespace}/web"):
        await history(both, "web")
    for tool in (pods, events, logs, history):
        with pytest.raises(Refused, match="is not allowed"):
            await tool(k8s, f"{other.namespace}/web")
    with pytest.raises(Refused, match="is not allowed"):
        await deployments(k8s, other.namespace)
    with pytest.raises(Mistake, match="There is no"):
        await pods(k8s, other.namespace)


async def test_with_no_allowed_list_every_namespace_is_read(cluster, connect):
    k8s = connect({"kubeconfig": cluster.kubeconfig})
    await cluster.deploy(f"{cluster.namespace}-web", "web:1", replicas=1)
    with pytest.raises(Refused, match=r"may not list deployments in all namespaces.*`namespaces`"):
        await deployments(k8s)
    async with cluster.cluster_wide_role():
        assert (await pods(k8s, f"{cluster.namespace}-web")).summary == "1 pod"
        assert (await pods(k8s, cluster.namespace)).summary == "1 pod"


async def test_a_wrong_name_gets_the_nearest_and_a_malformed_one_is_never_sent(cluster, k8s):
    await cluster.deploy("checkout", "checkout:1", replicas=0)
    for tool in (pods, events, logs, history):
        with pytest.raises(Mistake, match="Did you mean checkout"):
            await tool(k8s, f"{cluster.namespace}/chekout")
    with pytest.raises(Mistake, match="has no pods"):
        await logs(k8s, "checkout")
    for name in (
        "../secrets",
        f"{cluster.namespace}/../secrets/x",
        "a?watch=1",
        "a,b=c",
        "a%2Fb",
        "a\nb",
        "é",
    ):
        for tool in (deployments, pods, logs, history):
            with pytest.raises(Mistake, match="That is not a"):
                await tool(k8s, name)
    assert await cluster.reads_of_secrets() == []


async def test_the_audit_log_would_show_a_request_for_secrets(cluster, k8s):
    await k8s.api.http.get(f"/api/v1/namespaces/{cluster.namespace}/secrets")
    assert len(await cluster.reads_of_secrets()) == 1


async def test_a_log_is_cut_to_its_newest_whole_lines(simulation, simulated_cluster, connect):
    k8s = connect(simulated_cluster.settings)
    await simulated_cluster.deploy("web", "web:1")
    written = [f"{number} {'한' * 100}" for number in range(1000)]
    simulation.kubelet.log_of = lambda image, until: written
    assert (await logs(k8s, "web", lines=2)).shown.text.splitlines() == written[-2:]
    read = await logs(k8s, "web", lines=10**9)
    kept = read.shown.text.splitlines()
    assert kept == written[-len(kept) :]
    assert len(read.shown.text.encode()) <= shown.MAX_LOG_BYTES
    assert read.summary.endswith(", any older left out")
    assert f"{400 - len(kept)} older left out" in (await logs(k8s, "web", lines=400)).summary

    written[:] = [f"{'x' * 975} postgres://app:hunter2hunter2@db"]
    assert "hunter" not in (await logs(k8s, "web")).shown.text
    with pytest.raises(Mistake, match="as it has not restarted"):
        await logs(k8s, "web", previous=True)


async def test_a_pod_that_never_started_has_no_log_and_says_why(simulated_cluster, connect):
    k8s = connect(simulated_cluster.settings)
    for fate, state in {"unpullable": "ImagePullBackOff", "unschedulable": "Unschedulable"}.items():
        await simulated_cluster.deploy(fate, f"web:{fate}")
        with pytest.raises(Mistake, match=rf"has not started \({state}\).*`events "):
            await logs(k8s, fate)


async def test_a_log_can_be_narrowed_by_time_and_by_text(simulation, simulated_cluster, connect):
    k8s = connect(simulated_cluster.settings)
    await simulated_cluster.deploy("web", "web:crash")
    said = {60: "Timeout long ago", 5: "TIMEOUT lately", 1: "all well"}
    simulation.kubelet.log_of = lambda image, until: [
        f"{timestamp(until - timedelta(minutes=minutes))} {words}" for minutes, words in said.items()
    ]

    async def read(options):
        evidence = await call(k8s, KUBERNETES.shortcut(f"logs web {options}"))
        return [line[21:] for line in evidence.shown.text.splitlines()]

    assert await read("since 10m") == ["TIMEOUT lately", "all well"]
    assert await read("grep timeout last 1") == ["TIMEOUT lately"]
    assert await read('previous grep "long ago"') == ["Timeout long ago"]
    with pytest.raises(Mistake, match="a number and a unit"):
        await logs(k8s, "web", since="yesterday")


async def test_a_statefulset_is_found_by_name(cluster, k8s):
    await pod_set(cluster, "statefulsets", "postgres", wanted=2, images=["db:1", "db:oom"])
    for name in ("postgres-1", "postgres-backup-1"):
        about = {"kind": "Pod", "namespace": cluster.namespace, "name": name}
        await cluster.create("events", {"metadata": {"name": name}, "involvedObject": about, "message": name})
    assert column(await pods(k8s, "postgres"), "last exit") == ["OOMKilled, exit code 137", ""]
    assert (await logs(k8s, "postgres", since="1h")).facts["pod"].endswith("/postgres-1")
    messages = column(await events(k8s, "postgres"), "message")
    assert [each for each in messages if each.startswith("postgres")] == ["postgres-1"]
    with pytest.raises(WhichOne) as raised:
        await logs(k8s, f"{cluster.namespace}/postgers")
    assert (raised.value.word, raised.value.options) == ("postgers", ["postgres"])


@pytest.mark.parametrize("image", ["web:unschedulable", "web:unready"])
async def test_a_rollout_that_waits_for_a_new_pod_does_not_blame_the_old_one(cluster, k8s, image):
    await cluster.deploy("web", "web:1", replicas=1)
    await cluster.deploy("web", image, replicas=1)
    assert column(await deployments(k8s), "status") == ["1 new pod not ready"]


async def test_a_log_with_less_than_was_asked_for_says_so(simulation, simulated_cluster, connect):
    await simulated_cluster.deploy("web", "web:1", replicas=1)
    k8s = connect(simulated_cluster.settings)
    simulation.kubelet.log_of = lambda *_: ["fine"] * 600

    async def summary(options):
        return (await call(k8s, KUBERNETES.shortcut(f"logs web {options}"))).summary

    assert (await summary("since 1h")).endswith("1h, any older left out (`last 500` reads more)")
    for options in ("since 1h last 500", "last 2000"):
        assert (await summary(options)).endswith(", any older left out")
    assert "left out" not in await summary("last 20")
    assert (await summary("since 1h grep fine")).endswith("searched, 550 older left out")
    simulation.kubelet.log_of = lambda *_: ["fine"] * 49
    assert "left out" not in await summary("since 1h")
