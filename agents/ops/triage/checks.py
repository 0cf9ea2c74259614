"""Checks systems side by side, and puts what they find in the order that a person should read it."""

import asyncio
import re
from collections.abc import Iterable, Sequence

from agents.ops.findings import Finding, Level, worst_first
from agents.ops.link import Link
from agents.turn import announce
from agents.updates import Step, StepState

FINDINGS_KEPT = 100
_STATE: dict[Level, StepState] = {
    "critical": "failed",
    "warning": "warning",
    "unknown": "unknown",
    "ok": "done",
}


async def check_aloud(links: Sequence[Link]) -> list[Finding]:
    """Each system has a line in the thread, which ends in its worst finding."""

    async def check(link: Link) -> list[Finding]:
        step = Step(id=f"check:{link.name}", label=link.title, state="running")
        announce(step)
        worst, *rest = found = await link.check()
        more = sum(finding.failing for finding in rest)
        detail = worst.summary + (f" (and {more:,} more)" if more else "")
        announce(step.model_copy(update={"state": _STATE[worst.level], "detail": detail}))
        return found[:FINDINGS_KEPT]

    return [finding for found in await asyncio.gather(*map(check, links)) for finding in found]


def ranked(findings: Iterable[Finding], links: Sequence[Link], complaint: str) -> tuple[Finding, ...]:
    """Worst first. Among equals: the service that was complained of, then what has an evident cause."""
    named = set(re.findall(r"[\w-]+", complaint.casefold()))
    distinct = _without_twins(findings, {link.name: link for link in links})
    distinct.sort(key=lambda finding: (finding.service.casefold() not in named, not finding.fixes))
    return tuple(worst_first(distinct))


def _without_twins(findings: Iterable[Finding], links: dict[str, Link]) -> list[Finding]:
    """Two kinds of system can report one fault, as Prometheus and Alertmanager do an alert."""
    reporter: dict[tuple[str, str, str], str] = {}
    kept = []
    for finding in findings:
        system = links[finding.system].system
        fault = (system.specialist.agent, finding.subject, finding.problem)
        if not finding.failing or reporter.setdefault(fault, system.title) == system.title:
            kept.append(finding)
    return kept
