"""The claims of the last lesson, and its analysis of a reader's own table."""

import re
from io import StringIO
from math import comb

import nbformat
import numpy as np
import pandas as pd
import pytest

from tests.notebooks.running import ROOT
from tutorlib import (
    AGNES,
    KMeans,
    MiniBatchKMeans,
    adjusted_rand_score,
    datasets,
    load_table,
)
from tutorlib.practice.questions import read_questions

NAME = "07_which_method"


@pytest.fixture(scope="module")
def output(lesson):
    return lesson(NAME).output


def parse_numbers(text):
    return [float(n) for n in re.findall(r"\d+(?:\.\d+)?", text)]


def parse_grid(text):
    return pd.read_csv(StringIO(text), index_col=0)


def test_examples_by_hand(output):
    by_sse, by_linkage = np.reshape(parse_numbers(output("seven-points")), (2, 7))
    assert (by_sse == by_sse[0]).sum() == 4 and (by_linkage == by_linkage[0]).sum() == 6


def test_scores_of_each_method_on_each_shape(output):
    scores = pd.concat([parse_grid(output(c)) for c in ("scores", "scores-others")])
    compact, local = scores.loc[:"Average"], scores.loc["Single":]
    assert (compact[["Stripes", "Rings", "Moons"]] < 0.5).all(axis=None)
    assert (local[["Rings", "Moons"]] > 0.95).all(axis=None)
    assert (scores.loc[["Single", "DBSCAN"], "Touching"] < 0.1).all()
    assert (
        scores.loc["Single", "Outliers"] < 0.05
        and scores.loc["DBSCAN", "Outliers"] > 0.8
    )
    assert scores.loc["DBSCAN", "Densities"] < 0.8
    assert scores.loc["Single", "Stripes"] < 0.05
    assert (scores.loc[["K-Medians", "K-Medoids"], "Densities"] > 0.9).all()
    assert scores.mean(axis=1).idxmax() == "Spectral"
    assert scores.loc[["Spectral", "K-Means"], "Touching"].tolist() == [0.82, 0.84]
    assert output("sklearn-spectral").strip() == "ARI: 0.00"


def test_on_mixed_densities_the_lower_sse_is_the_worse_clustering(output):
    scores, X = parse_grid(output("scores"))["Densities"], datasets.mixed_densities()[0]
    assert scores["Mini-batch"] > 0.9 > 0.5 > scores["K-Means"]
    kmeans, minibatch = (
        KMeans(3, n_init=10, random_state=0),
        MiniBatchKMeans(3, random_state=0),
    )
    assert kmeans.fit(X).inertia_ < minibatch.fit(X).inertia_


def test_counterexamples_to_the_misconceptions(output):
    harder = parse_grid(output("harder"))
    assert (harder.loc["K-Means"] > harder.loc["Spectral, default"]).all()
    assert (harder.loc["Spectral, 20-NN"] > harder.loc["K-Means"]).sum() == 3
    kmeans, dbscan = parse_numbers(output("silhouette-moons"))
    assert kmeans > dbscan
    sizes, missing_counts = np.reshape(parse_numbers(output("zeros-data"))[:6], (2, 3))
    assert sizes.min() == missing_counts[sizes.argmin()] == 12


def test_only_all_pairs_methods_need_quadratic_memory(output):
    smaller, larger = np.reshape(parse_numbers(output("memory")), (2, 6))[:, 1:]
    assert (larger[:3] < larger[3:].min() / 3).all() and (
        larger[3:] > 3 * smaller[3:]
    ).all()
    assert "25,000" in output("refusal")


def test_two_stages_and_the_mixture_find_the_truth(output):
    assert parse_numbers(output("two-stage-fit")) == [1]
    unequal, stripes, *curved = parse_numbers(output("mixture"))
    assert unequal == stripes == 1 and max(curved) <= 0.6


def test_stable_clusterings_can_be_wrong(output):
    blobs, square, stripes = parse_grid(output("stability-by-k")).to_numpy()
    assert (blobs == 1).tolist() == [False, False, True, False, False]
    assert square[2] > 0.9 and stripes[0] > 0.9


def test_penguin_analysis_matches_the_text(output):
    assert "344 rows and 17 columns" in output("path")
    assert re.search(r"Sample Number +identifier", output("numeric"))
    assert parse_numbers(output("fill")) == [342, 344, 12]
    assert parse_grid(output("scale")).loc["Body Mass (g)", "Raw"] == 1
    assert parse_numbers(output("choose-k")) == [3, 2, 8]
    assert (
        len(parse_numbers(output("checks"))) == 4
        and min(parse_numbers(output("checks"))) > 0.85
    )
    assert parse_numbers(output("pipeline"))[0] > 0.95
    species = np.reshape(parse_numbers(output("outside"))[3:12], (3, 3))
    assert parse_numbers(output("outside"))[12] > 0.85
    assert species.max(axis=0).sum() == 342 - 10
    assert "344 rows saved" in output("saved") and "4     <NA>" in output("saved")


