import functools
import gc
import os
import shutil
from importlib.metadata import entry_points
from unittest import mock

import pytest
from hypothesis import settings

from bot.store.embedded import embedded_url
from tests.redis_server import redis_server
from tests.scripted_model import ScriptedModel
from tests.team import Team, workspace

pytest_plugins = ["tests.clusters"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Spares the garbage collector from walking all that has been imported, again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("HANDRAIL_TEST_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"A skip is a failure here. {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session", autouse=True)
def backends_found_once():
    """pydocket reads every installed package's metadata for each pool that it opens."""
    with mock.patch("docket._redis_backends.entry_points", functools.cache(entry_points)):
        yield


@pytest.fixture
def real_redis(tmp_path):
    with redis_server(tmp_path) as url:
        yield url


@pytest.fixture
def redis_url(request):
    """Real where Redis is installed, and embedded elsewhere."""
    return request.getfixturevalue("real_redis") if shutil.which("redis-server") else embedded_url()


@pytest.fixture
async def model():
    async with ScriptedModel().serving() as scripted:
        yield scripted


@pytest.fixture
async def slack():
    async with workspace().serving() as stand_in:
        yield stand_in


@pytest.fixture
async def team(slack, model, redis_url, tmp_path):
    team = Team(slack, redis_url, tmp_path)
    yield team
    await team.stop()
    # Tests cause these two on purpose. Any other means that Handrail sent something that Slack refuses.
    assert [call for call in slack.refusals if call.error not in ("not_in_channel", "invalid_auth")] == []
