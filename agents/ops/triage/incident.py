"""All that a triage run knows. It is stored with the run, so a new field needs a default."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from agents.data import Data
from agents.ops.findings import Finding, Fix
from agents.ops.journal.entry import Attempt, Entry, Moment
from agents.plans import Call, Plan
from agents.requests import Request

ATTEMPTS = 3
SIGNS_KEPT = 20


class Tried(Data, frozen=True):
    """A change that was proposed."""

    plan: Plan
    approval: str
    state: str = "pending"
    """Its approval's."""
    helped: bool = False

    @property
    def may_have_run(self) -> bool:
        return self.state in ("applied", "unknown")


class Incident(Data, frozen=True):
    began: datetime
    complaint: str
    """What the person or the alert said."""
    first: tuple[Finding, ...]
    findings: tuple[Finding, ...]
    """As last seen, the likeliest cause first."""
    history: str = ""
    """What the journal and the runbooks had to say."""
    tried: tuple[Tried, ...] = ()
    timeline: tuple[Moment, ...] = ()
    resolved: bool = False
    handed_over: str = ""
    """Why the run ends without a fix."""

    def but(self, **changes: Any) -> "Incident":
        return self.model_copy(update=changes)

    def noting(self, text: str, users: Sequence[str] = (), at: datetime | None = None) -> "Incident":
        moment = Moment(at=at or datetime.now(UTC), text=text, users=tuple(filter(None, users)))
        return self.but(timeline=(*self.timeline, moment))

    def after_last_attempt(self, **changes: Any) -> "Incident":
        return self.but(tried=(*self.tried[:-1], self.tried[-1].model_copy(update=changes)))

    @property
    def at_stake(self) -> set[tuple[str, str]]:
        """The systems and subjects that must recover. An old warning elsewhere cannot hold a real fix up."""
        failing = [finding for finding in self.first if finding.failing]
        gravest = [finding for finding in failing if finding.level == "critical"] or failing
        changed = {(each.plan.system, each.plan.target) for each in self.tried if each.may_have_run}
        return {(finding.system, finding.subject) for finding in gravest} | changed

    @property
    def unwell(self) -> list[Finding]:
        """What stands between this incident and its end. A system that cannot be read is among them."""
        at_stake = self.at_stake
        systems, subjects = {system for system, _ in at_stake}, {subject for _, subject in at_stake}
        # A part that could never be read, such as a list that the account may not see, hides nothing new.
        never_read = {
            (each.system, each.subject) for each in self.first if each.level == "unknown" and each.subject
        }
        return [
            finding
            for finding in self.findings
            if (finding.failing and (finding.system, finding.subject) in at_stake)
            or (finding.muted and finding.subject in subjects)
            or (
                finding.level == "unknown"
                and finding.system in systems
                and (finding.system, finding.subject) not in never_read
            )
        ]

    @property
    def target_recovered(self) -> bool:
        """Whether the last change's own target is well, whatever else is not."""
        plan = self.tried[-1].plan
        return not any(
            each.system == plan.system and (each.subject == plan.target or each.level == "unknown")
            for each in self.unwell
        )

    def rules_out(self, system: str, call: Call) -> bool:
        """A change that failed, or one that only goes back to how things were when it was broken."""
        spent = (each.plan for each in self.tried if each.state != "stale" and each.plan.system == system)
        return any(call in (plan.call, plan.undo) for plan in spent)

    @property
    def obvious_fixes(self) -> list[tuple[str, Fix]]:
        """Each with its system's name."""
        offered = [(finding.system, fix) for finding in self.unwell for fix in finding.fixes]
        return [(system, fix) for system, fix in offered if not self.rules_out(system, fix.call)]

    @property
    def signs(self) -> tuple[str, ...]:
        at_stake = self.at_stake
        found = [each for each in self.first if each.failing and (each.system, each.subject) in at_stake]
        return tuple(f"{each.system} {each.subject} {each.problem}" for each in found[:SIGNS_KEPT])

    def entry(self, request: Request) -> Entry:
        failing = [finding for finding in self.first if finding.failing]
        named = [each for each in (*self.first, *self.findings) if each.failing or each.changed]
        attempts = [
            Attempt(title=p.title, system=p.system, tool=p.call.tool, target=p.target, helped=each.helped)
            for each in self.tried
            if each.may_have_run and (p := each.plan)
        ]
        return Entry(
            id=f"incident-{request.run}",
            kind="incident",
            at=self.began,
            systems=tuple(
                sorted({each.system for each in named} | {each.plan.system for each in self.tried})
            ),
            channel=request.channel,
            thread=request.thread,
            user=request.user,
            title=failing[0].summary,
            text="\n".join(finding.summary for finding in failing[1:SIGNS_KEPT]),
            outcome="resolved" if self.resolved else "handed_over" if self.handed_over else "open",
            signs=self.signs,
            attempts=tuple(attempts),
            timeline=self.timeline,
        )
