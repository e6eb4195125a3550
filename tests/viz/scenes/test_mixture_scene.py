"""The marks and the handles of the EM player."""

import numpy as np
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

from tutorlib import GaussianMixture, datasets
from tutorlib.viz.data import Data
from tutorlib.viz.palette import get_shape, hex_color
from tutorlib.viz.registry import build_run
from tutorlib.viz.scenes.mixture_marks import draw_blended_points

X = datasets.stripes()[0] @ np.array([[1, 0.5], [0, 1]])
MODEL = GaussianMixture(2, random_state=0)


def test_last_ellipses_are_at_mahalanobis_distance_two_from_the_fitted_means():
    ellipses = build_run(MODEL, X).frames[-1].panels[0].marks[0]
    MODEL.fit(X)
    for polygon, mean, precision in zip(
        ellipses.polygons, MODEL.means_, MODEL.precisions_, strict=True
    ):
        assert_allclose(cdist(polygon, [mean], "mahalanobis", VI=precision), 2)


def test_second_layer_has_the_first_shape_and_the_second_hue():
    responsibilities = np.array([[0.1, 0.3, 0.6], [1, 0, 0]])
    base, overlay = draw_blended_points(Data(X[:2]), responsibilities)
    assert base.color.tolist() == [2, 0]
    assert get_shape(overlay.color[0]) == get_shape(2)
    assert hex_color(overlay.color[0]) == hex_color(1)
    assert_allclose(overlay.alpha, [1 / 3, 0], atol=0.025)


def test_dragging_a_mean_restarts_from_its_new_position():
    handles = build_run(MODEL, X).frames[-1].panels[0].marks[-1]
    first_frame = handles.drag(1, [4, 3]).frames[0]
    assert_allclose(first_frame.panels[0].marks[-1].xy, [handles.xy[0], [4, 3]])
