"""The journal's specialist, and its tools. A note is written to the journal, and never to a system."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from typing import Annotated

from pydantic import Field

from agents.duration import SPELT_OUT, as_duration, parse_duration
from agents.errors import Mistake, Refused
from agents.ops.fleet import Fleet
from agents.ops.journal.entry import Entry, Search
from agents.ops.journal.timeline import OUTCOMES, timeline_of
from agents.ops.mentions import with_names
from agents.ops.runbooks.folder import BEST_FEW, Runbooks
from agents.ops.shown import counted, shortened
from agents.ops.system import Specialist
from agents.ports import Journal
from agents.redaction import redact
from agents.requests import Request
from agents.tools import AnyTool, Evidence, read
from agents.turn import current_turn
from agents.updates import Text

LONGEST_NOTE = 4_000
ENTRIES_SHOWN = 15
CHARACTERS_SHOWN = 6_000

JOURNAL = Specialist(
    agent="ops_journal_agent",
    title="Journal",
    focus="Past incidents, changes and people's notes; writing a note; runbooks; an incident's timeline.",
    instructions=(
        "You keep the team's journal and runbooks. Search with the two or three words that matter: an entry "
        "must hold them all. Write a note only when the person asks for one, in their own words. "
        "Name the file and heading of any runbook that you draw on."
    ),
    names=("journal", "저널", "일지"),
    keywords=(
        *(
            "(?:the|our|ops) journal",
            "journal entr(?:y|ies)",
            "(?:저널|(?<![가-힣])일지)에",
            "runbooks?",
            "런북",
        ),
        *("post-?mortems?", "포스트모템", "(?:incident|outage) timeline", "what did we do last time"),
        *("(?:seen|had) (?:this|that|it)(?: \\w+)? before", "(?:make|write|add|leave) a note"),
        *("hand-?(?:off|over) notes?", "인수인계 ?(?:메모|노트)", "작업 ?기록"),
        "(?:past|previous|earlier|similar) (?:incident|outage)s?|did we (?:write|note) down",
        "장애.{0,20}(?:기록|이력|메모(?!리)|타임라인)|(?:지난 ?번|저번|예전|과거).{0,12}장애",
    ),
    everyday=(
        *("journal", "저널", "playbooks?", "timelines?", "타임라인", "(?<!release )notes", "메모(?!리)"),
        *("(?:write|wrote|jot) (?:this |that |it )?down", "last time (?:we|this|that|it)"),
    ),
)

When = Annotated[
    str,
    Field(description="In UTC: today, yesterday, 2h or 7d (ago), 14:30, or 2026-11-03 with or without one."),
]


@dataclass(frozen=True)
class Desk:
    journal: Journal
    runbooks: Runbooks
    fleet: Fleet
    request: Request


@read("Note")
async def write_note(desk: Desk, text: str) -> Evidence:
    """Write the person's note in the journal. A message makes one note: a second call replaces the first."""
    if not text.strip():
        raise Mistake('Say what to note, as in "note: deploys are paused until Monday".')
    if len(text) > LONGEST_NOTE:
        raise Mistake(f"A note holds up to {LONGEST_NOTE:,} characters. Send it in parts.")
    request, turn = desk.request, current_turn.get(None)
    note = Entry(
        id=f"note-{request.id}",
        kind="note",
        at=datetime.now(UTC),
        systems=tuple(link.name for link in desk.fleet.within(request.access)),
        channel=request.channel,
        thread=request.thread,
        user=request.user,
        title=redact(await with_names(text.strip())),
        text="worded by the model" if turn and not turn.is_shortcut and text not in request.text else "",
    )
    await desk.journal.write(note)
    return Evidence(summary="written", shown=Text(text=f"Noted: {note.title}", source="handrail"))


