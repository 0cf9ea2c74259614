"""Finds the columns that are small categories. Their values go to a model, so doubt means no."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from agents.analytics.catalog import words_in
from agents.redaction import names_a_secret, redact

Field = dict[str, Any]
"""A TableFieldSchema of the REST API."""

MAX_VALUES = 20
MAX_LENGTH = 40
_PERSONAL_NAME = re.compile(
    r"\b(?:ids?|uid|uuid|guid|e?mail|phone|mobile|tel|address|street|ip|ssn|rrn|passport|iban|birth\w*|dob"
    r"|hash|salt|cookie|login|surname|nickname|by)$|^name$"
    r"|\b(?:first|last|full|given|family|middle|user|display|customer|contact|owner|employee|patient) ?name$"
)
_PERSONAL_VALUE = re.compile(r"@|://|(?:\d[ ().-]{0,2}){7}|[0-9a-fA-F]{16}|(?:\d{1,3}\.){3}\d")


def worth_sampling(field: Field) -> bool:
    """A record is read whole, so one protected field in it rules out the rest."""
    return not _is_protected(field) and any(_candidates(field, []))


def note_values(field: Field, cells: Sequence[object]) -> None:
    """Sets `values` on the field, and on each under it, that these cells show to be a small category."""
    for leaf, texts in _candidates(field, cells):
        distinct = set(texts)
        repeats = 0 < len(distinct) <= min(MAX_VALUES, len(texts) / 3)
        if repeats and all(map(_is_a_label, distinct)):
            leaf["values"] = sorted(distinct)


def _candidates(
    field: Field, cells: Sequence[Any], *, nested: bool = False
) -> Iterator[tuple[Field, list[str]]]:
    name = " ".join(words_in(field["name"]))
    names_an_entry = nested and name == "key"  # as in Firebase's event_params.key
    if (names_a_secret(name) and not names_an_entry) or _PERSONAL_NAME.search(name):
        return
    if field.get("mode") == "REPEATED":
        cells = [item for cell in cells for item in cell]
    present = [cell for cell in cells if cell is not None]
    if field["type"] == "STRING":
        yield field, present
    for child in field.get("fields", ()):
        yield from _candidates(child, [cell[child["name"]] for cell in present], nested=True)


def _is_protected(field: Mapping[str, Any]) -> bool:
    tagged = field.get("policyTags", {}).get("names") or field.get("dataPolicies")
    return bool(tagged) or any(map(_is_protected, field.get("fields", ())))


def _is_a_label(text: str) -> bool:
    short = len(text) <= MAX_LENGTH and text.isprintable()
    return short and not _PERSONAL_VALUE.search(text) and redact(text) == text
