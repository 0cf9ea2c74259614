"""The words of a text as search compares them, in English and in Korean.

The journal's index is stored under these terms, so a change here loses the entries written before it.
"""

import re
import unicodedata
from functools import lru_cache
from itertools import accumulate

from snowballstemmer.english_stemmer import EnglishStemmer  # type: ignore[import-untyped]

LONGEST_WORD = 60

_WORD = re.compile(r"[가-힣]+|[^\W_가-힣]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_PAIRS = re.compile(r"(?=([가-힣]{2}))")
_KOREAN_ENDING = re.compile(
    r"(?<=..)(?:[하했한할함해되됐된될됨돼].{0,3}|입니다|에서는?|으로는?|에게|부터|까지|[은는이가을를에의와과도로만])$"
)
_ROLLBACK = re.compile(r"(?i)\broll(?:ed|ing|s)?[ -]?backs?\b")
_FILLER = frozenset(
    """a about ago an and any are as at be by can did do does for from had has have how i if in is it its me
    my of on or our s since that the there this to was we were what when which why with""".split()  # noqa: SIM905
)

Word = frozenset[str]
"""A text holds a word when it has all of these terms."""


def terms_in(text: str) -> set[str]:
    """What a text can be found by: `CrashLoopBackOff` also by `crash`, `loop` and `crashloop`."""
    terms = set()
    for word in set(_words(text)):
        if _is_korean(word):
            # Korean joins its words and endings, so each pair of syllables is a term.
            terms |= {word[0], *_PAIRS.findall(word)}
        else:
            parts = [part.casefold() for part in _HUMP.split(word)]
            terms |= {_stem(each) for each in {*parts, *accumulate(parts)} - _FILLER}
    return terms


def words_sought(text: str) -> list[Word]:
    sought = []
    for word in dict.fromkeys(_words(text)):
        if _is_korean(word):
            sought.append(frozenset(_PAIRS.findall(_KOREAN_ENDING.sub("", word)) or [word]))
        elif word.casefold() not in _FILLER:
            sought.append(frozenset([_stem(word.casefold())]))
    return list(dict.fromkeys(sought))


def spellings(text: str) -> set[str]:
    """The command is `rollback`, and what it does is to roll back."""
    return {text, *(_ROLLBACK.sub(each, text) for each in ("rollback", "roll back"))}


def parted(text: str) -> str:
    """A heading may spell `HighErrorRate` as three words."""
    return _HUMP.sub(" ", text)


def identifiers(text: str) -> list[str]:
    """Words such as `OOMKilled`, which name one fault or one alert and nothing else."""
    return [word for word in _words(text) if len(_HUMP.findall(word)) > 1 or _starts_with_acronym(word)]


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    """Most of the cost of reading a text. A stemmer has state, so threads cannot share one."""
    return str(EnglishStemmer().stemWord(word))


def _starts_with_acronym(word: str) -> bool:
    return re.match("[A-Z]{3,}[a-z]{3}", word) is not None


def _words(text: str) -> list[str]:
    return [word[:LONGEST_WORD] for word in _WORD.findall(unicodedata.normalize("NFKC", text))]


def _is_korean(word: str) -> bool:
    return "가" <= word[0] <= "힣"
