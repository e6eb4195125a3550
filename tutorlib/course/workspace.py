"""A learner's course directory: install and update its files without losing work."""

import json
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path

from ..errors import UserError
from ..i18n import _
from .files import (
    compute_digest,
    parse_notebook,
    read_notebook,
    serialize_notebook,
    write_atomically,
)
from .merge import compute_cell_digests, infer_base_digests, merge_notebooks

# The digest of each file ("path") and of each cell ("path#id") as last handed out.
RECORD = ".tutorlib.json"
HANDOUT_TIME_KEY = "/created"  # in the record: the creation time of the last handout
BACKUP_DIRECTORY = "backups"


class Workspace:
    """The course in `directory`. Each change to an existing file is passed to `echo`."""

    def __init__(self, directory: Path, echo: Callable[[str], None]) -> None:
        self.directory, self.echo = directory, echo
        self.record: dict[str, str] = {}
        with suppress(FileNotFoundError, TypeError, ValueError):
            self.record = dict(json.loads((directory / RECORD).read_bytes()))

    @cached_property
    def backup_directory(self) -> Path:
        """A new directory for the previous version of each file that this run changes."""
        name = datetime.now().strftime("%Y-%m-%d_%H-%M-%S-%f")[:-3]
        path = self.directory / BACKUP_DIRECTORY / name
        path.mkdir(parents=True, exist_ok=True)
        self.echo(_("The previous versions are in {directory}").format(directory=path))
        return path

    def install_files(self, files: dict[str, bytes]) -> list[str]:
        """Write `files`, merging each changed notebook. Return the names that are new."""
        added = []
        for name, content in files.items():
            if not (self.directory / name).exists():
                write_atomically(self.directory / name, content)
                added.append(name)
            elif self.record.get(name) != compute_digest(content):
                self.update_file(name, content)
            self.record_file(name, content)
        write_atomically(
            self.directory / RECORD, json.dumps(self.record, indent=0).encode()
        )
        return added

    def record_handout(self, created: str) -> None:
        """Record a handout's UTC ISO time `created`, and warn if the last one was newer."""
        if created < self.record.get(HANDOUT_TIME_KEY, ""):
            self.echo(
                _(
                    "This handout is older than the one that you had, so it may undo "
                    "corrections. To restore them, run `tutorlib update` with the latest zip."
                )
            )
        self.record[HANDOUT_TIME_KEY] = created

    def update_file(self, name: str, content: bytes) -> None:
        path, message = self.directory / name, _("Updated {file}.")
        is_edited = compute_digest(path.read_bytes()) != self.record.get(name)
        if is_edited and name.endswith(".ipynb"):
            try:
                current = read_notebook(path)
            except UserError:
                message = _("Replaced {file}, which was not a readable notebook.")
            else:
                new = parse_notebook(content)
                base = self.get_cell_digests(name) or infer_base_digests(new, current)
                merged = merge_notebooks(new, current, base)
                if merged == current:
                    return
                content = serialize_notebook(merged)
                message = _("Updated {file}. Your answers and added cells are kept.")
        if self.replace_file(name, content):
            self.echo(message.format(file=name))

    def replace_file(self, name: str, content: bytes) -> bool:
        """Write `content`, after a backup. Return whether the file `name` changed."""
        path = self.directory / name
        if path.exists():
            if (previous := path.read_bytes()) == content:
                return False
            write_atomically(self.backup_directory / name, previous)
        write_atomically(path, content)
        return True

    def move_to_backup(self, name: str) -> None:
        target = self.backup_directory / name
        target.parent.mkdir(parents=True, exist_ok=True)
        (self.directory / name).replace(target)

    def get_cell_digests(self, name: str) -> dict[str, str]:
        prefix = f"{name}#"
        entries = self.record.items()
        return {k.removeprefix(prefix): v for k, v in entries if k.startswith(prefix)}

    def record_file(self, name: str, content: bytes) -> None:
        self.record[name] = compute_digest(content)
        if name.endswith(".ipynb"):
            for cell_id in self.get_cell_digests(name):
                del self.record[f"{name}#{cell_id}"]
            digests = compute_cell_digests(parse_notebook(content))
            self.record |= {f"{name}#{key}": value for key, value in digests.items()}
