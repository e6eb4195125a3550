"""The player as self-contained HTML, which needs no kernel."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.player import Player
from tutorlib import AGNES, DBSCAN, KMeans, datasets, explore, i18n, play
from tutorlib.viz import player_html
from tutorlib.viz.frames import Frame, Panel, Run
from tutorlib.viz.marks import NOISE, Dots, Rule, Text
from tutorlib.viz.palette import hex_color
from tutorlib.viz.player.control_encoding import encode_value

pytestmark = pytest.mark.browser

X = datasets.blobs()[0]
READ_BOXES = """(root) => [".tutorlib-stage", ".tutorlib-toolbar", ".tutorlib-body"]
    .map((part) => JSON.stringify(root.querySelector(part).getBoundingClientRect())).join()"""
# The bounding box of the pixels of one colour: left, top, right, bottom.
FIND_COLOR_BOUNDS = """(canvas, hex) => {
    const { width, height } = canvas;
    const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
    const rgb = [1, 3, 5].map((at) => parseInt(hex.substr(at, 2), 16));
    const [xs, ys] = [[], []];
    for (let i = 0; i < data.length / 4; i++) {
        if (rgb.some((value, j) => Math.abs(data[4 * i + j] - value) > 3)) continue;
        xs.push(i % width), ys.push(Math.floor(i / width));
    }
    return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}"""


@pytest.fixture(autouse=True)
def use_default_run_limit(monkeypatch):
    monkeypatch.delenv("TUTORLIB_MAX_RUNS", raising=False)


def open_player(page, run, **options):
    page.set_content(f"<!doctype html>{player_html(run, **options)}")
    return Player(page)


def test_steps_from_a_file_and_requests_nothing(page, tmp_path):
    run, file, requests = play(KMeans(3, init=X[:3]), X).run, tmp_path / "run.html", []
    file.write_text(player_html(run), encoding="utf-8")
    page.on("request", lambda request: requests.append(request.url))
    page.goto(file.as_uri())
    player = Player(page)
    assert player.collect_captions() == [frame.caption for frame in run.frames]
    assert "drag" not in player.root.inner_text().lower()
    assert player.root.locator(".tutorlib-handle").count() == 0
    assert requests == [file.as_uri()]


@pytest.mark.parametrize("width", [1280, 800, 380])
def test_nothing_moves_or_overflows_from_step_to_step(page, width):
    page.set_viewport_size({"width": width, "height": 720})
    player = open_player(page, play(KMeans(6, random_state=0), X).run)
    boxes = {
        player.seek(step).root.evaluate(READ_BOXES) for step in range(player.steps)
    }
    assert len(boxes) == 1
    assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.parametrize("copies", [1, 200], ids=["paths", "sprites"])
def test_a_square_is_drawn_square_and_noise_is_drawn(page, copies):
    corners = np.repeat([[0, 0], [0, 4], [4, 0], [4, 4]], copies, axis=0)
    marks = [Dots(corners, color=0), Dots(corners / 2 + 1, color=NOISE, size=1.5)]
    panel = Panel(marks, equal=True, xticks={}, yticks={})
    canvas = open_player(page, Run([Frame([panel])])).root.locator("canvas")
    left, top, right, bottom = canvas.evaluate(FIND_COLOR_BOUNDS, hex_color(0))
    assert right - left == pytest.approx(bottom - top, abs=2) and right - left > 300
    inner = canvas.evaluate(FIND_COLOR_BOUNDS, hex_color(NOISE))
    assert inner[2] - inner[0] == pytest.approx((right - left) / 2, rel=0.2)


def test_labels_from_data_stay_text(page):
    label = "</script><img src=x onerror='window.ran = 1'>"
    dots = Dots([[0, 0], [1, 1]], color=[0, 1], names={0: label, 1: "b"})
    panel = Panel([dots, Text([0, 0], label)], title=label, xlabel=label)
    player = open_player(page, Run([Frame([panel], label)]))
    assert player.caption == label and player.legend == [label, "b"]
    assert page.locator("img").count() == 0 and page.evaluate("window.ran") is None


def test_every_control_has_a_name_for_screen_readers(page):
    player = open_player(page, play(KMeans(3, random_state=0), X).run)
    parts = player.root.locator("button, input, canvas")
    names = parts.evaluate_all("(parts) => parts.map((part) => part.ariaLabel)")
    assert len(names) == 7 and all(names) and player.caption in names


def test_key_steps_respond_to_the_advance_event_until_either_end(page):
    frames = [Frame([Panel([Dots([[step, 0]])])], str(step)) for step in range(20)]
    player = open_player(page, Run(frames, key_steps=[3, 11]))
    assert not player.dispatch_advance(-1)
    visited = [(player.dispatch_advance(1), player.step) for _ in range(4)]
    assert visited == [(True, 3), (True, 11), (True, 19), (False, 19)]
    assert player.seek(12).dispatch_advance(-1) and player.step == 11


def test_page_keys_bubble_and_arrow_keys_do_not(page):
    player = open_player(page, explore(KMeans(2), {"Few": X[:20]}))
    page.evaluate("keys = []; addEventListener('keydown', (e) => keys.push(e.key))")
    for target in player.root, player.controls.get_by_role("slider"):
        for key in "PageDown", "ArrowRight", "PageUp":
            target.press(key)
    assert page.evaluate("keys") == 2 * ["PageDown", "PageUp"]


def test_controls_select_precomputed_runs(page):
    samples = {"A": X[:20], "B": X[20:40]}
    grid = {"data": ["B"], "linkage": ["single"], "n_clusters": [2, 4]}
    player = open_player(page, explore(AGNES(2), samples, start=-1, precompute=grid))
    reference = explore(AGNES(2), samples)
    slider_label = reference.controls["n_clusters"].label
    for name, value in [("data", "B"), ("linkage", "single"), ("n_clusters", 4)]:
        control = reference.controls[name]
        reference.set_control(name, value)
        player.set_control(control.label, encode_value(control, value))
        assert player.caption.startswith(reference.run.frames[-1].caption)
    assert (player.get_value("Data"), player.get_value(slider_label)) == ("B", "4")


def test_controls_show_the_values_of_the_nearest_run(page, monkeypatch):
    monkeypatch.setenv("TUTORLIB_MAX_RUNS", "1")
    grids = [{"eps": [0.9]}, {"min_samples": [9]}]
    player = open_player(page, explore(DBSCAN(0.5), {"A": X[:40]}, precompute=grids))
    assert player.set_control("eps", 0.8).get_value("eps") == "0.9"
    assert player.set_control("min_samples", 9).get_value("eps") == "0.5"
    expected = play(DBSCAN(0.5, min_samples=9), X[:40]).run.frames[-1].caption
    assert player.seek(-1).caption.startswith(expected)


def test_a_control_without_runs_for_the_selected_data_is_disabled(page, monkeypatch):
    monkeypatch.setenv("TUTORLIB_MAX_RUNS", "1")
    grids = [{"data": ["B"]}, {"min_samples": [9]}]
    samples = {"A": X[:20], "B": X[20:40]}
    player = open_player(page, explore(DBSCAN, samples, precompute=grids))
    slider = player.controls.get_by_role("slider", name="min_samples")
    assert slider.is_enabled()
    player.set_control("Data", "B")
    assert slider.is_disabled()
    player.set_control("Data", "A")
    assert slider.is_enabled()


def test_redraw_cycles_through_precomputed_seeds(page):
    player = open_player(page, explore("k-means++", {"A": X[:40]}, start=-1))
    pictures = []
    for _ in range(7):
        pictures.append(player.read_canvas())
        player.controls.get_by_role("button").click()
    assert len(set(pictures)) == 6 and pictures[0] == pictures[6]


def test_a_rule_is_dragged_by_mouse_and_keys_without_a_kernel(page):
    player = open_player(page, play(AGNES(2), X[:20], start=-1))
    assert len(player.legend) == 2 and player.controls.is_hidden()
    player.root.locator(".tutorlib-handle").press("ArrowDown")
    assert len(player.legend) == 3
    assert len(player.drag_handle(dy=-300).legend) == 1


def test_a_rule_that_returns_the_same_frames_selects_a_step(page):
    def seek_step(x):
        return Run(frames, start=round(x))

    frames = [Frame([Panel([Rule(x=x, drag=seek_step)])]) for x in range(5)]
    assert open_player(page, Run(frames)).drag_handle(dx=2000).step == 4


def test_a_hint_is_shown_only_for_an_available_gesture(page):
    dots = Dots([[0, 0]], drag=lambda index, xy: None, hint="Drag the dot.")
    rule = Rule(x=0, drag=lambda x: run, hint="Drag the line.")
    run = Run([Frame([Panel([dots, rule], draw=print, hint="Draw.")], "Text.")])
    assert open_player(page, run).caption == "Text. Drag the line."


def test_the_focus_ring_is_3_px_wide(page):
    root = open_player(page, Run([Frame([Panel([])])])).root
    page.keyboard.press("Tab")
    assert (
        root.evaluate("(root) => getComputedStyle(root, '::after').borderWidth")
        == "3px"
    )


def test_a_hidden_player_leaves_full_screen(page):
    player = open_player(page, Run([Frame([Panel([])])]))
    player.root.get_by_label("Full screen").click()
    page.wait_for_function("document.fullscreenElement")
    player.root.evaluate("(root) => (root.parentElement.style.display = 'none')")
    page.wait_for_function("!document.fullscreenElement")


def test_hovering_needs_no_kernel(page):
    player = open_player(page, play(DBSCAN(0.5), X, start=-1).run)
    before = player.read_canvas()
    assert player.hover_over_dot() and player.read_canvas() != before


def test_fifty_thousand_points_step(page):
    points = datasets.blobs(50_000)[0]
    player = open_player(page, play(KMeans(3, init=points[:3], max_iter=2), points).run)
    assert player.seek(0).read_canvas() != player.seek(-1).read_canvas()


def test_the_language_font_comes_first(page, monkeypatch):
    monkeypatch.setattr(i18n, "_language", "zh_CN")
    run = play(KMeans(3), pd.DataFrame(X, columns=["体重", "身高"])).run
    run.frames[0].caption = "质心"
    player = open_player(page, run)
    expect(player.root).to_contain_text("质心")
    page.wait_for_function("[...document.fonts].some((f) => f.status === 'loaded')")
    devtools = page.context.new_cdp_session(page)
    devtools.send("DOM.enable"), devtools.send("CSS.enable")
    root = {"nodeId": devtools.send("DOM.getDocument")["root"]["nodeId"]}
    node = devtools.send("DOM.querySelector", root | {"selector": ".tutorlib-caption"})
    used = devtools.send("CSS.getPlatformFontsForNode", node)["fonts"]
    assert [font["isCustomFont"] for font in used] == [True]
