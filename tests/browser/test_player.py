"""The player itself, K-Means, K-Means++ and the playground, in real JupyterLab."""

from ast import literal_eval
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.player import get_page_position

pytestmark = pytest.mark.browser

SETUP = """
from tutorlib import KMeans, datasets, explore, play
X = datasets.blobs()[0]
"""
LLOYD = SETUP + "play(KMeans(3, init=[[-4, 4], [-3, 0], [4, -4]]), X)"
# Each run waits for a file, so that a test decides how long the kernel stays busy.
GATED = """
import time, pathlib
gate, runs = pathlib.Path("gate"), []
gate.touch()
class Gated(KMeans):
    def steps(self, X):
        runs.append(self.n_clusters)
        while not gate.exists():
            time.sleep(0.01)
        return super().steps(X)
"""
READ_CORNER_PIXEL = (
    "(canvas) => [...canvas.getContext('2d').getImageData(0, 0, 1, 1).data]"
)


@contextmanager
def block_kernel(lab):
    (lab.server.root / "gate").unlink()
    try:
        yield
    finally:
        (lab.server.root / "gate").touch()
    lab.wait_until_idle()


def test_mouse_and_keys_step_without_kernel_messages(lab):
    player, keys = lab.run_cells(LLOYD).find_player(), lab.page.keyboard
    first = player.read_canvas()
    with lab.record_sent_messages() as sent:
        assert "nearest_center" in player.highlighted
        player.root.get_by_label("Step forward").click()
        assert player.step == 1 and player.read_canvas() != first
        assert "mean" in player.caption
        assert "cluster_means" in player.highlighted
        keys.press("ArrowRight")
        assert player.step == 2 and "SSE" in player.caption
        assert "Cluster 0" in player.legend
        keys.press("ArrowLeft")
        player.root.get_by_label("Step back").click()
        assert player.step == 0 and player.read_canvas() == first
        keys.press("End")
        assert player.step == player.steps - 1
        player.root.get_by_label("Step", exact=True).click()  # the scrubber's middle
        assert 0 < player.step < player.steps - 1
        player.root.get_by_label("Step back").press("Home")
        player.root.get_by_label("Step forward").press("Enter")
        assert player.step == 1
        player.root.press("Home")
        keys.press(" ")
        expect(player.root).not_to_have_attribute("data-step", "0")
        player.root.get_by_label("Pause").click()
        expect(player.root.get_by_label("Play", exact=True)).to_be_visible()
    assert sent == []
    with lab.record_sent_messages() as sent:
        player.drag_handle(0, 30, 0)
    assert "comm_msg" in sent  # so the assertion above can fail


def test_the_init_menu_shows_a_drag_and_can_undo_it(lab):
    code = "import tutorlib as t\nt.explore(t.KMeans, start=-1)"
    player = lab.run_cells(code).find_player()
    menu = player.root.get_by_role("combobox", name="Initialisation")
    expected = player.caption
    player.drag_handle(0, -60, 25)
    assert menu.input_value() == "Dragged"
    menu.select_option("K-Means++")
    lab.wait_until_idle()
    assert player.seek(-1).caption == expected and "Dragged" not in menu.inner_text()


def test_a_dragged_center_restarts_the_run_from_there(lab):
    player = lab.run_cells(LLOYD).find_player()
    handle = player.root.locator(".tutorlib-handle").first
    end = player.seek(-1).read_canvas()
    x, y = get_page_position(handle, 0.5, 0.5)
    player.drag_handle(0, -60, 25)
    assert player.step == 0 and player.read_canvas() != end
    assert get_page_position(handle, 0.5, 0.5) == pytest.approx((x - 60, y + 25), abs=2)
    handle.focus()
    lab.page.keyboard.press("ArrowUp")
    lab.wait_until_idle()
    assert get_page_position(handle, 0.5, 0.5) == pytest.approx((x - 60, y + 15), abs=2)
    assert player.steps > 2


def test_redraw_draws_other_seeds(lab):
    player = lab.run_cells(SETUP + "explore('k-means++', start=2)").find_player()
    before = player.read_canvas()
    player.controls.get_by_role("button").click()
    lab.wait_until_idle()
    assert player.step == 2 and player.read_canvas() != before
    step_count = player.steps
    player.controls.get_by_role("slider").press("ArrowRight")
    lab.wait_until_idle()
    assert player.steps > step_count


def test_explore_changes_k_seeding_and_data_and_recovers_from_an_error(lab):
    code = "explore(KMeans, {'Blobs': X, 'Four points': X[:4]}, start=-1)"
    player = lab.run_cells(SETUP + code).find_player()
    box = player.root.bounding_box()
    expect(player.controls.get_by_role("slider", name="Clusters k")).to_be_visible()
    assert player.set_control("Clusters k", 5).handle_count == 5
    picture = player.seek(0).read_canvas()
    player.controls.get_by_role("combobox").last.press("ArrowDown")  # random seeding
    lab.wait_until_idle()
    assert player.seek(0).read_canvas() != picture
    assert "n_clusters" in player.set_control("Data", "Four points").error
    expect(player.root.get_by_role("alert")).to_be_visible()
    assert player.set_control("Clusters k", 2).error == ""
    assert "Cluster 1" in player.legend and "Cluster 2" not in player.legend
    assert player.root.bounding_box() == box


