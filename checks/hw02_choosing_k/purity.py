"""The purity of a clustering. Each input is constructed from a known answer."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from tutorlib.checks.compare import expect_close
from tutorlib.checks.exercise import Aspect, Case, Exercise, Trial
from tutorlib.checks.pictures import draw_contingency_table
from tutorlib.i18n import N_
from tutorlib.numerics.types import Indices, Labels, Rng
from tutorlib.viz.frames import Panel

from ._purity_mistakes import MISTAKES


@dataclass(frozen=True)
class Clusters:
    """Each cluster's label and size, and the label and size of its majority class."""

    labels: Labels
    sizes: Indices
    majority_labels: Labels
    majority_sizes: Indices

    def compute_share(self, selection: Any = slice(None)) -> float:
        """Return the proportion of all points in the majorities at `selection`."""
        return self.majority_sizes[selection].sum() / self.sizes.sum()


def make_purity_case(
    rng: Rng, k: int, classes: int, max_majority: int, label_range: int = 0
) -> Case:
    """Draw `k` clusters, each with a known majority from one of `classes` classes."""
    majority = rng.integers(2, max_majority + 1, k)
    counts = rng.integers(majority[:, None], size=(k, classes))
    counts[np.arange(k), rng.integers(classes, size=k)] = majority
    return make_case_from_counts(rng, counts, label_range)


def make_case_from_counts(rng: Rng, counts: Any, label_range: int = 0) -> Case:
    """Return a case with `counts[i, j]` points of class j in cluster i.

    The labels are drawn below `label_range`, or are consecutive if that is 0.
    """
    k, classes = counts.shape
    cells = rng.permutation(np.arange(k * classes).repeat(counts.ravel()))
    found, truth = np.divmod(cells, classes)
    cluster_labels, class_labels = (
        rng.choice(label_range, count, replace=False)
        if label_range
        else np.arange(count)
        for count in (k, classes)
    )
    clusters = Clusters(
        cluster_labels,
        counts.sum(axis=1),
        class_labels[counts.argmax(axis=1)],
        counts.max(axis=1),
    )
    return Case(class_labels[truth], cluster_labels[found], truth=clusters)


def generate_equal_count_cases(rng: Rng) -> Iterator[Case]:
    for k, max_majority in (2, 4), (3, 30), (4, 40), (12, 3):
        yield make_purity_case(rng, k, k, max_majority)
    # Two tied majorities, and a count that overflows uint8.
    yield make_case_from_counts(rng, np.array([[2, 2, 1], [0, 3, 260], [1, 1, 1]]))


def generate_unequal_count_cases(rng: Rng) -> Iterator[Case]:
    for shape in (1, 3, 6), (7, 2, 20), (2, 6, 30), (3, 1, 4):
        yield make_purity_case(rng, *shape)
    yield make_case_from_counts(rng, np.eye(2, dtype=int)[[0, 1, 1, 0]])  # singletons


def generate_nonconsecutive_cases(rng: Rng) -> Iterator[Case]:
    for shape in (3, 2, 4, 100), (5, 4, 20, 100), (4, 3, 6, 600):
        yield make_purity_case(rng, *shape)


def draw_picture(trial: Trial) -> list[Panel]:
    """Draw the number of points of each class in each cluster."""
    truth, found = trial.args
    return [draw_contingency_table(truth, found, "truth", "found")]


def judge_purity(trial: Trial) -> None:
    trial.expected = trial.truth.compute_share()
    expect_close(trial.result, trial.expected)


EXERCISE = Exercise(
    "hw02.purity",
    "truth, found",
    kind="transfer",
    section="2.7",
    aspects=[
        Aspect(N_("As many clusters as classes"), generate_equal_count_cases),
        Aspect(N_("More clusters, or fewer"), generate_unequal_count_cases),
        Aspect(N_("Non-consecutive labels"), generate_nonconsecutive_cases),
    ],
    judge=judge_purity,
    picture=draw_picture,
    mistakes=MISTAKES,
)
