"""Approvals. Each write is one atomic compare-and-set, together with its audit entry."""

from collections.abc import Callable
from datetime import datetime

from redis.asyncio import Redis

from bot.approval import Approval
from bot.store import keys
from bot.store.audit import Entry
from bot.store.queue import take_due

# Every write also makes the approval due, so work that a crash cuts off is always picked up again.
_SAVE = """
local approval, waiting, due, audit, target = KEYS[1], KEYS[2], KEYS[3], KEYS[4], KEYS[5]
local id, version, json, state, created, seconds, entry = unpack(ARGV)
if (redis.call('HGET', approval, 'version') or '0') ~= version then return 0 end
local holder = redis.call('GET', target)
if state == 'applying' then
  if holder and holder ~= id then return 0 end
  redis.call('SET', target, id, 'EX', seconds)
elseif holder == id then
  redis.call('DEL', target)
end
redis.call('HINCRBY', approval, 'version', 1)
redis.call('HSET', approval, 'json', json)
redis.call('EXPIRE', approval, seconds)
if state == 'pending' then redis.call('ZADD', waiting, created, id) else redis.call('ZREM', waiting, id) end
redis.call('ZADD', due, 0, id)
if entry ~= '' then redis.call('XADD', audit, '*', 'entry', entry) end
return 1
"""

_REST = """
if (redis.call('HGET', KEYS[1], 'version') or '0') ~= ARGV[2] then return end
if ARGV[3] == '' then return redis.call('ZREM', KEYS[2], ARGV[1]) end
redis.call('ZADD', KEYS[2], ARGV[3], ARGV[1])
"""


class Conflict(Exception):
    """The approval has been written since it was read, or its target is taken. Nothing was stored."""


class Ledger:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._save, self._rest = redis.register_script(_SAVE), redis.register_script(_REST)

    async def get(self, approval_id: str) -> Approval | None:
        stored = await self._redis.hget(keys.approval(approval_id), "json")
        return Approval.model_validate_json(stored) if stored else None

    async def waiting(self) -> list[Approval]:
        """The pending approvals, oldest first."""
        async with self._redis.pipeline() as pipeline:
            for approval_id in await self._redis.zrange(keys.WAITING, 0, -1):
                pipeline.hget(keys.approval(str(approval_id)), "json")
            approvals = [
                Approval.model_validate_json(stored) for stored in await pipeline.execute() if stored
            ]
        return [approval for approval in approvals if approval.state == "pending"]

    async def count_waiting(self) -> int:
        return await self._redis.zcard(keys.WAITING)

    async def save(self, approval: Approval, entry: Entry | None = None) -> Approval:
        """Store a changed copy of what was read. Moving to `applying` also takes the target."""
        saved, plan = approval.but(version=approval.version + 1), approval.plan
        stored = await self._save(
            [
                keys.approval(saved.id),
                keys.WAITING,
                keys.DUE,
                keys.AUDIT,
                keys.target(plan.system, plan.target),
            ],
            [
                saved.id,
                approval.version,
                saved.model_dump_json(),
                saved.state,
                saved.created_at.timestamp(),
                int(keys.APPROVAL_FOR.total_seconds()),
                entry.model_dump_json() if entry else "",
            ],
        )
        if not stored:
            raise Conflict(saved.id)
        return saved

    async def amend(
        self, approval: Approval, change: Callable[[Approval], Approval | None], entry: Entry | None = None
    ) -> Approval:
        """Save a change to the newest version. `change` returns None when it no longer applies."""
        while changed := change(approval):
            try:
                return await self.save(changed, entry)
            except Conflict:
                newest = await self.get(approval.id)
                if newest is None or newest.version == approval.version:
                    raise
                approval = newest
        return approval

    async def rest(self, approval_id: str, version: int, until: datetime | None) -> None:
        """Say when the approval next needs a look, unless it has been written since that version."""
        when = until.timestamp() if until else ""
        await self._rest([keys.approval(approval_id), keys.DUE], [approval_id, version, when])

    async def due(self, now: datetime) -> list[str]:
        """Each comes due again shortly, until it is put to rest."""
        return await take_due(self._redis, keys.DUE, now)
