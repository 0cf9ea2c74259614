"""Drains a lane of questions or commands, in order."""

import logging

from redis.exceptions import RedisError

from agents.turn import report
from bot.slack.outbox import Outbox, SlackDown, SlackRefused
from bot.slack.views.answer import answer
from bot.store.items import Command, Question
from bot.store.queue import Queue
from bot.work.commands import Commands
from bot.work.turn import Turns

log = logging.getLogger(__name__)


class Conversations:
    def __init__(self, queue: Queue, turns: Turns, commands: Commands, outbox: Outbox) -> None:
        self._queue, self._turns, self._commands, self._outbox = queue, turns, commands, outbox

    async def drain(self, lane: str) -> None:
        """An item stays in its lane while Slack or Redis is down. Any other error must not block the next."""
        while isinstance(item := await self._queue.first(lane), Question | Command):
            try:
                await self._handle(item)
            except SlackRefused as error:
                log.error("Cannot answer in %s: %s", item.channel, error)
            await self._queue.finish(item)

    async def _handle(self, item: Question | Command) -> None:
        try:
            await (self._turns.answer(item) if isinstance(item, Question) else self._commands.run(item))
        except (SlackDown, SlackRefused, RedisError):
            raise
        except Exception as error:
            [message] = answer([report(error)], [])
            if isinstance(item, Question):
                await self._outbox.post(f"failure:{item.id}", item.channel, item.thread, message)
            else:
                await self._outbox.respond(item.response_url, message)
