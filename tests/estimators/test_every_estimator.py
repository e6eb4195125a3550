"""The contract of all eleven estimators, for valid and invalid input."""

import ast
import pickle
from inspect import signature
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import tutorlib
from tutorlib.datasets import blobs, uniform
from tutorlib.estimators.keywords import find_counterpart
from tutorlib.estimators.validation import mark_as_points

pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")

WITH_CENTERS = ["KMeans", "MiniBatchKMeans", "BisectingKMeans", "KMedians", "KMedoids"]
GIVEN_K = [*WITH_CENTERS, "AGNES", "DIANA", "SpectralClustering"]
ALL = [*GIVEN_K, "Canopy", "DBSCAN", "PCA"]
every_estimator = pytest.mark.parametrize("name", ALL)

# Three clear clusters of integers, which every numeric type holds exactly.
TRUTH = np.arange(60) % 3
X = np.array([[10.0, 20], [60, 110], [110, 30]])[TRUTH]
X += np.random.default_rng(0).integers(-6, 7, X.shape)
LINE = np.array([0, 1, 3, 7, 8, 20])
DISTANCES = abs(LINE[:, None] - LINE)


def make_estimator(name, unit=1, **options):
    """The estimator, set to find the three groups in X * unit."""
    model = getattr(tutorlib, name)()
    parameters = {"t1": 30 * unit, "t2": 25 * unit, "eps": 12 * unit, "n_components": 1}
    parameters = parameters if name in ALL[-3:] else {"n_clusters": 3}
    parameters |= {"random_state": 0} | options
    return model.set_params(
        **{k: parameters[k] for k in parameters.keys() & model.get_params()}
    )


def fit_and_get_output(model, table):
    if hasattr(model, "fit_predict"):
        return model.fit_predict(table)
    return np.asarray(model.fit_transform(table))[:, 0]


def assert_finds_the_groups(name, table, unit=1, rows=slice(None)):
    actual = fit_and_get_output(make_estimator(name, unit), table)
    if name == "PCA":
        expected = fit_and_get_output(make_estimator(name), X)[rows]
        assert_allclose(abs(actual) / unit, abs(expected), atol=1e-3)
    else:
        assert adjusted_rand_score(TRUTH[rows], actual) == 1 and actual.min() == 0


@every_estimator
def test_any_container_and_numeric_type_gives_the_same_result(name):
    expected, frame = (
        fit_and_get_output(make_estimator(name), X),
        pd.DataFrame(X, np.arange(60)[::-1], ["a", "b"]),
    )
    for table in [
        *(X.astype(kind) for kind in ["u1", "i1", "i8", "f2", "f4", ">f8", object]),
        *(frame, frame.astype({"a": "Int64", "b": "float32"})),
        *(
            X.tolist(),
            tuple(map(tuple, X)),
            np.asfortranarray(X),
            X.repeat(2, 1)[:, ::2],
        ),
    ]:
        assert_array_equal(fit_and_get_output(make_estimator(name), table), expected)
    assert_array_equal(
        fit_and_get_output(make_estimator(name), X > 50),
        fit_and_get_output(make_estimator(name), (X > 50) * 1.0),
    )


@every_estimator
def test_input_is_neither_mutated_nor_referenced(name):
    table = X.copy()
    table.flags.writeable = False  # any write would raise
    list(make_estimator(name).steps(table))
    model = make_estimator(name).fit(table)
    before = pickle.dumps(model)
    table.flags.writeable = True
    table[:] = 0
    assert pickle.dumps(model) == before


@every_estimator
def test_the_same_seed_gives_the_same_result(name):
    noise = uniform(80, 3)[0] * 100
    model = make_estimator(name, 2, n_clusters=7, random_state=5)
    first = fit_and_get_output(model, noise)
    assert_array_equal(fit_and_get_output(model, noise), first)
    assert_array_equal(
        fit_and_get_output(
            make_estimator(name, 2, n_clusters=7, random_state=5), noise
        ),
        first,
    )


@every_estimator
def test_works_in_a_pipeline(name):
    scaled = StandardScaler().fit_transform(X)
    pipeline = make_pipeline(StandardScaler(), make_estimator(name, 1 / 40))
    assert_array_equal(
        fit_and_get_output(pipeline, X),
        fit_and_get_output(make_estimator(name, 1 / 40), scaled),
    )


@every_estimator
@pytest.mark.parametrize(
    ("unit", "shift"), [(1e-151, 0), (8e147, 0), (1, 1e12), (1, -1e9)]
)
def test_result_is_invariant_to_scale_and_offset(name, unit, shift):
    assert_finds_the_groups(name, X * unit + shift, unit)


