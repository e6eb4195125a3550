"""Other answers to homework 8."""

import math
from functools import cache

import numpy as np
from scipy.linalg import solve_triangular
from scipy.optimize import minimize
from scipy.spatial import KDTree
from scipy.special import softmax

from tests.checks.answers import right, wrong
from tests.checks.answers.variants import register_variants
from tutorlib import GaussianMixture

COVERS = {3: "compute_responsibilities.wrong_axis"}


@right("hw08.compute_log_density")
def compute_by_cholesky(X, mean, covariance):
    factor = np.linalg.cholesky(covariance)
    scaled = solve_triangular(factor, (X - mean).T, lower=True)
    constant = np.log(np.diag(factor) * math.sqrt(math.tau)).sum()
    return -(scaled**2).sum(axis=0) / 2 - constant


@right("hw08.compute_log_density")
def compute_by_loop(X, mean, covariance):
    constant = math.log(np.linalg.det(math.tau * covariance))
    return [-(constant + r @ np.linalg.inv(covariance) @ r) / 2 for r in X - mean]


@wrong("hw08.compute_log_density", "underflow")
def compute_log_of_density(X, mean, covariance):
    return np.log(np.exp(compute_by_cholesky(X, mean, covariance)))


def compute_log_joint(X, weights, means, covariances):
    columns = [compute_by_cholesky(X, *pair) for pair in zip(means, covariances)]
    return np.log(weights) + np.transpose(columns)


@right("hw08.compute_responsibilities")
def normalize_by_softmax(*args):
    return softmax(compute_log_joint(*args), axis=1)


@right("hw08.compute_responsibilities")
def normalize_by_rows(*args):
    rows = [np.exp(row - max(row)) for row in compute_log_joint(*args)]
    return [(row / sum(row)).tolist() for row in rows]


@wrong("hw08.compute_responsibilities", "underflow")
def normalize_densities(*args):
    joint = np.exp(compute_log_joint(*args))
    return joint / joint.sum(axis=1, keepdims=True)


@right("hw08.estimate_parameters")
def estimate_by_numpy(X, R, bias=True):
    means = [np.average(X, axis=0, weights=r) for r in R.T]
    return (
        R.mean(axis=0),
        means,
        [np.atleast_2d(np.cov(X.T, aweights=r, bias=bias)) for r in R.T],
    )


@right("hw08.estimate_parameters")
def estimate_by_einsum(X, R):
    shares = R / R.sum(axis=0)
    residuals = X[:, None] - shares.T @ X
    covariances = np.einsum("ij,ija,ijb->jab", shares, residuals, residuals)
    return [R.mean(axis=0), shares.T @ X, covariances]


@wrong("hw08.estimate_parameters", "unbiased")
def estimate_without_bias(X, R):
    return estimate_by_numpy(X, R, bias=False)


@right("hw08.run_em")
def run_by_loop(X, weights, means, covariances, n_iter):
    history, parameters = [], (weights, means, covariances)
    for _ in range(n_iter + 1):
        history.append(
            np.logaddexp.reduce(compute_log_joint(X, *parameters), axis=1).sum()
        )
        parameters = estimate_by_numpy(X, normalize_by_softmax(X, *parameters))
    return history


@right("hw08.run_em")
def run_by_recursion(X, weights, means, covariances, n_iter):
    parameters = weights, means, covariances
    first = run_by_loop(X, *parameters, 0)
    if n_iter == 0:
        return first
    updated = estimate_by_einsum(X, normalize_by_softmax(X, *parameters))
    return (*first, *run_by_recursion(X, *updated, n_iter - 1))


@wrong("hw08.run_em", "underflow")
def run_with_densities(X, weights, means, covariances, n_iter):
    densities = np.exp(compute_log_joint(X, weights, means, covariances)).sum(axis=1)
    return [
        np.log(densities).sum(),
        *run_by_loop(X, weights, means, covariances, n_iter)[1:],
    ]


