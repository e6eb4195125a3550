import numpy as np
import pytest

from tutorlib import SpectralClustering, explore
from tutorlib.datasets import blobs, rings
from tutorlib.viz.registry import build_run

X = rings(200)[0]
TRIANGLES = np.kron(np.eye(2), 1 - np.eye(3))
TRIANGLES[2, 3] = TRIANGLES[3, 2] = 0.1


def test_runs_from_the_graph_to_the_labels_that_fit_gives():
    model = SpectralClustering(2, random_state=0)
    run = build_run(model, X)
    assert [frame.panels[1].title for frame in run.frames] == [
        "Adjacency matrix W",
        "Laplacian L",
        "Smallest eigenvalues",
        "Eigenvector 1",
        "Eigenvector 2",
        *["Embedding"] * 3,
    ]
    assert "2 connected components" in run.frames[0].caption
    assert "No edge is cut" in run.frames[-1].caption
    assert (run.frames[-1].panels[0].marks[1].color == model.fit_predict(X)).all()


def test_a_precomputed_graph_shows_its_entries_and_its_cut():
    model = SpectralClustering(2, affinity="precomputed", laplacian="unnormalized")
    frames = build_run(model, TRIANGLES).frames
    laplacian = np.diag(TRIANGLES.sum(axis=1)) - TRIANGLES
    assert np.allclose(frames[1].panels[1].marks[0].values, laplacian)
    assert "0.0638" in frames[2].caption
    assert "1.64%" in frames[-1].caption  # 0.1 of 6.1


def test_caption_reports_surplus_components():
    model = SpectralClustering(2, affinity="nearest_neighbors", n_neighbors=2)
    assert "needs more edges" in build_run(model, X).frames[2].caption


def test_the_slider_scales_gamma_and_does_not_mutate_the_estimator():
    model = SpectralClustering(2, gamma=10)
    assert "gamma = 5 " in build_run(model, X, gamma_factor=0.5).frames[0].caption
    assert model.gamma == 10


def test_exploring_starts_from_the_estimators_own_graph():
    assert "The graph has" in explore(SpectralClustering(2), X).run.frames[0].caption


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
@pytest.mark.parametrize(
    ("points", "k"),
    [([[1]], 1), ([[0], [1], [5]], 3), (blobs(60, 5, features=4)[0], None)],
)
@pytest.mark.parametrize("affinity", ["adaptive", "rbf"])
def test_degenerate_data_has_complete_captions(points, k, affinity):
    run = build_run(SpectralClustering(k, affinity=affinity), points)
    assert not any("nan" in f.caption or "{" in f.caption for f in run.frames)
    assert run.figure().png().startswith(b"\x89PNG")
