"""A turn's updates as the lines and results that a person reads, wherever they are shown."""

import json
import math
from collections.abc import Sequence

from pydantic import JsonValue

from agents.updates import Failed, HandedOver, Retrying, Routed, Step, Table, Text, Update

RESULTS_SHOWN = 3
_MARKS = {"running": "…", "done": "✓", "failed": "✗"}


def step_lines(updates: Sequence[Update]) -> list[str]:
    """One line for each thing that happened, in the order that they began."""
    lines: dict[object, str] = {}
    for position, update in enumerate(updates):
        match update:
            case Routed():
                lines[position] = f"✓ {update.title} · {update.reason}"
            case HandedOver():
                lines[position] = f"→ Handed over to {update.title}"
            case Step():
                lines[update.id] = " · ".join(
                    filter(None, [f"{_MARKS[update.state]} {update.label}", update.detail])
                )
            case Retrying():
                lines[update.id] = f"↻ Retry {update.attempt} of {update.limit}: {update.error}"
    return list(lines.values())


def answer_parts(updates: Sequence[Update]) -> list[Text | Table | Failed]:
    """What was said, then the last few results that it rests on."""
    said: list[Text | Table | Failed] = []
    results: list[Text | Table | Failed] = []
    for update in updates:
        if isinstance(update, Table) or (isinstance(update, Text) and update.source == "system"):
            results = [result for result in results if result != update] + [update]
        elif isinstance(update, Text) or (
            isinstance(update, Failed) and not any(isinstance(s, Failed) for s in said)
        ):
            said.append(update)
    return said + results[-RESULTS_SHOWN:]


def cell_text(value: JsonValue) -> str:
    """Whole numbers are not grouped, as one may be a year or an id. Nothing is rounded to zero."""
    if value is None:
        return "NULL"
    if isinstance(value, str):
        return value
    if isinstance(value, float) and math.isfinite(value):
        return f"{value:.15g}"
    return json.dumps(value, ensure_ascii=False)
