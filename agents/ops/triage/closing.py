"""What a triage run says of an attempt's outcome, and of its own end."""

from collections.abc import Collection, Sequence

from agents.ops.findings import Finding, Service, Site
from agents.ops.link import Link
from agents.ops.shown import counted, length_of
from agents.ops.triage.held_back import held_back
from agents.ops.triage.incident import Incident, Tried
from agents.ops.triage.next_reads import next_reads
from agents.ops.triage.verifier import Verdict
from agents.ops.triage.wording import LISTED, lines, listed, whereabouts
from agents.requests import Ending

WELL_BUT_UNSEEN = (
    "what I found failing is healthy again, but I cannot see the alert itself among the faults. "
    "This thread's first message says whether it still fires"
)
_UNNAMED = "No service was named, so each of the gravest findings counts, even one with no link to the rest."
_UNVERIFIED = ("denied", "expired")  # after any other ending, the setback has just been told
_NOT_RUN = {"stale": "not applied, as its target had changed", "failed": "not applied"}


def ended(incident: Incident, ending: Ending) -> str:
    return f"Attempt {len(incident.tried)}: {ending.state}" + (
        f" ({ending.detail})" if ending.state in _NOT_RUN else ""
    )


def setback(verdict: Verdict) -> str:
    incident = verdict.incident
    last, waited = incident.tried[-1], length_of(verdict.waited)
    if not last.may_have_run:
        return f"{last.plan.title} was {_NOT_RUN[last.state]}. {_still(incident)}"
    if not incident.unwell:
        return f"The change is still rolling out after {waited}."
    if _is_unknown(incident):
        return f"I cannot tell whether that helped: {_summaries(incident.unwell)}"
    lead = "It came up, then failed again" if verdict.relapsed else f"Still failing after {waited}"
    worked = f"The change worked: {last.plan.target} is healthy again. " if _worked(incident, last) else ""
    return f"{worked}{_overtaken(last)}{lead}: {_summaries(incident.unwell)}"


def resolution(incident: Incident, held_for: str) -> str:
    last, stake = incident.tried[-1], incident.stake
    mended = list(dict.fromkeys(each.subject for each in stake.faults if not each.is_alert))
    elsewhere = {f.subject for f in incident.findings if f.is_alert and (f.failing or f.muted)}
    split = elsewhere & {each.subject for each in stake.alerts}
    alerts = list(
        dict.fromkeys(
            each.subject + _whose(each, split, stake.meant.sites_for(each)) for each in stake.alerts
        )
    )
    states = [
        f"{listed(names, LISTED)} {'have' if names[1:] else 'has'} {state}"
        for names, state in ((mended, "been healthy"), (alerts, "stayed clear"))
        if names
    ]
    change = f"{last.plan.title} on {last.plan.system}"
    cause = (
        f"{_overtaken(last)}{'My' if last.overtaken else 'The'} last change: {change}"
        if last.may_have_run
        else "It took no further change"
    )
    others = [
        each.model_copy(update={"summary": each.summary + _whose(each, split, each.sites)})
        for each in incident.findings
        if each.failing
    ]
    return lines(
        f"Resolved. For {held_for}, {', and '.join(states)}.",
        f"{cause}. Written to the journal.",
        f"Still worth a look: {_summaries(others)}" if others else "",
    )


def hand_over_note(incident: Incident, links: Sequence[Link]) -> str:
    tried = [
        f"{number}. {each.attempt.told}: {_result(incident, each)}." + _way_back(incident, each)
        for number, each in enumerate(incident.tried, 1)
    ]
    is_held_up = incident.unwell and any(_worked(incident, each) for each in incident.tried)
    return lines(
        f"Handing over to a person: {incident.handed_over}.",
        _still(incident) if not incident.tried or incident.tried[-1].state in _UNVERIFIED else "",
        *tried,
        _UNNAMED if is_held_up and not incident.is_named else "",
        *[each.withheld for each in incident.unwell if each.withheld][:LISTED],
        held_back(incident),
        f"Ask in this thread for {_next_reads(incident, links)}the `timeline`, or triage again.",
    )


def giving_way(incident: Incident) -> str:
    """It does not offer to triage again, which would supersede the newer card in its turn."""
    target = incident.tried[-1].plan.target
    return (
        f"The earlier card for {target} gave way to a newer plan, so its triage ends. "
        "Approve or deny the newer card: `/handrail approvals` lists those that wait."
    )


def _whose(finding: Finding, split: Collection[str], sites: Collection[Site]) -> str:
    """One rule may have cleared for one service, or at one site, and still fire for another."""
    place = f"{str(finding.about).rstrip('/')} {whereabouts(sites)}".strip()
    return f" ({place})" if place and finding.subject in split else ""


def _overtaken(tried: Tried) -> str:
    return f"{tried.plan.target} was changed again while I watched. " if tried.overtaken else ""


def _next_reads(incident: Incident, links: Sequence[Link]) -> str:
    mended = {each.plan.target for each in incident.tried if _worked(incident, each)}
    faults = [each for each in incident.stake.faults if each.subject not in mended]
    failing = {each.subject for each in incident.unwell}
    reads = next_reads(sorted(faults, key=lambda each: each.subject not in failing), links)
    return f"{', '.join(f'`{read}`' for read in reads)} or " if reads else ""


def _way_back(incident: Incident, tried: Tried) -> str:
    """What was sound before its change is better put back. What was broken before is not."""
    is_to_undo = tried.state == "applied" and tried.plan.undo and not incident.was_broken(tried.plan)
    return " It is still in place: Undo is on its card." if is_to_undo and not tried.overtaken else ""


def _worked(incident: Incident, tried: Tried) -> bool:
    """Its target was broken, and all that is left is known to be about something else."""
    plan = tried.plan
    is_left = any(
        each.level == "unknown"
        or each.subject == plan.target
        or each.about.resembles(Service.at(plan.target))
        for each in incident.unwell
    )
    return tried.state == "applied" and tried.helped and incident.was_broken(plan) and not is_left


def _result(incident: Incident, tried: Tried) -> str:
    if _worked(incident, tried):
        return f"applied, and {tried.plan.target} is healthy again"
    if tried.may_have_run:
        if tried.state == "unknown":
            return "nobody knows whether it was applied"
        if tried.overtaken:
            return "applied, but its target was changed again before it was verified"
        if not tried.judged:
            return "applied, and I could not tell whether it helped"
        return f"applied, and {'its target recovered' if tried.helped else 'did not help'}"
    return _NOT_RUN.get(tried.state, f"{tried.state}, nothing was changed")


def _still(incident: Incident) -> str:
    if not incident.unwell:
        return "What failed looks healthy at this moment, but I have not watched it."
    return f"{'Unknown now' if _is_unknown(incident) else 'Still failing'}: {_summaries(incident.unwell)}"


def _is_unknown(incident: Incident) -> bool:
    return all(finding.level == "unknown" for finding in incident.unwell)


def _placed(finding: Finding) -> str:
    said = finding.summary.removeprefix("Not checked. ").rstrip(".")
    return said if finding.level == "unknown" and finding.system in said else f"{said}, on {finding.system}"


def _summaries(findings: Sequence[Finding]) -> str:
    said = [_placed(each) for each in findings[:LISTED]]
    more = [counted(len(findings) - LISTED, "more finding")] if len(findings) > LISTED else []
    return f"{'; '.join(said + more)}."
