"""Takes a notification in. It is stored before anyone is told that it was taken."""

import asyncio
from dataclasses import dataclass, field

from agents.bearer import bears
from bot.settings.schema import Alerts
from bot.store.alerts import Episodes
from bot.store.items import Submit
from bot.store.queue import Queue
from bot.work.alerts.payload import read_notification
from bot.work.clock import now

STORE_SECONDS = 8
AT_ONCE = 4  # of Redis's connections and of the threads, the rest are for people's questions


@dataclass(frozen=True, kw_only=True)
class Intake:
    settings: Alerts
    episodes: Episodes
    queue: Queue
    submit: Submit
    slots: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(AT_ONCE))

    def admits(self, authorization: str) -> bool:
        return bears(authorization, self.settings.token.get_secret_value())

    async def take(self, body: bytes) -> None:
        received_at = now()
        async with asyncio.timeout(STORE_SECONDS), self.slots:
            news = await asyncio.to_thread(read_notification, body, self.settings, received_at)
            news = news.model_copy(
                update={"channel": await self.episodes.channel_of(news.group, news.channel)}
            )
            await self.queue.push(news)
            # The job that drains what is ahead of it will come to this too, so a storm starts few jobs.
            if (first := await self.queue.first(news.lane)) and first.id == news.id:
                await self.submit(news)
