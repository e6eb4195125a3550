"""A handout contains what was chosen, and nothing else."""

import shutil
from zipfile import ZipFile

import pytest
from nbformat import v4

from tests.course.factories import (
    ESSAY,
    REPOSITORY,
    SOLUTION_LINE,
    build_handout,
    get_cell,
    make_lesson,
    make_solution,
    read_bundle,
    run_command,
    unzip_handout,
    write_files,
)
from tutorlib.course.files import read_notebook
from tutorlib.course.generate import generate_exercises
from tutorlib.errors import UserError

FIRST = "solutions/hw00_first/hw00_first.ipynb"
SECRET = "5eed" * 8


def read_all_bytes(path):
    with ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def test_no_solution_stray_file_or_trial_answer_is_packed(course):
    solution, lesson = make_solution(), make_lesson("print(1)")
    get_cell(solution, "essay").attachments = {"a.png": {"image/png": SECRET}}
    solution.metadata.widgets = {"state": SECRET}
    lesson.cells[0].outputs = [v4.new_output("stream", text=SECRET)]
    stray = [
        *(
            "solutions/hw00_first/solution.html",
            f"{FIRST}~",
            "notebooks/solution.ipynb.bak",
        ),
        *(
            "solutions/hw00_first/answers.csv",
            "notebooks/results/a.csv",
            "notebooks/a.seed",
        ),
        *("grading.seed", "grades/x.csv", "exercises/hw00_first/hw00_first.ipynb"),
    ]
    write_files(course, dict.fromkeys(stray, SECRET))
    write_files(course, {FIRST: solution, "notebooks/01_next.ipynb": lesson})
    write_files(course, {"solutions/hw00_first/hw00_first-Copy1.ipynb": solution})
    lines = []
    content = read_all_bytes(build_handout(course, echo=lines.append))
    assert not [
        text for text in (SECRET, SOLUTION_LINE, ESSAY) if text.encode() in content
    ]
    assert "Left out: solutions/hw00_first/solution.html" in lines
    assert "Included: exercises/hw00_first/hw00_first.ipynb" in lines


def test_data_files_reach_students_unless_only_hidden_tests_use_them(course):
    test = "import helpers\n### BEGIN HIDDEN TESTS\nopen('expected.csv')\n### END HIDDEN TESTS"
    names = ["points.csv", "helpers.py", "map.png", "expected.csv", "scratch.py"]
    write_files(course / "solutions/hw00_first", dict.fromkeys(names, "x"))
    lesson = make_lesson(
        "open('../data/mine.csv'); open('../grades/a.csv'); print('..', '/')"
    )
    files = {"data/mine.csv": "x", "data/other.csv": "x", "grades/a.csv": "x"}
    files |= {
        FIRST: make_solution("![](map.png)", test),
        "notebooks/01_next.ipynb": lesson,
    }
    write_files(course, files)
    packed = [
        n
        for n in read_bundle(build_handout(course))
        if not n.endswith((".ipynb", ".po", ".toml"))
    ]
    expected = [f"exercises/hw00_first/{name}" for name in names[:3]]
    assert sorted(packed) == sorted([*expected, "data/mine.csv", "handout.json"])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("notebooks/demo.ipynb", make_solution(), "demo.ipynb holds a solution"),
        ("notebooks/table.csv", SECRET, "table.csv holds the seed"),
    ],
    ids=["solution", "seed"],
)
def test_a_secret_among_the_lessons_stops_the_handout(course, name, content, cause):
    write_files(course, {name: content, "grading.seed": SECRET})
    with pytest.raises(UserError, match=cause):
        build_handout(course)
    assert not list(course.parent.glob("*.zip"))


def test_only_the_chosen_homework_brings_its_checks_and_catalogs(course):
    shutil.rmtree(course / "solutions")
    for name in "hw01_kmeans", "hw02_choosing_k":
        shutil.copytree(REPOSITORY / "solutions" / name, course / "solutions" / name)
    path = build_handout(course, "hw01")
    names = set(read_bundle(path))
    assert {
        "checks/hw01_kmeans/nearest.py",
        "translations/zh_CN/checks/hw01_kmeans.po",
    } < names
    assert "translations/zh_CN/hw01_kmeans.po" in names
    assert not [name for name in names if "hw" in name and "hw01" not in name]
    assert b"hw02.how_many" not in read_all_bytes(path)


def test_an_exam_is_packed_only_if_named_and_never_with_its_checks(course):
    test = '### BEGIN HIDDEN TESTS\ncheck("exam.spread", spread)\n### END HIDDEN TESTS'
    write_files(course, {"solutions/exam/exam.ipynb": make_solution(test=test)})
    write_files(course, {"checks/exam/spread.py": SECRET})
    assert not [name for name in read_bundle(build_handout(course)) if "exam" in name]
    names = [
        name for name in read_bundle(build_handout(course, "exam")) if "exam" in name
    ]
    assert names == ["exercises/exam/exam.ipynb"]


