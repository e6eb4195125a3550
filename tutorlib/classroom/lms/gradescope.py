"""Gradescope: an export of `submission_ID/` directories and `submission_metadata.yml`."""

from collections.abc import Collection
from typing import Any

lazy import yaml

from ...datasets.decoding import decode_text
from ...errors import UserError
from ..archives import File
from ..table_files import format_read_error
from ..times import parse_time
from .adapter import Adapter, FileOrigin
from .student_table import Student, normalize_text

METADATA_FILENAME = "submission_metadata.yml"
MAX_METADATA_BYTES = 100 * 2**20


class Gradescope(Adapter):
    name = "Gradescope"
    has_ids_in_paths = False
    feedback_instructions = (
        "Gradescope has no bulk upload of feedback: send each student their page."
    )

    def identify_files(self, files: list[File]) -> dict[File, FileOrigin]:
        metadata_file = next(
            (f for f in files if f.parts == (METADATA_FILENAME,)), None
        )
        if metadata_file is None:
            return {}
        origins = read_metadata(metadata_file)
        return {
            file: FileOrigin(filename=file.name, **origins[file.parts[0]])
            for file in files
            if file.parts[0] in origins
        }

    def match_student(
        self, submitter: str, name: str, students: Collection[Student]
    ) -> tuple[str, str]:
        """`submitter` is an email address if the student has no id in Gradescope."""
        matches = [student.id for student in students if submitter in student.aliases]
        return matches[0] if len(matches) == 1 else submitter, ""


def read_metadata(file: File) -> dict[str, dict[str, Any]]:
    """Map each submission directory in `file` to the fields of its `FileOrigin`."""
    if file.path.stat().st_size > MAX_METADATA_BYTES:
        raise UserError(f"{file.name} exceeds {MAX_METADATA_BYTES // 2**20} MB.")
    try:
        # The base loaders return every scalar as text, so ids keep their leading zeros.
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        submissions = yaml.load(decode_text(file.path.read_bytes()), loader)
        return {name: parse_submission(fields) for name, fields in submissions.items()}
    except (yaml.YAMLError, LookupError, TypeError, AttributeError, UserError) as cause:
        raise UserError(
            f"{file.name} is not Gradescope's list of submitters "
            f"({format_read_error(cause)}). Export the submissions again."
        ) from None


def parse_submission(fields: dict[str, Any]) -> dict[str, Any]:
    """Return the submitter, name, time and members in one submission's `fields`."""
    names = {
        normalize_text(each.get(":sid") or each[":email"]): each.get(":name", "")
        for each in fields[":submitters"]
    }
    members = sorted(names)
    if not members:
        raise LookupError("a submission has no submitter")
    created_at = fields.get(":created_at")
    return {
        "submitter": "+".join(members),
        "name": ", ".join(names[member] for member in members),
        "time": parse_time(created_at) if created_at else None,
        "members": tuple(members),
    }