def test_fast_moves_of_a_slider_or_a_handle_do_not_queue(lab):
    player = lab.run_cells(
        SETUP + GATED + "explore(Gated(2), X, start=-1)"
    ).find_player()
    mouse, track = lab.page.mouse, player.controls.get_by_role("slider")
    mouse.move(*get_page_position(track, 0.5, 0.5))
    with block_kernel(lab):
        mouse.down()
        for fraction in (1, 0, 1):  # through some 25 values
            mouse.move(*get_page_position(track, fraction, 0.5), steps=9)
        mouse.up()
        expect(player.root.get_by_text("Waiting for the kernel")).to_be_visible()
    runs = literal_eval(lab.evaluate("runs[1:]"))
    assert len(runs) <= 3 and runs[-1] == 10
    assert player.handle_count == 10

    x, y = get_page_position(player.root.locator(".tutorlib-handle").last, 0.5, 0.5)
    mouse.move(x, y)
    lab.evaluate("runs.clear()")
    with block_kernel(lab):
        mouse.down()
        mouse.move(x + 40, y, steps=20)
        mouse.up()
    assert lab.evaluate("len(runs)") == "2"


def test_the_playground_returns_the_drawn_points(lab):
    player = lab.run_cells(
        SETUP + "drawing = explore('playground')\ndrawing"
    ).find_player()
    canvas = player.root.locator("canvas").bounding_box()
    assert lab.evaluate("drawing.X.shape") == "(0, 2)"
    player.draw_path((0.08, 0.15), (0.08, 0.4)).draw_path((0.25, 0.15), (0.25, 0.4))
    xs = literal_eval(lab.evaluate("drawing.X[:, 0].tolist()"))
    assert len(xs) > 30 and xs[0] < 5 < xs[-1]
    assert f"{len(xs)}" in player.caption and "Cluster 1" in player.legend
    assert player.root.locator("canvas").bounding_box() == pytest.approx(
        canvas, abs=0.5
    )
    assert "Cluster 3" in player.set_control("Clusters k", 4).legend
    player.set_control("Clear")
    assert lab.evaluate("drawing.X.shape") == "(0, 2)"


def test_the_picture_follows_the_theme_and_the_screen(lab):
    player = lab.run_cells(LLOYD).find_player()
    canvas, light = player.root.locator("canvas"), player.read_canvas()
    with lab.use_theme("JupyterLab Dark"):
        expect(player.root).to_have_attribute("data-theme", "dark")
        assert canvas.evaluate(READ_CORNER_PIXEL) == [0x16, 0x19, 0x1F, 255]
    assert player.read_canvas() == light

    width = canvas.evaluate("(canvas) => canvas.clientWidth")
    screen = lab.page.context.new_cdp_session(lab.page)
    size = {"width": 1280, "height": 720, "mobile": False}
    try:
        screen.send(
            "Emulation.setDeviceMetricsOverride", size | {"deviceScaleFactor": 2}
        )
        lab.page.evaluate("dispatchEvent(new Event('resize'))")  # emulation sends none
        assert int(canvas.get_attribute("width")) == pytest.approx(2 * width, abs=2)
    finally:
        screen.send(
            "Emulation.setDeviceMetricsOverride", size | {"deviceScaleFactor": 1}
        )


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_centers_glide_unless_motion_is_reduced(lab, motion):
    player = lab.run_cells(LLOYD).find_player()
    final_picture = player.seek(3).read_canvas()
    player.seek(2)
    lab.page.emulate_media(reduced_motion=motion)
    try:
        immediate_picture = player.root.evaluate(
            """(root) => {
                root.querySelector(".tutorlib-play-button").click();
                return root.querySelector("canvas").toDataURL();
            }"""
        )
    finally:
        lab.page.emulate_media(reduced_motion="no-preference")
    assert (immediate_picture == final_picture) == (motion == "reduce")


def test_an_explorer_with_its_source_fits_the_notebook_pane(lab):
    lab.page.set_viewport_size(
        {"width": 1366, "height": 640}
    )  # 768 less browser chrome
    try:
        player = lab.run_cells(SETUP + "explore(KMeans)").find_player()
        expect(player.root.locator(".tutorlib-code")).to_be_visible()
        pane = lab.page.locator(".jp-WindowedPanel-outer").bounding_box()
        assert player.root.bounding_box()["height"] <= pane["height"]
    finally:
        lab.page.set_viewport_size({"width": 1280, "height": 720})


def test_the_kernel_sends_the_language_font(lab):
    code = """from tutorlib import i18n
i18n._language = "zh_CN"
try:
    display(play(KMeans(3), X))
finally:
    i18n._language = "en"
"""
    lab.run_cells(SETUP + code).find_player()
    lab.page.wait_for_function(
        "[...document.fonts].some((f) => f.family === 'tutorlib' && f.status === 'loaded')"
    )
    lab.page.evaluate(  # later tests share this page
        "document.fonts.forEach((f) => f.family === 'tutorlib' && document.fonts.delete(f))"
    )
