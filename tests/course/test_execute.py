import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from tutorlib.course.execute import execute_notebook
from tutorlib.errors import UserError

SLOW = """from tutorlib import progress
progress.DISPLAY_DELAY = 0
sum(progress.track_progress(range(5), "Adding"))"""


def execute_cells(directory, *code):
    path = directory / "lesson.ipynb"
    nbformat.write(new_notebook(cells=list(map(new_code_cell, code))), path)
    return execute_notebook(path)


def test_a_progress_bar_leaves_no_trace(tmp_path):
    (output,) = execute_cells(tmp_path, SLOW).cells[0].outputs
    assert output.data == {"text/plain": "10"}


def test_a_failing_cell_is_named(tmp_path):
    with pytest.raises(UserError, match=r"cell 2, which begins `1 / 0` \(ZeroDiv"):
        execute_cells(tmp_path, "1", "1 / 0")


def test_an_interact_cell_shows_its_default_result(tmp_path):
    code = (
        "from ipywidgets import interact\ninteract(lambda x: print(x * 7), x=(0, 12));"
    )
    outputs = execute_cells(tmp_path, code).cells[0].outputs
    assert [output.get("text") for output in outputs] == ["42\n"]
