"""Rewrites a kubectl command in Handrail's own words. One with a flag or a kind that has none is left out."""

import re

from agents.ops.systems.kubernetes.names import DEPLOYMENT, KIND, NAME, NAMESPACE, POD, POD_SET

# kubectl takes no namespace here, but a button that tells namesakes apart puts one in.
_NAME = rf"((?:{NAMESPACE}/)?{NAME})"
_DEPLOYMENT = rf"{DEPLOYMENT}[ /]{_NAME}"
_WORKLOAD = rf"(?:{DEPLOYMENT}|{POD_SET})[ /]{_NAME}"
_LOG_FLAGS = r"(?: (?:-c|--container|--tail|--since)[ =]\S+| --previous)*"
_EVERYWHERE = "(?: -a| --all-namespaces)?"
# These change how a read is printed or how long it goes on, and not what is read.
_MANNER = r" (?:-f|--follow|-w|--watch|-o[ =]?wide|--timeout[ =]\w+)(?= |$)"
_REWRITES = {
    rf"get {POD}{_EVERYWHERE}": "pods",
    rf"get deploy(?:ments?)?{_EVERYWHERE}": "deployments",
    rf"get (?:events?|ev){_EVERYWHERE}": "events",
    "get nodes?": "nodes",
    rf"(?:get|describe) {POD}[ /]{_NAME}": r"pods \1",
    rf"(?:describe|rollout status) {_WORKLOAD}": r"pods \1",
    rf"logs({_LOG_FLAGS}) (?:{KIND}/)?{_NAME}({_LOG_FLAGS})": r"logs \2\1\3",
    rf"rollout (restart|history) {_DEPLOYMENT}": r"\1 \2",
    rf"rollout undo {_DEPLOYMENT}": r"rollback \1",
    rf"rollout undo {_DEPLOYMENT} --to-revision[ =]([0-9]+)": r"rollback \1 to \2",
    rf"rollout undo --to-revision[ =]([0-9]+) {_DEPLOYMENT}": r"rollback \2 to \1",
    rf"scale {_DEPLOYMENT} --replicas[ =]([0-9]+)": r"scale \1 to \2",
    rf"scale --replicas[ =]([0-9]+) {_DEPLOYMENT}": r"scale \2 to \1",
}
# Without `kubectl`, `get deployment history` is prose.
_REWRITES_IF_NAMED = _REWRITES | {rf"get {_WORKLOAD}": r"pods \1"}


def in_own_words(message: str) -> str | None:
    """`message` is in lower case and without its namespace. It need not start with `kubectl`."""
    command, is_named = re.subn("^(?:kubectl|k) ", "", message)
    command = re.sub(r" -p(?= |$)", " --previous", command)
    if command.startswith(("logs ", "get ", "rollout status ")):
        command = re.sub(_MANNER, "", command)
    for form, words in (_REWRITES_IF_NAMED if is_named else _REWRITES).items():
        if match := re.fullmatch(form, command):
            return match.expand(words)
    return None
