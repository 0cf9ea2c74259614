import pytest

from bot.demo.shop.kafka import SimulatedKafka


@pytest.fixture
async def kafka():
    async with SimulatedKafka().serving() as simulated:
        simulated.add_topic("orders", messages=90_000)
        yield simulated
