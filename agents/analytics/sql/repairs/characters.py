"""What got in on the way: wrapping, a word processor's punctuation, and another language's escapes."""

import re
from collections.abc import Iterator

from agents.analytics.sql.messages import starts_as_sql
from agents.analytics.sql.repairs.edits import Repair, replace
from agents.analytics.sql.words import Word, at, scan
from agents.errors import Mistake

_START = r"(?=[\s(]*(?:select|with|from|--|/\*))"
_WRAPPINGS = tuple(
    re.compile(pattern, re.I | re.S)
    for pattern in (
        r"\**(?:(?:final |generated |the )?(?:(?:google ?)?sql|bigquery)?[ _]?(?:query|statement|code)?"
        r"|answer)\**:\**(?P<sql>.+)",
        rf"(?:(?:google)?sql|bigquery)\b{_START}(?P<sql>.+)",
        r"here(?: is|'s|’s) [\w ,]{1,100}:(?P<sql>.+)",
        r"<(sql|query|code)>(?P<sql>.+)</\1>",
        rf"(\"\"\"|'''|\"|'|`){_START}(?P<sql>(?:(?!\1).)+)\1",
        rf"`{_START}(?P<sql>.+)`",
        r"```(?:\w*sql\w*|bigquery)?(?P<sql>(?:(?!```).)+)",
    )
)
_PUNCTUATION = {
    **dict(zip("≥≤≠", (">=", "<=", "!="), strict=True)),
    **dict(zip("−–×÷，（）；＝＜＞＊", "--*/,();=<>*", strict=True)),
    **dict.fromkeys("\u200b\u200c\u200d\u2060\ufeff", ""),
    "&gt;": ">",
    "&lt;": "<",
}
_ESCAPED_TWICE = {"\\n": "\n", "\\r": "\r", "\\t": "\t", '\\"': '"', "\\'": "'"}
_ESCAPE = re.compile(
    r"""\\(?:(?P<quote>['"])|(?P<legal>[abfnrtv\\?`]|[0-3][0-7]{2}|[xX][0-9a-fA-F]{2}|u[0-9a-fA-F]{4}"""
    r"""|U[0-9a-fA-F]{8})|(?P<illegal>.))|(?P<doubled>''|"")""",
    re.S,
)


def wrapping(sql: str, words: list[Word]) -> list[Repair]:
    """Takes off only what is around the whole query. It never looks for a first keyword."""
    if at(words, 0).key in ("SELECT", "WITH", "FROM", "(") and not any(w.text == "``" for w in words):
        return []
    inner = _fenced(sql)
    if inner is None:
        found = next(filter(None, (pattern.fullmatch(sql.strip()) for pattern in _WRAPPINGS)), None)
        inner = found["sql"] if found else None
    return [] if inner is None else [replace((0, len(sql)), inner.strip(), "the text around it is not SQL")]


def _fenced(text: str) -> str | None:
    parts = text.split("```")
    if len(parts) == 2 and not parts[1].strip():
        return parts[0]
    if len(parts) > 3:
        raise Mistake("There is more than one block of code. Send one query alone.")
    if len(parts) < 3 or any(starts_as_sql(part[:2000]) for part in parts[::2]):
        return None
    return re.sub(r"(?i)^(?:\w*sql\w*|bigquery|bq|text)\b", "", parts[1])


def stray(sql: str, words: list[Word]) -> Iterator[Repair]:
    """Only outside strings and comments, where such a character is data."""
    if any(word.text in _ESCAPED_TWICE for word in words):
        yield _unescaped(sql)
        return
    for word in words:
        place = word.start, word.end
        if word.kind == "curly":
            mark = "'" if word.text[0] in "‘’" else '"'
            body = word.text[1:-1].replace(mark, f"\\{mark}")
            yield replace(place, f"{mark}{body}{mark}", "curly quotes do not make a string")
        elif word.text in _PUNCTUATION and not (word.text[0] == "&" and word is words[-1]):
            plain = _PUNCTUATION[word.text]
            # Beside another minus, a minus would start a comment.
            spaced = f" {plain} " if plain == "-" and not sql[word.end : word.end + 1].isalnum() else plain
            spaced = f" {plain}" if plain == "-" and sql[word.start - 1] == "-" else spaced
            note = f"{word.text} is written {plain}" if plain else "an invisible character is not SQL"
            yield replace(place, spaced if plain else " ", note)


def _unescaped(sql: str) -> Repair:
    if "\\\\" in sql or any(word.kind == "string" and "\\" in word.text for word in scan(sql.split("--")[0])):
        raise Mistake(
            'The query was escaped twice: it has \\n or \\" outside a string. Send it as plain text.'
        )
    plain = re.sub(r"""\\[nrt"']""", lambda escape: _ESCAPED_TWICE[escape[0]], sql)
    return replace((0, len(sql)), plain, "its line breaks or quotes were escaped twice")


def escapes(words: list[Word]) -> Iterator[Repair]:
    for word in words:
        mark = word.text[0]
        if word.kind != "string" or mark not in "'\"":
            continue
        triple = len(word.text) >= 6 and word.text.startswith(3 * mark) and word.text.endswith(3 * mark)
        body = word.text[1:-1]
        found = {m.lastgroup for m in _ESCAPE.finditer(body) if not m["doubled"] or m[0][0] == mark}
        if "illegal" in found and "legal" in found:
            raise Mistake(f"A backslash in {word.text[:60]} is not a valid escape. Use a raw string: r'…'.")
        if "doubled" in found and not triple:
            body = re.sub(rf"\\.|{mark}{mark}", lambda m: m[0] if m[0][0] == "\\" else f"\\{m[0][0]}", body)
            yield replace((word.start, word.end), mark + body + mark, "a quote in a string is written \\'")
        elif "illegal" in found:
            kept = re.sub(r"""\\(?!['"])""", r"\\\\", word.text) if "quote" in found else f"r{word.text}"
            yield replace((word.start, word.end), kept, "a backslash in a pattern needs a raw string")
