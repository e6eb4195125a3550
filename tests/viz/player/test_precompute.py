"""The runs that a player offers without a kernel."""

from itertools import product

import numpy as np
import pytest

from tests.viz.decoding import create_decoder, round_trip_run
from tutorlib import AGNES, DBSCAN, KMeans, datasets, explore, play
from tutorlib.i18n import use_language
from tutorlib.viz import player_html
from tutorlib.viz.controls import Slider
from tutorlib.viz.player import precompute
from tutorlib.viz.player.offline import remove_duplicate_scripts
from tutorlib.viz.player.precompute import Precomputer, iter_round_values

X = datasets.blobs(24)[0]


@pytest.fixture(autouse=True)
def use_default_run_limit(monkeypatch):
    monkeypatch.delenv("TUTORLIB_MAX_RUNS", raising=False)


def decode_variants(precomputer):
    """Return the variants, keyed by the tuple of their controls' values."""
    variants = create_decoder(precomputer.encoder.export_tables())(precomputer.variants)
    return {tuple(c["value"] for c in v["controls"]): v for v in variants}


def test_a_declared_grid_equals_live_runs_and_ignores_the_limit(monkeypatch):
    monkeypatch.setenv("TUTORLIB_MAX_RUNS", "1")
    explorer = explore(DBSCAN(1.0), {"Mine": X})
    precomputer = Precomputer(explorer)
    precomputer.add_grids({"eps": [0.7, 90.0], "min_samples": [2, 9]})
    precomputer.add_defaults()
    variants = decode_variants(precomputer)
    assert set(variants) == {(1.0, 5), *product([0.7, 90.0], [2, 9])}
    for (eps, min_samples), variant in variants.items():
        expected = round_trip_run(play(DBSCAN(eps, min_samples=min_samples), X).run)
        for frame, reference in zip(
            variant["run"]["frames"], expected["frames"], strict=True
        ):
            assert frame["caption"] == reference["caption"]
            np.testing.assert_equal(frame["panels"][0], reference["panels"][0])
    assert explorer.options["eps"] == 1.0


def test_defaults_vary_each_control_and_then_pairs():
    precomputer = Precomputer(explore(KMeans(2), {"A": X, "B": 2 * X}))
    precomputer.add_defaults()
    variants = set(decode_variants(precomputer))
    data, _k, seeding, seed = next(iter(decode_variants(precomputer)))
    assert {(data, k, seeding, seed) for k in range(1, 11)} <= variants
    assert {(data, 2, seeding, other) for other in range(6)} <= variants
    assert any(v[0] == "B" and v[2] != seeding for v in variants)


def test_the_byte_budget_stops_precomputing(monkeypatch):
    monkeypatch.setattr(precompute, "SINGLE_CONTROL_BUDGET", 1)
    precomputer = Precomputer(explore(KMeans(2), X))
    precomputer.add_defaults()
    assert len(precomputer.variants) == 1


def test_a_rule_gets_a_hidden_control_in_a_player_without_controls():
    precomputer = Precomputer(play(AGNES(2), X[:6]))
    precomputer.add_defaults()
    variants = decode_variants(precomputer)
    assert {(k,) for k in range(1, 7)} <= set(variants)
    assert all(v["controls"][0]["hidden"] for v in variants.values())


def test_a_grid_names_data_in_english_and_rejects_unknown_names():
    with use_language("zh_CN"):
        precomputer = Precomputer(explore(KMeans(2), X))
        precomputer.add_grids({"data": ["Rings"]})
    assert "环" in list(decode_variants(precomputer))[1][0]
    with pytest.raises(ValueError, match="no control 'k'.*n_clusters"):
        precomputer.add_grids({"k": [3]})
    with pytest.raises(ValueError, match="no data set 'Squares'"):
        precomputer.add_grids({"data": ["Squares"]})


@pytest.mark.parametrize(
    ("slider", "expected"),
    [
        (Slider("x", "x", 1, 4, 1), [1, 2, 3, 4]),
        (Slider("x", "x", 1, 20, 1), [1, 5, 10, 15, 20]),
        (Slider("x", "x", 0.01, 0.42, 0.2, 0.01), [0.1, 0.2, 0.3, 0.4]),
        (Slider("x", "x", 0.1, 1, 1, 0.05, log=True), [0.1, 0.2, 0.5, 1]),
    ],
)
def test_slider_values_are_round(slider, expected):
    assert list(iter_round_values(slider, 5)) == expected


def test_a_page_keeps_one_copy_of_the_script():
    html = player_html(play(KMeans(2, random_state=0), X).run)
    page = remove_duplicate_scripts(3 * html)
    assert page.count("class Player") == 1 and page.count("tutorlibMount(") == 3
