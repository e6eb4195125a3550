import numpy as np
import pytest

from tests.viz.decoding import round_trip_run
from tutorlib import KMeans, datasets, play
from tutorlib.viz.frames import Frame, Panel, Run
from tutorlib.viz.marks import Dots
from tutorlib.viz.player.run_encoding import RunEncoder


def round_trip_mark(mark):
    run = round_trip_run(Run([Frame([Panel([mark])])]))
    return run["frames"][0]["panels"][0]["marks"][0]


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1, 1e9), (1e-60, 0), (1e60, 0)])
def test_position_error_is_far_below_a_pixel(scale, offset):
    xy = np.random.default_rng(0).random((501, 2)) * scale + offset
    assert abs(round_trip_mark(Dots(xy))["xy"] - xy.ravel()).max() < 1e-5 * scale


@pytest.mark.parametrize("colors", [[-1, 0, 127], [-1, 128, 70_000]])
def test_colors_are_exact(colors):
    assert round_trip_mark(Dots(np.eye(3, 2), color=colors))["color"].tolist() == colors


def test_points_are_stored_once_and_a_step_costs_one_byte_per_point():
    X = datasets.uniform(5000)[0]
    model, encoder = KMeans(4, init=X[:4], max_iter=8, tol=0), RunEncoder()
    run = play(model, X).run
    reference, tables = encoder.encode_run(run), encoder.export_tables()
    assert len(tables["buffer"]) < len(X) * (8 + len(run))
    assert encoder.encode_run(play(model, X).run) == reference
    assert encoder.export_tables() == tables
