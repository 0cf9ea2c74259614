"""The version of what is stored. A release reads its own format and older ones, and refuses any other."""

from redis.asyncio import Redis

from agents.errors import SettingsError
from bot.store import keys


async def require_known_format(redis: Redis) -> None:
    """Reads only. An empty Redis passes, and so does format 1 from before there was a stamp."""
    found = str(await redis.get(keys.STAMP) or await _newest_in_key_names(redis))
    if not (found.isascii() and found.isdigit()):
        raise SettingsError(
            f"REDIS_URL: {keys.STAMP} should hold the number of the data's format, and does not. "
            "Restore a backup, or name another database."
        )
    if int(found) > keys.FORMAT:
        raise SettingsError(
            f"REDIS_URL: a newer Handrail wrote this Redis, in format {found}, and this one reads up to "
            f"format {keys.FORMAT}. Nothing was changed. Upgrade Handrail, or restore a backup from before."
        )


async def stamp_format(redis: Redis) -> None:
    await redis.set(keys.STAMP, keys.FORMAT, nx=True)


async def _newest_in_key_names(redis: Redis) -> str:
    """The stamp is seldom read, so a Redis that evicts keys loses it first."""
    newest = keys.FORMAT
    async for key in redis.scan_iter("handrail:[0-9]*:*", count=10_000):
        if (number := str(key).split(":")[1]).isdecimal():
            newest = max(newest, int(number))
    return str(newest)
