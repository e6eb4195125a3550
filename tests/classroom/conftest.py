import os
import sys

import pytest

from tests.classroom.factories import Classroom


@pytest.fixture(scope="session")
def confinement():
    from tutorlib.classroom.sandbox.confinement import require_confinement
    from tutorlib.errors import UserError

    try:
        require_confinement([])
    except UserError as cause:
        must_run = os.environ.get("CI") and sys.platform == "linux"
        (pytest.fail if must_run else pytest.skip)(str(cause))


@pytest.fixture
def classroom(tmp_path, confinement):
    return Classroom(tmp_path / "course")
