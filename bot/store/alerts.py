"""What is known of each alert group. Only its channel's lane writes an episode, so no write can race."""

from datetime import datetime, timedelta

from redis.asyncio import Redis

from agents.data import Data
from bot.store import keys
from bot.store.items import Alert, Notification, Silenced

NAMESAKES_KEPT = 50


class Heard(Alert, frozen=True):
    at: datetime
    """When a notification last said so. Once it has ended, when one first did."""


class Episode(Data, frozen=True):
    """A group from when it fires until it has been quiet for a while. It has one thread."""

    id: str
    latest: Notification
    """The last one that was believed, less its alerts."""
    since: datetime
    thread: str = ""
    alerts: tuple[Heard, ...] = ()
    unlisted: int = 0
    """Firing, but in no notification's list."""
    unended: tuple[str, ...] = ()
    """The ids of those that are no longer listed, though no end was told. They may be silenced."""
    notifications: int = 0
    added: int = 0
    gone: int = 0
    flaps: int = 0
    cleared_at: datetime | None = None
    silence: Silenced | None = None

    @property
    def firing(self) -> list[Heard]:
        return [alert for alert in self.alerts if alert.ends_at is None]

    @property
    def own(self) -> list[Heard]:
        """One that ended before this thread began was told in another."""
        return [alert for alert in self.alerts if not alert.ends_at or alert.ends_at >= self.since]

    @property
    def covering_silence(self) -> Silenced | None:
        """Alertmanager tells of no silenced alert, so a later notification shows that something escapes."""
        return self.silence if self.silence and self.silence.at > self.latest.received_at else None


class Episodes:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    async def channel_of(self, group: str, routed_to: str) -> str:
        """A group's common labels change as alerts come and go, but its thread stays where it is."""
        async with self._redis.pipeline() as pipeline:
            pipeline.set(keys.alert_channel(group), routed_to, nx=True, ex=keys.QUEUED_FOR)
            pipeline.get(keys.alert_channel(group))
            return str((await pipeline.execute())[1])

    async def get(self, episode_id: str) -> Episode | None:
        stored = await self._redis.hget(keys.alert_episode(episode_id), "json")
        return Episode.model_validate_json(stored) if stored else None

    async def latest(self, channel: str, group: str) -> Episode | None:
        episode_id = await self._redis.get(keys.alert_group(channel, group))
        return await self.get(str(episode_id)) if episode_id else None

    async def firing(self, name: str) -> list[Episode]:
        """Those of one alert's name that have a thread."""
        found = [await self.get(str(each)) for each in await self._redis.zrange(keys.alert_name(name), 0, -1)]
        return [episode for episode in found if episode and episode.latest.name == name]

    async def save(self, episode: Episode, reopen_within: timedelta) -> None:
        channel, group = episode.latest.channel, episode.latest.group
        async with self._redis.pipeline() as pipeline:
            pipeline.hset(keys.alert_episode(episode.id), "json", episode.model_dump_json())
            pipeline.expire(keys.alert_episode(episode.id), keys.ALERT_FOR)
            pipeline.set(keys.alert_group(channel, group), episode.id, ex=keys.ALERT_FOR)
            named = keys.alert_name(episode.latest.name)
            if episode.thread and not episode.cleared_at:
                pipeline.zadd(named, {episode.id: episode.latest.received_at.timestamp()})
                pipeline.zremrangebyrank(named, 0, -NAMESAKES_KEPT - 1)
                pipeline.expire(named, keys.ALERT_FOR)
            else:
                pipeline.zrem(named, episode.id)
            if episode.cleared_at:
                pipeline.set(keys.alert_channel(group), channel, ex=reopen_within)
            elif episode.thread:
                pipeline.set(keys.alert_channel(group), channel, ex=keys.ALERT_FOR)
            else:
                pipeline.delete(keys.alert_channel(group))  # Slack refused it, and the route may be mended
            await pipeline.execute()

    async def amend(self, episode: Episode) -> None:
        """Unlike `save`, it does not make this its group's latest episode."""
        await self._redis.hset(keys.alert_episode(episode.id), "json", episode.model_dump_json())

    async def redraws(self, episode_id: str) -> int:
        return int(await self._redis.hget(keys.alert_episode(episode_id), "redraws") or 0)

    async def begin_redraw(self, episode_id: str) -> Episode | None:
        """Counted before it is read, so a change that this redraw misses asks for the next."""
        await self._redis.hincrby(keys.alert_episode(episode_id), "redraws")
        return await self.get(episode_id)
