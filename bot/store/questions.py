"""The questions that admins have saved from Slack."""

from typing import cast

from redis.asyncio import Redis

from bot.store import keys


class SavedQuestions:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    async def texts(self) -> dict[str, str]:
        return cast(dict[str, str], await self._redis.hgetall(keys.QUESTIONS))

    async def save(self, name: str, text: str) -> None:
        await self._redis.hset(keys.QUESTIONS, name, text)

    async def delete(self, name: str) -> bool:
        return bool(await self._redis.hdel(keys.QUESTIONS, name))
