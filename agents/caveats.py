"""A model's answer, with what Handrail knows that the answer may not say."""

import re
import time
from collections.abc import Collection, Sequence

from agents.changes import Change
from agents.claims import asks_for_a_change, claims_falsely
from agents.language import say
from agents.models.replies import masked
from agents.requests import OrchestratorName
from agents.turn import Turn
from agents.updates import Proposed, Sources, Step, Table, Text, Update

NOTHING_CHANGED = (
    "Handrail changed nothing, whatever the model says below. A change needs a person's click on Approve."
)
NOT_APPLIED = (
    "Handrail has not reported that change as applied, whatever the model says below. Go by the cards."
)
CALL_AS_TEXT = "The model wrote a tool call as text, so it was not run. It may not be able to call tools."
SQL_AS_TEXT = "No query was run for this answer. To run the SQL in it, send that as a message."
NOTHING_PROPOSED = "No change was proposed or made in this turn."
NO_QUERY = "No query was run for this answer."
NOTHING_READ = "No system was read for this answer."

_SQL = re.compile(
    r"(?s)(?i:```sql)|\bSELECT\b.{1,2000}?\bFROM\b|(?im:^(?:```\s*)?select\s.{1,2000}?\sfrom\s+\S+\.\w)"
)
_CALL_MARKUP = (
    r"<\|?(?:tool_call|function_call|function=|invoke |python_tag)|\[TOOL_CALLS\]|```tool_(?:code|call)"
)


def answered(
    turn: Turn,
    answer: str,
    orchestrator: OrchestratorName,
    happened: Sequence[Update],
    tools: Collection[str],
) -> list[Text]:
    """`happened` is the turn so far. A contradiction comes first, since that is what a notification shows."""
    proposed = [
        Change(title=u.plan.title, state="open", at=time.time()) for u in happened if isinstance(u, Proposed)
    ]
    if orchestrator == "ops":
        has_read = any(isinstance(update, Step) and update.state == "done" for update in happened)
    else:
        has_read = any(isinstance(u, Sources) or (isinstance(u, Table) and u.origin) for u in happened)
    before = contradiction(
        turn, answer, has_read=has_read, proposed=proposed, is_about_data=orchestrator != "ops"
    )
    after = []
    called = {update.tool for update in happened if isinstance(update, Step)}
    if _writes_a_call(answer, set(tools) - called):
        after.append(CALL_AS_TEXT)
    elif not has_read:
        after.append(
            NOTHING_READ if orchestrator == "ops" else SQL_AS_TEXT if _SQL.search(answer) else NO_QUERY
        )
    # Patterns miss many ways of claiming a change, so where one was asked for, this is said regardless.
    if orchestrator == "ops" and not proposed and not before and asks_for_a_change(turn.request.text):
        after.append(NOTHING_PROPOSED)
    return [*before, Text(text=masked(answer), source="model"), *(_own(turn, each) for each in after)]


def contradiction(
    turn: Turn, answer: str, *, has_read: bool, proposed: Sequence[Change] = (), is_about_data: bool = False
) -> list[Text]:
    changes = [*(turn.changes or ()), *proposed]
    if not claims_falsely(
        answer, question=turn.request.text, changes=changes, has_read=has_read, is_about_data=is_about_data
    ):
        return []
    is_sure = turn.changes is not None and all(change.state == "not applied" for change in turn.changes)
    return [_own(turn, NOTHING_CHANGED if is_sure else NOT_APPLIED)]


def _writes_a_call(answer: str, tools: Collection[str]) -> bool:
    if re.search(_CALL_MARKUP, answer):
        return True
    if not any(tool in answer for tool in tools):
        return False
    name = f"(?:{'|'.join(map(re.escape, tools))})"
    key = "(?:name|tool|tool_name|function|action)"
    as_json = rf"""\{{[^{{}}]{{0,200}}?["']{key}["']\s*:\s*["'](?:\w+\.)?{name}["']"""
    as_code = rf"""\b{name}\(\s*(?:\w+\s*=|["'{{])|(?m:^\W*(?:Action: *{name}\b|{name}\(\)\W*$))"""
    return re.search(f"{as_json}|{as_code}", answer) is not None


def _own(turn: Turn, sentence: str) -> Text:
    return Text(text=say(turn.request.language, sentence), source="handrail")
