import asyncio

import pytest
import redis.asyncio

from bot.cli.checks import redis as checks
from bot.cli.checks.report import Check
from bot.store import keys
from tests.programs import free_port, need, running


async def found(url):
    environment = {"REDIS_URL": url}
    results = [await Check("Redis", check(environment)).run() for check in (checks.reachable, checks.server)]
    return "\n".join(f"{line.mark} {line.text} {line.below}" for lines in results for line in lines)


async def test_a_careless_redis_has_each_fault_named_past_a_newer_format(real_redis):
    async with redis.asyncio.from_url(real_redis) as client:
        for name, value in {"appendonly": "no", "maxmemory-policy": "allkeys-lru"}.items():
            await client.config_set(name, value)
        assert "⚠ it will evict keys" in await found(real_redis)

        await client.config_set("maxmemory", "1gb")
        await client.set(keys.STAMP, keys.FORMAT + 1)
        await client.execute_command("ACL", "SETUSER", "handrail", "on", ">its-password", "~*", "+@all")
        said = await found(real_redis.replace("//", "//handrail:its-password@"))

    for words in ("a newer Handrail", "⚠ it needs no password", "would lose everything", "✗ when full"):
        assert words in said
    assert "another password" in await found(real_redis.replace("//", "//handrail:wrong@"))


async def test_a_redis_that_hides_its_settings_is_no_failure(real_redis):
    async with redis.asyncio.from_url(real_redis) as client:
        await client.config_set("appendonly", "no")
        await client.execute_command("ACL", "SETUSER", "default", "-config")
        without_config = await found(real_redis)
        await client.execute_command("ACL", "SETUSER", "default", "-info")
        without_either = await found(real_redis)

    assert "⚠ cannot tell whether it persists" in without_config
    assert "✓ it evicts no keys" in without_config
    assert without_either.count("cannot tell") == 3
    assert "✗" not in without_config + without_either


@pytest.mark.parametrize(("version", "mark"), [("6.0.16", "✗"), ("6.2.0", "✓"), ("10.0.1", "✓")])
def test_versions_are_compared_as_numbers(version, mark):
    assert [line.mark for line in checks._kind({"redis_version": version})] == [mark]


async def test_a_cluster_is_refused(tmp_path):
    port = free_port()
    options = ["--bind", "127.0.0.1", "--port", port, "--dir", tmp_path]
    options += ["--cluster-enabled", "yes", "--cluster-port", free_port()]
    with running([need("redis-server"), *options], tmp_path / "redis.log") as process:
        while "version" not in (said := await found(f"redis://127.0.0.1:{port}")):
            assert process.poll() is None
            await asyncio.sleep(0.05)

    assert "✗ it is a Redis Cluster" in said
