"""Stops a worker at each of its outside calls in turn, where the state machine picks some at random."""

import pytest

from tests.changes.machine_faults import Life, Point
from tests.changes.machine_world import open_world
from tests.team import OPERATOR


async def approved_restart(world):
    await world.work(await world.ask("restart", "app"))
    return await world.click(OPERATOR, world.cards[0], "Approve")


async def at_every_call(cluster, redis_url, after, history):
    """Plays `history` once for each outside call of the worker that it stops. Returns the endings."""
    endings = set()
    await cluster.deploy("app", "app:1", replicas=1)
    for nth in range(100):
        async with open_world(cluster, redis_url) as world:
            life = await history(world, Point("any", nth, after))
            await world.run_out()
            endings.update(map(world.state, world.cards))
        if not life.reached:
            return endings
    pytest.fail("The worker never stops making calls.")


@pytest.mark.parametrize("after", [False, True], ids=["before", "after"])
class TestAtEveryOutsideCall:
    async def test_a_crash_never_repeats_or_hides_a_write(self, simulated_cluster, redis_url, after):
        async def history(world, point):
            await world.work(await approved_restart(world), life := Life(point))
            return life

        assert await at_every_call(simulated_cluster, redis_url, after, history) == {"applied", "unknown"}

    async def test_a_stalled_worker_leaves_the_card_true(self, simulated_cluster, redis_url, after):
        async def history(world, point):
            async def take_over():
                for wait in (0, 601, 0):
                    world.wait(wait)
                    await world.work(lane)

            lane = await approved_restart(world)
            await world.work(lane, life := Life(point, take_over))
            return life

        assert "applied" in await at_every_call(simulated_cluster, redis_url, after, history)

    async def test_a_card_posted_for_a_dead_turn_still_closes(self, simulated_cluster, redis_url, after):
        async def history(world, point):
            await world.work(await world.ask("restart", "app"), Life(Point("slack", 1, after=False)))
            await world.forget_requests()
            world.wait(61)
            [lane] = await world.due()
            await world.work(lane, life := Life(point))
            for card in world.cards:
                await world.work(await world.click(OPERATOR, card, "Deny"))
            return life

        assert "denied" in await at_every_call(simulated_cluster, redis_url, after, history)
