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

_SAW = """
if ARGV[1] == 'shared' then
  redis.call('SET', KEYS[1], ARGV[1], 'EX', ARGV[2])
  redis.call('SET', KEYS[2], '', 'EX', ARGV[3])
else
  redis.call('SET', KEYS[1], ARGV[1], 'EX', ARGV[2], 'NX')
  redis.call('DEL', KEYS[2])
end
return redis.call('GET', KEYS[1])
"""


class Binding(Data, frozen=True):
    orchestrator: OrchestratorName | None = None
    """With `domain`, it replaces the channel's in handrail.yml. None leaves those."""
    domain: str | None = None
    allow_shared: bool = False


class Directory:
    def __init__(self, redis: Redis) -> None:
        self._redis, self._saw = redis, redis.register_script(_SAW)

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

    async def saw(self, channel: str, *, shared: bool) -> bool:
        """What a message said of its channel. It may be old, so it never overrules a recent "shared".

        Returns whether the channel now counts as shared.
        """
        seconds = [int(each.total_seconds()) for each in (CHANNEL_FOR, keys.SEEN_SHARED_FOR)]
        names = [keys.sharing(channel), keys.seen_shared(channel)]
        return bool(await self._saw(names, ["shared" if shared else "own", *seconds]) == "shared")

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
