"""Load the nbgrader settings of an instructor's course, and resolve homework names."""

import logging
from contextlib import chdir
from pathlib import Path

from nbgrader.apps import NbGrader
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from ..errors import UserError

CONFIG_FILE = "nbgrader_config.py"
SEED_FILE = "grading.seed"

NULL_LOGGER = logging.getLogger(__name__)
NULL_LOGGER.addHandler(logging.NullHandler())
NULL_LOGGER.propagate = False


def find_config_directory(start: Path) -> Path | None:
    """Return `start`, or its nearest parent, that contains nbgrader_config.py."""
    directories = [start.resolve(), *start.resolve().parents]
    return next((each for each in directories if (each / CONFIG_FILE).is_file()), None)


def load_config(start: Path) -> Config:
    """Return the settings of the course at or above `start`, with its root resolved."""
    root = find_config_directory(start)
    if root is None:
        raise UserError(
            f"There is no {CONFIG_FILE} in {start} or above it. Run this in the "
            "instructor's copy of the course, which has solutions/."
        )
    with chdir(root):
        app = NbGrader(log=NULL_LOGGER, raise_config_file_errors=True)
        try:
            app.load_config_file()
        except Exception as cause:
            raise UserError(f"{root / CONFIG_FILE} has an error: {cause}") from None
        app.config.CourseDirectory.root = CourseDirectory(config=app.config).root
    return app.config


def get_source_directory(config: Config) -> Path:
    """Return the directory of the solutions."""
    course = CourseDirectory(config=config)
    return Path(course.root, course.source_directory)


def list_assignments(config: Config) -> list[str]:
    """Return the name of every directory of solutions that contains a notebook."""
    notebooks = get_source_directory(config).glob("[!.]*/*.ipynb")
    return sorted({path.parent.name for path in notebooks})


def resolve_assignment(config: Config, name: str) -> str:
    """Return the full name for `name`: a full name, a prefix such as "hw01", or a path."""
    name, names = Path(name).name.removesuffix(".ipynb"), list_assignments(config)
    matches = [each for each in names if name == each.partition("_")[0]]
    if name in names or len(matches) == 1:
        return name if name in names else matches[0]
    raise UserError(
        f"There is no homework {name!r} in {get_source_directory(config)}. "
        f"Choose from: {', '.join(names)}."
    )
