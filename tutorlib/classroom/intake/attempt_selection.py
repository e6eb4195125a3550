"""The rule that selects which of a student's attempts counts.

Of the readable notebooks of this homework, the latest that is on time counts; if none
is on time, or there is no due time, the latest counts.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from ..intake_record import GRADED, IntakeRecord
from .attempt_store import Attempt
from .notebook_selection import FILE_DATE_REASON, is_in_solutions


@dataclass(frozen=True)
class Candidate:
    """An attempt, and the record that selecting it would give."""

    attempt: Attempt
    record: IntakeRecord
    has_answers: bool = True

    @property
    def stated_order(self) -> tuple[datetime, int]:
        """The attempt's position according to the LMS, which may state neither value."""
        time = self.record.submission_time if self.attempt.time else None
        return time or datetime.min, self.attempt.sequence_number

    @property
    def is_past_due(self) -> bool:
        return bool(self.record.due_time and self.record.is_late)


def find_latest(candidates: list[Candidate]) -> Candidate:
    """Return the latest of `candidates`: by time, by sequence number, or by file dates.

    Where no time is stated, a notebook with answers takes precedence over a blank one.
    """

    def get_priority(candidate: Candidate) -> tuple[bool, bool]:
        return not is_in_solutions(
            candidate.attempt.download_path
        ), candidate.has_answers

    def get_file_order(candidate: Candidate) -> tuple[object, ...]:
        attempt = candidate.attempt  # a copy has a longer name: "hw (1)", "hw-Copy1"
        return (
            attempt.first_file_dates,
            len(attempt.filename),
            attempt.filename,
            attempt.id,
        )

    def get_order(candidate: Candidate) -> tuple[object, ...]:
        time, number = candidate.stated_order
        is_edit = bool(
            candidate.attempt.superseded and (candidate.attempt.time or number)
        )
        return time, get_priority(candidate), number, is_edit, get_file_order(candidate)

    comparable = defaultdict(list)
    for each in candidates:
        comparable[bool(each.attempt.time), bool(each.attempt.sequence_number)].append(
            each
        )
    latest = [max(group, key=get_order) for group in comparable.values()]
    return max(latest, key=lambda each: (get_priority(each), get_file_order(each)))


def is_edit_of(new: Attempt, old: Attempt) -> bool:
    """Return whether `new` replaced `old` in submitted/."""
    keys = {old.id} if old.superseded else {old.id, old.content_digest}
    return not keys.isdisjoint(new.superseded)


def remove_superseded(candidates: list[Candidate]) -> list[Candidate]:
    """Return `candidates` without those that an edit replaced, unless it broke them."""

    def is_superseded_by(old: Attempt, new: Attempt) -> bool:
        return is_edit_of(new, old) and (new.status == GRADED or old.status != GRADED)

    attempts = [candidate.attempt for candidate in candidates]
    return [
        candidate
        for candidate in candidates
        if not any(is_superseded_by(candidate.attempt, other) for other in attempts)
    ]


def select_candidate(
    candidates: list[Candidate], has_answers: Callable[[Attempt], bool]
) -> Candidate:
    """Return the one of `candidates` that counts, with the explanation in its record.

    `has_answers` reads an attempt's notebook, and is called only if several compete.
    """
    candidates = remove_superseded(candidates)
    usable = [each for each in candidates if each.attempt.status == GRADED]
    unusable = [each for each in candidates if each.attempt.status != GRADED]
    if not usable:
        return find_latest(unusable)
    if len(usable) > 1:
        usable = [
            replace(each, has_answers=has_answers(each.attempt)) for each in usable
        ]
    selected = find_latest([each for each in usable if not each.is_past_due] or usable)
    record = selected.record
    notes = [*record.notes, *explain_selection(selected, usable)]
    reasons = [*record.review_reasons, *list_ordering_doubts(selected, usable)]
    for other in unusable:
        if is_possible_replacement(other, selected):
            is_irrelevant = other.is_past_due and not selected.is_past_due
            (notes if is_irrelevant else reasons).append(
                f"Not used: {other.attempt.notes[0]} {selected.attempt.filename} counts."
            )
    unread_files = [
        name for each in (selected, *unusable) for name in each.attempt.unread_files
    ]
    record = replace(
        record,
        notes=list(dict.fromkeys(notes)),
        review_reasons=list(dict.fromkeys(reasons)),
        unread_files=list(dict.fromkeys(unread_files)),
    )
    return replace(selected, record=record)


def is_same_upload(first: Candidate, second: Candidate) -> bool:
    """Return whether one download held `first` and `second` without ordering them."""
    shared_digests = {*first.attempt.download_digests} & {
        *second.attempt.download_digests
    }
    return bool(shared_digests) and first.stated_order == second.stated_order


def is_possible_replacement(unusable: Candidate, selected: Candidate) -> bool:
    """Return whether the student may have meant `unusable` to count, not `selected`."""
    if unusable.attempt.superseded:
        return is_edit_of(unusable.attempt, selected.attempt)
    is_later = find_latest([unusable, replace(selected, has_answers=True)]) is unusable
    return is_later or is_same_upload(unusable, selected)


def explain_selection(selected: Candidate, usable: list[Candidate]) -> Iterator[str]:
    """Yield notes on why `selected` counts among the `usable` candidates."""
    if len(usable) == 1:
        return
    latest = find_latest([replace(each, has_answers=True) for each in usable])
    if latest.attempt == selected.attempt:
        rule = "the latest"
    elif latest.is_past_due and not selected.is_past_due:
        rule = "the latest on time"
    elif sum(each.has_answers for each in usable) == 1:
        rule = "the only one with answers"
    else:
        rule = "the latest with answers"
    yield f"{len(usable)} attempts; {rule} counts: {selected.attempt.filename}."
    if latest.is_past_due and not selected.is_past_due:
        yield f"{latest.attempt.filename} is late."


def list_ordering_doubts(selected: Candidate, usable: list[Candidate]) -> Iterator[str]:
    """Yield reasons to doubt that `selected` is the right one of the `usable` candidates."""
    attempt, record = selected.attempt, selected.record
    for other in usable:
        if other is selected or not other.has_answers:
            continue
        if is_in_solutions(other.attempt.download_path):
            continue
        if not selected.has_answers:
            yield f"The attempt that counts is blank, and {other.attempt.filename} is not."
        elif other.attempt.content_digest == attempt.content_digest:
            continue
        elif other.is_past_due and not selected.is_past_due:
            if record.is_late is None:
                yield "A later attempt is late, and it is unknown whether this one is."
        elif (
            record.is_flagged_late
            and record.is_late is None
            and other.record.is_late is False
        ):
            yield "The LMS marks this attempt late, with no time to compare with the extension."
        elif selected.stated_order == other.stated_order and not attempt.superseded:
            is_tie = other.attempt.last_file_dates >= attempt.last_file_dates
            if is_tie or is_same_upload(selected, other):
                yield FILE_DATE_REASON
