"""The health check. It offers no fix: nothing that Handrail can change lies in Kafka."""

from collections.abc import Iterator, Sequence
from functools import partial

from agents.ops.findings import Finding, Service, Sound, beside, worst_first
from agents.ops.shown import counted
from agents.ops.systems.kafka.cluster import Cluster
from agents.ops.systems.kafka.snapshot import Group, Snapshot, in_words

MAX_GROUPS = 20
MAX_EVIDENCE = 5


async def check(cluster: Cluster) -> list[Finding]:
    seen = await cluster.with_groups()
    found = [*_replication(cluster.name, seen), *_consumers(cluster, seen), *_unread(cluster.name, seen)]
    abreast = [
        group for group in seen.groups if not group.gap and (group.lag or 0) <= cluster.settings.max_lag
    ]
    sound = (Sound(Service(group.name), group.lag_in_words) for group in abreast)
    return beside(found or [Finding(system=cluster.name, level="ok", summary=_all_well(seen))], sound)


def _replication(system: str, seen: Snapshot) -> Iterator[Finding]:
    """One finding for each fault, since a lost broker touches every topic at once."""
    down = [f"broker {broker} is down" for broker in seen.absent_brokers]
    for status in ("offline", "under-replicated"):
        unwell = [(t.name, each) for t in seen.topics for each in t.partitions if each.status == status]
        if not unwell:
            continue
        names = sorted({name for name, _ in unwell})
        where = ", ".join(names) if len(names) <= 3 else counted(len(names), "topic")
        lines = [f"{name}-{p.index}: replicas {[*p.replicas]}, in sync {[*p.in_sync]}" for name, p in unwell]
        yield Finding(
            system=system,
            level="critical" if status == "offline" else "warning",
            subject=f"{status} partitions",
            problem=f"{status.replace('-', '_')}_partitions",
            summary=", ".join([f"{counted(len(unwell), 'partition')} {status} in {where}", *down[:3]]),
            evidence=_first(lines),
        )


def _consumers(cluster: Cluster, seen: Snapshot) -> list[Finding]:
    behind = [group for group in seen.groups if (group.lag or 0) > cluster.settings.max_lag]
    behind.sort(key=lambda group: -(group.lag or 0))
    found = worst_first(_behind(cluster, group) for group in behind)
    if not (rest := found[MAX_GROUPS:]):
        return found
    others = Finding(
        system=cluster.name,
        level=rest[0].level,
        subject="other groups",
        problem="consumer_lag",
        summary=f"{counted(len(rest), 'more group')} over {cluster.settings.max_lag:,} behind",
        evidence=_first([each.summary for each in rest]),
    )
    return [*found[:MAX_GROUPS], others]


def _behind(cluster: Cluster, group: Group) -> Finding:
    worst = sorted((each for each in group.positions if each.lag), key=lambda each: -(each.lag or 0))
    lines = [f"{p.topic}-{p.partition}: committed {p.committed:,} of {p.end:,}" for p in worst]
    finding = partial(
        Finding, system=cluster.name, subject=group.name, service=group.name, evidence=_first(lines)
    )
    summary = f"{group.name}: {group.lag_in_words}"
    if not (group.deserted or group.rebalancing):
        return finding(level="warning", problem="consumer_lag", summary=summary)
    # Kafka does not say when a group's members left. Only the settings tell a crash from a retirement.
    maybe_abandoned = group.deserted and group.name not in cluster.settings.groups
    return finding(
        level="warning" if maybe_abandoned else "critical",
        problem="stalled_consumer",
        shows_as="no_members" if group.deserted else "rebalancing",
        summary=f"{summary}, {group.status}" + (" (stalled or abandoned)" if maybe_abandoned else ""),
    )


def _unread(system: str, seen: Snapshot) -> Iterator[Finding]:
    unknown = partial(Finding, system=system, level="unknown")
    if seen.listing_error:
        which = "Some groups' lag" if seen.groups else "Lag"
        why = f"the groups could not be read ({in_words(seen.listing_error)})"
        yield unknown(subject="group list", summary=f"{which} not checked: {why}")
    if lines := [f"{group.name}: {group.lag_in_words}" for group in seen.groups if group.gap]:
        yield unknown(subject="unread groups", summary=_one_line(lines), evidence=_first(lines))
    if lines := [
        f"{topic.name}: not checked ({in_words(topic.error)})" for topic in seen.topics if topic.error
    ]:
        yield unknown(subject="unread topics", summary=_one_line(lines), evidence=_first(lines))


def _all_well(seen: Snapshot) -> str:
    layout = f"{counted(len(seen.brokers), 'broker')}, {counted(len(seen.topics), 'topic')}"
    if not seen.groups:
        return f"{layout}, no group that Handrail can see"
    lags = [group.lag for group in seen.groups if group.lag is not None]
    highest = f"highest lag {max(lags):,}" if lags else "nothing committed"
    return f"{layout}, {counted(len(seen.groups), 'group')}, {highest}"


def _one_line(lines: Sequence[str]) -> str:
    return lines[0] + (f", and {len(lines) - 1:,} more not fully read" if lines[1:] else "")


def _first(lines: Sequence[str]) -> tuple[str, ...]:
    left_out = len(lines) - MAX_EVIDENCE
    return (*lines[:MAX_EVIDENCE], *([f"and {left_out:,} more"] if left_out > 0 else []))
