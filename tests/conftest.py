import os

import pytest
from hypothesis import settings

pytest_plugins = ["tests.clusters"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("HANDRAIL_TEST_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"A skip is a failure here. {report.longrepr[2]}"
    return report
