"""The tools that plan a change. Each reads the Deployment and has the server dry-run the patch."""

import asyncio
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from agents.errors import Mistake, Refused, Stale, Unavailable
from agents.ops.shown import counted
from agents.ops.systems.kubernetes.api import Forbidden, Json, NotFound, PatchDoesNotFit
from agents.ops.systems.kubernetes.cluster import Cluster
from agents.ops.systems.kubernetes.differences import differences
from agents.ops.systems.kubernetes.objects import Deployment, ReplicaSet, Resource, fingerprint
from agents.ops.systems.kubernetes.patches import Change, Precondition, Restart, Rollback, Scale, Write
from agents.ops.systems.kubernetes.releases import History, Revision
from agents.plans import Call, Difference, Plan, Risk
from agents.tools import confirm, destructive

# The digest covers the preview, so the dry run has to carry a stand-in for it.
_DIGEST_TO_COME = "0" * 64
_CONTROLLER_WAITS = (0.05, 0.1, 0.25, 0.5, 1.0)
_GITOPS_MARKS = {
    "argocd.argoproj.io/tracking-id": "Argo CD",
    "argocd.argoproj.io/instance": "Argo CD",
    "kustomize.toolkit.fluxcd.io/name": "Flux",
    "helm.toolkit.fluxcd.io/name": "Flux",
}


@confirm("plan a restart")
async def restart(cluster: Cluster, target: str) -> Plan:
    """Propose replacing a Deployment's pods with new ones of the same image and settings.

    Args:
        target: The Deployment, as NAMESPACE/NAME or NAME.
    """
    live = await _settled(cluster, target, "rollout restart")
    _require_unpaused(live)
    if live.replicas == 0:
        raise Mistake(f"{live.target} has no pods to restart. Scale it up instead.")
    return await _plan(
        cluster,
        live,
        Restart(at=datetime.now(UTC).isoformat(timespec="milliseconds")),
        title=f"Restart deployment {live.target}",
        risk="confirm",
        call=Call(tool="restart", arguments={"target": live.target}),
        undo=None,
        revision=live.revision + 1,
    )


@confirm("plan a resize")
async def scale(cluster: Cluster, target: str, replicas: int) -> Plan:
    """Propose a new number of pods for a Deployment.

    Args:
        target: The Deployment, as NAMESPACE/NAME or NAME.
        replicas: How many pods there should be in all, not how many to add.
    """
    if replicas < 0:
        raise Mistake("Replicas cannot be negative. Give the number of pods there should be, 0 or more.")
    cluster.require_under_ceiling(replicas)
    live = await _settled(cluster, target, f"scale --replicas={replicas}")
    if replicas == live.replicas:
        raise Mistake(
            f"{live.target} already has {counted(replicas, 'replica')}. There is nothing to change."
        )
    back = Call(tool="scale", arguments={"target": live.target, "replicas": live.replicas})
    return await _plan(
        cluster,
        live,
        Scale(replicas=replicas),
        title=f"Scale deployment {live.target} to {replicas}",
        risk="destructive" if replicas < live.replicas else "confirm",
        call=Call(tool="scale", arguments={"target": live.target, "replicas": replicas}),
        undo=back if live.replicas <= cluster.max_replicas else None,
    )


