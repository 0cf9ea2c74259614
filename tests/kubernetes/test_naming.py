"""Names that are no Deployment's."""

import pytest

from agents.errors import Mistake, Refused, WhichOne
from agents.ops.systems.kubernetes.changes import restart, rollback, scale
from agents.ops.systems.kubernetes.check import check
from agents.ops.systems.kubernetes.logs import logs
from agents.ops.systems.kubernetes.permissions import permissions
from agents.ops.systems.kubernetes.reads import deployments, events, pods, workloads
from agents.ops.systems.kubernetes.shortcuts import shortcut
from bot.demo.shop.kubernetes.scene import deployment
from tests.clusters import eventually
from tests.kubernetes.support import call, column, pod_set
from tests.team import OPERATOR


async def run_of(cluster, job, image):
    """A Job's pod. No controller runs for Jobs."""
    pod = deployment(job, image, 1, {}, {})["spec"]["template"]
    owner = {"apiVersion": "batch/v1", "kind": "Job", "name": job, "uid": job, "controller": True}
    pod["metadata"] |= {"name": f"{job}-x7k2p", "ownerReferences": [owner]}
    await cluster.create("pods", pod)

    async def started():
        return all(each["status"].get("conditions") for each in await cluster.items("pods", job))

    await eventually(started)


async def test_a_job_or_a_cronjob_is_read_through_its_pods(simulated_cluster, connect):
    cluster, k8s = simulated_cluster, connect(simulated_cluster.settings)
    await run_of(cluster, "settle-29310000", "settle:crash")
    await run_of(cluster, "settle-29311440", "settle:1")
    assert "settle-29311440-x7k2p" in (await logs(k8s, "settle")).summary
    assert "settle-29310000-x7k2p" in (await logs(k8s, "settle-29310000")).summary
    assert (await pods(k8s, "settle")).summary == "2 pods, 1 not ready"
    assert len(set(column(await events(k8s, "settle"), "object"))) == 2
    for typed, meant in [("set", "settle"), ("setle", "settle"), ("settle-29311", "settle-29311440-x7k2p")]:
        with pytest.raises(WhichOne) as unknown:
            await logs(k8s, typed)
        assert list(unknown.value.options) == [meant]
    with pytest.raises(WhichOne, match="settle is a CronJob"):
        await restart(k8s, "settle")


@pytest.mark.parametrize("job", ["migrate-20240101", "migrate-4711", "migrate-1735689600"])
async def test_a_job_with_a_date_or_a_number_in_its_name_is_no_cronjobs(simulated_cluster, connect, job):
    k8s = connect(simulated_cluster.settings)
    await run_of(simulated_cluster, job, "migrate:crash")
    assert (await check(k8s))[0].summary.startswith(f"{job} (Job): ")
    with pytest.raises(WhichOne) as unknown:
        await logs(k8s, "migrate")
    assert list(unknown.value.options) == [job]


async def test_what_cannot_be_changed_is_called_what_it_is(cluster, k8s):
    await pod_set(cluster, "statefulsets", "postgres", wanted=1, images=["postgres:17"])
    await cluster.deploy("web", "web:1", replicas=1)
    [pod] = await cluster.items("pods", "web")
    for planning, message in [
        (lambda: restart(k8s, "postgres"), "is a StatefulSet.* rollout restart statefulset/postgres"),
        (lambda: scale(k8s, "postgres", 3), "scale --replicas=3 statefulset/postgres"),
        (lambda: rollback(k8s, "postgres", 2), "rollout undo --to-revision=2 statefulset/postgres"),
        (lambda: restart(k8s, "postgres-0"), "is a pod"),
        (lambda: restart(k8s, pod["metadata"]["name"]), f"Did you mean {cluster.namespace}/web"),
    ]:
        with pytest.raises(WhichOne, match=message):
            await planning()


async def test_under_a_cluster_role_a_namespace_with_nothing_in_it_may_be_misspelt(cluster, connect):
    await cluster.deploy("web", "web:1", replicas=0)
    k8s = connect(cluster.settings | {"namespaces": [cluster.namespace, "serach"]})
    async with cluster.cluster_wide_role():
        [gap] = (await permissions(k8s)).gaps
    assert (gap.summary, gap.vital) == ("finds no Deployment or pod in serach", False)
    assert "spelling" in gap.advice


