"""The cluster's health check: one round of lists, then one of logs and events for the worst few."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import timedelta

from agents.ops.findings import Finding, Service, Sound, beside
from agents.ops.shown import age, counted, shortened
from agents.ops.systems.kubernetes.api import side_by_side
from agents.ops.systems.kubernetes.clues import Clues, gather_clues
from agents.ops.systems.kubernetes.cluster import Cluster
from agents.ops.systems.kubernetes.faults import Case, Fault, brood_fault, examine, is_rolling_out, outcome
from agents.ops.systems.kubernetes.finder import left_out
from agents.ops.systems.kubernetes.fixes import fix_for, withheld_for
from agents.ops.systems.kubernetes.objects import (
    DaemonSet,
    Deployment,
    Node,
    PodSet,
    StatefulSet,
    Workload,
    kinds_counted,
    since,
)
from agents.ops.systems.kubernetes.pods import Brood, Maker, Pod
from agents.ops.systems.kubernetes.releases import RECENT, History, Revision
from agents.redaction import redact

LOOKED_INTO = 5
# A night's run is asked about in the morning, when its failure has long ceased to be a warning.
FAILED_RUN_TOLD_FOR = timedelta(days=1)

Names = Mapping[str, str]
"""What to call each target."""
Healthy = tuple[Deployment | PodSet, History | None, list[Pod]]


async def check(cluster: Cluster) -> list[Finding]:
    forbidden: set[str] = set()
    async with side_by_side() as group:
        deployments = group.create_task(cluster.find.items("deployments", Deployment))
        revisions = group.create_task(cluster.find.items("replicasets", Revision))
        pods = group.create_task(cluster.find.items("pods", Pod))
        sets = group.create_task(cluster.find.pod_sets(forbidden=forbidden))
        nodes = group.create_task(cluster.find.items("nodes", Node, forbidden=forbidden))
    workloads: list[Deployment | PodSet] = [*deployments.result(), *sets.result()]
    broods = {each: brood_fault(each) for each in _broods(workloads, revisions.result(), pods.result())}
    # A Deployment that only holds an Argo Rollout's template is at 0, but its service is not.
    argo = [each.running_rollout for each in revisions.result() if each.running_rollout]
    workloads = [w for w in workloads if not (isinstance(w, Deployment) and any(map(w.is_template_of, argo)))]
    cases, healthy = await _examine_all(workloads, revisions.result(), pods.result(), nodes.result())
    names = _names([*workloads, *broods])
    findings = [
        *await _findings(cluster, cases, names),
        *_node_findings(cluster.name, nodes.result()),
        *_brood_findings(cluster.name, broods, names),
    ]
    others = list(_sound_broods(broods, names))
    ready = sum(node.ready for node in nodes.result())
    unready = len(nodes.result()) - ready
    passing = f"{counted(unready, 'node')} joining or leaving" if unready else ""
    all_well = _all_well(workloads, len(others), ready, names)
    summary = "; ".join(filter(None, (all_well, passing, left_out(forbidden))))
    sound = [*_sound(healthy, names), *others, *_sound_jobs(broods, names)]
    return beside(findings or [Finding(system=cluster.name, level="ok", summary=summary)], sound)


async def why_absent(cluster: Cluster, subject: str) -> str:
    kind, _, target = subject.rpartition(" ")
    live: Workload | None
    if not kind:
        live = await cluster.find.current(target)
    elif kind in (StatefulSet.kind, DaemonSet.kind):
        name, namespace = Service.at(target)
        view = StatefulSet if kind == StatefulSet.kind else DaemonSet
        forbidden: set[str] = set()
        found = await cluster.find.items(
            f"{kind.lower()}s", view, namespace, fields=f"metadata.name={name}", forbidden=forbidden
        )
        if forbidden:  # it was known by its pods alone
            return ""
        live = next(iter(found), None)
    else:
        return ""
    if live is None or live.deleting:
        return f"{target} was deleted"
    if not live.replicas:
        return f"{target} {'runs on no node' if isinstance(live, DaemonSet) else 'is scaled to 0'}"
    return f"{target}: {live.ready} of {live.replicas} ready" if 2 * live.ready < live.replicas else ""


def _names(known: Sequence[Deployment | PodSet | Brood]) -> Names:
    """A name that is in two namespaces is never said without its own."""
    places = Counter(name for name, _ in {(each.name, each.namespace) for each in known})
    return {each.target: each.target if places[each.name] > 1 else each.name for each in known}


async def _examine_all(
    workloads: Sequence[Deployment | PodSet],
    revisions: Sequence[Revision],
    pods: Sequence[Pod],
    nodes: Sequence[Node],
) -> tuple[list[Case], list[Healthy]]:
    """The workloads at fault, worst first, and the others with their pasts and pods."""
    pods_of: defaultdict[str, list[Pod]] = defaultdict(list)
    revisions_of: defaultdict[str, list[Revision]] = defaultdict(list)
    for pod in pods:
        pods_of[pod.owner_uid].append(pod)
    for revision in revisions:
        revisions_of[revision.owner_uid].append(revision)
    down = {node.name for node in nodes if node.down}
    cases, healthy = [], []
    for workload in workloads:
        own = revisions_of[workload.uid]
        history = History(workload, own) if own and isinstance(workload, Deployment) else None
        its_pods = [pod for owner in (workload.uid, *(each.uid for each in own)) for pod in pods_of[owner]]
        if case := examine(workload, its_pods, history, down):
            cases.append(case)
        else:
            healthy.append((workload, history, its_pods))
        await asyncio.sleep(0)
    return sorted(cases, key=_worst_first), healthy


def _worst_first(case: Case) -> tuple[bool, bool, float, str]:
    live, suspect = case.workload, case.history and case.history.suspect
    return not case.critical, not suspect, live.ready / live.replicas, live.target


async def _findings(cluster: Cluster, cases: Sequence[Case], names: Names) -> list[Finding]:
    clues = await asyncio.gather(*(gather_clues(cluster, case) for case in cases[:LOOKED_INTO]))
    down = {Service.at(case.workload.target) for case in cases if case.critical}
    found = [_finding(cluster.name, case, names[case.workload.target]) for case in cases]
    return [
        *(_explained(*each, down) for each in zip(found, cases, clues, strict=False)),
        *found[LOOKED_INTO:],
    ]


def _finding(system: str, case: Case, called: str) -> Finding:
    live, history = case.workload, case.history
    name = called if isinstance(live, Deployment) else f"{called} ({live.kind})"
    return Finding(
        system=system,
        level="critical" if case.critical else "warning",
        subject=live.target if isinstance(live, Deployment) else f"{live.kind} {live.target}",
        problem=case.fault.problem,
        summary=f"{name}: {_state(case)}",
        evidence=(shortened(case.fault.message, 300),) if case.fault.message else (),
        underway=case.underway,
        changed=history.changes(called) if history else "",
        service=live.name,
        namespace=live.namespace,
    )


def _state(case: Case) -> str:
    live, words = case.workload, case.fault.words
    ready = f"{live.ready} of {live.replicas} ready"
    paused = isinstance(live, Deployment) and live.paused
    if case.being_replaced:
        fate = "and the rollout is paused" if paused else "which are being replaced"
        return f"{ready}, {words} in old pods, {fate}"
    if case.history and any(pod.owner_uid != case.history.current.uid for pod in case.steady):
        how = "paused" if paused else "under way" if case.underway else "stuck"
        where = "" if "pods" in words else " in new pods"
        return f"{words}{where}. The rollout is {how}, and old pods still serve"
    return f"{ready}, {words}"


def _explained(finding: Finding, case: Case, clues: Clues, down: Collection[Service]) -> Finding:
    finding = finding.model_copy(update={"evidence": clues.lines})
    others = {*down} - {finding.about}
    if fix := fix_for(case, clues, others):
        return finding.model_copy(update={"fixes": (fix,)})
    finding = finding.model_copy(update={"withheld": withheld_for(case, clues, others)})
    if clues.unreachable:
        summary = f"{finding.summary}; it cannot reach a dependency"
        blamed = {"problem": "dependency_unreachable", "shows_as": finding.problem, "summary": summary}
        return finding.model_copy(update=blamed)
    return finding


def _node_findings(system: str, nodes: Sequence[Node]) -> list[Finding]:
    """What a lost node does to users shows in its workloads, so it is critical only when most are lost."""
    most_are_down = 2 * sum(node.down for node in nodes) > len(nodes)
    return [
        Finding(
            system=system,
            level="critical" if node.down and most_are_down else "warning",
            subject=f"Node {node.name}",
            problem="node_down" if node.down else "node_pressure",
            summary=f"node {node.name}: {node.state}",
            evidence=tuple(shortened(message, 300) for message in node.messages),
            service=node.name,
        )
        for node in sorted(nodes, key=Node.worst_first)
        if node.down or node.pressures
    ]


def _broods(
    workloads: Sequence[Deployment | PodSet], revisions: Sequence[Revision], pods: Sequence[Pod]
) -> list[Brood]:
    """The pods of Jobs, of operators and of nobody, by what made them."""
    uids, targets = {each.uid for each in workloads}, {each.target for each in workloads}
    uids |= {each.uid for each in revisions if each.owner_uid in uids}
    listed = {each.uid for each in revisions}
    made: defaultdict[tuple[str, Maker], list[Pod]] = defaultdict(list)
    for pod in (each for each in pods if each.owner_uid not in uids):
        maker = pod.maker.parent if pod.maker.name else Maker("Pod", pod.name)
        # The lists are not of one instant, so a Deployment's newest pods can come without their ReplicaSet.
        early = pod.maker.kind == "ReplicaSet" and pod.owner_uid not in listed
        if not early or f"{pod.namespace}/{maker.name}" not in targets:
            made[pod.namespace, maker].append(pod)
    return [Brood(maker, its_pods) for (_, maker), its_pods in made.items()]


def _brood_findings(system: str, broods: Mapping[Brood, Fault | None], names: Names) -> list[Finding]:
    return [
        Finding(
            system=system,
            level="warning",
            subject=f"{brood.kind} {brood.target}",
            problem=fault.problem,
            summary=f"{names[brood.target]} ({brood.kind}): {fault.words}",
            evidence=(shortened(fault.message, 300),) if fault.message else (),
            service=brood.name,
            namespace=brood.namespace,
        )
        for brood, fault in broods.items()
        if fault
    ]


def _sound(healthy: Sequence[Healthy], names: Names) -> Iterator[Sound]:
    """The last to have changed comes first."""
    for live, history, pods in sorted(
        healthy, key=lambda each: each[1].last_change if each[1] else each[0].created, reverse=True
    ):
        state = f"{live.ready} of {live.replicas} ready" if live.replicas else "scaled to 0"
        changed = redact(history.changes(names[live.target])) if history and history.changed_lately else ""
        # Old pods count as ready, and new ones have minutes to start before they are at fault.
        if changed and live.replicas and is_rolling_out(live, history):
            changed += ", and its rollout has not finished"
        changed = "; ".join(filter(None, (changed, _came_back(names[live.target], pods))))
        yield Sound(Service(live.name, live.namespace), state, changed, _if_stopped(live))


def _sound_broods(broods: Mapping[Brood, Fault | None], names: Names) -> Iterator[Sound]:
    """Services that are known only by their pods, such as Argo Rollouts."""
    for brood, fault in broods.items():
        live = [pod for pod in brood.pods if pod.serves and not pod.deleting and not pod.replaced]
        if live and all(pod.ready for pod in live) and not fault:
            state, changed = f"{len(live)} of {len(live)} ready", _came_back(names[brood.target], live)
            yield Sound(Service(brood.name, brood.namespace), state, changed)


def _sound_jobs(broods: Mapping[Brood, Fault | None], names: Names) -> Iterator[Sound]:
    for brood, fault in broods.items():
        if brood.kind in ("Job", "CronJob") and not fault:
            last = max(brood.latest_run, key=lambda pod: pod.created)
            is_told = last.phase == "Failed" and since(last.ended) < FAILED_RUN_TOLD_FOR
            changed = f"the last run of {names[brood.target]} {outcome(last)}" if is_told else ""
            yield Sound(Service(brood.name, brood.namespace), f"its last run {outcome(last)}", changed)


def _came_back(name: str, pods: Sequence[Pod]) -> str:
    """One that runs out of memory every half hour is ready at nearly every look."""
    back = [(c.started, c) for pod in pods for c in pod.containers if c.started and c.last_exit]
    started, last = max(back, key=lambda each: each[0], default=(None, None))
    if not started or not last or since(started) >= RECENT:
        return ""
    return (
        f"a container of {name} restarted {age(started)} ago ({last.last_exit}), "
        f"with {counted(last.restarts, 'restart')} in all"
    )


def _if_stopped(live: Deployment | PodSet) -> str:
    if live.replicas or isinstance(live, DaemonSet):
        return ""
    can_scale = isinstance(live, Deployment)
    how = f"say `scale {live.target} N` for N pods" if can_scale else "scale it up with kubectl"
    return f"If that is not meant, {how}. `events {live.target}` may say since when."


def _all_well(workloads: Sequence[Deployment | PodSet], others: int, nodes: int, names: Names) -> str:
    rest = (counted(number, noun) for number, noun in ((others, "other workload"), (nodes, "node")) if number)
    listed = ", ".join([kinds_counted(workloads), *rest])
    starting = sum(each.ready < each.replicas for each in workloads)
    idle = [names[each.target] for each in workloads if not isinstance(each, DaemonSet) and not each.replicas]
    state = f"{listed}, {starting:,} still starting" if starting else listed if idle else f"{listed} ready"
    return state + (f"; scaled to 0: {shortened(', '.join(idle), 100)}" if idle else "")
