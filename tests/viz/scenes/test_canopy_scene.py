import numpy as np

from tutorlib import Canopy, KMeans, datasets
from tutorlib.viz.frames import number
from tutorlib.viz.marks import ACCENT, NOISE, Circles, Dots
from tutorlib.viz.registry import build_run

TINY = np.array([[0], [1], [3], [4], [7], [12]])


def get_dots(panel):
    return next(mark for mark in panel.marks if isinstance(mark, Dots))


def test_candidates_decrease_and_shared_points_are_highlighted():
    frames = build_run(Canopy(3, 1, shuffle=False), TINY, kmeans=False).frames
    candidates = [
        TINY[~get_dots(f.panels[0]).hollow, 0].tolist() for f in frames[2:9:2]
    ]
    assert candidates == [[3, 4, 7, 12], [7, 12], [12], []]
    rings = [m for m in frames[1].panels[0].marks if isinstance(m, Circles)]
    assert {ring.label: ring.radius for ring in rings} == {"T1": 3, "T2": 1}
    assert get_dots(frames[-1].panels[1]).color.tolist() == [ACCENT] * 4 + [2, 3]
    assert "Canopies: 4. Points in several: 4; in none: 0." in frames[-1].caption


def test_a_dropped_canopy_leaves_its_point_uncovered():
    model = Canopy(3, 1, min_size=2, shuffle=False)
    *_, dropped, last = build_run(model, TINY, kmeans=False).frames
    assert "point 5" in dropped.caption and "dropped" in dropped.caption
    assert get_dots(last.panels[1]).color[5] == NOISE


def test_kmeans_starts_from_the_centers():
    X, model = datasets.blobs(k=4)[0], Canopy(3, 2, random_state=0)
    last = build_run(model, X).frames[-1]
    kmeans = KMeans(7, init=model.fit(X).cluster_centers_).fit(X)
    assert np.array_equal(get_dots(last.panels[0]).color, kmeans.labels_)
    assert f"SSE {number(kmeans.inertia_)}" in last.caption
