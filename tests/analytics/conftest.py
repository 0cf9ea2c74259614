import pytest

from agents.analytics.tools import execute
from tests.sample import shared_sample


@pytest.fixture(scope="session")
def library():
    return shared_sample()


@pytest.fixture
def rows(library):
    async def run(sql, **parameters):
        return [list(row) for row in (await execute(library, sql, parameters)).shown.rows]

    return run
