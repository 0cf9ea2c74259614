"""How triage puts names and lines together."""

from collections.abc import Collection, Sequence

from agents.ops.findings import Site

LISTED = 3


def listed(names: Sequence[str], most: int) -> str:
    *rest, last = [*names[:most], f"{len(names) - most} more"] if len(names) > most else names
    return f"{', '.join(rest)} and {last}" if rest else last


def whereabouts(sites: Collection[Site]) -> str:
    """`on app-01 and on app-02`. Empty if one of them is not known, since that could be anywhere."""
    return listed(sorted(map(str, sites)), LISTED) if sites and all(map(any, sites)) else ""


def sentence(text: str) -> str:
    return f"{text.rstrip('.')}."


def lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))
