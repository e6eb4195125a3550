"""The course directory: its nbgrader settings, its seed, and its gradebook."""

import json
import secrets
from fnmatch import fnmatchcase
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import (
    Column,
    MetaData,
    NullPool,
    String,
    Table,
    Text,
    create_engine,
    inspect,
    select,
)
from traitlets import Bool, Float, Integer
from traitlets.config import Config, Configurable
lazy from alembic.runtime.migration import MigrationContext
lazy from alembic.script import ScriptDirectory

from ..course.settings import (
    SEED_FILE,
    list_assignments,
    load_config,
    resolve_assignment,
)
from ..errors import UserError
from .sandbox.process import Limits

# nbgrader ignores a table that it does not know. Values are JSON.
NOTE_TABLE = Table(
    "tutorlib_note",
    MetaData(),
    Column("name", String(512), primary_key=True),
    Column("value", Text),
)


class Sandbox(Configurable):
    """The settings for running students' code: `c.Sandbox.timeout` and so on."""

    unconfined = Bool(False, config=True, help="Disable Landlock and seccomp.")
    timeout = Float(Limits.seconds, config=True, help="CPU seconds per statement.")
    memory_mb = Integer(Limits.memory // 2**20, config=True, help="Per student.")


class Course:
    """An instructor's course, as nbgrader's `config` and `coursedir` describe it."""

    def __init__(
        self, config: Config, coursedir: CourseDirectory | None = None
    ) -> None:
        self.config = config
        self.coursedir = coursedir or CourseDirectory(config=config)
        self.root = Path(self.coursedir.root)
        self.seed_file = self.root / SEED_FILE
        self._has_schema = False
        sandbox = Sandbox(config=config)
        self.limits = Limits(
            not sandbox.unconfined, sandbox.timeout, sandbox.memory_mb * 2**20
        )

    @classmethod
    def find(cls, start: Path, unconfined: bool = False) -> Course:
        """Load the course at or above `start`; `unconfined` overrides its setting."""
        config = load_config(start)
        if unconfined:
            config.Sandbox.unconfined = True
        return cls(config)

    def get_directory(self, step: str, student: str, homework: str) -> Path:
        """Return nbgrader's directory for `step`: source, submitted, autograded or feedback."""
        directory = getattr(self.coursedir, f"{step}_directory")
        return Path(self.coursedir.format_path(directory, student, homework))

    def get_result_path(self, homework: str, suffix: str) -> Path:
        """Return the path in grades/ named `homework` + `suffix`, such as "-report.html"."""
        return self.root / "grades" / f"{homework}{suffix}"

    @property
    def excluded_students(self) -> set[str]:
        """The ids in `c.CourseDirectory.student_id_exclude`."""
        return {each.strip() for each in self.coursedir.student_id_exclude.split(",")}

    def list_students(self, homework: str, pattern: str = "*") -> list[str]:
        """Return the ids that match `pattern`, submitted `homework` and are not excluded."""
        parts = self.get_directory("submitted", "*", homework).parts
        id_index = len(parts) - 1 - parts[::-1].index("*")
        paths = Path(*parts[:id_index]).glob(str(Path(*parts[id_index:])))
        ids = {path.parts[id_index] for path in paths if path.is_dir()}
        ids -= self.excluded_students
        return sorted(i for i in ids if i == pattern or fnmatchcase(i, pattern))

    def list_homeworks(self) -> list[str]:
        """Return the name of each source directory that contains a notebook."""
        return list_assignments(self.config)

    def resolve_homework(self, name: str) -> str:
        """Return the homework for `name`: its full name, its prefix ("hw01") or its path."""
        return resolve_assignment(self.config, name)

    def open_gradebook(self) -> Gradebook:
        """Connect to the gradebook, creating it and the table of notes if necessary."""
        if not self._has_schema:
            create_schema(self.coursedir.db_url)
            self._has_schema = True
        return Gradebook(self.coursedir.db_url, self.coursedir.course_id)

    @cached_property
    def seed(self) -> str:
        """The secret seed, created on first use. The gradebook stores its digest."""
        with self.open_gradebook() as gradebook:
            stored_digest = read_note(gradebook, "seed")
            if not stored_digest and not self.seed_file.exists():
                write_private_file(self.seed_file, secrets.token_hex(16))
            data = self.seed_file.read_bytes() if self.seed_file.exists() else b""
            seed = data.decode("utf-8-sig", "replace").strip()
            digest = sha256(f"gradebook {seed}".encode()).hexdigest()
            if stored_digest and stored_digest != digest:
                raise UserError(
                    f"{self.seed_file} is {'not the seed' if seed else 'missing: the seed'} "
                    "that this gradebook was graded with. Copy it from the first grader. "
                    "To start a new gradebook, move gradebook.db away."
                )
            if not seed:
                raise UserError(
                    f"{self.seed_file} is empty. Delete it to get a new seed."
                )
            if not stored_digest:
                write_note(gradebook, "seed", digest)
                gradebook.db.commit()
        return seed


def create_schema(db_url: str) -> None:
    """Create the table of notes at `db_url`; nbgrader creates its own tables on opening."""
    engine = create_engine(db_url, poolclass=NullPool)
    with engine.begin() as connection:
        if not inspect(connection).get_table_names():
            # nbgrader would find its schema's version in a subprocess, which takes seconds.
            context = MigrationContext.configure(connection)
            context.stamp(ScriptDirectory(ALEMBIC_DIR), "head")
        NOTE_TABLE.create(connection, checkfirst=True)


def write_private_file(path: Path, text: str) -> None:
    """Create `path`, readable by its owner only, with `text` as its one line."""
    path.touch(mode=0o600, exist_ok=False)
    path.write_bytes(f"{text}\n".encode())


def read_note(gradebook: Gradebook, name: str) -> Any:
    """Return the JSON value stored in `gradebook` under `name`, or an empty dict."""
    query = select(NOTE_TABLE.c.value).where(NOTE_TABLE.c.name == name)
    return json.loads(gradebook.db.scalar(query) or "{}")


def write_note(gradebook: Gradebook, name: str, value: Any) -> None:
    """Store `value` under `name`. It takes effect with the next commit of `gradebook`."""
    gradebook.db.execute(NOTE_TABLE.delete().where(NOTE_TABLE.c.name == name))
    gradebook.db.execute(NOTE_TABLE.insert().values(name=name, value=json.dumps(value)))