def test_printed_exams_stay_out_even_if_a_lesson_links_to_them(course):
    files = {"notebooks/01_next.ipynb": make_lesson("# [A](papers) [B](papers/1.html)")}
    write_files(
        course,
        files | {"notebooks/papers/1.html": "", "notebooks/papers/.tutorlib-exam": ""},
    )
    assert not [name for name in read_bundle(build_handout(course)) if "papers" in name]


def test_through_omits_later_chapters_and_marks_links_to_them(course, launches):
    write_files(course, {"notebooks/01_next.ipynb": make_lesson("open('later.csv')")})
    write_files(course, {"notebooks/later.csv": "x"})
    path = build_handout(course, through=0, language="zh_CN")
    assert not [name for name in read_bundle(path) if "01_" in name or "later" in name]
    student = unzip_handout(path)
    run_command(student, "start")
    assert launches == [(student, "zh_CN", [])]
    lesson = read_notebook(student / "notebooks/00_similarity.ipynb")
    assert get_cell(lesson, "cell-0").source.endswith("Next（尚未发布）")
    run_command(student, "update", build_handout(course, through=1))
    lesson = read_notebook(student / "notebooks/00_similarity.ipynb")
    assert get_cell(lesson, "cell-0").source.endswith("[Next](01_next.ipynb)")


def test_regenerating_exercises_deletes_no_work(course):
    write_files(course, {"exercises/hw00_first/mine.ipynb": "mine"})
    generate_exercises(course, [])
    generate_exercises(course, ["hw00"])
    assert (course / "exercises/hw00_first/mine.ipynb").read_text("utf-8") == "mine"
    name = "exercises/hw00_first/hw00_first.ipynb"
    answered = read_notebook(course / name)
    get_cell(answered, "spread-answer").source = "spread = len"
    write_files(course, {name: answered})
    with pytest.raises(UserError, match="has an answer.*'spread-answer'"):
        generate_exercises(course, [])
    assert read_notebook(course / name) == answered


def test_class_records_beside_a_notebook_are_left_out(course):
    names = "roster.csv", "class_list.csv", "成绩.csv", "exam_key.csv", "expected.npy"
    private = dict.fromkeys(names, "1,2") | {
        "export.csv": "Student,ID,SIS User ID,HW1\nA,1,11,90",
        "2027.csv": "一班,\n学号,姓名\n01,学生甲".encode("gbk"),
    }
    public = {"monkeys.csv": "id,name,mass\n1,a,2", "markets.npy": b"\0"}
    write_files(course / "notebooks", private | public)
    lines = []
    bundle = read_bundle(build_handout(course, echo=lines.append))
    assert {n for n in private | public if f"notebooks/{n}" in bundle} == set(public)
    assert {f"Left out: notebooks/{name}" for name in private} < set(lines)
    assert lines[-1].endswith(": notebooks/markets.npy, notebooks/monkeys.csv")


def test_naming_a_directory_does_not_publish_its_private_files(course):
    test = "### BEGIN HIDDEN TESTS\nopen('../../data/b.csv')\n### END HIDDEN TESTS"
    statement = "Use `../../data/`, and `../../data/scores.csv`."
    names = "a.csv", "b.csv", "answers.csv", "scores.csv"
    write_files(course / "data", dict.fromkeys(names, "x"))
    write_files(course, {FIRST: make_solution(statement, test)})
    lines = []
    bundle = read_bundle(build_handout(course, echo=lines.append))
    assert [n for n in names if f"data/{n}" in bundle] == ["a.csv", "scores.csv"]
    assert {"Left out: data/b.csv", "Left out: data/answers.csv"} < set(lines)


def test_only_called_checks_and_their_dependencies_are_packed(course):
    test = (
        'check("exam.visible", spread)\n'
        '### BEGIN HIDDEN TESTS\ncheck("exam.hidden", spread)\n### END HIDDEN TESTS'
    )
    public = {
        "visible.py": "from ._shared import load\nlazy from . import _plots",
        "_shared.py": "from .earlier import judge\nopen('inputs.csv')",
        **dict.fromkeys(["_plots.py", "earlier.py", "inputs.csv"], ""),
    }
    private = {"hidden.py": "from . import _shared, _oracle\nopen('outputs.csv')"}
    private |= dict.fromkeys(["_oracle.py", "outputs.csv", "draft.py"], "")
    write_files(course, {"solutions/exam/exam.ipynb": make_solution(test=test)})
    write_files(course / "checks/exam", public | private)
    bundle = read_bundle(build_handout(course, "exam"))
    assert {n for n in public | private if f"checks/exam/{n}" in bundle} == set(public)
