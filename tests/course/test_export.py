"""The export publishes a lecturer's own lessons, and nothing private."""

import shutil

import pytest

from tests.course.factories import (
    SOLUTION_LINE,
    make_lesson,
    make_solution,
    run_command,
    write_files,
)
from tutorlib.course import overflow


def read_site(site):
    return {
        p.relative_to(site).as_posix(): p.read_bytes()
        for p in site.rglob("*")
        if p.is_file()
    }


def test_a_site_follows_the_course(course, tmp_path, monkeypatch):
    monkeypatch.setattr(overflow, "BROWSERS", ())
    lesson = make_lesson(
        "# Mine\n\n[Table](my%20table.csv)", "print(open('../data/a.csv').read())"
    )
    (course / "notebooks/01_next.ipynb").unlink()
    files = {"notebooks/00_similarity.ipynb": lesson, "notebooks/my table.csv": "x"}
    files |= {
        "data/a.csv": "from the data file",
        "solutions/midterm/midterm.ipynb": make_solution(),
    }
    write_files(
        course, files | {"exercises/hw00_first/hw00_first.ipynb": make_solution()}
    )
    site = tmp_path / "site"
    output = run_command(course, "export", site)
    pages = read_site(site)
    assert b"from the data file" in pages["notebooks/00_similarity.html"]
    assert "notebooks/my table.csv" in pages and "data/a.csv" not in pages
    assert "Included: exercises/hw01_next/hw01_next.html" in output
    assert "not measured" in output and not [
        name for name in pages if "midterm" in name
    ]
    assert SOLUTION_LINE.encode() not in b"".join(pages.values())

    shutil.rmtree(course / "solutions/hw01_next")
    write_files(site, {"exercises/mine.html": "mine"})
    assert "Removed: exercises/hw01_next/hw01_next.ipynb" in run_command(
        course, "export", site
    )
    assert (
        not (site / "exercises/hw01_next").exists()
        and (site / "exercises/mine.html").exists()
    )


def test_a_directory_with_other_files_is_refused(course):
    assert "holds other files" in run_command(course, "export", course, exit_code=1)


@pytest.mark.browser
def test_a_slide_that_overflows_is_reported(course, tmp_path):
    if not overflow.find_browser():
        pytest.skip("No Chromium on PATH.")
    lesson = make_lesson("# Short", "# Long" + "\n\nA line." * 30)
    lesson.cells[1].metadata.slideshow = {"slide_type": "slide"}
    (course / "notebooks/01_next.ipynb").unlink()
    write_files(course, {"notebooks/00_similarity.ipynb": lesson})
    assert "slides that overflow: 2." in run_command(
        course, "export", tmp_path / "site"
    )
