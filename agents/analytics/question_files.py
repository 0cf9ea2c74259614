"""A saved question's file as people save it: its header, and a query with an editor's marks taken out."""

import re
from collections.abc import Collection

from agents.analytics.sql.repairs.characters import stray
from agents.analytics.sql.repairs.edits import apply
from agents.analytics.sql.words import scan
from agents.documents.text import INVISIBLE, ODD_SPACE

_COMMENT = re.compile(r"[\s\u200b\ufeff]*--(.*)")


def split(text: str, keys: Collection[str]) -> tuple[str, str]:
    """The header as YAML, each line where it was, and then the query."""
    lines = text.split("\n")
    header: list[str] = []
    for index, line in enumerate(lines):
        if not (comment := _COMMENT.fullmatch(line)):
            if line.strip():
                break
            continue
        # After a blank line, a comment is about the query, unless it plainly goes on with the header.
        if 0 < len(header) < index and not _goes_on(comment[1], header[-1], keys):
            break
        header += [""] * (index - len(header)) + [re.sub(r"^\t", " ", comment[1])]
    return "\n".join(_aligned(header, keys)), "\n".join(lines[len(header) :]).strip()


def remark_in(header: str, keys: Collection[str]) -> int | None:
    """The first line that starts with a word but with no key, as a comment on the query would."""
    for number, line in enumerate(header.split("\n"), 1):
        if (word := re.match(r" ?(\w+)", line)) and word[1] not in keys:
            return number
    return None


def _key(line: str) -> str | None:
    found = re.match(r"\s*([\w-]+)\s*:(?:\s|$)", line)
    return found[1] if found else None


def _goes_on(line: str, last: str, keys: Collection[str]) -> bool:
    is_nested = re.match(r"\s+- |\s{2,}[\w-]+:", line) and re.match(r"\s+- |\s{2,}\S|.*:\s*$", last)
    return _key(line) in keys or bool(is_nested)


def _aligned(header: list[str], keys: Collection[str]) -> list[str]:
    """`--title:` above `-- expert:` means no nesting."""
    tops = [line for line in header if _key(line) in keys and not line[:2].isspace()]
    if len({line[0].isspace() for line in tops}) < 2:
        return header
    return [f" {line}" if line in tops and not line[0].isspace() else line for line in header]


def retyped(text: str) -> str:
    """Curly quotes, odd spaces and invisible marks as plain ones, but not inside a string or a comment."""
    marks = [word for word in scan(text) if word.kind == "curly" or INVISIBLE.fullmatch(word.text)]
    text, _ = apply(text, stray(text, marks))
    pieces, done = [], 0
    for word in scan(text):
        pieces += [ODD_SPACE.sub(" ", text[done : word.start]), word.text]
        done = word.end
    return "".join(pieces) + text[done:]
