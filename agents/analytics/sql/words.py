"""A query as words with their places, for text that sqlglot cannot read yet or would read too kindly."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_WORD = re.compile(
    r"""(?P<comment>(?:--|\#)[^\n\r]*|/\*.*?(?:\*/|\Z))
    |(?P<string>(?i:rb|br|r|b)?(?:'''(?:[^\\]|\\.)*?'''|\"\"\"(?:[^\\]|\\.)*?\"\"\"
        |'(?:[^'\\\n]|\\.|'')*'|"(?:[^"\\\n]|\\.|"")*"))
    |(?P<quoted>`(?:[^`\\\n]|\\.)*`)
    |(?P<curly>[‘’][^\n]{0,200}?[‘’'](?!\w)|[“”][^\n]{0,200}?[“”"](?!\w))
    |(?P<unclosed>['"`‘’“”].*)
    |(?P<name>\w+)
    |(?P<symbol>\\[nrt"']|&[gl]t;|::|==|->>?|\S)""",
    re.S | re.X,
)
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")
NESTING = {"(": 1, "[": 1, ")": -1, "]": -1}


class Word(NamedTuple):
    kind: str
    text: str
    key: str
    """The text in upper case."""
    start: int
    end: int


NOTHING = Word("", "", "", 0, 0)


def scan(sql: str) -> Iterator[Word]:
    for found in _WORD.finditer(sql):
        yield Word(found.lastgroup or "", found[0], found[0].upper(), *found.span())


def at(words: Sequence[Word], index: int) -> Word:
    return words[index] if 0 <= index < len(words) else NOTHING


def level(words: Sequence[Word], start: int) -> Iterator[int]:
    """The indexes from `start` to the end of the brackets that it is in, less what is in deeper ones."""
    depth = 0
    for index in range(start, len(words)):
        step = NESTING.get(words[index].text, 0)
        if depth + step < 0 or words[index].text == ";":
            return
        if depth == 0 or depth + step == 0:
            yield index
        depth += step


def is_thousands(before: Word, comma: Word, after: Word) -> bool:
    """Whether they are written as one number, such as 1,000."""
    is_joined = (before.end, comma.end) == (comma.start, after.start)
    return is_joined and bool(_THOUSANDS.fullmatch(before.text + comma.text + after.text))
