"""The topic "em", against SciPy's densities and NumPy's weighted averages."""

import numpy as np
from scipy.stats import norm

from tests.practice.test_topics import SEED_COUNT, assert_values
from tutorlib.practice.problems import generate_problem


def test_every_value_agrees_with_an_independent_calculation():
    for seed in range(SEED_COUNT):
        problem = generate_problem("em", seed)
        joint = problem.weights * norm.pdf(problem.X, problem.means.T, 2)
        R, x = joint / joint.sum(axis=1, keepdims=True), problem.X[:, 0]
        parameters = [
            (
                r.mean(),
                np.average(x, weights=r),
                np.cov(x, aweights=r, bias=True).item(),
            )
            for r in R.T
        ]
        assert_values(problem, R[:, 0], np.ravel(parameters))
