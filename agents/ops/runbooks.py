"""A folder of Markdown runbooks, searched by the section. An edit is picked up at the next search."""

import asyncio
import json
import logging
import os
import re
import threading
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from agents.errors import SettingsError
from agents.ops.journal.terms import spellings, terms_in, words_sought
from agents.ops.passages import Passage, Section, ranked
from agents.ops.shown import shortened
from agents.redaction import redact

log = logging.getLogger(__name__)

BEST_FEW = 5
LARGEST_FILE = 1_000_000
LONGEST_PASSAGE = 2_500
LONGEST_QUERY = 4_000
SEARCH_SECONDS = 10

_SUFFIXES = (".md", ".markdown")
_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+)[ \t]*\n(?=[\w\"'#-])(.*?\n)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.S)
_TITLE = re.compile(r"""^title[ \t]*[:=][ \t]*["']?(.+?)["']?$""", re.M)


@dataclass(frozen=True)
class _File:
    version: tuple[int, ...]
    sections: Sequence[Section] = ()
    problem: str = ""


class Runbooks:
    def __init__(self, folder: Path | None) -> None:
        if folder and not folder.is_dir():
            raise SettingsError(f"runbooks: {folder} is not a folder. Name the one that holds the .md files.")
        self.folder = folder
        self._files: dict[str, _File] = {}
        self._reading = threading.Lock()

    @property
    def files(self) -> list[str]:
        """Those that the last search went through."""
        return list(self._files)

    @property
    def problems(self) -> list[str]:
        """The files that the last search could not use in full, each with why."""
        return [f"{name}: {file.problem}" for name, file in self._files.items() if file.problem]

    async def search(
        self,
        text: str,
        ours: Collection[str] = (),
        others: Collection[str] = (),
        alerts: Sequence[str] = (),
        hosts: Sequence[str] = (),
    ) -> list[Passage]:
        """The best few, best first. None when nothing really matches, or the folder hangs.

        A section whose file or headings name one of the `others` services, and none of `ours`, is left out.
        One on any of the `alerts` goes first. The names of `hosts` only order those that match.
        """
        if not self.folder:
            return []
        try:
            async with asyncio.timeout(SEARCH_SECONDS):
                sought = text[:LONGEST_QUERY]
                return await asyncio.to_thread(self._search, self.folder, sought, ours, others, alerts, hosts)
        except TimeoutError:
            log.warning("The runbooks were not read in %d s.", SEARCH_SECONDS)
            return []

    def _search(
        self,
        folder: Path,
        text: str,
        ours: Collection[str],
        others: Collection[str],
        alerts: Sequence[str],
        hosts: Sequence[str],
    ) -> list[Passage]:
        # A folder that hangs must not take a thread for each search.
        if not self._reading.acquire(timeout=SEARCH_SECONDS):
            raise TimeoutError
        try:
            self._files = {name: _read(folder, name, self._files.get(name)) for name in _names_in(folder)}
        finally:
            self._reading.release()
        sections = [section for file in self._files.values() for section in file.sections]
        wanted, known = set(map(_phrase, ours)), set(map(_phrase, (*ours, *others)))
        best = ranked(sections, text, alerts, lambda each: bool(_named_in(each, known) & wanted), hosts)
        fitting = (each for each in best if not (named := _named_in(each, known)) or named & wanted)
        shown = _each_runbook_first(fitting, alerts) if alerts else fitting
        return [_for_showing(passage) for passage in islice(shown, BEST_FEW)]


def _each_runbook_first(passages: Iterator[Passage], alerts: Sequence[str]) -> Iterator[Passage]:
    """Every section of `DiskFull.md` is on the alert, and together they would crowd out the other files."""
    runbooks, rest = set(), []
    for passage in passages:
        # `Kafka > DiskFull` and `Postgres > DiskFull` are two runbooks, even in one file.
        above = (passage.heading.partition(each)[0] for each in alerts if each in passage.heading)
        if (runbook := (passage.file, next(above, ""))) in runbooks:
            rest.append(passage)
        else:
            runbooks.add(runbook)
            yield passage
    yield from rest


def _phrase(text: str) -> str:
    """`billing-worker`, `billing_worker.md` and `Billing worker` hold the same one."""
    return " ".join(["", *re.findall(r"[^\W_]+", text.casefold()), ""])


def _named_in(passage: Passage, phrases: Collection[str]) -> set[str]:
    """`api-gateway` does not name `api` as well."""
    title, named = f"{_phrase(passage.file)}|{_phrase(passage.heading)}", set()
    for phrase in sorted((each for each in phrases if each.strip() and each in title), key=len, reverse=True):
        if phrase in title:
            title = title.replace(phrase, " | ")
            named.add(phrase)
    return named


def _names_in(folder: Path) -> Iterator[str]:
    """Hidden folders hold copies: a repository's own, and the versions of a mounted ConfigMap."""
    walked = set()
    for parent, folders, files in os.walk(folder, followlinks=True):
        is_new = (real := Path(parent).resolve()) not in walked
        walked.add(real)
        folders[:] = sorted(name for name in folders if is_new and not name.startswith("."))
        for name in sorted(files):
            if is_new and name.lower().endswith(_SUFFIXES) and not name.startswith("."):
                yield Path(parent, name).relative_to(folder).as_posix()


def _read(folder: Path, name: str, known: _File | None) -> _File:
    try:
        status = (folder / name).stat()
        version = (status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size)
        if known and known.version == version:
            return known
        with (folder / name).open("rb") as file:
            content = file.read(LARGEST_FILE)
    except OSError as error:
        return _File((), problem=f"it cannot be read ({error.strerror})")
    # UTF-8, unless a byte order mark says otherwise.
    text = re.sub("\r\n?", "\n", content.decode(json.detect_encoding(content), errors="replace"))
    problem = ""
    if status.st_size > LARGEST_FILE:
        problem = "only its first 1 MB is searched. Split it"
    elif "\ufffd" in text:
        problem = "some of its letters cannot be read. Save it as UTF-8"
    if problem:
        log.warning("The runbook %s: %s.", name, problem)
    return _File(version, list(_sections(name, text.replace("\xa0", " ").replace("\0", ""))), problem)


def _sections(name: str, text: str) -> Iterator[Section]:
    matter = ""
    if front := _FRONT_MATTER.match(text):
        matter, text = front[2], text[front.end() :]
    title = found[1] if (found := _TITLE.search(matter)) else Path(name).stem
    for headings, body in _split(text):
        *above, own = (words_sought(heading) for heading in (title, *headings))
        headed_by = _terms("\n".join([str(Path(name).with_suffix("")), title, *headings]))
        named_by = headed_by | _terms(matter)
        yield Section(
            Passage(file=name, heading=" > ".join(headings) or title, text=body),
            headings=[*(words for words in above if len(words) > 1), own],
            headed_by=headed_by,
            named_by=named_by,
            terms=named_by | _terms(body),
        )


def _terms(text: str) -> set[str]:
    return terms_in("\n".join(spellings(text)))


def _split(text: str) -> Iterator[tuple[list[str], str]]:
    """Each stretch of text, with the headings that it stands under."""
    lines, tokens = text.split("\n"), MarkdownIt().parse(text)
    above: dict[str, str] = {}
    start = 0
    for token, content in pairwise(tokens):
        if token.type == "heading_open" and token.level == 0 and token.map:
            if body := "\n".join(lines[start : token.map[0]]).strip():
                yield list(above.values()), body
            above = {tag: each for tag, each in above.items() if tag < token.tag} | {
                token.tag: _plain(content)
            }
            start = token.map[1]
    if body := "\n".join(lines[start:]).strip():
        yield list(above.values()), body


def _plain(inline: Token) -> str:
    pieces = (
        " " if t.type == "softbreak" else t.content for t in inline.children or () if t.type != "html_inline"
    )
    return "".join(pieces).strip()


def _for_showing(passage: Passage) -> Passage:
    text = redact(shortened(passage.text, LONGEST_PASSAGE))
    return passage.model_copy(update={"heading": redact(shortened(passage.heading, 200)), "text": text})
