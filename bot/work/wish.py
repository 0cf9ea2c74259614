"""Parts what follows `/handrail schedule` into a question and a time.

A title may hold words of time too, as `monthly churn` does, so the saved questions settle where it ends.
"""

import contextlib
import re
from collections.abc import Callable, Iterator

from agents.errors import Mistake
from bot.work.when import USAGE, Unread, When, read_when

_MOST_WORDS = 30  # in a time
_OPENS_A_TIME = re.compile(r"(?:every|each|cron)\b", re.IGNORECASE)
_MANAGES = {"list", "stop", "off", "pause", "cancel", "delete", "remove", "edit", "change"}
_HOW_TO_MANAGE = "/handrail schedules lists each with a Stop button. To change one, stop it and make another."


def read_wish(text: str, own_zone: str, is_saved: Callable[[str], bool]) -> tuple[str, When | None]:
    """The question and its time. There is no time if the question is not a saved one."""
    words = " ".join(text.split()).rstrip(".!").split()
    cuts = list(_cuts(words))
    faults: list[tuple[str, Mistake]] = []
    for question, rest in cuts:
        if is_saved(question):
            try:
                return question, read_when(rest, own_zone)
            except Mistake as fault:
                faults.append((question, fault))
    rest_of = [word for word in words if word.lower() not in _MANAGES]
    if rest_of != words and (not rest_of or any(is_saved(question) for question, _ in _cuts(rest_of))):
        raise Mistake(_HOW_TO_MANAGE)
    if faults:
        question, error = max(faults, key=lambda each: len(each[0]))
        raise Mistake(f'Beside "{question}", {error}') if isinstance(error, Unread) else error
    if not words or _is_a_time(" ".join(words)):
        raise Mistake(USAGE)
    return next(q for q, rest in cuts if _OPENS_A_TIME.match(rest) or _is_a_time(rest) or not rest), None


def _cuts(words: list[str]) -> Iterator[tuple[str, str]]:
    """Each way to part the words, likeliest first: at the last `every`, before a time, then after one."""
    ends = range(max(1, len(words) - _MOST_WORDS), len(words))
    for end in [*(end for end in reversed(ends) if _OPENS_A_TIME.match(words[end])), *ends]:
        yield _bare(words[:end]), " ".join(words[end:])
    for start in reversed(range(1, min(len(words), _MOST_WORDS))):
        yield _bare(words[start:]), " ".join(words[:start])
    yield _bare(words), ""


def _is_a_time(text: str) -> bool:
    with contextlib.suppress(Mistake):
        return bool(read_when(text, "UTC"))
    return False


def _bare(words: list[str]) -> str:
    """Out of its quotes. A title may end in a quote mark of its own, as in `where country = 'JP'`."""
    mark = "[\"'“”]"
    return re.sub(rf"^{mark}+|( {mark}[^\"'“”]*{mark}){mark}*$|{mark}+$", r"\1", " ".join(words).rstrip(","))
