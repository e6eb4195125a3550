import numpy as np
import pytest

from tutorlib import PCA
from tutorlib.viz.registry import build_run

LINE = np.array([[0, 0], [3, 4], [6, 8]])


def find_mark(panel, label):
    return next(mark for mark in panel.marks if mark.label == label)


@pytest.mark.parametrize(("angle", "variance"), [(0, 9), (90, 16)])
def test_the_caption_gives_the_variance_of_the_drawn_projections(angle, variance):
    frame = build_run(PCA(1), LINE, angle=angle).frames[0]
    projections = find_mark(frame.panels[0], "Projection").xy
    assert projections.var(axis=0, ddof=1).sum() == pytest.approx(variance)
    assert f"variance {variance}; the best angle gives 25." in frame.caption


def test_either_end_of_the_axis_rotates_it():
    marks = build_run(PCA(1), LINE).frames[0].panels[0].marks
    (handles,) = (mark for mark in marks if getattr(mark, "drag", None))
    assert handles.drag(0, np.array([4, 5])) == {"angle": 45}
    assert handles.drag(1, np.array([2, 3])) == {"angle": 45}


def test_the_last_frame_shows_what_inverse_transform_reconstructs():
    X = np.random.default_rng(0).normal(size=(30, 2)) * [3, 1] + 50
    model = PCA(1).fit(X)
    projections = find_mark(build_run(model, X).frames[-1].panels[0], "Projection").xy
    assert np.allclose(projections, model.inverse_transform(model.transform(X)))


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
@pytest.mark.parametrize(
    "points", [[[1]], [[0], [1], [5]], np.ones((4, 3)), np.eye(30, 40)]
)
def test_degenerate_data_has_complete_captions(points):
    run = build_run(PCA(), points)
    assert not any("nan" in frame.caption for frame in run.frames)
    assert run.figure().png().startswith(b"\x89PNG")