async def test_a_namespace_with_no_rights_at_all_may_be_misspelt(cluster, connect):
    k8s = connect(cluster.settings | {"namespaces": [cluster.namespace, "serach"]})
    [gap] = [each for each in (await permissions(k8s)).gaps if each.vital]
    assert "nothing in serach, which may not exist" in gap.advice


async def test_a_pod_that_has_been_replaced_leads_to_its_workload(cluster, k8s):
    for name in ("web", "web-api"):
        await cluster.deploy(name, "web:1", replicas=0)
    for tool in (logs, pods, events, restart):
        with pytest.raises(WhichOne, match=r"Did you mean web-api\?") as unknown:
            await tool(k8s, "web-api-7d9f8b6c5-x7k2p")
        assert list(unknown.value.options) == ["web-api"]


async def test_a_namespace_with_no_deployment_or_pod_is_not_denied(cluster, connect):
    k8s, other = connect({"kubeconfig": cluster.kubeconfig}), await cluster.neighbour()
    about = {"kind": "Job", "namespace": other.namespace, "name": "migrate"}
    async with cluster.cluster_wide_role():
        with pytest.raises(WhichOne, match=f"nothing in namespace {cluster.namespace}, which may not exist"):
            await pods(k8s, f"{cluster.namespace}/")
        spec = deployment("db", "db:1", 1, {}, {})["spec"]
        await cluster.create("statefulsets", {"metadata": {"name": "db"}, "spec": spec})
        assert (await pods(k8s, cluster.namespace)).summary == "0 pods"
        await other.create("events", {"metadata": {"name": "e"}, "type": "Warning", "involvedObject": about})
        assert (await events(k8s, f"{other.namespace}/")).summary == "1 event, 1 warning"


async def test_a_misspelt_namespace_is_not_shown_as_one_that_runs_nothing(cluster, connect):
    k8s, other = connect({"kubeconfig": cluster.kubeconfig}), await cluster.neighbour()
    await pod_set(cluster, "statefulsets", "db", wanted=1, images=["db:1"])
    assert (await deployments(k8s, other.namespace)).summary == "0 deployments"  # it can see no others
    async with cluster.cluster_wide_role():
        assert (await deployments(k8s, cluster.namespace)).summary == "0 deployments"
        for tool in (deployments, workloads):
            with pytest.raises(WhichOne, match="which may not exist") as unknown:
                await tool(k8s, cluster.namespace[:-1])
            assert unknown.value.options[0] == cluster.namespace
        with pytest.raises(WhichOne, match=f"no workload, pod or non-empty namespace {other.namespace}"):
            await pods(k8s, other.namespace)


async def test_a_namespace_that_is_not_allowed_is_not_denied(simulated_cluster, connect):
    for tool in (pods, events):
        with pytest.raises(Refused, match="kube-system is not allowed"):
            await tool(connect(simulated_cluster.settings), "kube-system/")
        with pytest.raises(WhichOne, match="no workload, pod or allowed namespace kube-system"):
            await tool(connect(simulated_cluster.settings), "kube-system")


@pytest.mark.parametrize("listed", [True, False], ids=["listed namespaces", "all namespaces"])
async def test_in_means_a_namespace_before_a_workload_of_its_name(cluster, connect, listed):
    name, webhook = cluster.namespace, f"{cluster.namespace}-webhook"
    await cluster.deploy(name, "web:1", replicas=1)
    await cluster.deploy(webhook, "web:crash", replicas=1)
    k8s = connect(cluster.settings if listed else {"kubeconfig": cluster.kubeconfig})
    async with cluster.cluster_wide_role():
        for typed, title in [
            (f"pods in {name}", f"Pods in {name}"),
            (f"show events in {name}", f"Events in {name}"),
            (f"pods in {webhook}", f"Pods of {name}/{webhook}"),
            (f"pods {name}", f"Pods of {name}/{name}"),
            (f"pods in deployment {name}", f"Pods of {name}/{name}"),
            (f"pods in {name} deployment", f"Pods of {name}/{name}"),
            (f"pods in {name} -n {name}", f"Pods of {name}/{name}"),
        ]:
            assert (await call(k8s, shortcut(typed))).shown.title == title
        assert (await call(k8s, shortcut(f"pods in {name}"))).summary == "2 pods, 1 not ready"