@every_estimator
def test_constant_columns_and_repeated_rows_do_not_matter(name):
    assert_finds_the_groups(name, np.insert(X, [0, 2], [0, 1e9 + 0.1], axis=1))
    rows = np.arange(60).repeat(12)
    assert_finds_the_groups(name, X[rows], rows=rows)


@pytest.mark.parametrize("name", ALL[:-1])
def test_one_feature(name):
    assert_finds_the_groups(name, X[:, :1])


@every_estimator
def test_one_point_and_copies_of_one_point(name):
    for copies in 1, 8:
        actual = fit_and_get_output(
            make_estimator(name, n_clusters=1, min_samples=1), [[0.1, 7]] * copies
        )
        assert actual.tolist() == [0] * copies


def make_table_containing(value):
    frame = pd.DataFrame(X, columns=["bill", "mass"]).astype(type(value))
    frame = frame.astype({"bill": float})
    frame.loc[41, "mass"] = value
    return frame


@every_estimator
@pytest.mark.parametrize(
    ("table", "message"),
    [
        (make_table_containing(np.nan), "NaN.* row 41, column 'mass'.*dropna"),
        (make_table_containing(-np.inf), "infinite .* row 41, column 'mass'"),
        (
            make_table_containing("heavy"),
            "'mass' is not numeric: row 41 holds 'heavy'.*select_dtypes",
        ),
        (pd.DataFrame({"id": ["001", "002"], "x": [1, 2]}), "'id' is not numeric"),
        ([[1.5, "001"], [2.5, "002"]], "Column 1 is not numeric"),
        (DISTANCES, "metric='precomputed'.*mark_as_points"),
        (X[:0], "X is empty"),
        (X[:, 0], r"np.reshape\(X, \(-1, 1\)\)"),
        ([[1, 2], [3, 4], [5]], "Row 2 of X has 1 value"),
        (X * 1e200, "Rescale"),
        (X * 1e-200, "Rescale"),
        ("penguins.csv", "load_table"),
        (blobs(9), "pair of points and labels"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_invalid_input_error_names_cause_and_remedy(name, table, message):
    for start in make_estimator(name).fit, make_estimator(name).steps:
        with pytest.raises((ValueError, TypeError), match=message):
            start(table)


@pytest.mark.parametrize("name", GIVEN_K)
@pytest.mark.parametrize(
    ("k", "message"),
    [(61, "60 or fewer"), (0, ">= 1"), (2.5, "integer"), ("3", "integer")],
)
def test_invalid_n_clusters_is_rejected(name, k, message):
    with pytest.raises(ValueError, match=f"n_clusters.*{message}"):
        make_estimator(name, n_clusters=k).steps(X)


@pytest.mark.parametrize("name", WITH_CENTERS)
def test_invalid_predict_calls_are_rejected(name):
    with pytest.raises(ValueError, match=r"Call fit\(X\) first"):
        make_estimator(name).predict(X)
    model = make_estimator(name).fit(X)
    with pytest.raises(ValueError, match="point in a list"):
        model.predict(X[0])
    with pytest.raises(ValueError, match="expecting 2 features"):
        model.predict(X[:, :1])


@pytest.mark.parametrize(
    "model",
    [
        *map(make_estimator, ["KMedoids", "AGNES", "DIANA"]),
        make_estimator("SpectralClustering", affinity="rbf"),
    ],
    ids=lambda model: type(model).__name__,
)
def test_quadratic_methods_reject_large_input_and_name_an_alternative(model):
    with pytest.raises(ValueError, match=r"at most [\d,]+ points.* 200,000.*scales"):
        model.steps(uniform(200_000)[0])


def test_every_generator_fits_on_a_slide():
    lengths = {
        function.name: function.end_lineno - function.lineno + 1
        for path in Path(tutorlib.algorithms.__file__).parent.glob("*.py")
        for function in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(function, ast.FunctionDef)
        and any(isinstance(n, ast.Yield | ast.YieldFrom) for n in ast.walk(function))
    }
    assert {"lloyd", "agnes", "dbscan"} <= lengths.keys()
    assert {name: lines for name, lines in lengths.items() if lines > 30} == {}


@pytest.mark.parametrize("name", GIVEN_K)
def test_data_passed_as_n_clusters_is_rejected(name):
    X = uniform(20)[0]
    with pytest.raises(ValueError, match="number of clusters first"):
        getattr(tutorlib, name)(X).fit(X)


FUNCTIONS_OF_POINTS = {
    "pairwise_distances": (),
    "standardize": (),
    "linkage": (),
    "k_distances": (),
    "choose_k": ([1, 2],),
    "silhouette_samples": ([0, 0, 0, 1, 1, 1],),
    "silhouette_score": ([0, 0, 0, 1, 1, 1],),
    "calinski_harabasz_score": ([0, 0, 0, 1, 1, 1],),
    "davies_bouldin_score": ([0, 0, 0, 1, 1, 1],),
}


@pytest.mark.parametrize(("name", "args"), FUNCTIONS_OF_POINTS.items())
def test_functions_reject_a_distance_matrix_unless_marked(name, args):
    function = getattr(tutorlib, name)
    with pytest.raises(ValueError, match="precomputed"):
        function(DISTANCES, *args)
    assert function(mark_as_points(DISTANCES), *args) is not None


@every_estimator
def test_marked_matrix_is_read_as_points(name):
    actual = fit_and_get_output(make_estimator(name), mark_as_points(DISTANCES))
    padded = np.pad(DISTANCES, [(0, 0), (0, 1)])
    expected = fit_and_get_output(make_estimator(name), padded)
    assert_allclose(abs(actual), abs(expected))  # the sign of a PCA axis may be tied


@every_estimator
def test_numpy_global_seed_makes_the_fit_reproducible(name):
    noise, outputs = uniform(80, 3)[0] * 100, []
    for _repeat in range(2):
        np.random.seed(0)  # noqa: NPY002
        model = make_estimator(name, 2, n_clusters=9, random_state=None)
        outputs.append(fit_and_get_output(model, noise))
    assert_array_equal(*outputs)


def test_p_without_minkowski_is_rejected():
    for call in tutorlib.DBSCAN(p=1).fit, tutorlib.Canopy(p=1).fit:
        with pytest.raises(ValueError, match="p=1 applies only to metric='minkowski'"):
            call(X)
    for function, args in (
        (tutorlib.k_distances, ()),
        (tutorlib.silhouette_score, [TRUTH]),
    ):
        with pytest.raises(ValueError, match="p=1 applies only to metric='minkowski'"):
            function(X, *args, p=1)
    assert_array_equal(tutorlib.k_distances(X, p=2), tutorlib.k_distances(X))


@every_estimator
def test_unsupported_scikit_learn_keywords_name_the_counterpart(name):
    cls, counterpart = getattr(tutorlib, name), resolve_name(find_counterpart(name))
    missing = signature(counterpart).parameters.keys() - cls().get_params().keys()
    assert missing
    for keyword in missing:
        message = f"{name} .* '{keyword}'.*{find_counterpart(name)}"
        with pytest.raises(TypeError, match=message):
            cls(**{keyword: None})
        with pytest.raises(ValueError, match=message):
            cls().set_params(**{keyword: None})
    with pytest.raises(TypeError, match="unexpected keyword argument 'misspelled'"):
        cls(misspelled=1)


def test_unsupported_keywords_of_methods_and_functions_name_the_counterpart():
    model = tutorlib.MiniBatchKMeans(3)
    for method in model.fit, model.fit_predict, model.partial_fit, model.score:
        with pytest.raises(TypeError, match="'sample_weight'.*cluster.MiniBatchKMeans"):
            method(X, sample_weight=np.ones(60))
    with pytest.raises(TypeError, match="'n_jobs'.*sklearn.metrics.silhouette_score"):
        tutorlib.silhouette_score(X, TRUTH, n_jobs=2)


def test_failed_fit_leaves_the_previous_result():
    model = tutorlib.KMeans(3, random_state=0).fit(X)
    with pytest.raises(ValueError, match="n_clusters"):
        model.fit(np.eye(2, 5))
    assert_array_equal(model.predict(X), model.labels_)


@pytest.mark.parametrize("name", ["KMedoids", "AGNES", "DIANA", "Canopy", "DBSCAN"])
def test_column_names_determine_the_coordinate_order(name):
    coordinates = pd.DataFrame(X * [0.7, 1.5], columns=["latitude", "longitude"])
    options = {"metric": "great_circle", "linkage": "average"}
    expected = make_estimator(name, 100, **options).fit_predict(coordinates.to_numpy())
    actual = make_estimator(name, 100, **options).fit_predict(coordinates.iloc[:, ::-1])
    assert expected.max() > 0
    assert_array_equal(actual, expected)
