"""The initialisation of K-Means: K-Means++, and uniform random seeds."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from ..numerics.types import Indices, Points, Rng, Vector


@dataclass(frozen=True)
class Seeded:
    """One more point was drawn as an initial centre."""

    seeds: Indices  # all so far; the new one is last
    chances: Vector  # each point's probability in this draw


def kmeans_plusplus(
    X: Points,
    k: int,
    rng: Rng,
    trials: int = 1,
    metric: str = "sqeuclidean",
    sample_size: int = 0,
) -> Generator[Seeded, None, Indices]:
    """Draw `k` rows of `X`, with probabilities proportional to their errors."""
    seeds = rng.integers(len(X), size=1)
    yield Seeded(seeds, np.full(len(X), 1 / len(X)))

    errors = np.full(len(X), np.inf)  # squared distance to the nearest seed
    while len(seeds) < k:
        errors = np.minimum(errors, cdist(X[seeds[-1:]], X, metric)[0])
        probabilities = seed_probabilities(errors, seeds)
        draws = draw_indices(probabilities, trials + sample_size, rng)
        candidates, sample = draws[:trials], draws[trials:]
        seed = best_candidate(X, errors, candidates, sample, metric)  # min SSE
        seeds = np.array([*seeds, seed])
        yield Seeded(seeds, probabilities)
    return seeds


def seed_probabilities(errors: Vector, seeds: Indices) -> Vector:
    """Normalise `errors`. If all are 0, be uniform on the rows not in `seeds`."""
    if total := errors.sum():
        return errors / total
    probabilities = np.full(len(errors), 1 / (len(errors) - len(seeds)))
    probabilities[seeds] = 0
    return probabilities


def draw_indices(probabilities: Vector, size: int, rng: Rng) -> Indices:
    """Draw `size` indices with replacement, by inverse transform sampling."""
    cumulative = probabilities.cumsum()
    return cumulative.searchsorted(rng.random(size) * cumulative[-1], side="right")


def best_candidate(
    X: Points, errors: Vector, candidates: Indices, sample: Indices, metric: str
) -> int:
    """Return the one of `candidates` that leaves the smallest sum of `errors`.

    Unless `sample` is empty, the sum is estimated from those rows by importance
    sampling: they were drawn in proportion to `errors`, so each is divided by its error.
    """
    if len(candidates) == 1 or errors[candidates[0]] == 0:
        return candidates[0]
    if len(sample) == 0:
        new_errors = np.minimum(errors, cdist(X[candidates], X, metric))
    else:
        distances = cdist(X[candidates], X[sample], metric)
        new_errors = np.minimum(errors[sample], distances) / errors[sample]
    return candidates[new_errors.sum(axis=1).argmin()]


def random_seeds(X: Points, k: int, rng: Rng) -> Indices:
    """Draw `k` row indices uniformly, avoiding duplicate points as far as `X` allows."""
    seeds = rng.choice(len(X), k, replace=False)
    if len(set(map(tuple, X[seeds].tolist()))) == k:
        return seeds
    order = rng.permutation(len(X))
    is_duplicate = np.ones(len(X), dtype=bool)
    is_duplicate[np.unique(X[order], axis=0, return_index=True)[1]] = False
    return order[is_duplicate.argsort(kind="stable")[:k]]
