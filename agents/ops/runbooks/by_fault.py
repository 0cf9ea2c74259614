"""The sections that are on a triage's faults, best first. `python -m benchmarks.runbooks` scores them.

Nobody asked for these, and a wrong one misleads. So most of a fault's name is not enough.
"""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from agents.ops.runbooks.glossary import PADDING, are_rivals, holds, spaced
from agents.ops.runbooks.sections import Passage, Section
from agents.ops.terms import Word, terms_in, words_sought

# A fault's first name in a heading scores 1. In the text it may be a link or an aside.
_PART_OF_A_NAME = 0.7
_NAME_IN_TEXT = 0.5
_WORDS_IN_TEXT = 0.3
_CONTEXT = 0.2
_TO_THE_LETTER = 0.02  # `DiskFull` before `DiskFullSoon`
# Factors.
_OWN_SERVICE = 1.6
_NEXT_NAME = 0.9
_NEXT_FAULT = 0.7
_RIVAL = 0.35
_NEAR_THE_BEST = 0.55


@dataclass(frozen=True, kw_only=True)
class Sought:
    names: Sequence[str]
    """What a fault is called, the most telling first."""
    context: str
    """These words order the sections that match, and match none themselves."""
    ours: Collection[str]
    others: Collection[str]
    """A section headed by one of these services, and by none of `ours`, is left out."""


def by_fault(faults: Sequence[Sought], sections: Sequence[Section]) -> list[Passage]:
    """The first fault counts for most."""
    scorers = [*map(_scorer, faults)]
    scored = [
        (max(score(each) * _NEXT_FAULT**n for n, score in enumerate(scorers)), each.passage)
        for each in sections
    ]
    scored.sort(key=lambda each: -each[0])
    best = [passage for score, passage in scored if score > _NEAR_THE_BEST * scored[0][0]]
    # Every section of `DiskFull.md` is on the alert, and together they would crowd out the other files.
    firsts = {passage.file: passage for passage in reversed(best)}
    return sorted(best, key=lambda passage: firsts[passage.file] is not passage)


def _scorer(fault: Sought) -> Callable[[Section], float]:
    names, said = [*map(words_sought, fault.names)], " ".join([*fault.names, fault.context])
    terms, words = terms_in(f"{said} {spaced(said)}"), words_sought(spaced(said))
    first_name, to_the_letter = terms_in(spaced(fault.names[0])), _phrase(fault.names[0])
    own = {*words_sought(" ".join(fault.ours))}
    needless = {*PADDING, *own}
    ours, known = _phrases(fault.ours), _phrases([*fault.ours, *fault.others])

    def has(section: Section, name: Sequence[Word], is_a_rival: bool) -> bool:
        """A name such as `DiskPressure` counts anywhere. Plain words may be scattered, or another fault's."""
        if len(name) == 1:
            return holds(section.terms, name[0])
        if is_a_rival or _held(name, section.terms) < 1:
            return False
        if own & {*name} and len({*name} - needless) < 2:  # any line of `cart.md` may say `down`
            return _held(name, section.subject) == 1
        if all(holds(terms, word) or word in PADDING for word in section.labels):
            return any(_held(name, line) == 1 for line in section.lines)
        # It stands under another alert's name, so only a heading such as `Consumer lag (LagGrowing)` will do.
        return _held(name, set().union(*words_sought(section.passage.heading))) == 1

    def is_part_of_the_name(heading: Sequence[Word]) -> bool:
        """`High error rate` is on `EdgeHighErrorRate5m`, but the service's own name is on anything."""
        return len({*heading} - needless) > 1 and _held(heading, first_name) == 1

    def score(section: Section) -> float:
        is_a_rival = are_rivals(section.subject, terms)
        fits = [_fit(e, section) * _NEXT_NAME**n for n, e in enumerate(names) if has(section, e, is_a_rival)]
        if not is_a_rival and any(map(is_part_of_the_name, (*section.headings, section.labels))):
            fits.append(_PART_OF_A_NAME)
        if not fits or ((named := _named_in(section.passage, known)) and not named & ours):
            return 0
        extra = _CONTEXT * _fit(words, section) + _TO_THE_LETTER * (to_the_letter in _phrase(section.head))
        return (max(fits) * (_OWN_SERVICE if named else 1) + extra) * (_RIVAL if is_a_rival else 1)

    return score


def _fit(words: Sequence[Word], section: Section) -> float:
    in_text = _NAME_IN_TEXT if len(words) == 1 else _WORDS_IN_TEXT
    return in_text * _held(words, section.terms) + (1 - in_text) * _held(words, section.headed_by)


def _held(words: Sequence[Word], terms: set[str]) -> float:
    return sum(holds(terms, word) for word in words) / len(words) if words else 0


def _phrase(text: str) -> str:
    """`billing-worker`, `billing_worker.md` and `Billing worker` hold the same one."""
    return " ".join(["", *re.findall(r"[^\W_]+", text.casefold()), ""])


def _phrases(services: Collection[str]) -> set[str]:
    """Prometheus's job `node` is not what `Node not ready` is about."""
    return {_phrase(each) for each in services if {*words_sought(each)} - {*PADDING}}


def _named_in(passage: Passage, phrases: Collection[str]) -> set[str]:
    """`api-gateway` does not name `api` as well."""
    title, named = f"{_phrase(passage.file)}|{_phrase(passage.heading)}", set()
    for phrase in sorted((each for each in phrases if each in title), key=len, reverse=True):
        if phrase in title:
            title = title.replace(phrase, " | ")
            named.add(phrase)
    return named
