"""The part of a `logs` command that is the same for every system: its filter, and a shell's habits."""

import re
from typing import NamedTuple

# A keyboard may curl only one quote of the two.
_QUOTES = ('"“”', "'‘’", "`")
# The text may hold quotes of its own, but it ends at the first that closes no pair and ends a word.
_QUOTED = "|".join(
    rf"[{q}](?:\B[{q}][^{q} |;][^{q}]*[{q}](?=[^{q}]*[{q}])|(?![{q}](?:[ |;]|$)).)++[{q}]" for q in _QUOTES
)
# These ask for what the filter does anyway, or only change how grep prints.
_IDLE_FLAGS = r"(?: (?-i:-[iFa]+|--ignore-case|--line-buffered|--colou?r(?:=\w+)?)(?= |$))*+"
_COMMAND = re.compile(
    r"(?P<before>(?>(?:\S+ ){0,3}?logs (?:of |for )?)[^|]+?)(?: 2>&1)?"
    r"(?:$|(?:(?P<pipe> ?\|&? ?)| )(?:grep|(?P<prose>containing))(?P<sought> .+))",
    re.IGNORECASE,
)
_SOUGHT = re.compile(
    # More than one word must be quoted, or the rest of a sentence would be searched for.
    rf"""{_IDLE_FLAGS} (?:(?P<quoted>{_QUOTED})|(?P<word>[^ "“'‘`][^ "“]*)){_IDLE_FLAGS}"""
    # Options of `logs` may follow. Any other flag is grep's, and changes what is found.
    r"(?!.* -(?!-|(?-i:[cfnp])\b))(?P<after>(?: (?:-|since|last|tail|previous|in ).*)?)",
    re.IGNORECASE,
)


class LogCommand(NamedTuple):
    rest: str
    """The message without its filter. One that is not understood stays, so that no form fits."""
    containing: str = ""
    tail_first: bool = False
    """As in `--tail 20 | grep x`, which searches 20 lines. `grep x last 20` finds 20."""


def log_command(text: str) -> LogCommand:
    message = " ".join(text.split())
    if not (command := _COMMAND.match(message)):
        return LogCommand(message)
    if not command["sought"]:
        return LogCommand(command["before"])
    sought = _SOUGHT.fullmatch(command["sought"])
    word = (sought and sought["word"]) or ""
    is_flag = re.match(r"-[\w-]", word) and not command["prose"]
    if not sought or is_flag or (command["pipe"] and re.search("[|;]", word)):
        return LogCommand(message)
    return LogCommand(
        command["before"] + sought["after"],
        word or sought["quoted"][1:-1],
        bool(command["pipe"] and re.search(r"(?i) (?:--tail|-n)[ =][0-9]+(?= |$)", command["before"])),
    )
