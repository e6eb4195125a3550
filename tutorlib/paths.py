"""Locate course content: lessons, homework, checks and translations."""

from pathlib import Path

PACKAGE_DIRECTORY = Path(__file__).parent
BUNDLE_DIRECTORY = PACKAGE_DIRECTORY / "_course"  # exists in a wheel and in a handout

_course_root: Path | None = None


def get_installed_course() -> Path:
    """Return the course inside the package or, for an editable install, the checkout."""
    return BUNDLE_DIRECTORY if BUNDLE_DIRECTORY.is_dir() else PACKAGE_DIRECTORY.parent


def set_course_root(root: Path | None) -> None:
    """Read content from `root`, whatever the working directory; None restores the default.

    The grader calls this, so that no file of a submission is ever loaded as a check.
    """
    global _course_root
    _course_root = root.resolve() if root else None


def list_course_roots() -> list[Path]:
    """Return the directories to search for content: the current course, then the installed.

    The current course is the working directory, or the parent or grandparent of it,
    that contains `solutions/` or `exercises/`.
    """
    if _course_root:
        return [_course_root, get_installed_course()]
    current = Path.cwd()
    for directory in current, *current.parents[:2]:
        if (directory / "solutions").is_dir() or (directory / "exercises").is_dir():
            return [directory, get_installed_course()]
    return [get_installed_course()]


def find_content(relative_path: str) -> Path | None:
    """Return `relative_path` in the first course root that has it, or None."""
    candidates = (root / relative_path for root in list_course_roots())
    return next((path for path in candidates if path.exists()), None)
