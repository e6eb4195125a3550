"""The classes that nbgrader_config.py plugs into nbgrader's own commands."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter, NotebookExporter
from nbformat import NotebookNode
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.converters import NbGraderException
from nbgrader.exchange.default import ExchangeReleaseFeedback
from nbgrader.plugins import CsvExportPlugin
from nbgrader.preprocessors import NbGraderPreprocessor

from ..course.files import read_notebook, write_atomically
from ..errors import UserError
from .course import Course
from .export_table import format_export_table
from .feedback_page import render_feedback_page
from .grading import prepare_homework
from .grading_job import run_job
from .intake_record import BOOKKEEPING_FILES
from .marks import load_marks
from .sandbox.course_checks import use_course_root
from .score_storage import save_scores
from .source_notebook import load_source_notebooks
from .submission import Submission, load_submissions

type Resources = dict[str, Any]


class Reader(NotebookExporter):
    """Selects and assembles the submissions for its parent, nbgrader's Autograde."""

    def __init__(self, **options: Any) -> None:
        super().__init__(optimistic_validation=True, **options)
        converter: Any = self.parent
        self.submissions: dict[tuple[str, str, str], Submission] = {}
        self.pending_ids: set[str] = set()  # of the grades that await a marker
        course = Course(converter.config, converter.coursedir)
        try:
            with use_course_root(course.root):
                self.select_submissions(course, converter)
        except UserError as error:
            converter.log.error(str(error))
            raise NbGraderException(str(error)) from None

    def select_submissions(self, course: Course, converter: Any) -> None:
        """Replace the work list of `converter`, and delete the results that are outdated."""
        patterns, converter.assignments = converter.coursedir, {}
        source_directory = course.get_directory("source", ".", ".")
        for directory in sorted(source_directory.glob(patterns.assignment_id)):
            for source in prepare_homework(course, directory.name):
                if Path(source.name).match(patterns.notebook_id):
                    for submission in load_submissions(
                        course, source, patterns.student_id
                    ):
                        self.add_submission(submission, converter)

    def add_submission(self, submission: Submission, converter: Any) -> None:
        source, student = submission.source, submission.student
        with submission.course.open_gradebook() as gradebook:
            if not submission.is_up_to_date(submission.read_autograded(gradebook)):
                submission.delete_results()
            with suppress(MissingEntry):
                grades = submission.find_entry(gradebook).grades
                self.pending_ids |= {g.id for g in grades if g.needs_manual_grade}
        if submission.assemble_notebook() is None:
            notes = " ".join(submission.record.notes)
            converter.log.error("%s is not graded. %s", student, notes)
            return
        directory = submission.get_directory("submitted")
        paths = converter.assignments.setdefault(str(directory), [])
        paths.append(str(directory / source.filename))
        self.submissions[source.homework, source.name, student] = submission

    def from_filename(  # type: ignore[override]
        self, filename: str, resources: Resources, **options: Any
    ) -> Any:
        key = resources["nbgrader"]
        submission = self.submissions[
            key["assignment"], key["notebook"], key["student"]
        ]
        key["get_submission"] = lambda: submission  # a function survives a deep copy
        key["pending_ids"] = self.pending_ids
        with use_course_root(submission.course.root):
            is_first_pass = Path(filename).parent == submission.get_directory(
                "submitted"
            )
            notebook = is_first_pass and submission.assemble_notebook()
            notebook = notebook or read_notebook(Path(filename))
            return self.from_notebook_node(notebook, resources, **options)


class Execute(NbGraderPreprocessor):
    """Replaces nbgrader's Execute, which runs the tests inside the student's kernel."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> Any:
        job = resources["nbgrader"]["get_submission"]().create_job(nb)
        notebook = run_job(job)
        if notebook.metadata.tutorlib.timed_out:  # possibly because of the load
            notebook = run_job(job)
        return notebook, resources


class SaveGrades(NbGraderPreprocessor):
    """Replaces nbgrader's SaveAutoGrades and AssignLatePenalties."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> Any:
        submission = resources["nbgrader"]["get_submission"]()
        with submission.course.open_gradebook() as gradebook:
            # For a renamed notebook, Autograde has just cleared every needs_manual_grade.
            for grade in submission.find_entry(gradebook).grades:
                grade.needs_manual_grade |= (
                    grade.id in resources["nbgrader"]["pending_ids"]
                )
            save_scores(gradebook, submission, nb)
        return nb, resources


class Feedback(Exporter):
    """The page for `nbgrader generate_feedback`: offline, and without the tests' source."""

    def __init__(self, **options: Any) -> None:
        super().__init__(file_extension=".html", **options)

    def from_notebook_node(  # type: ignore[override]
        self, nb: NotebookNode, resources: Resources, **options: Any
    ) -> Any:
        converter: Any = self.parent
        course, key = (
            Course(converter.config, converter.coursedir),
            resources["nbgrader"],
        )
        with use_course_root(course.root):
            sources = load_source_notebooks(course, key["assignment"])
            source = next(each for each in sources if each.name == key["notebook"])
            submissions = load_submissions(course, source, key["student"])
            submission = next(
                each for each in submissions if each.student == key["student"]
            )
            with course.open_gradebook() as gradebook:
                marks = load_marks(gradebook, submission)
                gradebook.db.commit()
            resources["output_extension"] = ".html"
            return render_feedback_page(
                nb, source.name, key["student"], marks
            ), resources


class ReleaseFeedback(ExchangeReleaseFeedback):
    """`nbgrader release_feedback`, skipping work that did not come through the exchange."""

    def copy_files(self) -> None:
        course, homework = (
            Course(self.config, self.coursedir),
            self.coursedir.assignment_id,
        )
        skipped = []
        for student in course.list_students(homework):
            directory = course.get_directory("feedback", student, homework)
            if not all((directory / name).exists() for name in BOOKKEEPING_FILES):
                skipped.append(student)
                if directory.exists():
                    self.log.warning(
                        "Not from the exchange; return by hand: %s", directory
                    )
        excluded = self.coursedir.student_id_exclude
        self.coursedir.student_id_exclude = ",".join([excluded, *skipped])
        try:
            super().copy_files()
        finally:
            self.coursedir.student_id_exclude = excluded


class Export(CsvExportPlugin):
    """`nbgrader export`, in UTF-8, and with no score where none is final."""

    def export(self, gradebook: Gradebook) -> None:
        course, path = Course(self.config), Path(self.to or "grades.csv")
        self.log.info("Exporting grades to %s", path)
        filters = [list(map(str, each)) for each in (self.assignment, self.student)]
        with use_course_root(course.root):
            write_atomically(path, format_export_table(course, *filters))
