"""Redis, Slack's messages and a simulated cluster as one readable file, and back.

Nothing is edited on the way: a plan is hashed with its time and its target's uid. So the cluster is kept
too, and whoever loads a dump sets the clock back to `at`.
"""

from datetime import UTC, datetime
from pathlib import Path

import yaml
from redis.asyncio import Redis

from bot.demo.workspace import Message
from bot.demo.workspace.responses import Origin

FOLDER = Path(__file__).parent
SLACKS_URL = "https://slack.invalid"
MESSAGE_FIELDS = ("channel", "ts", "user", "text", "blocks", "thread_ts", "parent_user", "metadata")
RESOURCES = ("namespaces", "roles", "rolebindings", "deployments", "replicasets", "pods")


def path_of(name):
    return FOLDER / f"{name}.yml"


async def write(name, team, simulation, cluster):
    messages = [m for m in team.slack.history.messages.values() if not m.only_for]
    dump = {
        "at": datetime.now(UTC),
        "namespace": cluster.namespace,
        "redis": await read_redis(team.redis_url),
        "slack": [
            {field: getattr(m, field) for field in MESSAGE_FIELDS if getattr(m, field)} for m in messages
        ],
        "response_urls": {key: [o.user, o.channel, o.clicked] for key, o in _origins(team.slack).items()},
        "cluster": {resource: simulation.store.items(resource) for resource in RESOURCES},
    }
    text = yaml.safe_dump(dump, allow_unicode=True, sort_keys=False, width=2**30, default_flow_style=None)
    with path_of(name).open("x", encoding="utf-8") as file:
        file.write("# Written by tests/stored/record.py. Never edit or replace it.\n")
        file.write(text.replace(team.slack.url, SLACKS_URL))


def read(name, slack):
    text = path_of(name).read_text(encoding="utf-8").replace(SLACKS_URL, slack.url)
    return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


async def load(dump, team, simulation):
    await _write_redis(team.redis_url, dump["redis"])
    for fields in dump["slack"]:
        message = team.slack.history.messages[fields["ts"]] = Message(**{"text": ""} | fields)
        message.record_version(unfurl=False)
    _origins(team.slack).update({key: Origin(*origin) for key, origin in dump["response_urls"].items()})
    for resource, items in dump["cluster"].items():
        for item in items:
            simulation.store._put(resource, item)


def _origins(slack):
    return slack._responses._origins


async def read_redis(url):
    """Each key's type, value and seconds left. A stream's consumer groups are left out."""
    async with Redis.from_url(url, encoding_errors="surrogateescape", decode_responses=True) as redis:
        return {key: held for key in sorted(await redis.keys()) if (held := await _read_key(redis, key))}


async def _read_key(redis, key):
    match kind := await redis.type(key):
        case "none":
            return None  # It has just expired.
        case "string":
            value = await redis.get(key)
        case "list":
            value = await redis.lrange(key, 0, -1)
        case "set":
            value = sorted(await redis.smembers(key))
        case "hash":
            value = await redis.hgetall(key)
        case "zset":
            value = dict(await redis.zrange(key, 0, -1, withscores=True))
        case "stream":
            value = dict(await redis.xrange(key))
    value = _each_text(value, _bytes_unless_text)
    return {"type": kind, "value": value} | ({"seconds": left} if (left := await redis.ttl(key)) >= 0 else {})


def _bytes_unless_text(text):
    raw = text.encode(errors="surrogateescape")
    return text if raw == text.encode(errors="replace") else raw


def _each_text(value, change):
    if isinstance(value, dict):
        return {key: _each_text(each, change) for key, each in value.items()}
    return change(value) if isinstance(value, str) else value


async def _write_redis(url, stored):
    async with Redis.from_url(url) as redis, redis.pipeline() as pipeline:
        for key, held in stored.items():
            value = held["value"]
            match held["type"]:
                case "string":
                    pipeline.set(key, value)
                case "list":
                    pipeline.rpush(key, *value)
                case "set":
                    pipeline.sadd(key, *value)
                case "hash":
                    pipeline.hset(key, mapping=value)
                case "zset":
                    pipeline.zadd(key, value)
                case "stream":
                    for entry_id, fields in value.items():
                        pipeline.xadd(key, fields, entry_id)
            if "seconds" in held:
                pipeline.expire(key, held["seconds"] + 1)
        await pipeline.execute()
