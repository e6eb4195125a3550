import numpy as np
import pytest
from matplotlib.path import Path
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import scale

from tutorlib.viz.registry import build_run

X = np.random.default_rng(0).normal(size=(120, 2)) * [5, 1] + [3, 2]


@pytest.mark.parametrize("scaled", [False, True])
@pytest.mark.parametrize(
    "options", [{"p": 1}, {"p": 3}, {"metric": "chebyshev"}, {"metric": "cosine"}]
)
def test_ball_contains_exactly_the_nearest_neighbors(options, scaled):
    frame = build_run("distances", X, row=7, scaled=scaled, **options).frames[5]
    ball, all_points, marked, point = frame.panels[0].marks
    search = NearestNeighbors(n_neighbors=20, **options).fit(scale(X) if scaled else X)
    nearest = search.kneighbors()[1][7]
    assert marked.xy.tolist() == X[nearest].tolist()
    inside = set(np.flatnonzero(Path(ball.polygons[0]).contains_points(X)))
    assert inside - {nearest[-1]} == {7, *nearest[:-1]}  # the last is on the edge
    assert "20 nearest" in frame.caption


def test_dragging_chooses_the_point_under_the_pointer():
    point = build_run("distances", X).frames[0].panels[0].marks[-1]
    assert point.drag(0, X[31] + 1e-3) == {"row": 31}


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
@pytest.mark.parametrize("scaled", [False, True])
@pytest.mark.parametrize(
    "table", [X[:, :1], X[:2], np.ones((4, 2)), np.hstack([X, X**2]), X * [1, 1e4]]
)
def test_degenerate_inputs_render(table, scaled):
    run = build_run("distances", table, p=0.5, scaled=scaled)
    assert run.figure().png().startswith(b"\x89PNG")


def test_a_projection_shows_no_ball():
    run = build_run("distances", np.hstack([X, X**2]))
    assert not any(hasattr(m, "polygons") for m in run.frames[1].panels[0].marks)


def test_invalid_input_is_rejected():
    with pytest.raises(ValueError, match="two points"):
        build_run("distances", X[:1])
    with pytest.raises(ValueError, match="all zeros"):
        build_run("distances", [[0, 0], [1, 2]], metric="cosine")
