"""The Gaussian mixture estimator."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import DensityMixin
from sklearn.exceptions import ConvergenceWarning

from ..algorithms.mixture import (
    COVARIANCE_TYPES,
    ROUNDING,
    Mixture,
    Step,
    Stopped,
    count_parameters,
    e_step,
    expectation_maximization,
)
from ..i18n import _
from ..numerics.gaussians import as_matrices
from ..numerics.types import Labels, Matrix, Points, Vector
from ..paths import PACKAGE_DIRECTORY
from .base import Estimator
from .mixture_initialization import (
    AUTO_METHODS,
    INIT_METHODS,
    create_mixture_at,
    draw_mixture,
    estimate_regularization,
)
from .mixture_parameters import (
    compress_covariances,
    expand_covariances,
    invert_covariances,
    validate_component_count,
    validate_initial_parameters,
)
from .parameters import (
    as_rng,
    validate_choice,
    validate_integer,
    validate_positive,
)

type Iteration = Callable[[Mixture], Iterator[Step]]  # from the initial mixture


class GaussianMixture(DensityMixin, Estimator):
    """Fit a weighted sum of Gaussian densities by expectation-maximisation (EM).

    Parameters
    ----------
    n_components : int, default 1
    covariance_type : {"full", "tied", "diag", "spherical"}, default "full"
        Any matrix for each component; one shared matrix; a diagonal matrix for each;
        or one variance for each.
    tol : float, default 1e-4
        Stop when an iteration raises the mean log-likelihood by less than this.
    reg_covar : float or "auto", default "auto"
        Added to the diagonal of each covariance. "auto" is 1e-6 times each feature's
        squared median absolute deviation, so it does not depend on the unit.
    max_iter : int, default 500
    n_init : int or "auto", default "auto"
        The number of runs; the one with the highest likelihood is kept. "auto" is 6
        for init_params="auto", and otherwise 1. With `means_init` there is one run.
    init_params : {"auto", "kmeans", "k-means++", "random_from_data", "random"}
        The initial responsibilities. The default, "auto", varies the method from run
        to run, and includes K-Means on whitened data, which finds elongated clusters.
    weights_init, means_init, precisions_init : array, optional
        Initial parameters, in the shapes of `weights_`, `means_` and `precisions_`.
    random_state : int, Generator or RandomState, optional

    Attributes
    ----------
    weights_ : ndarray of shape (k,)
    means_ : ndarray of shape (k, d)
    covariances_, precisions_ : ndarray
        Of shape (k, d, d), (d, d), (k, d) or (k,), in the order of the types above.
    labels_ : ndarray of shape (n,)
        Each point's most responsible component.
    lower_bound_ : float
        The mean log-likelihood of the fitted data.
    n_iter_ : int
    converged_ : bool

    Examples
    --------
    >>> model = GaussianMixture(2, means_init=[[0], [9]]).fit([[0], [2], [20], [24]])
    >>> model.means_.ravel().round(2).tolist(), model.predict([[3]]).tolist()
    ([1.0, 22.0], [0])
    """

    def __init__(
        self,
        n_components: int = 1,
        *,
        covariance_type: str = "full",
        tol: float = 1e-4,
        reg_covar: float | str = "auto",
        max_iter: int = 500,
        n_init: int | str = "auto",
        init_params: str = "auto",
        weights_init: Any = None,
        means_init: Any = None,
        precisions_init: Any = None,
        random_state: Any = None,
    ) -> None:
        self.n_components = n_components
        self.covariance_type = covariance_type
        self.tol = tol
        self.reg_covar = reg_covar
        self.max_iter = max_iter
        self.n_init = n_init
        self.init_params = init_params
        self.weights_init = weights_init
        self.means_init = means_init
        self.precisions_init = precisions_init
        self.random_state = random_state

    def fit_predict(self, X: ArrayLike, y: None = None) -> Labels:
        """Fit the mixture to `X`, and return `labels_`. `y` is ignored."""
        return self.fit(X).labels_

    def predict(self, X: ArrayLike) -> Labels:
        """Return the most responsible component for each row of `X`."""
        return self.predict_proba(X).argmax(axis=1)

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """Return the responsibility of each component (column) for each row of `X`."""
        return e_step(self._validate_new_points(X), self.get_mixture())[0]

    def score_samples(self, X: ArrayLike) -> Vector:
        """Return the logarithm of the mixture's density at each row of `X`."""
        return e_step(self._validate_new_points(X), self.get_mixture())[1]

    def score(self, X: ArrayLike, y: None = None) -> float:
        """Return the mean log-likelihood of the rows of `X`. `y` is ignored."""
        return float(self.score_samples(X).mean())

    def bic(self, X: ArrayLike) -> float:
        """Return the Bayesian information criterion on `X`. Lower is better."""
        return self._compute_criterion(X, np.log)

    def aic(self, X: ArrayLike) -> float:
        """Return Akaike's information criterion on `X`. Lower is better."""
        return self._compute_criterion(X, lambda n: 2)

    def sample(self, n_samples: int = 1) -> tuple[Points, Labels]:
        """Draw `n_samples` points. Return them and their components, in that order."""
        mixture, rng = self.get_mixture(), as_rng(self.random_state)
        counts = rng.multinomial(
            validate_integer("n_samples", n_samples), mixture.weights
        )
        factors = np.linalg.cholesky(as_matrices(mixture.covariances))
        groups = [
            mean + rng.standard_normal((count, len(mean))) @ factor.T
            for count, mean, factor in zip(counts, mixture.means, factors)
        ]
        return np.vstack(groups), np.arange(len(counts)).repeat(counts)

    def get_mixture(self) -> Mixture:
        """Return the fitted parameters in the form that `algorithms.mixture` uses."""
        self._require_fitted()
        k, d = self.means_.shape
        covariances = expand_covariances(self.covariances_, self._fitted_type, k, d)
        return Mixture(self.weights_, self.means_, covariances)

    def _compute_criterion(self, X: ArrayLike, penalty: Callable[[int], Any]) -> float:
        """Return -2 log-likelihood of `X`, plus `penalty(len(X))` for each parameter."""
        log_densities, (k, d) = self.score_samples(X), self.means_.shape
        parameter_count = count_parameters(k, d, self._fitted_type)
        return float(
            parameter_count * penalty(len(log_densities)) - 2 * log_densities.sum()
        )

    def _steps(self, X: Points) -> Iterator[Step]:
        iterate, starts = self._prepare_runs(X)
        return iterate(self._find_best_run(iterate, starts)[0])

    def _fit(self, X: Points) -> None:
        _start, best = self._find_best_run(*self._prepare_runs(X))
        mixture, self._fitted_type = best.mixture, self.covariance_type
        self.weights_, self.means_ = mixture.weights, mixture.means
        self.covariances_, self.precisions_ = (
            compress_covariances(matrices, self.covariance_type)
            for matrices in (
                mixture.covariances,
                invert_covariances(mixture.covariances),
            )
        )
        self.labels_ = best.responsibilities.argmax(axis=1)
        self.lower_bound_ = float(best.log_likelihood)
        self.n_iter_, self.converged_ = best.n_iter, best.converged
        if not best.converged:
            message = _(
                "EM did not converge in {n} iterations. Increase max_iter or tol."
            )
            warnings.warn(
                message.format(n=best.n_iter),
                ConvergenceWarning,
                skip_file_prefixes=(str(PACKAGE_DIRECTORY),),
                stacklevel=2,
            )

    def _prepare_runs(self, X: Points) -> tuple[Iteration, list[Mixture]]:
        """Validate the parameters. Return EM bound to them, and each run's start."""
        k = validate_component_count(self.n_components, len(X))
        kind = validate_choice(
            "covariance_type", self.covariance_type, COVARIANCE_TYPES
        )
        method = validate_choice("init_params", self.init_params, INIT_METHODS)
        methods = AUTO_METHODS if method == "auto" else [method]
        n_init = len(methods) if is_auto(self.n_init) else self.n_init
        n_init = validate_integer("n_init", n_init)
        reg_covar = (
            estimate_regularization(X)
            if is_auto(self.reg_covar)
            else validate_positive("reg_covar", self.reg_covar, allow_zero=True)
        )
        iterate = partial(
            expectation_maximization,
            X,
            covariance_type=kind,
            reg_covar=reg_covar,
            tol=validate_positive("tol", self.tol, allow_zero=True),
            max_iter=validate_integer("max_iter", self.max_iter),
        )
        given = validate_initial_parameters(self, k, X.shape[1])
        rng = as_rng(self.random_state)
        if "means" in given:
            starts = [create_mixture_at(X, given["means"], kind, reg_covar)]
        else:
            starts = [
                draw_mixture(X, k, name, kind, reg_covar, rng)
                for name in islice(cycle(methods), n_init if k > 1 else 1)
            ]
        return iterate, [replace(start, **given) for start in starts]

    def _find_best_run(
        self, iterate: Iteration, starts: list[Mixture]
    ) -> tuple[Mixture, Stopped]:
        """Run EM from each of `starts`. Return the best start, and its last step."""
        best, best_rank = None, (False, -np.inf)
        for start in self._track_progress(starts, len(starts)):
            try:
                last = self._get_last_step(iterate(start))
            except np.linalg.LinAlgError:
                continue
            is_preferred = self.init_params != "auto" or not self._has_collapsed(last)
            if (
                best is None
                or (is_preferred, last.log_likelihood - ROUNDING) > best_rank
            ):
                best, best_rank = (start, last), (is_preferred, last.log_likelihood)
        if best is None:
            raise ValueError(
                _(
                    "A component collapsed: its covariance matrix is singular. Increase "
                    "reg_covar, reduce n_components, or remove redundant columns."
                )
            )
        return best

    def _has_collapsed(self, step: Stopped) -> bool:
        """Whether a component of `step` has too few points to estimate its covariance."""
        min_sizes = {
            "full": self.n_features_in_ + 1,
            "tied": 0,
            "diag": 2,
            "spherical": 2,
        }
        smallest_size = step.responsibilities.sum(axis=0).min()
        return bool(smallest_size < min_sizes[self.covariance_type] - 0.5)


def is_auto(value: Any) -> bool:
    """Return whether the parameter `value` is the string "auto"."""
    return isinstance(value, str) and value == "auto"
