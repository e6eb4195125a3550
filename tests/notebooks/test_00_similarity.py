"""The figures that lesson 0 quotes, and the results of what it asks the reader to try."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import distance

from tests.notebooks.running import ROOT
from tutorlib import KMeans, datasets, pairwise_distances
from tutorlib.practice.questions import read_questions
from tutorlib.viz.figures import similarity
from tutorlib.viz.registry import build_run

PENGUINS = datasets.penguins()


@pytest.mark.parametrize(
    ("cell", "quoted"),
    [
        ("penguins", "(342, 4)"),
        ("splits", "103"),
        ("minkowski-scipy", "tutorlib 4.022 SciPy 4.022"),
        ("spreads", "bill_length_mm 5.5"),
        ("spreads", "body_mass_g 800.8"),
        ("standardize", "True"),
        ("neighbours", f"euclidean: raw {342 - 44}, standardised {342 - 6}"),
        ("junk", "small: 336 Standardised: 285"),
        ("cosine-scipy", "cosine True correlation True"),
        ("baskets", "Jaccard 0.6 (SciPy 0.6), Hamming 0.003"),
        ("alpha-check", "H = 0.325, KL = 0.511, 2H² = 0.211, KL/2 = 0.255"),
        ("alpha-check", "alpha = 0: 0.211 alpha = 0.9999: 0.255"),
        ("sphere-sklearn", "416.0 504.0"),
        ("curse-data", "0.88]"),
    ],
)
def test_quoted_output(lesson, cell, quoted):
    assert quoted in " ".join(lesson("00_similarity").output(cell).split())


def test_standardised_clusters_are_mostly_species(lesson):
    rows = lesson("00_similarity").output("crosstab").splitlines()[-3:]
    counts = np.array([row.split()[1:] for row in rows], int)
    assert sorted(counts.max(axis=0)) == [63, 123, 127]


def test_raw_clusters_are_mass_intervals_that_mix_the_small_species():
    X = PENGUINS[datasets.PENGUIN_FEATURES]
    raw = KMeans(3, n_init=10, random_state=0).fit_predict(X)
    mass_ranges = X.groupby(raw)["body_mass_g"].agg(["min", "max"]).sort_values("min")
    assert (np.diff(mass_ranges.to_numpy().ravel()) > 0).all()
    counts = pd.crosstab(PENGUINS["species"], raw)[mass_ranges.index[:2]]
    assert (counts.loc[["Adelie", "Chinstrap"]] >= 10).all(axis=None)


def test_only_a_few_neighbours_depend_on_p():
    run = build_run("distances", PENGUINS[["bill_length_mm", "bill_depth_mm"]], p=1)
    shared_count, count = run.frames[run.start].caption.rstrip(".").split()[-3::2]
    assert count == "30" and 25 <= int(shared_count) < 30


def test_kl_and_hellinger_disagree_about_the_bent_coin():
    bent, others = [[0.9, 0.1]], [[0.5, 0.5], [1, 0]]
    for metric, row in ("kl", [0.368, np.inf]), ("hellinger", [0.325, 0.227]):
        assert pairwise_distances(bent, others, metric)[0].round(3).tolist() == row


def test_degrees_and_kilometres_disagree_about_the_cities():
    coordinates = [[59.91, 10.75], [59.33, 18.07], [-1.28, 36.82], [0.32, 32.58]]
    for metric, pairs in ("euclidean", [7.34, 4.53]), ("great_circle", [416, 504]):
        D = pairwise_distances(coordinates, metric=metric)
        assert [D[0, 1], D[2, 3]] == pytest.approx(pairs, rel=2e-3)


@pytest.mark.parametrize("metric", ["cosine", "correlation"])
def test_cosine_and_correlation_violate_the_triangle_inequality(metric):
    angles = np.radians([0, 45, 90])
    zero_mean_basis = np.array([[1, -1, 0, 0], [0, 0, 1, -1]])
    X = np.column_stack([np.cos(angles), np.sin(angles)]) @ zero_mean_basis
    D = pairwise_distances(X, metric=metric)
    assert [D[0, 1] + D[1, 2], D[0, 2]] == pytest.approx([0.59, 1], abs=0.005)


def test_numeric_answers_agree_with_scipy():
    questions = read_questions(ROOT / "questions/00_similarity.toml")
    nearest = [
        distance.cdist([[0, 0]], questions["nearest"]["points"], metric).argmin()
        for metric in ("cityblock", "euclidean", "chebyshev")
    ]
    assert nearest[:2] == [
        mistake["value"] for mistake in questions["nearest"]["mistakes"]
    ]
    expected = {
        "manhattan": distance.cityblock([1, 7], [6, -5]),
        "nearest": nearest[2],
        "detour": distance.minkowski([0, 0], [1, 1], 0.5),
        "z-score": (3000 - 4200) / 800,
        "doubled": distance.cosine([4, 3], [8, 6]),
        "jaccard": distance.jaccard([1, 1, 1, 0, 0, 0], [1, 1, 0, 1, 1, 1]),
    }
    actual = {key: q["answer"] for key, q in questions.items() if "options" not in q}
    assert actual == pytest.approx(expected)


def test_an_infinite_divergence_has_the_darkest_shade(monkeypatch):
    monkeypatch.setattr(similarity, "show", lambda panel, height: panel)
    panel = similarity.distance_grids(pd.DataFrame([[0.5, 0.5], [1, 0]]), "kl")
    (grid,) = panel.marks
    assert grid.text[0][1] == "∞" and grid.shades[0, 1] > grid.shades[1, 0] > 0
