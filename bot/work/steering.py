"""Stop and Retry: a person's hold on a turn."""

from dataclasses import dataclass

from agents.errors import Refused
from bot.slack.blocks import Message, notice
from bot.store.items import Press, Submit
from bot.store.queue import Queue
from bot.store.results import Results
from bot.store.threads import Threads


@dataclass(frozen=True, kw_only=True)
class Steering:
    queue: Queue
    threads: Threads
    results: Results
    submit: Submit

    async def stop(self, press: Press) -> Message:
        if not await self.queue.is_unanswered(press.value):
            return notice("That turn had already ended.")
        await self.threads.ask_to_stop(press.value)
        return notice("Stopping.")

    async def retry(self, press: Press) -> list[Message]:
        """It is the clicker's own request. However many click, it is asked once."""
        failed = await self.results.failed_question(press.value)
        if failed is None or failed.channel != press.channel:
            raise Refused("That question is no longer kept. Ask it again.")
        again = {"id": f"retry-{press.value}"[-200:], "received_at": press.received_at, "typed": False}
        again |= {"held": False, "goes_first": False, "mentions_bot": True, "in_shared_channel": None}
        if not failed.ending:
            again |= {"user": press.user, "team": press.team, "clicked": True}
        question = failed.model_copy(update=again)
        if await self.queue.has_seen(question.id):
            return [notice("That has been retried already. The answer is further down this thread.")]
        await self.submit(question)
        return [notice("Checking the change again.")] if failed.ending else []
