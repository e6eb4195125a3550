"""Debug the adjusted Rand index of two subsamples on their shared rows."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from tutorlib.checks.exercise import Aspect, Exercise, Mistake, Trial
from tutorlib.checks.pictures import draw_contingency_table
from tutorlib.i18n import N_
from tutorlib.numerics.types import Rng
from tutorlib.viz.frames import Panel

from ._shared import compute_ari, restrict_to_shared_rows


def sample_two_clusterings(
    rng: Rng, n: int, k: int, arrange: Callable[..., Any]
) -> Any:
    """Draw two samples of `n` rows whose `k` clusters mostly agree, up to numbering."""
    truth, parts = rng.permutation(n) % k, []
    for label_values in np.arange(k), np.roll(np.arange(k), 1):
        rows = arrange(rng.permutation(n)[: n * 4 // 5])
        is_relabeled = rng.random(len(rows)) < 0.12
        parts += [rows, label_values[(truth[rows] + is_relabeled) % k]]
    return tuple(parts)


def generate_sorted_cases(rng: Rng) -> Iterator[Any]:
    return (sample_two_clusterings(rng, n, k, np.sort) for n, k in [(10, 2), (60, 3)])


def generate_shuffled_cases(rng: Rng) -> Iterator[Any]:
    for n, k in (10, 2), (80, 4):
        yield sample_two_clusterings(rng, n, k, np.copy)
    # Both samples hold every row, so a row index is a valid index into the labels.
    rows, labels = rng.permutation(30), rng.permutation(30) % 3
    order = rng.permutation(30)
    yield rows, labels, rows[order], np.minimum(labels[order], 1)
    # A negative ARI, with the label -1, row 0, and rows and labels that are far apart.
    rows = np.append(0, 1 + rng.choice(5000, 17, replace=False))
    a, b = (np.take([-1, 0, 300], each) for each in np.divmod(np.arange(18) % 9, 3))
    order = rng.permutation(18)
    yield rows, a, rows[order], b[order]


def generate_unequal_size_cases(rng: Rng) -> Iterator[Any]:
    rows_a, labels_a, rows_b, labels_b = sample_two_clusterings(rng, 60, 3, np.copy)
    yield rows_a[:30], labels_a[:30], rows_b, labels_b


def draw_picture(trial: Trial) -> list[Panel]:
    """Draw the overlaps of the two clusterings, on their shared rows."""
    rows_a, labels_a, rows_b, labels_b = trial.args
    _rows, a, b = np.intersect1d(rows_a, rows_b, return_indices=True)
    return [draw_contingency_table(labels_a[a], labels_b[b], "labels_a", "labels_b")]


def predict_sorting(sorted_indices: tuple[int, ...], trial: Trial) -> float:
    """Predict the masks of the starter code, after sorting only some of the arguments.

    Each argument in `sorted_indices` is put in the ascending order of its sample's rows.
    """
    r, a, s, b = (
        values[trial.args[index // 2 * 2].argsort()]
        if index in sorted_indices
        else values
        for index, values in enumerate(trial.args)
    )
    return compute_ari(a[np.isin(r, s)], b[np.isin(s, r)])


def predict_union(fill: int, trial: Trial) -> float:
    """Predict the ARI on the rows of either sample, with the label `fill` if absent."""
    r, a, s, b = trial.args
    table = np.full((2, max(*r, *s) + 1), fill)
    table[0, r], table[1, s] = a, b
    return compute_ari(*table[:, np.union1d(r, s)])


def predict_without_zero(
    compare: np.ufunc, samples: list[int]
) -> Callable[[Trial], float]:
    """Predict the ARI on the shared rows where `compare(label, 0)` in all of `samples`."""

    def score(*labels: Any) -> float:
        table = np.array(labels)
        return compute_ari(*table[:, compare(table[samples], 0).all(axis=0)])

    return lambda trial: restrict_to_shared_rows(score)(*trial.args)


def predict_unaligned(trial: Trial) -> Any:
    a, b = trial.args[1::2]
    return compute_ari(a, b) if len(a) == len(b) else trial.result


EXERCISE = Exercise(
    "hw07.agreement",
    "rows_a, labels_a, rows_b, labels_b",
    kind="build",
    section="7.3",
    aspects=[
        Aspect(N_("Rows in ascending order"), generate_sorted_cases),
        Aspect(N_("Rows in any order"), generate_shuffled_cases, 2),
        Aspect(N_("Samples of different sizes"), generate_unequal_size_cases),
    ],
    reference=restrict_to_shared_rows(compute_ari),
    picture=draw_picture,
    mistakes=[
        Mistake(
            "by_position",
            N_("shared rows left in different orders"),
            N_(
                "The masks select the correct rows, but each in its own sample's order. "
                "Align them, so that equal indices of both label arrays refer to the "
                "same row."
            ),
            lambda r, a, s, b: compute_ari(a[np.isin(r, s)], b[np.isin(s, r)]),
            planted=True,
        ),
        Mistake(
            "equal_labels",
            N_("label numbers compared directly"),
            N_("Cluster 0 of one run may be cluster 2 of the next. Use the ARI."),
            restrict_to_shared_rows(lambda a, b: (a == b).mean()),
        ),
        Mistake(
            "rows_as_indices",
            N_("row indices used as indices into the labels"),
            N_(
                "`labels_a[i]` is the label of row `rows_a[i]`, not of row i. Find "
                "where each shared row is in each sample."
            ),
            lambda r, a, s, b: compute_ari(
                a[np.intersect1d(r, s)], b[np.intersect1d(r, s)]
            ),
        ),
        Mistake(
            "labels_sorted",
            N_("the labels sorted by their own values"),
            N_("That separates them from their rows. Order them by row index."),
            restrict_to_shared_rows(lambda a, b: compute_ari(np.sort(a), np.sort(b))),
        ),
        Mistake(
            "sorted_apart",
            N_("the rows and their labels are not sorted together"),
            N_(
                "Apply one order to both arrays of a sample, and compute the mask "
                "from the sorted rows."
            ),
            predicts=(
                partial(predict_sorting, (0, 2)),
                partial(predict_sorting, (1, 3)),
            ),
        ),
        Mistake(
            "one_sorted",
            N_("the shared rows are sorted in only one sample"),
            N_("Both samples may be in any order."),
            predicts=(
                partial(predict_sorting, (0, 1)),
                partial(predict_sorting, (2, 3)),
            ),
        ),
        Mistake(
            "union",
            N_("rows that only one sample contains are counted"),
            N_("Such a row has no label in the other clustering. Leave it out."),
            predicts=(partial(predict_union, -1), partial(predict_union, 0)),
        ),
        Mistake(
            "zero_skipped",
            N_("rows with the label 0 are left out"),
            N_(
                "0 is a label, but it is false in a condition. Test whether the row "
                "is present."
            ),
            predicts=tuple(
                predict_without_zero(compare, samples)
                for compare in (np.not_equal, np.greater)
                for samples in ([0], [1], [0, 1])
            ),
        ),
        Mistake(
            "unaligned",
            N_("the two label arrays compared index by index"),
            N_(
                "Equal indices refer to different rows. Use `rows_a` and `rows_b` to "
                "align them."
            ),
            predicts=predict_unaligned,
        ),
    ],
    banned=["tutorlib.algorithms.choosing_k"],
)
