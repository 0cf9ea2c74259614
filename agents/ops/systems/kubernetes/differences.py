"""What differs between two Deployment specs, in words that are safe to store and show."""

import json
import re
from collections.abc import Iterator
from typing import Any

from agents.ops.systems.kubernetes.api import Json
from agents.ops.systems.kubernetes.objects import RESTARTED_AT
from agents.plans import Difference
from agents.redaction import MASK, names_a_secret, redact

MAX_DIFFERENCES = 12
MAX_VALUE_LENGTH = 120
ABSENT = "(none)"

FieldPath = tuple[str, ...]

_CONTAINERS = ("template", "spec", "containers")
_FREE_FORM = {"annotations": "annotation", "labels": "label"}


def differences(before: Json, after: Json) -> list[Difference]:
    old, new = dict(_leaves((), before)), dict(_leaves((), after))
    paths = old.keys() | new.keys()
    # `resources: {}` gaining a limit is told by the limit.
    parents = {path[:length] for path in paths for length in range(len(path))}
    changed = [path for path in paths - parents if old.get(path) != new.get(path)]
    changed.sort(key=lambda path: (path[-1] != "image", path[:3] != _CONTAINERS, path))
    one_container = len({path[3] for path in paths if path[:3] == _CONTAINERS}) == 1
    found = [_describe(path, _label(path, one_container), old.get(path), new.get(path)) for path in changed]
    if not found and before != after:
        return [Difference(field="order of entries", before="(as it is)", after="(changes)")]
    if len(found) > MAX_DIFFERENCES:
        more = len(found) - MAX_DIFFERENCES + 1
        found[-more:] = [Difference(field=f"{more} more fields", before="(not shown)", after="(change)")]
    return found


def _leaves(path: FieldPath, value: Any) -> Iterator[tuple[FieldPath, Any]]:
    if isinstance(value, dict) and value:
        for key, child in value.items():
            yield from _leaves((*path, key), child)
    elif isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
        named = len({item.get("name") for item in value} - {None}) == len(value)
        for index, item in enumerate(value):
            # The name stays in the path even where it repeats, since it tells whether a value is secret.
            name = str(item.get("name", ""))
            key = name if named else f"{index + 1}-{name}".rstrip("-")
            yield from _leaves((*path, key), {k: v for k, v in item.items() if k != "name" or not name})
    else:
        yield path, value


def _label(path: FieldPath, one_container: bool) -> str:
    if path[-1] == RESTARTED_AT:
        return "restarted at"
    if path[:2] == ("template", "metadata") and len(path) == 4 and path[2] in _FREE_FORM:
        return f"{_FREE_FORM[path[2]]} {path[3]}"
    if path[:3] != _CONTAINERS:
        return ".".join(path[2:] if path[0] == "template" else path)
    container, *rest = path[3:]
    if rest[:1] == ["env"]:
        field = f"env {'.'.join(rest[1:-1] if rest[-1] == 'value' else rest[1:])}"
    else:
        field = ".".join(rest)
    return field if one_container else f"{field} ({container})"


def _describe(path: FieldPath, label: str, before: Any, after: Any) -> Difference:
    label = "a field" if _looks_secret(label) else label[:MAX_VALUE_LENGTH]
    if _is_secret(path, before) or _is_secret(path, after):
        return Difference(
            field=label,
            before=ABSENT if before is None else "(hidden)",
            after=ABSENT if after is None else "(hidden)" if before is None else "(changes)",
        )
    old, new = _text(before), _text(after)
    # Two long values are shown from near where they part, or they could look the same.
    long = max(len(old), len(new)) > MAX_VALUE_LENGTH
    alike = next((index for index, char in enumerate(old) if char != new[index : index + 1]), len(old))
    start = max(0, alike - MAX_VALUE_LENGTH // 3) if long else 0
    return Difference(field=label, before=_excerpt(old, start), after=_excerpt(new, start))


def _is_secret(path: FieldPath, value: Any) -> bool:
    if isinstance(value, list):
        line = " ".join(map(str, value))
        return _looks_secret(line) or any(map(names_a_secret, re.findall(r"(?<!\S)-[\w.-]+", line)))
    # `auth-token:1.2` reads like a credential, but an image is the last thing that a preview may hide.
    if not isinstance(value, str) or (path[-1] == "image" and path[1] == "spec"):
        return False
    # Only a name that someone chose says anything: the API's own `secretName` is just a reference.
    name = path[-2] if path[-1] == "value" else path[-1] if path[-2] in _FREE_FORM else ""
    return names_a_secret(name) or _looks_secret(f"{name}: {value}")


def _looks_secret(text: str) -> bool:
    return MASK in redact(text)


def _text(value: Any) -> str:
    if value is None:
        return ABSENT
    if value == {}:
        return "(present)"
    if isinstance(value, str) and value and value.isprintable():
        return value
    return json.dumps(value, ensure_ascii=False)


def _excerpt(text: str, start: int) -> str:
    end = start + MAX_VALUE_LENGTH
    return f"{'…' if start else ''}{text[start:end]}{'…' if len(text) > end else ''}"
