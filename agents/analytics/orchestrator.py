"""The `sql` orchestrator: it answers a question itself, or transfers it to one of the experts."""

from typing import Any

from google.adk.agents import LlmAgent
from google.adk.agents.readonly_context import ReadonlyContext

from agents.analytics.advice import advice_for, choices_for
from agents.analytics.browsing import browsing_call, describe
from agents.analytics.catalog import Catalog
from agents.analytics.experts import Expert
from agents.analytics.instructions import instructions_for
from agents.analytics.library import Library
from agents.analytics.shelf import Shelf
from agents.analytics.tools import TOOLS
from agents.budgets import instruction_bytes
from agents.hand_back import HandBack
from agents.models import Models
from agents.pipeline import GuardedTool
from agents.plans import Call
from agents.ports import Audit, Proposals
from agents.registry import Orchestrator
from agents.requests import Request
from agents.routing import Route, choose_expert, named_expert
from agents.turn import current_turn

ROOT = "general_orchestrator"


def sql_orchestrator(shelf: Shelf, models: Models, proposals: Proposals, audit: Audit) -> Orchestrator:
    experts = shelf.library.active_experts
    agent_of = {expert.key: expert.agent for expert in experts}

    def reachable(request: Request, _system: str = "") -> Library:
        return shelf.for_request(request)

    def agent(name: str, expert: Expert | None, **options: Any) -> LlmAgent:
        room = instruction_bytes(models.window_for(name))
        written: dict[tuple[str, ...] | None, tuple[Catalog, str]] = {}

        # A function, since the tables depend on the channel, and ADK reads braces in a string as state.
        def instruction(_: ReadonlyContext) -> str:
            request = current_turn.get().request
            datasets, whole = request.access.datasets, shelf.library.catalog
            if datasets not in written or written[datasets][0] is not whole:
                written[datasets] = whole, instructions_for(expert, reachable(request).catalog, room)
            return written[datasets][1]

        held = TOOLS if expert else (*TOOLS, describe)
        tools = [GuardedTool(tool, reachable, proposals=proposals, audit=audit) for tool in held]
        way_back = [HandBack(ROOT)] if expert else []
        return LlmAgent(
            name=name, model=models.default, instruction=instruction, tools=[*tools, *way_back], **options
        )

    def route(request: Request, last_agent: str | None) -> Route | None:
        if request.call:
            return Route(ROOT, "saved question", request.call)
        named, text = named_expert(request.text, experts)
        library = reachable(request)
        if library.catalog.unread:  # no model could do better than this call's error
            return Route(ROOT, "no table is known yet", Call(tool=describe.name, arguments={}))
        # A title may itself start like an expert's key.
        if shortcut := (named and library.shortcut(request.text)) or library.shortcut(text):
            owner = named.agent if named else agent_of.get(shortcut.expert or "", ROOT)
            return Route(owner, shortcut.reason, shortcut.call)
        if call := browsing_call(text, library.catalog):
            return Route(ROOT, "about the tables", call)
        return choose_expert(request.text, experts, domain=request.domain, last_agent=last_agent)

    # An expert that cannot transfer answers directly, and the next message starts at the root again.
    children = [
        agent(
            expert.agent,
            expert,
            description=expert.focus,
            disallow_transfer_to_parent=True,
            disallow_transfer_to_peers=True,
        )
        for expert in experts
    ]
    return Orchestrator(
        root=agent(ROOT, None, sub_agents=children),
        titles={ROOT: "General analyst"} | {expert.agent: expert.title for expert in experts},
        route=route,
        suggest=lambda request: choices_for(reachable(request), request),
        advise=lambda request: advice_for(reachable(request), request),
    )
