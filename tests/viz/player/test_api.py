"""`play`, `explore` and the playground, on the kernel side."""

import re
from html import escape

import numpy as np
import pytest
from sklearn import cluster

from tests.viz.decoding import get_sent_control, send_control, send_gesture
from tutorlib import DBSCAN, GaussianMixture, KMeans, KMedoids, datasets, explore, play
from tutorlib.viz import playground
from tutorlib.viz.player import assets

X = datasets.blobs(60)[0]


@pytest.fixture
def displayed(monkeypatch):
    bundles = []
    monkeypatch.setattr("IPython.display.display", lambda b, **_: bundles.append(b))
    return bundles


def test_a_still_follows_the_widget(displayed):
    player = play(KMeans(3), X)
    player._ipython_display_()
    live, still = displayed
    assert "application/vnd.jupyter.widget-view+json" in live
    assert still["image/png"] in still["text/html"]
    assert f'alt="{escape(player.run.frames[-1].caption)}' in still["text/html"]


def test_standalone_mode_displays_html(displayed, monkeypatch):
    monkeypatch.setenv("TUTORLIB_STANDALONE", "1")
    monkeypatch.setenv("TUTORLIB_MAX_RUNS", "1")
    explore(KMeans)._ipython_display_()
    assert [sorted(bundle) for bundle in displayed] == [["text/html", "text/plain"]]


def test_play_rejects_missing_data_and_invalid_parameters():
    with pytest.raises(TypeError, match="needs the data"):
        play(KMeans(3))
    with pytest.raises(ValueError, match="n_clusters"):
        play(KMeans(99), X)
    with pytest.raises(ValueError, match="row"):
        explore(KMeans, [[0, 1], [np.nan, 2]])


def test_explore_starts_from_the_estimator_parameters():
    explorer = explore(KMeans(14, init="random"), X)
    assert get_sent_control(explorer, "n_clusters")["value"] == 14
    assert (
        explorer.controls["init"].named[get_sent_control(explorer, "init")["value"]]
        == "random"
    )
    assert get_sent_control(explorer, "data")["value"] == "Your data"
    assert (
        get_sent_control(explore(KMeans(2, init=X[:2]), X), "init")["value"]
        == "As given"
    )


@pytest.mark.parametrize("eps", [-1, 0, np.nan])
def test_an_invalid_initial_value_shows_its_error_and_recovers(eps):
    explorer = explore(DBSCAN(eps), X)
    channel = explorer.widget.channel
    assert "eps" in channel.error and channel.error == explorer.problem
    send_control(explorer, "eps", 1)
    assert channel.error == explorer.problem == "" and len(explorer.run) > 1


def test_a_slider_follows_its_handle_and_a_change_of_data():
    explorer = explore(DBSCAN, {"Small": X, "Large": 1000 * X})
    panel = explorer.run.frames[0].panels[1]
    mark = next(i for i, mark in enumerate(panel.marks) if getattr(mark, "drag", None))
    send_gesture(explorer, panel=1, mark=mark, position=0.5)
    assert get_sent_control(explorer, "eps")["value"] == explorer.options["eps"] == 0.5
    send_control(explorer, "data", "Large")
    assert get_sent_control(explorer, "eps")["value"] == explorer.options["eps"] > 50


@pytest.mark.parametrize(
    ("estimator", "name"),
    [(KMeans, "init"), (KMedoids, "init"), (GaussianMixture, "init_params")],
)
def test_the_init_menu_shows_a_drag_until_a_control_changes(estimator, name):
    explorer = explore(estimator, X)
    initial = get_sent_control(explorer, name)
    step = len(explorer.run) - 1
    marks = explorer.run.frames[step].panels[0].marks
    mark = next(i for i, mark in enumerate(marks) if getattr(mark, "drag", None))
    send_gesture(explorer, step=step, panel=0, mark=mark, index=0, xy=[0, 0])
    assert get_sent_control(explorer, name) == initial | {"value": "Dragged"}
    send_control(explorer, name, initial["value"])
    assert get_sent_control(explorer, name) == initial


def test_a_typed_value_is_clamped_to_the_slider():
    explorer = explore(KMeans, X)
    for typed, expected in [(1e9, 10), (-4, 1), (2.6, 3)]:
        send_control(explorer, "n_clusters", typed)
        assert explorer.options["n_clusters"] == expected


def test_data_that_fails_to_load_keeps_its_error_until_other_data_is_chosen():
    explorer = explore(KMeans, {"Valid": X, "Invalid": [[0, np.nan]]})
    send_control(explorer, "data", "Invalid")
    send_control(explorer, "n_clusters", 2)
    assert get_sent_control(explorer, "data")["value"] == "Invalid" and explorer.problem
    send_control(explorer, "data", "Valid")
    assert explorer.problem == ""


def test_a_gesture_on_a_replaced_run_is_ignored():
    player = play(KMeans(3), X)
    run = player.run
    send_gesture(player, step=999, panel=0, mark=0, index=0, xy=[0, 0])
    assert player.run is run and player.problem == ""


def test_the_playground_clusters_what_is_drawn_and_returns_it():
    player = playground(models=[KMeans(3, random_state=0), cluster.DBSCAN(eps=1)])
    send_gesture(player, panel=0, points=X[:30].tolist())
    send_gesture(player, panel=2, points=X[30:].tolist())
    np.testing.assert_array_equal(player.X, X)
    colors = player.run.frames[0].panels[2].marks[0].color
    np.testing.assert_array_equal(colors < 0, cluster.DBSCAN(eps=1).fit(X).labels_ < 0)
    assert len(set(player.run.frames[0].panels[1].marks[0].color)) == 3


def test_the_playground_keeps_colors_when_points_are_added():
    player = playground(X, n_clusters=3)
    before = player.run.frames[0].panels[1].marks[0].color
    send_gesture(player, panel=0, points=(X[:9] + 0.01).tolist())
    np.testing.assert_array_equal(
        player.run.frames[0].panels[1].marks[0].color[:60], before
    )


def test_one_model_error_does_not_stop_the_playground():
    frame = playground(X, eps=-1).run.frames[0]
    assert frame.caption.startswith("DBSCAN: eps")
    assert frame.panels[1].marks[0].color.max() == 1
    with pytest.raises(ValueError, match="two features"):
        playground(np.eye(3))


def test_the_script_has_no_untranslated_text(monkeypatch):
    monkeypatch.setattr(assets, "_", lambda message: "translated")
    messages = assets.create_config(True)["messages"]
    assert set(messages.values()) == {"translated"}
    code = re.sub(r"/\*.*?\*/|// [^\n]*", "", assets.read_script(), flags=re.DOTALL)
    strings = re.findall(r'"([^"\n]*)"', code)
    phrases = {s for s in strings if re.fullmatch(r"[A-Za-z]+( [A-Za-z]+)+\.?", s)}
    assert phrases == {"Segoe UI", "Noto Sans", "PingFang SC"}
    assert set(re.findall(r"messages\.(\w+)", code)) <= set(messages)
