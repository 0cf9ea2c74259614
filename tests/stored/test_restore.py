"""The backup and the restore in docs/deploying.md, on a real Redis."""

import asyncio
import contextlib
import shutil
import subprocess
import time
from unittest import mock

import pytest
from redis import Redis

from bot.demo.shop.docker import SimulatedDocker
from bot.demo.shop.surroundings import Surroundings
from tests.effort import in_full
from tests.programs import free_port, need, running
from tests.redis_server import redis_server
from tests.team import ADMIN, OPERATOR

pytestmark = pytest.mark.usefixtures("real_redis")


def back_up(url, path):
    with Redis.from_url(url) as redis:
        redis.config_set("repl-diskless-sync-delay", 0)  # or it waits 5 s for other replicas
    subprocess.run([need("redis-cli"), "-u", url, "--rdb", path], check=True, capture_output=True, timeout=60)


@contextlib.contextmanager
def restored(backup, folder):
    """A Redis with `appendonly yes` ignores dump.rdb, so it is first started without."""
    folder.mkdir()
    shutil.copy(backup, folder / "dump.rdb")
    port = free_port()
    options = ["--bind", "127.0.0.1", "--port", port, "--dir", folder, "--appendonly", "no"]
    with running([need("redis-server"), *options], folder / "first.log"), Redis("127.0.0.1", port) as redis:
        redis.config_set("appendonly", "yes")
        while (state := redis.info("persistence"))["aof_rewrite_in_progress"] or state[
            "aof_rewrite_scheduled"
        ]:
            time.sleep(0.02)
    with redis_server(folder) as url:
        yield url


async def approved_in_the_backup_and_applied_since(team, command, backup):
    """The worst case: the backup holds the click, so after a restore nobody has to click again."""
    await team.start()
    thread = await team.command(command)
    card = await thread.card()
    await team.stop()
    with mock.patch("bot.work.jobs._work", lambda _, stop: stop.wait()):
        await team.start()
        await team.slack.click(OPERATOR, card, "Approve")
        await team.stop()
    await asyncio.to_thread(back_up, team.redis_url, backup)
    await team.start()
    await thread.shows(" after ")
    return thread, card


async def restore_and_let_it_run(team, backup, card):
    """Gives the audit log as it then is."""
    await team.stop()
    shown = len(card.versions)
    with restored(backup, team.folder / "restored") as team.redis_url:
        await team.start()
        await team.slack.wait_for(lambda: len(card.versions) > shown and "applying" not in card.readable)
        log = (await team.private("/handrail audit", ADMIN)).readable
        await team.stop()
    return log


async def test_a_restore_does_not_repeat_a_change_even_one_since_reverted(team, simulated_cluster, tmp_path):
    await simulated_cluster.deploy("checkout", "checkout:1")
    team.settings["systems"] = {"prod": {"kind": "kubernetes", **simulated_cluster.settings}}
    _, card = await approved_in_the_backup_and_applied_since(
        team, "/ops scale checkout 3", tmp_path / "b.rdb"
    )
    await simulated_cluster.scale("checkout", 2)

    log = await restore_and_let_it_run(team, tmp_path / "b.rdb", card)

    assert "Not applied: this plan was already written to checkout" in card.readable
    assert len(await simulated_cluster.writes()) == 1
    assert ("proposed" in log, "stale" in log, "applied" in log) == (True, True, False)


@in_full
async def test_a_restore_does_not_restart_a_container_again(team, tmp_path):
    async with SimulatedDocker().serving() as docker:
        container = docker.run("mailer")
        team.settings["systems"] = {"docker": docker.settings}
        _, card = await approved_in_the_backup_and_applied_since(
            team, "/ops restart container mailer", tmp_path / "b.rdb"
        )
        started = container.started

        await restore_and_let_it_run(team, tmp_path / "b.rdb", card)

    assert "Not applied" in card.readable
    assert container.started == started


@in_full
@pytest.mark.parametrize("undone", [False, True])
async def test_a_restore_does_not_make_a_silence_again(team, tmp_path, undone):
    async with Surroundings().alertmanager.serving() as manager:
        team.settings["systems"] = {"alertmanager": manager.settings}
        thread, card = await approved_in_the_backup_and_applied_since(
            team, "/ops silence CheckoutErrorRate for 2h", tmp_path / "b.rdb"
        )
        if undone:
            await team.slack.click(OPERATOR, card, "Undo")
            await team.slack.click(OPERATOR, await thread.card(2), "Approve")
            await thread.shows("ended after")

        await restore_and_let_it_run(team, tmp_path / "b.rdb", card)

    assert manager.writes.count("POST") == 1
