"""Players after a stalled page, a kernel restart and a server restart."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.lab import KERNEL_IDLE, Lab, Server, open_monitored_page
from tests.notebooks.running import ROOT

pytestmark = pytest.mark.browser

SETUP = "from tutorlib import *\nX = datasets.blobs(60)[0]"
EXPLORER = "explore(KMeans(3), {'Blobs': X}, start=-1)"
# Blocks the page while anywidget loads a module, for longer than its 2-second timeout.
STALL_MODULE_LOADING = """() => {
    const { createObjectURL } = URL;
    URL.createObjectURL = (blob) => {
        for (const end = performance.now() + 2500; performance.now() < end; );
        URL.createObjectURL = createObjectURL;
        return createObjectURL(blob);
    };
}"""


@pytest.fixture
def private_lab(browser, tmp_path):
    """A JupyterLab that the test may restart, in which the widget manager logs errors."""
    with Server(tmp_path) as server, open_monitored_page(browser, []) as page:
        yield Lab(server, page, [])


def increment_cluster_count(lab, player):
    cluster_count = player.seek(-1).handle_count  # one handle per centre
    player.controls.get_by_role("slider").press("ArrowRight")
    lab.wait_until_idle()
    assert player.handle_count == cluster_count + 1
    assert player.controls.get_by_role("textbox").input_value() == str(
        cluster_count + 1
    )


def assert_shows_still(page):
    page.wait_for_function(KERNEL_IDLE)
    expect(page.locator(".tutorlib-fallback img")).to_be_visible()
    expect(page.locator(".tutorlib-fallback img")).to_have_js_property(
        "naturalWidth", 1760
    )
    expect(page.get_by_text("Run the notebook up to this cell")).to_be_visible()
    expect(
        page.get_by_text(re.compile("Error displaying|Loading widget"))
    ).to_be_hidden()


def assert_disconnected(player):
    expect(player.root.get_by_role("status")).to_contain_text("run the notebook")
    expect(player.controls.get_by_role("slider")).to_be_disabled()
    assert player.root.locator(".tutorlib-handle, [data-hint]").count() == 0
    player.root.press("Home")
    picture = player.read_canvas()
    player.root.press("ArrowRight")
    assert player.step == 1 and player.read_canvas() != picture


def test_a_player_created_while_the_page_is_stalled_responds(lab):
    lab.page.evaluate(STALL_MODULE_LOADING)
    increment_cluster_count(lab, lab.run_cells(SETUP, EXPLORER).find_player())
    assert any("Failed to initialize model" in error for error in lab.errors)
    lab.errors[:] = [e for e in lab.errors if "Failed to initialize model" not in e]


def test_every_player_of_a_lesson_responds_after_run_all_under_cpu_throttling(lab):
    cells = nbformat.read(ROOT / "notebooks/04_hierarchical.ipynb", as_version=4).cells
    player_count = sum(
        bool(re.search(r"^(play|explore)\(", c.source, re.M)) for c in cells
    )
    devtools = lab.page.context.new_cdp_session(lab.page)
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
    try:
        lab.run_cells(*cells)
    finally:
        devtools.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    assert player_count >= 4
    for index in range(player_count):
        player = lab.find_player(index)
        player.root.press("End")
        assert player.step == player.steps - 1
        assert player.drag_handle(dy=40).run_number > 0  # the cut
        for control in player.controls.locator("> *").all():
            picture = player.read_canvas()
            assert player.change_control(control).read_canvas() != picture
    lab.errors[:] = [e for e in lab.errors if "Failed to initialize model" not in e]


def test_reload_kernel_restart_shutdown_and_server_restart(private_lab, tmp_path):
    lab, page = private_lab.run_cells(SETUP, EXPLORER), private_lab.page
    increment_cluster_count(lab, lab.find_player())
    expect(page.locator(".tutorlib-fallback")).to_be_hidden()
    lab.execute_command("docmanager:save")
    path = page.evaluate("jupyterapp.shell.currentWidget.context.path")

    lab.open_file(path)  # the kernel is still running
    increment_cluster_count(lab, lab.find_player())

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    assert_disconnected(lab.find_player())
    lab.open_file(path)
    page.get_by_text("model not found").wait_for(state="attached")
    assert_shows_still(page)

    lab.execute_command("notebook:run-all-cells")
    increment_cluster_count(lab, lab.find_player())
    lab.execute_command("docmanager:save")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    assert_disconnected(lab.find_player())

    lab.server.stop()
    with Server(tmp_path) as lab.server:
        lab.open_file(path)
        page.get_by_text("model not found").wait_for(state="attached")
        assert_shows_still(page)

        untrusted = nbformat.read(lab.server.root / path, as_version=4)
        untrusted.cells[0].source += "\n"  # invalidates the signature
        nbformat.write(untrusted, lab.server.root / "untrusted.ipynb")
        lab.open_file("untrusted.ipynb")
        assert_shows_still(page)