@destructive("plan a rollback")
async def rollback(cluster: Cluster, target: str, revision: int = 0) -> Plan:
    """Propose bringing back an earlier revision of a Deployment: its image, settings and all.

    Args:
        target: The Deployment, as NAMESPACE/NAME or NAME.
        revision: A number from `history`. 0 picks the last one that differs by more than a restart.
    """
    live = await _settled(
        cluster, target, "rollout undo" + (f" --to-revision={revision}" if revision else "")
    )
    _require_unpaused(live)
    if not live.observed:
        raise Unavailable(f"Kubernetes has not yet numbered the last change to {live.target}. Try again.")
    replica_sets = await cluster.find.replica_sets(live)
    source = _numbered(live, replica_sets, revision) if revision else _previous(live, replica_sets)
    # With no history kept, the revision being left is deleted as soon as the rollout ends.
    kept = live.spec.get("revisionHistoryLimit") != 0
    back = Call(tool="rollback", arguments={"target": live.target, "revision": live.revision})
    return await _plan(
        cluster,
        live,
        Rollback(
            revision=source.revision,
            replica_set=source.name,
            uid=source.uid,
            template_hash=fingerprint(source.template),
        ),
        title=f"Roll back deployment {live.target}",
        risk="destructive",
        call=Call(tool="rollback", arguments={"target": live.target, "revision": source.revision}),
        undo=back if kept else None,
        revision=source.revision,
        cautions=list(_return_warning(live, replica_sets, source)),
    )


async def _settled(cluster: Cluster, target: str, kubectl: str) -> Deployment:
    """Just after an edit the revision is still the old one, so the controller is given a moment."""
    live = await cluster.find.deployment(target, kubectl)
    for wait in _CONTROLLER_WAITS:
        if live.observed:
            break
        await asyncio.sleep(wait)
        live = await cluster.find.deployment(live.target)
    if live.deleting:
        raise Refused(f"{live.target} is being deleted, so it cannot be changed.")
    return live


def _require_unpaused(live: Deployment) -> None:
    if live.paused:
        raise Refused(
            f"{live.target} is paused, so no new pods would start. "
            f"Resume it first: kubectl -n {live.namespace} rollout resume deployment/{live.name}"
        )


def _previous(live: Deployment, replica_sets: Sequence[ReplicaSet]) -> ReplicaSet:
    earlier = [each for each in replica_sets if each.template != live.template]
    if not earlier:
        raise Mistake(f"{live.target} has no earlier revision to go back to. Deploy a working version.")
    return next((each for each in earlier if each.release != live.release), earlier[0])


def _numbered(live: Deployment, replica_sets: Sequence[ReplicaSet], revision: int) -> ReplicaSet:
    source = next(
        (each for each in replica_sets if revision in (each.revision, *each.former_revisions)), None
    )
    if source is None:
        known = ", ".join(str(each.revision) for each in replica_sets[:12])
        raise Mistake(f"{live.target} has no such revision. It has: {known}.")
    if source.template == live.template:
        raise Mistake(f"{live.target} already runs revision {revision}. There is nothing to change.")
    return source


def _return_warning(
    live: Deployment, replica_sets: Sequence[ReplicaSet], source: ReplicaSet
) -> Iterator[str]:
    """A second `rollback` goes back to where the first came from, not further."""
    history = History(
        live, (Revision({"metadata": each.metadata, "spec": each.spec}) for each in replica_sets)
    )
    if source.release != live.release and history.rolled_away_from(source.release):
        yield (
            f"Revision {source.revision} was left by an earlier rollback, and this brings it back. "
            f"For the others, ask for: history {live.target}"
        )


async def _plan(
    cluster: Cluster,
    live: Deployment,
    change: Change,
    *,
    title: str,
    risk: Risk,
    call: Call,
    undo: Call | None,
    revision: int | None = None,
    cautions: Sequence[str] = (),
) -> Plan:
    warnings = [*cautions, *_warnings(live, change)]
    try:
        autoscaler = await _autoscaler(cluster, live)
    except Forbidden as error:
        autoscaler = None
        warnings.append(f"Whether an autoscaler owns the replicas was not checked. {error}")
    if autoscaler and isinstance(change, Scale):
        warnings.append(_autoscaler_warning(autoscaler, live, change))
    precondition = Precondition.of(live, autoscaled=autoscaler is not None)
    after = await _dry_run(cluster, live, precondition, change)
    warnings += await _conflict_warnings(cluster, after)
    if revision is None:
        shown = differences(live.spec, after.spec)
    else:
        numbers = Difference(field="revision", before=str(live.revision), after=str(revision))
        shown = [numbers, *differences(live.unsized_spec, after.unsized_spec)]
    return Plan(
        system=cluster.name,
        target=live.target,
        title=title,
        risk=risk,
        differences=tuple(shown),
        warnings=tuple(warnings),
        call=call,
        undo=undo,
        precondition=precondition.model_dump(),
        write=Write(change=change, outcome_hash=fingerprint(after.unsized_spec)).model_dump(),
        planned_at=datetime.now(UTC),
    )


