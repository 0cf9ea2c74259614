"""What a health check found. No model takes part in making these."""

from collections.abc import Iterable
from typing import Literal

from agents.data import Data
from agents.plans import Call

Level = Literal["critical", "warning", "unknown", "ok"]
_WORST_FIRST: tuple[Level, ...] = ("critical", "warning", "unknown", "ok")


class Fix(Data, frozen=True):
    """A change that the evidence itself calls for."""

    call: Call
    why: str
    """`it began with revision 7, and revision 6 ran for 3 d`"""


class Finding(Data, frozen=True):
    """One thing that is wrong. A system with nothing wrong has a finding that is `ok`."""

    system: str
    """The system's name in the settings."""
    level: Level
    subject: str = ""
    """What it is about, spelt the same way at every check, and as a plan's target is: `shop/checkout`."""
    problem: str = ""
    """The kind of fault, the same whenever it comes back: `crash_loop`."""
    summary: str
    """One line that names the subject: `checkout: 0 of 3 ready, CrashLoopBackOff`."""
    evidence: tuple[str, ...] = ()
    """A few lines in the system's own words."""
    changed: str = ""
    """What changed lately, if anything did: `checkout went to revision 7 (checkout:2.4.1) 12 min ago`."""
    service: str = ""
    """The bare name of the service concerned, which ties one system's finding to another's."""
    fixes: tuple[Fix, ...] = ()
    """Best first. Empty when no change that Handrail can make would help."""
    muted: bool = False
    """An `ok` finding for a fault that people have silenced. It starts no incident, and ends none."""

    @property
    def failing(self) -> bool:
        return self.level in ("critical", "warning")


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: _WORST_FIRST.index(finding.level))
