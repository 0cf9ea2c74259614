"""The tools that read. None of them asks for a Secret, or shows a pod's environment."""

from collections import defaultdict
from collections.abc import Sequence

from pydantic import JsonValue

from agents.errors import Mistake
from agents.ops.systems.kubernetes.api import Json
from agents.ops.systems.kubernetes.cluster import Cluster
from agents.ops.systems.kubernetes.objects import CHANGE_CAUSE, Deployment, Pod, ReplicaSet, age, counted
from agents.ops.systems.kubernetes.rollout import Rollout, rollout
from agents.redaction import redact
from agents.tools import Evidence, read
from agents.updates import Table, Text

MAX_ROWS = 50
MAX_CELL_LENGTH = 300
MAX_LOG_LINES = 500
MAX_LOG_LINE_LENGTH = 1000
MAX_LOG_BYTES = 16_000
MAX_LOG_DOWNLOAD = 2_000_000

Row = tuple[JsonValue, ...]

_WORST_FIRST = ("failing", "underway", "healthy")


@read("list deployments")
async def deployments(cluster: Cluster, namespace: str = "") -> Evidence:
    """List Deployments with their readiness, revision and image, worst first.

    Args:
        namespace: Only this one. Empty for all.
    """
    found = [Deployment(raw) for raw in await cluster.find.items("deployments", namespace.strip())]
    states = await _rollouts(cluster, found)
    found.sort(key=lambda each: (_WORST_FIRST.index(states[each.uid].progress), each.ready > 0, each.target))
    rows: list[Row] = [
        (each.target, f"{each.ready}/{each.replicas}", _status(states[each.uid]), each.revision, each.images)
        for each in found
    ]
    unwell = sum(state.progress != "healthy" for state in states.values())
    return Evidence(
        summary=_tally(len(found), "deployment", unwell, "not healthy"),
        shown=_table("Deployments", namespace, ("deployment", "ready", "status", "revision", "image"), rows),
    )


@read("list pods")
async def pods(cluster: Cluster, target: str = "") -> Evidence:
    """List pods with their state, restarts and last exit, worst first.

    Args:
        target: A Deployment or a pod (NAMESPACE/NAME or NAME), or a namespace. Empty for all.
    """
    scope = await cluster.find.scope(target)
    found = await _pods_of(cluster, scope)
    rows: list[Row] = [(pod.target, pod.state, pod.restarts, _last_exit(pod), pod.age) for pod in found]
    return Evidence(
        summary=_tally(len(found), "pod", sum(not pod.well for pod in found), "not ready"),
        shown=_table("Pods", scope, ("pod", "status", "restarts", "last exit", "age"), rows),
    )


@read("list events")
async def events(cluster: Cluster, target: str = "") -> Evidence:
    """List recent events, warnings first and then the newest. A Deployment's include its pods'.

    Args:
        target: A Deployment or a pod (NAMESPACE/NAME or NAME), or a namespace. Empty for all.
    """
    scope = await cluster.find.scope(target)
    found = sorted(await _events_of(cluster, scope), key=_last_seen, reverse=True)
    found.sort(key=lambda event: event.get("type") != "Warning")
    warnings = sum(event.get("type") == "Warning" for event in found)
    columns = ("last seen", "type", "reason", "object", "count", "message")
    return Evidence(
        summary=f"{counted(len(found), 'event')}, {counted(warnings, 'warning')}",
        shown=_table("Events", scope, columns, [_event_row(event) for event in found]),
    )


@read("read logs")
async def logs(cluster: Cluster, target: str, lines: int = 50, previous: bool = False) -> Evidence:
    """Read the end of a pod's log. Of several pods or containers, the one in most trouble is read.

    Args:
        target: A Deployment or a pod, as NAMESPACE/NAME or NAME.
        lines: How many lines, 500 at most.
        previous: Read the container's run before its last restart.
    """
    if lines < 1:
        raise Mistake(f"Ask for 1 to {MAX_LOG_LINES} lines.")
    scope = await cluster.find.deployment_or_pod(target)
    found = await _pods_of(cluster, scope)
    if not found:
        raise Mistake(f"{scope.target} has no pods, so it has no logs. Its events may say why.")
    pod, container = found[0], _container_to_read(found[0])
    query = {
        "container": container,
        "tailLines": str(min(lines, MAX_LOG_LINES)),
        "limitBytes": str(MAX_LOG_DOWNLOAD),
        "previous": "true" if previous else "",
    }
    log = await cluster.api.log(pod.namespace, pod.name, query)
    every_line = log.splitlines()
    kept = _newest_that_fit(every_line)
    summary = f"{counted(len(kept), 'line')} from {pod.target}"
    if len(log.encode()) >= MAX_LOG_DOWNLOAD:
        summary += ", not the newest: ask for fewer lines"
    elif len(kept) < len(every_line):
        summary += f", {len(every_line) - len(kept)} older left out"
    empty = Text(text=f"The log of {pod.target} is empty.", source="handrail")
    return Evidence(
        summary=summary,
        shown=Text(text="\n".join(kept), source="system") if log.strip() else empty,
        facts={"pod": pod.target, "container": container, "status": pod.state},
    )


