"""Sends a model's mistakes back to it a few times, and ends the turn plainly on any other error."""

import re
from typing import Any

from google.adk.agents import LlmAgent
from google.adk.plugins.reflect_retry_tool_plugin import ReflectAndRetryToolPlugin, ToolReflectionContext
from google.adk.tools.base_tool import BaseTool
from google.adk.tools.tool_context import ToolContext

from agents.errors import Mistake, Refused, SystemDown, WhichOne, did_you_mean
from agents.hand_back import TRANSFER, HandBack
from agents.redaction import redact
from agents.registry import is_specialist
from agents.turn import Turn, current_turn
from agents.updates import Choice, Retrying

CHOICES_SHOWN = 10
LONGEST_CHOICE = 300


class Recovery(ReflectAndRetryToolPlugin):
    def __init__(self, root: LlmAgent, retries: int) -> None:
        super().__init__(
            name="recovery",
            max_retries=retries,
            throw_exception_if_retry_exceeded=False,
            reflection_guidance=_retry,
            retry_exceeded_guidance=_give_up,
        )
        self._transfer_targets = [agent.name for agent in root.sub_agents if not is_specialist(agent)]

    async def before_tool_callback(
        self, *, tool: BaseTool, tool_args: dict[str, Any], tool_context: ToolContext
    ) -> dict[str, Any] | None:
        # ADK would end the run on an invented agent name, where an invented tool gets another try.
        name = tool_args.get("agent_name")
        if tool.name == TRANSFER and not isinstance(tool, HandBack) and name not in self._transfer_targets:
            error = Mistake(f"There is no agent {name}. {did_you_mean(str(name), self._transfer_targets)}")
            return await self.on_tool_error_callback(
                tool=tool, tool_args=tool_args, tool_context=tool_context, error=error
            )
        return None

    async def extract_error_from_result(
        self, *, tool: BaseTool, tool_args: dict[str, Any], tool_context: ToolContext, result: Any
    ) -> Any:
        """The stock plugin counts only exceptions."""
        if current_turn.get().closing is not None or not isinstance(result, dict):
            return None
        problem = result.get("error") or result.get("warning")
        return Mistake(redact(str(problem))) if problem else None

    async def after_tool_callback(
        self, *, tool: BaseTool, tool_args: dict[str, Any], tool_context: ToolContext, result: Any
    ) -> dict[str, Any] | None:
        # ADK hands a specialist's exception to its coordinator as text, which may hold anything.
        if isinstance(result, str) and result.startswith("Error running sub-agent"):
            return {"error": current_turn.get().fail(RuntimeError(result))}
        return await super().after_tool_callback(
            tool=tool, tool_args=tool_args, tool_context=tool_context, result=result
        )

    async def on_tool_error_callback(
        self, *, tool: BaseTool, tool_args: dict[str, Any], tool_context: ToolContext, error: Exception
    ) -> dict[str, Any] | None:
        if not isinstance(error, Exception):
            return None  # ADK reports cancellation here too.
        if type(tool) is BaseTool:  # ADK's placeholder for a name that it does not know
            error = Mistake(f"There is no tool {tool.name}. Use only the tools that are listed.")
            tool = BaseTool(name="unknown", description="")  # or each new name would get its own retries
        turn = current_turn.get()
        if turn.is_shortcut:
            return {"error": turn.fail(error, _choices(error, turn))}
        if isinstance(error, SystemDown):
            return {
                "unknown": redact(str(error)),
                "advice": "It has been retried. Go on without it, and say so.",
            }
        if not isinstance(error, Mistake | Refused):
            return {"error": turn.fail(error)}
        return await super().on_tool_error_callback(
            tool=tool, tool_args=tool_args, tool_context=tool_context, error=Mistake(redact(str(error)))
        )


def _choices(error: Exception, turn: Turn) -> tuple[Choice, ...]:
    """The message again, as it would have worked."""
    request = turn.request
    if not isinstance(error, WhichOne) or not turn.route or request.call:
        return ()
    if error.word:
        # The last place, since a name may also be the shortcut's own word: `logs logs`.
        places = list(
            re.finditer(rf"(?<![\w.-]){re.escape(error.word)}(?![\w.-])", request.text, re.IGNORECASE)
        )
        texts = [
            f"{p.string[: p.start()]}{each}{p.string[p.end() :]}"
            for p in places[-1:]
            for each in error.options
        ]
    else:
        texts = [f"{request.text} {option}" for option in error.options]
    texts = [text for text in (*texts, *turn.route.otherwise) if len(text) <= LONGEST_CHOICE]
    return tuple(Choice(label=text, orchestrator="ops", text=text) for text in texts[:CHOICES_SHOWN])


def _retry(failure: ToolReflectionContext) -> str:
    turn, error = current_turn.get(), str(failure.error)
    # Calls made side by side may share an error. Only one that comes back after its hint is a repeat.
    if turn.errors.setdefault(error, turn.model_calls) < turn.model_calls:
        return turn.fail(Mistake(f"I stopped, as the same error came back: {error}"))
    call = failure.tool_context.function_call_id or failure.tool_name
    turn.emit(Retrying(id=call, attempt=failure.retry_count, limit=failure.max_retries, error=error))
    return "Correct the call as the error says, and do not repeat it. If it cannot be corrected, say why."


def _give_up(failure: ToolReflectionContext) -> str:
    # ADK only asks the model to stop; failing the turn makes it.
    tries = f" after {failure.max_retries + 1} tries" if failure.max_retries else ""
    return current_turn.get().fail(Mistake(f"I could not get this right{tries}: {failure.error}"))
