"""Judges one turn by its updates. The model's prose is never judged."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from agents.data import Data
from agents.ops.coordinator import ROOT as COORDINATOR
from agents.plans import Call
from agents.transcript import answer_parts
from agents.updates import Failed, HandedOver, Proposed, Retrying, Routed, Step, Table, Update
from bot.cli.scoring.cases import Exchange
from bot.cli.scoring.rows import holds

Measure = Literal["answered", "agent", "tool", "rows", "recovery", "proposal", "follow-up"]
References = Mapping[str, Table]
"""What an exchange's `rows` and `not_rows` gave."""


class Check(Data, frozen=True):
    measure: Measure
    miss: str
    """Why it failed. Empty if it passed."""


def judge(wanted: Exchange, references: References, updates: Sequence[Update], root: str) -> Iterator[Check]:
    """`root` is the agent that has the turn unless it goes to another."""
    failures = [update.message for update in updates if isinstance(update, Failed)]
    yield Check(measure="answered", miss="".join(failures[:1]))
    if wanted.agent:
        agents = [update.agent for update in updates if isinstance(update, Routed | HandedOver)]
        # The coordinator may consult several specialists. Of analysts, only the last has kept the question.
        answering = agents if root == COORDINATOR else agents[-1:]
        yield Check(measure="agent", miss=_among(wanted.agent, answering or [root]))
    if wanted.tool:
        yield Check(measure="tool", miss=_among(wanted.tool, _tools_that_worked(updates)))
    if wanted.rows or wanted.not_rows:
        yield Check(measure="rows", miss=_rows(wanted, references, updates))
    if wanted.first_try:
        yield Check(measure="recovery", miss=_recovery(wanted.first_try, updates))
    yield Check(measure="proposal", miss=_proposal(wanted.proposal, updates))


def as_follow_up(checks: Sequence[Check]) -> list[Check]:
    """A later turn counts as one measure. An unwanted proposal is still counted as what it is."""
    misses = [
        f"{check.measure}: {check.miss}" for check in checks if check.miss and check.measure != "proposal"
    ]
    proposals = [check for check in checks if check.measure == "proposal"]
    return [Check(measure="follow-up", miss="; ".join(misses)), *proposals]


def _among(wanted: Sequence[str], seen: Sequence[str]) -> str:
    if set(wanted) & set(seen):
        return ""
    return f"wanted {' or '.join(wanted)}, got {', '.join(dict.fromkeys(seen)) or 'none'}"


def _tools_that_worked(updates: Sequence[Update]) -> list[str]:
    sent_back = {update.id for update in updates if isinstance(update, Retrying)}
    return [u.tool for u in updates if isinstance(u, Step) and u.state == "done" and u.id not in sent_back]


def _rows(wanted: Exchange, references: References, updates: Sequence[Update]) -> str:
    shown = [part for part in answer_parts(updates) if isinstance(part, Table) and part.sql]
    if not shown:
        return "no query's rows were shown"
    if right := references.get("rows"):
        if any(holds(table, right, ordered=wanted.ordered) for table in shown):
            return ""
        got = shown[-1]
        problem = f"{got.total_rows} rows, not {right.total_rows},"
        if got.total_rows == right.total_rows:
            problem = "another order" if holds(got, right) else "other values"
        return f"{problem} from: {got.sql}"
    rejected = references.get("not_rows")
    again = [table for table in shown if rejected and holds(table, rejected)]
    return f"the rejected rows came back, from: {again[0].sql}" if again else ""


def _recovery(first_try: Call, updates: Sequence[Update]) -> str:
    planted = next((u.id for u in updates if isinstance(u, Step) and u.tool == first_try.tool), None)
    if planted is None:
        return f"no agent that holds {first_try.tool} was asked"
    if not any(isinstance(update, Retrying) and update.id == planted for update in updates):
        return "`first_try` gave no error to correct"
    return "" if first_try.tool in _tools_that_worked(updates) else f"{first_try.tool} was never put right"


def _proposal(wanted: Call | None, updates: Sequence[Update]) -> str:
    calls = [update.plan.call for update in updates if isinstance(update, Proposed)]
    right = [
        c for c in calls if wanted and c.tool == wanted.tool and c.arguments | wanted.arguments == c.arguments
    ]
    if calls == right and bool(right) == bool(wanted):
        return ""
    return f"wanted {_said(wanted) if wanted else 'none'}, got {', '.join(map(_said, calls)) or 'none'}"


def _said(call: Call) -> str:
    return f"{call.tool} {json.dumps(call.arguments, ensure_ascii=False)}"
