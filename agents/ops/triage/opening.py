"""What a triage run says once it has checked, before it proposes anything."""

from agents.ops.findings import Topic
from agents.ops.triage.held_back import held_back
from agents.ops.triage.incident import Incident
from agents.ops.triage.related import in_common
from agents.ops.triage.wording import LISTED, lines, listed, sentence
from agents.requests import Request

FOUND_NOTED = 10
_UNSEEN = (
    "I cannot see the alert itself among the faults: it is only informational, it has just cleared, "
    "or no system that I can read has it. "
    "This thread's first message changes when Alertmanager reports it cleared."
)


def all_clear(incident: Incident, request: Request) -> str:
    """For a run with nothing at stake. What could not be read comes first, since the fault may lie there."""
    unknown, aside = incident.unread, _left_aside(incident)
    checked = sorted({finding.system for finding in incident.findings} - {*unknown})
    stopped = _stopped(incident)
    if incident.elsewhere and not (incident.muted or stopped):
        found = _unseen(incident)
    elif incident.elsewhere:
        found = ""
    elif checked:
        found = f"I found nothing {'else ' if aside or stopped else ''}wrong in {listed(checked, 12)}."
    else:
        found = "I could check nothing."
    return lines(
        _not_checked(incident) + " Look there yourself, or triage again in a moment." if unknown else "",
        stopped,
        aside,
        _guessed(incident),
        found,
        _UNSEEN if incident.misses_its_alert(request) and not incident.muted else "",
        _unrelated(incident),
        _changed(incident),
        held_back(incident),
    )


def _unseen(incident: Incident) -> str:
    topic, stake = incident.topic or Topic(), incident.stake
    own = [f for f in incident.findings if stake.concerns(f)]
    sound = [f.summary + incident.where(f) for f in own if f.level == "ok" and not f.muted]
    names = [*map(str, topic.services)] or topic.alerts or topic.namespaces or topic.systems
    if not (topic.services or topic.alerts or topic.namespaces) and {*topic.systems} <= {*incident.unread}:
        return ""
    states = f" ({'; '.join(sound[:LISTED])})" if sound else ""
    # A failed run, a crash that has passed or a silenced alert may be just what was reported.
    if any(f.changed or f.muted for f in own):
        return f"Nothing counts as failing in {listed(names, LISTED)} right now{states}."
    return f"I see no fault in {listed(names, LISTED)}{states}, so I cannot see what was reported."


def _stopped(incident: Incident) -> str:
    said = (
        f"⚠ {each.summary} on {each.system}, so it serves nothing. {' '.join(each.evidence)}"
        for each in incident.stopped[:LISTED]
    )
    return lines(*said)


def summary(incident: Incident) -> str:
    """By rule. The numbers are those of the findings shown with it."""
    first, *rest = (finding for finding in incident.findings if finding.failing)
    stake = incident.stake
    related = [
        f"[{n}]" for n, f in enumerate(rest, start=2) if f.about.may_be(first.about) and stake.holds(f)
    ]
    return lines(
        f"{'Likely cause' if first.fixes else 'Start with'} [1]: {sentence(first.summary)}",
        f"Also about {first.service}: {listed(related, LISTED)}." if related else "",
    )


def context(incident: Incident) -> str:
    return lines(
        _stopped(incident),
        _guessed(incident),
        _unrelated(incident),
        _left_aside(incident),
        _changed(incident),
        _not_checked(incident),
    )


def opened(incident: Incident, user: str) -> Incident:
    """Starts the timeline."""
    incident = incident.noting("Triage began", [user], incident.began)
    for finding in incident.unwell[:FOUND_NOTED]:
        incident = incident.noting(f"Found on {finding.system}: {finding.summary}", at=incident.began)
    if (more := len(incident.unwell) - FOUND_NOTED) > 0:
        incident = incident.noting(f"Found {more:,} more", at=incident.began)
    said = " ".join(filter(None, [_left_aside(incident), _changed(incident), _not_checked(incident)]))
    return incident.noting(said, at=incident.began) if said else incident


def _guessed(incident: Incident) -> str:
    if not incident.names_nothing:
        return ""
    unnamed = f"The message names no service that I {'could check' if incident.unread else 'know'}"
    advice = f"To name one, say `triage: NAME`{'' if incident.unread else ', spelt as your systems have it'}."
    if not (incident.unwell or incident.is_named):
        return f"{unnamed}, and no alert that fires as a warning or worse. {advice}"
    taken = "kept to what this thread is about" if incident.is_named else "took the gravest fault"
    return f"{unnamed}, so I {taken}. It may not be the one meant. {advice}"


def _unrelated(incident: Incident) -> str:
    failing, elsewhere = [each for each in incident.findings if each.failing], incident.elsewhere
    stake = incident.stake
    linked: dict[str, list[str]] = {}
    others: list[str] = []
    for number, each in enumerate(failing, start=1):
        if each not in elsewhere:
            continue
        if link := in_common(stake, each, incident.findings):
            linked.setdefault(link, []).append(f"[{number}]")
        else:
            others.append(f"[{number}]")
    return lines(
        *(f"Also about {link}: {listed(numbers, LISTED)}." for link, numbers in linked.items()),
        f"Also failing, with no link to this that I can see: {listed(others, LISTED)}." if others else "",
    )


def _left_aside(incident: Incident) -> str:
    asked = incident.topic.alerts if incident.topic else ()
    muted = [f for f in incident.findings if f.muted and (f.problem != "alert_pending" or f.subject in asked)]
    stake = incident.stake
    return " ".join(
        f"{lead}: {sentence('; '.join(said[:LISTED]))}"
        for lead, is_held in (("Also at stake", True), ("Left aside", False))
        if (said := [each.summary for each in muted if stake.holds(each) == is_held])
    )


def _changed(incident: Incident) -> str:
    """The incident's own services. Only if none of them changed, the last other one that did."""
    stake, stopped = incident.stake, incident.stopped
    # A resize has no date, so a stopped service's last release would pass for its last change.
    changed = [each for each in incident.findings if each.changed and each not in stopped]
    theirs = incident.own_among(changed)
    if own := [each for each in changed if stake.holds(each) or each in theirs]:
        return f"Changed lately: {sentence('; '.join(f.changed + incident.where(f) for f in own[:LISTED]))}"
    if stopped or not changed:
        return ""
    lead = "Changed lately, elsewhere" if stake.services or stake.faults else "Changed lately"
    return (
        f"{lead}: {changed[0].changed}{incident.where(changed[0])}{', among others' if changed[1:] else ''}."
    )


def _not_checked(incident: Incident) -> str:
    unknown = incident.unread
    return f"Not checked, so not known to be healthy: {listed(unknown, 12)}." if unknown else ""