def predict_by_component(values, weights, means, covariances):
    """Return the responsibilities, and each component's prediction."""
    x = values[:, None]
    R = normalize_by_softmax(x, weights, means[:, :1], covariances[:, :1, :1])
    precisions = np.linalg.inv(covariances)
    return R, means[:, 1] - precisions[:, 0, 1] / precisions[:, 1, 1] * (
        x - means[:, 0]
    )


@right("hw08.predict_missing")
def predict_by_precisions(*args):
    return np.vecdot(*predict_by_component(*args))


@right("hw08.predict_missing")
def predict_by_loop(values, weights, means, covariances):
    results = []
    for x in values:
        terms, predictions = [], []
        for weight, (a, b), ((variance, covariance), _) in zip(
            weights, means, covariances
        ):
            terms.append(
                weight * math.exp(-((x - a) ** 2) / 2 / variance) / variance**0.5
            )
            predictions.append(b + covariance / variance * (x - a))
        results.append(np.average(predictions, weights=terms))
    return results


@wrong("hw08.predict_missing", "prior_weights")
def predict_by_weights(values, weights, means, covariances):
    return predict_by_component(values, weights, means, covariances)[1] @ weights


@wrong("hw08.predict_missing", "one_component")
def predict_by_best_component(*args):
    R, predictions = predict_by_component(*args)
    return predictions[np.arange(len(R)), R.argmax(axis=1)]


def compute_coin_terms(heads, n_tosses, weights, p):
    h = heads[:, None]
    return np.log(weights) + h * np.log(p) + (n_tosses - h) * np.log1p(-p)


@right("hw08.fit_coins")
def fit_from_quantiles(heads, n_tosses, quantiles=(0.9, 0.1), update_weights=True):
    weights, p = np.full(2, 0.5), (np.quantile(heads, quantiles) + 0.5) / (n_tosses + 1)
    for _ in range(200):
        R = softmax(compute_coin_terms(heads, n_tosses, weights, p), axis=1)
        p = heads @ R / R.sum(axis=0) / n_tosses
        weights = R.mean(axis=0) if update_weights else weights
    return weights.tolist(), p.tolist()


@right("hw08.fit_coins")
def fit_by_optimizer(heads, n_tosses):
    def compute_loss(v):
        terms = compute_coin_terms(heads, n_tosses, [v[0], 1 - v[0]], v[1:])
        return -np.logaddexp(*terms.T).sum()

    start = [0.5, *(np.quantile(heads, [0.2, 0.8]) + 0.5) / (n_tosses + 1)]
    v = minimize(
        compute_loss, start, method="Nelder-Mead", bounds=[(1e-6, 1 - 1e-6)] * 3
    ).x
    return [v[0], 1 - v[0]], v[1:]


@wrong("hw08.fit_coins", "identical_coins")
def fit_from_equal_coins(heads, n_tosses):
    return fit_from_quantiles(heads, n_tosses, quantiles=(0.5, 0.5))


@wrong("hw08.fit_coins", "equal_weights")
def fit_with_fixed_weights(heads, n_tosses):
    return fit_from_quantiles(heads, n_tosses, update_weights=False)


@wrong("hw08.fit_coins", "underflow")
def fit_with_powers(heads, n_tosses):
    weights, p, h = np.full(2, 0.5), np.array([0.4, 0.6]), heads[:, None]
    for _ in range(300):
        joint = weights * p**h * (1 - p) ** (n_tosses - h)
        R = joint / joint.sum(axis=1, keepdims=True)
        weights, p = R.mean(axis=0), heads @ R / R.sum(axis=0) / n_tosses
    return weights, p


def fit_candidates(X, **options):
    return [GaussianMixture(k, random_state=1, **options).fit(X) for k in range(1, 5)]


@right("hw08.count_components")
def count_by_plain_bic(X):
    return np.argmin([model.bic(X) for model in fit_candidates(X)]) + 1


