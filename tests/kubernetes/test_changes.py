"""What a plan shows, and what applying it does."""

import re

import pytest

from agents.errors import Mistake, Refused
from agents.ops.systems.kubernetes.changes import restart, rollback, scale
from agents.ops.systems.kubernetes.reads import history
from agents.plans import Call
from bot.demo.shop.kubernetes.scene import deployment
from tests.clusters import Write
from tests.kubernetes.support import call, carry_out, column, shown

CONTAINER = "/spec/template/spec/containers/0"


async def test_scaling_is_previewed_then_written_once_and_can_be_undone(cluster, k8s):
    await cluster.deploy("web", "web:1", replicas=3)
    plan = await scale(k8s, "web", 5)
    assert (plan.system, plan.target, plan.risk) == ("prod", f"{cluster.namespace}/web", "confirm")
    assert (shown(plan), plan.warnings) == ({"replicas": ("3", "5")}, ())
    assert plan.call == Call(tool="scale", arguments={"target": plan.target, "replicas": 5})
    assert await cluster.writes() == []

    result = await carry_out(k8s, plan)
    assert (result.written, result.progress, result.summary) == (True, "healthy", "5 of 5 ready")
    assert await cluster.writes() == [Write("web", plan.digest)]

    undo = await call(k8s, plan.undo)
    assert undo.risk == "destructive"
    assert (await carry_out(k8s, undo)).summary == "3 of 3 ready"


async def test_a_restart_replaces_every_pod_and_has_no_undo(cluster, k8s):
    await cluster.deploy("web", "web:1")
    before = {pod["metadata"]["uid"] for pod in await cluster.items("pods")}
    plan = await restart(k8s, "web")
    assert list(shown(plan)) == ["revision", "restarted at"]
    assert re.fullmatch(r"[\d-]{10} [\d:]{8} UTC", shown(plan)["restarted at"][1])
    assert (shown(plan)["revision"], plan.undo) == (("1", "2"), None)
    assert (await carry_out(k8s, plan)).summary == "2 of 2 ready"
    assert not before & {pod["metadata"]["uid"] for pod in await cluster.items("pods")}


async def test_a_rollback_restores_the_whole_template_and_can_be_undone(cluster, k8s):
    await cluster.deploy(
        "web", "web:1", env={"MODE": "safe"}, annotations={"kubernetes.io/change-cause": "first"}
    )
    first = await cluster.get("web")
    await cluster.deploy(
        "web", "web:2", env={"CACHE": "on"}, annotations={"kubernetes.io/change-cause": "second"}
    )
    plan = await rollback(k8s, "web")
    assert shown(plan) == {
        "revision": ("2", "1"),
        "image": ("web:2", "web:1"),
        "env CACHE": ("on", "(none)"),
        "env MODE": ("(none)", "safe"),
    }
    assert (plan.risk, plan.call.arguments["revision"]) == ("destructive", 1)

    assert (await carry_out(k8s, plan)).progress == "healthy"
    restored = await cluster.get("web")
    assert restored["spec"] == first["spec"]
    assert restored["metadata"]["annotations"]["kubernetes.io/change-cause"] == "first"
    revisions = await history(k8s, "web")
    assert column(revisions, "revision") == [3, 2]
    assert column(revisions, "note") == ["rollback to revision 1", "second"]
    with pytest.raises(Mistake, match="already runs revision 1"):
        await call(k8s, plan.call)

    undo = await call(k8s, plan.undo)
    assert plan.warnings == ()
    for back in (undo, await rollback(k8s, "web")):
        assert back.warnings[0].startswith("Revision 2 was left by an earlier rollback")
    await carry_out(k8s, undo)
    assert await cluster.image("web") == "web:2"


async def test_a_rollback_skips_revisions_that_differ_only_by_a_restart(cluster, k8s):
    await cluster.deploy("web", "web:1", replicas=1)
    await carry_out(k8s, await restart(k8s, "web"))
    plan = await rollback(k8s, "web")
    assert (shown(plan)["revision"], plan.warnings) == (("2", "1"), ())
    await cluster.deploy("web", "web:2", replicas=1)
    await carry_out(k8s, await restart(k8s, "web"))
    assert shown(await rollback(k8s, "web"))["revision"] == ("4", "2")
    assert shown(await rollback(k8s, "web", revision=1))["revision"] == ("4", "1")


async def test_a_plan_holds_no_secret_and_a_rollback_restores_each_intact(cluster, k8s):
    env = {"DB_PASSWORD": "old-hunter2", "DB": "postgres://app:old-hunter2@db/shop"}
    await cluster.deploy("web", "web:1", replicas=1, env=env)
    await cluster.edit(
        "web",
        {
            f"{CONTAINER}/args": ["--password", "old-hunter2"],
            "/spec/template/metadata/annotations": {"note": "token=old-hunter2"},
        },
    )
    template = (await cluster.get("web"))["spec"]["template"]
    await cluster.deploy("web", "web:2", replicas=1, env={"DB_PASSWORD": "new-hunter2", "DB": "none"})
    await cluster.autoscale("web")
    plan = await rollback(k8s, "web")
    assert "hunter2" not in plan.model_dump_json()
    assert "[masked]" not in plan.model_dump_json()
    assert shown(plan)["env DB_PASSWORD"] == ("(hidden)", "(changes)")
    assert {"env DB", "args", "annotation note"} < shown(plan).keys()
    await k8s.apply(plan)
    assert (await cluster.get("web"))["spec"]["template"] == template
    assert await cluster.reads_of_secrets() == []


