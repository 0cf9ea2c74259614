"""Messages that stand for one tool call, with no word left over."""

import re

from pydantic import JsonValue

from agents.ops.systems.kubernetes.names import NAME, NAMESPACE
from agents.ops.words import is_name
from agents.plans import Call

_TARGET = rf"(?:(?:the )?deployment[ /])?(?P<target>(?:{NAMESPACE}/)?{NAME})(?: deployment)?"
_FORMS = {
    "restart": rf"restart {_TARGET}",
    "scale": rf"scale {_TARGET} (?:to )?(?P<replicas>-?[0-9]{{1,100}})(?: replicas?)?",
    "rollback": rf"roll ?back {_TARGET}(?: to (?:revision )?(?P<revision>[1-9][0-9]{{0,99}}))?",
    "deployments": rf"deployments(?: (?:in )?(?P<namespace>{NAMESPACE}))?",
    "pods": rf"pods(?: (?:in |of |for )?{_TARGET})?",
    "events": rf"events(?: (?:in |of |for )?{_TARGET})?",
    "logs": rf"logs (?:of |for )?{_TARGET}",
    "history": rf"history (?:of |for )?{_TARGET}",
}


def shortcut(text: str) -> Call | None:
    if not text.replace("\xa0", " ").isascii():
        return None
    message = " ".join(text.lower().split())
    for tool, form in _FORMS.items():
        if match := re.fullmatch(form, message):
            return _call(tool, {key: value for key, value in match.groupdict().items() if value})
    return None


def _call(tool: str, words: dict[str, str]) -> Call | None:
    arguments: dict[str, JsonValue] = {}
    for key, word in words.items():
        if key in ("replicas", "revision"):
            arguments[key] = int(word)
        elif not is_name(word):
            return None
        else:
            arguments[key] = word
    return Call(tool=tool, arguments=arguments)
