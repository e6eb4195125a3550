"""PCA followed by spectral clustering, on shapes in a hidden plane."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from tutorlib.algorithms.graphs import adaptive_graph, neighbor_graph
from tutorlib.algorithms.laplacians import laplacian, spectrum
from tutorlib.checks.compare import (
    as_labels,
    match_labels,
)
from tutorlib.checks.diagnosis import matches_prediction
from tutorlib.checks.exercise import Aspect, Case, Exercise, Mistake, Trial, Wrong
from tutorlib.checks.pictures import points
from tutorlib.datasets import shapes
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Labels, Points, Rng
from tutorlib.viz.frames import Panel

from ._partitions import fit_kmeans, is_kmeans_result
from ._shared import PCA_BLOCKS, SPECTRAL_BLOCKS, compute_axes, rotate_randomly

MIN_ACCURACY = 0.95


def generate_shapes(rng: Rng, k: int) -> shapes.Shape:
    """Return two moons or three rings, in random order, about 1 apart."""
    if k == 2:
        X, labels = shapes.moons(240, 0, rng)
        X *= 2
    else:
        labels = np.arange(3).repeat([50, 100, 150])  # so that all are equally dense
        fractions = np.concatenate([np.arange(n) / n for n in np.bincount(labels)])
        X = shapes.polar_to_cartesian(labels + 1.0, 2 * np.pi * fractions)
    order = rng.permutation(len(X))
    return X[order], labels[order]


def generate_cases(
    rng: Rng, d: int, nuisance_range: float = 0, ks: Iterable[int] = (2, 3)
) -> Iterator[Case]:
    """Embed each of `ks` shapes in `d` dimensions, with a nuisance in ±`nuisance_range`."""
    for k in ks:
        plane, labels = generate_shapes(rng, k)
        X = plane - plane.mean(axis=0)
        if nuisance_range:  # made uncorrelated, so that it does not tilt PCA's plane
            nuisance = rng.uniform(-nuisance_range, nuisance_range, len(X))
            X = np.column_stack([X, nuisance - X @ np.linalg.pinv(X) @ nuisance])
        X = rotate_randomly(rng, X, d)
        X += rng.normal(0, 0.06, X.shape)
        yield Case(X * 10 ** rng.uniform(-3, 3), k, truth=(labels, plane))


def generate_nuisance_cases(rng: Rng) -> Iterator[Case]:
    yield from generate_cases(rng, 30, 12)
    yield from generate_cases(rng, 30, 4, [2])  # little more variance than the moons


def read_matched_labels(trial: Trial) -> Labels:
    truth = trial.truth[0]
    return match_labels(as_labels(trial.result, len(truth)), truth)


def judge_accuracy(trial: Trial) -> None:
    is_wrong = read_matched_labels(trial) != trial.truth[0]
    if is_wrong.mean() > 1 - MIN_ACCURACY:
        message = _(
            "{share:.0%} of the points are in the right group, and {enough:.0%} are needed."
        )
        accuracy = np.floor(100 * (1 - is_wrong.mean())) / 100
        text = message.format(share=accuracy, enough=MIN_ACCURACY)
        raise Wrong(text, np.flatnonzero(is_wrong))


def has_nuisance_direction(trial: Trial) -> bool:
    variances = compute_axes(trial.args[0], 4)[0]
    return len(variances) == 4 and bool(variances[2] > 10 * variances[3])


def draw_shapes(trial: Trial) -> list[Panel]:
    labels, plane = trial.truth
    return [
        points(plane, labels, title=_("The hidden shapes")),
        points(plane, read_matched_labels(trial), title=_("Yours")),
    ]


def compute_components(trial: Trial, start: int, stop: int) -> Points:
    X = trial.args[0]
    return (X - X.mean(axis=0)) @ compute_axes(X, stop)[1][start:].T


def cluster_components(
    trial: Trial, start: int, stop: int, graph: Callable[..., Any] = adaptive_graph
) -> Labels:
    """Return the spectral clustering of components `start` to `stop`, on this `graph`."""
    W, k = graph(compute_components(trial, start, stop), 10), trial.args[1]
    embedding = spectrum(laplacian(W, "random_walk"), W, k, "random_walk")[1]
    if is_kmeans_result(trial.result, (embedding, k)):  # several optima may tie
        return trial.result
    return fit_kmeans(embedding, k)


def predict_nuisance_kept(stop: int, graph: Callable[..., Any], trial: Trial) -> Labels:
    if not has_nuisance_direction(trial):
        return trial.truth[0]
    first, second = compute_axes(trial.args[0], 2)[0]
    if first < 5 * second:  # a weak nuisance need not decide the clusters
        return trial.result
    return cluster_components(trial, 0, stop, graph)


def predict_first_dropped(trial: Trial) -> Any:
    if trial.args[0].shape[1] == 2:
        return trial.result
    return (
        trial.truth[0]
        if has_nuisance_direction(trial)
        else cluster_components(trial, 1, 3)
    )


def predict_other_pair(trial: Trial) -> Labels:
    if trial.ok:
        return trial.result
    start = 0 if has_nuisance_direction(trial) else 1
    return cluster_components(trial, start, start + 2)


def have_same_clusters(result: Any, labels: Labels) -> bool:
    matched = match_labels(as_labels(result, len(labels)), labels)
    return bool((matched == labels).mean() >= MIN_ACCURACY)


EXERCISE = Exercise(
    "hw06.untangle",
    "X, k",
    kind="apply",
    section="6.9",
    aspects=[
        Aspect(N_("In the plane"), lambda rng: generate_cases(rng, 2)),
        Aspect(N_("Among 30 features"), lambda rng: generate_cases(rng, 30)),
        Aspect(N_("With a nuisance direction"), generate_nuisance_cases, 3),
    ],
    judge=judge_accuracy,
    same=have_same_clusters,
    mistakes=[
        Mistake(
            "kmeans",
            N_("convex clusters, as K-Means gives"),
            N_(
                "K-Means finds only convex clusters, in any projection. Check that "
                "your labels come from a method that follows near neighbours."
            ),
            predicts=(
                lambda t: (t.truth[1], t.args[1]),
                lambda t: (compute_components(t, 0, 2), t.args[1]),
                lambda t: t.args,
            ),
            same=is_kmeans_result,
        ),
        Mistake(
            "loudest_kept",
            N_("the nuisance direction is kept"),
            N_(
                "Where there is one, it is the first principal component, and your "
                "clusters divide it. Find out which pair of components holds the "
                "shapes."
            ),
            predicts=tuple(
                partial(predict_nuisance_kept, stop, graph)
                for graph in (adaptive_graph, neighbor_graph)
                for stop in (2, 3, 30)
            ),
            section="6.2",
        ),
        Mistake(
            "first_dropped",
            N_("the first component is dropped even without a nuisance direction"),
            N_(
                "Only some tables have a nuisance direction. In the others, the first "
                "component is part of the plane."
            ),
            predicts=predict_first_dropped,
        ),
        Mistake(
            "other_pair",
            N_("clusters that match the wrong pair of components, for some tables"),
            N_(
                "Check the rule that chooses the pair. It must work in any unit, "
                "for a nuisance of any strength, and for shapes that are not convex."
            ),
            shows=partial(matches_prediction, predict_other_pair, have_same_clusters),
        ),
        Mistake(
            "nuisance_only",
            N_("results that are wrong only with a nuisance direction"),
            N_(
                "You fail only where the first principal component is a nuisance. Plot "
                "the components against each other, and see which pair holds the shapes."
            ),
            shows=lambda trial: trial.ok or has_nuisance_direction(trial),
            section="6.2",
        ),
        Mistake(
            "two_columns",
            N_("an exception only when `X` has two columns"),
            N_(
                "Such a table has no third principal component, and no nuisance "
                "direction."
            ),
            shows=lambda t: t.outcome == "raised" if t.args[0].shape[1] == 2 else t.ok,
        ),
    ],
    blocks=PCA_BLOCKS | SPECTRAL_BLOCKS,
    picture=draw_shapes,
)