async def test_a_rollback_keeps_fields_that_no_client_model_knows(simulated_cluster, connect):
    cluster, k8s = simulated_cluster, connect(simulated_cluster.settings)
    await cluster.deploy("web", "web:1")
    await cluster.edit("web", {"/spec/template/spec/fromTheFuture": 1})
    await cluster.deploy("web", "web:2")
    await k8s.apply(await rollback(k8s, "web"))
    assert (await cluster.get("web"))["spec"]["template"]["spec"]["fromTheFuture"] == 1


async def test_what_cannot_be_planned_says_why(cluster, k8s):
    await cluster.deploy("web", "web:1")
    await cluster.deploy("idle", "idle:1", replicas=0)
    for planning, error, message in [
        (lambda: scale(k8s, "web", 2), Mistake, "already has 2 replicas"),
        (lambda: scale(k8s, "web", -1), Mistake, "cannot be negative"),
        (lambda: scale(k8s, "web", 51), Refused, "is 50.*max_replicas"),
        (lambda: scale(k8s, "web", 10**40), Refused, "is 50"),
        (lambda: rollback(k8s, "web"), Mistake, "no earlier revision"),
        (lambda: rollback(k8s, "web", 9), Mistake, "no such revision. It has: 1"),
        (lambda: restart(k8s, "idle"), Mistake, "no pods to restart"),
        (lambda: restart(k8s, "wbe"), Mistake, "Did you mean web?"),
        (lambda: restart(k8s, "kube-system/dns"), Refused, "kube-system is not allowed"),
    ]:
        with pytest.raises(error, match=message):
            await planning()


async def test_a_paused_deployment_can_only_be_resized(cluster, k8s):
    await cluster.deploy("web", "web:1")
    await cluster.edit("web", {"/spec/paused": True})
    for tool in (restart, rollback):
        with pytest.raises(Refused, match=r"is paused.*rollout resume"):
            await tool(k8s, "web")
    plan = await scale(k8s, "web", 3)
    assert "paused" in plan.warnings[0]
    assert (await carry_out(k8s, plan)).summary == "3 of 3 ready"


async def test_there_is_no_undo_to_a_size_over_the_ceiling(cluster, connect):
    await cluster.deploy("web", "web:1", replicas=3)
    assert (await scale(connect(cluster.settings | {"max_replicas": 2}), "web", 2)).undo is None


async def test_the_preview_warns_of_zero_and_of_an_autoscaler(cluster, k8s):
    await cluster.deploy("web", "web:1")
    await cluster.autoscale("other")
    assert (await scale(k8s, "web", 0)).warnings == ("This stops every pod: web will serve nothing.",)
    await cluster.autoscale("web")
    [warning] = (await scale(k8s, "web", 3)).warnings
    assert "autoscaler web owns the replicas (1 to 10) and will undo this" in warning
    assert (await restart(k8s, "web")).warnings == ()


async def test_a_scale_up_from_zero_is_said_to_start_the_autoscaler_again(cluster, k8s):
    await cluster.deploy("web", "web:1", replicas=0)
    await cluster.autoscale("web")
    [warning] = (await scale(k8s, "web", 2)).warnings
    assert "this starts it again" in warning
    assert "undo" not in warning


@pytest.mark.parametrize("kind", ["Deployment", "deployment"])
async def test_the_preview_warns_that_keda_undoes_even_a_stop(cluster, k8s, kind):
    await cluster.deploy("web", "web:1")
    owner = {"apiVersion": "keda.sh/v1alpha1", "kind": "ScaledObject", "name": "queue", "uid": "1"}
    metadata = {"name": "keda-hpa-queue", "ownerReferences": [owner | {"controller": True}]}
    spec = {"scaleTargetRef": {"apiVersion": "apps/v1", "kind": kind, "name": "web"}, "maxReplicas": 10}
    await cluster.create("horizontalpodautoscalers", {"metadata": metadata, "spec": spec})
    for replicas in (0, 3):
        warning = (await scale(k8s, "web", replicas)).warnings[-1]
        assert warning.startswith("KEDA's ScaledObject queue owns the replicas and will undo this.")


@pytest.mark.parametrize(
    ("mark", "manager"),
    [
        ({"/metadata/annotations/argocd.argoproj.io~1tracking-id": "shop:apps/Deployment:web"}, "Argo CD"),
        ({"/metadata/labels": {"kustomize.toolkit.fluxcd.io/name": "shop"}}, "Flux"),
    ],
)
async def test_the_preview_warns_that_gitops_will_undo_the_change(cluster, k8s, mark, manager):
    await cluster.deploy("web", "web:1")
    await cluster.edit("web", mark)
    assert f"{manager} manages web and will undo this" in (await scale(k8s, "web", 3)).warnings[0]
    assert (await restart(k8s, "web")).warnings == ()


@pytest.mark.parametrize("sets_the_size", [True, False])
async def test_the_preview_warns_of_a_conflict_with_the_next_apply(real_cluster, connect, sets_the_size):
    k8s = connect(real_cluster.settings)
    for image in ("web:1", "web:2"):
        body = deployment("web", image, 1, {}, {})
        if not sets_the_size:
            del body["spec"]["replicas"]
        await real_cluster.apply(body, "helm")
    [warning] = (await rollback(k8s, "web")).warnings
    assert warning.startswith("helm deploys web by server-side apply")
    assert (await scale(k8s, "web", 3)).warnings == ((warning,) if sets_the_size else ())
    assert (await restart(k8s, "web")).warnings == ()

    await real_cluster.edit("web", {"/metadata/labels": {"kustomize.toolkit.fluxcd.io/name": "shop"}})
    [warning] = (await rollback(k8s, "web")).warnings
    assert warning.startswith("Flux manages")
