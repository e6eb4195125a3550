"""One Chromium and one JupyterLab for all browser tests. A console error fails a test."""

import os

import pytest

from tests.browser.lab import (
    Lab,
    Server,
    launch_chromium,
    open_monitored_page,
)
from tutorlib.course.overflow import find_browser


@pytest.fixture(scope="session")
def browser():
    if not find_browser():
        report = pytest.fail if os.environ.get("CI") else pytest.skip
        report("No Chromium on PATH: install it to run the browser tests.")
    with launch_chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """A blank page, for HTML that needs no kernel."""
    errors = []
    with open_monitored_page(browser, errors) as page:
        yield page
    assert not errors


@pytest.fixture(scope="session")
def shared_lab(browser, tmp_path_factory):
    errors = []
    with (
        Server(tmp_path_factory.mktemp("lab")) as server,
        open_monitored_page(browser, errors) as page,
    ):
        yield Lab(server, page, errors)


@pytest.fixture
def lab(shared_lab):
    """JupyterLab: `lab.run_cells(*cells)`, then `lab.find_player(index)`."""
    shared_lab.errors.clear()
    yield shared_lab
    assert not shared_lab.errors
