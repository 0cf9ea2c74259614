"""How far the random tests search: briefly by default, and in full where nothing may be skipped."""

import os

FULL = bool(os.environ.get("HANDRAIL_TEST_NO_SKIPS"))


def examples(*, quick, full):
    return full if FULL else quick
