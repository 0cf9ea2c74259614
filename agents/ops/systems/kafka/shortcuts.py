"""Messages that stand for one tool call, with no word left over. Names keep their case."""

import re

from agents.ops.words import is_name
from agents.plans import Call

_NAME = r"\w(?:[\w.-]{0,247}\w)?"
_OF = "(?:(?:of|for|on|in) )?"
_TOPIC = rf"(?P<topic>{_NAME})"
_GROUP = rf"(?:consumer )?group (?P<name>{_NAME})"
_LAG = "(?:consumer )?lag"
_FORMS = (
    (r"brokers", Call(tool="brokers")),
    (rf"topics(?: (?:containing|matching) (?P<containing>{_NAME}))?", Call(tool="topics")),
    (rf"partitions(?: {_OF}(?:topic )?{_TOPIC})?", Call(tool="partitions")),
    (rf"(?:describe )?topic {_TOPIC}", Call(tool="partitions")),
    (
        r"under[- ]?replicated(?: partitions)?|(?:offline|unhealthy) partitions|urps?",
        Call(tool="partitions", arguments={"unhealthy": True}),
    ),
    (rf"{_LAG}|(?:consumer )?groups|consumers", Call(tool="lag")),
    (rf"{_LAG} {_OF}topic {_TOPIC}", Call(tool="lag")),
    (rf"(?:{_LAG} {_OF}|describe )?{_GROUP}", Call(tool="lag")),
    (rf"{_LAG} {_OF}(?P<name>{_NAME})", Call(tool="lag")),
)
_OWN_WORD = r"kafka|lag|offline|(?:topic|group|consumer|partition|broker)s?"


def shortcut(text: str) -> Call | None:
    message = " ".join(text.split())
    for form, call in _FORMS:
        if match := re.fullmatch(rf"(?:(?:list|show) )?(?:kafka )?(?:{form})", message, re.I | re.ASCII):
            names = {key: word for key, word in match.groupdict().items() if word}
            if all(is_name(word) and not re.fullmatch(_OWN_WORD, word, re.I) for word in names.values()):
                return Call(tool=call.tool, arguments=call.arguments | names)
    return None
