"""The one way that a tool is called, by a model or by a shortcut.

Arguments are checked, the caller's access decides what the tool works on, output is redacted, and a plan
becomes an approval. Only then does a model hear of the result.
"""

import asyncio
import contextlib
import inspect
import secrets
from collections.abc import AsyncIterator, Callable
from typing import Any, get_type_hints

from google.adk.tools.base_tool import BaseTool
from google.adk.tools.tool_context import ToolContext
from google.genai import types
from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from agents.errors import Mistake, Refused, SettingsError, SystemDown
from agents.plans import Call, Plan
from agents.ports import Audit, Proposals
from agents.redaction import redact, redact_value
from agents.requests import Request
from agents.tools import AnyTool, Evidence, Tool
from agents.turn import Turn, current_turn
from agents.updates import Proposed, Sources, Step, Table, Text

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
        async with self._step(turn, tool_context.function_call_id or self.name, args) as done:
            result, reason = await self._call(turn, args)
            if self._tool.effect != "read":
                plan = (await self._propose(turn, result, reason)).plan
                if plan.call != result.call:
                    raise Mistake(f"One change to {plan.target} at a time. This one waits: {plan.title}.")
                done(plan.target)
                return _awaiting(plan)
            summary, told = await _show(turn, result)
            done(summary)
            return told

    async def propose(self, args: dict[str, Any], vet: Callable[[Plan], None]) -> Proposed:
        """A change tool's call from a graph. `vet` raises to keep a plan from becoming a card."""
        turn = current_turn.get()
        async with self._step(turn, secrets.token_hex(8), args) as done:
            plan, reason = await self._call(turn, args)
            vet(plan)
            proposed = await self._propose(turn, plan, reason)
            done(plan.target)
            return proposed

    @contextlib.asynccontextmanager
    async def _step(
        self, turn: Turn, step_id: str, args: dict[str, Any]
    ) -> AsyncIterator[Callable[[str], None]]:
        step = Step(id=step_id, label=self._label, state="running", tool=self.name)
        turn.emit(step)
        try:
            yield lambda detail: turn.emit(step.model_copy(update={"state": "done", "detail": detail}))
        except BaseException as error:
            # A shortcut's error is its answer. Anywhere else, only this line would tell of an outage.
            told = isinstance(error, SystemDown) and not turn.is_shortcut
            turn.emit(
                step.model_copy(update={"state": "failed", "detail": redact(str(error)) if told else ""})
            )
            if isinstance(error, Refused):
                await self._audit.record_call(turn.request, Call(tool=self.name, arguments=args), str(error))
            raise

    def _checked(self, given: dict[str, Any]) -> dict[str, Any]:
        try:
            # Models often write null for an argument that they mean to leave out.
            checked = self._arguments.model_validate({k: v for k, v in given.items() if v is not None})
        except ValidationError as error:
            problems = "; ".join(f"{e['loc'][0]}: {e['msg'].lower()}" for e in error.errors())
            raise Mistake(f"Wrong arguments for {self.name} ({problems}).") from None
        return {name: getattr(checked, name) for name in checked.model_fields_set}

    async def _call(self, turn: Turn, given: dict[str, Any]) -> tuple[Any, str]:
        """The tool's evidence or plan, and the reason that was given for it."""
        arguments = self._checked(given)
        subject = self._subject(turn.request, arguments.pop("system", ""))
        reason = arguments.pop("reason", "")
        if self._tool.audited:
            await self._audit.record_call(turn.request, Call(tool=self.name, arguments=arguments))
        return await self._tool(subject, **arguments), reason

    async def _propose(self, turn: Turn, plan: Plan, reason: str) -> Proposed:
        if self._tool.effect == "destructive":
            plan = plan.model_copy(update={"risk": "destructive"})
        proposed = await self._proposals.propose(turn.request, plan, redact(reason))
        turn.emit(proposed)
        return proposed


def _awaiting(plan: Plan) -> dict[str, Any]:
    return {
        "status": "Nothing has changed. This waits for a person to click Approve on its card.",
        "proposed": plan.title,
        "differences": [difference.model_dump() for difference in plan.differences],
        "warnings": list(plan.warnings),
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
