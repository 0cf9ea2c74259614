"""Messages that stand for one tool call, with no word left over."""

import re

from pydantic import JsonValue

from agents.duration import DURATION
from agents.ops.log_command import log_command
from agents.ops.systems.kubernetes.kubectl import in_own_words
from agents.ops.systems.kubernetes.names import KIND, NAME, NAMESPACE
from agents.ops.words import is_name, is_vague
from agents.plans import Call

_TARGET = rf"(?:(?:the )?deployment[ /])?(?P<target>(?:{KIND}/)?(?:{NAMESPACE}/)?{NAME})(?: deployment)?"
_LOG_OPTION = (
    rf" (?:--)?(?:(?P<previous>previous)|since[ =](?P<since>{DURATION})"
    rf"|(?:tail|last)[ =](?P<lines>[0-9]{{1,9}})(?: lines)?"
    rf"|(?:-c|--container)[ =](?P<container>{NAME}))"
)
# After a verb, a name needs its preposition: `show pods restarting` names nothing.
_SHOW = r"(?:(?:get|list|show)(?: me)?(?: the| all)? (?=\w+(?:$| (?:in|of|for) )))?"
# A namespace often holds a workload of its own name, and `in` means the whole of it.
_SCOPE = rf"(?: (?:(?P<namespace_first>in )(?={NAMESPACE}$)|in |of |for )?{_TARGET})?"
_FORMS = {
    "restart": rf"restart {_TARGET}",
    "scale": rf"scale {_TARGET} (?:to )?(?P<replicas>-?[0-9]{{1,100}})(?: replicas?)?",
    "rollback": rf"roll ?back {_TARGET}(?: to (?:revision )?(?P<revision>[1-9][0-9]{{0,99}}))?",
    "deployments": rf"{_SHOW}deployments(?: (?:in )?(?P<namespace>{NAMESPACE}))?",
    "workloads": rf"{_SHOW}workloads(?: (?:in )?(?P<namespace>{NAMESPACE}))?",
    "nodes": rf"{_SHOW}nodes",
    "pods": rf"{_SHOW}pods{_SCOPE}",
    "events": rf"{_SHOW}events{_SCOPE}",
    "logs": rf"logs (?:of |for )?{_TARGET}(?:{_LOG_OPTION})*",
    "history": rf"history (?:of |for )?{_TARGET}",
}
_NAMESPACE_SAID = (
    rf" (?:-n|--namespace)[ =]({NAMESPACE})(?= |$)",
    rf" in (?:the )?(?:namespace|ns) ({NAMESPACE})(?= |$)",
    rf" in (?:the )?({NAMESPACE}) namespace(?= |$)",
)
_CHANGES = ("restart", "scale", "rollback")


def shortcut(text: str) -> Call | None:
    message, containing, tail_first = log_command(text)
    if not message.isascii():
        return None
    message = re.sub(rf"""(?<=[ =])(["'])({NAME})\1(?= |$)""", r"\2", message.lower())  # as a shell would
    call = _as_it_stands(message) or _reworded(message)
    if call and containing:
        arguments = call.arguments | {"containing": containing}
        if tail_first and "lines" in arguments:
            arguments["among"] = arguments["lines"]
        return Call(tool="logs", arguments=arguments) if call.tool == "logs" else None
    return call


def _as_it_stands(message: str) -> Call | None:
    for tool, form in _FORMS.items():
        if match := re.fullmatch(form, message):
            words = {key: value for key, value in match.groupdict().items() if value}
            is_loose = message.startswith(("get ", "list ", "show ")) and any(map(is_vague, words.values()))
            return None if is_loose else _call(tool, words)
    return None


def _reworded(message: str) -> Call | None:
    """With its namespace said apart, or as kubectl would have it."""
    message, namespace, is_guess = _without_namespace(message)
    if own := in_own_words(message):
        message = own
    elif (described := re.fullmatch(f"describe {_TARGET}", message)) and not is_vague(described["target"]):
        message = f"pods {described['target']}"
    call = _as_it_stands(message)
    if call and is_guess and call.tool in _CHANGES:
        return None  # `restart loop in checkout` is a complaint, and `restart web in eu` may mean a cluster
    return _placed(call, namespace) if call and namespace else call


def _without_namespace(message: str) -> tuple[str, str, bool]:
    """The rest, the namespace, and whether only an `in` marks it as one."""
    for form in _NAMESPACE_SAID:
        if said := re.search(form, message):
            return message[: said.start()] + message[said.end() :], said[1], False
    # A namespace may start with a digit, but `in 5m` is a time.
    said = re.search(rf" in (?![0-9])({NAMESPACE})$", message)
    if said and not is_vague(said[1]):
        return message[: said.start()], said[1], True
    return message, "", False


def _placed(call: Call, namespace: str) -> Call | None:
    """None if the call has no use for a namespace, or has one already."""
    target = re.fullmatch(rf"({KIND}/)?([^/]*)", str(call.arguments.get("target", "")))
    if call.tool == "nodes" or not target or "namespace" in call.arguments or not is_name(namespace):
        return None
    # After a kind, a namespace called `ds` or `jobs` cannot be taken for one.
    kind = target[1] or ("deploy/" if target[2] and re.fullmatch(KIND, namespace) else "")
    listing = call.tool in ("deployments", "workloads")
    place = {"namespace": namespace} if listing else {"target": f"{kind}{namespace}/{target[2]}"}
    return Call(tool=call.tool, arguments=call.arguments | place)


def _call(tool: str, words: dict[str, str]) -> Call | None:
    arguments: dict[str, JsonValue] = {}
    for key, word in words.items():
        if key in ("target", "namespace") and not is_name(word):
            return None
        if key in ("replicas", "revision", "lines"):
            arguments[key] = int(word)
        else:
            arguments[key] = True if key in ("previous", "namespace_first") else word
    return Call(tool=tool, arguments=arguments)
