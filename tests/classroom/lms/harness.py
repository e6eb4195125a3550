"""Run intake on a course directory, without grading."""

import os
from itertools import count
from zipfile import ZipFile, ZipInfo

from nbformat import v4

from tests.classroom.factories import (
    HW,
    Classroom,
    create_answered_notebook,
    encode_content,
    prepend_code,
    write_files,
)
from tutorlib.classroom.course import Course
from tutorlib.classroom.extensions import set_extensions
from tutorlib.classroom.intake.deadlines import set_due_time
from tutorlib.classroom.intake.staging import stage_download
from tutorlib.classroom.intake.submitted_directory import select_attempts
from tutorlib.classroom.roster import read_roster
from tutorlib.classroom.sheets import fill_sheet, open_sheet
from tutorlib.classroom.source_notebook import load_source_notebooks

FINAL = encode_content(create_answered_notebook())
DRAFT = encode_content(prepend_code("spread", "return -1"))
EDITED = encode_content(prepend_code("spread", "return -2"))
OTHER_HOMEWORK = v4.new_notebook(cells=[v4.new_code_cell('check("hw05.core", core)')])
JANUARY_1_2026 = 1_767_225_600  # seconds since the epoch


def format_blackboard_name(student, time, filename="hw.ipynb", word="attempt"):
    """Return the name of an attempt at `time`, a day of March 2027 and an hour: "01-10"."""
    return f"HW_1_{student}_{word}_2027-03-{time}-00-00_{filename}"


class Intake:
    """A course with one homework, and the steps of `tutorlib grade` around grading."""

    def __init__(self, root):
        self.root = Classroom(root).root
        self.course = Course.find(root)
        (self.source,) = load_source_notebooks(self.course, HW)
        self.days = count(1)

    def write_download(self, files, day=None):
        """Write submissions.zip, dated `day` of January 2026; by default the next day."""
        day, path = day or next(self.days), self.root / "submissions.zip"
        with ZipFile(path, "w") as archive:
            for name, content in files.items():
                member = ZipInfo(name, (2026, 1, day, 0, 0, 0))
                archive.writestr(member, encode_content(content))
        os.utime(path, (JANUARY_1_2026 + 86_400 * (day - 1),) * 2)
        return path

    def write_table(self, text, name="table.csv"):
        return write_files(self.root, {name: text}) / name

    def stage_files(self, files, day=None):
        return stage_download(self.course, self.source, self.write_download(files, day))

    def set_due_time(self, text):
        set_due_time(self.course, HW, text)

    def set_extensions(self, text):
        set_extensions(self.course, HW, self.write_table(text, "extensions.csv"))

    def open_sheet(self, text, column=None):
        return open_sheet(self.course, HW, self.write_table(text), column)

    def fill_sheet(self, text, scores, column=None):
        path, messages = fill_sheet(
            self.course, self.open_sheet(text, column), scores, 100
        )
        return path.read_bytes().decode(), messages

    def select_attempts(self, files=None, *, day=None, roster=None, sheet=None):
        if files:
            self.stage_files(files, day)
        roster = roster and read_roster(self.write_table(roster, "roster.csv"))
        sheet = sheet and self.open_sheet(sheet)
        return select_attempts(self.course, self.source, roster, sheet)

    def get_path(self, student, filename=f"{HW}.ipynb"):
        return self.root / "submitted" / student / HW / filename

    def read_selected(self, student):
        return self.get_path(student).read_bytes()
