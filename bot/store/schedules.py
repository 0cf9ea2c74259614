"""Saved questions that are asked in a channel at set times."""

from datetime import UTC, datetime
from typing import cast
from zoneinfo import ZoneInfo

from cronsim import CronSim
from pydantic import JsonValue
from redis.asyncio import Redis

from agents.data import Data
from bot.store import keys
from bot.store.queue import take_due

# One that was stopped while it was firing must not come back.
_MOVE_ON = """
if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 0 then return end
redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
redis.call('ZADD', KEYS[2], ARGV[3], ARGV[1])
"""


class Cadence(Data, frozen=True):
    cron: str
    zone: str
    words: str

    def after(self, moment: datetime) -> datetime:
        return next(CronSim(self.cron, moment.astimezone(ZoneInfo(self.zone)))).astimezone(UTC)

    @property
    def times_a_day(self) -> int:
        """On a day that it fires."""
        fields = CronSim(self.cron, datetime.now(UTC))
        return len(fields.hours) * len(fields.minutes)

    def __str__(self) -> str:
        return f"{self.words} ({self.zone})"


class Schedule(Data, frozen=True):
    id: str
    question: str
    """A saved question's name."""
    parameters: dict[str, JsonValue]
    title: str
    cadence: Cadence
    channel: str
    owner: str
    next_at: datetime


class Schedules:
    def __init__(self, redis: Redis) -> None:
        self._redis, self._move_on = redis, redis.register_script(_MOVE_ON)

    async def add(self, schedule: Schedule) -> None:
        async with self._redis.pipeline() as pipeline:
            pipeline.hsetnx(keys.SCHEDULES, schedule.id, schedule.model_dump_json())
            pipeline.zadd(keys.SCHEDULES_DUE, {schedule.id: schedule.next_at.timestamp()}, nx=True)
            await pipeline.execute()

    async def get(self, schedule_id: str) -> Schedule | None:
        stored = await self._redis.hget(keys.SCHEDULES, schedule_id)
        return Schedule.model_validate_json(stored) if stored else None

    async def all(self) -> list[Schedule]:
        stored = cast(list[str], await self._redis.hvals(keys.SCHEDULES))
        return sorted(map(Schedule.model_validate_json, stored), key=lambda schedule: schedule.next_at)

    async def move_on(self, schedule: Schedule, next_at: datetime) -> None:
        moved = schedule.model_copy(update={"next_at": next_at}).model_dump_json()
        await self._move_on([keys.SCHEDULES, keys.SCHEDULES_DUE], [schedule.id, moved, next_at.timestamp()])

    async def remove(self, schedule_id: str) -> None:
        async with self._redis.pipeline() as pipeline:
            pipeline.hdel(keys.SCHEDULES, schedule_id)
            pipeline.zrem(keys.SCHEDULES_DUE, schedule_id)
            await pipeline.execute()

    async def due(self, now: datetime) -> list[str]:
        """Each comes due again shortly, until it is moved on."""
        return await take_due(self._redis, keys.SCHEDULES_DUE, now)
