"""`make exercises`: regenerate exercises/ from solutions/, keeping other files there."""

from pathlib import Path

import click
from nbgrader.utils import compute_checksum

from ..errors import UserError
from .files import read_notebook, write_atomically
from .glossary import GLOSSARY, format_glossary
from .merge import GENERATED_ID, is_answer
from .release import get_cell_name
from .selection import list_notebooks, select_assignments, select_content
from .settings import load_config


def generate_exercises(start: Path, names: list[str]) -> None:
    """Write the students' copy of the homework `names`; by default, of every hwNN_*.

    With no `names`, also write the glossary.
    """
    config = load_config(start)
    root = Path(config.CourseDirectory.root)
    selection = select_content(config, select_assignments(config, names), through=-1)
    for name, content in selection.files.items():
        if name.endswith(".ipynb") and (root / name).exists():
            reject_edited_notebook(root / name, content)
    for name, content in selection.files.items():
        write_atomically(root / name, content)
    lessons = {p.stem: read_notebook(p) for p in list_notebooks(root / "notebooks")}
    if lessons and not names:
        write_atomically(root / GLOSSARY, format_glossary(lessons).encode())


def reject_edited_notebook(path: Path, replacement: bytes) -> None:
    """Raise `UserError` if replacing `path` would lose an answer or an added cell."""
    for cell in read_notebook(path).cells:
        if is_answer(cell):
            is_edited = cell.metadata.nbgrader.get("checksum") != compute_checksum(cell)
        else:
            is_added = cell.id.encode() not in replacement and cell.source.strip()
            is_edited = is_added and GENERATED_ID.fullmatch(cell.id)
        if is_edited:
            raise UserError(
                f"{path} has an answer or an added cell ({get_cell_name(cell)!r}), so "
                "nothing was written. Rename the notebook to keep it, or delete it."
            )


@click.command()
@click.argument("names", nargs=-1, metavar="[HW ...]")
def main(names: tuple[str, ...]) -> None:
    """Regenerate exercises/ from solutions/, for all homework or just HW."""
    try:
        generate_exercises(Path.cwd(), list(names))
    except UserError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
