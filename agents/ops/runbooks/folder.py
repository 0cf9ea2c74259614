"""Reads the folder of runbooks. An edit is picked up at the next search."""

import asyncio
import json
import logging
import os
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from agents.errors import SettingsError
from agents.ops.runbooks.by_fault import Sought, by_fault
from agents.ops.runbooks.by_words import by_words
from agents.ops.runbooks.sections import LONGEST_PASSAGE, Passage, Section, sections_of
from agents.ops.shown import shortened
from agents.redaction import redact

log = logging.getLogger(__name__)

BEST_FEW = 5
LARGEST_FILE = 1_000_000
LONGEST_QUERY = 4_000
SEARCH_SECONDS = 10

_SUFFIXES = (".md", ".markdown")
_SUFFIX = re.compile(r"(?i)\.(?:md|markdown)\b")
_Ranking = Callable[[Sequence[Section]], list[Passage]]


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

    async def search(self, text: str) -> list[Passage]:
        """The best few, best first. The text may be a file's name, as triage gives it."""
        return await self._best(partial(by_words, _SUFFIX.sub("", text[:LONGEST_QUERY])))

    async def on_faults(self, faults: Sequence[Sought]) -> list[Passage]:
        return await self._best(partial(by_fault, faults))

    async def _best(self, ranked: _Ranking) -> list[Passage]:
        """None if the folder hangs."""
        if not self.folder:
            return []
        try:
            async with asyncio.timeout(SEARCH_SECONDS):
                return await asyncio.to_thread(self._search, self.folder, ranked)
        except TimeoutError:
            log.warning("The runbooks were not read in %d s.", SEARCH_SECONDS)
            return []

    def _search(self, folder: Path, ranked: _Ranking) -> list[Passage]:
        # A folder that hangs must not take a thread for each search.
        if not self._reading.acquire(timeout=SEARCH_SECONDS):
            raise TimeoutError
        try:
            self._files = {name: _read(folder, name, self._files.get(name)) for name in _names_in(folder)}
        finally:
            self._reading.release()
        best = ranked([section for file in self._files.values() for section in file.sections])
        return [_for_showing(passage) for passage in best[:BEST_FEW]]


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
    return _File(version, list(sections_of(name, text.replace("\xa0", " ").replace("\0", ""))), problem)


def _for_showing(passage: Passage) -> Passage:
    text = redact(shortened(passage.text, LONGEST_PASSAGE))
    return passage.model_copy(update={"heading": redact(shortened(passage.heading, 200)), "text": text})
