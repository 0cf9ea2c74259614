"""The tools that read. None of them asks for a Secret, or shows a pod's environment."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from agents.errors import Refused
from agents.ops.shown import Row, age, counted, table, tally
from agents.ops.systems.kubernetes.api import Forbidden, Json, side_by_side
from agents.ops.systems.kubernetes.cluster import Cluster
from agents.ops.systems.kubernetes.finder import Named, left_out
from agents.ops.systems.kubernetes.objects import (
    CHANGE_CAUSE,
    DaemonSet,
    Deployment,
    Event,
    Node,
    PodSet,
    ReplicaSet,
    StatefulSet,
    kinds_counted,
)
from agents.ops.systems.kubernetes.pods import Brood, Pod
from agents.ops.systems.kubernetes.rollout import Rollout, rollout
from agents.tools import Evidence, read

_WORST_FIRST = ("failing", "underway", "healthy")
_BYTES_IN = {"m": 1e-3, "": 1, "k": 1e3, "M": 1e6, "G": 1e9, "Ki": 2**10, "Mi": 2**20, "Gi": 2**30}


@read("list workloads")
async def workloads(cluster: Cluster, namespace: str = "") -> Evidence:
    """List Deployments, StatefulSets and DaemonSets with their readiness and image, worst first.

    Args:
        namespace: Only this one. Empty for all.
    """
    forbidden: set[str] = set()
    async with side_by_side() as group:
        listed = group.create_task(cluster.find.items("deployments", Deployment, namespace.strip()))
        sets = group.create_task(cluster.find.pod_sets(namespace.strip(), forbidden=forbidden))
    found: list[Deployment | PodSet] = [*listed.result(), *sets.result()]
    if not found:
        await cluster.find.require_in_use(namespace.strip())
    states = await _states(cluster, found)
    rows: list[Row] = [
        (each.target, each.kind, f"{each.ready}/{each.replicas}", _status(each, state), each.images)
        for each, state in states
    ]
    unwell = sum(state.progress != "healthy" for _, state in states)
    summary = kinds_counted(found) + (f", {unwell:,} not healthy" if unwell else "")
    return Evidence(
        summary="; ".join(filter(None, (summary, left_out(forbidden)))),
        shown=table(_title("Workloads", namespace), ("workload", "kind", "ready", "status", "image"), rows),
    )


@read("list deployments")
async def deployments(cluster: Cluster, namespace: str = "") -> Evidence:
    """List Deployments with their readiness, revision and image, worst first.

    Args:
        namespace: Only this one. Empty for all.
    """
    found = await cluster.find.items("deployments", Deployment, namespace.strip())
    if not found:
        await cluster.find.require_in_use(namespace.strip())
    states = await _states(cluster, found)
    rows: list[Row] = [
        (each.target, f"{each.ready}/{each.replicas}", _status(each, state), each.revision, each.images)
        for each, state in states
    ]
    unwell = sum(state.progress != "healthy" for _, state in states)
    columns = ("deployment", "ready", "status", "revision", "image")
    return Evidence(
        summary=tally(len(states), "deployment", unwell, "not healthy"),
        shown=table(_title("Deployments", namespace), columns, rows),
    )


def _in_gibibytes(quantity: str) -> str:
    """It comes in the largest unit that keeps it whole: `16131052Ki`, `15753Mi` or plain bytes."""
    if parts := re.fullmatch(rf"([0-9]+)({'|'.join(_BYTES_IN)})", quantity):
        return f"{int(parts[1]) * _BYTES_IN[parts[2]] / 2**30:.1f}Gi"
    return quantity


@read("list nodes")
async def nodes(cluster: Cluster) -> Evidence:
    """List the nodes with their state, pressure and room for pods, worst first."""
    try:
        found = sorted(await cluster.find.items("nodes", Node), key=Node.worst_first)
    except Forbidden:
        raise Refused(
            "Handrail's Kubernetes account may not list nodes. An admin can grant that in a ClusterRole."
        ) from None
    rows: list[Row] = [
        (
            each.name,
            each.state,
            each.allocatable.get("cpu", ""),
            _in_gibibytes(each.allocatable.get("memory", "")),
            each.version,
            age(each.created),
        )
        for each in found
    ]
    unwell = sum(not each.ready or bool(each.pressures) for each in found)
    return Evidence(
        summary=tally(len(found), "node", unwell, "not healthy"),
        shown=table("Nodes", ("node", "status", "cpu", "memory", "version", "age"), rows),
    )


@read("list pods")
async def pods(cluster: Cluster, target: str = "", namespace_first: bool = False) -> Evidence:
    """List pods with their state, restarts and last exit, worst first.

    Args:
        target: A workload or a pod (NAMESPACE/NAME or NAME), or a namespace. Empty for all.
        namespace_first: Where a namespace and a workload share the name, take the namespace.
    """
    scope = await cluster.find.scope(target, namespace_first=namespace_first)
    # Pods that failed long ago can outnumber the table's rows.
    found = sorted(await cluster.find.pods_of(scope), key=lambda pod: not pod.unready)
    rows: list[Row] = [
        (pod.target, pod.state, pod.restarts, _last_exit(pod), age(pod.created)) for pod in found
    ]
    summary = tally(len(found), "pod", sum(pod.unready for pod in found), "not ready")
    ended = Counter(pod.reason == "Evicted" for pod in found if pod.phase == "Failed")
    for evicted, number in sorted(ended.items()):
        summary += f", {number:,} {'evicted' if evicted else 'failed'} earlier"
    return Evidence(
        summary=summary,
        shown=table(_title("Pods", scope), ("pod", "status", "restarts", "last exit", "age"), rows),
    )


@read("list events")
async def events(cluster: Cluster, target: str = "", namespace_first: bool = False) -> Evidence:
    """List recent events, warnings first and then the newest. A workload's include its pods'.

    Args:
        target: A workload or a pod (NAMESPACE/NAME or NAME), or a namespace. Empty for all.
        namespace_first: Where a namespace and a workload share the name, take the namespace.
    """
    scope = await cluster.find.scope(target, namespace_first=namespace_first)
    found = sorted(await _events_of(cluster, scope), key=lambda event: event.last_seen, reverse=True)
    found.sort(key=lambda event: event.type != "Warning")
    warnings = sum(event.type == "Warning" for event in found)
    columns = ("last seen", "type", "reason", "object", "count", "message")
    return Evidence(
        summary=f"{counted(len(found), 'event')}, {counted(warnings, 'warning')}",
        shown=table(_title("Events", scope), columns, [_event_row(event) for event in found]),
    )


@read("read history")
async def history(cluster: Cluster, target: str) -> Evidence:
    """List the revisions of a Deployment that it can be rolled back to, newest first.

    Args:
        target: The Deployment, as NAMESPACE/NAME or NAME.
    """
    live = await cluster.find.deployment(target, "rollout history")
    found = await cluster.find.replica_sets(live)
    rows: list[Row] = [
        (each.revision, each.images, f"{each.ready}/{each.replicas}", _age(each, live), _note(each, older))
        for each, older in zip(found, [*found[1:], None], strict=False)
    ]
    return Evidence(
        summary=f"{counted(len(found), 'revision')}, now at {live.revision}",
        shown=table(_title("Revisions", live), ("revision", "image", "ready", "age", "note"), rows),
    )


def _status(workload: Deployment | PodSet, state: Rollout) -> str:
    idle = "on no node" if isinstance(workload, DaemonSet) else "scaled to 0"
    return state.detail or ("healthy" if workload.replicas else idle)


def _title(noun: str, scope: Named | str) -> str:
    where = (scope and f"in {scope}") if isinstance(scope, str) else f"of {scope.target}"
    return f"{noun} {where}".strip()


async def _states(
    cluster: Cluster, found: Sequence[Deployment | PodSet]
) -> list[tuple[Deployment | PodSet, Rollout]]:
    """Worst first. Pods are read only in the namespaces where something needs explaining."""
    places = {each.namespace for each in found if _state(each, [], []).progress != "healthy"}
    async with side_by_side() as group:
        set_lists = [group.create_task(cluster.find.items("replicasets", _in_use, each)) for each in places]
        pod_lists = [group.create_task(cluster.find.items("pods", Pod, each)) for each in places]
    replica_sets: defaultdict[str, list[ReplicaSet]] = defaultdict(list)
    troubled: defaultdict[str, list[Pod]] = defaultdict(list)
    for replica_set in (each for listed in set_lists for each in listed.result() if each):
        replica_sets[replica_set.owner.get("uid", "")].append(replica_set)
    for pod in (each for listed in pod_lists for each in listed.result() if each.troubled):
        troubled[pod.owner_uid].append(pod)
    states = []
    for each in found:
        own = replica_sets[each.uid]
        its_pods = [pod for owner in (each, *own) for pod in troubled[owner.uid]]
        states.append((each, _state(each, own, its_pods)))
    return sorted(
        states, key=lambda pair: (_WORST_FIRST.index(pair[1].progress), pair[0].ready > 0, pair[0].target)
    )


def _in_use(raw: Json) -> ReplicaSet | None:
    """Most ReplicaSets are history, with no pods to explain."""
    return ReplicaSet(raw) if raw["spec"]["replicas"] else None


def _state(workload: Deployment | PodSet, replica_sets: Sequence[ReplicaSet], pods: Sequence[Pod]) -> Rollout:
    if isinstance(workload, Deployment):
        return rollout(workload, replica_sets, pods)
    ready, missing = f"{workload.ready} of {workload.replicas} ready", workload.replicas - workload.ready
    if missing <= 0:
        return Rollout("healthy", ready)
    if failure := next((pod.troubled.failure for pod in pods if pod.troubled), ""):
        return Rollout("failing", ready, failure)
    return Rollout("underway", ready, f"{counted(missing, 'pod')} short")


def _last_exit(pod: Pod) -> str:
    container = pod.troubled or pod.most_restarted
    return str(container.last_exit or "") if container else ""


async def _events_of(cluster: Cluster, scope: Named | str) -> list[Event]:
    if isinstance(scope, str):
        return await cluster.find.items("events", Event.of, scope)
    if isinstance(scope, Pod):
        fields = f"involvedObject.kind=Pod,involvedObject.name={scope.name}"
        return await cluster.find.items("events", Event.of, scope.namespace, fields=fields)
    if isinstance(scope, Brood):
        about = {each for pod in scope.pods for each in (("Pod", pod.name), pod.maker)}
        found = await cluster.find.items("events", Event.of, scope.namespace)
        return [
            each for each in found if (each.kind, each.name) in about or scope.covers(each.kind, each.name)
        ]
    owners = await cluster.find.replica_sets(scope) if isinstance(scope, Deployment) else [scope]
    own = {(each.kind, each.name) for each in (scope, *owners)}
    # Events outlive their pods, so these are known by name: 58 characters at most, then 5 random ones.
    prefixes = {f"{each.name}-"[:58] for each in owners}

    def is_its_pod(name: str) -> bool:
        if isinstance(scope, StatefulSet):
            return name.removeprefix(f"{scope.name}-").isdecimal()
        return name[:-5] in prefixes

    found = await cluster.find.items("events", Event.of, scope.namespace)
    return [
        each
        for each in found
        if (each.kind, each.name) in own or (each.kind == "Pod" and is_its_pod(each.name))
    ]


def _event_row(event: Event) -> Row:
    about = f"{event.kind} {event.namespace and event.namespace + '/'}{event.name}"
    return f"{age(event.last_seen)} ago", event.type, event.reason, about, event.times, event.message


def _age(replica_set: ReplicaSet, live: Deployment) -> str:
    """A rollback reuses an old ReplicaSet, and only the Deployment's latest rollout is dated."""
    if not replica_set.former_revisions:
        return age(replica_set.created)
    return age(live.progressed_at) if replica_set.revision == live.revision and live.progressed_at else ""


def _note(replica_set: ReplicaSet, older: ReplicaSet | None) -> str:
    if former := replica_set.former_revisions:
        return f"rollback to revision {former[-1]}"
    if older and older.release == replica_set.release:
        return "restart"
    return replica_set.annotations.get(CHANGE_CAUSE, "")
