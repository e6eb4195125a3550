"""Nearest-neighbour classification of penguins, judged by accuracy."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice, product
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from tutorlib.checks.compare import as_labels
from tutorlib.checks.exercise import Aspect, Case, Exercise, Mistake, Trial
from tutorlib.checks.pictures import get_incorrect_rows, points
from tutorlib.checks.predictions import Predictor, ignore_correct, select_match
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Rng
lazy from tutorlib.datasets import PENGUIN_FEATURES, penguins

from ._shared import BLOCKS, compute_z_scores, expect_accuracy


def make_penguin_case(
    rng: Rng, year: bool, is_skewed: bool = False, bill_column: int | None = None
) -> Case:
    """Return perturbed, rescaled penguins, of which 120 are unlabelled.

    `year` adds a constant column. If `is_skewed`, most unlabelled birds are of one
    species, so scaling the two tables separately fails. With `bill_column`, the bill
    length, which no method can omit, is at that index and has the largest values, the
    mass has the smallest, and the known birds are sorted by species.
    """
    table = penguins()
    X = table[PENGUIN_FEATURES].to_numpy()
    X = X + rng.normal(size=X.shape) * X.std(axis=0) / 20
    units = [*10 ** rng.uniform(-3, -1, 3), rng.uniform(1, 30)]
    X = X * (units if bill_column is None else [1000, 10, 10, 1e-6])
    if year:
        X = np.column_stack([X, np.full(len(X), 2008.0)])
    X, species = rng.permutation(X, axis=1), table["species"].factorize()[0]
    species = rng.permutation(3)[species]
    is_favored = is_skewed & (table["species"] == "Gentoo").to_numpy()
    order = np.argsort(rng.random(len(X)) / np.where(is_favored, 8, 1))
    new, known = map(rng.permutation, np.split(order, [120]))
    if bill_column is not None:
        X = np.roll(X, bill_column - X[0].argmax(), axis=1)
        known = known[species[known].argsort(kind="stable")]
    return Case(X[known], species[known], X[new], truth=species[new])


def generate_mixed_unit_cases(rng: Rng) -> Iterator[Case]:
    yield make_penguin_case(rng, year=False, bill_column=0)
    yield make_penguin_case(rng, year=False, is_skewed=True)


def generate_constant_column_cases(rng: Rng) -> Iterator[Case]:
    return (make_penguin_case(rng, True, bill_column=index) for index in (None, -1))


def judge_accuracy(trial: Trial) -> None:
    expect_accuracy(as_labels(trial.result, len(trial.truth)) == trial.truth)


def fails_only_on_constant_column(trial: Trial) -> bool:
    if np.ptp(trial.args[0], axis=0).all():
        return trial.ok
    return len(set(as_labels(trial.result))) == 1


def draw_species(trial: Trial) -> list[Any]:
    Z, marked = compute_z_scores(trial.args[2]), get_incorrect_rows(trial)
    return [
        points(Z, trial.truth, marked=marked, title=_("Expected")),
        points(Z, trial.result, marked=marked, title=_("Yours")),
    ]


def generate_labels(known: Any, species: Any, new: Any) -> Iterator[np.ndarray]:
    """Yield the labels of `new` by the nearest class mean, and by votes of neighbours."""
    means = [known[species == label].mean(axis=0) for label in range(3)]
    yield cdist(new, means).argmin(axis=1)
    for metric in "euclidean", "cityblock", "cosine":
        votes = np.eye(3)[species[cdist(new, known, metric).argsort(axis=1)[:, :7]]]
        yield from (votes[:, :k].sum(axis=1).argmax(axis=1) for k in (1, 3, 5, 7))


def predict_labels(scale: Callable[..., Iterable[Any]]) -> Predictor:
    """Predict the labels from any pair of tables in `scale(known, new)`."""

    def predict(trial: Trial) -> Any:
        known, species, new = trial.args
        results = (generate_labels(A, species, B) for A, B in scale(known, new))
        return select_match(trial, (labels for each in results for labels in each))

    return ignore_correct(predict)


def predict_one_scaled(table_index: int, classifier_index: int, trial: Trial) -> Any:
    """Predict one result of `generate_labels`, with one table standardised.

    Such results are nearly constant, so the same variant must match in every trial.
    """
    tables = list(trial.args)
    tables[table_index] = compute_z_scores(tables[table_index])
    return next(islice(generate_labels(*tables), classifier_index, None))


def scale_to_unit_range(X: Any) -> np.ndarray:
    return (X - X.min(axis=0)) / np.maximum(np.ptp(X, axis=0), 1e-12)


def generate_scaled_distances(trial: Trial) -> Iterator[np.ndarray]:
    """Yield the distances from new to known birds, under three correct scalings."""
    known, _species, new = trial.args
    both = np.vstack([known, new])
    for scale in both.std(axis=0), known.std(axis=0), np.ptp(both, axis=0):
        divisors = np.where(scale > 0, scale, 1)
        yield cdist(new / divisors, known / divisors)


def predict_nan_distances(trial: Trial) -> Any:
    """Predict the first bird's species, which `argmin` selects if all distances are NaN."""
    known, species, new = trial.args
    if np.ptp(known, axis=0).all():
        return select_match(trial, [trial.result] * trial.ok)
    return np.full(len(new), species[0])


