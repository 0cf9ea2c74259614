"""What the journal's earlier incidents have to say to this one."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from itertools import takewhile

from agents.ops.journal.entry import Attempt, Entry
from agents.ops.shown import length_of
from agents.ops.triage.incident import Incident
from agents.ops.triage.wording import LISTED, listed, whereabouts
from agents.ports import Journal
from agents.requests import Request

LESSONS_TOLD = 3
STILL_OPEN = timedelta(minutes=30)  # an older one that never ended was stopped, or lost


async def history(incident: Incident, earlier: Sequence[Entry], journal: Journal, request: Request) -> str:
    """Those where something was tried on these services have the most to teach. Each lesson is told once."""
    lessons: dict[str, list[Entry]] = {}
    threads = {
        place: await journal.in_thread(*place, request.access, request.channel)
        for place in {(entry.channel, entry.thread) for entry in earlier}
    }
    for entry in earlier:
        own = [each for each in entry.attempts if incident.is_about(each.system, each.target)]
        # An incident of this fault alone was about nothing else, whatever was changed for it.
        attempts = entry.attempts if set(entry.signs) <= set(incident.signs) else own
        recalled = [_recalled(each, entry) for each in attempts]
        by_people = _by_people(entry, earlier, threads[entry.channel, entry.thread])
        if lesson := ". ".join([*recalled, *by_people]):
            lessons.setdefault(lesson, []).append(entry)
    told = [_seen_before(incident, entries, lesson) for lesson, entries in lessons.items()][:LESSONS_TOLD]
    return "\n".join(
        told or [_seen_before(incident, [each], _beside(incident, each)) for each in earlier[:1]]
    )


def _by_people(entry: Entry, earlier: Sequence[Entry], thread: Sequence[Entry]) -> list[str]:
    """What else was applied in its thread, until this fault's next triage there. No triage judged that."""
    of_this_fault = {each.id for each in earlier}
    later = [*takewhile(lambda e: e.id not in of_this_fault, (e for e in thread if e.at > entry.at))]
    applied = Counter(e.title for e in later if e.kind == "change" and e.text.startswith("applied"))
    tried = [each for e in (entry, *later) for each in e.attempts]
    titles = [*applied - Counter(f"{each.title} on {each.system}" for each in tried if each.certain)]
    return [f"Applied in its thread, but not by the triage: {listed(titles, LISTED)}"] if titles else []


def _beside(incident: Incident, entry: Entry) -> str:
    """Its changes were to a namesake, a dependency or another fault, so none is said to have worked."""
    changes = listed([each.told for each in entry.attempts], LISTED) if entry.attempts else ""
    ended = "was resolved, and " if entry.outcome == "resolved" else ""
    # After "Seen before on app-01", a change on app-01 would not read as one to something else.
    what = "this there" if _elsewhere(incident, entry) else "a change only to something else"
    return changes and f"That triage {ended}tried {what}: {changes}"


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
    return f" {whereabouts(then)}".rstrip() if is_apart else ""


def _recalled(attempt: Attempt, entry: Entry) -> str:
    what = attempt.told
    if attempt.helped:
        return f"{what} worked" if entry.outcome == "resolved" else f"{what} did not end it"
    return f"{what} {attempt.effect}"
