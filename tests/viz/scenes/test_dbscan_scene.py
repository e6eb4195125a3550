import numpy as np
import pandas as pd
import pytest
from matplotlib.path import Path
from sklearn import cluster

from tutorlib import DBSCAN, datasets, pairwise_distances
from tutorlib.viz.data import Data
from tutorlib.viz.marks import NOISE, Circles, Curve, Dots, Rule
from tutorlib.viz.registry import build_run
from tutorlib.viz.scenes.radius import draw_balls

TINY = np.array([[0, 0], [1, 0], [2, 0], [2, 1], [3, 0], [4, 0], [5, 1], [7, 0]])


def find_mark(kind, frame, panel=0):
    return next(mark for mark in frame.panels[panel].marks if isinstance(mark, kind))


def test_noise_is_later_relabeled_as_border():
    skipped, started, level = build_run(DBSCAN(1.5, min_samples=4), TINY).frames[1:4]
    assert find_mark(Dots, skipped).color[0] == NOISE
    assert "point 0 has 2 within eps" in skipped.caption
    assert "point 1 has 4 within eps" in started.caption
    assert find_mark(Circles, started).centers.tolist() == [[1, 0]]
    assert find_mark(Dots, level).color[0] == 0 and find_mark(Dots, level).hollow[0]
    assert (
        "3 more: 2 core" in level.caption and "relabelled as border: 1" in level.caption
    )


@pytest.mark.parametrize("n, eps", [(300, 0.1), (3000, 0.03)])
def test_the_last_frame_is_scikit_learns_result(n, eps):
    X = datasets.moons(n)[0]
    frames, expected = build_run(DBSCAN(eps), X).frames, cluster.DBSCAN(eps).fit(X)
    dots, core = find_mark(Dots, frames[-1]), expected.core_sample_indices_
    assert len(frames) <= 60 and np.array_equal(dots.color, expected.labels_)
    assert np.array_equal(np.flatnonzero((dots.color >= 0) & ~dots.hollow), core)
    assert f"Core points: {len(core):,};" in frames[-1].caption


def test_the_core_points_lie_under_the_line_and_dragging_it_sets_eps():
    frame = build_run(DBSCAN(1.5, min_samples=4), TINY).frames[0]
    assert (find_mark(Curve, frame, 1).xy[:, 1] <= 1.5).sum() == 4
    assert find_mark(Rule, frame, 1).drag(2.0001) == {"eps": 2}
    assert find_mark(Rule, frame, 1).drag(-1)["eps"] > 0


def test_on_a_projection_hovering_shows_the_true_neighbors():
    X = datasets.blobs(80, features=5)[0]
    hover = find_mark(Dots, build_run(DBSCAN(1.5), X).frames[0]).hover
    assert np.array_equal(hover.neighbors.toarray(), pairwise_distances(X) <= 1.5)


@pytest.mark.parametrize(
    "metric, radius", [("manhattan", 6), ("chebyshev", 6), ("great_circle", 600)]
)
def test_an_outline_holds_the_points_within_the_radius(metric, radius):
    X = np.random.default_rng(0).uniform(45, 65, (400, 2))
    X[0] = 55
    outline = Path(draw_balls(Data(X), metric, [0], radius).polygons[0])
    ratios = pairwise_distances(X[:1], X, metric)[0] / radius
    is_unambiguous = abs(ratios - 1) > 0.01
    assert np.array_equal(
        outline.contains_points(X)[is_unambiguous], ratios[is_unambiguous] < 1
    )


def test_a_table_with_longitude_first_gives_the_same_frames():
    X = np.random.default_rng(0).uniform([50, 0], [60, 20], (40, 2))
    table = pd.DataFrame(X, columns=["latitude", "longitude"])
    model = DBSCAN(200, metric="great_circle")
    expected = build_run(model, table).frames
    swapped = table[["longitude", "latitude"]]
    actual = build_run(model, swapped).frames
    assert [frame.caption for frame in actual] == [frame.caption for frame in expected]
    outlines = [
        draw_balls(Data(t), "great_circle", [0], 200).polygons for t in (table, swapped)
    ]
    assert np.allclose(*outlines)
