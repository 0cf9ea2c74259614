"""The one way in to the agents: a Request, then a stream of Updates."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator, Callable, Mapping
from datetime import timedelta

from google.adk.agents.run_config import RunConfig
from google.adk.apps import App
from google.adk.models import BaseLlm
from google.adk.runners import Runner
from google.adk.sessions import BaseSessionService
from google.genai import types

from agents.analytics.conversational import conversational_orchestrator
from agents.analytics.library import Library
from agents.analytics.orchestrator import sql_orchestrator
from agents.analytics.shelf import Shelf
from agents.errors import Unavailable
from agents.models import NoModel
from agents.ops.coordinator import Operations
from agents.ops.fleet import Fleet
from agents.ops.remote import Remotes
from agents.ops.runbooks import Runbooks
from agents.ops.triage.run import Triage
from agents.plugins.recovery import Recovery
from agents.plugins.steering import Steering
from agents.ports import Audit, Journal, Proposals, SavedTexts
from agents.registry import APP, EVERYONE, Orchestrator, is_specialist
from agents.requests import OrchestratorName, Request
from agents.settings import AgentSettings
from agents.turn import Turn, current_turn, prose_of
from agents.updates import Choice, Text, Update

TURN_SECONDS = 300


class Assistant:
    def __init__(
        self,
        *,
        library: Library,
        fleet: Fleet,
        models: BaseLlm,
        remotes: Remotes,
        sessions: BaseSessionService,
        proposals: Proposals,
        audit: Audit,
        saved: SavedTexts,
        journal: Journal,
        runbooks: Runbooks,
        settings: AgentSettings,
        healthy_for: timedelta,
    ) -> None:
        model, retries = models, settings.retries
        self.shelf = Shelf(library, saved)
        self.has_model = not isinstance(model, NoModel)
        self._sessions = sessions
        sql = sql_orchestrator(self.shelf, model, proposals, audit)
        ops = Operations(
            fleet=fleet,
            journal=journal,
            runbooks=runbooks,
            model=model,
            proposals=proposals,
            audit=audit,
            remotes=remotes,
        )
        self._triage = Triage(ops, sessions, healthy_for)
        self.orchestrators: Mapping[OrchestratorName, Orchestrator] = {
            "conversational": conversational_orchestrator(self.shelf, model, proposals, audit, sql.suggest),
            "sql": sql,
            "ops": ops.orchestrator(),
        }
        self._runners = {name: self._runner(each, retries) for name, each in self.orchestrators.items()}

    def _runner(self, orchestrator: Orchestrator, retries: int) -> Runner:
        plugins = [Steering(orchestrator, has_model=self.has_model), Recovery(orchestrator.root, retries)]
        app = App(name=APP, root_agent=orchestrator.root, plugins=plugins)
        return Runner(app=app, session_service=self._sessions, auto_create_session=True)

    def suggest(self, request: Request) -> tuple[Choice, ...]:
        """Questions near this one that run without a model."""
        return self.orchestrators[
            "ops" if request.orchestrator == "triage" else request.orchestrator
        ].suggest(request)

    async def orchestrator_for(self, request: Request) -> OrchestratorName:
        """The conversational analyst is not asked about a shortcut, or a question for an expert by name."""
        if request.orchestrator in ("ops", "triage"):
            return request.orchestrator
        await self.shelf.refresh()
        route = self.orchestrators["sql"].route(request, None) if request.orchestrator != "sql" else None
        return "sql" if route and (route.call or route.by_name) else request.orchestrator

    async def ask(self, request: Request) -> AsyncGenerator[Update, None]:
        """Run one turn. A failure ends in a `Failed`; closing the stream cancels the turn."""
        updates: asyncio.Queue[Update | None] = asyncio.Queue()
        running = asyncio.create_task(self._take_turn(request, updates.put_nowait))
        running.add_done_callback(lambda _: updates.put_nowait(None))
        try:
            while update := await updates.get():
                yield update
            await running
        finally:
            running.cancel()
            await asyncio.wait([running])  # which is when its query has been cancelled too

    async def _take_turn(self, request: Request, emit: Callable[[Update], None]) -> None:
        turn = Turn(request, emit)
        current_turn.set(turn)
        try:
            async with asyncio.timeout(None if request.ending else TURN_SECONDS):  # the verifier has limits
                await self._run(turn, await self.orchestrator_for(request))
                if orchestrator := turn.passed_to:
                    # A second run in one session replaces the first, so it has the question once.
                    turn.passed_to = turn.closing = None
                    await self._run(turn, orchestrator)
        except TimeoutError:
            turn.fail(Unavailable(f"I stopped after {TURN_SECONDS // 60} minutes. Try a narrower question."))
        except Exception as error:
            turn.fail(error)
        finally:
            # A resumed triage runs beside the thread's own turns, and has no part in their session.
            if not request.ending:
                await self._sessions.flush_session(
                    app_name=APP, user_id=EVERYONE, session_id=request.conversation
                )

    async def _run(self, turn: Turn, orchestrator: OrchestratorName) -> None:
        if orchestrator == "triage":
            await self._triage.run(turn)
            return
        request = turn.request
        root = self.orchestrators[orchestrator].root
        events = self._runners[orchestrator].run_async(
            user_id=EVERYONE,
            session_id=request.conversation,
            new_message=types.Content(role="user", parts=[types.Part(text=request.text)]),
            run_config=RunConfig(custom_metadata={"request": request.id}),
        )
        answer = ""
        async with contextlib.aclosing(events):
            async for event in events:
                if event.is_final_response() and not is_specialist(root.find_agent(event.author)):
                    answer = prose_of(event)
        if turn.closing is not None:
            return
        if answer:
            turn.emit(Text(text=answer, source="model"))
        else:
            turn.fail(
                Unavailable("The model gave no answer. Ask again in other words."), self.suggest(request)
            )
