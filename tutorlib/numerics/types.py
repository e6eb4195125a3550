"""Type aliases that the algorithms share."""

import numpy as np
from numpy.typing import NDArray

type Points = NDArray[np.float64]  # one row per point, one column per feature
type Matrix = NDArray[np.float64]  # one value per pair
type Vector = NDArray[np.float64]  # one value per point, or per feature
type Labels = NDArray[np.intp]  # each point's cluster, from 0
type Indices = NDArray[np.intp]  # row indices
type Mask = NDArray[np.bool_]  # one boolean per point
type Rng = np.random.Generator

NOISE = -1  # the label of a point in no cluster
