"""The bytes that each person's queries have been billed today."""

from datetime import date

from redis.asyncio import Redis

from bot.store import keys

_RESERVE = """
local spent = redis.call('GET', KEYS[1]) or '0'
if tonumber(spent) + tonumber(ARGV[1]) <= tonumber(ARGV[2]) then
  redis.call('INCRBY', KEYS[1], ARGV[1])
  redis.call('EXPIRE', KEYS[1], ARGV[3])
end
return spent
"""


class DailyUsage:
    def __init__(self, redis: Redis) -> None:
        self._redis, self._reserve = redis, redis.register_script(_RESERVE)

    async def reserve(self, user: str, day: date, amount: int, limit: int) -> int:
        return int(await self._reserve([keys.usage(user, day)], [amount, limit, keys.USAGE_SECONDS]))

    async def adjust(self, user: str, day: date, amount: int) -> None:
        await self._redis.incrby(keys.usage(user, day), amount)
