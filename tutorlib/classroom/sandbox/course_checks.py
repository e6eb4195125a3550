"""The checks of one homework, which every grading process loads from the same course."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ...checks.loader import PACKAGE, find_homework_directory, load_exercise
from ...paths import list_course_roots, set_course_root

_loaded: CourseChecks | None = None


@dataclass(frozen=True)
class CourseChecks:
    """The exercises `exercise_ids` of the course at `root`; `digest` covers their files."""

    root: Path
    exercise_ids: tuple[str, ...]
    digest: str = ""

    def load(self) -> None:
        """Set the course root and import the checks, again if `digest` has changed."""
        global _loaded
        set_course_root(self.root)
        if self != _loaded:
            for name in [n for n in sys.modules if n.partition(".")[0] == PACKAGE]:
                del sys.modules[name]
            for exercise_id in self.exercise_ids:
                load_exercise(exercise_id)
            _loaded = self

    def list_directories(self) -> list[Path]:
        """Return the directories that contain the checks. The course root must be set."""
        prefixes = {each.partition(".")[0] for each in self.exercise_ids}
        return sorted(map(find_homework_directory, prefixes))

    def list_catalogs(self) -> list[Path]:
        """Return the translations of the checks. The course root must be set."""
        return [
            path
            for root in list_course_roots()
            for directory in self.list_directories()
            for path in root.glob(f"translations/*/checks/{directory.name}.po")
        ]


@contextmanager
def use_course_root(root: Path) -> Iterator[None]:
    """Load checks and catalogs from `root` for the duration of a `with` block."""
    set_course_root(root)
    try:
        yield
    finally:
        set_course_root(None)
