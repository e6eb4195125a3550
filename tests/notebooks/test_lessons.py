"""What holds for every lesson."""

import re

import nbformat
import pytest

from tests.notebooks.running import LESSONS, ROOT
from tutorlib.course.glossary import GLOSSARY, extract_terms, format_glossary
from tutorlib.course.maths import render_markdown
from tutorlib.course.translate import translate_notebook

every_lesson = pytest.mark.parametrize("name", LESSONS)
NOTEBOOKS = sorted([*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("exercises/*/*.ipynb")])


def read_lesson(name):
    return nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", as_version=4)


def get_prose(notebook):
    return "\n\n".join(c.source for c in notebook.cells if c.cell_type == "markdown")


def test_each_lesson_has_its_homework():
    homework = sorted(path.stem for path in ROOT.glob("exercises/*/*.ipynb"))
    assert homework == [f"hw{name}" for name in LESSONS]


@every_lesson
def test_runs_with_no_warning(lesson, name):
    outputs = [
        o for cell in lesson(name).notebook.cells for o in cell.get("outputs", [])
    ]
    assert outputs and [o.text for o in outputs if o.get("name") == "stderr"] == []


@every_lesson
def test_is_committed_clean(name):
    notebook = read_lesson(name)
    nbformat.validate(notebook)
    assert set(notebook.metadata) == {"kernelspec", "language_info"}
    assert not any(c.get("outputs") or c.get("execution_count") for c in notebook.cells)


@every_lesson
def test_is_a_lecture(name):
    kinds = [
        c.metadata.get("slideshow", {}).get("slide_type")
        for c in read_lesson(name).cells
    ]
    assert kinds[0] == "slide" and set(kinds) >= {"slide", "skip", "notes"}


@every_lesson
def test_has_the_parts_of_a_lesson(name):
    text = get_prose(read_lesson(name))
    assert "<summary>Answer</summary>" in text
    for part in ("## Summary", "## Key terms", "## Further reading"):
        assert part in text
    assert f"(../exercises/hw{name}/hw{name}.ipynb)" in text
    for following in LESSONS[LESSONS.index(name) + 1 :][:1]:
        assert f"({following}.ipynb)" in text


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_links_resolve_and_formulas_parse(path):
    html = render_markdown(get_prose(nbformat.read(path, as_version=4)))
    links = re.findall(r'href="(?!https?:)([^"#]+)', html)
    assert [link for link in links if not (path.parent / link).exists()] == []
    assert "invalid-formula" not in html
    assert re.findall(r"<m[io]>\\\w+", html) == []  # commands that the converter lacks


@every_lesson
@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_each_key_term_is_used_in_the_text(name, language):
    notebook = translate_notebook(read_lesson(name), language, name)
    terms = list(extract_terms(name, notebook))
    assert len(terms) >= 8
    assert [term.english for term in terms if term.section is None] == []


def test_an_unused_key_term_is_detected():
    text = (
        "## 1.1 Start\n\nAn iteration.\n\n## 1.2 Loop\n\nOne **iteration**.\n\n"
        "| English | 中文 | Meaning |\n|---|---|---|\n"
        "| iteration | 迭代 | A pass |\n| convergence | 收敛 | The end |"
    )
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(text)])
    assert [term.section for term in extract_terms("01_a", notebook)] == [
        "1.2 Loop",
        None,
    ]


def test_the_glossary_is_current():
    expected = format_glossary({name: read_lesson(name) for name in LESSONS})
    assert (ROOT / GLOSSARY).read_text("utf-8") == expected, "Run `make exercises`."
