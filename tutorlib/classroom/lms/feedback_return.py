"""Pack the feedback pages under the names by which an LMS assigns them to students."""

from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile

from ..intake_record import IntakeRecord
from .detection import ADAPTERS_BY_NAME


def write_feedback_return(
    pages: Iterable[tuple[IntakeRecord, Path]], output_path: Path
) -> str:
    """Write the zip `output_path`, and return the instructions for uploading it.

    `pages` pairs each submission's record with the path of its HTML page.
    """
    files, instructions = {}, set()
    for record, page_path in pages:
        adapter = ADAPTERS_BY_NAME[record.system]
        for parts in record.download_path, *record.copy_paths:
            path = get_submitted_path(parts)
            if not adapter.has_ids_in_paths:
                path = PurePosixPath(record.student, path.name)
            name, content = adapter.create_feedback_file(path, page_path.read_bytes())
            files[name] = content
        instructions.add(adapter.feedback_instructions)
    output_path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = output_path.with_name(f".{output_path.name}.part")
    with ZipFile(temporary_path, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    temporary_path.replace(output_path)
    return " ".join(sorted(instructions))


def get_submitted_path(parts: list[str]) -> PurePosixPath:
    """Return the path in `parts` up to the first zip, which is the file the LMS knows."""
    zip_indices = (i for i, part in enumerate(parts) if part.lower().endswith(".zip"))
    return PurePosixPath(*parts[: next(zip_indices, len(parts)) + 1])
