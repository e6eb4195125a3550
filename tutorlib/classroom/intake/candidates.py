"""Combine a student's attempts with the deadlines and the times in a grade sheet."""

from dataclasses import replace
from datetime import UTC, datetime

from ...errors import UserError
from ..intake_record import IntakeRecord
from ..times import convert_to_utc, parse_time
from .attempt_selection import Candidate
from .attempt_store import Attempt
from .deadlines import Deadlines
from .membership import Membership


def create_candidates(
    student: str, attempts: list[Attempt], membership: Membership, deadlines: Deadlines
) -> list[Candidate]:
    """Return a candidate for each of the `attempts` of `student`.

    `membership` says who receives the score, and `deadlines` when their work was due.
    """
    due_time = deadlines.get_due_time(student, membership.members)
    reasons = list(membership.review_reasons)
    try:
        sheet_time = read_sheet_time(membership, deadlines) if due_time else None
    except UserError as cause:
        sheet_time = None
        reasons.append(f"The sheet's submission time is unreadable: {cause}")
    dated_download = find_dated_download(attempts, sheet_time)
    candidates = []
    for attempt in attempts:
        record = IntakeRecord(
            student,
            attempt.status,
            attempt.notes + membership.notes,
            attempt.review_reasons + reasons,
            submission_time=get_submission_time(attempt, deadlines),
            due_time=due_time,
            is_flagged_late=attempt.is_flagged_late,
            has_extension=due_time != deadlines.due_time,
            name=attempt.name,
            unread_files=attempt.unread_files,
            group=membership.group,
            members=membership.members,
            system=attempt.system,
            download_path=attempt.download_path,
            copy_paths=membership.copy_paths,
            is_copy=membership.is_copy,
        )
        if dated_download and not attempt.time:
            download_time = get_download_time(attempt)
            if download_time == dated_download:
                record = replace(record, submission_time=sheet_time)
            elif due_time and download_time <= due_time:
                record = replace(record, is_flagged_late=False)
            elif download_time > dated_download and attempt.system != "plain":
                reason = (
                    "The sheet predates this attempt. Download it again for the time."
                )
                record = replace(
                    record, review_reasons=[*record.review_reasons, reason]
                )
        candidates.append(Candidate(attempt, record))
    return candidates


def get_submission_time(attempt: Attempt, deadlines: Deadlines) -> datetime | None:
    """Return the stated time of `attempt` in UTC, using the zone of `deadlines`."""
    if not attempt.time:
        return None
    # nbgrader reads a timestamp.txt without a zone as UTC.
    default_zone = deadlines.time_zone or (UTC if attempt.system == "plain" else None)
    return convert_to_utc(datetime.fromisoformat(attempt.time), default_zone)


def read_sheet_time(membership: Membership, deadlines: Deadlines) -> datetime | None:
    """Return the latest time that the sheet states for `membership`, in UTC."""
    texts = {student.submission_time for student in membership.students.values()}
    times = (parse_time(text) for text in texts - {"", "-"})
    return max(
        (convert_to_utc(time, deadlines.time_zone) for time in times), default=None
    )


def get_download_time(attempt: Attempt) -> datetime:
    """Return the UTC modification time of the oldest download that held `attempt`."""
    time = datetime.fromisoformat(attempt.first_file_dates[-1])
    return time if time == datetime.min else convert_to_utc(time)


def find_dated_download(
    attempts: list[Attempt], sheet_time: datetime | None
) -> datetime | None:
    """Return the time of the download of `attempts` that `sheet_time` describes.

    That is the first download after `sheet_time`, or else the newest.
    """
    times = [get_download_time(attempt) for attempt in attempts if not attempt.time]
    if not (sheet_time and times):
        return None
    return min((time for time in times if time >= sheet_time), default=max(times))
