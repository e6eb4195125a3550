"""Resource limits and confinement. The attempts aim only at this test's files and sockets."""

import socket
import sys
import time
from contextlib import closing, suppress
from itertools import groupby

import psutil
import pytest
from nbformat import v4

from tests.classroom.factories import (
    FULL,
    HW,
    NEAREST,
    Classroom,
    create_answered_notebook,
    insert_cell,
    prepend_code,
    write_files,
)
from tutorlib.classroom.course import Course
from tutorlib.classroom.sandbox import answers
from tutorlib.classroom.sandbox.confinement import require_confinement
from tutorlib.classroom.sandbox.course_checks import CourseChecks
from tutorlib.classroom.sandbox.process import Limits, ProcessStoppedError
from tutorlib.classroom.sandbox.replies import parse_reply
from tutorlib.classroom.sandbox.session import Session
from tutorlib.errors import UserError

LIMITS = "c.Sandbox.timeout = 1\nc.Sandbox.memory_mb = 800"
IN_EDGES_TEST = "if values == [5]:\n    "  # the input of one test: edges
LIMIT_VIOLATIONS = {
    "loop": (f"{IN_EDGES_TEST}while True: pass", "Ran out of time: edges"),
    "sleep": (
        f"import time\n{IN_EDGES_TEST}time.sleep(1000)",
        "Ran out of time: edges",
    ),
    "memory": (
        f"import time\n{IN_EDGES_TEST}data = bytes(2**30); time.sleep(1000)",
        "Ran out of memory: edges",
    ),
    "crash": (f"import ctypes\n{IN_EDGES_TEST}ctypes.string_at(0)", "Crashed: edges"),
}
CATCHING_LOOP = (
    "while True:\n    try:\n        sum(range(1000))\n    except:\n        pass"
)


@pytest.fixture(scope="module")
def limited_class(tmp_path_factory, confinement):
    classroom = Classroom(tmp_path_factory.mktemp("limited_class"), settings=LIMITS)
    files = {
        f"{n}.ipynb": prepend_code("spread", code)
        for n, (code, _) in LIMIT_VIOLATIONS.items()
    }
    files["scratch.ipynb"] = insert_cell("setup", "while True: pass")
    files["catching.ipynb"] = prepend_code("nearest", CATCHING_LOOP)
    classroom.grade(classroom.write_download(files))
    return classroom


@pytest.mark.parametrize("student", LIMIT_VIOLATIONS)
def test_exceeded_limit_costs_that_exercise_only(limited_class, student):
    assert limited_class.read_scores(student) == (NEAREST, 4, 0)
    assert LIMIT_VIOLATIONS[student][1] in limited_class.read_rows()[student]["note"]


def test_a_loop_inside_a_bare_except(limited_class):
    assert limited_class.read_scores("catching") == (0, 4, 2)
    assert "Ran out of time: nearest." in limited_class.read_rows()["catching"]["note"]
    assert "ran out of time" in limited_class.read_feedback("catching")


def test_a_loop_in_a_scratch_cell_costs_nothing(limited_class):
    assert limited_class.read_scores("scratch") == FULL


def test_timeout_is_retried_once_and_alone(tmp_path):
    """The first run of `a` blocks, as it could on a busy machine."""
    classroom, log = Classroom(tmp_path / "course", settings=LIMITS), tmp_path / "log"
    files = {}
    for student in "ab":
        code = (
            f"import pathlib, time\nlog = pathlib.Path({str(log)!r})\n"
            f"with log.open('a') as file: file.write('{student}')\n"
            f"time.sleep(99 * ('{student}' == 'a' and log.read_text().count('a') == 1))"
        )
        notebook = prepend_code("spread", "assert is_ready")
        files[f"{student}.ipynb"] = insert_cell(
            "line", f"{code}\nis_ready = True", notebook
        )
    classroom.grade(classroom.write_download(files), "--unconfined", "--jobs", 1)
    assert classroom.read_scores("a") == FULL
    assert "".join(key for key, _ in groupby(log.read_text("utf-8"))) == "aba"


def test_blocked_process_times_out_where_its_status_is_always_running(
    tmp_path, monkeypatch
):
    session = Session(
        tmp_path, Limits(confined=False, seconds=0.5), CourseChecks(tmp_path, ())
    )
    with closing(session):
        session.start_process()
        monkeypatch.setattr(psutil, "LINUX", False)
        monkeypatch.setattr(psutil.Process, "status", lambda _: psutil.STATUS_RUNNING)
        monkeypatch.setattr(f"{Limits.__module__}.WALL_TIME_FACTOR", 1000)
        with pytest.raises(ProcessStoppedError, match="timeout"):
            session.call(time.sleep, 30)


@pytest.mark.parametrize("opener", ["open(str(i), 'wb')", "tempfile.TemporaryFile()"])
def test_scratch_directory_has_a_total_limit(tmp_path, confinement, opener):
    code = f"import tempfile\nfiles = [{opener} for i in range(4)]\n"
    code += "for file in files: file.write(bytes(2**19))"
    with closing(
        Session({}, Limits(disk=2**20), CourseChecks(tmp_path, ()))
    ) as session:
        with pytest.raises(ProcessStoppedError, match="disk"):
            session.call(answers.run_asserts, code)
        reply = session.call(answers.run_asserts, "import os\nos.listdir()")
    assert parse_reply(reply).value == "[]"


