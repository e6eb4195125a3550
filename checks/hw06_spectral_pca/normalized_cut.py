"""The normalised cut. Each graph is generated from known cuts and volumes."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tutorlib.checks.compare import (
    expect_close,
)
from tutorlib.checks.exercise import (
    Aspect,
    Case,
    Exercise,
    Mistake,
    Trial,
)
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Rng
from tutorlib.viz.frames import Panel
from tutorlib.viz.marks import Matrix


def generate_partition(rng: Rng, sizes: list[int], label_range: int = 0) -> Case:
    """Draw the total weight between each two parts, then distribute it over edges.

    The parts have these `sizes`. A nonzero `label_range` gives them labels below it.
    """
    k, parts = len(sizes), rng.permutation(np.arange(len(sizes)).repeat(sizes))
    between = np.triu(rng.integers(1, 5, (k, k)), 1)
    between += between.T
    within = rng.integers(5, 20, k) * (np.array(sizes) > 1)
    W = np.zeros((len(parts), len(parts)))
    for a, b in zip(*np.triu_indices(k)):
        edges = np.outer(parts == a, parts == b) & ~np.eye(len(parts), dtype=bool)
        fractions = rng.dirichlet(np.ones(edges.sum()))
        W[edges] = fractions * (within[a] if a == b else between[a, b])
    labels = rng.choice(label_range, k, replace=False)[parts] if label_range else parts
    cuts = between.sum(axis=1)
    return Case(W + W.T, labels, truth=(cuts, 2 * within + cuts, np.array(sizes)))


def generate_two_parts(rng: Rng) -> Iterator[Case]:
    yield from (generate_partition(rng, sizes) for sizes in ([2, 2], [3, 6]))
    for cut in 0, 1:  # a path with integer weights, which is cut after its third node
        a, b, c = rng.integers(2, 9, 3)
        W, volumes = np.diag([a, b, cut, c], 1), 2 * np.array([a + b, c]) + cut
        truth = np.full(2, cut), volumes, np.array([3, 2])
        yield Case(W + W.T, np.array([1, 1, 1, 0, 0]), truth=truth)


def generate_many_parts(rng: Rng) -> Iterator[Case]:
    for sizes in [2, 3, 2], [4, 1, 6, 3], [5]:
        yield generate_partition(rng, sizes)
    case, unit = generate_partition(rng, [1] * 11 + [2]), 1e-6
    (W, labels), (cuts, volumes, counts) = case.args, case.truth
    yield Case(unit * W, labels, truth=(unit * cuts, unit * volumes, counts))


def generate_arbitrary_labels(rng: Rng) -> Iterator[Case]:
    return (generate_partition(rng, sizes, 100) for sizes in ([3, 2], [5, 4, 3]))


def judge_cut(trial: Trial) -> None:
    cuts, volumes, _sizes = trial.truth
    trial.expected = float(cuts @ (1 / volumes))
    expect_close(trial.result, trial.expected)


def draw_picture(trial: Trial) -> list[Panel]:
    """Draw `W` sorted by part, and outline the edges between parts."""
    W, labels = trial.args
    order = np.argsort(labels, kind="stable")
    W, labels = W[np.ix_(order, order)], labels[order]
    cut = np.argwhere((labels[:, None] != labels) & (W > 0)).tolist()
    text = "{:g}" if len(W) <= 6 else None
    table = Matrix(
        W,
        text=text,
        rows=labels.tolist(),
        columns=labels.tolist(),
        emphasis=[(i, j) for i, j in cut],
    )
    return [
        Panel([table], title=_("W by part, with the cut edges outlined"), equal=True)
    ]


def predict_divisors(divisors: Callable[..., Any]) -> Callable[[Trial], Any]:
    """Predict the sum of the cuts, each divided by `divisors(cuts, volumes, sizes)`."""

    def predict(trial: Trial) -> Any:
        total = (trial.truth[0] / divisors(*trial.truth)).sum()
        return total if np.isfinite(total) else trial.result

    return predict


def predict_consecutive_labels(trial: Trial, value: float) -> Any:
    """Predict a loop over a range of labels, which gives `value` if some are unused."""
    return trial.expected if trial.args[1].max() < len(trial.truth[0]) else value


EXERCISE = Exercise(
    "hw06.normalized_cut",
    "W, labels",
    kind="transfer",
    section="6.5",
    aspects=[
        Aspect(N_("Two parts"), generate_two_parts),
        Aspect(N_("More parts"), generate_many_parts),
        Aspect(N_("Labels that are not consecutive"), generate_arbitrary_labels),
    ],
    judge=judge_cut,
    picture=draw_picture,
    mistakes=[
        Mistake(
            "ratio_cut",
            N_("the ratio cut"),
            N_("Divide by each part's volume, not by its number of nodes."),
            predicts=predict_divisors(lambda cuts, volumes, sizes: sizes),
        ),
        Mistake(
            "edges_once",
            N_("a value that matches counting inner edges once in the volume"),
            N_(
                "The volume is a sum of degrees, so an edge inside the part counts at "
                "both of its ends."
            ),
            predicts=predict_divisors(
                lambda cuts, volumes, sizes: (volumes + cuts) / 2
            ),
        ),
        Mistake(
            "halved",
            N_("half the normalised cut"),
            N_(
                "Each cut edge counts for both of its parts, and the sum is not halved."
            ),
            predicts=predict_divisors(lambda cuts, volumes, sizes: 2 * volumes),
        ),
        Mistake(
            "inner_volume",
            N_("a volume without the edges that leave the part"),
            N_(
                "A node's degree counts all of its edges, including those to other "
                "parts."
            ),
            predicts=predict_divisors(lambda cuts, volumes, sizes: volumes - cuts),
        ),
        Mistake(
            "whole_cut",
            N_("the whole graph's cut in every term"),
            N_(
                "That holds only for two parts. Each term counts the edges that leave "
                "its own part."
            ),
            predicts=predict_divisors(
                lambda cuts, volumes, sizes: volumes * cuts / (cuts.sum() / 2)
            ),
        ),
        Mistake(
            "total_volume",
            N_("division by the whole graph's volume"),
            N_(
                "Divide each cut by the volume of its own part, and then add the "
                "ratios."
            ),
            predicts=predict_divisors(lambda cuts, volumes, sizes: volumes.sum()),
        ),
        Mistake(
            "doubled",
            N_("twice the normalised cut"),
            N_(
                "Count each leaving edge once in the cut of a part, and each degree "
                "in full."
            ),
            predicts=predict_divisors(lambda cuts, volumes, sizes: volumes / 2),
        ),
        Mistake(
            "averaged",
            N_("the mean over the parts"),
            N_("Add the parts' terms, and do not divide by their number."),
            predicts=predict_divisors(
                lambda cuts, volumes, sizes: volumes * len(sizes)
            ),
        ),
        Mistake(
            "association",
            N_("the edges inside each part in place of those that leave it"),
            N_("The cut takes the rows of a part and the columns of the other parts."),
            predicts=lambda trial: len(trial.truth[0]) - trial.expected,
        ),
        Mistake(
            "consecutive",
            N_("labels assumed to be consecutive"),
            N_(
                "A label that no node has gives an empty part. Loop over the labels "
                "that occur."
            ),
            predicts=(
                lambda t: predict_consecutive_labels(t, np.nan),
                lambda t: predict_consecutive_labels(t, 0),
            ),
        ),
    ],
)
