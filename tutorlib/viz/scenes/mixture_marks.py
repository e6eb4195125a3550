"""The marks that the player and the stills of Gaussian mixtures share."""

import numpy as np

from ...algorithms.mixture import Mixture
from ...numerics.gaussians import as_matrices
from ...numerics.types import Matrix
from ..data import Data
from ..marks import Dots, Regions
from ..palette import LIGHT, SHAPES

ELLIPSE_RADIUS = 2  # in standard deviations
ANGLES = np.linspace(0, 2 * np.pi, 48, endpoint=False)
UNIT_CIRCLE = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
HUE_COUNT = len(LIGHT["hues"].split())
# Entry [i, j] is the colour code with the shape of cluster i and the hue of cluster j.
CODES = np.arange(len(SHAPES) * HUE_COUNT)
CODE_BY_SHAPE_AND_HUE = np.empty((len(SHAPES), HUE_COUNT), dtype=int)
CODE_BY_SHAPE_AND_HUE[CODES % len(SHAPES), CODES % HUE_COUNT] = CODES


def draw_ellipses(data: Data, mixture: Mixture) -> Regions:
    """Draw each component of `mixture`, projected as `data` is, at `ELLIPSE_RADIUS`."""
    covariances = data.axes @ as_matrices(mixture.covariances) @ data.axes.T
    variances, axes = np.linalg.eigh(covariances)
    semi_axes = ELLIPSE_RADIUS * axes * np.sqrt(variances.clip(0))[:, None]
    polygons = data.project(mixture.means)[:, None] + UNIT_CIRCLE @ semi_axes.mT
    return Regions(polygons, color=np.arange(len(polygons)), fill=0.07)


def draw_blended_points(data: Data, responsibilities: Matrix) -> list[Dots]:
    """Draw `data` in the blended colours of each point's two largest `responsibilities`.

    The second layer repeats each dot's shape in the second component's hue.
    """
    order = np.argsort(-responsibilities, axis=1)[:, :2]
    layers = [Dots(data.xy, color=order[:, 0], names={})]
    if order.shape[1] == 2:
        first, second = np.take_along_axis(responsibilities, order, axis=1).T
        alpha = (
            second / (first + second) * 20
        ).round() / 20  # rounded to compress well
        hues = np.where(alpha > 0, order[:, 1], order[:, 0]) % HUE_COUNT
        codes = CODE_BY_SHAPE_AND_HUE[order[:, 0] % len(SHAPES), hues]
        layers.append(Dots(data.xy, color=codes, alpha=alpha, names={}))
    return layers
