import numpy as np
import pytest
from matplotlib.path import Path
from scipy.spatial.distance import cdist

from tutorlib import BisectingKMeans, KMedians, KMedoids, MiniBatchKMeans
from tutorlib.datasets import blobs
from tutorlib.viz.data import Data
from tutorlib.viz.frames import number
from tutorlib.viz.marks import Bars
from tutorlib.viz.registry import build_run
from tutorlib.viz.scenes.centers import draw_voronoi_cells
from tutorlib.viz.scenes.kmedians import draw_manhattan_cells

X = blobs(90, 3)[0]
SIX = [[1], [2], [3], [8], [9], [13]]


def list_captions(run):
    return [frame.caption for frame in run.frames]


def find_mark(frame, label):
    (match,) = (m for m in frame.panels[0].marks if m and m.label == label)
    return match


def get_bar_values(frame):
    return next(m.values for m in frame.panels[1].marks if isinstance(m, Bars))


@pytest.mark.parametrize(
    "draw, metric",
    [(draw_voronoi_cells, "euclidean"), (draw_manhattan_cells, "cityblock")],
)
@pytest.mark.parametrize("k", [1, 2, 7])
def test_a_voronoi_cell_holds_the_positions_nearest_to_its_centre(draw, metric, k):
    rng = np.random.default_rng(k)
    centers, positions = rng.uniform(-4, 4, (k, 2)), rng.uniform(-5, 5, (2000, 2))
    polygons = draw(Data(X), centers).polygons
    nearest = cdist(positions, centers, metric).argmin(axis=1)
    assert len(polygons) == k
    for polygon in map(Path, polygons):
        (cluster,) = np.flatnonzero(polygon.contains_points(centers))
        assert (
            polygon.contains_points(positions) == (nearest == cluster)
        ).mean() > 0.99


def test_kmedians_reports_its_own_objective():
    run = build_run(KMedians(1, init=[[22]]), [[1], [2], [3], [4], [100]])
    assert (
        "median" in list_captions(run)[1] and "from 156 to 101" in list_captions(run)[1]
    )
    assert "SSE" not in " ".join(list_captions(run))


def test_pam_describes_each_swap_and_its_gain():
    first, second, swap, end = list_captions(build_run(KMedoids(2), SIX))
    assert "24" in first and "from 24 to 8" in second
    assert "8 possible swaps replaces point 2 by point 1. It gains 1" in swap
    assert "ends at 7" in end
    assert "max_iter" in list_captions(build_run(KMedoids(2, max_iter=0), SIX))[-1]


@pytest.mark.parametrize("k", [1, 6, 90])
def test_pam_ends_on_the_fitted_medoids(k):
    last = build_run(KMedoids(k), X).frames[-1]
    assert np.allclose(
        find_mark(last, "Medoid").xy, KMedoids(k).fit(X).cluster_centers_
    )


def test_a_dragged_medoid_snaps_to_the_nearest_non_medoid():
    medoids = find_mark(build_run(KMedoids(3), X).frames[-1], "Medoid")
    start = find_mark(medoids.drag(0, medoids.xy[1]).frames[0], "Medoid").xy
    assert np.array_equal(start[0], X[cdist(medoids.xy[1:2], X)[0].argsort()[1]])
    assert np.array_equal(start[1:], medoids.xy[1:])


def test_only_the_mean_follows_an_outlier_until_outliers_are_the_majority():
    seven = X[::3][:7]
    outlier = find_mark(build_run("outlier", seven).frames[-1], "Outlier")
    near, far = (outlier.drag(0, (x, 0)) for x in (100, 1000))
    assert far.start == len(far) - 1
    mean, *others = get_bar_values(far.frames[-1])
    assert mean == pytest.approx(np.linalg.norm([1000, 0] - seven.mean(axis=0)) / 8)
    assert others == pytest.approx(get_bar_values(near.frames[-1])[1:])
    majority = build_run("outlier", seven, copies=8, position=(1000, 0))
    assert min(get_bar_values(majority.frames[-1])[1:]) > 990


@pytest.mark.parametrize(
    "strategy, scores, reason, sse",
    [
        ("biggest_inertia", [5, 200], "largest SSE, 200", "SSE 5."),
        ("largest_cluster", [2, 4], "4 points", "SSE 201."),
    ],
)
def test_bisecting_shows_why_a_cluster_is_split(strategy, scores, reason, sse):
    model = BisectingKMeans(3, bisecting_strategy=strategy, random_state=0)
    _, _, choice, _, end = build_run(model, [[0], [1], [2], [3], [100], [120]]).frames
    assert sorted(get_bar_values(choice)) == scores
    assert reason in choice.caption and sse in end.caption


def test_mini_batch_shows_each_batch_and_ends_as_the_fit_does():
    model = MiniBatchKMeans(3, batch_size=12, random_state=0)
    run = build_run(model, X)
    for frame, step in zip(run.frames[1:6], model.steps(X)):
        assert np.array_equal(find_mark(frame, "In the batch").xy, X[step.batch])
        assert np.array_equal(find_mark(frame, "Centre").xy, step.centers)
    assert f"SSE is {number(model.fit(X).inertia_)}." in list_captions(run)[-1]


def test_thousands_of_batches_are_grouped_into_few_frames():
    model = MiniBatchKMeans(3, batch_size=1, max_iter=20, max_no_improvement=None)
    run = build_run(model, X)
    assert len(run) <= 60 and "Batch 1,800 was the last" in list_captions(run)[-1]
