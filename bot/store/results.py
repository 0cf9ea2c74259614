"""What the buttons under an answer need to know of it, and what people thought of it."""

from collections.abc import AsyncIterator
from datetime import datetime, timedelta

from pydantic import JsonValue
from redis.asyncio import Redis

from agents.data import Data
from agents.updates import Table
from bot.store import keys
from bot.store.items import Question, conversation_of


class Result(Data, frozen=True):
    id: str
    """Its request's id, a dash, and its place in the answer."""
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
    conversation: str = ""
    request: str = ""
    channel: str = ""
    follows_up: bool = False
    parameters: dict[str, JsonValue] = {}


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
        rating = Rating(
            at=at,
            user=user,
            good=good,
            question=result.question,
            agent=result.agent,
            sql=result.table.sql,
            conversation=conversation_of(result.channel, result.thread),
            request=result.id.rpartition("-")[0],
            channel=result.channel,
            follows_up=result.follows_up,
            parameters=result.table.parameters,
        )
        await self._redis.set(keys.rating(result.id, user), rating.model_dump_json(), ex=keys.RATING_FOR)

    async def ratings(self) -> list[Rating]:
        """Oldest first."""
        found = [Rating.model_validate_json(stored) async for _, stored in self._all(keys.rating("*", "*"))]
        return sorted(found, key=lambda rating: rating.at)

    async def keep_failed(self, question: Question) -> None:
        await self._redis.set(keys.failed(question.id), question.model_dump_json(), ex=self._expires_after)

    async def failed_question(self, question_id: str) -> Question | None:
        stored = await self._redis.get(keys.failed(question_id))
        return Question.model_validate_json(stored) if stored else None

    async def forget(self, conversation: str) -> None:
        """Nothing lists these by conversation. Forgetting is rare enough to look at them all."""
        doomed, results = [], set()
        async for key, stored in self._all(keys.result("*")):
            result = Result.model_validate_json(stored)
            if conversation_of(result.channel, result.thread) == conversation:
                doomed.append(key)
                results.add(keys.rating(result.id, ""))
        async for key, stored in self._all(keys.rating("*", "*")):
            # An older rating names no conversation. Its key starts with its result's id, or its DM's.
            by_key = key.startswith((*results, keys.rating(f"{conversation}-", "")[:-1]))
            if by_key or Rating.model_validate_json(stored).conversation == conversation:
                doomed.append(key)
        async for key, stored in self._all(keys.failed("*")):
            if Question.model_validate_json(stored).conversation == conversation:
                doomed.append(key)
        if doomed:
            await self._redis.delete(*doomed)

    async def _all(self, pattern: str) -> AsyncIterator[tuple[str, str]]:
        async for key in self._redis.scan_iter(pattern, count=1_000):
            if stored := await self._redis.get(key):
                yield str(key), str(stored)
