"""Seeds, topic discovery, and the HTML of generated problems."""

import json
import re
import subprocess
import sys
from html import unescape

import numpy as np
import pytest

from tutorlib.algorithms.agnes import LINKAGES
from tutorlib.errors import UserError
from tutorlib.practice import topics
from tutorlib.practice.component import read_assets
from tutorlib.practice.notation import format_equation
from tutorlib.practice.problems import generate_problem, list_topics, render_topic_page
from tutorlib.viz.player.offline import format_library_html

NEW_TOPIC = """
from tutorlib.practice.worksheet import Field, Worksheet, build_row_step
TITLE, SECTION = "Doubling", "12.1"
def draw_inputs(rng):
    return {"n": rng.integers(1000)}
def solve_problem(n):
    step = build_row_step("Double n.", {"2n": Field(2 * n)}, points=1)
    return Worksheet("<b>", [["n"], [str(n)]], [step], 2 * n)
"""


def test_random_state_selects_the_problem():
    first, same, other = (generate_problem("kmeans", seed) for seed in (1, 1, 2))
    assert np.array_equal(first.X, same.X)
    assert not np.array_equal(first.X, other.X)
    assert len({generate_problem("kmeans").fingerprint for _ in range(3)}) == 3


def test_linkage_draws_every_method_unless_one_is_selected():
    assert {generate_problem("linkage", s).method for s in range(40)} == set(LINKAGES)
    assert {generate_problem("linkage:ward", s).method for s in range(5)} == {"ward"}


@pytest.mark.parametrize(
    ("name", "choice"),
    [
        ("k-means", "kmeans"),
        ("linkage:x", "linkage:ward"),
        ("pca:x", "pca"),
        (3, "pam"),
    ],
)
def test_unknown_topic_lists_the_choices(name, choice):
    with pytest.raises(UserError, match=f"Choose from: .*{choice}"):
        generate_problem(name)


@pytest.mark.parametrize("random_state", [-1, 1.5, "a"])
def test_invalid_random_state_is_named(random_state):
    with pytest.raises(ValueError, match="random_state must be"):
        generate_problem("pca", random_state)


def test_a_new_module_is_a_topic(tmp_path, monkeypatch):
    (tmp_path / "doubling.py").write_text(NEW_TOPIC, "utf-8")
    monkeypatch.setattr(topics, "__path__", [*topics.__path__, str(tmp_path)])
    problem = generate_problem("doubling", 0)
    assert problem.answer == 2 * problem.n
    assert (list_topics()[-1].name, list_topics()[-1].lesson) == ("doubling", "12")
    assert "&amp;lt;b&amp;gt;" in problem._repr_html_()


@pytest.mark.parametrize("topic", list_topics(), ids=str)
def test_page_has_twenty_variants_and_one_copy_of_each_script(topic):
    page = render_topic_page(topic.name)
    spec = re.search(r'<tutorlib-variants [^>]*data-spec="([^"]*)"', page)[1]
    variants = json.loads(unescape(spec))["variants"]
    has_player = hasattr(topic.module, "create_player")
    assert len({variant["id"] for variant in variants}) == 20
    assert len(page.encode()) < 2_000_000
    assert page.count(read_assets()) == 1
    assert (
        page.count(format_library_html())
        == page.count("tutorlibMount ??=")
        == has_player
    )
    for variant in variants:
        assert len(re.findall("<input|<select", variant["html"])) == len(
            variant["fields"]
        )
        assert ("player" in variant) == has_player
        assert "invalid-formula" not in variant["html"]


def test_seeding_player_draws_the_seeds_of_the_problem():
    for seed in range(5):
        problem = generate_problem("kmeans_plusplus", seed)
        player = problem.topic.module.create_player(**problem.inputs)
        highest = re.search(r"highest is ([\d.]+)%", player.run.frames[-2].caption)[1]
        assert float(highest) == pytest.approx(100 * problem.answer.max(), abs=0.5)


def test_form_imports_neither_scikit_learn_nor_matplotlib():
    code = (
        "import sys; from tutorlib.practice.problems import *\n"
        "for t in list_topics(): render_first_variant(generate_problem(t.name))\n"
        "print({'sklearn', 'matplotlib', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"set()"


@pytest.mark.parametrize(
    ("value", "working", "expected"),
    [
        (-0.0, "", "0"),
        (4, "4", "4"),
        (-2.5, "−5 / 2", "−5 / 2 = −2.5"),
        (7 / 3, "14 / 6", "14 / 6 = 7/3 ≈ 2.33"),
        (7 / 3, "7 / 3", "7/3 ≈ 2.33"),
        (2**0.5, "√2", "√2 ≈ 1.41"),
        (26 / 43, "26 / 43", "26/43 ≈ 0.60"),
        (127.8125, "", "127.8125"),
    ],
)
def test_results_are_exact_or_marked_as_approximate(value, working, expected):
    assert "".join(format_equation(value, working)) == expected
