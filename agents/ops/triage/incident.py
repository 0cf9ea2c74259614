"""All that a triage run knows. It is stored with the run, so a new field needs a default."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, Final

from agents.data import Data
from agents.ops.findings import Finding, Fix, Service, Site, Topic, worst_first
from agents.ops.journal.entry import Attempt, Entry, Moment
from agents.ops.runbooks.sections import Passage
from agents.ops.triage.related import in_common
from agents.ops.triage.stake import Stake, is_asked_about
from agents.ops.triage.topic import topic_of
from agents.plans import Call, Plan
from agents.requests import Request

ATTEMPTS = 3
SIGNS_KEPT = 20
_OWN = "It also began with:"
_LINKED = "Also failing then, and related, though the outcome does not cover it:"
_APART = "Also failing then, with no link that triage could see:"


class Tried(Data, frozen=True):
    """A change that was proposed."""

    plan: Plan
    approval: str
    state: str = "pending"
    """Its approval's."""
    helped: bool = False
    judged: bool = True
    overtaken: bool = False

    @property
    def may_have_run(self) -> bool:
        return self.state in ("applied", "unknown")

    @property
    def attempt(self) -> Attempt:
        plan = self.plan
        return Attempt(
            title=plan.title,
            system=plan.system,
            tool=plan.call.tool,
            target=plan.target,
            helped=self.helped,
            # With a way back, what it leads to is what tells it from another of its name.
            result=_destination(plan) if plan.undo else "",
            certain=self.state == "applied",
            judged=self.judged,
            overtaken=self.overtaken,
        )


def _fails(plan: Plan, findings: Sequence[Finding]) -> bool:
    return any(f.failing and (f.system, f.subject) == (plan.system, plan.target) for f in findings)


def _destination(plan: Plan) -> str:
    """Of a rollback's values, only an image means anything without its field's name."""
    images = [each.after for each in plan.differences if each.field.partition(" ")[0] == "image"]
    revisions = [f"revision {each.after}" for each in plan.differences if each.field == "revision"]
    return ", ".join(images or revisions or [each.after for each in plan.differences])


