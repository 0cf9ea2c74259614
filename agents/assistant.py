"""The one way in to the agents: a Request, then a stream of Updates."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from datetime import timedelta

from google.adk.agents import LlmAgent
from google.adk.agents.run_config import RunConfig
from google.adk.apps import App
from google.adk.errors.already_exists_error import AlreadyExistsError
from google.adk.runners import Runner
from google.adk.sessions import BaseSessionService, Session
from google.genai import types

from agents.analytics.conversational import conversational_orchestrator
from agents.analytics.library import Library
from agents.analytics.orchestrator import sql_orchestrator
from agents.analytics.shelf import Shelf
from agents.budgets import measured, walk
from agents.caveats import answered
from agents.changes import opening_of
from agents.errors import Unavailable
from agents.language import say
from agents.models import Models
from agents.models.failures import Why
from agents.ops.coordinator import Operations
from agents.ops.fleet import Fleet
from agents.ops.remote import Remotes
from agents.ops.runbooks.folder import Runbooks
from agents.ops.triage.run import Triage
from agents.plugins.history import History
from agents.plugins.recovery import Recovery
from agents.plugins.steering import Steering
from agents.ports import Audit, Journal, Proposals, SavedTexts
from agents.registry import APP, EVERYONE, Orchestrator, is_specialist
from agents.requests import OrchestratorName, Request, for_follow_ups
from agents.settings import AgentSettings
from agents.turn import Turn, current_turn, prose_of
from agents.updates import Choice, Proposed, Text, Update

TURN_SECONDS = 300


class Assistant:
    def __init__(
        self,
        *,
        library: Library,
        fleet: Fleet,
        models: Models,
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
        self._models, self._settings, self._is_served = models, settings, bool(remotes.served)
        self.shelf = Shelf(library, saved)
        self.has_model = bool(models.endpoints)
        self._sessions, self._names = sessions, journal.names
        sql = sql_orchestrator(self.shelf, models, proposals, audit)
        ops = Operations(
            fleet=fleet,
            journal=journal,
            runbooks=runbooks,
            model=models.default,
            proposals=proposals,
            audit=audit,
            remotes=remotes,
        )
        self._triage = Triage(ops, models, sessions, healthy_for)
        self.orchestrators: Mapping[OrchestratorName, Orchestrator] = {
            "conversational": conversational_orchestrator(self.shelf, models, proposals, audit, sql.suggest),
            "sql": sql,
            "ops": ops.orchestrator(),
        }
        roots = [each.root for each in self.orchestrators.values()]
        self.agents = [agent for root in roots for agent, _ in walk(root) if isinstance(agent, LlmAgent)]
        for agent in self.agents:
            models.equip(agent, answers=not is_specialist(agent))
        self.figures = [each for root in roots for each in measured(root, models)]
        self.tools = {name for each in self.figures for name in each.tools}
        for adviser in (self._triage.advisers.summarizer, self._triage.advisers.actor):
            self.figures += measured(adviser, models, has_history=False)
        models.require_known(
            [*(each.agent.name for each in self.figures), *(e.agent for e in library.experts)]
        )
        self._runners = {
            name: Runner(app=self.app(name), session_service=sessions, auto_create_session=True)
            for name in self.orchestrators
        }
        self._loading: asyncio.Task[App] | None = None

    def app(self, orchestrator: OrchestratorName) -> App:
        """The agents with their plugins. Whoever runs it sets `current_turn` first, as `ask` does."""
        if orchestrator == "triage":
            return self._triage.app
        chosen = self.orchestrators[orchestrator]
        plugins = [
            Steering(chosen, has_model=self.has_model, model_calls=self._settings.model_calls),
            History(chosen.root, self._models),
            Recovery(chosen.root, self._settings.retries),
        ]
        return App(name=APP, root_agent=chosen.root, plugins=plugins)

    def suggest(self, request: Request) -> tuple[Choice, ...]:
        """Questions near this one that run without a model."""
        return self.orchestrators[for_follow_ups(request.orchestrator)].suggest(request)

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
        happened: list[Update] = []

        def tell(update: Update) -> None:
            happened.append(update)
            emit(update)

        turn = Turn(request, tell, self._names)
        current_turn.set(turn)
        try:
            await asyncio.shield(self.warm_up())
            async with asyncio.timeout(None if request.ending else TURN_SECONDS):  # the verifier has limits
                await self._run(turn, await self.orchestrator_for(request), happened)
                while orchestrator := turn.passed_to:  # across at most once, and back at most once
                    # A second run in one session replaces the first, so it has the question once.
                    turn.passed_to = turn.closing = None
                    await self._run(turn, orchestrator, happened)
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
            await self._remember(request, [each for each in happened if isinstance(each, Proposed)])

    def warm_up(self) -> asyncio.Task[App]:
        """Starts to load ADK's workflow engine, which every turn needs, off the event loop."""
        self._loading = self._loading or asyncio.create_task(asyncio.to_thread(self.app, "triage"))
        return self._loading

    async def _remember(self, request: Request, proposals: Sequence[Proposed]) -> None:
        if not (plans := {each.approval: each.plan for each in proposals if each.approval}):
            return
        session = Session(app_name=APP, user_id=EVERYONE, id=request.conversation)
        with contextlib.suppress(AlreadyExistsError):
            await self._sessions.create_session(app_name=APP, user_id=EVERYONE, session_id=session.id)
        await self._sessions.append_event(session, opening_of(plans))

    async def _run(self, turn: Turn, orchestrator: OrchestratorName, happened: Sequence[Update]) -> None:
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
        if not answer:
            turn.fail(Unavailable(say(request.language, Why.EMPTY)), self.suggest(request))
        elif self._is_served:  # its caller knows what was approved, and speaks to the person
            turn.emit(Text(text=answer, source="model"))
        else:
            for text in answered(turn, answer, orchestrator, happened, self.tools):
                turn.emit(text)
