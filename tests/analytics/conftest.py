import asyncio

import pytest

from agents.analytics.sample import open_sample
from agents.analytics.tools import execute


@pytest.fixture(scope="session")
def library():
    sample = open_sample()
    yield sample
    asyncio.run(sample.warehouse.close())


@pytest.fixture
def rows(library):
    async def run(sql, **parameters):
        return [list(row) for row in (await execute(library, sql, parameters)).shown.rows]

    return run
