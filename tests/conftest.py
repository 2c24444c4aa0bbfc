import os

# Two test processes share the cores; more threads than that only fight each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.lessons.contract", "tests.lessons.running")

settings.register_profile("course", derandomize=True, database=None, deadline=None, max_examples=40)
settings.load_profile("course")


def pytest_make_parametrize_id(val, argname):
    # The test processes must agree on names, and packed files hold the time they were made.
    return argname if isinstance(val, bytes) else None
