"""The triage graph.

checks ─► join ─► summarize ─► journal ─► route ─► act ─► gate ─► verify ─┐
                                            ▲ └► close ◄┘                 │
                                            └─────────────────────────────┘

A paused run is replayed by its nodes' names, so they are part of the stored format.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from google.adk import Context, Event, Workflow
from google.adk.events import RequestInput
from google.adk.workflow import START, FunctionNode, JoinNode

from agents.ops.findings import Finding
from agents.ops.fleet import Fleet
from agents.ops.link import Link
from agents.ops.runbooks.folder import Runbooks
from agents.ops.runbooks.sections import Passage
from agents.ops.shown import length_of, shortened
from agents.ops.system import Specialist, specialists_of
from agents.ops.systems import SYSTEMS
from agents.ops.triage import closing, opening
from agents.ops.triage.actor import Actor
from agents.ops.triage.advisers import Advisers
from agents.ops.triage.checks import (
    check_aloud,
    in_reach,
    lead_with_stake,
    on_systems,
    placed,
    set_aside,
    unfolded,
)
from agents.ops.triage.held_back import other_faults
from agents.ops.triage.history import history
from agents.ops.triage.incident import ATTEMPTS, Incident
from agents.ops.triage.runbook import sought_in
from agents.ops.triage.topic import names_nothing, topic_of
from agents.ops.triage.verifier import Verifier
from agents.ports import Journal
from agents.requests import Ending, Request
from agents.turn import announce, current_turn
from agents.updates import TRIAGE_AGAIN, Choice, Findings, Text

NAME = "triage"
INCIDENT = "incident"
FUTILE_FOR = timedelta(hours=1)
SOUND_KEPT = 10
RUNBOOK_SHOWN = 800
LONGEST_TOPIC = 1_500  # a button holds 2,000 characters

_CLOSES = {
    "denied": "the change was denied",
    "expired": "the change was not approved in time",
    "superseded": "a newer plan for the same target took this one's place",
}


@dataclass(frozen=True, kw_only=True)
class Graph:
    fleet: Fleet
    journal: Journal
    runbooks: Runbooks
    advisers: Advisers | None
    actor: Actor
    verifier: Verifier

    def workflow(self) -> Workflow:
        specialists = specialists_of(SYSTEMS).values()
        checks = tuple(
            FunctionNode(func=self._checking(each), name=f"check_{each.agent}") for each in specialists
        )
        summarize, journal, route, act, gate, verify, close = (
            FunctionNode(func=step, name=step.__name__)
            for step in (
                self.summarize,
                self.consult_journal,
                self.route,
                self.act,
                self.gate,
                self.verify,
                self.close,
            )
        )
        return Workflow(
            name=NAME,
            edges=[
                (START, checks, JoinNode(name="join"), summarize, journal, route),
                (route, {"fix": act, "end": close}),
                (act, {"proposed": gate, "end": close}),
                (gate, verify, route),
            ],
        )

    def _in_reach(self) -> list[Link]:
        return in_reach(self.fleet, _request().access)

    def _checking(self, specialist: Specialist) -> Callable[[], Awaitable[list[dict[str, Any]]]]:
        async def check() -> list[dict[str, Any]]:
            links = [link for link in self._in_reach() if link.system.specialist is specialist]
            found = await check_aloud(links, _request().text)
            return [finding.model_dump(mode="json", exclude_defaults=True) for finding in found]

        return check

    async def summarize(self, ctx: Context, node_input: dict[str, list[Finding]]) -> None:
        request, links = _request(), self._in_reach()
        order = [link.name for link in links]
        found = sorted((f for each in node_input.values() for f in each), key=lambda f: order.index(f.system))
        first, sound = (placed(each, links) for each in unfolded(found))
        complaint = request.text[:1000]
        thread = await self.journal.in_thread(
            request.channel, request.thread, request.access, request.channel
        )
        topic = topic_of(complaint, [*first, *sound], thread, request.topic)
        topic = topic.model_copy(update={"sites": on_systems(topic.sites, links)})
        incident = Incident(
            began=datetime.now(UTC),
            complaint=complaint,
            topic=topic,
            names_nothing=names_nothing(complaint, [*first, *sound], topic),
            first=tuple(first),
            findings=(),
            aside=set_aside(links, topic.systems),
        )
        kept = (*first, *_worth_keeping(incident, sound))
        incident = incident.but(first=kept).seeing(kept)
        incident = incident.but(first=incident.findings, sources=tuple(sorted(incident.stake.sources(found))))
        if incident.unwell:
            lead_with_stake(links, incident)
            prose = await self.advisers.summarize(incident) if self.advisers else ""
            announce(Text(text=prose, source="model") if prose else _said(opening.summary(incident)))
            if passages := await self._passages(incident, [*first, *sound]):
                others = tuple(f"{each.file} under “{each.heading}”" for each in passages[1:])
                incident = incident.but(runbook=passages[0], runners_up=others)
        else:
            said = opening.all_clear(incident, request)
            announce(Text(text=said, source="handrail", choices=other_faults(incident)))
        announce(Findings(findings=incident.findings))
        _keep(ctx, incident)

    async def _passages(self, incident: Incident, seen: Sequence[Finding]) -> list[Passage]:
        if not self.runbooks.folder:
            return []
        # Each fault is compared with each service, and a cluster has thousands.
        return await self.runbooks.on_faults(await asyncio.to_thread(sought_in, incident, seen, self.fleet))

    async def consult_journal(self, ctx: Context) -> None:
        incident, request = _incident(ctx), _request()
        if not incident.unwell:
            return
        found = await self.journal.incidents_with(incident.signs, request.access)
        earlier = [entry for entry in found if entry.id != incident.entry(request).id]
        lately = [entry for entry in earlier if incident.began - entry.at < FUTILE_FOR]
        futile = [each for entry in lately for each in entry.attempts if each.certain and not each.helped]
        recalled = await history(incident, earlier, self.journal, request)
        incident = incident.but(history=recalled, futile=tuple(futile))
        if said := "\n".join(filter(None, [opening.context(incident), incident.history])):
            announce(_said(said))
        if passage := incident.runbook:
            announce(_said(f"Runbook {passage.file}, under “{passage.heading}”:"))
            announce(Text(text=shortened(passage.text, RUNBOOK_SHOWN), source="system", quoted=True))
        if incident.runners_up:
            announce(_said(f"Also matching: {'; '.join(incident.runners_up)}."))
        await self._record(ctx, opening.opened(incident, request.user))

    async def route(self, ctx: Context) -> Event:
        incident = _incident(ctx)
        if incident.resolved or incident.handed_over or not incident.stake.subjects:
            return Event(route="end")
        if why_not := self._why_no_attempt(incident):
            _keep(ctx, incident.but(handed_over=why_not))
            return Event(route="end")
        return Event(route="fix")

    def _why_no_attempt(self, incident: Incident) -> str:
        if len(incident.tried) == ATTEMPTS:
            return f"{ATTEMPTS} attempts have not ended it"
        if not any(finding.failing for finding in incident.unwell):
            return "I cannot confirm that it is fixed"
        if not any(link.system.remedies for link in self._in_reach()):
            return "I have no fix for any system in reach"
        return ""

    async def act(self, ctx: Context) -> Event:
        incident = await self.actor.act(_incident(ctx))
        await self._record(ctx, incident)
        return Event(route="end" if incident.handed_over else "proposed")

    async def gate(self, ctx: Context) -> AsyncIterator[RequestInput]:
        """Only a pause. The change is applied by the executor, whatever is sent here."""
        yield RequestInput(interrupt_id=_incident(ctx).tried[-1].approval)

    async def verify(self, ctx: Context, node_input: Ending) -> None:
        ending, access = node_input, _request().access
        incident = _incident(ctx)
        incident = incident.after_last_attempt(
            state=ending.state, plan=ending.plan or incident.tried[-1].plan, judged=False
        )
        if not incident.tried[-1].may_have_run:  # a change that ran has its own entry in the journal
            incident = incident.noting(closing.ended(incident, ending), ending.users, ending.at)
        if ending.state in _CLOSES:
            _keep(ctx, (await self.verifier.look(incident, access)).but(handed_over=_CLOSES[ending.state]))
            return
        await self.journal.write(incident.entry(_request()))
        verdict = await self.verifier.verify(incident, access)
        incident = verdict.incident
        if not verdict.healthy:
            announce(_said(setback := closing.setback(verdict)))
            incident = incident.noting(setback)
        if verdict.healthy and incident.misses_its_alert(_request()):
            _keep(ctx, incident.but(handed_over=closing.WELL_BUT_UNSEEN))
        else:
            _keep(ctx, incident.but(resolved=verdict.healthy))

    async def close(self, ctx: Context) -> None:
        incident, held_for = _incident(ctx), length_of(self.verifier.healthy_for)
        if incident.resolved:
            await self._record(ctx, incident.noting(f"Resolved: healthy for {held_for}"))
            announce(_said(closing.resolution(incident, held_for)))
        elif incident.gave_way:
            await self._record(ctx, incident.noting(f"Triage ended: {incident.handed_over}"))
            announce(_said(closing.giving_way(incident)))
        elif incident.handed_over:
            await self._record(ctx, incident.noting(f"Handed over: {incident.handed_over}"))
            note = closing.hand_over_note(incident, self._in_reach())
            announce(Text(text=note, source="handrail", choices=(_again(incident), *other_faults(incident))))
        elif incident.topic and incident.topic.services:
            await self.journal.write(incident.note_of_no_fault(_request()))

    async def _record(self, ctx: Context, incident: Incident) -> None:
        _keep(ctx, incident)
        await self.journal.write(incident.entry(_request()))


def _worth_keeping(incident: Incident, sound: Sequence[Finding]) -> list[Finding]:
    """Of the services with no fault: its own, the last to have changed, and its namesakes in Compose."""
    own = sorted(incident.own_among(sound), key=lambda each: each.problem != "idle")[:SOUND_KEPT]
    kept = own + [each for each in sound if each.changed and each not in own][:SOUND_KEPT]
    # Only a namesake that is kept is known as one, to a model's change or to an alert that fires there.
    names = {each.name for each in incident.stake.services}
    return kept + [each for each in sound if each.service in names and each not in kept][:SOUND_KEPT]


def _again(incident: Incident) -> Choice:
    """An alert's thread may go on to hold the triage of another."""
    topic = incident.topic
    is_kept = topic and topic.fires and len(topic.model_dump_json()) <= LONGEST_TOPIC
    return TRIAGE_AGAIN.model_copy(update={"topic": topic}) if is_kept else TRIAGE_AGAIN


def _request() -> Request:
    return current_turn.get().request


def _incident(ctx: Context) -> Incident:
    return Incident.model_validate(ctx.state[INCIDENT])


def _keep(ctx: Context, incident: Incident) -> None:
    ctx.state[INCIDENT] = incident.model_dump(mode="json", exclude_defaults=True)


def _said(text: str) -> Text:
    return Text(text=text, source="handrail")
