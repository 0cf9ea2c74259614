import stat

import aiohttp
import pytest

from agents.ops.systems.kubernetes import KUBERNETES
from agents.ops.systems.kubernetes.changes import restart, rollback
from agents.ops.systems.kubernetes.reads import deployments, events, history, logs, pods
from bot.demo.shop import Shop
from tests.kubernetes.support import call, carry_out, column, shown


@pytest.fixture
async def shop(tmp_path):
    shop = Shop(pod_start=0)
    async with shop.serving(tmp_path):
        yield shop


@pytest.fixture
def k8s(shop, connect):
    return connect({"kubeconfig": shop.kubeconfig})


async def test_checkout_has_been_crashing_for_twelve_minutes(k8s):
    listed = await deployments(k8s)
    crashing = "CrashLoopBackOff (Error, exit code 1)"
    assert listed.shown.rows[0] == ("shop/checkout", "0/3", crashing, 7, "checkout:2.4.1")
    assert set(column(listed, "status")[1:]) == {"healthy"}
    assert column(await pods(k8s, "checkout"), "age") == ["12 min"] * 3
    assert column(await events(k8s, "checkout"), "reason")[:3] == ["BackOff"] * 3
    assert column(await history(k8s, "checkout"), "revision") == [7, 6, 5, 4, 3, 2, 1]
    assert "PAYMENTS_ENDPOINT" in (await logs(k8s, "checkout", previous=True)).shown.text


async def test_a_restart_does_not_help_and_a_rollback_does(k8s):
    assert (await carry_out(k8s, await restart(k8s, "checkout"))).progress == "failing"
    plan = await rollback(k8s, "checkout")
    assert shown(plan)["revision"] == ("8", "6")
    assert shown(plan)["image"] == ("checkout:2.4.1", "checkout:2.4.0")
    result = await carry_out(k8s, plan)
    assert (result.progress, result.summary) == ("healthy", "3 of 3 ready")


async def test_old_crashing_pods_do_not_fail_a_rollback_that_is_underway(shop, k8s):
    shop.cluster.kubelet.pod_start = 600
    plan = await rollback(k8s, "checkout")
    await k8s.apply(plan)
    while shop.cluster.step():
        pass
    assert "CrashLoopBackOff" in column(await pods(k8s, "checkout"), "status")
    assert (await k8s.observe(plan)).progress == "underway"


async def test_only_the_holder_of_the_private_kubeconfig_is_served(shop):
    assert stat.S_IMODE(shop.kubeconfig.stat().st_mode) == 0o600
    async with aiohttp.ClientSession() as http, http.get(f"{shop.cluster.url}/api/v1/pods") as response:
        assert response.status == 401


@pytest.mark.parametrize("example", KUBERNETES.examples)
async def test_the_examples_run(k8s, example):
    assert (await call(k8s, KUBERNETES.shortcut(example))).shown.rows
