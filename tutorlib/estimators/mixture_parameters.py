"""Conversion between a `Mixture` and scikit-learn's arrays, with their validation."""

from typing import Any

import numpy as np

from ..algorithms.mixture import MIN_WEIGHT
from ..i18n import _
from ..numerics.gaussians import Covariances, compute_whitening
from .parameters import validate_integer


def validate_component_count(value: Any, n_points: int) -> int:
    """Return `value`, the parameter `n_components`, if it is from 1 to `n_points`."""
    k = validate_integer("n_components", value)
    if k > n_points:
        message = _(
            "n_components={k} is more than the number of points (n_samples={n}). "
            "Use {n} or fewer components."
        )
        raise ValueError(message.format(k=k, n=n_points))
    return k


def compress_covariances(covariances: Covariances, covariance_type: str) -> np.ndarray:
    """Return `covariances` in scikit-learn's shape for `covariance_type`."""
    if covariance_type == "tied":
        return covariances[0]
    return covariances[:, 0] if covariance_type == "spherical" else covariances


def expand_covariances(values: np.ndarray, covariance_type: str, k: int, d: int) -> Any:
    """Invert `compress_covariances`, for `k` components and `d` features."""
    if covariance_type == "tied":
        return np.array([values] * k)
    return (
        values[:, None].repeat(d, axis=1) if covariance_type == "spherical" else values
    )


def invert_covariances(covariances: Covariances) -> Covariances:
    """Return the inverse of each of `covariances`."""
    return 1 / covariances if covariances.ndim == 2 else np.linalg.inv(covariances)


def validate_array(name: str, value: Any, shape: tuple[int, ...]) -> np.ndarray:
    """Return a copy of `value`, the parameter `name`, if it is finite and has `shape`."""
    try:
        array = np.array(value, dtype=float)
    except TypeError, ValueError:
        array = np.array(np.nan)
    if array.shape != shape or not np.isfinite(array).all():
        message = _("{name} must be an array of finite numbers with shape {shape}.")
        raise ValueError(message.format(name=name, shape=shape))
    return array


def validate_initial_parameters(model: Any, k: int, d: int) -> dict[str, Any]:
    """Return the fields of `Mixture` that the `*_init` parameters of `model` set."""
    fields = {}
    if model.means_init is not None:
        fields["means"] = validate_array("means_init", model.means_init, (k, d))
    if model.weights_init is not None:
        weights = validate_array("weights_init", model.weights_init, (k,))
        if weights.min() < 0 or abs(weights.sum() - 1) > 1e-6:
            raise ValueError(_("weights_init must be non-negative and add up to 1."))
        fields["weights"] = np.maximum(weights / weights.sum(), MIN_WEIGHT)
    if model.precisions_init is not None:
        fields["covariances"] = invert_covariances(validate_precisions(model, k, d))
    return fields


def validate_precisions(model: Any, k: int, d: int) -> Covariances:
    """Return `model.precisions_init`, expanded to `k` components and `d` features."""
    shapes = {"full": (k, d, d), "tied": (d, d), "diag": (k, d), "spherical": (k,)}
    shape = shapes[model.covariance_type]
    values = validate_array("precisions_init", model.precisions_init, shape)
    precisions = expand_covariances(values, model.covariance_type, k, d)
    message = _("precisions_init must be symmetric and positive definite.")
    try:
        compute_whitening(precisions)
    except np.linalg.LinAlgError:
        raise ValueError(message) from None
    tolerance = 1e-6 * abs(precisions).max()
    if precisions.ndim == 3 and abs(precisions - precisions.mT).max() > tolerance:
        raise ValueError(message)
    return precisions
