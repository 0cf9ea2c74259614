"""Names that need backticks, and names that have another dialect's quotes."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from agents.analytics.catalog import Catalog
from agents.analytics.sql.repairs.edits import Repair, replace
from agents.analytics.sql.words import Word, at, level
from agents.errors import Mistake

RESERVED = frozenset(
    """ALL AND ANY ARRAY AS ASC ASSERT_ROWS_MODIFIED AT BETWEEN BY CASE CAST COLLATE CONTAINS CREATE
    CROSS CUBE CURRENT DEFAULT DEFINE DESC DISTINCT ELSE END ENUM ESCAPE EXCEPT EXCLUDE EXISTS EXTRACT
    FALSE FETCH FOLLOWING FOR FROM FULL GROUP GROUPING GROUPS HASH HAVING IF IGNORE IN INNER INTERSECT
    INTERVAL INTO IS JOIN LATERAL LEFT LIKE LIMIT LOOKUP MERGE NATURAL NEW NO NOT NULL NULLS OF ON OR
    ORDER OUTER OVER PARTITION PRECEDING PROTO QUALIFY RANGE RECURSIVE RESPECT RIGHT ROLLUP ROWS SELECT
    SET SOME STRUCT TABLESAMPLE THEN TO TREAT TRUE UNBOUNDED UNION UNNEST USING WHEN WHERE WINDOW WITH
    WITHIN""".split()  # noqa: SIM905
)
_NEVER_AN_ALIAS = ("FALSE", "FROM", "NULL", "SELECT", "TRUE", "WHERE")
_OPERATORS = ("+", "-", "*", "/", "=", "<", ">", "!")
_BEFORE_A_NAME = ("AS", "AND", "BY", "HAVING", "ON", "OR", "SELECT", "WHERE", ",", "(", *_OPERATORS)
_AFTER_A_NAME = (
    *("", ",", ")", ";", "AS", "ASC", "DESC", "FROM", "GROUP", "HAVING", "JOIN", "LIMIT", "ON", "ORDER"),
    *("UNION", "WHERE"),
)
_AFTER_GROUP_BY = ("EXCEPT", "GROUP", "HAVING", "INTERSECT", "LIMIT", "ORDER", "QUALIFY", "SELECT", "UNION")
_BEFORE_A_VALUE = ("=", "<", ">", "LIKE", "THEN", "ELSE", "WHEN", "|")
_BRACKETED = re.compile(r"\[([^\W\d][\w .:-]{0,200})\]")


def names(sql: str, words: list[Word], catalog: Catalog | None) -> Iterator[Repair]:
    yield from _in_quotes(words, catalog)
    yield from _in_brackets(sql, words)
    yield from _reserved(words)
    yield from _not_ascii(words)


def _backticks(word: Word, name: str, note: str) -> Repair:
    return replace((word.start, word.end), f"`{name}`", note)


def _must_be_a_name(words: list[Word], index: int) -> bool:
    before = at(words, index - 1).key
    if before == "FROM":  # but not IS DISTINCT FROM, or EXTRACT(part FROM
        return at(words, index - 2).key != "DISTINCT" and not any(
            word.key in ("EXTRACT", "SUBSTRING", "TRIM") for word in words[max(index - 7, 0) : index]
        )
    return before in ("JOIN", "AS", ".", "WITH")


def _group_keys(words: list[Word]) -> set[int]:
    """The words that are each a whole item of a GROUP BY, where a string cannot stand."""
    keys = set()
    for start in (i for i, word in enumerate(words) if word.key == "BY" and at(words, i - 1).key == "GROUP"):
        for i in takewhile(lambda i: words[i].key not in _AFTER_GROUP_BY, level(words, start + 1)):
            if words[i].text == "|":
                break  # the next pipe operator has lists of its own
            if words[i - 1].key in ("BY", ",") and at(words, i + 1).key in (
                "",
                ",",
                ")",
                ";",
                *_AFTER_GROUP_BY,
            ):
                keys.add(i)
    return keys


def _in_quotes(words: list[Word], catalog: Catalog | None) -> Iterator[Repair]:
    quoted = [
        i
        for i, word in enumerate(words)
        if word.kind == "string" and re.fullmatch(r"""['"][^`\\]+""", word.text)
    ]
    if not quoted:
        return
    labels = any(word.key == "UNPIVOT" for word in words)  # there, AS 'text' is valid
    certain = {
        i
        for i in quoted
        if (_must_be_a_name(words, i) and not (labels and words[i - 1].key == "AS"))
        or (at(words, i + 1).text == "." and at(words, i - 1).key != "JSON")
    }
    certain.update(i for i in _group_keys(words).intersection(quoted) if words[i].text[0] == '"')
    if not certain:
        return
    note = "a name is quoted with backticks"
    defined = {words[i].key for i in certain if words[i].text[0] == '"'}
    yield from (_backticks(words[i], words[i].text[1:-1], note) for i in sorted(certain))
    if not defined:
        return
    # The writer takes double quotes for names. In BigQuery the rest would silently be strings.
    columns = {c.name.upper() for table in (catalog.tables if catalog else ()) for c in table.columns}
    columns.update(after.key for before, after in pairwise(words) if before.key == "AS")
    for i in (i for i in quoted if i not in certain and words[i].text[0] == '"'):
        named = words[i].key in defined or words[i].key[1:-1] in columns
        compared = at(words, i - 1).key in _BEFORE_A_VALUE
        if named and not compared:
            yield _backticks(words[i], words[i].text[1:-1], note)
        elif named or not compared:
            raise Mistake(
                f"Is {words[i].text[:60]} a name or a string? Put names in backticks, strings in '…'."
            )


