"""Find the centroids of an unknown number of clusters of known diameter."""

from collections.abc import Iterator

import numpy as np

from tutorlib.algorithms.distances import euclidean
from tutorlib.checks.exercise import Aspect, Case, Exercise, Trial, Wrong
from tutorlib.checks.pictures import points
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Points, Rng
from tutorlib.viz.frames import Panel

from ._find_centers_mistakes import MISTAKES, read_centers

TOLERANCE = 0.05  # relative to `width`
MIN_HERD_SIZE = 20


def sample_disc(rng: Rng, n: int) -> Points:
    """Return `n` points less than 1 apart, densest at the origin."""
    radii, angles = 0.49 * rng.random(n), rng.uniform(0, 2 * np.pi, n)
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])


def make_case(
    rng: Rng, k: int, spacing: float, outlier_count: int = 0, unit: float = 1
) -> Case:
    """Return `k` clusters on a grid of `spacing`, with their centroids as the truth.

    Up to 24 outliers surround them, and `unit` multiplies every length.
    """
    side = 3 if k <= 9 else 4
    cells = np.column_stack(np.divmod(rng.permutation(side**2)[:k], side)) - side // 2
    sizes = [MIN_HERD_SIZE, *rng.integers(MIN_HERD_SIZE, 50, k - 1)]
    clusters = [spacing * cell + sample_disc(rng, n) for cell, n in zip(cells, sizes)]
    angles = (rng.permutation(24)[:outlier_count] + rng.random()) * np.pi / 12
    outliers = (2 * spacing + 4) * np.column_stack([np.cos(angles), np.sin(angles)])
    width = unit * float(rng.choice([0.5, 2, 10, 300]))
    X = width * rng.permutation(np.vstack([*clusters, outliers]))
    centroids = width * np.array([cluster.mean(axis=0) for cluster in clusters])
    return Case(X, width, truth=centroids)


def make_unequal_case(rng: Rng) -> Case:
    """Return integers: clusters of 20 and 240 points, and a skewed one with duplicates."""
    skewed = np.vstack([np.zeros((24, 2)), [0.45, 0] + 0.2 * sample_disc(rng, 12)])
    shapes = sample_disc(rng, MIN_HERD_SIZE), sample_disc(rng, 240), skewed
    clusters = [(100 * (x - 3 * i)).round().astype(int) for i, x in enumerate(shapes)]
    centroids = np.array([cluster.mean(axis=0) for cluster in clusters])
    return Case(rng.permutation(np.vstack(clusters)), 100, truth=centroids)


def generate_distant_clusters(rng: Rng) -> Iterator[Case]:
    yield from (make_case(rng, k, 3) for k in (1, 2))
    yield make_case(rng, int(rng.integers(11, 14)), 3, unit=1e6)
    yield make_unequal_case(rng)
    # The means of these integers are not integers.
    X = rng.integers(9) + np.array([[0, 0], [1, 0], [9, 0], [9, 1]] * 10)
    yield Case(X, 3, truth=np.array([X[:2].mean(axis=0), X[2:4].mean(axis=0)]))


def generate_adjacent_clusters(rng: Rng) -> Iterator[Case]:
    return (make_case(rng, k, 1.55) for k in (5, int(rng.integers(6, 9))))


def generate_clusters_with_outliers(rng: Rng) -> Iterator[Case]:
    yield make_case(rng, 3, 3, 4)
    yield make_case(rng, int(rng.integers(4, 8)), 3, 24, unit=1e-9)


def judge_centers(trial: Trial) -> None:
    centers, centroids = read_centers(trial), trial.truth
    if len(centers) != len(centroids):
        message = _("You found {count} centres, but there are {k} herds.")
        raise Wrong(message.format(count=len(centers), k=len(centroids)))
    error = euclidean(centroids, centers).min(axis=1).max()
    if error > (max_error := TOLERANCE * trial.args[1]):
        message = _(
            "One herd's mean is {miss:.3g} from your nearest centre, and {allowed:.3g} "
            "is allowed."
        )
        raise Wrong(message.format(miss=error, allowed=max_error))


def draw_centers(trial: Trial) -> list[Panel]:
    results = {_("Expected"): trial.truth, _("Yours"): read_centers(trial)}
    return [
        points(trial.args[0], None, centers, title=title)
        for title, centers in results.items()
    ]


EXERCISE = Exercise(
    "hw03.find_centers",
    "X, width",
    kind="apply",
    section="3.6",
    aspects=[
        Aspect(N_("Herds far apart"), generate_distant_clusters),
        Aspect(N_("Herds close together"), generate_adjacent_clusters),
        Aspect(N_("Herds and outliers"), generate_clusters_with_outliers),
    ],
    judge=judge_centers,
    mistakes=MISTAKES,
    picture=draw_centers,
)
