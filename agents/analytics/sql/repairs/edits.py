"""A repair is a few edits to the text. All that they do not touch stays as it was written."""

from collections.abc import Iterable
from typing import NamedTuple

Edit = tuple[int, int, str]


class Repair(NamedTuple):
    note: str
    edits: tuple[Edit, ...]
    foreign: bool = False
    """Whether the mistake shows that the query is in another dialect."""


def replace(span: tuple[int, int], text: str, note: str) -> Repair:
    return Repair(note, ((*span, text),))


def apply(sql: str, repairs: Iterable[Repair]) -> tuple[str, list[str]]:
    """Of two repairs that overlap, the first is made. The other is found again in the new text."""
    taken = bytearray(len(sql) + 1)
    edits: list[Edit] = []
    notes = []
    for repair in repairs:
        if all(taken.find(1, start, end + 1) < 0 for start, end, _ in repair.edits):
            for start, end, _ in repair.edits:
                taken[start : max(end, start + 1)] = b"\1" * max(end - start, 1)
            edits += repair.edits
            notes.append(repair.note)
    pieces: list[str] = []
    done = 0
    for start, end, text in sorted(edits):
        # `x=y::date` needs no space, but `SELECT(y)::date` does.
        glued = start > 0 and (sql[start - 1].isalnum() or sql[start - 1] == "_") and text[:1].isalnum()
        pieces += (sql[done:start], " " if glued else "", text)
        done = end
    return "".join(pieces) + sql[done:], notes