async def _dry_run(cluster: Cluster, live: Deployment, expected: Precondition, change: Change) -> Deployment:
    patch = await cluster.patch_for(live, expected, change, _DIGEST_TO_COME)
    try:
        return Deployment(await cluster.api.patch(live.namespace, live.name, patch, dry_run=True))
    except (PatchDoesNotFit, NotFound):
        raise Stale(f"{live.target} changed while the preview was being made. Ask again.") from None


async def _conflict_warnings(cluster: Cluster, after: Deployment) -> list[str]:
    """A patch takes the fields that it changes from whoever applied them. The dry run shows who that is."""
    kept = _applied_fields(after)
    # GitOps controllers and operators take their fields back by force, and have a warning of their own.
    if not kept or _gitops(after) or after.owner:
        return []
    before = await cluster.find.current(after.target)  # a list is read without these
    return [
        f"{manager} deploys {after.name} by server-side apply, and its next deploy can fail with a conflict "
        "over this change. If it does, run it with --force-conflicts."
        for manager, fields in (_applied_fields(before) if before else {}).items()
        if fields != kept.get(manager)
    ]


def _applied_fields(live: Deployment) -> Json:
    return {
        each["manager"]: each.get("fieldsV1")
        for each in live.metadata.get("managedFields", [])
        if each.get("operation") == "Apply" and not each.get("subresource")
    }


def _gitops(live: Deployment) -> str:
    marks = live.labels | live.annotations
    return next((name for mark, name in _GITOPS_MARKS.items() if mark in marks), "")


async def _autoscaler(cluster: Cluster, live: Deployment) -> Resource | None:
    for each in await cluster.find.items("horizontalpodautoscalers", Resource, live.namespace):
        scaled = each.spec["scaleTargetRef"]
        # Kubernetes takes a kind in lower case too.
        if (scaled["kind"].lower(), scaled["name"]) == ("deployment", live.name):
            return each
    return None


def _autoscaler_warning(autoscaler: Resource, live: Deployment, change: Scale) -> str:
    # KEDA rewrites its autoscaler's limits, and itself scales up from 0.
    if autoscaler.owner.get("kind") == "ScaledObject":
        return (
            f"KEDA's ScaledObject {autoscaler.owner['name']} owns the replicas and will undo this. "
            "Pause it, or change its limits, to make a size last."
        )
    name, spec = autoscaler.name, autoscaler.spec
    least = spec.get("minReplicas", 1)
    owns = f"The autoscaler {name} owns the replicas ({least} to {spec['maxReplicas']})"
    if change.replicas == 0 < least:
        return f"{owns}. It stops working at 0, until someone scales up again."
    if live.replicas == 0 < least:
        return f"{owns}. It does not work at 0, so this starts it again, and it may then pick another size."
    return f"{owns} and will undo this. Change its limits to make a size last."


def _warnings(live: Deployment, change: Change) -> Iterator[str]:
    if isinstance(change, Scale):
        if change.replicas == 0:
            yield f"This stops every pod: {live.name} will serve nothing."
        if live.paused:
            yield f"{live.name} is paused. It will be resized, but its rollout stays paused."
    elif live.recreates:
        yield "Its strategy is Recreate: every pod stops before a new one starts."
    # A restart only adds an annotation that is not in Git, and those are left alone.
    if isinstance(change, Restart):
        return
    if manager := _gitops(live):
        yield f"{manager} manages {live.name} and will undo this when it next syncs. Change it in Git too."
    elif live.owner:
        yield f"{live.owner['kind']} {live.owner['name']} owns {live.name}, and its operator may undo this."
