"""Find the homework's notebook among the files of one attempt."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from nbformat import NotebookNode

from ...errors import UserError
from ..archives import File, list_directory_files
from ..intake_record import BOOKKEEPING_FILES, GRADED, UNREADABLE, WRONG_ASSIGNMENT
from ..recognition import count_checked_homeworks, has_answers, is_same_homework
from ..source_notebook import SourceNotebook
from .notebooks import read_submission

# Browsers and students rename notebooks.
NOTEBOOK_SUFFIXES = {".ipynb", ".json", ".txt", ""}
ARCHIVE_SUFFIXES = {".rar", ".7z", ".tar", ".gz", ".tgz"}  # other than zip
NO_FILE_NOTE = "No file was handed in."
FILE_DATE_REASON = "Only the files' dates say which notebook is the latest."


@dataclass(frozen=True)
class SubmittedNotebook:
    """The result of reading `file` as the homework."""

    status: str
    file: File | None = None
    notebook: NotebookNode = field(default_factory=NotebookNode)  # empty unless GRADED
    notes: list[str] = field(default_factory=list)
    review_reasons: list[str] = field(default_factory=list)


def join_sources(result: SubmittedNotebook) -> str:
    """Return the source of all cells of the notebook in `result`."""
    return "\n".join(cell.source for cell in result.notebook.get("cells", []))


def inspect_file(file: File, source: SourceNotebook) -> SubmittedNotebook:
    """Read `file`, and determine whether it is the homework of `source`."""
    if file.suffix in ARCHIVE_SUFFIXES:
        note = f"{file.name}: only zip archives are read. Extract it in submitted/."
        return SubmittedNotebook(UNREADABLE, file, notes=[note])
    try:
        notebook = read_submission(file.path)
    except UserError as cause:
        return SubmittedNotebook(UNREADABLE, file, notes=[f"{file.name}: {cause}"])
    if is_same_homework(notebook, source.notebook, source.name):
        return SubmittedNotebook(GRADED, file, notebook)
    homeworks = [
        name for name, _count in count_checked_homeworks(notebook).most_common(1)
    ]
    note = f"{file.name} is {homeworks[0] if homeworks else 'a notebook'}, not {source.name}."
    return SubmittedNotebook(WRONG_ASSIGNMENT, file, notes=[note])


def list_candidates(
    files: list[File], source: SourceNotebook
) -> dict[File, SubmittedNotebook]:
    """Return the notebooks of `source` among `files`, and any unreadable .ipynb files.

    If there are none, return the one file that best explains why, if any.
    """
    files = [file for file in files if file.name not in BOOKKEEPING_FILES]
    likely_files = [file for file in files if file.suffix in NOTEBOOK_SUFFIXES] or files
    results = {file: inspect_file(file, source) for file in likely_files}
    candidates = {
        file: result
        for file, result in results.items()
        if result.status == GRADED
        or (result.status, file.suffix) == (UNREADABLE, ".ipynb")
    }
    if candidates or not results:
        return candidates
    file = max(results, key=lambda file: (file.suffix == ".ipynb", file.modified))
    return {file: results[file]}


def is_in_solutions(parts: Collection[str]) -> bool:
    """Return whether the path `parts` is a model solution in a zip of the whole course."""
    return "solutions" in parts


def read_submitted_notebook(
    directory: Path, source: SourceNotebook, ignored_names: Collection[str] = ()
) -> SubmittedNotebook:
    """Return the notebook of `source` in `directory`, under any file name.

    Of several, the newest with answers counts. Files in `ignored_names` are skipped.
    """
    files = [f for f in list_directory_files(directory) if f.name not in ignored_names]
    candidates = list_candidates(files, source)
    usable = [file for file in candidates if candidates[file].status == GRADED]
    if not usable:
        no_file = SubmittedNotebook(UNREADABLE, notes=[NO_FILE_NOTE])
        return next(reversed(candidates.values()), no_file)
    notes = []
    reasons = [
        f"Not used: {c.notes[0]}" for c in candidates.values() if c.status != GRADED
    ]
    if len(usable) == 1:
        return replace(candidates[usable[0]], review_reasons=reasons)
    answered = [
        file
        for file in usable
        if has_answers(candidates[file].notebook, source.notebook, source.name)
    ]
    # A copy has a longer name: "hw (1)", "hw-Copy1".
    selected = candidates[
        file := max(
            usable,
            key=lambda f: (
                not is_in_solutions(f.parts),
                f in answered,
                f.modified,
                len(f.name),
            ),
        )
    ]
    rule = "the only one with answers" if answered == [file] else "the latest"
    notes.append(f"{len(usable)} notebooks; {rule} counts: {file.name}.")
    if any(candidates[other].notebook != selected.notebook for other in answered):
        reasons.append(FILE_DATE_REASON)
    return replace(selected, notes=notes, review_reasons=reasons)
