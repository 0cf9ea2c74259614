import contextlib

import pytest

from agents.ops.systems.docker import DOCKER
from bot.demo.shop.docker import SimulatedDocker


@contextlib.asynccontextmanager
async def connected(**settings):
    engine = DOCKER.connect("docker", DOCKER.settings(**settings))
    try:
        yield engine
    finally:
        await engine.close()


@pytest.fixture
async def docker():
    async with SimulatedDocker().serving() as simulated:
        yield simulated


@pytest.fixture
async def engine(docker):
    async with connected(**docker.settings) as connection:
        yield connection