class Incident(Data, frozen=True):
    began: datetime
    complaint: str
    """What the person or the alert said."""
    topic: Topic | None = None
    """None in a run that was stored without one."""
    names_nothing: bool = False
    """The complaint has words, and none of them is a service or an alert."""
    first: tuple[Finding, ...]
    findings: tuple[Finding, ...]
    """As last seen, the likeliest cause first."""
    aside: tuple[str, ...] = ()
    """Systems that are not the one of their kind that the complaint names."""
    sources: tuple[tuple[str, str], ...] = ()
    """What must still give data for a fault's going away to mean anything, each with its system."""
    futile: tuple[Attempt, ...] = ()
    """What was tried for the same signs within the hour, and was not seen to help."""
    history: str = ""
    """What the journal had to say."""
    runbook: Passage | None = None
    runners_up: tuple[str, ...] = ()
    """The other sections that match. Words cannot always tell which is the right one."""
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
    def stake(self) -> Stake:
        changed = [(each.plan.system, each.plan.target) for each in self.tried if each.may_have_run]
        return Stake.of(self.first, self.topic or topic_of(self.complaint, self.first), self.aside, changed)

    def seeing(self, findings: Sequence[Finding]) -> "Incident":
        """What is at stake comes first, and of that, what has an evident cause."""
        stake = self.stake
        ordered = sorted(worst_first(findings), key=lambda f: not (stake.holds(f) and f.fixes))
        return self.but(findings=tuple(sorted(ordered, key=lambda finding: not stake.holds(finding))))

    @property
    def unwell(self) -> list[Finding]:
        """What stands between this incident and its end. A system that cannot be read is among them."""
        stake, systems = self.stake, self.systems
        # A part that could never be read, such as a list that the account may not see, hides nothing new.
        never_read = {(f.system, f.subject) for f in self.first if f.level == "unknown" and f.subject}
        unread = [f for f in self.findings if f.level == "unknown" and f.system in systems]
        failing = [finding for finding in self.findings if stake.holds(finding)]
        unknown = [each for each in unread if (each.system, each.subject) not in never_read]
        return failing + unknown

    @property
    def systems(self) -> set[str]:
        """Those that must be read before it can end."""
        return {system for system, _ in (*self.stake.subjects, *self.sources)}

    @property
    def elsewhere(self) -> list[Finding]:
        """What is failing, and is no part of this incident."""
        stake = self.stake
        return [each for each in self.findings if each.failing and not stake.holds(each)]

    @property
    def gave_way(self) -> bool:
        return bool(self.tried) and self.tried[-1].state == "superseded"

    @property
    def is_named(self) -> bool:
        return bool(self.topic and (self.topic.services or self.topic.alerts))

    @property
    def unread(self) -> list[str]:
        """The systems that could not be checked, in whole or in part."""
        return list(dict.fromkeys(each.system for each in self.findings if each.level == "unknown"))

    @property
    def muted(self) -> list[Finding]:
        """The alerts that it is about whose condition holds, though they are silenced or pending."""
        return [each for each in self.findings if each.muted and is_asked_about(each, self.topic or Topic())]

    @property
    def stopped(self) -> list[Finding]:
        """Its services that were set to run nothing when it began."""
        return self.own_among([each for each in self.first if each.problem == "idle"])

    def where(self, finding: Finding) -> str:
        """` on prod`, unless there is only one system. Two clusters often run the same names."""
        return f" on {finding.system}" if any(each.system != finding.system for each in self.first) else ""

    def own_among(self, sound: Sequence[Finding]) -> list[Finding]:
        """Its services, and what is stopped or new in a Compose project that it is about."""
        stake = self.stake
        projects = self.topic.namespaces if self.topic and not self.is_named else ()
        return [
            each
            for each in sound
            if stake.concerns(each)
            or (
                (each.problem == "idle" or each.changed)
                and each.project in projects
                and each.system not in self.aside
            )
        ]

    def is_about(self, system: str, target: str) -> bool:
        stake = self.stake
        is_faulty = any((each.system, each.subject) == (system, target) for each in stake.faults)
        name, namespace = Service.at(target)
        runs = [f for f in self.first if (f.system, f.subject or f.service) == (system, target)]
        sites = (Site(system, namespace),)
        unseen = Finding(
            system=system, level="ok", summary="", service=name, namespace=namespace, sites=sites
        )
        return is_faulty or any(map(stake.concerns, runs or [unseen]))

    @property
    def target_recovered(self) -> bool:
        """Whether the last change's own target is well, whatever else is not."""
        plan = self.tried[-1].plan
        return not any(
            each.system == plan.system and (each.subject == plan.target or each.level == "unknown")
            for each in self.unwell
        )

    @property
    def target_fails(self) -> bool:
        """Neither this nor `target_recovered` holds for a target that could not be read."""
        return _fails(self.tried[-1].plan, self.unwell)

    def was_broken(self, plan: Plan) -> bool:
        return _fails(plan, self.first)

    def misses_its_alert(self, request: Request) -> bool:
        """An alert began this run, and no system in reach shows it, so none can tell that it ended."""
        is_alerts = self.topic.fires if self.topic and self.topic.alerts else not request.user
        named = (self.topic or topic_of(self.complaint, self.first)).alerts
        return is_alerts and not any(each.subject in named for each in self.stake.alerts)

    def rules_out(self, system: str, call: Call) -> bool:
        """A change that failed, or one that only goes back to how things were when it was broken."""
        spent = (each.plan for each in self.tried if each.state != "stale" and each.plan.system == system)
        return any(call in (plan.call, plan.undo) for plan in spent)

    @property
    def obvious_fixes(self) -> list[tuple[str, Fix]]:
        """Each with its system's name."""
        offered = [(finding.system, fix) for finding in self.unwell for fix in finding.fixes]
        offered = [each for position, each in enumerate(offered) if each not in offered[:position]]
        return [(system, fix) for system, fix in offered if not self.rules_out(system, fix.call)]

    @property
    def signs(self) -> tuple[str, ...]:
        return tuple(
            f"{each.system} {each.subject} {each.problem}"
            + (f" {each.about}" if each.is_alert and any(each.about) else "")
            for each in self.stake.faults[:SIGNS_KEPT]
        )

    def note_of_no_fault(self, request: Request) -> Entry:
        """It keeps the topic, so that `triage again` does not turn to another fault."""
        services = ", ".join(sorted(map(str, self.stake.services)))
        if stopped := self.stopped:
            title = f"Triage found that {stopped[0].summary}"
        elif self.muted:
            title = f"Triage left aside: {self.muted[0].summary}"
        elif unread := self.unread:
            title = f"Triage could not check {', '.join(unread)}, and saw no fault in {services} elsewhere"
        else:
            title = f"Triage saw no fault in {services}"
        return Entry(
            id=f"note-{request.run}",
            kind="note",
            at=self.began,
            systems=tuple(sorted({each.system for each in self.first})),
            channel=request.channel,
            thread=request.thread,
            title=title,
            topic=self.topic,
        )

    def entry(self, request: Request) -> Entry:
        failing = [finding for finding in self.first if finding.failing]
        stake = self.stake
        under: dict[str, list[str]] = {_OWN: [], _LINKED: [], _APART: []}
        for each in failing[1:SIGNS_KEPT]:
            heading = _OWN if stake.holds(each) else _LINKED if in_common(stake, each, self.first) else _APART
            under[heading].append(each.summary)
        named = [each for each in (*self.first, *self.findings) if each.failing or each.changed]
        attempts = [each.attempt for each in self.tried if each.may_have_run]
        unfixed: Final = "superseded" if self.gave_way else "handed_over" if self.handed_over else "open"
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
            text="\n".join(line for heading, told in under.items() if told for line in (heading, *told)),
            outcome="resolved" if self.resolved else unfixed,
            topic=self.topic,
            signs=self.signs,
            attempts=tuple(attempts),
            timeline=self.timeline,
        )
