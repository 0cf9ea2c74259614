"""Finds tables by the words of their names, descriptions and category values. It needs no service."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from agents.analytics.catalog import Catalog, Column, TableSchema, words_in

MAX_MATCHES = 10
MAX_COLUMNS = 12
MAX_TERMS = 20
_FILLER = re.compile(
    r"an?|the|and|or|of|in|on|at|to|by|for|from|with|about|is|are|was|do|does|ha(?:s|ve)|can|i|we|me|my|our"
    r"|it|that|this|there|any|all|what|which|where|who|how|many|find|show|list|holds?|data|tables?|columns?"
    r"|(?:테이블|데이터|컬럼|어디|어떤|관련|찾아|알려|보여|있)\w*"
)
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ations?|ions?|ings?|ies|ied|ed|es|(?<!s)s|e|y)$")
_PARTICLE = re.compile(r"(?<=[가-힣]{2})(?:에서|으로|[은는이가을를의에와과로별])$")


@dataclass(frozen=True)
class Match:
    table: str
    """As `dataset.table`."""
    description: str
    columns: tuple[str, ...]
    """Those that matched."""


def search_schema(prompt: str, catalog: Catalog) -> list[Match]:
    """Best first. A word counts for more in a table's name than in a column, and when few tables have it."""
    terms = _terms(prompt)
    scores = [0.0] * len(catalog.tables)
    texts = [_weighted_texts(table) for table in catalog.tables]
    for term in terms:
        weights = [sum(weight for weight, text in parts if term.search(text)) for parts in texts]
        rarity = math.log(1 + len(weights) / max(1, sum(map(bool, weights))))
        scores = [score + rarity * weight for score, weight in zip(scores, weights, strict=True)]
    ranked = sorted(zip(scores, catalog.tables, strict=True), key=lambda pair: -pair[0])
    best = [table for score, table in ranked[:MAX_MATCHES] if score]
    return [Match(table.name, table.description, matching_columns(prompt, table)) for table in best]


def matching_columns(prompt: str, table: TableSchema) -> tuple[str, ...]:
    terms = _terms(prompt)
    texts = {column.name: f"{_names([column])} {_notes([column])}" for column in table.columns}
    return tuple(name for name, text in texts.items() if any(t.search(text) for t in terms))[:MAX_COLUMNS]


def _terms(prompt: str) -> list[re.Pattern[str]]:
    words = (word for word in words_in(prompt[:1000]) if not _FILLER.fullmatch(word))
    stems = dict.fromkeys(_PARTICLE.sub("", _ENDING.sub("", word)) for word in words)
    return [_pattern(stem) for stem in list(stems)[:MAX_TERMS]]


def _pattern(stem: str) -> re.Pattern[str]:
    """Hangul matches anywhere. A Latin stem starts a word, and a short one must be nearly all of it."""
    if not stem.isascii():
        return re.compile(stem)
    stem = re.sub(r"(?<=[a-z]{3})([a-z])\1$", r"\1", stem)  # cancell(ed) also finds canceled
    end = "" if len(stem) > 3 else "(?:e|e?s|ed|ing|y|ies)?(?![a-z])"
    # The stem comes before the look-behind, which lets the engine skip ahead to it.
    return re.compile(f"{stem}(?<![a-z]{stem}){end}")


def _weighted_texts(table: TableSchema) -> tuple[tuple[int, str], ...]:
    return (
        (4, " ".join(words_in(table.name))),
        (2, table.description.lower()),
        (2, _names(table.columns)),
        (1, _notes(table.columns)),
    )


def _names(columns: Iterable[Column]) -> str:
    return " ".join(words_in(" ".join(field.name for column in columns for field in column.walk())))


def _notes(columns: Iterable[Column]) -> str:
    fields = (field for column in columns for field in column.walk())
    return " ".join(text for field in fields for text in (field.description, *field.values)).lower()
