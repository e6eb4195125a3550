import re

import numpy as np
import pytest
from matplotlib.path import Path
from scipy.spatial.distance import cdist

from tutorlib import KMeans, datasets, play
from tutorlib.viz.marks import Bars, Curve, Dots, Regions
from tutorlib.viz.scenes.kmeans import format_change

X = datasets.uniform(200)[0]


def find_marks(frame, kind, panel=0):
    return [mark for mark in frame.panels[panel].marks if isinstance(mark, kind)]


def find_center_handles(frame):
    return next(mark for mark in find_marks(frame, Dots) if mark.drag)


def test_captions_match_a_run_computed_by_hand():
    run = play(KMeans(2, init=[[0], [2]]), [[0], [2], [3], [10]]).run
    assert [frame.caption for frame in run.frames[:3]] == [
        "Assignment step: every point is assigned to its nearest centre. SSE starts at 65.",
        "Update step: each centre moves to the mean of its cluster. SSE falls from 65 to 38.",
        "Assignment step: 1 point changes cluster. SSE falls from 38 to 33.",
    ]
    assert run.frames[-1].caption.endswith("convergence. SSE is 4.67.")


@pytest.mark.parametrize("init", ["k-means++", "random"])
def test_the_run_shown_is_the_one_that_fit_keeps(init):
    model = KMeans(5, init=init, n_init=3, random_state=2)
    last = play(model, X).run.frames[-1]
    model.fit(X)
    np.testing.assert_array_equal(find_marks(last, Dots)[0].color, model.labels_)
    np.testing.assert_allclose(find_center_handles(last).xy, model.cluster_centers_)
    errors = find_marks(last, Curve, panel=1)[1].xy[:, 1]
    assert (np.diff(errors) <= 1e-9).all() and errors[-1] == pytest.approx(
        model.inertia_
    )


def test_points_lie_in_their_own_voronoi_cell_and_changes_are_counted():
    frames = play(KMeans(4, init=X[:4], max_iter=5), X).run.frames
    for before, frame in zip(frames, frames[1:]):
        labels, (regions,) = (
            find_marks(frame, Dots)[0].color,
            find_marks(frame, Regions),
        )
        for color, polygon in zip(regions.color, regions.polygons):
            np.testing.assert_array_equal(
                Path(polygon).contains_points(X), labels == color
            )
        match = re.search(r"(\d+) points? change", frame.caption)
        changed = (labels != find_marks(before, Dots)[0].color).sum()
        assert changed == (int(match[1]) if match else 0)


def test_the_trail_passes_through_every_centre_so_far():
    frames = play(KMeans(2, init=X[:2], max_iter=3), X).run.frames
    trail = {*map(tuple, find_marks(frames[-1], Curve)[0].xy)}
    assert {
        tuple(xy) for frame in frames for xy in find_center_handles(frame).xy
    } <= trail


@pytest.mark.parametrize("n_features", [2, 5])
@pytest.mark.parametrize("step", [2, -1], ids=["last seed", "end"])
def test_dragging_restarts_from_the_displayed_centers(n_features, step):
    points = np.random.default_rng(0).normal(size=(50, n_features))
    handles = find_center_handles(
        play(KMeans(3, random_state=0), points).run.frames[step]
    )
    moved = find_center_handles(handles.drag(1, np.array([0.5, -1])).frames[0]).xy
    np.testing.assert_allclose(moved, [handles.xy[0], [0.5, -1], handles.xy[2]])


def test_a_long_run_is_grouped_and_says_so():
    line = np.linspace(0, 1, 2000)[:, None]
    run = play(KMeans(8, init=line[:8], tol=0), line).run
    assert len(run) <= 60 and "shown together" in run.frames[30].note
    assert run.frames[-1].group.start > 100


def test_close_values_get_enough_digits_to_differ():
    assert format_change(41.234, 41.231) == {"before": "41.234", "after": "41.231"}


def test_seeding_shows_probabilities_proportional_to_squared_distance():
    frames = play("k-means++", X, n_clusters=3).run.frames
    assert len(frames) == 6 and "same probability: 0.5%" in frames[0].caption
    points, seeds = find_marks(frames[4], Dots)
    errors = cdist(X, seeds.xy, "sqeuclidean").min(axis=1)
    bars = find_marks(frames[4], Bars, panel=1)[0].values
    np.testing.assert_allclose(
        bars, np.sort(100 * errors / errors.sum())[::-1], atol=1e-9
    )
    large = points.size > 0.5
    areas = points.size[large] ** 2
    np.testing.assert_allclose(areas, errors[large] / errors.mean(), rtol=0.03)


@pytest.mark.parametrize("algorithm", ["lloyd", "hamerly"])
def test_the_player_shows_the_source_of_the_chosen_algorithm(algorithm):
    frames = play(KMeans(3, init=X[:3], algorithm=algorithm), X).run.frames
    assert {frame.group.where[0].co_name for frame in frames} == {algorithm}
