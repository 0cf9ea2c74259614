"""The little that Handrail reads of PromQL itself. Prometheus is the judge of the rest."""

import re

from agents.ops.words import is_name

_STRING = r""""(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|`[^`]*+`"""
_LABEL_LIST = r"\b(?:by|without|on|ignoring|group_left|group_right)\s*+\([^()]*+\)"
_BRACKETED = r"\{[^{}]*+\}|\[[^\[\]]*+\]"
_OPERATOR = r"\b(?:and|or|unless|offset|bool|atan2|group_left|group_right)\b"


def _skeleton(query: str) -> str:
    """Names, numbers and punctuation, without the parts where a word can mean anything."""
    text = re.sub("#.*", "", re.sub(_STRING, '""', query))
    text = re.sub(_LABEL_LIST, "(,", re.sub(_BRACKETED, "{}", text), flags=re.IGNORECASE)
    return re.sub(_OPERATOR, ",", text, flags=re.IGNORECASE)


def metrics_in(query: str) -> list[str]:
    names = re.findall(r"(?<![\w:.])[A-Za-z_:][\w:]*+(?!\s*\()", _skeleton(query))
    return [name for name in names if name.lower() not in ("nan", "inf")]


def is_expression(text: str) -> bool:
    """Whether it is meant as PromQL, right or wrong, and is no sentence."""
    skeleton = _skeleton(text)
    if not skeleton.isascii() or re.search(r"[\w})]\s+\w|\?|\w'\w", skeleton):
        return False
    return bool(re.search(r"\w[({]", skeleton)) or all(
        name == "up" or is_name(name) for name in metrics_in(text)
    )
