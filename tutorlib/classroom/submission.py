"""One student's attempt at one notebook: its files, and where its results are stored."""

import json
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nbformat import NotebookNode, v4
from nbgrader import utils
from nbgrader.api import Gradebook, SubmittedNotebook

from ..course.files import write_atomically
from .archives import compute_digest, list_directory_files
from .assembly import assemble_notebook
from .course import Course, read_note
from .grading_job import GradingJob
from .intake.deadlines import load_deadlines
from .intake.notebook_selection import read_submitted_notebook
from .intake.submitted_directory import load_intake_record
from .intake_record import BOOKKEEPING_FILES, IntakeRecord
from .late_policy import LatePolicy, load_late_policy
from .source_notebook import SourceNotebook, compute_environment_digest


@dataclass
class Submission:
    """The attempt `record` at the notebook `source` of `course`, under `late_policy`."""

    course: Course
    source: SourceNotebook
    record: IntakeRecord
    late_policy: LatePolicy

    def __post_init__(self) -> None:
        self.student = self.record.student
        self.note_name = (
            f"marks/{self.source.homework}/{self.source.name}/{self.student}"
        )

    def get_directory(self, step: str) -> Path:
        """Return the student's directory for `step`: submitted, autograded or feedback."""
        return self.course.get_directory(step, self.student, self.source.homework)

    def find_entry(self, gradebook: Gradebook) -> SubmittedNotebook:
        """Return the submission's row in `gradebook`; raise MissingEntry if it has none."""
        key = self.source.name, self.source.homework, self.student
        return gradebook.find_submission_notebook(*key)

    @cached_property
    def files(self) -> dict[str, Path]:
        """The files that were handed in, by relative path."""
        files = list_directory_files(self.get_directory("submitted"))
        return {
            "/".join(f.parts): f.path for f in files if f.name not in BOOKKEEPING_FILES
        }

    @cached_property
    def review_reasons(self) -> list[str]:
        """The reasons for review that concern the attempt as a whole."""
        max_score = sum(self.source.points.values())
        late_reasons = self.late_policy.list_review_reasons(self.record, max_score)
        return [
            reason.rstrip(".") for reason in self.record.review_reasons
        ] + late_reasons

    @cached_property
    def fingerprint(self) -> str:
        """The digest of the course's and the student's inputs to the automatic scores."""
        digests = self.record.digest, self.source.digest, self.course.seed
        return compute_digest(
            [], digests, self.review_reasons, self.record.unread_files
        )

    @cached_property
    def environment(self) -> str:
        """The digest of the software and of the limits under which it is graded."""
        return compute_digest([], compute_environment_digest(), self.course.limits)

    def list_workspace_files(self) -> dict[str, Path]:
        """Return the files for the scratch directory. As in nbgrader, the source's win."""
        exclusions = self.course.config.Autograde.get("exclude_overwriting", {})
        editable_names = exclusions.get(self.source.homework, [])
        return (
            self.files
            | self.source.files
            | {n: self.files[n] for n in editable_names if n in self.files}
        )

    def assemble_notebook(self) -> NotebookNode | None:
        """Return the assembled submission, or None if this notebook was not handed in."""
        source = self.source
        source_directory = self.course.get_directory("source", ".", source.homework)
        others = {path.name for path in source_directory.glob("*.ipynb")} - {
            source.filename
        }
        submitted = read_submitted_notebook(
            self.get_directory("submitted"), source, others
        )
        if not submitted.notebook:
            return None
        return assemble_notebook(
            submitted.notebook, source.notebook, source.name, self.files
        )

    def create_job(self, notebook: NotebookNode) -> GradingJob:
        """Return the job that executes `notebook`, the assembled submission."""
        source, course, files = self.source, self.course, self.list_workspace_files()
        fields = source.notebook, files, source.checks, course.limits, course.seed
        return GradingJob(self.student, notebook, *fields)

    def read_autograded(self, gradebook: Gradebook) -> NotebookNode | None:
        """Return the autograded notebook, if it and `gradebook` match the current inputs."""
        if read_note(gradebook, self.note_name).get("fingerprint") != self.fingerprint:
            return None
        path = self.get_directory("autograded") / self.source.filename
        try:
            notebook = v4.reads(path.read_text("utf-8"))
            self.find_entry(gradebook)
            is_current = (
                notebook["metadata"]["tutorlib"]["fingerprint"] == self.fingerprint
            )
        except OSError, ValueError, KeyError:  # MissingEntry is a ValueError
            return None
        return notebook if is_current else None

    def is_up_to_date(self, notebook: NotebookNode | None) -> bool:
        """Whether `notebook`, from `read_autograded`, needs no regrading."""
        return bool(
            notebook and notebook.metadata.tutorlib.environment == self.environment
        )

    def write_autograded(self, notebook: NotebookNode) -> None:
        """Write `notebook` where Formgrader reads it."""
        self.write_result("autograded", self.source.filename, json.dumps(notebook))

    def write_result(self, step: str, filename: str, text: str) -> Path:
        """Write `text` to `filename` for `step`, beside the files of nbgrader's exchange."""
        directory = self.get_directory(step)
        write_atomically(directory / filename, text.encode())
        for name in BOOKKEEPING_FILES:
            path = self.get_directory("submitted") / name
            if path.is_file() and not (directory / name).exists():
                shutil.copyfile(path, directory / name)
        return directory / filename

    def delete_results(self) -> None:
        """Delete the autograded notebook and the feedback. Marks stay in the gradebook."""
        for directory in map(self.get_directory, ("autograded", "feedback")):
            if directory.exists():
                utils.rmtree(str(directory))


def load_submissions(
    course: Course, source: SourceNotebook, pattern: str = "*"
) -> list[Submission]:
    """Return what submitted/ now holds for `source`, for the ids that match `pattern`."""
    deadlines = load_deadlines(course, source.homework)
    with course.open_gradebook() as gradebook:
        policy = load_late_policy(course, gradebook, source.homework)
    students = course.list_students(source.homework, pattern)
    records = (load_intake_record(course, source, each, deadlines) for each in students)
    return [Submission(course, source, record, policy) for record in records]
