import numpy as np
import pytest
from scipy.spatial.distance import pdist

from tutorlib import datasets


def test_datasets_have_published_sizes():
    assert datasets.penguins()[datasets.PENGUIN_FEATURES].dropna().shape == (342, 4)
    assert len(datasets.cities().dropna()) == 34_006
    assert len(datasets.cities("cn")) == 2_106
    assert "Windhoek" in datasets.cities("NA")["name"].tolist()
    sizes = [load().shape for load in (datasets.iris, datasets.wine, datasets.digits)]
    assert sizes == [(150, 5), (178, 14), (1797, 65)]
    assert datasets.photograph("flower").shape == (427, 640, 3)


def test_unknown_name_error_lists_valid_values():
    with pytest.raises(ValueError, match="two-letter"):
        datasets.cities("China")
    with pytest.raises(ValueError, match="'china' or 'flower'"):
        datasets.photograph("cat")


@pytest.mark.parametrize("generate_shape", datasets.SHAPES.values())
def test_shape_is_determined_by_random_state(generate_shape):
    X, labels = generate_shape(101, random_state=1)
    assert X.shape == (101, 2) and labels.shape == (101,)
    assert np.array_equal(X, generate_shape(101, random_state=1)[0])
    assert not np.array_equal(X, generate_shape(101, random_state=2)[0])


@pytest.mark.parametrize("features", [1, 2, 20])
def test_blob_centers_have_minimum_distance(features):
    centers, _ = datasets.blobs(15, k=15, spread=0, features=features)
    assert pdist(centers).min() >= 4
