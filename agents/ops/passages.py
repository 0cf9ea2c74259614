"""Which sections of the runbooks are on a text, and in what order."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from agents.data import Data
from agents.ops.journal.terms import Word, identifiers, parted, terms_in, words_sought

HEADING_WEIGHT = 3

_RIVALS = [
    [Word(terms_in(each)) for each in rivals]
    for rivals in (("node host", "pod container"), ("cpu", "memory oom", "disk filesystem volume"))
]
_COUNTS_PODS = re.compile(r"\d of \d+ ready")  # a workload's finding is on pods without saying so
_LOOP = "CrashLoopBackOff"
_CAUSE = re.compile(rf"(?<={_LOOP} \()[A-Z]\w+(?=, exit)")  # as a pod's state is worded


class Passage(Data, frozen=True):
    file: str
    """Relative to the folder."""
    heading: str
    """With those above it: `Checkout > Pods crash after a deploy`."""
    text: str


@dataclass(frozen=True)
class Section:
    passage: Passage
    headings: list[list[Word]]
    """Its own, and those above it but for one as broad as `Checkout`."""
    headed_by: set[str]
    """The terms of its headings, and of its file's name and title."""
    named_by: set[str]
    """Those, and the terms of its file's front matter."""
    terms: set[str]


@dataclass(frozen=True)
class _Names:
    """Of alerts or faults, such as `HighErrorRate`."""

    whole: list[list[Word]]
    spelt_out: list[list[Word]]

    @classmethod
    def of(cls, names: Sequence[str]) -> "_Names":
        return cls([*map(words_sought, names)], [words_sought(parted(name)) for name in names])

    def in_heading_of(self, section: Section) -> bool:
        """`Cart > Scaling down` has both parts of `CartDown`, but its heading is on something else."""
        return any(_share(words, section.headed_by) == 1 for words in self.whole) or any(
            _share(heading, set().union(*words)) > 1 / 2
            for words in self.spelt_out
            if _share(words, section.headed_by) == 1
            for heading in section.headings
        )

    def mentioned_in(self, section: Section) -> bool:
        return any(_share(words, section.terms) == 1 for words in self.whole)


def ranked(
    sections: Sequence[Section],
    text: str,
    alerts: Sequence[str],
    is_ours: Callable[[Passage], bool],
    hosts: Sequence[str],
) -> list[Passage]:
    # In a finding, a number is a count or an age. Alone, it may be a status code.
    lines = [words for line in text.splitlines() if (words := _less_counts(words_sought(line)))]
    terms, on_alerts, on_faults = terms_in(text), _Names.of(alerts), _Names.of(identifiers(text))
    on_cause = _on_the_cause(sections, text)
    named = {word for words in on_faults.whole for word in words}
    implied = {"pod"} if _COUNTS_PODS.search(text) else set()
    sought = {word for line in (*lines, _less_counts(words_sought(parted(text)))) for word in line}
    host_names = [*map(words_sought, hosts)]
    holders = {word: sum(word <= s.terms for s in sections) for word in sought.union(*host_names)}
    rarity = {word: math.log(1 + len(sections) / count) for word, count in holders.items() if count}
    parents = {(each.passage.file, each.passage.heading.rpartition(" > ")[0]) for each in sections}
    titles = {(file, heading) for file, heading in parents if " > " not in heading}
    introductions = {
        (f, heading) for f, heading in titles if is_ours(Passage(file="", heading=heading, text=""))
    }

    def really_matches(section: Section) -> bool:
        return (
            on_alerts.in_heading_of(section)
            or on_alerts.mentioned_in(section)
            or on_faults.mentioned_in(section)
            or any(_fits(heading, terms, implied) for heading in section.headings)
            or any(_share(line, section.terms) >= 2 / 3 for line in lines)
        )

    def score(section: Section) -> float:
        of_hosts = {word for name in host_names for word in _host_words_in(section, name, sought)}
        held = (word for word in rarity if word in of_hosts or (word in sought and word <= section.terms))
        return math.fsum(
            rarity[word] * (HEADING_WEIGHT if word <= section.named_by or word in named else 1)
            for word in held
        )

    def rank(section: Section) -> tuple[float, ...]:
        """A mention may be a link or an aside, so only a heading is sure to be on the alert."""
        alert_heads, fault_heads = on_alerts.in_heading_of(section), on_faults.in_heading_of(section)
        says_alert = alert_heads or on_alerts.mentioned_in(section)
        says_fault = fault_heads or on_faults.mentioned_in(section)
        # An introduction only lists what can go wrong.
        is_introduction = (section.passage.file, section.passage.heading) in introductions
        is_in_depth = alert_heads or fault_heads or not is_introduction
        is_own = (says_alert or says_fault) and is_in_depth and is_ours(section.passage)
        has_every_word = all(_share(line, section.terms) == 1 for line in lines)
        by_alert = alert_heads and is_own, alert_heads, says_alert
        by_fault = section.passage in on_cause, fault_heads, says_fault
        return *by_alert, has_every_word, is_own, *by_fault, score(section)

    return [each.passage for each in sorted(filter(really_matches, sections), key=rank, reverse=True)]


def _on_the_cause(sections: Sequence[Section], text: str) -> set[Passage]:
    """Of a crash loop. `Postgres > OOMKilled` is on another system, unless its file has the loop too."""
    causes = identifiers(" ".join(_CAUSE.findall(text)))
    if not causes:
        return set()
    with_the_loop = {each.passage.file for each in filter(_Names.of([_LOOP]).in_heading_of, sections)}
    headed = (each.passage for each in filter(_Names.of(causes).in_heading_of, sections))
    names = {each.casefold() for each in causes}
    return {p for p in headed if p.file in with_the_loop or PurePath(p.file).stem.casefold() in names}


def _fits(heading: Sequence[Word], terms: set[str], implied: set[str]) -> bool:
    """`Node not ready` shares most of its words with a pod that is not ready, but names its rival."""
    for rivals in _RIVALS:
        headed = {each for each in rivals if any(word <= each for word in heading)}
        sought = {each for each in rivals if each & (terms | implied)}
        if headed and sought and not headed & sought:
            return False
    return _share(heading, terms) > 1 / 2


def _host_words_in(section: Section, host: list[Word], sought: set[Word]) -> list[Word]:
    """`Kafka` is on `kafka-1`, but `SQL Server` is not on `web-server-1`: one name must hold the other."""
    if _share(host, section.named_by) == 1:
        return host
    path = PurePath(section.passage.file)
    # `kafka/DiskFull.md` is on its folder, but `prod/postgres.md` has a subject of its own.
    folder = path.parent.name if set(words_sought(path.stem)) <= sought else ""
    titles = (folder, path.stem, *section.passage.heading.split(" > "))
    return [word for title in map(words_sought, titles) if set(title) <= set(host) for word in title]


def _less_counts(words: list[Word]) -> list[Word]:
    return [word for word in words if not all(map(str.isdecimal, word))] or words


def _share(words: Sequence[Word], terms: set[str]) -> float:
    return sum(word <= terms for word in words) / len(words) if words else 0
