"""Two rules that select k from the SSE curve: the elbow and the gap statistic."""

import numpy as np

from ..numerics.types import Indices, Matrix, Points, Rng, Vector


def elbow(k_values: Indices, sse: Vector) -> int | None:
    """Return the k whose decrease in log `sse` most exceeds every later one."""
    if (sse == 0).any():  # a perfect fit
        return int(k_values[sse == 0][0])
    monotone_sse = np.minimum.accumulate(sse)  # an increase is a local minimum
    decreases = -np.diff(np.log(monotone_sse)) / np.diff(k_values)
    best_k, best_ratio = None, 1.0
    for i in range(1, len(decreases)):
        # The lower bound keeps random variation in the flat tail from winning.
        before = decreases[i - 1]
        after = max(decreases[i:].max(), decreases.max() / 10)
        if before > best_ratio * after:
            best_k, best_ratio = int(k_values[i]), before / after
    return best_k


def gap_statistic(sse: Vector, reference_sse: Matrix) -> tuple[Vector, Vector]:
    """Return Gap(k) and s_k. `reference_sse` has a row per reference data set."""
    B, log_reference = len(reference_sse), np.log(reference_sse)
    gap = log_reference.mean(axis=0) - np.log(sse)
    return gap, log_reference.std(axis=0) * np.sqrt(1 + 1 / B)


def first_good_gap(k_values: Indices, gap: Vector, s: Vector) -> int:
    """Return the smallest of `k_values` with gap[k] >= gap[k + 1] - s[k + 1]."""
    for i in range(len(k_values) - 1):
        if gap[i] >= gap[i + 1] - s[i + 1]:
            return int(k_values[i])
    return int(k_values[-1])


def gap_choice(k_values: Indices, gap: Vector, s: Vector) -> int:
    """Apply `first_good_gap` from the first k that no `gap` exceeds by 5 `s`."""
    # Evenly spaced clusters resemble uniform data until k approaches their number.
    start = (gap >= (gap - 5 * s).max()).argmax()
    return first_good_gap(k_values[start:], gap[start:], s[start:])


def sample_reference(X: Points, rng: Rng) -> Points:
    """Draw len(X) points with `rng`, uniformly from the bounding box of `X`."""
    return rng.uniform(X.min(axis=0), X.max(axis=0), X.shape)


def rotate_to_principal_axes(X: Points) -> Points:
    """Return `X` in the basis of its principal axes, which preserves distances."""
    U, singular_values, _ = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    return U * singular_values
