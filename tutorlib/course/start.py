"""`tutorlib start`: prepare a course directory and open JupyterLab on the first lesson."""

import json
import os
import sysconfig
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from jupyterlab.labapp import LabApp
from jupyterlab_server.translation_utils import get_language_packs

from ..errors import UserError
from ..i18n import ENGLISH, _, use_language
from .material import DEFAULT_DIRECTORY, FIRST_LESSON
from .update import (
    get_directory_language,
    is_course_directory,
    is_source_directory,
    synchronize_course,
)
from .workspace import Workspace

JUPYTER_DATA_DIRECTORY = Path(__file__).parent / "jupyter"  # holds the deck extension


def start_course(
    arguments: list[str], language: str | None, echo: Callable[[str], None]
) -> None:
    """Open the directory in `arguments`, in `language` or else its current language."""
    directory, options = split_arguments(arguments)
    directory = (directory or get_default_directory(language)).expanduser().resolve()
    if directory.is_file():
        raise UserError(f"{directory} is a file. Name a directory for the course.")
    language = language or get_directory_language(directory)
    with use_language(language):
        if not is_source_directory(directory):
            synchronize_course(Workspace(directory, echo), language)
        echo(_("Opening the course in {directory}").format(directory=directory))
    launch_jupyterlab(directory, language, options)


def split_arguments(arguments: list[str]) -> tuple[Path | None, list[str]]:
    """Return the directory, and JupyterLab's options such as `--port 9999`."""
    for index, (previous, argument) in enumerate(zip(["=", *arguments], arguments)):
        is_value = "=" not in previous and previous.lstrip("-") not in LabApp.flags
        if not argument.startswith("-") and not is_value:
            return Path(argument), arguments[:index] + arguments[index + 1 :]
    return None, arguments


def get_default_directory(language: str | None) -> Path:
    """Return the working directory if it is a course that can be shown in `language`."""
    current = Path.cwd()
    is_other_language = language not in (None, get_directory_language(current))
    if is_course_directory(current) and not (
        is_source_directory(current) and is_other_language
    ):
        return current
    return current / DEFAULT_DIRECTORY


def build_default_settings(language: str) -> dict[str, dict[str, object]]:
    """Return JupyterLab's defaults for this run. A user's own settings override them."""
    settings: dict[str, dict[str, object]] = {
        "@jupyterlab/apputils-extension:notification": {"fetchNews": "false"},
        "@jupyterlab/docmanager-extension:plugin": {
            "defaultViewers": {"markdown": "Markdown Preview"}
        },
    }
    if language != ENGLISH and language in get_language_packs()[0]:
        settings["@jupyterlab/translation-extension:plugin"] = {"locale": language}
    return settings


def launch_jupyterlab(directory: Path, language: str, options: list[str]) -> None:
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in options:
        options = [*options, "--allow-root"]  # the usual user in a container
    with TemporaryDirectory() as config, chdir(directory):
        overrides = Path(config, "labconfig", "default_setting_overrides.json")
        overrides.parent.mkdir()
        overrides.write_text(json.dumps(build_default_settings(language)), "utf-8")
        prepend_search_path("JUPYTER_CONFIG_PATH", config)
        prepend_search_path("JUPYTER_PATH", str(JUPYTER_DATA_DIRECTORY))
        prepend_search_path("PATH", sysconfig.get_path("scripts"))  # for Lab's terminal
        LabApp.launch_instance(
            [f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}", *options]
        )


def prepend_search_path(variable: str, directory: str) -> None:
    directories = [directory, os.environ.get(variable, "")]
    os.environ[variable] = os.pathsep.join(filter(None, directories))
