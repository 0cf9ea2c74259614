"""Which model each agent uses."""

import contextlib
import logging
from collections.abc import AsyncGenerator, AsyncIterator, Collection, Mapping
from dataclasses import dataclass

from google.adk.agents import LlmAgent
from google.adk.models import BaseLlm
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.adk.planners import BuiltInPlanner, PlanReActPlanner
from google.genai import types

from agents.errors import SettingsError, did_you_mean
from agents.models.model import Model
from agents.models.providers import UNKNOWN_WINDOW, Endpoint, open_endpoint
from agents.settings import AgentSettings

log = logging.getLogger(__name__)

PLANNING_AGENTS = ("ops_coordinator", "triage_summarizer", "remediation_actor")


class NoModel(BaseLlm):
    """Stands where none is set. Without it, ADK would fall back on Gemini and call Google."""

    model: str = "none"

    def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        raise RuntimeError("No model is set.")


@dataclass(frozen=True)
class Models:
    settings: AgentSettings
    endpoints: Mapping[str, Endpoint]
    """By `provider/name`, HANDRAIL_MODEL first. Empty when that is not set."""

    def each(self) -> Mapping[str, BaseLlm]:
        """Every configured model by `provider/name`, alone: none falls back on another."""
        return {name: self._model([name]) for name in self.endpoints}

    @property
    def default(self) -> BaseLlm:
        return next(iter(self.each().values()), NoModel())

    def names_for(self, agent: str) -> list[str]:
        """Its own model, and then the fallback."""
        if not self.endpoints:
            return []
        own = self.settings.models.get(agent) or next(iter(self.endpoints))
        return list(dict.fromkeys(filter(None, [own, self.settings.fallback])))

    def window_for(self, agent: str) -> int:
        """In tokens. A prompt must fit the fallback too."""
        return min((self.endpoints[name].window for name in self.names_for(agent)), default=UNKNOWN_WINDOW)

    def equip(self, agent: LlmAgent, *, answers: bool = False, one_shot: bool = False) -> None:
        """Give an agent its model and its planner."""
        if not (names := self.names_for(agent.name)):
            return
        planner = self.settings.planner if agent.name in PLANNING_AGENTS else None
        if planner == "plan_react":
            agent.planner = PlanReActPlanner()
        elif planner == "builtin":
            if self.endpoints[names[0]].provider != "gemini":
                raise SettingsError(
                    f"agents.planner: builtin needs Gemini, and {agent.name} uses {names[0]}. "
                    "Write plan_react, which suits any model."
                )
            agent.planner = BuiltInPlanner(thinking_config=types.ThinkingConfig(thinking_budget=-1))
        agent.model = self._model(names, answers=answers, one_shot=one_shot, plans=planner == "plan_react")

    def require_known(self, agents: Collection[str]) -> None:
        for model in self.settings.context_windows if self.endpoints else ():
            if model not in self.endpoints:
                log.warning(
                    "agents.context_windows: %s is not in use. %s", model, did_you_mean(model, self.endpoints)
                )
        for name in self.settings.models:
            if name not in agents:
                raise SettingsError(f"agents.models: there is no agent {name}. {did_you_mean(name, agents)}")

    def _model(self, names: list[str], **role: bool) -> Model:
        endpoints = tuple(self.endpoints[name] for name in names)
        seconds = self.settings.timeout.total_seconds()
        return Model(model=endpoints[0].llm.model, endpoints=endpoints, seconds=seconds, **role)


@contextlib.asynccontextmanager
async def open_models(environment: Mapping[str, str], settings: AgentSettings) -> AsyncIterator[Models]:
    """Without HANDRAIL_MODEL no provider is contacted, whatever the settings name."""
    endpoints: dict[str, Endpoint] = {}
    async with contextlib.AsyncExitStack() as stack:
        if main := environment.get("HANDRAIL_MODEL", "").strip():
            overrides = {f"agents.models.{agent}": name for agent, name in settings.models.items()}
            chosen = {"HANDRAIL_MODEL": main, **overrides, "agents.fallback": settings.fallback}
            for key, name in chosen.items():
                if name is not None and name not in endpoints:
                    endpoints[name] = open_endpoint(key, name, environment, settings, stack)
        yield Models(settings, endpoints)
