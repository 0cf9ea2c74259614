"""Whether each model calls a tool when it should, and whether the agents fit their budgets."""

import asyncio
from collections.abc import Mapping

from google.adk.models import BaseLlm
from google.adk.models.llm_request import LlmRequest
from google.adk.tools.function_tool import FunctionTool
from google.genai import types

from agents.models import open_models
from agents.models.failures import ModelFailed, Why
from agents.models.providers import SMALLEST_WINDOW, Endpoint
from agents.settings import AgentSettings
from bot.cli.checks.report import Line, Lines, foreign_words
from bot.cli.offline import traceless_assistant
from bot.settings.schema import Settings

DOT = " · "
ANOTHER_MODEL = (
    "Choose a model that supports tool calling. On a server of your own, check that tool calling is on."
)
ANOTHER_TEMPLATE = (
    "Choose a model that supports tool calling. If this one does, give llama.cpp its --chat-template-file."
)
_ADVICE = {
    Why.KEY: "Check the provider's key in the environment.",
    Why.NO_TOOLS: ANOTHER_MODEL,
    Why.REJECTED: ANOTHER_MODEL,
    Why.UNREACHABLE: "Check the network, and the provider's address if you have set one.",
}


def count_pods(service: str) -> None:
    """Count the running pods of a service."""


async def models(settings: AgentSettings, environment: Mapping[str, str]) -> Lines:
    async with open_models(environment, settings) as opened:
        checked = (_model(opened.endpoints[name], model) for name, model in opened.each().items())
        found = [line for lines in await asyncio.gather(*checked) for line in lines]
    advice = "Set HANDRAIL_MODEL. Saved questions, SQL, /ops commands and /triage work without one."
    for line in found or [Line("⚠", "none is set, so free-form questions are off", advice)]:
        yield line


async def _model(endpoint: Endpoint, model: BaseLlm) -> list[Line]:
    """A short question passes where no agent's prompt would fit, so the server is asked for its context."""
    name, line = endpoint.name, await _calls_tools(endpoint.name, model)
    if not (ask_the_server := getattr(getattr(endpoint.llm, "client", None), "served", None)):
        return [line]
    served = await ask_the_server()
    if line.mark == "✗" and served.has_tools is False:
        # The server drops the tools without a word, and the model may then talk until the time is up.
        line = Line("✗", f"{name} is shown no tools, as its chat template has none", ANOTHER_TEMPLATE)
    if not served.window or served.window >= endpoint.window:
        return [line]
    small = f"{name} has a context of {served.window:,} tokens, and Handrail counts on {endpoint.window:,}"
    advice = f"Start its server with -c {endpoint.window}, and a model that was trained for as much."
    if served.window >= SMALLEST_WINDOW:
        advice += " Or state what it has in agents.context_windows."
    return [line, Line("✗", small, advice)]


async def _calls_tools(name: str, model: BaseLlm) -> Line:
    """The call is not forced, as the agents' calls are not."""
    question = types.Content(role="user", parts=[types.Part(text="How many pods does checkout have?")])
    request = LlmRequest(model=model.model, contents=[question])
    request.append_instructions(["Answer by calling a tool. Never guess."])
    request.append_tools([FunctionTool(count_pods)])
    try:
        replies = [reply async for reply in model.generate_content_async(request)]
    except ModelFailed as error:
        cause = [foreign_words(error.__cause__)] if error.__cause__ and str(error.__cause__) else []
        advice = ANOTHER_MODEL if error.why.is_about_the_reply else _ADVICE.get(error.why)
        what, _, usual_advice = error.why.partition(". ")
        return Line("✗", f"{name} failed. {what}", "\n".join([*cause, advice or usual_advice]))
    calls = [call for reply in replies for call in reply.get_function_calls()]
    if not calls:
        return Line("✗", f"{name} answered in words, and did not call its tool", ANOTHER_MODEL)
    if (
        calls[0].name != count_pods.__name__
        or "checkout" not in str((calls[0].args or {}).get("service")).lower()
    ):
        return Line("✗", f"{name} called the wrong tool, or left out its argument", ANOTHER_MODEL)
    return Line("✓", f"{name} calls tools")


async def tree(settings: Settings, environment: Mapping[str, str]) -> Lines:
    """Builds the agents as `serve` does, but on an embedded Redis."""
    async with traceless_assistant(settings, environment, {}) as assistant:
        rows = {"  " * (each.depth - 1) + each.agent.name: each.beside_limits() for each in assistant.figures}
    # Said once, the window and the model leave each agent a line that seldom wraps.
    shared = [figure for figure in next(iter(rows.values())) if all(figure in row for row in rows.values())]
    lines = (
        f"{agent}: {DOT.join(each for each in row if each not in shared)}" for agent, row in rows.items()
    )
    for_all = f" (for each: {DOT.join(shared)})" if shared else ""
    yield Line("✓", f"they start, with these figures{for_all}", "\n".join(lines))
