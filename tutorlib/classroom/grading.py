"""`tutorlib grade`: take submissions in, grade those that changed, write the results."""

import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock, Timeout
from nbgrader.api import Gradebook
from sqlalchemy.exc import SAWarning
from tqdm import tqdm

from ..errors import UserError
from .class_lists import load_class_lists
from .course import Course
from .extensions import set_extensions, store_sheet_exemptions
from .grading_job import GradingJob
from .intake.deadlines import set_due_time
from .intake.staging import stage_download
from .intake.submitted_directory import select_attempts
from .intake_record import GRADED
from .late_policy import load_late_policy, set_late_penalty
from .mark_files import read_mark_rows
from .mark_import import import_marks
from .registration import register_source_notebook
from .results import write_results
from .sandbox.confinement import require_confinement
from .sandbox.course_checks import use_course_root
from .score_changes import store_baseline
from .score_storage import save_scores
from .source_notebook import SourceNotebook, load_source_notebooks
from .submission import Submission
from .worker_pool import run_jobs


@dataclass(frozen=True)
class GradingOptions:
    """The options of `tutorlib grade`; docs/grading.md describes each."""

    roster: Path | None = None
    sheet: Path | None = None
    column: str | None = None
    id_column: tuple[str, ...] = ()
    due: str | None = None
    extensions: Path | None = None
    late_penalty: float | None = None
    marks: tuple[Path, ...] = ()
    unconfined: bool = False
    jobs: int | None = None
    all_hints: bool = False


def grade_homework(
    name: str,
    download: Path | None,
    options: GradingOptions,
    echo: Callable[[str], None],
) -> None:
    """Add `download` to the homework `name`, and grade it with `options`.

    `echo` prints each message.
    """

    def echo_printable(line: str) -> None:  # it may quote a student's text
        echo("".join(c if c.isprintable() else " " for c in line))

    course = Course.find(Path.cwd(), options.unconfined)
    homework = course.resolve_homework(name)
    with (
        acquire_grading_lock(course),
        use_course_root(course.root),
        warnings.catch_warnings(
            action="ignore", category=SAWarning
        ),  # nbgrader's queries
    ):
        source, *others = prepare_homework(course, homework, download)
        if others:
            raise UserError(
                f"{homework} has several notebooks: use `nbgrader autograde`."
            )
        grade_source(course, source, download, options, echo_printable)


def grade_source(
    course: Course,
    source: SourceNotebook,
    download: Path | None,
    options: GradingOptions,
    echo: Callable[[str], None],
) -> None:
    homework = source.homework
    mark_rows = read_mark_rows(options.marks)
    paths = options.roster, options.sheet
    roster, sheet = load_class_lists(
        course, homework, *paths, options.column, options.id_column, echo
    )
    if options.due:
        set_due_time(course, homework, options.due)
    if options.extensions:
        set_extensions(course, homework, options.extensions)
    if options.late_penalty is not None:
        set_late_penalty(course, homework, options.late_penalty)
    echo(f"The seed is in {course.seed_file}. Keep it secret; co-graders need a copy.")
    for message in stage_download(course, source, download) if download else ():
        echo(message)
    records = select_attempts(course, source, roster, sheet)
    if not records:
        raise UserError(f"There is no submission of {homework} yet. Name a download.")
    rosters = filter(None, (roster, sheet and sheet.roster))
    for description in dict.fromkeys(each.description for each in rosters):
        echo(description)
    if sheet:
        store_sheet_exemptions(course, sheet)
    with course.open_gradebook() as gradebook:
        store_baseline(gradebook, homework)
        policy = load_late_policy(course, gradebook, homework)
        submissions = [Submission(course, source, r, policy) for r in records.values()]
        outdated = discard_outdated_results(gradebook, submissions)
        echo(f"{len(submissions)} submissions, {len(outdated)} to grade.")
        failures = grade_submissions(gradebook, outdated, options) if outdated else {}
        refusals = import_marks(gradebook, submissions, mark_rows) if mark_rows else []
    write_results(submissions, failures, refusals, roster, sheet, echo)
    if refusals:
        raise UserError(
            f"Rows refused by --marks: {len(refusals)}. They are listed above. The other "
            "rows are stored, and the results are written."
        )


def prepare_homework(
    course: Course, homework: str, download: Path | None = None
) -> list[SourceNotebook]:
    """Load and register the notebooks of `homework`, if it is safe to run students' code."""
    sources = load_source_notebooks(course, homework)
    if course.limits.confined:
        require_confinement([course.root, *filter(None, [download])])
    assert course.seed  # which raises if it is not the gradebook's
    for source in sources:
        register_source_notebook(course, source)
    return sources


@contextmanager
def acquire_grading_lock(course: Course) -> Iterator[None]:
    """Exclude other runs in `course`, which would delete this one's files."""
    lock = FileLock(course.get_result_path("", ".lock"), timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise UserError("Another `tutorlib grade` is running in this course.") from None
    try:
        yield
    finally:
        lock.release()


def discard_outdated_results(
    gradebook: Gradebook, submissions: list[Submission]
) -> list[Submission]:
    """Delete the results whose inputs changed; return the `submissions` to grade."""
    outdated = [
        s for s in submissions if not s.is_up_to_date(s.read_autograded(gradebook))
    ]
    for submission in outdated:
        submission.delete_results()
    return [each for each in outdated if each.record.status == GRADED]


def grade_submissions(
    gradebook: Gradebook, submissions: list[Submission], options: GradingOptions
) -> dict[str, str]:
    """Grade `submissions` as `options` say; return each failure's cause by student."""
    by_student, failures = {each.student: each for each in submissions}, {}

    def create_jobs() -> Iterator[GradingJob]:
        for submission in submissions:
            try:
                if notebook := submission.assemble_notebook():
                    job = submission.create_job(notebook)
                    yield replace(job, all_hints=options.all_hints)
            except Exception as error:  # one student's file must not stop the class
                failures[submission.student] = f"{type(error).__name__}: {error}"

    worker_count = min(options.jobs or os.process_cpu_count() or 1, len(submissions))
    is_confined = submissions[0].course.limits.confined
    with closing(run_jobs(create_jobs(), worker_count, is_confined)) as outcomes:
        for student, outcome in tqdm(
            outcomes, "Grading", len(submissions), unit=" files", disable=None
        ):
            if isinstance(outcome, Exception):
                failures[student] = f"{type(outcome).__name__}: {outcome}"
            else:
                save_scores(gradebook, by_student[student], outcome)
                by_student[student].write_autograded(outcome)
    return failures
