"""Whatever is rationed across replicas: a person's requests, the triages that alerts start."""

from datetime import UTC, datetime, timedelta

from redis.asyncio import Redis

from bot.store import keys

_SPEND = """
local spender, now, seconds, limit = unpack(ARGV)
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - seconds)
if redis.call('ZSCORE', KEYS[1], spender) then return 1 end
if redis.call('ZCARD', KEYS[1]) >= tonumber(limit) then return 0 end
redis.call('ZADD', KEYS[1], now, spender)
redis.call('EXPIRE', KEYS[1], seconds)
return 1
"""


class Allowances:
    def __init__(self, redis: Redis) -> None:
        self._spend = redis.register_script(_SPEND)

    async def spend(
        self, name: str, spender: str, limit: int, window: timedelta, at: datetime | None = None
    ) -> bool:
        """Whether fewer than `limit` others have spent within the window. Asking twice spends once."""
        when = (at or datetime.now(UTC)).timestamp()
        return bool(
            await self._spend([keys.allowance(name)], [spender, when, int(window.total_seconds()), limit])
        )
