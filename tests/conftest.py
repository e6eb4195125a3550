import os
import sys

import pytest

# Tests run side by side, and BLAS threads that wait for a busy core slow all of them.
os.environ.setdefault("OMP_NUM_THREADS", "1")

pytest_plugins = ["tests.notebooks.running"]

collected_checks = {}


def pytest_collection_finish():
    modules = sys.modules.items()
    collected_checks.update(
        {n: m for n, m in modules if n.startswith("tutorlib_checks")}
    )


@pytest.fixture(autouse=True, scope="module")
def restore_course():
    """Undo what grading in this process did: it sets the root and reloads the checks."""
    from tutorlib.paths import set_course_root

    yield
    set_course_root(None)
    sys.modules.update(collected_checks)
    if course_checks := sys.modules.get("tutorlib.classroom.sandbox.course_checks"):
        course_checks._loaded = None
