"""The one way that a tool is called, by a model or by a shortcut.

Arguments are checked, the caller's access decides what the tool works on, output is redacted, and a plan
becomes an approval. Only then does a model hear of the result.
"""

import asyncio
import inspect
from collections.abc import Callable
from typing import Any, get_type_hints

from google.adk.tools.base_tool import BaseTool
from google.adk.tools.tool_context import ToolContext
from google.genai import types
from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from agents.errors import Mistake, Refused, SettingsError
from agents.plans import Call, Plan
from agents.ports import Audit, Proposals
from agents.redaction import redact, redact_value
from agents.requests import Request
from agents.tools import AnyTool, Evidence, Tool
from agents.turn import Turn, current_turn
from agents.updates import Sources, Step, Table, Text

MODEL_ROWS = 50
MODEL_CHARACTERS = 8_000

Subject = Callable[[Request, str], object]
"""Finds what a tool works on, from the request and the name of a system, if one was given."""


class GuardedTool(BaseTool):
    def __init__(
        self, tool: AnyTool, subject: Subject, *, proposals: Proposals, audit: Audit, owner: str | None = None
    ) -> None:
        """`owner` is the title of the kind of system that the tool belongs to, if it belongs to one."""
        if not isinstance(tool, Tool):
            raise SettingsError(f"{tool!r} is not declared. Mark it @read, @confirm or @destructive.")
        super().__init__(name=tool.name, description=inspect.getdoc(tool.function) or "")
        self._tool, self._subject, self._proposals, self._audit = tool, subject, proposals, audit
        self._label = f"{owner} · {tool.label}" if owner else tool.label
        self._arguments = _arguments_of(tool, names_system=owner is not None)
        self._schema = self._arguments.model_json_schema()

    def _get_declaration(self) -> types.FunctionDeclaration:
        return types.FunctionDeclaration(
            name=self.name, description=self.description, parameters_json_schema=self._schema
        )

    async def run_async(self, *, args: dict[str, Any], tool_context: ToolContext) -> dict[str, Any]:
        turn = current_turn.get()
        step = Step(id=tool_context.function_call_id or self.name, label=self._label, state="running")
        turn.emit(step)
        try:
            detail, result = await self._call(turn, self._checked(args))
        except BaseException as error:
            turn.emit(step.model_copy(update={"state": "failed"}))
            if isinstance(error, Refused):
                await self._audit.record_call(turn.request, Call(tool=self.name, arguments=args), str(error))
            raise
        turn.emit(step.model_copy(update={"state": "done", "detail": detail}))
        return result

    def _checked(self, given: dict[str, Any]) -> dict[str, Any]:
        try:
            # Models often write null for an argument that they mean to leave out.
            checked = self._arguments.model_validate({k: v for k, v in given.items() if v is not None})
        except ValidationError as error:
            problems = "; ".join(f"{e['loc'][0]}: {e['msg'].lower()}" for e in error.errors())
            raise Mistake(f"Wrong arguments for {self.name} ({problems}).") from None
        return {name: getattr(checked, name) for name in checked.model_fields_set}

    async def _call(self, turn: Turn, arguments: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        subject = self._subject(turn.request, arguments.pop("system", ""))
        reason = arguments.pop("reason", "")
        if self._tool.audited:
            await self._audit.record_call(turn.request, Call(tool=self.name, arguments=arguments))
        result = await self._tool(subject, **arguments)
        if self._tool.effect == "read":
            return await _show(turn, result)
        return await self._propose(turn, result, reason)

    async def _propose(self, turn: Turn, plan: Plan, reason: str) -> tuple[str, dict[str, Any]]:
        if self._tool.effect == "destructive":
            plan = plan.model_copy(update={"risk": "destructive"})
        proposed = await self._proposals.propose(turn.request, plan, redact(reason))
        turn.emit(proposed)
        if proposed.plan.call != plan.call:
            raise Mistake(f"One change to {plan.target} at a time. This one waits: {proposed.plan.title}.")
        return plan.target, {
            "status": "Nothing has changed. This waits for a person to click Approve on its card.",
            "proposed": proposed.plan.title,
            "differences": [difference.model_dump() for difference in proposed.plan.differences],
            "warnings": list(proposed.plan.warnings),
        }


def _arguments_of(tool: AnyTool, *, names_system: bool) -> type[BaseModel]:
    hints = get_type_hints(tool.function, include_extras=True)
    _, *parameters = inspect.signature(tool.function).parameters.values()
    fields: dict[str, Any] = {
        p.name: (hints[p.name], ... if p.default is p.empty else p.default) for p in parameters
    }
    if names_system:
        fields["system"] = (str, Field("", description="Which system, when several can be reached."))
    if tool.effect != "read":
        fields["reason"] = (str, Field("", description="One sentence for the approver: why this change."))
    return create_model(tool.name, __config__=ConfigDict(extra="forbid"), **fields)


async def _show(turn: Turn, raw: Evidence) -> tuple[str, dict[str, Any]]:
    evidence = await asyncio.to_thread(_redacted, raw)
    shown = evidence.shown
    if evidence.warning and not turn.is_shortcut:
        return evidence.summary, {"warning": evidence.warning}
    if isinstance(shown, Table) and turn.is_shortcut:
        origin = "typed" if shown.origin == "generated" else shown.origin
        shown = shown.model_copy(update={"origin": origin, "warning": evidence.warning})
    if shown:
        turn.emit(shown)
    return evidence.summary, {"summary": evidence.summary, **evidence.facts, **_shortened(shown)}


def _redacted(evidence: Evidence) -> Evidence:
    def masked(content: BaseModel, *fields: str) -> dict[str, Any]:
        return {name: redact_value(getattr(content, name)) for name in fields}

    shown = evidence.shown
    if isinstance(shown, Table):
        # A column's name can give a secret away where the value alone would not. The SQL was input.
        rows = tuple(tuple(map(redact_value, row, shown.columns)) for row in shown.rows)
        shown = shown.model_copy(update={"rows": rows, **masked(shown, "title")})
    elif isinstance(shown, Text):
        shown = shown.model_copy(update=masked(shown, "text"))
    return Evidence(shown=shown, **masked(evidence, "summary", "facts", "warning"))


def _shortened(shown: Table | Text | Sources | None) -> dict[str, Any]:
    if shown is None or isinstance(shown, Sources):
        return {}
    if isinstance(shown, Text):
        return {"text": shown.text[-MODEL_CHARACTERS:], "start_left_out": len(shown.text) > MODEL_CHARACTERS}
    rows, room = [], MODEL_CHARACTERS
    for row in shown.rows[:MODEL_ROWS]:
        room -= len(str(row))
        if room < 0:
            break
        rows.append(list(row))
    return {"columns": list(shown.columns), "rows": rows, "rows_left_out": shown.total_rows - len(rows)}