@right("hw08.count_components")
def count_by_standardized_bic(X):
    models = fit_candidates(Z := (X - X.mean(axis=0)) / X.std(), tol=1e-3)
    models = [model for model in models if model.weights_.min() > 0.1]
    return min(models, key=lambda model: model.bic(Z)).n_components


@wrong("hw08.count_components", "too_many")
def count_by_tied_bic(X):
    models = fit_candidates(X, covariance_type="tied", tol=1e-3)
    return min(models, key=lambda model: model.bic(X)).n_components


@wrong("hw08.count_components", "always_largest")
def return_largest_candidate(X):
    return 4


@wrong("hw08.count_components", "too_many")
def count_from_three(X):
    return min(
        3,
        4,
        key=lambda k: (
            GaussianMixture(k, n_init=1, tol=1e-2, random_state=0).fit(X).bic(X)
        ),
    )


@right("hw08.flag_anomalies")
def flag_by_mahalanobis_distance(X_train, X_new, threshold=16):
    model = GaussianMixture(2, random_state=1).fit(X_train)
    residuals = X_new[:, None] - model.means_
    squared = np.einsum("ija,jab,ijb->ij", residuals, model.precisions_, residuals)
    return (squared.min(axis=1) > threshold).tolist()


@right("hw08.flag_anomalies")
def flag_by_neighbors(X_train, X_new, quantile=0.98):
    tree = KDTree(X_train)
    threshold = np.quantile(tree.query(X_train, 4)[0][:, -1], quantile)
    return (tree.query(X_new, 3)[0][:, -1] > threshold).astype(int)


@wrong("hw08.flag_anomalies", "one_gaussian")
def flag_by_one_gaussian(X_train, X_new):
    model = GaussianMixture(1).fit(X_train)
    return model.score_samples(X_new) < np.quantile(model.score_samples(X_train), 0.01)


@wrong("hw08.flag_anomalies", "false_alarms")
def flag_above_median(X_train, X_new):
    return flag_by_neighbors(X_train, X_new, quantile=0.5)


@wrong("hw08.flag_anomalies", "false_alarms")
def flag_below_scaled_minimum(X_train, X_new):
    model = GaussianMixture(2, random_state=0).fit(X_train)
    return model.score_samples(X_new) < 1.3 * model.score_samples(X_train).min()


@wrong("hw08.run_em", "early_stop")
def stop_at_convergence(*args):
    history = np.array(run_by_loop(*args))
    return history[np.r_[True, True, abs(np.diff(history)) > 1e-12][: len(history)]]


@wrong("hw08.estimate_parameters", "regularized")
def estimate_with_regularization(X, R):
    weights, means, covariances = estimate_by_einsum(X, R)
    return weights, means, covariances + 1e-6 * np.eye(X.shape[1])


@wrong("hw08.compute_responsibilities", "logs_as_densities")
def normalize_logarithms(*args):
    table = compute_log_joint(*args)
    return table / table.sum(axis=1, keepdims=True)


@wrong("hw08.estimate_parameters", "means_by_n")
def divide_means_by_row_count(X, R):
    weights, _, covariances = estimate_by_einsum(X, R)
    return weights, R.T @ X / len(X), covariances


@wrong("hw08.run_em", "sum_of_logs")
def sum_log_joint(X, weights, means, covariances, n_iter):
    history, parameters = [], (weights, means, covariances)
    for _ in range(n_iter + 1):
        history.append(compute_log_joint(X, *parameters).sum())
        parameters = estimate_by_einsum(X, normalize_by_softmax(X, *parameters))
    return history


def predict_with_fault(x, weights, means, S, options):
    """Predict with the `options` in place of the correct steps."""
    variances, residuals = S[:, 0, 0], x[:, None] - means[:, 0]
    priors = options.get("priors", lambda w, v: w / v**0.5)(weights, variances)
    R = priors * np.exp(-(residuals**2) / 2 / variances) / math.tau**0.5
    R = R / R.sum(axis=1, keepdims=True) if options.get("normalize", True) else R
    slopes = options.get("slopes", lambda S: S[:, 0, 1] / variances)(S)
    return np.vecdot(R, means[:, 1] + slopes * residuals)


