"""Partition locations on the globe into few clusters of bounded diameter."""

from collections.abc import Iterator
from functools import partial
from math import ceil

import numpy as np

from tutorlib.algorithms.distances import great_circle
from tutorlib.checks.compare import as_labels, same_partition
from tutorlib.checks.exercise import Aspect, Case, Exercise, Trial, Wrong
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Rng

from ._shared import add_duplicates, draw_labels
from ._zones_mistakes import MISTAKES, cut_on_sphere

MAX_ZONE_RATIO = 1.15  # relative to the number of zones from complete linkage
DISTANCE_TOLERANCE = 1.005  # published values of the Earth's radius differ


def make_case(coordinates: np.ndarray, km: float) -> Case:
    """The truth is the number of zones that complete linkage gives."""
    return Case(coordinates, km, truth=cut_on_sphere(coordinates, km).max() + 1)


def generate_extreme_sizes(rng: Rng) -> Iterator[Case]:
    """Yield integer coordinates over the whole globe, then a town with a duplicate."""
    yield make_case(rng.integers([-90, -180], [91, 181], (80, 2)), 5000)
    # The first two places are 1.3% too far apart, but their chord is short enough.
    yield make_case(
        np.array([[0, 0], [0, 82], [-30, -139], [-31, -138]]) + [0, rng.integers(9)],
        9000,
    )
    # The distance is 11,100 km; with the higher latitude's cosine for both, 8,300 km.
    pair = np.array([[70, 0], [10, 180]])
    yield from (make_case(places, 9000) for places in (pair, pair[::-1]))
    town = [-34.6, -58.4] + rng.uniform(-0.2, 0.2, (14, 2))
    yield make_case(add_duplicates(rng, town.round(4), 1), 20)


def generate_regions(rng: Rng, latitude: float, longitude: float) -> Iterator[Case]:
    for n, km in (12, 400), (120, 500):
        spread = np.array([1, 1 / np.cos(np.radians(latitude))]) * n**0.5 / 1.5
        coordinates = [latitude, longitude] + spread * rng.uniform(-1, 1, (n, 2))
        coordinates[0, 0] -= 25  # remote, so that single linkage gives several zones
        coordinates[:, 1] = (coordinates[:, 1] + 180) % 360 - 180
        yield make_case(coordinates.round(2), km)


def judge_zones(trial: Trial) -> None:
    (coordinates, km), max_count = trial.args, ceil(MAX_ZONE_RATIO * trial.truth)
    labels = as_labels(trial.result, len(coordinates))
    within = great_circle(coordinates, coordinates) * (labels[:, None] == labels)
    i, j = divmod(int(within.argmax()), len(coordinates))
    if within[i, j] > km * DISTANCE_TOLERANCE:
        message = _("Places {i} and {j} share a zone, but are {far:.0f} km apart.")
        raise Wrong(message.format(i=i, j=j, far=within[i, j]), [i, j])
    if (count := len(set(labels))) > max_count:
        message = _("You have {count} zones, but {most} or fewer will do.")
        raise Wrong(message.format(count=count, most=max_count))


EXERCISE = Exercise(
    "hw04.zones",
    "places, km",
    kind="apply",
    section="4.9",
    aspects=[
        Aspect(
            N_("Near the equator"), partial(generate_regions, latitude=0, longitude=20)
        ),
        Aspect(
            N_("Far north, across the date line"),
            partial(generate_regions, latitude=65, longitude=180),
        ),
        Aspect(N_("Very large and very small zones"), generate_extreme_sizes),
    ],
    judge=judge_zones,
    same=same_partition,
    mistakes=MISTAKES,
    picture=lambda trial: draw_labels(trial.args[0][:, ::-1], trial),
)
