"""Messages that stand for one of the journal's tools."""

import re

from agents.plans import Call

JOURNAL_FORMS = ("note: TEXT", "journal WORDS", "runbook WORDS", "timeline")
"""As help and advice show them."""

_JOURNAL = r"(?:(?:the )?journal(?: entries)?|저널|일지)"
_SHOW = r"(?:(?:please |can you |could you )?(?:show|give|get|print)(?: me| us)? |what(?: is|['’]s) )?"
_DAY = r"today|yesterday|오늘|어제"
_PERIOD = rf"(?:since (?P<since>{_DAY}|\d[\w:+ -]*)|(?:from |for )?(?P<day>{_DAY}))"
_OF_THIS = r"(?: (?:of|for) (?:this|the) (?:incident|thread))?(?: so far)?(?:,? please)?"

_NOTE = re.compile(
    r"(?:(?:journal\s+)?note(?:\s+in\s+the\s+journal(?:\s+that\b)?)?(?:\s*[:：]|\s(?!sure\b)|$)|메모\s*[:：])(?P<text>.*)",
    re.IGNORECASE | re.DOTALL,
)
_FORMS = (
    ("timeline", rf"{_SHOW}(?:the |this |a )?(?:incident(?:['’]s)? )?time ?line{_OF_THIS}"),
    ("timeline", r"타임라인(?:을?\s?(?:보여 ?(?:줘|주세요)|줘|주세요))?"),
    ("search_journal", rf"{_SHOW}{_JOURNAL}(?: {_PERIOD})?"),
    ("search_journal", rf"{_SHOW}(?P<day>{_DAY})(?:['’]s)? {_JOURNAL}"),
    (
        "search_journal",
        rf"(?:search {_JOURNAL}(?: for)?|journal(?: search)?:?) (?P<words>.+?)(?: {_PERIOD})?",
    ),
    (
        "search_runbooks",
        r"(?:search (?:the )?runbooks?|runbooks?:?|런북:?)(?: for| on| about)? (?P<words>.+)",
    ),
)
_LONGEST = 300
_IN_ENGLISH = {"오늘": "today", "어제": "yesterday"}


def shortcut(text: str) -> Call | None:
    if note := _NOTE.fullmatch(text.strip()):
        return Call(tool="write_note", arguments={"text": note["text"].strip()})
    message = " ".join(text.split()).rstrip("?!.")
    for tool, form in _FORMS:
        if len(message) <= _LONGEST and (match := re.fullmatch(form, message, re.IGNORECASE)):
            return _call(tool, {key: value for key, value in match.groupdict().items() if value})
    return None


def _call(tool: str, found: dict[str, str]) -> Call:
    if since := found.get("since") or found.get("day"):
        found["since"] = _IN_ENGLISH.get(since, since.lower())
    if found.pop("day", None) and found["since"] == "yesterday":
        found["until"] = "today"
    return Call(tool=tool, arguments=dict(found))
