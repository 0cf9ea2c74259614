"""Starts a triage run, or resumes a paused one, and takes it as far as it can go."""

import asyncio
import contextlib
from collections.abc import Sequence
from datetime import timedelta
from functools import cached_property

from google.adk.apps import App
from google.adk.events import Event
from google.adk.runners import Runner
from google.adk.sessions import BaseSessionService, InMemorySessionService, Session
from google.genai import types

from agents.errors import Refused
from agents.models import Models
from agents.ops.coordinator import Operations
from agents.ops.triage.actor import Actor
from agents.ops.triage.advisers import Advisers
from agents.ops.triage.verifier import Verifier
from agents.registry import APP, EVERYONE
from agents.requests import Ending
from agents.turn import Turn

PAUSE = "adk_request_input"
# A plan can be superseded before the run that made it has been saved as paused.
WAIT_FOR_PAUSE = (0.2, 0.5, 1, 2, 4, 8)


def session_of(run: str) -> str:
    return f"triage-{run.replace('.', '_')}"


class Triage:
    def __init__(
        self, ops: Operations, models: Models, sessions: BaseSessionService, healthy_for: timedelta
    ) -> None:
        self._ops, self._fleet, self._sessions = ops, ops.fleet, sessions
        remedies = ops.remedies()
        self.advisers = Advisers(models, remedies)
        self._advisers_if_model = self.advisers if models.endpoints else None
        self._actor = Actor({tool.name: tool for tool in remedies}, self._advisers_if_model)
        self._verifier = Verifier(ops.fleet, healthy_for)

    @cached_property
    def app(self) -> App:
        """Slow the first time, as it loads ADK's workflow engine."""
        from agents.ops.triage.graph import Graph

        graph = Graph(
            fleet=self._fleet,
            journal=self._ops.journal,
            runbooks=self._ops.runbooks,
            advisers=self._advisers_if_model,
            actor=self._actor,
            verifier=self._verifier,
        )
        return App(name=APP, root_agent=graph.workflow())

    async def run(self, turn: Turn) -> None:
        """A run has a session of its own, since any text sent to a paused graph would start it again."""
        request = turn.request = turn.request.model_copy(update={"run": turn.request.run or turn.request.id})
        key = session_of(request.run)
        if request.ending:
            past = await self._paused_on(request.ending, key, request.id)
            answer = types.FunctionResponse(
                id=request.ending.approval, name=PAUSE, response=request.ending.model_dump(mode="json")
            )
            message = types.Part(function_response=answer)
        elif self._fleet.within(request.access):
            past, message = [], types.Part(text=request.text or "triage")
        else:
            raise Refused(
                "There is no system to check from here. An admin can name one under `systems` in "
                "handrail.yml, or add one to this channel's `access`."
            )
        await self._save(key, request.id, await self._go_on(past, message))

    async def _paused_on(self, ending: Ending, key: str, request_id: str) -> list[Event]:
        for pause in WAIT_FOR_PAUSE:
            session = await self._stored(key)
            # A request that is run again, after a crash, starts from where it first did.
            past = (
                [each for each in session.events if each.custom_metadata != {"request": request_id}]
                if session
                else []
            )
            if [call.id for event in past for call in event.get_function_calls()][-1:] == [ending.approval]:
                return past
            await asyncio.sleep(pause)
        raise Refused(
            "The triage run that proposed this change is no longer kept. Run /triage again to check."
        )

    async def _go_on(self, past: Sequence[Event], message: types.Part) -> list[Event]:
        """On a copy, so that a run cut off half way leaves the stored one as it was."""
        copies = InMemorySessionService()
        copy = await copies.create_session(app_name=APP, user_id=EVERYONE)
        for event in past:
            await copies.append_event(copy, event)
        events = Runner(app=self.app, session_service=copies).run_async(
            user_id=EVERYONE, session_id=copy.id, new_message=types.Content(role="user", parts=[message])
        )
        async with contextlib.aclosing(events):
            async for _ in events:
                pass
        grown = await copies.get_session(app_name=APP, user_id=EVERYONE, session_id=copy.id)
        return grown.events[len(past) :] if grown else []

    async def _save(self, key: str, request_id: str, events: Sequence[Event]) -> None:
        session = await self._stored(key) or await self._sessions.create_session(
            app_name=APP, user_id=EVERYONE, session_id=key
        )
        for event in events:
            event.custom_metadata = {"request": request_id}
            await self._sessions.append_event(session, event)
        await self._sessions.flush_session(app_name=APP, user_id=EVERYONE, session_id=key)

    async def _stored(self, key: str) -> Session | None:
        return await self._sessions.get_session(app_name=APP, user_id=EVERYONE, session_id=key)
