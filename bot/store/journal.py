"""The journal: entries in a hash, and a sorted set of them for each term.

Each audience has an index of its own, so a search reads only what it returns, whatever it may not see.
An audience is a list of systems, or one DM.
"""

import asyncio
import json
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence

from redis.asyncio import Redis

from agents.ops.journal.entry import Entry, Search
from agents.ops.terms import spellings, terms_in, words_sought
from agents.requests import Access
from bot.store import keys
from bot.store.items import is_dm

NameOf = Callable[[str], Awaitable[str]]

SEEN_BEFORE = 5
MOST_TERMS_SOUGHT = 50
_ALL = ""

# Written only over the version whose places the caller worked out, so no index keeps a stale term.
_WRITE = """
local journal, audiences = KEYS[1], KEYS[2]
local id, before, json, at, audience, dropped = unpack(ARGV)
if (redis.call('HGET', journal, id) or '') ~= before then return 0 end
redis.call('HSET', journal, id, json)
if audience ~= '' then redis.call('SADD', audiences, audience) end
for i = 3, #KEYS do
  if i - 2 <= tonumber(dropped) then redis.call('ZREM', KEYS[i], id)
  else redis.call('ZADD', KEYS[i], at, id) end
end
return 1
"""


class RedisJournal:
    def __init__(self, redis: Redis, name_of: NameOf | None = None) -> None:
        self._redis, self._name_of = redis, name_of
        self._write = redis.register_script(_WRITE)

    async def write(self, entry: Entry) -> None:
        places = await asyncio.to_thread(_places, entry)
        shared = "" if _is_private(entry) else _audience(entry)
        while (before := await self._redis.hget(keys.JOURNAL, entry.id) or "") != entry.model_dump_json():
            earlier = await asyncio.to_thread(_places, Entry.model_validate_json(before)) if before else set()
            dropped = earlier - places
            if await self._write(
                [keys.JOURNAL, keys.JOURNAL_AUDIENCES, *dropped, *places],
                [entry.id, before, entry.model_dump_json(), entry.at.timestamp(), shared, len(dropped)],
            ):
                return

    async def incidents_with(self, signs: Sequence[str], access: Access) -> list[Entry]:
        audiences = await self._audiences(access)
        indexes = [[keys.journal_index(each, _sign(sign))] for each in audiences for sign in set(signs)]
        return await self._newest(indexes, Search(limit=SEEN_BEFORE), access)

    async def search(self, search: Search, access: Access, asked_in: str) -> list[Entry]:
        sought = [_terms_sought(each) for each in spellings(search.words)]
        if search.words.strip() and not all(sought):
            return []
        audiences = await self._audiences(access) + [asked_in] * is_dm(asked_in)
        indexes = [[keys.journal_index(a, t) for t in terms or [_ALL]] for a in audiences for terms in sought]
        return await self._newest(indexes, search, access)

    async def in_thread(self, channel: str, thread: str, access: Access, asked_in: str) -> list[Entry]:
        ids = await self._redis.zrange(keys.journal_thread(channel, thread), 0, -1)
        entries = await self._entries([str(each) for each in ids], access)
        return [entry for entry in entries if channel == asked_in or not _is_private(entry)]

    async def latest_incident(self, channel: str, access: Access) -> Entry | None:
        indexes = [[keys.journal_index(each, _raised_in(channel))] for each in await self._audiences(access)]
        return next(iter(await self._newest(indexes, Search(limit=1), access)), None)

    async def names(self, users: Collection[str]) -> Mapping[str, str]:
        found = await asyncio.gather(*map(self._name_of, users)) if self._name_of else users
        return dict(zip(users, found, strict=True))

    async def _audiences(self, access: Access) -> list[str]:
        known = map(str, await self._redis.smembers(keys.JOURNAL_AUDIENCES))
        return [audience for audience in known if _within(json.loads(audience), access)]

    async def _newest(self, groups: Sequence[Sequence[str]], search: Search, access: Access) -> list[Entry]:
        """The entries that are in every index of any one group."""
        since = search.since.timestamp() if search.since else "-inf"
        until = f"({search.until.timestamp()}" if search.until else "+inf"
        async with self._redis.pipeline() as pipeline:
            for indexes in groups:
                if len(indexes) > 1:
                    pipeline.zinterstore(keys.JOURNAL_MATCHES, list(indexes), "MAX")
                matches = keys.JOURNAL_MATCHES if len(indexes) > 1 else indexes[0]
                pipeline.zrevrangebyscore(matches, until, since, 0, search.limit, withscores=True)
                pipeline.delete(keys.JOURNAL_MATCHES)
            replies = await pipeline.execute()
        found = {(at, each) for reply in replies if isinstance(reply, list) for each, at in reply}
        return await self._entries([each for _, each in sorted(found, reverse=True)[: search.limit]], access)

    async def _entries(self, ids: list[str], access: Access) -> list[Entry]:
        stored = await self._redis.hmget(keys.JOURNAL, ids) if ids else []
        entries = [Entry.model_validate_json(each) for each in stored if each]
        return [entry for entry in entries if _within(entry.systems, access)]


def _terms_sought(words: str) -> list[str]:
    return sorted({term for word in words_sought(words) for term in word})[:MOST_TERMS_SOUGHT]


def _within(systems: Iterable[str], access: Access) -> bool:
    return all(map(access.allows_system, systems))


def _is_private(entry: Entry) -> bool:
    return entry.kind == "note" and is_dm(entry.channel)


def _audience(entry: Entry) -> str:
    return (
        entry.channel if _is_private(entry) else json.dumps(sorted(set(entry.systems)), separators=(",", ":"))
    )


def _places(entry: Entry) -> set[str]:
    """The sorted sets that list an entry."""
    terms = set() if entry.kind == "alert" else {_ALL, *terms_in(entry.searchable)}
    if entry.kind == "incident":
        terms |= {_raised_in(entry.channel), *map(_sign, entry.signs)}
    audience = _audience(entry)
    return {
        keys.journal_thread(entry.channel, entry.thread),
        *(keys.journal_index(audience, t) for t in terms),
    }


def _sign(sign: str) -> str:
    return f"sign={sign}"


def _raised_in(channel: str) -> str:
    return f"channel={channel}"
