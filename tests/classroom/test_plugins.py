"""nbgrader's own commands and exchange, on the course's real homework."""

import pytest
from nbgrader.api import get_alembic_version
from nbgrader.apps import NbGraderAPI
from nbgrader.converters import Autograde
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange.default import ExchangeFetchFeedback, ExchangeSubmit
from sqlalchemy import text

from tests.classroom.factories import (
    FULL,
    HW,
    NEAREST,
    REPOSITORY,
    Classroom,
    create_answered_notebook,
    create_blank_notebook,
    create_short_homework,
    prepend_code,
    read_solution,
    write_files,
)
from tutorlib.classroom.course import Course

HOMEWORKS = sorted(path.parent.name for path in REPOSITORY.glob("solutions/*/*.ipynb"))


def get_automatic_points(solution):
    metadata = (each.metadata.get("nbgrader", {}) for each in solution.cells)
    return {
        m["grade_id"]: m["points"]
        for m in metadata
        if m.get("grade") and not m["solution"]
    }


def test_autograde_and_generate_feedback(tmp_path, confinement):
    solution = read_solution()
    classroom, full = (
        Classroom(tmp_path, solution),
        sum(get_automatic_points(solution).values()),
    )
    # Rounding leaves whole-number coordinates right, and so earns a part of the points.
    partly = prepend_code(
        "nearest", "X = np.round(X)", create_answered_notebook(solution)
    )
    for student, notebook in (
        ("a", create_answered_notebook(solution)),
        ("b", create_blank_notebook(solution)),
        ("c", partly),
    ):
        write_files(
            tmp_path, {classroom.get_student_path("submitted", student): notebook}
        )
    classroom.run_nbgrader("autograde", HW)
    classroom.run_nbgrader("generate_feedback", HW)
    with classroom.open_gradebook() as gradebook:
        a, b, c = (gradebook.find_submission(HW, student).score for student in "abc")
        nearest = gradebook.find_grade("nearest", HW, HW, "c").score
    assert (a, b) == (full, 0)
    assert 0 < nearest < NEAREST and c == pytest.approx(full - NEAREST + nearest)
    assert "Reread section" in classroom.read_feedback("c")
    assert "Reread section" not in classroom.read_feedback("a")


@pytest.mark.parametrize("name", HOMEWORKS)
def test_a_solution_earns_every_point_and_a_blank_none(tmp_path, confinement, name):
    solution = read_solution(name)
    classroom = Classroom(tmp_path, solution, homework=name)
    for path in (REPOSITORY / "solutions" / name).glob("*.*"):
        write_files(tmp_path / "solutions" / name, {path.name: path.read_bytes()})
    classroom.grade(
        classroom.write_download(
            {
                "a.ipynb": create_answered_notebook(solution),
                "b.ipynb": create_blank_notebook(solution),
            }
        )
    )
    a, b = classroom.read_rows().values()
    points = get_automatic_points(solution)
    assert {exercise: float(a[exercise]) for exercise in points} == points
    assert (a["max_score"], b["score"]) == ("100", "0")
    assert "An error came up" not in classroom.read_feedback("a")
    assert '"output_type": "error"' not in classroom.get_student_path(
        "autograded", "a"
    ).read_text("utf-8")


@pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")
def test_a_homework_of_two_notebooks(classroom):
    write_files(
        classroom.root / "solutions" / HW, {"more.ipynb": create_short_homework()}
    )
    work = {
        f"{HW}.ipynb": create_answered_notebook(),
        "more.ipynb": prepend_code("spread", "return -1"),
    }
    write_files(classroom.get_student_path("submitted", "a").parent, work)
    config = Course.find(classroom.root).config
    Autograde(CourseDirectory(config=config, assignment_id=HW), config=config).start()
    with classroom.open_gradebook() as gradebook:
        scores = {
            each.name: each.score
            for each in gradebook.find_submission(HW, "a").notebooks
        }
    assert scores == {HW: sum(FULL), "more": NEAREST}
    assert "several notebooks" in classroom.grade(fails=True)


@pytest.mark.filterwarnings(
    "ignore::sqlalchemy.exc.SAWarning", "ignore::DeprecationWarning"
)
def test_the_exchange_from_release_to_feedback(classroom, tmp_path, monkeypatch):
    config = Course.find(classroom.root).config
    config.Exchange.root, config.Exchange.cache = (str(tmp_path / n) for n in "ec")
    (tmp_path / "e").mkdir()
    (tmp_path / "e").chmod(0o777)
    monkeypatch.chdir(classroom.root)
    api = NbGraderAPI(CourseDirectory(config=config), config=config)

    def call_api(action, *arguments):
        result = getattr(api, action)(HW, *arguments)
        assert result["success"], result["error"] + result["log"]

    def run_as_student(command):
        directory = CourseDirectory(config=config, assignment_id=HW)
        command(
            coursedir=directory, authenticator=api.authenticator, config=config
        ).start()

    call_api("generate_assignment")
    call_api("release_assignment")
    home = write_files(
        tmp_path / "home", {f"{HW}/{HW}.ipynb": create_answered_notebook()}
    )
    config.Exchange.assignment_dir = str(home)
    run_as_student(ExchangeSubmit)
    call_api("collect")
    (student,) = api.get_submitted_students(HW)
    call_api("autograde", student)
    by_hand = classroom.write_download({"0-by-hand.ipynb": create_answered_notebook()})
    assert "2 submissions, 1 to grade" in classroom.grade(by_hand)
    assert classroom.read_scores(student) == FULL
    call_api("release_feedback")
    run_as_student(ExchangeFetchFeedback)
    (fetched,) = home.glob(f"{HW}/feedback/*/{HW}.html")
    assert fetched.read_text("utf-8") == classroom.read_feedback(student)


def test_new_gradebook_has_the_schema_version_of_nbgrader(classroom):
    with Course.find(classroom.root).open_gradebook() as gradebook:
        version = gradebook.db.scalar(text("SELECT version_num FROM alembic_version"))
    assert version == get_alembic_version()
