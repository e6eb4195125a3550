import pytest

from tests.course.factories import create_course
from tutorlib.course import start


@pytest.fixture
def course(tmp_path):
    return create_course(tmp_path / "instructor")


@pytest.fixture
def launches(monkeypatch):
    """The arguments of each launch of JupyterLab, which test_wheel.py runs for real."""
    calls = []
    monkeypatch.setattr(start, "launch_jupyterlab", lambda *args: calls.append(args))
    return calls
