"""What the buttons under an answer need to know of it, and what people thought of it."""

from datetime import datetime, timedelta

from redis.asyncio import Redis

from agents.data import Data
from agents.updates import Table
from bot.store import keys


class Result(Data, frozen=True):
    id: str
    channel: str
    thread: str
    question: str
    follows_up: bool
    """If so, the question's words may mean nothing outside their thread."""
    agent: str | None
    table: Table


class Rating(Data, frozen=True):
    at: datetime
    user: str
    good: bool
    question: str
    agent: str | None
    sql: str | None


class Results:
    def __init__(self, redis: Redis, expires_after: timedelta) -> None:
        self._redis, self._expires_after = redis, expires_after

    async def keep(self, result: Result) -> None:
        await self._redis.set(keys.result(result.id), result.model_dump_json(), ex=self._expires_after)

    async def get(self, result_id: str) -> Result | None:
        stored = await self._redis.get(keys.result(result_id))
        return Result.model_validate_json(stored) if stored else None

    async def rate(self, result: Result, user: str, *, good: bool, at: datetime) -> None:
        """A person's later rating of a result replaces their earlier one."""
        about = {"question": result.question, "agent": result.agent, "sql": result.table.sql}
        rating = Rating(at=at, user=user, good=good, **about)
        await self._redis.set(keys.rating(result.id, user), rating.model_dump_json(), ex=keys.RATING_FOR)
