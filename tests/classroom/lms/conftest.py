import pytest

from tests.classroom.lms.harness import Intake


@pytest.fixture
def intake(tmp_path):
    return Intake(tmp_path / "course")
