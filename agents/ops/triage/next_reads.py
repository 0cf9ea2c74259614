"""The commands that tell more of an incident's faults, for whoever takes over."""

from collections.abc import Sequence

from agents.ops.findings import Finding
from agents.ops.link import Link

# A system is offered only those that it takes.
_OF_A_SERVICE = ("logs", "events", "lag")
_OF_A_SYSTEM = ("nodes", "lag", "brokers", "targets", "es health", "shards")


def next_reads(faults: Sequence[Finding], links: Sequence[Link]) -> list[str]:
    """For the first fault on each system that has any, and then for its alerts."""
    reads = []
    for link in links:
        own = [each for each in faults if each.system == link.name]
        first = next(filter(None, (_reads_of(each, link) for each in own if not each.is_alert)), [])
        alerts = _taken(["alerts"], link) if any(each.is_alert for each in own) else []
        reads += [_addressed(read, link, links) for read in (*first, *alerts)]
    return reads


def _reads_of(fault: Finding, link: Link) -> list[str]:
    """By its service where the system takes `NAMESPACE/NAME`, since a pod may be gone by then."""
    names = (fault.about, fault.subject) if fault.namespace else (fault.subject,)
    named = (_taken([f"{read} {name}" for read in _OF_A_SERVICE], link) for name in names if fault.service)
    return next(filter(None, named), None) or _taken(_OF_A_SYSTEM, link)


def _taken(reads: Sequence[str], link: Link) -> list[str]:
    return [read for read in reads if link.system.shortcut(read)]


def _addressed(read: str, link: Link, links: Sequence[Link]) -> str:
    """Unaddressed, it goes to the first kind of system that takes it."""
    takers = [each for each in links if each.system.shortcut(read)]
    meant = [each for each in takers if each.system is takers[0].system]
    return read if meant == [link] else f"{read} on {link.name}"
