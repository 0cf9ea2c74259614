"""A big cluster, a big log and a slow server."""

import asyncio
import contextlib
import tracemalloc

import pytest

from agents.errors import Mistake
from agents.ops.systems.kubernetes import api
from agents.ops.systems.kubernetes.check import check
from agents.ops.systems.kubernetes.logs import logs
from agents.ops.systems.kubernetes.reads import pods
from agents.ops.systems.kubernetes.shortcuts import shortcut
from tests.effort import in_full
from tests.kubernetes.support import call, column

MB = 2**20


@contextlib.contextmanager
def memory_under(limit):
    """The simulated server's share counts too."""
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < limit
    finally:
        tracemalloc.stop()


@in_full
async def test_five_thousand_pods_are_paged_and_not_kept_whole(simulation, simulated_cluster, connect):
    k8s, store = connect(simulated_cluster.settings), simulation.store
    await simulated_cluster.deploy("api", "api:1", replicas=1, env={"PADDING": "x" * 10_000})
    await simulated_cluster.deploy("web", "web:crash", replicas=1)
    simulation.step = lambda: False
    model = store.items("pods")[0]
    for number in range(4998):
        pod = model | {"metadata": model["metadata"] | {"name": f"api-{number}"}}
        store.create("pods", simulated_cluster.namespace, pod)["status"] = model["status"]
    with memory_under(25 * MB):  # their JSON is 55 MB
        listed = await pods(k8s)
    assert (listed.summary, column(listed, "status")[0]) == ("5,000 pods, 1 not ready", "CrashLoopBackOff")
    assert [finding.service for finding in await check(k8s)] == ["web"]


@in_full
async def test_a_fifty_megabyte_log_is_searched_as_it_streams(
    simulation, simulated_cluster, connect, monkeypatch
):
    # This is about memory, and tracing that is slow.
    monkeypatch.setattr(api, "LOG_TIME_LIMIT", 120)
    monkeypatch.setattr(api, "patience", lambda: 120)
    k8s = connect(simulated_cluster.settings)
    await simulated_cluster.deploy("web", "web:1", replicas=1)
    simulation.kubelet.log_of = lambda image, until: (f"order {n} {'x' * 1040}" for n in range(50_000))
    with memory_under(10 * MB):
        read = await logs(k8s, "web", containing="ORDER 7 ")
    assert read.shown.text.startswith("order 7 x")
    assert read.summary.endswith("of 50,000 searched")


async def test_an_endless_log_is_not_taken_for_an_outage(simulation, simulated_cluster, connect, monkeypatch):
    monkeypatch.setattr(api, "LOG_TIME_LIMIT", 0.1)
    await simulated_cluster.deploy("web", "web:1", replicas=1)
    simulation.kubelet.log_of = lambda image, until: iter(lambda: "again", None)
    with pytest.raises(Mistake, match="since 10m"):
        await logs(connect(simulated_cluster.settings), "web", containing="x")


@pytest.mark.parametrize(("image", "rounds"), [("web:1", [11]), ("web:crash", [11, 4])])
async def test_the_check_asks_side_by_side(simulated_cluster, connect, image, rounds):
    both = [simulated_cluster, await simulated_cluster.neighbour()]
    for each in both:
        await each.deploy("web", image)
    k8s = connect(simulated_cluster.settings | {"namespaces": [each.namespace for each in both]})
    # No request is sent until all those of its round are waiting.
    gates = [gate for size in rounds for gate in [asyncio.Barrier(size)] * size]
    k8s.api.http.event_hooks["request"].append(lambda request: gates.pop(0).wait())
    findings = await check(k8s)
    assert gates == []
    assert all(finding.evidence for finding in findings if finding.failing)


async def test_a_tail_before_a_pipe_is_all_that_is_searched(simulation, simulated_cluster, connect):
    await simulated_cluster.deploy("web", "web:1", replicas=1)
    simulation.kubelet.log_of = lambda *_: ["error: old", *["fine"] * 30, "error: new"]
    k8s = connect(simulated_cluster.settings)
    piped = await call(k8s, shortcut("kubectl logs web --tail 20 | grep error"))
    assert piped.shown.text == "error: new"
    assert piped.summary.endswith("of 20 searched")
    assert (await call(k8s, shortcut("logs web grep error last 20"))).shown.text == "error: old\nerror: new"
