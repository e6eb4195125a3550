"""The course as installed: a wheel, a new environment, and a directory outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import time
import venv
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener
from zipfile import ZipFile

import pytest

from tests.notebooks.running import LESSONS, ROOT

pytestmark = pytest.mark.install

HOMEWORK = "hw01_kmeans/hw01_kmeans.ipynb"
open_url = build_opener(ProxyHandler({})).open


class Learner:
    """Runs the new environment's programs in a home of their own."""

    def __init__(self, home):
        self.home, self.course = home, home / "course"
        self.bin = home / "env" / ("Scripts" if os.name == "nt" else "bin")
        self.env = os.environ | {
            "PATH": f"{self.bin}{os.pathsep}{os.environ['PATH']}",
            "PYTHONPATH": "",
            "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
            "JUPYTER_CONFIG_DIR": str(home / "config"),
        }

    def run(self, program, *arguments):
        return subprocess.run(
            [self.bin / program, *arguments],
            cwd=self.home,
            env=self.env,
            capture_output=True,
            encoding="utf-8",
        )

    def start_server(self):
        """`tutorlib start`, and its server's address and token once it listens."""
        command = [self.bin / "tutorlib", "start", "course", "--no-browser", "--port=0"]
        process = subprocess.Popen(command, cwd=self.home, env=self.env)
        while process.poll() is None:
            for path in self.home.glob("runtime/jpserver-*.json"):
                time.sleep(0.5)  # it is still being written
                return process, json.loads(path.read_bytes())
            time.sleep(0.2)
        raise AssertionError("JupyterLab did not start.")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    directory = tmp_path_factory.mktemp("wheel")
    build = [
        sys.executable,
        "-m",
        "pip",
        "wheel",
        "-q",
        "--no-deps",
        "-w",
        directory,
        ROOT,
    ]
    subprocess.run(build, check=True)
    return next(directory.glob("*.whl"))


@pytest.fixture(scope="module")
def learner(wheel, tmp_path_factory):
    learner = Learner(tmp_path_factory.mktemp("home"))
    venv.create(learner.home / "env", with_pip=True)
    installed = learner.run("python", "-m", "pip", "install", "--no-compile", wheel)
    assert installed.returncode == 0, installed.stderr
    process, learner.server = learner.start_server()
    yield learner
    process.terminate()
    process.wait(60)


def test_the_wheel_holds_the_lessons_and_exercises_but_no_solution(wheel):
    with ZipFile(wheel) as archive:
        notebooks = [name for name in archive.namelist() if name.endswith(".ipynb")]
        assert len(notebooks) == 2 * len(LESSONS)
        content = "checks/hw01_kmeans/nearest.py", "questions/01_kmeans.toml"
        content += ("translations/zh_CN/checks/hw01_kmeans.po",)
        assert {f"tutorlib/_course/{name}" for name in content} < set(
            archive.namelist()
        )
        assert not any(b"BEGIN SOLUTION" in archive.read(name) for name in notebooks)


def test_start_opens_the_first_lesson_behind_a_token(learner):
    url, token = learner.server["url"], learner.server["token"]
    with pytest.raises(HTTPError, match="403"):
        open_url(f"{url}api/contents")
    with open_url(f"{url}api/contents?token={token}") as reply:
        names = {entry["name"] for entry in json.load(reply)["content"]}
    assert names == {"notebooks", "exercises"}
    with open_url(f"{url}?token={token}") as reply:
        assert f"/lab/tree/notebooks/{LESSONS[0]}.ipynb" in reply.url


def test_a_lesson_runs(learner):
    result = learner.run("jupyter", "execute", "course/notebooks/01_kmeans.ipynb")
    assert result.returncode == 0, result.stderr


def test_a_blank_homework_fails_its_check_and_a_solved_one_passes(learner):
    path = learner.course / "exercises" / HOMEWORK
    blank = learner.run("tutorlib", "check", path)
    assert blank.returncode == 1 and "nearest" in blank.stdout and not blank.stderr
    shutil.copy(ROOT / "solutions" / HOMEWORK, path)
    solved = learner.run("tutorlib", "check", path)
    assert solved.returncode == 0, solved.stdout + solved.stderr
