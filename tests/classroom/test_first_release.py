"""A class that version 0.1 graded and marked reopens with the same results.

The archive holds what that version wrote: its settings, solution, gradebook, seed,
submitted/ and table of grades. Students 102 and 104 answered in Chinese.
"""

import shutil
from pathlib import Path

import pytest

from tests.classroom.factories import Classroom, read_solution

ARCHIVE = Path(__file__).parent / "data" / "first_release_class.tar.xz"


@pytest.mark.parametrize("is_course_upgraded", [False, True])
def test_class_reopens_with_the_same_marks(tmp_path, confinement, is_course_upgraded):
    classroom = Classroom(tmp_path)
    shutil.unpack_archive(ARCHIVE, tmp_path)
    if is_course_upgraded:  # statements, stubs and translations have been reworded
        classroom.write_solution(read_solution())
        classroom.write_settings("")
    expected_rows = classroom.read_rows()

    assert "Changed scores" not in classroom.grade()
    rows = classroom.read_rows()
    notes = {student: row.pop("note") for student, row in rows.items()}
    assert rows == {
        student: {column: row[column] for column in row.keys() - {"note"}}
        for student, row in expected_rows.items()
    }
    assert {student: note for student, note in notes.items() if note} == {
        "105": "Needs review: the answer or its points changed after it was marked (written).",
        "106": "Still to be marked: written.",
    }
    assert "Clear. Say why the SSE falls." in classroom.read_feedback("101")
    for comment in "还需要说明为什么划分只有有限个。", "One point for the sums.":
        assert comment in classroom.read_feedback("102")
    assert "0 to grade" in classroom.grade()