@pytest.mark.parametrize("listed", [True, False], ids=["listed namespaces", "all namespaces"])
async def test_a_kind_before_a_name_is_not_taken_for_a_namespace(cluster, connect, listed):
    await cluster.deploy(name := cluster.namespace, "web:1", replicas=1)  # no other namespace has it
    k8s = connect(cluster.settings if listed else {"kubeconfig": cluster.kubeconfig})
    async with cluster.cluster_wide_role():
        assert (await call(k8s, shortcut(f"restart deploy/{name}"))).target == f"{name}/{name}"
        assert f"{name}/{name}-" in (await call(k8s, shortcut(f"logs deploy/{name}"))).summary
        assert (await call(k8s, shortcut(f"pods deploy/{name}"))).summary == "1 pod"
        with pytest.raises(Mistake, match="only for Deployments"):
            await call(k8s, shortcut(f"restart sts/{name}"))


async def test_a_namespace_may_be_named_like_a_kind(simulated_cluster, connect):
    await simulated_cluster.deploy("web", "web:1", replicas=1)
    simulated_cluster.namespace, first = "jobs", simulated_cluster.namespace
    await simulated_cluster.prepare()
    await simulated_cluster.deploy("web", "web:1", replicas=1)
    k8s = connect(simulated_cluster.settings | {"namespaces": [first, "jobs"]})
    assert (await call(k8s, shortcut("restart jobs/web"))).target == "jobs/web"
    assert (await call(k8s, shortcut("restart deploy/web -n jobs"))).target == "jobs/web"
    with pytest.raises(Refused, match="Namespace ds is not allowed"):
        await call(connect(simulated_cluster.settings), shortcut("logs web -n ds"))


async def test_the_button_for_a_name_in_two_namespaces_works_however_it_was_asked(team, simulated_cluster):
    both = [simulated_cluster, await simulated_cluster.neighbour()]
    for each in both:
        await each.deploy("web", "web:1", replicas=1)
    places = {"kind": "kubernetes", "namespaces": [each.namespace for each in both]}
    await team.start(systems={"prod": simulated_cluster.settings | places})
    meant = f"{simulated_cluster.namespace}/web"
    for form, answer in [
        ("kubectl rollout restart deploy/{}", "Restart deployment {}"),
        ("kubectl scale deploy {} --replicas=3", "Scale deployment {}"),
        ("kubectl rollout status deploy/{}", "Pods of {}"),
        ("kubectl logs {}", "from {}-"),
        ("history deploy/{}", "Revisions of {}"),
    ]:
        thread = await team.command(f"/ops {form.format('web')}", OPERATOR)
        await team.slack.click(OPERATOR, await thread.shows("is in 2 namespaces"), form.format(meant))
        await thread.shows(answer.format(meant), timeout=5)


async def test_a_deployment_does_not_hide_another_namespaces_statefulset(cluster, connect):
    other = await cluster.neighbour()
    await other.deploy("redis", "redis:7", replicas=1)
    await pod_set(cluster, "statefulsets", "redis", wanted=1, images=["redis:oom"])
    k8s = connect(cluster.settings | {"namespaces": [cluster.namespace, other.namespace]})
    for said in ("pods redis", "events redis", "kubectl logs sts/redis", "kubectl describe sts redis"):
        with pytest.raises(WhichOne) as asked:
            await call(k8s, shortcut(said))
        assert set(asked.value.options) == {f"{each.namespace}/redis" for each in (cluster, other)}
    chosen = await call(k8s, shortcut(f"kubectl describe sts {cluster.namespace}/redis"))
    assert column(chosen, "pod") == [f"{cluster.namespace}/redis-0"]


async def test_a_job_whose_pods_are_gone_is_not_just_denied(cluster, k8s):
    await cluster.deploy("web", "web:1")
    for tool, target in ((logs, "job/web-migrate"), (events, "cronjob/nightly"), (pods, "nightly")):
        with pytest.raises(WhichOne, match="Job or CronJob only while it has pods"):
            await tool(k8s, target)
    with pytest.raises(WhichOne, match=r"Did you mean web\?$"):
        await logs(k8s, "webb")
