"""The manual's examples run, and its links resolve."""

import doctest
import json
import re
from textwrap import dedent

import pytest

import tutorlib
from tests.notebooks.running import ROOT
from tutorlib import checks
from tutorlib.checks.answer_key import get_answer_key
from tutorlib.checks.runner import run_calls

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
REFERENCE_PAGES = [
    page
    for page in PAGES
    if ">>> " in page.read_text("utf-8")
    and "library" in page.relative_to(ROOT).as_posix()
]


@pytest.mark.parametrize("page", REFERENCE_PAGES, ids=lambda page: page.name)
def test_the_examples_of_the_reference_hold(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert result.attempted > 0 and not result.failed


def test_every_public_name_is_in_the_manual():
    manual = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
    assert [n for n in tutorlib.__all__ if not re.search(rf"[`.]{n}\b", manual)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
    for file, anchor in links:
        target = page.parent / (file or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.+)", target.read_text("utf-8").lower())
            assert anchor in [
                re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings
            ]


def test_the_example_exercises_accept_their_own_references():
    page = (ROOT / "docs" / "exercises.md").read_text("utf-8")
    blocks = [dedent(code) for code in re.findall(r"(?s)```python\n(.*?)```", page)]
    examples = [code for code in blocks if "EXERCISE = " in code]
    assert len(examples) == 2
    for code in examples:
        exec(code, namespace := {})
        exercise = namespace["EXERCISE"]
        calls = get_answer_key(exercise, 0).calls
        report = json.dumps(
            run_calls(exercise, calls, exercise.reference, exercise.blocks, False)
        )
        assert checks.judge_report(exercise, 0, report, 1).passed
