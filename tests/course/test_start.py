import json
import os
import shutil
from pathlib import Path

import nbformat
import pytest

from tests.course.factories import make_lesson, run_command, write_files
from tutorlib.course import start
from tutorlib.course.files import read_notebook
from tutorlib.course.material import read_course
from tutorlib.course.workspace import RECORD, Workspace


def test_start_installs_lessons_and_exercises_only(launches, tmp_path):
    run_command(tmp_path, "start", "--no-browser")
    directory = tmp_path / "clustering-course"
    assert launches == [(directory, "en", ["--no-browser"])]
    assert {path.name for path in directory.iterdir()} == {
        "notebooks",
        "exercises",
        RECORD,
    }


def test_a_directory_keeps_its_language(launches, tmp_path):
    run_command(tmp_path, "start", "mine", "--lang", "zh_CN")
    assert len(run_command(tmp_path / "mine", "start").splitlines()) == 1
    assert launches[-1] == (tmp_path / "mine", "zh_CN", [])


def test_start_merges_a_newer_version(launches, tmp_path):
    name, old = "notebooks/03_canopy.ipynb", make_lesson("# Old", "x = 1")
    Workspace(tmp_path, print).install_files({name: nbformat.writes(old).encode()})
    old.cells[1].source = "x = 'mine'"
    write_files(tmp_path, {name: old})
    assert f"Updated {name}" in run_command(tmp_path, "start", ".")
    sources = [cell.source for cell in read_notebook(tmp_path / name).cells]
    assert sources[0] == "x = 'mine'" and "# Old" not in sources and len(sources) > 20


def test_a_file_in_place_of_the_directory_is_an_error(launches, tmp_path):
    (tmp_path / "taken").touch()
    assert "taken is a file" in run_command(tmp_path, "start", "taken", exit_code=1)
    assert not launches


@pytest.mark.parametrize(
    ("line", "directory", "options"),
    [
        ("work --port 9999", Path("work"), "--port 9999"),
        ("--port 9999", None, "--port 9999"),
        ("--no-browser work", Path("work"), "--no-browser"),
        ("--port=9999 work -y", Path("work"), "--port=9999 -y"),
    ],
)
def test_options_reach_jupyterlab(line, directory, options):
    assert start.split_arguments(line.split()) == (directory, options.split())


def test_checkpoints_and_saved_tables_are_not_part_of_the_course(tmp_path):
    names = ("a.png", ".ipynb_checkpoints/a.ipynb", "results/mine.csv")
    write_files(tmp_path / "notebooks", dict.fromkeys(names, ""))
    assert list(read_course(tmp_path)) == ["notebooks/a.png"]


def test_jupyterlab_gets_the_language_and_finds_the_command(tmp_path, monkeypatch):
    settings = {}

    def launch_instance(options):
        config = Path(os.environ["JUPYTER_CONFIG_PATH"])
        settings.update(json.loads(next(config.rglob("*.json")).read_bytes()))
        settings["command"] = shutil.which("tutorlib")

    for variable in "PATH", "JUPYTER_CONFIG_PATH", "JUPYTER_PATH":
        monkeypatch.setenv(variable, "")
    monkeypatch.setattr(start.LabApp, "launch_instance", launch_instance)
    start.launch_jupyterlab(tmp_path, "zh_CN", [])
    assert settings["@jupyterlab/translation-extension:plugin"] == {"locale": "zh_CN"}
    assert settings["command"]
