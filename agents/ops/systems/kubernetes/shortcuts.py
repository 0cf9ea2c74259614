"""Messages that stand for one tool call, with no word left over."""

import re

from pydantic import JsonValue

from agents.ops.systems.kubernetes.names import NAME, NAMESPACE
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

# Valid names, all of them, but in a sentence they are just words. `NAMESPACE/it` still reaches one.
_ORDINARY_WORDS = """
    it its this that these those them they me us him her you one ones mine ours same other others
    all any both each every everything everyone anything something nothing none some whatever
    a an the my our your and or not no never to in of for from on at by with up down out back off over
    now again later soon today tonight tomorrow yesterday please pls asap immediately first last
    latest previous recent here there what which why when where who how help status ok okay yes
    deployment deployments pod pods replica replicas revision container containers service services
    node nodes cluster namespace failed failing broken crashing crashed pending running stuck needed
"""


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
        elif word in _ORDINARY_WORDS.split() or not re.search("[a-z]", word):
            return None
        else:
            arguments[key] = word
    return Call(tool=tool, arguments=arguments)
