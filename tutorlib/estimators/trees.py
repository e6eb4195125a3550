"""Build, cut and score a tree of clusters, with SciPy's signatures."""

from math import isnan
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
lazy from scipy.cluster.hierarchy import optimal_leaf_ordering

from ..algorithms import agnes, trees
from ..i18n import _
from ..numerics.condensed import count_points
from ..numerics.types import Labels, Matrix, Vector
from .agglomeration import collect_tree, start_merges, validate_linkage
from .condensed import compute_condensed_distances, is_condensed, validate_condensed
from .metrics import validate_points_and_metric
from .parameters import validate_choice, validate_integer

CRITERIA = ["inconsistent", "distance", "maxclust", "monocrit", "maxclust_monocrit"]


def linkage(
    y: ArrayLike,
    method: str = "single",
    metric: Any = "euclidean",
    optimal_ordering: bool = False,
) -> Matrix:
    """Return the tree that `AGNES` builds, as a linkage matrix.

    Parameters
    ----------
    y : array-like of shape (n, d) or (n (n - 1) / 2,)
        Up to 25,000 points, or their condensed distances as `pdist` gives them.
    method : str, default "single"
        One of the linkages of `AGNES`.
    metric : str or callable, default "euclidean"
        As in `pairwise_distances`. With "precomputed", y may be a square matrix of
        distances. Ignored for condensed distances.
    optimal_ordering : bool, default False
        Have SciPy swap children so that neighbouring leaves are close. It is slow.

    Returns
    -------
    Z : ndarray of shape (n - 1, 4)
        Row i creates cluster n + i: the two ids merged, the height, and the new size.
    """
    if is_condensed(y):
        update = validate_linkage("method", method, "precomputed")
        distances = validate_condensed(y)
        n = count_points(len(distances))
        merges = agnes.agnes(distances, update, copy=False)
    else:
        X, resolved_metric = validate_points_and_metric(y, metric)
        update = validate_linkage("method", method, resolved_metric.name)
        n, merges = len(X), start_merges(X, update, resolved_metric)
    Z = collect_tree(merges, update, n)
    if optimal_ordering and n > 2:
        return optimal_leaf_ordering(Z, convert_to_condensed(y, metric))
    return Z


def fcluster(
    Z: ArrayLike,
    t: float,
    criterion: str = "inconsistent",
    depth: int = 2,
    R: ArrayLike | None = None,
    monocrit: ArrayLike | None = None,
) -> Labels:
    """Cut a tree into flat clusters, numbered from 1 as SciPy numbers them.

    Parameters
    ----------
    Z : array-like of shape (n - 1, 4)
        The linkage matrix.
    t : float
        The threshold, or the maximum number of clusters.
    criterion : str, default "inconsistent"
        "distance": keep the clusters in which no merge is higher than t.
        "inconsistent": the same, with each height's z-score among the merges below it.
        "monocrit": the same, with the scores in `monocrit`.
        "maxclust", "maxclust_monocrit": the lowest such cut that leaves at most t
        clusters. Ties can leave fewer; `AGNES(k)` always gives k.
    depth : int, default 2
        The number of levels of merges that the z-score includes.
    R : array-like of shape (n - 1, 4), optional
        A table from SciPy's `inconsistent`, whose last column then gives the z-scores.
    monocrit : array-like of shape (n - 1,), optional
        A score for each merge, never below the scores of the merges inside it.

    Returns
    -------
    ndarray of shape (n,)
        The label of each point.
    """
    tree = validate_tree(Z)
    if not isinstance(t, Real) or isnan(t):
        raise ValueError(_("t must be a number; got {value!r}.").format(value=t))
    if validate_choice("criterion", criterion, CRITERIA).endswith("monocrit"):
        scores = validate_scores("monocrit", monocrit, (len(tree),))
    elif criterion != "inconsistent":
        scores = trees.compute_subtree_maxima(tree, tree[:, 2])
    elif R is None:
        z_scores = trees.inconsistency(tree, validate_integer("depth", depth))
        scores = trees.compute_subtree_maxima(tree, z_scores)
    else:
        scores = trees.compute_subtree_maxima(
            tree, validate_scores("R", R, tree.shape)[:, 3]
        )
    if criterion.startswith("maxclust"):
        merge_count = len(tree) + 1 - validate_integer("t", int(t) if t % 1 == 0 else t)
        if merge_count <= 0:
            return np.arange(1, len(tree) + 2)
        t = np.sort(scores)[merge_count - 1]
    return renumber_like_scipy(tree, trees.cut_at_threshold(tree, scores, t))