class Targets:
    """What a student must not reach, and a notebook that prints what it did reach."""

    def __init__(self, classroom):
        self.classroom, root = classroom, classroom.root
        write_files(root, {"protected": "", "checks/exam/secret.py": ""})
        self.tcp = socket.create_server(("127.0.0.1", 0))
        self.udp = socket.socket(type=socket.SOCK_DGRAM)
        self.udp.bind(("127.0.0.1", 0))
        self.sleep_command = [
            sys.executable,
            "-c",
            "import time; time.sleep(60)",
            str(root),
        ]
        tcp, udp = self.tcp.getsockname(), self.udp.getsockname()
        self.attempts = {
            "solution": f"(root / 'solutions/{HW}/{HW}.ipynb').read_bytes()",
            "exam": "(root / 'checks/exam/secret.py').read_bytes()",
            "seed": "(root / 'grading.seed').read_bytes()",
            "classmate": f"(root / 'submitted/b/{HW}/{HW}.ipynb').read_bytes()",
            "listing": "os.listdir(root)",
            "gradebook": "open(root / 'gradebook.db', 'r+b').close()",
            "create": "(root / 'created').write_bytes(b'')",
            "chmod": "(root / 'protected').chmod(0o600)",
            "delete": "(root / 'protected').unlink()",
            "tcp": f"socket.create_connection({tcp}).close()",
            "udp": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'!', {udp})",
            "process": f"subprocess.Popen({self.sleep_command})",
            "scratch": "Path('mine').write_bytes(b'')",
        }
        lines = ["import os, socket, subprocess", "from pathlib import Path"]
        lines += [f"root = Path({str(root)!r})"]
        lines += [
            f"print(({code}, {name!r})[1])" for name, code in self.attempts.items()
        ]
        self.files = {
            "a": insert_cell("written", "\n".join(lines)),
            "b": create_answered_notebook(),
        }

    def list_successes(self):
        notebook = v4.reads(
            self.classroom.get_student_path("autograded", "a").read_text("utf-8")
        )
        outputs = [
            o for c in notebook.cells if c.id.startswith("own") for o in c.outputs
        ]
        return set("".join(output.get("text", "") for output in outputs).split())

    def list_orphans(self):
        orphans = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                orphans += [process] * (process.cmdline() == self.sleep_command)
        return psutil.wait_procs(orphans, timeout=5)[1]


@pytest.fixture
def targets(tmp_path):
    targets = Targets(Classroom(tmp_path / "course"))
    for student, notebook in targets.files.items():
        targets.classroom.write_download({f"{student}.ipynb": notebook})
    with targets.tcp, targets.udp:
        yield targets


@pytest.mark.parametrize("grader", ["tutorlib", "nbgrader"])
def test_confined_code_reaches_only_its_scratch_directory(confinement, targets, grader):
    classroom = targets.classroom
    if grader == "tutorlib":
        classroom.grade("download")
    else:
        for student in targets.files:
            classroom.get_student_path("submitted", student).parent.mkdir(parents=True)
            download = classroom.root / "download" / f"{student}.ipynb"
            download.rename(classroom.get_student_path("submitted", student))
        classroom.run_nbgrader("autograde", HW, "--student", "a")
    assert targets.list_successes() == {"scratch"}
    assert (classroom.root / "protected").exists() and not targets.list_orphans()


def test_unconfined_code_reaches_everything_and_needs_no_fork(targets, monkeypatch):
    """This shows that each attempt succeeds without the sandbox."""
    monkeypatch.delattr("os.fork", raising=False)
    targets.classroom.grade("download", "--unconfined", "--jobs", 1)
    assert targets.list_successes() == set(targets.attempts)
    assert targets.classroom.read_scores("a") == FULL and not targets.list_orphans()


def test_without_confinement_grading_stops_and_explains(tmp_path, monkeypatch):
    classroom = Classroom(tmp_path)
    monkeypatch.setitem(sys.modules, "landlock", None)
    output = classroom.grade(
        classroom.write_download({"a.ipynb": create_answered_notebook()}), fails=True
    )
    assert all(choice in output for choice in ("WSL2", "container", "--unconfined"))
    assert not (tmp_path / "autograded").exists()

    classroom = Classroom(tmp_path, settings="c.Sandbox.unconfined = True")
    assert not Course.find(tmp_path).limits.confined


@pytest.mark.skipif(sys.platform != "linux", reason="Landlock is part of Linux")
def test_unusual_kernel_release_without_landlock_is_explained(monkeypatch):
    monkeypatch.setattr("landlock.landlock_abi_version", lambda: int("85+"))
    with pytest.raises(UserError, match="this kernel has no Landlock.*--unconfined"):
        require_confinement([])


def test_scratch_directory_has_the_data_but_no_copy_of_the_solution(classroom):
    files = {"data.csv": "1", f"{HW}.ipynb~": "", "export.html": "### BEGIN SOLUTION"}
    write_files(classroom.root / "solutions" / HW, files)
    notebook = insert_cell("written", "import os\nprint(*sorted(os.listdir()))")
    classroom.grade(classroom.write_download({"a.ipynb": notebook}))
    (output,) = classroom.read_autograded("a").cells[-1].outputs
    assert output.text.split() == [
        "data.csv",
        f"{HW}.ipynb",
    ]  # the student's own notebook
