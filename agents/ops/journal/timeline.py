"""An incident as the lines of a post-mortem: all that happened in its thread, in order, in UTC."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC
from itertools import chain, groupby

from agents.errors import Mistake
from agents.ops.journal.entry import Entry, Moment, Search
from agents.ops.terms import terms_in, words_sought
from agents.ports import Journal
from agents.requests import Access

OUTCOMES = {
    "open": "still open",
    "resolved": "fixed",
    "handed_over": "handed over",
    "superseded": "gave way to a newer plan",
}
WIDTH = 54  # with the time before it, a line fits a thread's pane


async def timeline_of(journal: Journal, access: Access, channel: str, thread: str, words: str) -> str:
    """Of the incident that the words match. With none, of this thread, or else of the channel's latest."""
    entries = [] if words else await journal.in_thread(channel, thread, access, channel)
    if not entries:
        incident = await _incident(journal, access, channel, words)
        entries = await journal.in_thread(incident.channel, incident.thread, access, channel)
    moments = sorted((moment for entry in entries for moment in _moments(entry)), key=lambda m: m.at)
    names = await journal.names({user for moment in moments for user in moment.users})
    lines = _headings(entries)
    for day, its_moments in groupby(moments, key=lambda moment: moment.at.astimezone(UTC).date()):
        lines += ["", day.isoformat(), *(_line(moment, names) for moment in its_moments)]
    return "\n".join(lines)


async def _incident(journal: Journal, access: Access, channel: str, words: str) -> Entry:
    if not words:
        if latest := await journal.latest_incident(channel, access):
            return latest
        raise Mistake("The journal has no incident from this channel. /triage starts one.")
    found = await journal.search(Search(words=f"incident {words}"), access, channel)
    if incidents := [entry for entry in found if entry.kind == "incident"]:
        sought = words_sought(words)
        return max(incidents, key=lambda each: sum(word <= terms_in(each.title) for word in sought))
    raise Mistake("No incident that can be read here holds all of those words. Try fewer.")


def _headings(entries: Sequence[Entry]) -> list[str]:
    """A fault that was triaged more than once is named once, with how its last triage ended."""
    outcomes = {e.title: e.outcome for e in sorted(entries, key=lambda e: e.at) if e.kind == "incident"}
    incidents = [f"{title} ({OUTCOMES[outcome or 'open']})" for title, outcome in outcomes.items()]
    return [f"Timeline: {'; '.join(incidents) or 'this thread'}", "Times are in UTC."]


def _moments(entry: Entry) -> Iterable[Moment]:
    if entry.timeline:
        return entry.timeline
    text = ": ".join(filter(None, [entry.title, entry.text]))
    if entry.kind == "change":
        return [Moment(at=entry.at, text=f"Change: {text}", users=entry.approvers)]
    return [Moment(at=entry.at, text=f"{entry.kind.title()}: {text}", users=(entry.user,) * bool(entry.user))]


def _line(moment: Moment, names: Mapping[str, str]) -> str:
    who = f" ({', '.join(names[user] for user in moment.users)})" if moment.users else ""
    # Indented, so that no later line of a note can pass for a moment.
    lines = (
        textwrap.wrap(line, WIDTH, break_long_words=False, break_on_hyphens=False)
        for line in f"{moment.text}{who}".splitlines()
    )
    return f"{moment.at.astimezone(UTC):%H:%M:%S}  " + f"\n{'':10}".join(chain.from_iterable(lines))