@read("read history")
async def history(cluster: Cluster, target: str) -> Evidence:
    """List the revisions of a Deployment that it can be rolled back to, newest first.

    Args:
        target: The Deployment, as NAMESPACE/NAME or NAME.
    """
    live = await cluster.find.deployment(target)
    found = await cluster.find.replica_sets(live)
    rows: list[Row] = [
        (each.revision, each.images, f"{each.ready}/{each.replicas}", each.age, _note(each, older))
        for each, older in zip(found, [*found[1:], None], strict=False)
    ]
    return Evidence(
        summary=f"{counted(len(found), 'revision')}, now at {live.revision}",
        shown=_table("Revisions", live, ("revision", "image", "ready", "age", "note"), rows),
    )


def _table(noun: str, scope: Deployment | Pod | str, columns: tuple[str, ...], rows: Sequence[Row]) -> Table:
    where = (scope and f"in {scope}") if isinstance(scope, str) else f"of {scope.target}"
    shown = tuple(tuple(_cell(value) for value in row) for row in rows[:MAX_ROWS])
    return Table(title=f"{noun} {where}".strip(), columns=columns, rows=shown, total_rows=len(rows))


def _cell(value: JsonValue) -> JsonValue:
    return _shortened(value, MAX_CELL_LENGTH) if isinstance(value, str) else value


def _shortened(text: str, length: int) -> str:
    """Masks first, because half a credential no longer looks like one."""
    return text if len(text) <= length else f"{redact(text[: 10 * length])[:length]}…"


def _tally(total: int, noun: str, unwell: int, problem: str) -> str:
    return counted(total, noun) + (f", {unwell} {problem}" if unwell else "")


def _status(state: Rollout) -> str:
    return state.detail or "healthy"


async def _rollouts(cluster: Cluster, found: Sequence[Deployment]) -> dict[str, Rollout]:
    """By uid. Pods are read only in the namespaces where something needs explaining."""
    replica_sets: defaultdict[str, list[ReplicaSet]] = defaultdict(list)
    neighbours: defaultdict[str, list[Pod]] = defaultdict(list)
    for namespace in {each.namespace for each in found if rollout(each, [], []).progress != "healthy"}:
        for replica_set in map(ReplicaSet, await cluster.find.items("replicasets", namespace)):
            replica_sets[replica_set.owner.get("uid", "")].append(replica_set)
        neighbours[namespace] = [Pod(raw) for raw in await cluster.find.items("pods", namespace)]
    return {each.uid: rollout(each, replica_sets[each.uid], neighbours[each.namespace]) for each in found}


async def _pods_of(cluster: Cluster, scope: Deployment | Pod | str) -> list[Pod]:
    if isinstance(scope, Pod):
        return [scope]
    if isinstance(scope, Deployment):
        found = await cluster.find.pods(scope, await cluster.find.replica_sets(scope))
    else:
        found = [Pod(raw) for raw in await cluster.find.items("pods", scope)]
    return sorted(found, key=Pod.worst_first)


def _last_exit(pod: Pod) -> str:
    restarted = max(pod.containers, key=lambda each: each.restarts, default=None)
    container = pod.troubled or (restarted if pod.restarts else None)
    return container.last_exit if container else ""


async def _events_of(cluster: Cluster, scope: Deployment | Pod | str) -> list[Json]:
    if isinstance(scope, str):
        return await cluster.find.items("events", scope)
    if isinstance(scope, Pod):
        fields = f"involvedObject.kind=Pod,involvedObject.name={scope.name}"
        return await cluster.find.items("events", scope.namespace, fields=fields)
    names = [each.name for each in await cluster.find.replica_sets(scope)]
    own = {("Deployment", scope.name), *(("ReplicaSet", name) for name in names)}
    # Events outlive their pods, so these are known by name: 58 characters at most, then 5 random ones.
    prefixes = {f"{name}-"[:58] for name in names}

    def concerns(about: Json) -> bool:
        kind, name = about.get("kind"), about.get("name", "")
        return (kind, name) in own or (kind == "Pod" and name[:-5] in prefixes)

    found = await cluster.find.items("events", scope.namespace)
    return [event for event in found if concerns(event["involvedObject"])]


def _last_seen(event: Json) -> str:
    seen = (event.get("series") or {}).get("lastObservedTime") or event.get("lastTimestamp")
    return str(seen or event.get("eventTime") or event["metadata"]["creationTimestamp"])


def _event_row(event: Json) -> Row:
    about = event["involvedObject"]
    return (
        f"{age(_last_seen(event))} ago",
        event.get("type", ""),
        event.get("reason", ""),
        f"{about.get('kind', '')} {event['metadata']['namespace']}/{about.get('name', '')}",
        (event.get("series") or event).get("count") or 1,
        event.get("message", ""),
    )


def _container_to_read(pod: Pod) -> str:
    if troubled := pod.troubled:
        return troubled.name
    names = [each["name"] for each in pod.spec["containers"]]
    default = pod.annotations.get("kubectl.kubernetes.io/default-container")
    return str(default if default in names else names[0])


def _newest_that_fit(lines: Sequence[str]) -> list[str]:
    kept: list[str] = []
    room = MAX_LOG_BYTES
    for line in reversed(lines):
        shortened = _shortened(line, MAX_LOG_LINE_LENGTH)
        room -= len(shortened.encode()) + 1
        if room < 0:
            break
        kept.append(shortened)
    return kept[::-1]


def _note(replica_set: ReplicaSet, older: ReplicaSet | None) -> str:
    if former := replica_set.former_revisions:
        return f"rollback to revision {former[-1]}"
    if older and older.release == replica_set.release:
        return "restart"
    return replica_set.annotations.get(CHANGE_CAUSE, "")
