"""Checks systems side by side, and puts what they find in the order that a person should read it."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import islice

from agents.ops.findings import Finding, Level, Service, Site, worst_first
from agents.ops.fleet import Fleet
from agents.ops.link import Link
from agents.ops.systems import SYSTEMS
from agents.ops.triage.incident import Incident
from agents.ops.triage.topic import words_of
from agents.requests import Access
from agents.turn import announce
from agents.updates import Step, StepState

FINDINGS_KEPT = 100
_STATE: dict[Level, StepState] = {
    "critical": "failed",
    "warning": "warning",
    "unknown": "unknown",
    "ok": "done",
}


def in_reach(fleet: Fleet, access: Access) -> list[Link]:
    """In one order at every look, since that decides which of two systems reports a fault."""
    return sorted(fleet.within(access), key=lambda link: SYSTEMS.index(link.system))


async def check_aloud(links: Sequence[Link], complaint: str) -> list[Finding]:
    """Each system has a line in the thread, which ends in its worst finding that no other reports."""

    async def check(link: Link) -> list[Finding]:
        announce(_line(link, ()))
        found = await link.check()
        announce(_line(link, found))
        return found

    checked = await asyncio.gather(*map(check, links))
    once = without_twins([each for found in checked for each in found], {link.name: link for link in links})
    kept, words = [], words_of(complaint)
    for link, found in zip(links, checked, strict=True):
        own = worst_first(finding for finding in once if finding.system == link.name)
        if own != found:
            announce(_line(link, own))
        kept += own[:FINDINGS_KEPT]
        rest = (f for f in own[FINDINGS_KEPT:] if f.scraped or {f.service, f.subject.casefold()} & words)
        kept += islice(rest, FINDINGS_KEPT)
    return kept


def lead_with_stake(links: Sequence[Link], incident: Incident) -> None:
    """Once it is known what the incident is about, a system's line tells of that before anything worse."""
    stake = incident.stake
    for link in links:
        own = [each for each in incident.findings if each.system == link.name and each.failing]
        if 1 < len(own) < FINDINGS_KEPT and stake.holds(own[0]):  # with more, some were left uncounted
            announce(_line(link, own))


def _line(link: Link, found: Sequence[Finding]) -> Step:
    step = Step(id=f"check:{link.name}", label=link.title, state="running")
    if not found:
        return step
    worst, *rest = found
    more = sum(finding.failing for finding in rest)
    detail = worst.summary + (f" (and {more:,} more)" if more else "")
    return step.model_copy(update={"state": _STATE[worst.level], "detail": detail})


def unfolded(findings: Sequence[Finding]) -> tuple[list[Finding], list[Finding]]:
    """The findings without what they carry, and one that is `ok` for each sound service."""
    sound = [
        Finding(
            system=finding.system,
            level="ok",
            subject=subject,
            problem="idle" if if_stopped else "",
            summary=f"{service} is {state}" if if_stopped else f"{subject or service}: {state}",
            evidence=(if_stopped,) if if_stopped else (),
            changed=changed,
            service=service.name,
            namespace=service.namespace,
            project=project,
        )
        for finding in findings
        for service, state, changed, if_stopped, subject, project in finding.sound
    ]
    return [unladen(finding) for finding in findings], sound


def unladen(finding: Finding) -> Finding:
    return finding.model_copy(update={"sound": (), "scraped": ()})


def placed(findings: Sequence[Finding], links: Collection[Link]) -> list[Finding]:
    """Each with its sites. Only the systems that can mend a service are taken to run one."""
    hosts = {link.name for link in links if link.system.remedies}

    def sites(finding: Finding) -> tuple[Site, ...]:
        is_run = finding.service and finding.system in hosts
        return (Site(finding.system, finding.place),) if is_run else on_systems(finding.sites, links)

    return [each.model_copy(update={"sites": sites(each)}) for each in findings]


def on_systems(sites: Sequence[Site], links: Collection[Link]) -> tuple[Site, ...]:
    """An alert's host, as the one system of that name or address. Any other says nothing."""

    def system(host: str) -> str:
        runners = [link for link in links if link.system.remedies]
        found = [link.name for link in runners if link.name in (host, host.partition(".")[0])]
        found = found or [link.name for link in runners if host and link.host == host]
        return found[0] if len(found) == 1 else ""

    return tuple(sorted({each._replace(host=system(each.host)) for each in sites}))


def set_aside(links: Sequence[Link], systems: Collection[str]) -> tuple[str, ...]:
    """With `prod` named, `staging` is no part of the incident."""
    named = [link for link in links if link.name in systems]
    return tuple(
        link.name for link in links if link not in named and any(link.system is n.system for n in named)
    )


def without_twins(findings: Sequence[Finding], links: Mapping[str, Link]) -> list[Finding]:
    """Two kinds of system can report one fault, as Prometheus and Alertmanager do an alert.

    The one that knows it to be silenced is believed, or else the first.
    """

    def fault(finding: Finding) -> tuple[str, ...]:
        return links[finding.system].system.specialist.agent, finding.subject, finding.problem, *finding.about

    def kind(finding: Finding) -> str:
        return links[finding.system].system.title

    reporter = {fault(finding): kind(finding) for finding in findings if finding.muted}
    return [
        finding
        if not finding.failing or reporter.setdefault(fault(finding), kind(finding)) == kind(finding)
        else Finding(
            system=finding.system,
            level="ok",
            summary=f"for {finding.subject}, see {reporter[fault(finding)]}",
            scraped=finding.scraped,
        )
        for finding in _with_twins_sites(findings, links)
    ]


def _with_twins_sites(findings: Sequence[Finding], links: Mapping[str, Link]) -> list[Finding]:
    """Only Alertmanager sees external labels, and `cluster` is mostly one. It sees no pending alert."""
    firing = [each for each in findings if each.problem == "alert_firing"]
    # Two systems of one kind tell of two alerts, and one that names no site may fire anywhere.
    unplaced = {(f.subject, f.about, links[f.system].system.title) for f in firing if not f.sites}
    sites: defaultdict[tuple[str, Service], set[Site]] = defaultdict(set)
    for each in firing:
        if (each.subject, each.about, links[each.system].system.title) not in unplaced:
            sites[each.subject, each.about].update(each.sites)
    return [
        each.model_copy(update={"sites": tuple(sorted(shared))})
        if each.problem == "alert_firing" and (shared := sites[each.subject, each.about])
        else each
        for each in findings
    ]
