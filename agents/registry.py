"""What the Assistant needs to know of an orchestrator, and the check that each must pass."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from google.adk.agents import BaseAgent, LlmAgent
from google.adk.tools.agent_tool import AgentTool

from agents.errors import SettingsError
from agents.hand_back import HandBack
from agents.pipeline import GuardedTool
from agents.requests import Request
from agents.routing import Route
from agents.updates import Choice

# ADK keys a session on these too. They are fixed so that people and orchestrators share a thread's session.
APP, EVERYONE = "handrail", "everyone"


@dataclass(frozen=True, kw_only=True)
class Advice:
    problem: str = ""
    """Why the message is no shortcut, if it nearly is one."""
    instead: str = ""
    """What works without a model."""
    is_slip: bool = False
    """It was plainly meant as a shortcut, so it is no question for a model."""


@dataclass(frozen=True, kw_only=True)
class Orchestrator:
    root: LlmAgent
    titles: Mapping[str, str]
    """What people call each agent."""
    route: Callable[[Request, str | None], Route | None]
    """From a request and the agent that spoke last in its conversation."""
    suggest: Callable[[Request], tuple[Choice, ...]]
    """The nearest questions that run without a model."""
    advise: Callable[[Request], Advice] = lambda _: Advice()
    """For a message that no model can take. It is called in a thread."""

    def __post_init__(self) -> None:
        _require_declared_tools(self.root)


def is_specialist(agent: BaseAgent | None) -> bool:
    """A specialist is called as a tool and answers its coordinator. An expert takes the turn over."""
    return isinstance(agent, LlmAgent) and agent.mode == "single_turn"


def _require_declared_tools(agent: BaseAgent) -> None:
    for tool in agent.tools if isinstance(agent, LlmAgent) else ():
        calls_a_child = isinstance(tool, AgentTool) and tool.agent.parent_agent is agent
        if not calls_a_child and not isinstance(tool, GuardedTool | HandBack):
            raise SettingsError(
                f"{agent.name} holds an undeclared tool, {tool!r}. Mark it @read, @confirm or @destructive."
            )
    for child in agent.sub_agents:
        _require_declared_tools(child)
