"""The reference cut and the known mistakes of `zones`."""

from functools import partial

import numpy as np
from scipy.spatial.distance import squareform

from tutorlib.algorithms.distances import EARTH_RADIUS, great_circle
from tutorlib.algorithms.trees import cut_at_threshold
from tutorlib.checks.exercise import Mistake, Trial
from tutorlib.i18n import N_
from tutorlib.numerics.types import Labels, Points

from ._shared import build_tree, build_tree_from_distances


def cut_on_sphere(coordinates: Points, km: float, method: str = "complete") -> Labels:
    """Cut at `km` the tree that `method` builds from great-circle distances."""
    distances = squareform(great_circle(coordinates, coordinates), checks=False)
    Z = build_tree_from_distances(distances, method)
    return cut_at_threshold(Z, Z[:, 2], km)


def cut_on_plane(coordinates: Points, km: float) -> Labels:
    """Cut at `km` the complete-linkage tree that takes every degree for 111 km."""
    Z = build_tree(np.radians(coordinates) * EARTH_RADIUS, "complete")
    return cut_at_threshold(Z, Z[:, 2], km)


def cut_matrix_as_points(coordinates: Points, km: float) -> Labels:
    Z = build_tree(great_circle(coordinates, coordinates), "complete")
    return cut_at_threshold(Z, Z[:, 2], km)


def predict_cut(trial: Trial, method: str) -> Labels:
    coordinates, km = trial.args
    return cut_on_sphere(coordinates, km, method)


MISTAKES = [
    Mistake(
        "one_zone",
        N_("all places in one zone"),
        N_(
            "Check that your distances are in kilometres, like `km`, that the cut uses"
            " `km` as a distance, and that you return the labels of that cut."
        ),
        lambda places, km: np.zeros(len(places), int),
    ),
    Mistake(
        "single",
        N_("single linkage"),
        N_(
            "Single linkage limits only each step of a chain. Which linkage's "
            "height is the diameter of the cluster?"
        ),
        partial(cut_on_sphere, method="single"),
        section="4.3",
    ),
    Mistake(
        "average",
        N_("average linkage"),
        N_(
            "This cut limits a mean distance, so some pairs are farther. Which "
            "linkage's height is the diameter of the cluster?"
        ),
        partial(cut_on_sphere, method="average"),
        section="4.3",
    ),
    Mistake(
        "degrees",
        N_("degrees taken for a flat grid"),
        N_(
            "A degree of longitude is 111 km only at the equator, and 179° is next "
            "to -179°. Measure great-circle distances."
        ),
        cut_on_plane,
        section="0.7",
    ),
    Mistake(
        "other_linkage",
        N_("a linkage whose height is not the diameter"),
        N_(
            "The distances and the cut are right. Which linkage's height is the "
            "largest distance inside the cluster?"
        ),
        predicts=tuple(
            partial(predict_cut, method=method)
            for method in ("ward", "weighted", "centroid", "median")
        ),
        section="4.3",
    ),
    Mistake(
        "half_height",
        N_("a cut at half of `km`"),
        N_("The height of complete linkage is already a diameter, not a radius."),
        lambda places, km: cut_on_sphere(places, km / 2),
    ),
    Mistake(
        "degrees_as_radians",
        N_("degrees read as radians"),
        N_("The haversine formula takes radians. Convert the coordinates first."),
        lambda places, km: cut_on_sphere(np.degrees(places), km),
        section="0.7",
    ),
    Mistake(
        "columns_swapped",
        N_("latitude and longitude swapped"),
        N_("The first column is the latitude, and the second the longitude."),
        lambda places, km: cut_on_sphere(places[:, ::-1], km),
        section="0.7",
    ),
    Mistake(
        "read_as_points",
        N_("a square matrix read as points"),
        N_(
            "`pdist` and SciPy's `linkage` both read a 2-D array as points, and "
            "measure the distances between its rows. A distance matrix only needs "
            "converting to condensed form."
        ),
        cut_matrix_as_points,
        section="4.8",
    ),
    Mistake(
        "singletons",
        N_("no two different places in one zone"),
        N_(
            "Every place has a zone of its own. Check that your distances are in "
            "kilometres, and that `km` is used as a distance, not as a number of "
            "clusters."
        ),
        predicts=(
            lambda trial: np.arange(len(trial.args[0])),
            lambda trial: np.unique(trial.args[0], axis=0, return_inverse=True)[1],
        ),
    ),
]
