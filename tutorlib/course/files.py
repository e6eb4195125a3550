"""Read and write the files of a course."""

from hashlib import sha256
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ..errors import UserError


def compute_digest(content: bytes) -> str:
    return sha256(content).hexdigest()


def write_atomically(path: Path, content: bytes) -> None:
    """Write `content` to `path` through a temporary file, creating parent directories."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.part")
    temporary.write_bytes(content)
    temporary.replace(path)


def list_visible_files(directory: Path) -> list[Path]:
    """Return the files below `directory`, except hidden files and bytecode caches."""
    return [
        path
        for path in sorted(directory.rglob("*"))
        if path.is_file()
        and not any(
            part.startswith(".") or part == "__pycache__"
            for part in path.relative_to(directory).parts
        )
    ]


def parse_notebook(content: bytes) -> NotebookNode:
    return nbformat.reads(content.decode("utf-8-sig"), as_version=4)


def read_notebook(path: Path) -> NotebookNode:
    try:
        return parse_notebook(path.read_bytes())
    except (ValueError, AttributeError, nbformat.ValidationError) as cause:
        raise UserError(
            f"{path} is not a readable notebook. Restore it, or move it elsewhere."
        ) from cause


def serialize_notebook(notebook: NotebookNode) -> bytes:
    return (nbformat.writes(notebook) + "\n").encode()
