"""Drains a lane of questions, commands or buttons, in order."""

import logging
from dataclasses import dataclass

from redis.exceptions import RedisError

from agents.turn import report
from bot.slack.outbox import Outbox, SlackDown, SlackRefused
from bot.slack.views.answer import answer
from bot.store.items import ALERT_LANES, Command, Frame, Press, Question
from bot.store.queue import Queue
from bot.store.schedules import SCHEDULE_LANES
from bot.work.alerts.threads import AlertThreads
from bot.work.buttons import Buttons
from bot.work.commands import Commands
from bot.work.opener import Opener
from bot.work.schedules import Scheduler
from bot.work.turn import Turns

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Conversations:
    queue: Queue
    turns: Turns
    commands: Commands
    buttons: Buttons
    scheduler: Scheduler
    alerts: AlertThreads
    opener: Opener
    outbox: Outbox

    async def drain(self, lane: str) -> None:
        """An item stays in its lane while Slack or Redis is down. Any other error must not block the next."""
        if lane.startswith(SCHEDULE_LANES):
            await self.scheduler.fire(lane)
            return
        if lane.startswith(ALERT_LANES):
            await self.alerts.drain(lane)
            return
        while isinstance(item := await self.queue.first(lane), Question | Command | Press | Frame):
            if isinstance(item, Question) and item.held:
                if not await self.opener.is_ours(item):
                    await self.queue.finish(item)
                if item != await self.queue.first(lane):
                    continue
            try:
                await (self.turns.finish(item) if isinstance(item, Frame) else self._handle(item))
            except SlackRefused as error:
                log.error("Cannot answer in %s: %s", item.channel, error)
            await self.queue.finish(item)

    async def _handle(self, item: Question | Command | Press) -> None:
        try:
            match item:
                case Question():
                    await self.turns.answer(item)
                case Command():
                    await self.commands.run(item)
                case Press():
                    await self.buttons.press(item)
        except (SlackDown, SlackRefused, RedisError):
            raise
        except Exception as error:
            [message] = answer([report(error)], [])
            if isinstance(item, Question):
                await self.outbox.post(f"failure:{item.id}", item.channel, item.thread, message)
            else:
                await self.outbox.respond(item.response_url, message)
