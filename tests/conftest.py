import functools
import gc
import shutil
from importlib.metadata import entry_points
from unittest import mock

import httpcore2
import pytest
from hypothesis import settings

from bot.store.embedded import embedded_url
from tests.effort import FULL, examples
from tests.redis_server import redis_server
from tests.scripted_model import ScriptedModel

pytest_plugins = ["tests.clusters"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=examples(quick=40, full=100)
)
settings.load_profile("seeded")


def pytest_configure():
    gc.set_threshold(50_000)


def pytest_collection_finish():
    """Spares the garbage collector from walking all that has been imported, again and again."""
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and FULL:
        report.outcome = "failed"
        report.longrepr = f"A skip is a failure here. {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session", autouse=True)
def read_once():
    """Each of pydocket's pools reads every package's metadata, and each HTTP client the CA bundle."""
    with (
        mock.patch("docket._redis_backends.entry_points", functools.cache(entry_points)),
        mock.patch("httpcore2.default_ssl_context", functools.cache(httpcore2.default_ssl_context)),
    ):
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
    from tests.team import workspace  # late, so that the process that only hands out tests never loads ADK

    async with workspace().serving() as stand_in:
        yield stand_in


@pytest.fixture
async def team(slack, model, redis_url, tmp_path):
    from tests.team import Team

    team = Team(slack, redis_url, tmp_path)
    yield team
    await team.stop()
    # Tests cause these two on purpose. Any other means that Handrail sent something that Slack refuses.
    assert [call for call in slack.refusals if call.error not in ("not_in_channel", "invalid_auth")] == []
