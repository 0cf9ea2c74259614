"""What an incident is about. Its cause, its fixes, its past and its end are all sought here alone.

It is about what its topic names, or, if that names nothing, about the gravest findings. With these
goes all else that is wrong with the same services, and with any that their logs say they cannot reach.
So a fault elsewhere neither holds a real fix up, nor passes for the one that was asked about.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from agents.ops.findings import Finding, Service, Topic, on_lost_node
from agents.ops.symptoms import services_in
from agents.ops.triage.namesakes import Meant

# One lost node or broker shows as several findings of its system.
KIN = {
    "node_down": "nodes",
    "offline_partitions": "partitions",
    "under_replicated_partitions": "partitions",
    "no_master": "shards",
    "red_cluster": "shards",
    "yellow_cluster": "shards",
    "disk_watermark": "disks",
}
# Such a finding has no service, so only its name ties an alert to it.
_ALERTS_ON = {
    "partitions": r"(?i)kafka(?!.*lag).*(?:broker|partition|replica)|(?:replicated|offline).?partition",
    "shards": r"(?i)(?:elastic|open)search.*(?:cluster|shard|nodes)",
    "disks": r"(?i)(?:elastic|open)search.*(?:disk|watermark)",
}


@dataclass(frozen=True)
class Stake:
    faults: Sequence[Finding]
    """As first seen."""
    services: Collection[Service]
    meant: Meant
    aside: Collection[str]
    changed: Collection[tuple[str, str]]
    """Each target with its system. Whatever was changed must be left healthy."""

    @classmethod
    def of(
        cls,
        first: Sequence[Finding],
        topic: Topic,
        aside: Collection[str],
        changed: Collection[tuple[str, str]],
    ) -> "Stake":
        seen = [each for each in first if each.system not in aside]
        core = _core(seen, topic)
        named = {*topic.services} or {name for each in core if each.service for name in each.told_of}
        meant = Meant.of(topic, core, first)
        core = [each for each in core if not meant.excludes(each)]
        while True:
            near = [each for each in seen if not meant.excludes(each)]
            named |= {each.about for each in near if any(map(each.runner.may_be, named))}
            services = named | _aliases(named, near) | _alerted_containers(named, near)
            faults = [each for each in near if each.failing and (each in core or _is_of(each, services))]
            needed = {service for each in faults for service in needs_of(each)}
            # A log does not say where the `db` that it cannot reach runs.
            if needed <= named and meant.anywhere(needed) == meant:
                break
            named, meant = named | needed, meant.anywhere(needed)
        muted = [each for each in core if each.muted and faults]
        return cls([*faults, *muted], services, meant, aside, changed)

    def concerns(self, finding: Finding) -> bool:
        is_named = any(name.may_be(s) for name in (*finding.told_of, finding.runner) for s in self.services)
        return is_named and finding.system not in self.aside and not self.meant.excludes(finding)

    def holds(self, finding: Finding) -> bool:
        if finding.system in self.aside and (finding.system, finding.subject) not in self.changed:
            return False
        if finding.is_measured and self.meant.excludes(finding):  # it has moved on to a namesake
            return False
        if finding.is_alert:  # whichever system tells of it now, and however quietly
            is_listed = any(_is_same_alert(each, finding) for each in self.faults)
        else:
            is_listed = finding.failing and (finding.system, finding.subject) in self.subjects
        # An alert often starts to fire a while after its cause.
        return is_listed or (finding.level == "critical" and self.concerns(finding))

    def sources(self, seen: Sequence[Finding]) -> set[tuple[str, str]]:
        """What the faults are measured through, each with its system. With no job named, that may be any."""
        scraped = {f.system: dict(f.scraped) for f in seen if f.scraped and f.system not in self.aside}
        found = set()
        for fault in (each for each in self.faults if each.is_measured):
            for system in {fault.system} & scraped.keys() or scraped:
                jobs = {name for name, up in scraped[system].items() if up and name.startswith("job ")}
                own = scraped[system].keys() & fault.sources
                names = own if any(name.startswith("job ") for name in own) else own | jobs
                found |= {(system, name) for name in names}
        return found

    @property
    def alerts(self) -> list[Finding]:
        return [each for each in self.faults if each.is_alert]

    @property
    def subjects(self) -> set[tuple[str, str]]:
        """Each with its system."""
        return {(each.system, each.subject) for each in self.faults} | {*self.changed}


def _core(seen: Sequence[Finding], topic: Topic) -> list[Finding]:
    if topic.alerts or topic.services:
        alerts = [each for each in seen if each.is_alert and is_asked_about(each, topic)]
        down = (each for each in seen if any(_tells_of(alert, each) for alert in alerts))
        return [*alerts, *down, *spoken_of(topic.alerts, seen)]
    failing = [each for each in seen if each.failing and _lies_in(each, topic)]
    gravest = [each for each in failing if each.level == "critical"] or failing
    return [*gravest, *spoken_of([each.subject for each in gravest if each.is_alert], seen)]


def _lies_in(finding: Finding, topic: Topic) -> bool:
    if topic.namespaces:
        return not {finding.place, *(each.project for each in finding.sites)}.isdisjoint(topic.namespaces)
    systems = {finding.system, *(each.host for each in finding.sites)}
    return not topic.systems or not systems.isdisjoint(topic.systems)


def spoken_of(alerts: Collection[str], seen: Sequence[Finding]) -> list[Finding]:
    """By name alone, so the tie holds once an alert is silenced."""
    kinds = {kind for kind, names in _ALERTS_ON.items() if any(re.search(names, each) for each in alerts)}
    return [each for each in seen if KIN.get(each.problem) in kinds]


def _tells_of(alert: Finding, fault: Finding) -> bool:
    """`TargetDown` on an exporter names no service, but it names the job or the target that is down."""
    if fault.problem != "targets_down" or alert.service or not (alert.failing and alert.sources):
        return False
    return {*alert.sources} <= {*fault.sources, f"part of {fault.subject}"}


def is_asked_about(alert: Finding, topic: Topic) -> bool:
    if alert.subject not in topic.alerts:
        return False
    if topic.namespaces and alert.namespace and alert.namespace not in topic.namespaces:
        return False
    return not topic.services or not alert.service or _is_of(alert, topic.services)


def _aliases(services: Collection[Service], seen: Sequence[Finding]) -> set[Service]:
    """What fails under a like name. Two names that one system runs side by side are two services."""
    run_by: defaultdict[str, set[str]] = defaultdict(set)
    for each in (each for each in seen if not each.is_alert):
        run_by[each.service].add(each.system)
    return {
        other
        for other in {each.about for each in seen if each.failing}
        for service in services
        if other.name != service.name
        and not run_by[other.name] & run_by[service.name]
        and other.resembles(service)
    }


def _alerted_containers(services: Collection[Service], seen: Sequence[Finding]) -> set[Service]:
    """Those of their containers that an alert names in place of the service."""
    theirs = {each.subject for each in seen if each.runner.name and any(map(each.about.may_be, services))}
    return {each.about for each in seen if each.is_alert and each.service in theirs}


def _is_of(finding: Finding, services: Collection[Service]) -> bool:
    """A node's faults include the workloads that went down with it."""
    nodes = (each.name for each in services if finding.problem == "node_down" and not each.namespace)
    is_named = any(name.may_be(each) for name in finding.told_of for each in services)
    return is_named or any(on_lost_node(n) in finding.summary for n in nodes)


def needs_of(finding: Finding) -> set[Service]:
    if finding.problem != "dependency_unreachable" or not finding.evidence:
        return set()
    return services_in(finding.evidence[0], finding.place)


def _is_same_alert(first: Finding, now: Finding) -> bool:
    return (
        first.is_alert
        and first.subject == now.subject
        and first.service in ("", now.service)
        and first.namespace in ("", now.namespace)
    )