EXERCISE = Exercise(
    "hw00.name_species",
    "known, species, new",
    kind="apply",
    section="0.3",
    aspects=[
        Aspect(N_("Mixed units"), generate_mixed_unit_cases, 2),
        Aspect(N_("A constant column"), generate_constant_column_cases),
    ],
    judge=judge_accuracy,
    picture=draw_species,
    mistakes=[
        Mistake(
            "unscaled",
            N_("the same species as with unscaled features"),
            N_(
                "Without scaling, the column with the largest numbers dominates the "
                "distances. Check that every column that varies is kept and scaled, in"
                " the same way for the known and the new penguins."
            ),
            predicts=predict_labels(
                lambda *tables: [tables, [compute_z_scores(X.T).T for X in tables]]
            ),
        ),
        Mistake(
            "scaled_separately",
            N_("the two tables scaled separately"),
            N_(
                "The new birds may be a different mix of species, so their means and "
                "deviations differ. Scale both tables with the same numbers."
            ),
            predicts=predict_labels(
                lambda *tables: (
                    map(scale, tables)
                    for scale in (compute_z_scores, scale_to_unit_range)
                )
            ),
        ),
        Mistake(
            "nan_distances",
            N_("the first bird's species for every bird when a column is constant"),
            N_(
                "Check for NaN distances, among which `argmin` selects the first. "
                "Scaling a constant column gives 0 / 0 unless the division is guarded,"
                " as in `z_scores`."
            ),
            predicts=predict_nan_distances,
        ),
        Mistake(
            "one_table_scaled",
            N_("the same species as when only one table is scaled"),
            N_(
                "Check that the two tables are in the same units when you compare "
                "them: both must be scaled with the same numbers."
            ),
            predicts=tuple(
                partial(predict_one_scaled, *indices)
                for indices in product((0, 2), range(5))  # the Euclidean classifiers
            ),
        ),
        Mistake(
            "indices",
            N_("row indices in place of species"),
            N_("You have found each nearest neighbour. Now look up its species."),
            predicts=lambda t: select_match(
                t, (D.argmin(axis=1) for D in generate_scaled_distances(t))
            ),
        ),
        Mistake(
            "farthest",
            N_("the species of the farthest bird"),
            N_("The most similar bird has the smallest distance."),
            predicts=lambda t: select_match(
                t, (t.args[1][D.argmax(axis=1)] for D in generate_scaled_distances(t))
            ),
        ),
        Mistake(
            "constant_column",
            N_("results that are wrong only with a constant column"),
            N_(
                "Check how you scale a column that never changes. Dividing by its standard"
                " deviation gives 0 / 0, which would make every distance NaN."
            ),
            shows=fails_only_on_constant_column,
        ),
    ],
    banned=["tutorlib.datasets", "sklearn.neighbors"],
    blocks=BLOCKS,
)
