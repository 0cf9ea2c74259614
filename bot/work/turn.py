"""One question, from the queue to its answer in the thread. Run twice, it answers once."""

import asyncio
import contextlib
import re
from collections.abc import Sequence
from dataclasses import dataclass

from prometheus_client import Histogram

from agents.assistant import Assistant
from agents.language import say
from agents.requests import OrchestratorName, Request
from agents.transcript import step_lines
from agents.updates import Findings, Step, Text, Update
from bot.settings.schema import Settings
from bot.slack.outbox import PATIENCE_SECONDS, Outbox, SlackDown
from bot.slack.views.answer import asked, progress_message
from bot.store.items import Frame, Question, Sent, Submit, conversation_of
from bot.store.ledger import Ledger
from bot.store.queue import Queue
from bot.store.sessions import REPORT, Sessions
from bot.store.threads import Threads
from bot.work.clock import now
from bot.work.delivery import Delivery
from bot.work.progress import Progress

LONGEST_QUESTION = 100_000
STOP_POLL_SECONDS = 0.5
_AGREEMENT = re.compile(
    r"(?:(?:y|yes|yep|yeah|ok|okay|sure|approved?|confirm(?:ed)?|go|ahead|do|it|please|proceed|lgtm"
    r"|네|예|응|승인|진행|해|줘|주세요|합니다)\b[\s,.!]*|승인|진행)+",
    re.IGNORECASE,
)


def request_for(
    sent: Sent, thread: str, orchestrator: OrchestratorName, text: str, settings: Settings
) -> Request:
    """Rights come from where the request was made, never from what it says."""
    return Request(
        id=sent.id,
        user=sent.user,
        channel=sent.channel,
        thread=thread,
        conversation=conversation_of(sent.channel, thread),
        orchestrator=orchestrator,
        text=text,
        domain=settings.channel(sent.channel).domain,
        access=settings.access(sent.channel),
    )


@dataclass(frozen=True, kw_only=True)
class Turns:
    settings: Settings
    assistant: Assistant
    queue: Queue
    threads: Threads
    sessions: Sessions
    ledger: Ledger
    outbox: Outbox
    submit: Submit
    delivery: Delivery
    seconds: Histogram

    async def answer(self, question: Question) -> None:
        if question.clicked:
            echo = asked(question.user, None, question.text)
            await self.outbox.post(f"asked:{question.id}", question.channel, question.thread, echo)
        progress = Progress(question, self.outbox, self.threads)
        earlier = await self.threads.orchestrator(question.conversation)
        updates = await self.queue.kept_answer(question.id)
        if updates is None:
            updates = await self._work_out(await self._request(question, earlier), progress)
            await self._tell_of_triage(question, updates)
            await self.queue.keep_answer(question.id, updates)
        await self._deliver(question, updates, progress, follows_up=earlier is not None)
        if not question.ending:
            self.seconds.observe((now() - question.received_at).total_seconds())

    async def _request(self, question: Question, earlier: OrchestratorName | None) -> Request:
        own = earlier or self.settings.channel(question.channel).orchestrator
        # A command sets the conversation's orchestrator. A button only borrows one.
        chosen = question.orchestrator or own
        if not question.ending:
            lasting = own if question.clicked else chosen
            # What is said after a triage is a question about it, not a call for another.
            await self.threads.assign(question.conversation, "ops" if lasting == "triage" else lasting)
        request = request_for(question, question.thread, chosen, question.text, self.settings)
        return request.model_copy(
            update={"call": question.call, "run": question.run, "ending": question.ending}
        )

    async def _work_out(self, request: Request, progress: Progress) -> list[Update]:
        if reply := await self._stock_reply(request):
            return [reply]
        updates: list[Update] = []

        async def collect() -> None:
            async with contextlib.aclosing(self.assistant.ask(request)) as stream:
                async for update in stream:
                    updates.append(update)

        async with progress.following(updates):
            finished = await self._unless_stopped(request.id, asyncio.create_task(collect()))
        return updates if finished else _stopped(updates, request)

    async def _tell_of_triage(self, question: Question, updates: Sequence[Update]) -> None:
        """Triage has a session of its own, so the thread's agents must be told what it said."""
        if question.ending or any(isinstance(update, Findings) for update in updates):
            said = [update.text for update in updates if isinstance(update, Text)]
            text = "\n".join([f"{REPORT} Triage:", *step_lines(updates), *said])
            await self.sessions.note(question.conversation, f"triage-{question.id}", text)

    async def _unless_stopped(self, question_id: str, work: asyncio.Task[None]) -> bool:
        """Stop may be clicked on any replica, so it is looked for in Redis."""
        try:
            while not (await asyncio.wait([work], timeout=STOP_POLL_SECONDS))[0]:
                if await self.threads.should_stop(question_id):
                    return False
            work.result()
            return True
        finally:
            work.cancel()
            await asyncio.wait([work])

    async def _stock_reply(self, request: Request) -> Text | None:
        if request.text.casefold() == "help" or not (request.text or request.orchestrator == "triage"):
            text = "Ask me a question here, or see /handrail help."
            return Text(text=text, source="handrail", choices=self.assistant.suggest(request))
        if len(request.text) > LONGEST_QUESTION:
            return Text(text=f"That is over {LONGEST_QUESTION:,} characters. Send less.", source="handrail")
        if len(request.text) < 40 and _AGREEMENT.fullmatch(request.text):
            waiting = [a for a in await self.ledger.waiting() if a.conversation == request.conversation]
            if waiting:
                text = (
                    f"Nothing was changed. Only the Approve button on the card can: {waiting[-1].plan.title}."
                )
                return Text(text=text, source="handrail")
        return None

    async def _deliver(
        self, question: Question, updates: Sequence[Update], progress: Progress, *, follows_up: bool
    ) -> None:
        steps = step_lines(updates)
        ts = await progress.message(steps)
        posting = self.delivery.post(question, updates, [] if ts else steps, follows_up=follows_up)
        both = [posting, self._last_frame(question, ts, steps)] if ts else [posting]
        for error in await asyncio.gather(*both, return_exceptions=True):
            if error:
                raise error

    async def _last_frame(self, question: Question, ts: str, steps: Sequence[str]) -> None:
        """If it has to wait for a rate limit, it does so in a lane of its own."""
        who = question.model_dump(include={"user", "channel", "received_at"})
        frame = Frame(id=f"frame-{question.id}", ts=ts, steps=tuple(steps), **who)
        try:
            await self.finish(frame, seconds=0)
        except SlackDown:
            await self.submit(frame)

    async def finish(self, frame: Frame, seconds: float = PATIENCE_SECONDS) -> None:
        await self.outbox.update(frame.channel, frame.ts, progress_message(frame.steps), seconds)


def _stopped(updates: Sequence[Update], request: Request) -> list[Update]:
    steps = {update.id: update for update in updates if isinstance(update, Step)}
    cut_off = [step for step in steps.values() if step.state == "running"]
    ended = [step.model_copy(update={"state": "failed", "detail": "stopped"}) for step in cut_off]
    return [*updates, *ended, Text(text=say(request.language, "Stopped."), source="handrail")]
