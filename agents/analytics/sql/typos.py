"""Keywords that may have been mistyped. A parser takes one for a name, and so stumbles somewhere else."""

from collections.abc import Iterator
from itertools import islice

from agents.analytics.sql.repairs.quoting import RESERVED
from agents.analytics.sql.words import Word, at, scan

_WORDS = """SELECT FROM WHERE GROUP ORDER LIMIT HAVING QUALIFY JOIN LEFT RIGHT INNER OUTER FULL CROSS USING
    DISTINCT UNION INTERSECT EXCEPT WITH AND NOT BETWEEN LIKE EXISTS NULL TRUE FALSE CASE WHEN THEN ELSE END
    ASC DESC OFFSET INTERVAL OVER PARTITION UNNEST""".split()  # noqa: SIM905
_KEYWORDS = (*_WORDS, "GROUP BY", "ORDER BY", "PARTITION BY")
# Each reading costs a whole check.
_LONGEST_QUERY = 5_000
_MOST_SUSPECTS = 6


def respellings(sql: str) -> Iterator[tuple[Word, str, str]]:
    """A word, the keyword that it may stand for, and the query with that in its place. Last, all at once."""
    suspects = list(islice(_suspects(sql), _MOST_SUSPECTS)) if len(sql) <= _LONGEST_QUERY else []
    for word, keyword in suspects:
        yield word, keyword, _with(sql, {word: keyword})
    if len(likeliest := dict(reversed(suspects))) > 1:
        yield *suspects[0], _with(sql, likeliest)


def _suspects(sql: str) -> Iterator[tuple[Word, str]]:
    words = list(scan(sql))
    for index, word in enumerate(words):
        is_a_name = at(words, index - 1).key in (".", "@", "AS") or at(words, index + 1).text == "."
        if word.kind == "name" and len(word.key) > 2 and not is_a_name and word.key not in RESERVED:
            yield from ((word, keyword) for keyword in _KEYWORDS if _is_a_slip(word.key, keyword))


def _is_a_slip(word: str, keyword: str) -> bool:
    """A letter after the first is missing, extra, wrong or out of place."""
    if word == keyword or word[0] != keyword[0] or abs(len(word) - len(keyword)) > 1:
        return False
    return not _less_a_letter(word).isdisjoint(_less_a_letter(keyword))


def _less_a_letter(word: str) -> set[str]:
    return {word[:n] + word[n + 1 :] for n in range(len(word) + 1)}


def _with(sql: str, keywords: dict[Word, str]) -> str:
    for word in sorted(keywords, key=lambda word: -word.start):
        sql = sql[: word.start] + keywords[word] + sql[word.end :]
    return sql
