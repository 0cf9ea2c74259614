"""Counts of what Handrail has done, by UTC day, from every replica. They are written a few seconds late."""

import itertools
import math
from collections import Counter
from datetime import UTC, datetime, timedelta

from redis.asyncio import Redis

from bot.store import keys

DAYS = 7
# In seconds. Prometheus's usual bounds, and more for slow turns.
LATENCIES = (
    0.005,
    0.01,
    0.025,
    0.05,
    0.075,
    0.1,
    0.25,
    0.5,
    0.75,
    1,
    2.5,
    5,
    7.5,
    10,
    20,
    30,
    60,
    120,
    300,
    math.inf,
)


def latency_name(seconds: float) -> str:
    return f"seconds:{next(bound for bound in LATENCIES if seconds <= bound):g}"


def latency_within(counts: Counter[str], share: float) -> float:
    """The least bound that this share of the turns kept to."""
    totals = list(itertools.accumulate(counts[latency_name(bound)] for bound in LATENCIES))
    return next(bound for bound, total in zip(LATENCIES, totals, strict=True) if total >= share * totals[-1])


class Stats:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._unwritten: Counter[str] = Counter()

    def add(self, name: str, amount: int = 1) -> None:
        self._unwritten[name] += amount

    async def write(self) -> None:
        """If Redis is down, these few counts are lost: they are not worth counting twice."""
        counts, self._unwritten = self._unwritten, Counter()
        if not counts:
            return
        key = keys.stats(datetime.now(UTC).date())
        async with self._redis.pipeline() as pipeline:
            for name, amount in counts.items():
                pipeline.hincrby(key, name, amount)
            pipeline.expire(key, timedelta(days=DAYS + 1))
            await pipeline.execute()

    async def week(self) -> Counter[str]:
        await self.write()
        today, total = datetime.now(UTC).date(), Counter[str]()
        async with self._redis.pipeline() as pipeline:
            for back in range(DAYS):
                pipeline.hgetall(keys.stats(today - timedelta(days=back)))
            for day in await pipeline.execute():
                total.update({name: int(amount) for name, amount in day.items()})
        return total
