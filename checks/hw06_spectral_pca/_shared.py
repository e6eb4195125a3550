"""What several exercises of homework 6 use: references, inputs, judges and pictures."""

from typing import Any

import numpy as np

from tutorlib.algorithms.laplacians import Kind, laplacian, spectrum
from tutorlib.algorithms.pca import decompose_covariance
from tutorlib.checks.compare import (
    as_array,
    as_parts,
    expect_close,
    is_close,
    results_match,
)
from tutorlib.checks.exercise import Trial, Wrong
from tutorlib.i18n import _
from tutorlib.numerics.types import Matrix, Points, Rng, Vector
from tutorlib.viz import marks
from tutorlib.viz.frames import Panel
lazy from tutorlib.viz.data import Data

from ._eigenspaces import expect_eigenspaces

type Axes = tuple[Vector, Points]  # variances, and one axis per row

BANNED_SPECTRAL = [
    "tutorlib.SpectralClustering",
    "tutorlib.algorithms.spectral",
    "tutorlib.algorithms.laplacians",
    "tutorlib.algorithms.graphs",
    "tutorlib.numerics.eigensolvers",
    "tutorlib.numerics.graph_operations",
    "tutorlib.numerics.laplacian_spectrum",
    "sklearn.cluster.SpectralClustering",
    "sklearn.cluster.spectral_clustering",
    "sklearn.manifold",
    "scipy.sparse.csgraph.laplacian",
]

# References. Later exercises receive them in place of the student's earlier answers.


def compute_axes(X: Any, k: int) -> Axes:
    X = np.asarray(X, dtype=float)
    variances, axes = decompose_covariance(X, X.mean(axis=0))
    return variances[:k], axes[:k]


def compute_laplacian(W: Any, kind: Kind = "symmetric") -> Any:
    return laplacian(np.asarray(W, dtype=float), kind)


def compute_spectrum(
    W: Any, k: int, kind: Kind = "random_walk"
) -> tuple[Vector, Matrix]:
    W = np.asarray(W, dtype=float)
    return spectrum(laplacian(W, kind), W, k, kind)


PCA_BLOCKS: dict[str, Any] = {"principal_axes": compute_axes}
SPECTRAL_BLOCKS: dict[str, Any] = {
    "symmetric_laplacian": compute_laplacian,
    "walk_spectrum": compute_spectrum,
}

# Inputs


def rotate_randomly(rng: Rng, X: Points, d: int) -> Points:
    """Return `X` under a random isometry into `d` dimensions."""
    return X @ np.linalg.qr(rng.normal(size=(d, X.shape[1])))[0].T


def generate_cloud(rng: Rng, n: int, d: int) -> Points:
    """Return `n` points with mean 0, whose `d` principal variances are well separated."""
    noise = rng.normal(size=(n, d))
    whitened = np.linalg.qr(noise - noise.mean(axis=0))[0] * np.sqrt(n)
    return rotate_randomly(rng, whitened * np.cumsum(rng.uniform(1, 2, d)), d)


def generate_cross(rng: Rng, radii: list[int]) -> Points:
    """Return two points on each axis at ±`radii`, and two at their center.

    The unit is tiny, the offset is large, the last column is constant, and sums are exact.
    """
    arms = np.diag([*radii, 0])
    return (np.vstack([arms, -arms]) - rng.integers(10**9, 10**10, len(arms))) / 2**20


def generate_graph(rng: Rng, n: int) -> Matrix:
    """Return a path through `n` nodes plus random edges, with distinct weights."""
    edges = np.eye(n, k=1) + np.triu(rng.random((n, n)) < 0.3, 2) * (n > 3)
    W = edges * rng.permutation(np.linspace(0.2, 3, n * n)).reshape(n, n).round(2)
    return W + W.T


# Judging


def read_axes(trial: Trial) -> Axes:
    variances, axes = as_parts(trial.result, "variances, axes")
    k, d = trial.args[-1], trial.args[0].shape[1]
    return as_array(variances, (k,)), as_array(axes, (k, d))


def judge_variances(trial: Trial) -> None:
    expect_close(as_parts(trial.result, "variances, axes")[0], trial.expected[0])


def judge_axes(trial: Trial) -> None:
    """Compare projection matrices, so that an axis may have either sign."""
    axes = read_axes(trial)[1]
    is_repeated = expect_eigenspaces(axes.T, trial.expected[0], trial.expected[1].T)
    for row, (axis, expected) in enumerate(zip(axes, trial.expected[1])):
        if is_repeated[row]:
            if abs(axis @ axis - 1) > 1e-4:
                message = _("Row {row} of `axes` should have length 1.")
                raise Wrong(message.format(row=row))
        elif not np.allclose(
            np.outer(axis, axis), np.outer(expected, expected), atol=1e-4
        ):
            message = _("Row {row} of `axes` should be {axis}, or its negative.")
            raise Wrong(message.format(row=row, axis=expected.round(4).tolist()))


def judge_variances_and_axes(trial: Trial) -> None:
    judge_variances(trial)
    judge_axes(trial)


def have_same_eigenvalues(result: Any, other: Any) -> bool:
    return results_match(np.sort(np.real(result[0])), np.sort(np.real(other[0])))


def have_same_axes(result: Any, other: Any) -> bool:
    return results_match(np.abs(result[1]), np.abs(other[1]))


def find_largest_eigenpairs(C: Matrix, k: int) -> Axes:
    values, vectors = np.linalg.eigh(C)
    return values[::-1][:k], vectors.T[::-1][:k]


def are_rows_of(vectors: Any, M: Matrix) -> bool:
    """Return whether each of `vectors` is a row of `M`, up to signs and entry order."""
    rows = np.sort(abs(M))
    return all(
        any(results_match(v, row) for row in rows) for v in np.sort(np.abs(vectors))
    )


# Pictures


def draw_axes(trial: Trial) -> list[Panel]:
    """Draw the expected and the actual first two axes, on the true principal plane."""
    data, panels = Data(trial.args[0]), []
    center, length = data.xy.mean(axis=0), 1.5 * data.xy.std(axis=0).max()
    results = {_("Expected"): trial.expected[1], _("Yours"): read_axes(trial)[1]}
    for title, axes in results.items():
        offsets = length * axes[:2] @ data.axes.T
        lines = [
            marks.Segments(center - v, center + v, color=j, width=1.5, label=label)
            for j, (v, label) in enumerate(zip(offsets, [_("Axis 1"), _("Axis 2")]))
        ]
        panels.append(data.panel(marks.Dots(data.xy), *lines, title=title))
    return panels


def draw_matrices(trial: Trial) -> list[Panel]:
    """Draw the expected and the actual matrix, and emphasise the entries that differ."""
    actual = as_array(trial.result, trial.expected.shape, finite=False)
    differs = ~is_close(actual, trial.expected)
    differences = [(i, j) for i, j in np.argwhere(differs).tolist()]
    text = "{:.2f}" if len(actual) <= 6 else None
    return [
        Panel(
            [marks.Matrix(M, text=text, emphasis=differences)], title=title, equal=True
        )
        for title, M in [(_("Expected"), trial.expected), (_("Yours"), actual)]
    ]