@read("Search")
async def search_journal(desk: Desk, words: str = "", since: When = "", until: When = "") -> Evidence:
    """Incidents, changes and notes that hold all of the words, newest first. With no words, the latest."""
    now, request = datetime.now(UTC), desk.request
    search = Search(
        words=words, since=_moment(since, now), until=_moment(until, now), limit=ENTRIES_SHOWN + 1
    )
    found = await desk.journal.search(search, request.access, request.channel)
    if not found:
        fix = "Try fewer words, or a longer time." if words or since else "`note: TEXT` writes one."
        return _nothing(f"No such entry of the journal can be read here. {fix}")
    entries, has_more = found[:ENTRIES_SHOWN], len(found) > ENTRIES_SHOWN
    names = await desk.journal.names({user for entry in entries for user in _people(entry)})
    described = [_described(entry, names, CHARACTERS_SHOWN // len(entries)) for entry in entries]
    more = ["Older entries were left out. Add a word to narrow the search."] * has_more
    summary = counted(len(entries), "entry", "entries") + (", older ones left out" if has_more else "")
    return Evidence(summary=summary, shown=Text(text="\n\n".join(described + more), source="system"))


@read("Runbooks")
async def search_runbooks(desk: Desk, words: str) -> Evidence:
    """The sections of the team's runbooks that best match a symptom, an alert's name or a task."""
    if not desk.runbooks.folder:
        raise Refused("No runbooks are set up. An admin can name a folder as `runbooks` in handrail.yml.")
    if desk.request.access.systems == ():
        raise Refused("Runbooks are closed here, as the systems are. Ask in a channel that reaches a system.")
    passages = await desk.runbooks.search(words)
    problems = [f"⚠ {each}." for each in desk.runbooks.problems[:3]]
    if not passages:
        return _nothing(" ".join(["No runbook matches. Try other words.", *problems]))
    cited = [f"[{n}] {each.file} · {each.heading}\n\n{each.text}" for n, each in enumerate(passages, start=1)]
    more = ["Other sections may match too. Add a word, such as a heading's."] * (len(passages) == BEST_FEW)
    text = "\n\n".join([*cited, *more, *problems])
    return Evidence(summary=counted(len(passages), "section"), shown=Text(text=text, source="system"))


@read("Timeline")
async def timeline(desk: Desk, words: str = "") -> Evidence:
    """This thread's incident, moment by moment, for a post-mortem. With words, the incident that has them."""
    request = desk.request
    text = await timeline_of(desk.journal, request.access, request.channel, request.thread, words)
    return Evidence(summary="from the journal", shown=Text(text=text, source="system"))


TOOLS: tuple[AnyTool, ...] = (write_note, search_journal, search_runbooks, timeline)


def _nothing(text: str) -> Evidence:
    return Evidence(summary="nothing found", shown=Text(text=text, source="handrail"))


def _people(entry: Entry) -> tuple[str, ...]:
    return entry.approvers or (entry.user,) * bool(entry.user)


def _described(entry: Entry, names: Mapping[str, str], length: int) -> str:
    """The fewer that are found, the more of each is shown."""
    kind = f"incident, {OUTCOMES[entry.outcome]}" if entry.outcome else entry.kind
    who = ("approved by " if entry.approvers else "") + ", ".join(names[user] for user in _people(entry))
    heading = " · ".join(filter(None, [f"{entry.at.astimezone(UTC):%Y-%m-%d %H:%M} UTC", kind, who]))
    tried = [f"{each.told} {each.effect}" for each in entry.attempts]
    what = shortened("\n".join(filter(None, [entry.title, *tried, entry.text])), length)
    return "\n  ".join([heading, *what.splitlines()])


def _moment(given: str, now: datetime) -> datetime | None:
    text, midnight = given.strip().lower(), datetime.combine(now.date(), time(), UTC)
    if text in (days := {"": None, "today": midnight, "yesterday": midnight - timedelta(days=1)}):
        return days[text]
    try:
        if re.fullmatch(f"0*{SPELT_OUT}(?: ago)?", text):
            return now - parse_duration(as_duration(text))
        if re.fullmatch(r"\d\d?:\d\d", text):
            moment = datetime.combine(now.date(), time.fromisoformat(text.zfill(5)), UTC)
            return moment if moment <= now else moment - timedelta(days=1)
        moment = datetime.fromisoformat(text.upper())
    except (ValueError, OverflowError):
        raise Mistake(
            f"{given} is not a time. Write yesterday, 2h, 7d, 14:30 or 2026-11-03, in UTC."
        ) from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
