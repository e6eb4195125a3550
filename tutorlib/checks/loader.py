"""Load exercises from the course: "hw01.nearest" is `checks/hw01_kmeans/nearest.py`."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path

from ..errors import UserError
from ..i18n import _, add_domain
from ..paths import list_course_roots
from .exercise import Exercise

PACKAGE = "tutorlib_checks"  # the parent module of every homework's checks


def list_check_directories() -> list[Path]:
    """Return the `checks/` directory of each course root, in search order."""
    return [root / "checks" for root in list_course_roots()]


def list_homeworks() -> list[str]:
    """Return the name of every homework that has checks, such as "hw01_kmeans"."""
    paths = (p for root in list_check_directories() for p in root.glob("[!._]*/*.py"))
    return sorted({path.parent.name for path in paths})


def find_homework_directory(homework: str) -> Path:
    """Return the directory of the checks of `homework`: "hw01_kmeans", or "hw01"."""
    for root in list_check_directories():
        matches = [
            directory
            for directory in sorted(root.glob("[!._]*/"))
            if homework in (directory.name, directory.name.partition("_")[0])
        ]
        if len(matches) > 1:
            message = _("The prefix {name!r} is ambiguous. Rename one of: {names}.")
            raise UserError(
                message.format(name=homework, names=", ".join(map(str, matches)))
            )
        if matches:
            return matches[0]
    raise UserError(
        _("There is no homework {name!r}. Choose from: {names}.").format(
            name=homework, names=", ".join(list_homeworks())
        )
    )


def list_exercise_ids(homework: str) -> list[str]:
    """Return the id for each file of `homework`; `_name.py` files hold shared code."""
    directory = find_homework_directory(homework)
    prefix = directory.name.partition("_")[0]
    return [f"{prefix}.{path.stem}" for path in sorted(directory.glob("[!._]*.py"))]


def list_exercises(homework: str) -> list[Exercise]:
    """Load every exercise of `homework`, in alphabetical order."""
    return [load_exercise(each) for each in list_exercise_ids(homework)]


def load_exercise(exercise_id: str) -> Exercise:
    """Return the `Exercise` that the file for `exercise_id` declares."""
    homework, _dot, name = str(exercise_id).partition(".")
    if exercise_id not in (known := list_exercise_ids(homework)):
        raise UserError(
            _("There is no exercise {name!r}. Choose from: {names}.").format(
                name=exercise_id, names=", ".join(known)
            )
        )
    package = register_package(find_homework_directory(homework))
    module = import_module(f"{package}.{name}")
    for value in vars(module).values():
        if isinstance(value, Exercise) and value.id == exercise_id:
            return value
    raise UserError(
        f"{module.__file__} must assign Exercise({exercise_id!r}, ...) to a variable."
    )


def register_package(directory: Path) -> str:
    """Make `directory` importable as a package, and return that package's name."""
    package, paths = f"{PACKAGE}.{directory.name}", [str(directory)]
    while package in sys.modules and sys.modules[package].__path__ != paths:
        package += "_"  # another course has a homework of the same name
    if package not in sys.modules:
        for name, search_path in (PACKAGE, []), (package, paths):
            sys.modules[name] = module_from_spec(ModuleSpec(name, None))
            sys.modules[name].__path__ = search_path
        add_domain(f"checks/{directory.name}")
    return package
