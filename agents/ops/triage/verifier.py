"""Says whether a change helped, from the live systems alone."""

import asyncio
import contextlib
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple

from agents.errors import HandrailError
from agents.ops.findings import Finding
from agents.ops.fleet import Fleet
from agents.ops.link import Link
from agents.ops.shown import length_of
from agents.ops.triage.checks import FINDINGS_KEPT, in_reach, placed, unladen, without_twins
from agents.ops.triage.incident import Incident
from agents.requests import Access
from agents.turn import announce, quietly
from agents.updates import Step, StepState

MOST_CONFIRMED = 20
LONGEST_PAUSE = 5.0
LONGEST_ROLLOUT = 600.0
SLOW_RECOVERY = 5  # times `healthy_for`: an alert or a backlog outlasts its cause
LONGEST_ALERT = 600.0  # a rule over `[5m]` clears only some time after 5 minutes


class Verdict(NamedTuple):
    incident: Incident
    """With the findings as last seen."""
    healthy: bool
    relapsed: bool
    waited: timedelta


@dataclass(frozen=True)
class Verifier:
    fleet: Fleet
    healthy_for: timedelta

    async def look(self, incident: Incident, access: Access, *, everywhere: bool = False) -> Incident:
        """Check again the systems that are in trouble, or all that could be read at first."""
        links = {link.name: link for link in in_reach(self.fleet, access)}
        wanted = incident.systems | {each.system for each in incident.findings if each.failing or each.muted}
        if everywhere:
            wanted |= {each.system for each in incident.first if each.level != "unknown"}
        with quietly():
            checked = await asyncio.gather(
                *(_recheck(link, incident, links.values()) for link in links.values() if link.name in wanted)
            )
        found = [finding for findings in checked for finding in findings]
        found += [each for each in incident.findings if each.system in links.keys() - wanted]
        gone = [
            Finding(system=name, level="unknown", summary="Not checked. It is out of this channel's reach.")
            for name in sorted(wanted - links.keys())
        ]
        return incident.seeing([*without_twins(found, links), *gone])

    async def verify(self, incident: Incident, access: Access) -> Verdict:
        """Healthy means healthy at every look for `healthy_for`, since a pod can come up and crash again."""
        hold, began = self.healthy_for.total_seconds(), time.monotonic()
        well_since, relapsed = None, False
        while True:
            progress = await self._progress(incident, access)
            rolling_out = progress == "underway"
            is_last = well_since is not None and time.monotonic() - well_since >= hold
            incident, now = await self.look(incident, access, everywhere=is_last), time.monotonic()
            incident = _judged(incident, progress)
            waited = timedelta(seconds=now - began)
            if not incident.unwell and not rolling_out:
                well_since = well_since or now
                if is_last:
                    _show("done", f"healthy for {length_of(self.healthy_for)}")
                    return Verdict(incident, True, relapsed, waited)
                _show("running", f"healthy now, and it must stay so for {length_of(self.healthy_for)}")
            else:
                relapsed, well_since = relapsed or well_since is not None, None
                state = incident.unwell[0].summary if incident.unwell else "the change is still rolling out"
                if now - began >= _patience(incident, hold, rolling_out=rolling_out):
                    _show("failed", f"not confirmed healthy in {length_of(waited)}")  # the setback tells why
                    return Verdict(incident, False, relapsed, waited)
                _show("running", state)
            await asyncio.sleep(min(hold / 5, LONGEST_PAUSE))

    async def _progress(self, incident: Incident, access: Access) -> str | None:
        last = incident.tried[-1]
        link = next((each for each in self.fleet.within(access) if each.name == last.plan.system), None)
        if link is None or not last.may_have_run:
            return None
        changeable = self.fleet.changeable(link.name)
        with quietly(), contextlib.suppress(HandrailError):
            return (await link.read(lambda _: changeable.observe(last.plan))).progress
        return "underway"  # for all that is known


def _judged(incident: Incident, progress: str | None) -> Incident:
    """An Undo or a deploy that comes after the change earns it neither blame nor credit."""
    last = incident.tried[-1]
    if last.overtaken or (progress == "overtaken" and last.state == "applied"):
        return incident.after_last_attempt(helped=False, judged=False, overtaken=True)
    helped = incident.target_recovered
    return incident.after_last_attempt(helped=helped, judged=helped or incident.target_fails)


async def _recheck(link: Link, incident: Incident, links: Collection[Link]) -> list[Finding]:
    """However many findings there are, none that is at stake is dropped."""
    checked, stake = await link.check(), incident.stake
    found = placed(list(map(unladen, checked)), links)
    kept = found[:FINDINGS_KEPT] + list(filter(stake.holds, found[FINDINGS_KEPT:]))
    if any(each.level == "unknown" and not each.subject for each in found):
        return kept
    # What has been deleted or scaled to nothing has no fault either, so silence is not yet health.
    silent = {subject for system, subject in stake.subjects if system == link.name}
    silent -= {finding.subject for finding in found if finding.failing}
    absences = await asyncio.gather(*map(link.absence, sorted(silent)[:MOST_CONFIRMED]))
    unmeasured = [] if any(map(stake.holds, found)) else _unmeasured(link.name, checked, incident)
    return [*filter(None, absences), *unmeasured, *kept]


def _unmeasured(system: str, checked: Sequence[Finding], incident: Incident) -> list[Finding]:
    """An alert also clears when its exporter dies, or is no longer discovered."""
    giving = {name for each in checked for name, is_up in each.scraped if is_up}
    if not (lost := [name for place, name in incident.sources if place == system and name not in giving]):
        return []
    summary = f"{system} no longer hears from {lost[0]}, so it may look well only for lack of data"
    return [Finding(system=system, level="unknown", summary=summary)]


def _patience(incident: Incident, hold: float, *, rolling_out: bool) -> float:
    """How many seconds from the change a fault may last before the change is said not to have helped."""
    last, unwell = incident.tried[-1], incident.unwell
    if last.state == "failed":
        return 0
    slow = hold * SLOW_RECOVERY
    if unwell and all(each.is_alert for each in unwell):
        slow = max(slow, min(2 * slow, LONGEST_ALERT))
    if last.state == "stale":  # someone else has changed it, and that may be the fix
        return hold if incident.obvious_fixes else slow
    if not unwell:
        return LONGEST_ROLLOUT
    only_aftermath = incident.target_recovered and not incident.obvious_fixes
    return slow if rolling_out or only_aftermath else hold


def _show(state: StepState, detail: str) -> None:
    announce(Step(id="verify", label="Verify", state=state, detail=detail))
