"""What the journal's earlier incidents have to say to this one."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from agents.ops.journal.entry import Attempt, Entry
from agents.ops.shown import length_of
from agents.ops.triage.incident import Incident
from agents.ops.triage.wording import LISTED, listed

LESSONS_TOLD = 3
STILL_OPEN = timedelta(minutes=30)  # an older one that never ended was stopped, or lost


def history(incident: Incident, earlier: Sequence[Entry]) -> str:
    """Those where something was tried on these services have the most to teach. Each lesson is told once."""
    lessons: dict[str, list[Entry]] = {}
    for entry in earlier:
        own = [each for each in entry.attempts if incident.is_about(each.system, each.target)]
        # An incident of this fault alone was about nothing else, whatever was changed for it.
        attempts = entry.attempts if set(entry.signs) <= set(incident.signs) else own
        if lesson := ". ".join(_recalled(each, entry) for each in attempts):
            lessons.setdefault(lesson, []).append(entry)
    told = [_seen_before(incident, entries, lesson) for lesson, entries in lessons.items()][:LESSONS_TOLD]
    return "\n".join(told or [_seen_before(incident, [each], _beside(each)) for each in earlier[:1]])


def _beside(entry: Entry) -> str:
    """Its changes were to a namesake, a dependency or another fault, so none is said to have worked."""
    changes = listed([each.told for each in entry.attempts], LISTED) if entry.attempts else ""
    ended = "was resolved, and " if entry.outcome == "resolved" else ""
    return changes and f"That triage {ended}tried a change only to something else: {changes}"


def _seen_before(incident: Incident, entries: Sequence[Entry], lesson: str) -> str:
    last = entries[0]
    lead = f"Seen before{_elsewhere(incident, last)}"
    ago = datetime.now(UTC) - last.at
    if last.outcome == "open" and not last.attempts and ago < STILL_OPEN:
        return f"{lead}: another triage of this began {length_of(ago)} ago."
    when = f"{length_of(ago)} ago" if ago < timedelta(days=1) else f"{last.at.day} {last.at:%b %Y}"
    times = f"{len(entries)} times, last " if entries[1:] else ""
    return f"{lead}: {times}{when}. {lesson or 'That triage changed nothing for it'}."


def _elsewhere(incident: Incident, entry: Entry) -> str:
    """A sign does not say on which host it was."""
    then, now = (each.sites if each else () for each in (entry.topic, incident.topic))
    is_apart = then and now and not any(site.may_be(other) for site in then for other in now)
    return f" {listed([*map(str, then)], LISTED)}" if is_apart and all(map(any, then)) else ""


def _recalled(attempt: Attempt, entry: Entry) -> str:
    what = attempt.told
    if attempt.helped:
        return f"{what} worked" if entry.outcome == "resolved" else f"{what} did not end it"
    return f"{what} {attempt.effect}"
