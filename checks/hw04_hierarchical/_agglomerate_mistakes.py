"""The known mistakes of `agglomerate`."""

from functools import partial

import numpy as np

from tutorlib.checks.exercise import Mistake
from tutorlib.i18n import N_

from ._agglomerate_predictions import (
    LAYOUTS,
    build_from_squared_distances,
    build_with_size_fault,
    predict_row_numbers,
    read_heights,
    skips_zero_distances,
    transform_ward_heights,
)
from ._shared import (
    build_tree,
)

MISTAKES = [
    Mistake(
        "row_numbers",
        N_("row numbers recorded in place of ids"),
        N_(
            "The heights are right, but Z names clusters by their ids, and merge i "
            "creates the id n + i. Keep a list of which id is in which row of your "
            "distance matrix."
        ),
        predicts=tuple(
            partial(predict_row_numbers, layout=layout) for layout in LAYOUTS
        ),
    ),
    Mistake(
        "diagonal",
        N_("every merge at height 0"),
        N_(
            "Check that the search excludes the diagonal, and the rows of clusters "
            "that have already been merged."
        ),
        shows=lambda trial: not read_heights(trial.result).any(),
        section="4.1",
    ),
    Mistake(
        "zeros_masked",
        N_("repeated points that do not merge at height 0"),
        N_(
            "Repeated points are 0 apart, and merge first. Check whether you use 0 to "
            "mark a removed entry."
        ),
        shows=skips_zero_distances,
        section="4.1",
    ),
    Mistake(
        "sizes_ignored",
        N_("the sizes ignored in average linkage"),
        N_("This is weighted linkage. Weight each of the two old rows by its size."),
        lambda X, method: build_tree(X, "weighted" if method == "average" else method),
        section="4.3",
    ),
    Mistake(
        "rise_as_height",
        N_("Ward's heights on another scale"),
        N_(
            "Your heights are the increases in SSE. Report the square root of twice "
            "the increase."
        ),
        partial(transform_ward_heights, transform=lambda heights: heights**2 / 2),
        section="4.4",
    ),
    Mistake(
        "squared_heights",
        N_("Ward's heights squared"),
        N_(
            "If your matrix holds squared distances, take the square root before a "
            "height goes into Z."
        ),
        partial(transform_ward_heights, transform=np.square),
        section="4.4",
    ),
    Mistake(
        "no_factor_two",
        N_("Ward's heights without the factor 2"),
        N_(
            "Report the square root of twice the increase in SSE. Two single points "
            "then merge at their distance."
        ),
        partial(transform_ward_heights, transform=lambda heights: heights / 2**0.5),
        section="4.4",
    ),
    Mistake(
        "squared_start",
        N_("squared distances passed to Ward's update"),
        N_(
            "Your `ward_update` takes heights, and squares them itself. Start from "
            "the plain distances."
        ),
        build_from_squared_distances,
        section="4.4",
    ),
    Mistake(
        "centroid",
        N_("the distance between centroids used for average linkage"),
        N_(
            "Average linkage is the mean of the distances between all pairs of "
            "points, which is not the distance between the means."
        ),
        lambda X, method: build_tree(X, "centroid" if method == "average" else method),
        section="4.3",
    ),
    Mistake(
        "always_average",
        N_("average linkage used for both methods"),
        N_("Choose the update by `method`."),
        lambda X, method: build_tree(X, "average"),
    ),
    Mistake(
        "always_ward",
        N_("Ward's linkage used for both methods"),
        N_("Choose the update by `method`."),
        lambda X, method: build_tree(X, "ward"),
    ),
    Mistake(
        "early_size",
        N_("the size updated before the distances"),
        N_(
            "Both updates need the sizes of s and t before the merge, and later "
            "steps need their sum."
        ),
        partial(build_with_size_fault, is_early=True),
    ),
    Mistake(
        "stale_sizes",
        N_("the sizes never updated"),
        N_(
            "Both updates need the sizes of s and t before the merge, and later "
            "steps need their sum."
        ),
        partial(build_with_size_fault, is_early=False),
    ),
    Mistake(
        "constant_size",
        N_("a size of 2 in every row"),
        N_(
            "The last column counts the points in the new cluster, not the clusters "
            "that merged."
        ),
        lambda X, method: build_tree(X, method) * [1, 1, 1, 0] + [0, 0, 0, 2],
    ),
]
