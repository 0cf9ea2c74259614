"""The sections that are on what a person or a model asked for, best first."""

import math
from collections.abc import Sequence

from agents.ops.runbooks.sections import Passage, Section
from agents.ops.terms import Word, identifiers, parted, terms_in, words_sought

HEADING_WEIGHT = 3


def by_words(text: str, sections: Sequence[Section]) -> list[Passage]:
    lines = [words for line in text.splitlines() if (words := _less_counts(words_sought(line)))]
    terms, names = terms_in(text), set(words_sought(" ".join(identifiers(text))))
    sought = {word for line in (*lines, _less_counts(words_sought(parted(text)))) for word in line}
    holders = {word: sum(word <= each.terms for each in sections) for word in sought}
    rarity = {word: math.log(1 + len(sections) / count) for word, count in holders.items() if count}

    def matches(section: Section) -> bool:
        return (
            any(name <= section.terms for name in names)
            or any(_share(heading, terms) > 1 / 2 for heading in section.headings)
            or any(_share(line, section.terms) >= 2 / 3 for line in lines)
        )

    def rank(section: Section) -> tuple[bool, float]:
        held = (word for word in rarity if word <= section.terms)
        score = math.fsum(rarity[w] * (HEADING_WEIGHT if w <= section.named_by else 1) for w in held)
        return all(_share(line, section.terms) == 1 for line in lines), score

    return [each.passage for each in sorted(filter(matches, sections), key=rank, reverse=True)]


def _less_counts(words: list[Word]) -> list[Word]:
    """Among words, a number is a count or an age. Alone, it may be a status code."""
    return [word for word in words if not all(map(str.isdecimal, word))] or words


def _share(words: Sequence[Word], terms: set[str]) -> float:
    return sum(word <= terms for word in words) / len(words) if words else 0
