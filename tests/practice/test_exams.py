"""Exam papers and keys: reproducibility, secrecy, and the output directory."""

import re
import shlex

import numpy as np
import pytest

from tutorlib.errors import UserError
from tutorlib.i18n import get_language
from tutorlib.practice.exams import EXAM_MARKER, compute_deduction, write_exam
from tutorlib.practice.problems import Problem, generate_problem, list_topics


def read_pages(directory):
    return {path.name: path.read_text("utf-8") for path in directory.glob("*.html")}


def test_the_command_on_a_key_reproduces_the_exam(tmp_path):
    summary = write_exam(tmp_path / "first", 2)
    pages = read_pages(tmp_path / "first")
    command = re.search("<code>(.*?)</code>", pages["key_002.html"])[1]
    command = re.sub("</?span>", "", command)
    _, _, _, _, count, _, *topics, _, language, _, seed = shlex.split(command)
    write_exam(
        tmp_path / "again", int(count), topics=topics, language=language, seed=int(seed)
    )
    assert read_pages(tmp_path / "again") == pages
    assert f"Seed: {seed}" in summary
    assert seed not in pages["paper_001.html"]
    assert (tmp_path / "first" / EXAM_MARKER).exists()
    write_exam(tmp_path / "other", 2)
    assert read_pages(tmp_path / "other") != pages


def test_variants_differ_only_in_their_data_and_papers_hold_no_answer(tmp_path):
    write_exam(tmp_path, 4, topics=["all"], seed=1)
    pages = read_pages(tmp_path)
    papers = [page for name, page in pages.items() if name.startswith("paper")]
    statements = [s for p in papers for s in re.findall('"statement">.*?<ol>', p, re.S)]
    assert len(set(statements)) == 4 * len(list_topics())
    outlines = {
        tuple(re.findall(r'class="(?:number|set|choice)|\[\d+ p', p)) for p in papers
    }
    assert len(outlines) == 1
    assert (
        len({re.search("<strong>(.*?)</strong>", p)[1] for p in papers}) == 1
    )  # linkage
    assert not any('class="working"' in p or "<script" in p for p in papers)
    key = pages["key_001.html"]
    assert len(
        re.findall('<td class="[a-z]+"><div class="working">[^<]*<b>', key)
    ) == len(re.findall('<td class="(?:number|set|choice)">', papers[0]))


@pytest.mark.parametrize("topic", list_topics(), ids=str)
def test_exam_and_practice_inputs_are_disjoint(topic):
    for seed in range(5):
        exam = Problem(topic, np.random.default_rng(seed), is_exam=True)
        assert exam.fingerprint % 2 == 1
        assert generate_problem(topic.name, seed).fingerprint % 2 == 0


@pytest.mark.parametrize("topic", list_topics(), ids=str)
def test_deductions_are_half_points_and_copied_indices_earn_nothing(topic):
    for step in generate_problem(topic.name, 0).worksheet.steps:
        fields = list(step.iterate_fields())
        if topic.name == "diana" and step.header[0] == "Point":
            fields = [field for field in fields if field.kind == "number"]
        assert compute_deduction(step) % 0.5 == 0
        assert compute_deduction(step) * len(fields) >= step.points


def test_languages_share_their_problems(tmp_path):
    for language in "en", "zh_CN":
        write_exam(
            tmp_path / language, topics=["kmeans,dbscan"], language=language, seed=1
        )
    english, chinese = (
        read_pages(tmp_path / n)["paper_001.html"] for n in ("en", "zh_CN")
    )
    assert re.findall("<svg.*?</svg>", english) == re.findall("<svg.*?</svg>", chinese)
    assert "姓名" in chinese
    assert "。 " not in chinese
    assert get_language() == "en"


def test_more_variants_keep_the_earlier_ones_but_another_exam_is_refused(tmp_path):
    write_exam(tmp_path, 1, topics=["pca", "pca"], seed=1)
    write_exam(tmp_path, 2, topics=["pca", "pca"], seed=1)
    pages = read_pages(tmp_path)
    assert len(set(re.findall("<svg.*?</svg>", "".join(pages.values())))) == 4
    with pytest.raises(UserError, match="belongs to another exam"):
        write_exam(tmp_path, 3, topics=["pca"], seed=2)
    assert read_pages(tmp_path) == pages


def test_other_content_is_not_marked_as_an_exam(tmp_path):
    (tmp_path / "lesson.ipynb").touch()
    with pytest.raises(UserError, match="not empty"):
        write_exam(tmp_path)
    with pytest.raises(UserError, match="Cannot write"):
        write_exam(tmp_path / "lesson.ipynb")
    assert [path.name for path in tmp_path.iterdir()] == ["lesson.ipynb"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"variant_count": 0}, "--variants"),
        ({"variant_count": 501}, "--variants"),
        ({"seed": -1}, "--seed"),
        ({"language": "fr"}, "--lang"),
        ({"topics": [","]}, "--topics"),
        ({"topics": ["kmeans", "k"]}, "no topic 'k'"),
    ],
)
def test_invalid_options_write_nothing(tmp_path, options, message):
    with pytest.raises(UserError, match=message):
        write_exam(tmp_path / "exam", **options)
    assert not (tmp_path / "exam").exists()