register_variants(
    "hw08.predict_missing",
    predict_with_fault,
    no_weights={"priors": lambda weights, variances: variances**-0.5},
    no_constant={"priors": lambda weights, variances: weights},
    not_normalized={"normalize": False},
    no_slope={"slopes": lambda S: 0},
    slope_divisor={"slopes": lambda S: S[:, 0, 1] / S[:, 1, 1]},
)


@wrong("hw08.predict_missing", "zero_filled")
def predict_from_zero_filled_points(values, *parameters):
    R = normalize_by_softmax(np.column_stack([values, 0 * values]), *parameters)
    return np.vecdot(R, predict_by_component(values, *parameters)[1])


@wrong("hw08.predict_missing", "integer_result")
def predict_in_input_dtype(values, *parameters):
    return predict_by_precisions(values, *parameters).astype(values.dtype)


def fit_with_fault(heads, n_tosses, options):
    """Run EM with the `options` in place of the correct steps."""
    padding = options.get("padding", 1)
    weights = np.full(2, 0.5)
    p = (np.array([heads.min(), heads.max()]) + padding) / (n_tosses + 2)
    for _ in range(100):
        terms = compute_coin_terms(heads, n_tosses, options.get("priors", weights), p)
        R = softmax(terms * options.get("sharpness", 1), axis=1)
        weights, p = R.mean(axis=0), heads @ R / R.sum(axis=0)
        p /= options.get("divisor", n_tosses)
    return weights, p


register_variants(
    "hw08.fit_coins",
    fit_with_fault,
    no_weights={"priors": 0.5},
    hard_assignment={"sharpness": 1e9},
    no_estimate={"divisor": 1},
    zero_count={"padding": 0},
)


@cache
def count_cached(data):
    return count_by_standardized_bic(np.frombuffer(data).reshape(-1, 2))


register_variants(
    "hw08.count_components",
    lambda X, transform: transform(count_cached(X.tobytes())),
    index=lambda k: k - 1,
    at_most_three=lambda k: min(k, 3),
    never_one=lambda k: max(k, 2),
    worst_fit=lambda k: 1 if k > 1 else 4,
)


@wrong("hw08.count_components", "elongated_only")
def count_by_diagonal_bic(X):
    models = fit_candidates(X, covariance_type="diag", tol=1e-2)
    return min(models, key=lambda model: model.bic(X)).n_components


def flag_by_rule(X_train, X_new, rule):
    model = GaussianMixture(2, random_state=0).fit(X_train)
    return rule(model, X_new, model.score_samples(X_new), model.score_samples(X_train))


register_variants(
    "hw08.flag_anomalies",
    flag_by_rule,
    fixed_share=lambda model, X, new, old: new < np.quantile(new, 0.05),
    fixed_threshold=lambda model, X, new, old: new < -10,
    responsibilities=lambda model, X, new, old: (
        model.predict_proba(X).max(axis=1) < 0.9
    ),
    high_quantile=lambda model, X, new, old: new < np.quantile(old, 0.95),
    inverted=lambda model, X, new, old: new > np.quantile(old, 0.01),
    none_flagged=lambda model, X, new, old: np.zeros(len(X), dtype=bool),
    missed=lambda model, X, new, old: (new < old.min()) & (np.arange(len(X)) % 2 == 0),
)


@wrong("hw08.flag_anomalies", "distance_threshold")
def flag_by_squared_distance(X_train, X_new):
    return flag_by_mahalanobis_distance(X_train, X_new, threshold=6)


@wrong("hw08.estimate_parameters", "means_broadcast")
def divide_means_along_rows(X, R):
    weights, _, covariances = estimate_by_einsum(X, R)
    return weights, R.T @ X / R.sum(axis=0), covariances
