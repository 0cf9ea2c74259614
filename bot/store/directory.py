"""What Slack has lately said of people and channels, and what admins have set for a channel from Slack."""

from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import Literal, cast

from redis.asyncio import Redis

from agents.data import Data
from agents.requests import OrchestratorName
from bot.store import keys

Standing = Literal["member", "guest", "outsider"]

# How long a change of a person's or a channel's standing can go unnoticed.
PERSON_FOR, CHANNEL_FOR = timedelta(minutes=10), timedelta(minutes=1)


class Binding(Data, frozen=True):
    orchestrator: OrchestratorName | None = None
    """With `domain`, it replaces the channel's in handrail.yml. None leaves those."""
    domain: str | None = None
    allow_shared: bool = False


class Directory:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    async def standing(self, user: str, team: str, ask: Callable[[], Awaitable[Standing]]) -> Standing:
        return cast(Standing, await self._remembered(keys.standing(user, team), PERSON_FOR, ask))

    async def is_shared(self, channel: str, ask: Callable[[], Awaitable[bool]]) -> bool:
        async def in_words() -> str:
            return "shared" if await ask() else "own"

        return await self._remembered(keys.sharing(channel), CHANNEL_FOR, in_words) == "shared"

    async def _remembered(self, key: str, lasts: timedelta, ask: Callable[[], Awaitable[str]]) -> str:
        if known := await self._redis.get(key):
            return str(known)
        await self._redis.set(key, answer := await ask(), ex=lasts)
        return answer

    async def saw(self, channel: str, *, shared: bool) -> None:
        """What a message said of its channel. It may be old, so it never overrules a recent "shared"."""
        async with self._redis.pipeline() as pipeline:
            pipeline.set(keys.sharing(channel), "shared" if shared else "own", nx=not shared, ex=CHANNEL_FOR)
            if shared:
                pipeline.set(keys.seen_shared(channel), "", ex=keys.SEEN_SHARED_FOR)
            else:
                pipeline.delete(keys.seen_shared(channel))
            await pipeline.execute()

    async def was_seen_shared(self, channel: str) -> bool:
        return bool(await self._redis.exists(keys.seen_shared(channel)))

    async def binding(self, channel: str) -> Binding:
        stored = await self._redis.hget(keys.BINDINGS, channel)
        return Binding.model_validate_json(stored) if stored else Binding()

    async def bind(self, channel: str, binding: Binding) -> None:
        await self._redis.hset(keys.BINDINGS, channel, binding.model_dump_json())

    async def keep_dm(self, user: str, channel: str) -> None:
        await self._redis.set(keys.dm(user), channel, ex=keys.RATING_FOR)

    async def dm_of(self, user: str) -> str | None:
        return cast(str | None, await self._redis.get(keys.dm(user)))
