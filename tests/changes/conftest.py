import pytest


@pytest.fixture
async def shop(team, simulated_cluster):
    """A cluster that the team's settings name, where checkout has two replicas of its second revision."""
    return await stocked(team, simulated_cluster)


@pytest.fixture
async def any_shop(team, cluster):
    """The same, once simulated and once on the real API server."""
    return await stocked(team, cluster)


async def stocked(team, cluster):
    await cluster.deploy("checkout", "checkout:1")
    await cluster.deploy("checkout", "checkout:2")
    team.settings["systems"] = {"prod": {"kind": "kubernetes", **cluster.settings}}
    return cluster