def test_numeric_answers():
    questions = read_questions(ROOT / "questions" / f"{NAME}.toml")
    labels = AGNES(2, "single").fit_predict(questions["single"]["points"])
    expected = {
        "single": np.flatnonzero(np.bincount(labels)[labels] == 1).item(),
        "growth": 8 * comb(300_000, 2) / 1e9,
        "impute": pd.Series([2, 3, 4, 31, None]).median(),
    }
    actual = {key: q["answer"] for key, q in questions.items() if "options" not in q}
    assert actual == pytest.approx(expected, rel=1e-4)


def run_analysis(path, **settings):
    """Run section 7.5 onwards in an empty namespace with `settings`, and return it."""
    cells = nbformat.read(ROOT / "notebooks" / f"{NAME}.ipynb", as_version=4).cells
    start = next(i for i, cell in enumerate(cells) if cell.source.startswith("## 7.5"))
    namespace = {}
    for cell in cells[start:]:
        if cell.cell_type == "code":
            exec(cell.source, namespace)
        if cell.id == "settings":
            assert settings.keys() <= namespace.keys()
            namespace |= settings | {"path": path}
    return namespace


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
def test_untidy_table_gets_labels_aligned_with_its_rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X, truth = datasets.blobs(60, 3, features=3)
    table = pd.DataFrame((X * [1, 1000, 0.01]).round(4), columns=["面积", "b", "c"])
    table.iloc[4], table.iloc[9, 0] = np.nan, np.nan
    ids = [f"{i:04}" for i in range(60)]
    table = table.assign(id=ids, row=range(60), year=2020, cluster="table", rare=np.nan)
    table.insert(4, "note", ["=1+1", "北京"] * 30)
    table.to_csv("shops.csv", sep=";", decimal=",", index=False)
    earlier = tmp_path / "results" / "shops_clusters.xlsx"
    earlier.parent.mkdir()
    earlier.write_bytes(b"an earlier result")
    before = (tmp_path / "shops.csv").read_bytes()

    namespace = run_analysis("shops.csv")

    assert namespace["features"].columns.tolist() == ["面积", "b", "c"]
    assert (tmp_path / "shops.csv").read_bytes() == before
    assert earlier.read_bytes() == b"an earlier result"
    saved = load_table(namespace["target"])
    pd.testing.assert_frame_equal(saved.iloc[:, :-1], load_table("shops.csv"))
    labels = saved.iloc[:, -1]
    assert labels.isna().tolist() == [row == 4 for row in range(60)]
    assert adjusted_rand_score(np.delete(truth, [4, 9]), labels.drop([4, 9])) == 1


def test_a_small_workbook_with_one_column_of_numbers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    marks = pd.DataFrame({"mark": [31, 35, 33, 38, 90, 86, 93, 88]})
    marks.to_excel("marks.xlsx", index=False)
    labels = run_analysis("marks.xlsx")["result"]["cluster"]
    assert adjusted_rand_score(marks["mark"] > 50, labels) == 1


def test_settings_apply_to_a_table_of_countries(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rng, truth = np.random.default_rng(0), np.arange(40) % 2
    table = pd.DataFrame(
        {
            "Country": [f"Land {i}" for i in range(40)],
            "CustomerID": range(1, 41),
            "Channel": np.arange(40) // 20 + 1,
            "Income": (
                np.where(truth, 88_000, 880) * rng.uniform(0.9, 1.1, 40)
            ).round(),
            "Age": 30 + 20 * truth + rng.normal(size=40),
        }
    )
    table.loc[40] = ["World", 41, 1, 9e9, 40]
    table.to_csv("countries.csv", index=False)

    namespace = run_analysis(
        "countries.csv",
        exclude_columns=["CustomerID"],
        log_columns=["Income"],
        exclude_rows=["World"],
    )

    assert namespace["features"].columns.tolist() == ["Income", "Age"]
    assert adjusted_rand_score(truth, namespace["labels"]) == 1
    assert namespace["result"]["cluster"].isna().tolist() == [False] * 40 + [True]
    printed = " ".join(capsys.readouterr().out.split())
    assert "Land 39" in printed and "World" not in printed