def cophenetic_correlation(
    Z: ArrayLike, y: ArrayLike, metric: Any = "euclidean"
) -> float:
    """Return the correlation between the distances and a tree's cophenetic distances.

    Parameters
    ----------
    Z : array-like of shape (n - 1, 4)
        The linkage matrix.
    y, metric
        The points or distances, as in `linkage`.

    Returns
    -------
    float
        At most 1, which means that the heights follow the distances exactly.
    """
    tree, distances = validate_tree(Z), convert_to_condensed(y, metric)
    if (n := count_points(len(distances))) != len(tree) + 1:
        raise ValueError(
            _(
                "Z is a tree of {leaves} points, but y describes {n}. Pass the data "
                "that the tree was built from."
            ).format(leaves=len(tree) + 1, n=n)
        )
    heights = trees.compute_cophenetic_distances(tree)
    if n < 3 or np.ptp(heights) == 0 or np.ptp(distances) == 0:
        raise ValueError(
            _(
                "All distances, or all heights, are equal, so their correlation is not "
                "defined. Use more points, or another linkage."
            )
        )
    for values in (distances, heights):  # in place: np.corrcoef would copy both
        values /= values.max()
        values -= values.mean()
        values /= np.linalg.norm(values)
    return min(float(distances @ heights), 1.0)


def convert_to_condensed(y: Any, metric: Any) -> Vector:
    """Return new condensed distances: a copy of `y`, or its rows' under `metric`."""
    if is_condensed(y):
        return validate_condensed(y)
    return compute_condensed_distances(*validate_points_and_metric(y, metric))


def validate_tree(Z: Any) -> Matrix:
    """Return `Z` as floats, or raise ValueError if it is not a linkage matrix."""
    if not hasattr(Z, "__len__") or np.shape(Z)[1:] != (4,):
        raise ValueError(
            _(
                "Z must be a linkage matrix, with four columns. Pass what linkage(X) "
                "returns, or a fitted model's linkage_matrix_."
            )
        )
    tree = np.asarray(Z, dtype=np.float64)
    n, ids = len(tree) + 1, tree[:, :2]
    is_first_use = np.zeros(ids.size, bool)
    is_first_use[np.unique(ids, return_index=True)[1]] = True
    exists = (ids >= 0) & (ids == ids.round()) & (ids < n + np.arange(n - 1)[:, None])
    is_valid = (exists & is_first_use.reshape(-1, 2)).all(axis=1)
    is_valid &= np.isfinite(tree[:, 2]) & (tree[:, 2] >= 0)
    if not is_valid.all():
        row = int(is_valid.argmin())
        raise ValueError(
            _(
                "Row {row} of Z, {values}, is not a merge. It needs two ids below {new} "
                "that no earlier row has used, then a finite height >= 0."
            ).format(row=row, values=tree[row].tolist(), new=n + row)
        )
    return tree


def validate_scores(name: str, values: Any, shape: tuple[int, ...]) -> Matrix:
    """Return `values`, the parameter `name`, as floats if they have `shape` and no NaN."""
    scores = np.asarray(values, dtype=np.float64)
    if scores.shape != shape or np.isnan(scores).any():
        raise ValueError(
            _(
                "This criterion needs {name}: an array of shape {shape}, with a number "
                "for each row of Z and no NaN."
            ).format(name=name, shape=shape)
        )
    return scores


def renumber_like_scipy(Z: Matrix, labels: Labels) -> Labels:
    """Number `labels` from 1 in SciPy's traversal of `Z`: subtrees before single leaves."""
    is_leaf_first = (Z[:, :1] <= len(Z)) & (Z[:, 1:2] > len(Z))
    order = trees.compute_leaf_order(np.where(is_leaf_first, Z[:, [1, 0]], Z[:, :2]))
    return trees.renumber_labels(labels, order) + 1
