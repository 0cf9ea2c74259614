"""How far the tests go: briefly by default, so that they take minutes, and in full in CI."""

import os

import pytest

FULL = bool(os.environ.get("HANDRAIL_TEST_NO_SKIPS"))
in_full = pytest.mark.skipif(not FULL, reason="slow: HANDRAIL_TEST_NO_SKIPS=1 runs it")


def examples(*, quick, full):
    return full if FULL else quick