def _in_brackets(sql: str, words: list[Word]) -> Iterator[Repair]:
    found = {
        i: m for i, word in enumerate(words) if word.text == "[" and (m := _BRACKETED.match(sql, word.start))
    }
    if not any(_must_be_a_name(words, i) for i in found):
        return
    for i, name in found.items():
        if _must_be_a_name(words, i) or at(words, i - 1).key in (*_BEFORE_A_NAME, "DISTINCT", "WHEN", "THEN"):
            yield replace(name.span(), f"`{name[1].replace(':', '.')}`", "a name is quoted with backticks")


def _reserved(words: list[Word]) -> Iterator[Repair]:
    aliases = {
        word.key
        for i, word in enumerate(words)
        if word.key in RESERVED
        and at(words, i - 1).key == "AS"
        and at(words, i - 2).key != "SELECT"
        and at(words, i + 1).key in _AFTER_A_NAME
        and word.key not in _NEVER_AN_ALIAS
        and (word.key, at(words, i + 1).key) != ("INTERVAL", ")")
    }
    for i, word in enumerate(words if aliases else ()):
        before, after = at(words, i - 1).key, at(words, i + 1).key
        if word.key in aliases and before in _BEFORE_A_NAME and after in (*_AFTER_A_NAME, *_OPERATORS, "."):
            yield _backticks(
                word, word.text, f"{word.key} is a reserved word, so as a name it needs backticks"
            )


def _not_ascii(words: list[Word]) -> Iterator[Repair]:
    odd = [i for i, word in enumerate(words) if word.kind == "name" and not word.text.isascii()]
    defined = {
        words[i].key
        for i in odd
        if at(words, i - 1).key in ("AS", ")", ".", "END") or at(words, i + 1).key == "AS"
    }
    defined.update(
        words[i].key for i in odd if at(words, i + 1).key in (",", "FROM") and _is_plain(at(words, i - 1))
    )
    for word in (words[i] for i in odd):
        if word.key not in defined:
            raise Mistake(f"`{word.text[:60]}` needs backticks if it is a name, or quotes if it is a string.")
        yield _backticks(word, word.text, "a name that is not in ASCII needs backticks")


def _is_plain(word: Word) -> bool:
    return word.kind == "name" and word.key not in RESERVED
