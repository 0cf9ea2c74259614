"""Checks systems side by side, and puts what they find in the order that a person should read it."""

import asyncio
import re
from collections.abc import Sequence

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


def ranked(findings: Sequence[Finding], links: Sequence[Link], complaint: str) -> tuple[Finding, ...]:
    """Worst first. Among equals: the service that was complained of, then what has an evident cause."""
    named = set(re.findall(r"[\w-]+", complaint.casefold()))
    distinct = _without_twins(findings, {link.name: link for link in links})
    distinct.sort(key=lambda finding: (finding.service.casefold() not in named, not finding.fixes))
    return tuple(worst_first(distinct))


def _without_twins(findings: Sequence[Finding], links: dict[str, Link]) -> list[Finding]:
    """Two kinds of system can report one fault, as Prometheus and Alertmanager do an alert.

    The one that knows it to be silenced is believed, or else the first.
    """

    def fault(finding: Finding) -> tuple[str, str, str]:
        return links[finding.system].system.specialist.agent, finding.subject, finding.problem

    def kind(finding: Finding) -> str:
        return links[finding.system].system.title

    reporter = {fault(finding): kind(finding) for finding in findings if finding.muted}
    return [
        finding
        if not finding.failing or reporter.setdefault(fault(finding), kind(finding)) == kind(finding)
        else Finding(system=finding.system, level="ok", summary=f"{finding.subject} is reported elsewhere")
        for finding in findings
    ]
