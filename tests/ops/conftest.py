import pytest

from bot.demo.shop.docker import SimulatedDocker
from bot.demo.shop.elasticsearch import SimulatedElasticsearch


@pytest.fixture
async def docker(team):
    async with SimulatedDocker().serving() as engine:
        engine.run("web")
        team.settings.setdefault("systems", {})["docker"] = engine.settings
        yield engine


@pytest.fixture
async def search(team):
    async with SimulatedElasticsearch().serving() as cluster:
        cluster.create("orders")
        team.settings.setdefault("systems", {})["elasticsearch"] = cluster.settings
        yield cluster
