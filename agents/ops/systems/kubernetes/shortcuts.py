"""Messages that stand for one tool call, with no word left over."""

import re

from pydantic import JsonValue

from agents.duration import DURATION
from agents.ops.systems.kubernetes.names import NAME, NAMESPACE
from agents.ops.words import is_name
from agents.plans import Call

_TARGET = rf"(?:(?:the )?deployment[ /])?(?P<target>(?:{NAMESPACE}/)?{NAME})(?: deployment)?"
_LOG_OPTION = (
    rf" (?:--)?(?:(?P<previous>previous)|since[ =](?P<since>{DURATION})"
    rf"|(?:tail|last)[ =](?P<lines>[0-9]{{1,9}})(?: lines)?)"
)
# More than one word must be quoted, or the rest of a sentence would be searched for.
_FILTER = re.compile(r""" (?:\| )?(?:grep|containing) (?:["“'‘`](.+)["”'’`]|([^\s"“'‘`]+))(?= |$)""", re.I)
_FORMS = {
    "restart": rf"restart {_TARGET}",
    "scale": rf"scale {_TARGET} (?:to )?(?P<replicas>-?[0-9]{{1,100}})(?: replicas?)?",
    "rollback": rf"roll ?back {_TARGET}(?: to (?:revision )?(?P<revision>[1-9][0-9]{{0,99}}))?",
    "deployments": rf"deployments(?: (?:in )?(?P<namespace>{NAMESPACE}))?",
    "workloads": rf"workloads(?: (?:in )?(?P<namespace>{NAMESPACE}))?",
    "nodes": "nodes",
    "pods": rf"pods(?: (?:in |of |for )?{_TARGET})?",
    "events": rf"events(?: (?:in |of |for )?{_TARGET})?",
    "logs": rf"logs (?:of |for )?{_TARGET}(?:{_LOG_OPTION})*",
    "history": rf"history (?:of |for )?{_TARGET}",
}


def shortcut(text: str) -> Call | None:
    message = " ".join(text.split())
    wanted = _FILTER.search(message) if message.lower().startswith("logs ") else None
    if wanted:
        message = message[: wanted.start()] + message[wanted.end() :]
    if not message.isascii():
        return None
    for tool, form in _FORMS.items():
        if match := re.fullmatch(form, message.lower()):
            words = match.groupdict() | {"containing": wanted and (wanted[1] or wanted[2])}
            return _call(tool, {key: value for key, value in words.items() if value})
    return None


def _call(tool: str, words: dict[str, str]) -> Call | None:
    arguments: dict[str, JsonValue] = {}
    for key, word in words.items():
        if key in ("target", "namespace") and not is_name(word):
            return None
        if key in ("replicas", "revision", "lines"):
            arguments[key] = int(word)
        else:
            arguments[key] = True if key == "previous" else word
    return Call(tool=tool, arguments=arguments)
