import contextlib

import pytest

from agents.ops.systems.elasticsearch import ELASTICSEARCH
from bot.demo.shop.elasticsearch import SimulatedElasticsearch


@contextlib.asynccontextmanager
async def connected(**settings):
    connection = ELASTICSEARCH.connect("search", ELASTICSEARCH.settings(**settings))
    try:
        yield connection
    finally:
        await connection.close()


@pytest.fixture
async def simulated():
    async with SimulatedElasticsearch().serving() as server:
        yield server


@pytest.fixture
async def cluster(simulated):
    async with connected(**simulated.settings) as connection:
        yield connection
