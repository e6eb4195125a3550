"""Repeated eigenvalues, for which any basis of the eigenspace is correct."""

import numpy as np

from tutorlib.checks.compare import is_close
from tutorlib.checks.exercise import Trial, Wrong
from tutorlib.checks.predictions import Predictor
from tutorlib.i18n import _
from tutorlib.numerics.types import Mask, Matrix, Vector


def find_ties(values: Vector) -> Mask:
    """Return the matrix whose entry (i, j) is whether `values` i and j are equal."""
    return is_close(values[:, None], values)


def expect_eigenspaces(vectors: Matrix, values: Vector, expected: Matrix) -> Mask:
    """Return the mask of the repeated `values`.

    Raise `Wrong` unless their columns of `vectors` and `expected` span the same space.
    """
    ties = find_ties(values)
    is_repeated = ties.sum(axis=1) > 1
    for columns in ties[is_repeated]:
        actual, basis = (
            np.nan_to_num(M[:, columns] / np.linalg.norm(M[:, columns], axis=0))
            for M in (vectors, expected)
        )
        ranks = {
            np.linalg.matrix_rank(M, 1e-4) for M in (actual, np.hstack([actual, basis]))
        }
        if ranks != {columns.sum()}:
            message = _(
                "The eigenvalue {value:.4g} occurs {count} times, so it needs that many "
                "linearly independent eigenvectors."
            )
            raise Wrong(message.format(value=values[columns][0], count=columns.sum()))
    return is_repeated


def has_repeated_eigenvalue(trial: Trial) -> bool:
    return bool(find_ties(trial.expected[0]).sum(axis=1).max() > 1)


def ignore_repeated(predicts: Predictor) -> Predictor:
    """Return `predicts` for the trials whose expected eigenvalues are distinct."""
    return lambda t: t.result if has_repeated_eigenvalue(t) else predicts(t)
