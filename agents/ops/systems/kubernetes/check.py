"""The cluster's health check: one round of lists, then one of logs and events for the worst few."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Sequence

from agents.ops.findings import Finding
from agents.ops.shown import counted, shortened
from agents.ops.systems.kubernetes.api import side_by_side
from agents.ops.systems.kubernetes.clues import Clues, gather_clues
from agents.ops.systems.kubernetes.cluster import Cluster
from agents.ops.systems.kubernetes.faults import Case, examine
from agents.ops.systems.kubernetes.finder import left_out
from agents.ops.systems.kubernetes.fixes import fix_for
from agents.ops.systems.kubernetes.objects import Deployment, Node, PodSet, kinds_counted
from agents.ops.systems.kubernetes.pods import Pod
from agents.ops.systems.kubernetes.releases import History, Revision

LOOKED_INTO = 5
CHANGES_TOLD = 3


async def check(cluster: Cluster) -> list[Finding]:
    forbidden: set[str] = set()
    async with side_by_side() as group:
        deployments = group.create_task(cluster.find.items("deployments", Deployment))
        revisions = group.create_task(cluster.find.items("replicasets", Revision))
        pods = group.create_task(cluster.find.items("pods", Pod))
        sets = group.create_task(cluster.find.pod_sets(forbidden=forbidden))
        nodes = group.create_task(cluster.find.items("nodes", Node, forbidden=forbidden))
    workloads: list[Deployment | PodSet] = [*deployments.result(), *sets.result()]
    cases, healthy = await _examine_all(workloads, revisions.result(), pods.result(), nodes.result())
    findings = [*await _findings(cluster, cases), *_node_findings(cluster.name, nodes.result())]
    remark, changes = left_out(forbidden), _changes(healthy)
    if not findings:
        summary = "; ".join(filter(None, (_all_well(workloads, nodes.result()), remark)))
        return [Finding(system=cluster.name, level="ok", summary=summary, changed="; ".join(changes))]
    worst, *rest = findings
    context = {
        "changed": "; ".join(filter(None, (worst.changed, *changes))),
        "evidence": (*worst.evidence, remark) if remark else worst.evidence,
    }
    return [worst.model_copy(update=context), *rest]


async def why_absent(cluster: Cluster, subject: str) -> str:
    if " " in subject:  # only a Deployment goes by its target alone
        return ""
    live = await cluster.find.current(subject)
    if live is None or live.deleting:
        return f"{subject} was deleted"
    if not live.replicas:
        return f"{live.name} is scaled to 0"
    return f"{live.name}: {live.ready} of {live.replicas} ready" if 2 * live.ready < live.replicas else ""


async def _examine_all(
    workloads: Sequence[Deployment | PodSet],
    revisions: Sequence[Revision],
    pods: Sequence[Pod],
    nodes: Sequence[Node],
) -> tuple[list[Case], list[History]]:
    """The workloads at fault, worst first, and the pasts of the others."""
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
        elif history:
            healthy.append(history)
        await asyncio.sleep(0)
    return sorted(cases, key=_worst_first), healthy


def _worst_first(case: Case) -> tuple[bool, bool, float, str]:
    live, suspect = case.workload, case.history and case.history.suspect
    return not case.critical, not suspect, live.ready / live.replicas, live.target


async def _findings(cluster: Cluster, cases: Sequence[Case]) -> list[Finding]:
    clues = await asyncio.gather(*(gather_clues(cluster, case) for case in cases[:LOOKED_INTO]))
    down = {case.workload.name for case in cases if case.critical}
    return [
        *(_explained(cluster.name, *pair, down) for pair in zip(cases, clues, strict=False)),
        *(_finding(cluster.name, case) for case in cases[LOOKED_INTO:]),
    ]


def _finding(system: str, case: Case) -> Finding:
    live, history = case.workload, case.history
    name = live.name if isinstance(live, Deployment) else f"{live.name} ({live.kind})"
    summary = f"{name}: {live.ready} of {live.replicas} ready, {case.fault.words}"
    if case.being_replaced:
        summary += " in old pods, which are being replaced"
    elif history and any(pod.owner_uid != history.current.uid for pod in case.steady):
        summary = f"{name}: {case.fault.words} in new pods. The rollout is stuck, and old pods still serve"
    return Finding(
        system=system,
        level="critical" if case.critical else "warning",
        subject=live.target if isinstance(live, Deployment) else f"{live.kind} {live.target}",
        problem=case.fault.problem,
        summary=summary,
        evidence=(shortened(case.fault.message, 300),) if case.fault.message else (),
        changed=history.changes() if history else "",
        service=live.name,
    )


def _explained(system: str, case: Case, clues: Clues, down: Collection[str]) -> Finding:
    finding = _finding(system, case).model_copy(update={"evidence": clues.lines})
    if fix := fix_for(case, clues, {*down} - {case.workload.name}):
        return finding.model_copy(update={"fixes": (fix,)})
    if clues.unreachable:
        summary = f"{finding.summary}; it cannot reach a dependency"
        return finding.model_copy(update={"problem": "dependency_unreachable", "summary": summary})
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
        )
        for node in sorted(nodes, key=Node.worst_first)
        if node.down or node.pressures
    ]


def _changes(histories: Sequence[History]) -> list[str]:
    recent = [each for each in histories if each.changed_lately]
    recent.sort(key=lambda each: each.last_change, reverse=True)
    more = len(recent) - CHANGES_TOLD
    told = [each.changes() for each in recent[:CHANGES_TOLD]]
    return [*told, f"{counted(more, 'more deployment')} changed"] if more > 0 else told


def _all_well(workloads: Sequence[Deployment | PodSet], nodes: Sequence[Node]) -> str:
    listed = kinds_counted(workloads) + (f", {counted(len(nodes), 'node')}" if nodes else "")
    starting = sum(each.ready < each.replicas for each in workloads)
    idle = [each.name for each in workloads if isinstance(each, Deployment) and not each.replicas]
    state = f"{listed}, {starting:,} still starting" if starting else f"{listed} ready"
    return state + (f"; scaled to 0: {shortened(', '.join(idle), 100)}" if idle else "")
