"""Whether one system can be reached, and lets Handrail do its work."""

from agents.ops.permissions import Permissions
from agents.ops.shown import counted
from agents.redaction import redact
from agents.requests import Access
from bot.app import open_fleet, open_remotes
from bot.cli.checks.report import Line, Lines
from bot.settings.schema import Settings


async def system(settings: Settings, name: str) -> Lines:
    """In a fleet of its own, so that another system's bad settings do not stop it."""
    async with open_fleet(settings.model_copy(update={"systems": {name: settings.systems[name]}})) as fleet:
        [link] = fleet.within(Access())
        ask = link.system.permissions
        granted, gaps = await link.read(ask) if ask else Permissions("may be read")
        findings = []
        if not any(gap.vital for gap in gaps):
            findings = list(await link.read(link.system.check))
            # Trouble in the system is no fault of the set-up.
            failing = sum(finding.failing for finding in findings)
            trouble = f"; /triage would report {counted(failing, 'problem')}" if failing else ""
            yield Line("✓", f"reachable, {granted}{trouble}")
        for gap in gaps:
            yield Line("✗" if gap.vital else "⚠", gap.summary, redact(gap.advice))
        for finding in findings:
            if finding.level == "unknown":
                yield Line("⚠", redact(finding.summary), "Check what Handrail's account may read there.")


async def remotes(settings: Settings) -> Lines:
    async with open_remotes(settings) as named:
        found = await named.check()
    for key, problem in found:
        if problem:
            advice = f"{redact(problem)}\nCheck the server, and {key} in handrail.yml."
            yield Line("✗", "cannot be used", advice, key)
        else:
            yield Line("✓", "reachable", topic=key)
