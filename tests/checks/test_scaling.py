"""The scaled variants of an input keep its ties exact."""

import numpy as np
from scipy.spatial.distance import pdist

from tutorlib.checks.scaling import vary_scale


def test_variants_keep_ties_with_the_radius():
    variants = vary_scale([[0, 0], [3, 4], [6, 8]], 5)
    for X, radius in variants:
        assert (pdist(X) / radius).tolist() == [1, 2, 1]
    tiny, huge, distant = (X for X, _radius in variants)
    assert tiny.max() < 1e-8
    assert huge.min() < -1e9
    assert distant.min() > 1e9 > np.ptp(distant)
