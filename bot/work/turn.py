"""One question, from the queue to its answer in the thread. Run twice, it answers once."""

import asyncio
import contextlib
from collections.abc import Sequence
from dataclasses import dataclass

from redis.exceptions import RedisError

from agents.assistant import Assistant
from agents.changes import REPORT
from agents.language import say
from agents.requests import OrchestratorName, Request, for_follow_ups
from agents.transcript import step_lines
from agents.turn import report
from agents.updates import Failed, Findings, Proposed, Step, Text, Update
from bot.settings.schema import Settings
from bot.slack.calls import PATIENCE_SECONDS, SlackDown, SlackRefused
from bot.slack.outbox import Outbox
from bot.slack.views.answer import asked, progress_message
from bot.store.items import Frame, Question, Sent, Submit, conversation_of, is_dm
from bot.store.sessions import without_report_mark
from bot.store.threads import ThreadState
from bot.store.whole import Store
from bot.work.asides import Asides
from bot.work.binding import Bindings
from bot.work.clock import now
from bot.work.delivery import Delivery
from bot.work.meter import Meter
from bot.work.progress import Progress
from bot.work.reader import Reader
from bot.work.switch import switch_in

STOP_POLL_SECONDS = 0.5
_NO_ANSWER = Step(id="answer", label="Answer", state="failed")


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
    store: Store
    asides: Asides
    bindings: Bindings
    reader: Reader
    outbox: Outbox
    submit: Submit
    delivery: Delivery
    meter: Meter

    async def is_listening(self, question: Question) -> bool:
        """Told to keep quiet, Handrail hears only a mention, and a second run of what told it so."""
        if question.mentions_bot:
            return True
        if (await self.store.threads.state(question.conversation)).hushed_by in (None, question.id):
            return True
        await self.store.threads.pass_over(question.conversation, question.ts)
        return False

    async def answer(self, question: Question) -> None:
        if question.clicked:
            echo = asked(question.user, None, question.text)
            await self.outbox.post(f"asked:{question.id}", question.channel, question.thread, echo)
        progress = Progress(question, self.outbox, self.store.posts)
        thread = await self.store.threads.state(question.conversation)
        updates = await self.store.queue.kept_answer(question.id)
        if updates is None:
            try:
                updates = await self._work_out(question, thread, progress)
            except (SlackDown, RedisError):
                raise
            except Exception as error:
                updates = [report(error)]
            await self._tell_of_triage(question, updates)
            await self.store.queue.keep_answer(question.id, updates)
        # On a second run, the thread has been begun by the first.
        is_first = question.ts == question.thread and not is_dm(question.channel)
        follows_up = thread.orchestrator is not None and not is_first
        await self._deliver(
            await self._for_retry(question, updates), updates, progress, follows_up=follows_up
        )
        if not question.ending:
            self.meter.turn(updates, now() - question.received_at)

    async def _for_retry(self, question: Question, updates: Sequence[Update]) -> Question:
        """Retry asks the orchestrator that failed, even if the thread has since switched to another."""
        if question.orchestrator or not any(isinstance(update, Failed) for update in updates):
            return question
        orchestrator = await self.store.threads.orchestrator(question.conversation)
        return question.model_copy(update={"orchestrator": orchestrator})

    async def _request(self, question: Question, earlier: OrchestratorName | None) -> Request:
        channel = await self.bindings.channel(question.channel)
        switched, text = (
            switch_in(question.text, self.assistant.shelf.library.experts)
            if _is_speech(question)
            else (None, question.text)
        )
        own = earlier or channel.orchestrator
        # A command or a prefix sets the conversation's orchestrator. A button only borrows one.
        chosen = switched or question.orchestrator or own
        if not question.ending:
            lasting = own if question.clicked and earlier else chosen
            await self.store.threads.assign(question.conversation, for_follow_ups(lasting))
        # Only Handrail may seem to report what became of a change.
        request = request_for(question, question.thread, chosen, without_report_mark(text), self.settings)
        carried = {name: getattr(question, name) for name in ("call", "topic", "run", "ending")}
        return request.model_copy(update={"domain": channel.domain, **carried})

    async def _work_out(self, question: Question, thread: ThreadState, progress: Progress) -> list[Update]:
        if is_dm(question.channel) and question.user:
            await self.store.directory.keep_dm(question.user, question.channel)
        unread = await self._join(question, thread)
        request = await self._request(question, thread.orchestrator)
        if _is_speech(question) and (reply := await self.asides.reply(question, request)):
            return [reply]
        if await self.store.threads.should_stop(question.id):  # while a replica that had it was dead
            return _stopped([], request)
        updates: list[Update] = []

        async def collect() -> None:
            if unread and self.assistant.has_model:
                updates.append(await self.reader.read(question, unread, is_new=thread.orchestrator is None))
            async with contextlib.aclosing(self.assistant.ask(request)) as stream:
                async for update in stream:
                    updates.append(update)

        async with progress.following(updates):
            finished = await self._unless_stopped(request.id, updates, asyncio.create_task(collect()))
        return updates if finished else _stopped(updates, request)

    async def _join(self, question: Question, thread: ThreadState) -> str | None:
        """The timestamp of the first message before this one that Handrail has not read, if any."""
        if not question.typed or is_dm(question.channel):
            return None
        if thread.hushed_by is not None:
            await self.store.threads.unhush(question.conversation)
        if thread.orchestrator is None and question.ts != question.thread:
            # Noted before the thread counts as begun, so that no crash or aside can lose it.
            await self.store.threads.pass_over(question.conversation, question.thread, again=True)
            return question.thread
        since = thread.unread_since
        return since if since and float(since) < float(question.ts) else None

    async def _tell_of_triage(self, question: Question, updates: Sequence[Update]) -> None:
        """Triage has a session of its own, so the thread's agents must be told what it said."""
        if question.ending or any(isinstance(update, Findings) for update in updates):
            said = [update.text for update in updates if isinstance(update, Text)]
            text = "\n".join([f"{REPORT} Triage:", *step_lines(updates), *said])
            await self.store.threads.add_run(question.conversation, question.run or question.id)
            await self.store.sessions.note(question.conversation, f"triage-{question.id}", text)

    async def _unless_stopped(
        self, question_id: str, updates: Sequence[Update], work: asyncio.Task[None]
    ) -> bool:
        """Stop may be clicked on any replica, so it is looked for in Redis."""
        try:
            while not (await asyncio.wait([work], timeout=STOP_POLL_SECONDS))[0]:
                # A triage that has proposed is about to pause. Cut off, it would not check its change.
                is_pausing = {Findings, Proposed} <= set(map(type, updates))
                if not is_pausing and await self.store.threads.should_stop(question_id):
                    return False
            work.result()
            return True
        finally:
            work.cancel()
            await asyncio.wait([work])

    async def _deliver(
        self, question: Question, updates: Sequence[Update], progress: Progress, *, follows_up: bool
    ) -> None:
        steps = step_lines(updates)
        # With no steps, a progress message may end by saying "Done".
        has_failed = any(isinstance(update, Failed) for update in updates)
        last = steps or step_lines([_NO_ANSWER] if has_failed else [])
        ts = await progress.message(last)
        posting = self.delivery.post(question, updates, [] if ts else steps, follows_up=follows_up)
        both = [posting, self._last_frame(question, ts, last)] if ts else [posting]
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
        """With no steps it has nothing to show, so it goes, unless the workspace forbids that."""
        last = progress_message(frame.steps)
        if not frame.steps:
            with contextlib.suppress(SlackRefused):
                await self.outbox.delete(frame.channel, frame.ts, last.rank, seconds)
                return
        await self.outbox.update(frame.channel, frame.ts, last, seconds)


def _is_speech(question: Question) -> bool:
    """An alert's headline or a schedule's title can look like a prefix, or like "stop", and is neither."""
    return bool(question.user) and not question.call


def _stopped(updates: Sequence[Update], request: Request) -> list[Update]:
    steps = {update.id: update for update in updates if isinstance(update, Step)}
    cut_off = [step for step in steps.values() if step.state == "running"] or [_NO_ANSWER]
    ended = [step.model_copy(update={"state": "failed", "detail": "stopped"}) for step in cut_off]
    return [*updates, *ended, Text(text=say(request.language, "Stopped."), source="handrail")]
