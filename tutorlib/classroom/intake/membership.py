"""Determine which students receive the score of a submission."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from ..lms.detection import ADAPTERS_BY_NAME
from ..lms.student_table import Student, normalize_key, normalize_text
from ..roster import Roster
from .attempt_store import Attempt
from .group_copies import DIFFERENT_COPIES_REASON, collect_digests, find_group_copies


@dataclass
class Membership:
    members: list[str]
    group: str = ""
    notes: list[str] = field(default_factory=list)
    review_reasons: list[str] = field(default_factory=list)
    # The members who are in a class list.
    students: dict[str, Student] = field(default_factory=dict)
    copy_paths: list[list[str]] = field(default_factory=list)  # as in `IntakeRecord`
    is_copy: bool = False


def get_named_attempt(attempts: list[Attempt]) -> Attempt:
    """Return the one of a directory's `attempts` that best identifies its submitter."""
    return max(attempts, key=lambda a: (a.system != "plain", a.last_file_dates))


def resolve_memberships(
    attempts: dict[str, list[Attempt]], rosters: list[Roster], marked: Collection[str]
) -> dict[str, Membership]:
    """Return the membership of each submission; no student is in two of them.

    `attempts` is by directory in submitted/, and the directories in `marked` have manual
    scores. `rosters` are the class lists with their columns selected, the sheet's first.
    """
    class_lists = [roster.get_students() for roster in rosters]
    groups = {group for roster in rosters for group in roster.submitting_groups}
    memberships = {
        key: resolve_membership(
            normalize_text(key), get_named_attempt(each), class_lists, groups
        )
        for key, each in attempts.items()
    }
    if class_lists:
        merge_group_copies(memberships, attempts, class_lists[0], marked)
    counts = Counter(m for each in memberships.values() for m in each.members)
    for submitter, membership in memberships.items():
        for index, member in enumerate(membership.members):
            if counts[member] > 1:
                membership.review_reasons.append(
                    f"{member} is in {counts[member]} submissions. Delete the directory in "
                    "submitted/ of the one that does not count."
                )
                if member != submitter:
                    membership.members[index] = f"{member} ({submitter})"
        for class_list in reversed(class_lists):
            members = filter(class_list.__contains__, membership.members)
            membership.students.update(
                {member: class_list[member] for member in members}
            )
    return memberships


def merge_group_copies(
    memberships: dict[str, Membership],
    attempts: dict[str, list[Attempt]],
    class_list: dict[str, Student],
    marked: Collection[str],
) -> None:
    """Give each group of `class_list` the first of its copies, in `memberships`.

    A copy that is in `marked`, or has other `attempts`, stays its member's own.
    """
    named_attempts = {key: get_named_attempt(each) for key, each in attempts.items()}
    copies = find_group_copies(named_attempts, class_list, marked)
    for group, (first, *others) in copies.items():
        members = [each.id for each in class_list.values() if each.group == group]
        memberships[first] = shared = Membership(members, group)
        for other in others:
            memberships[other] = own = Membership([other])
            if collect_digests(attempts[other]) - collect_digests(attempts[first]):
                own.review_reasons = shared.review_reasons = [DIFFERENT_COPIES_REASON]
            if own.review_reasons or other in marked:
                members.remove(other)
            else:
                memberships[other] = Membership([], group, is_copy=True)
                shared.copy_paths.append(named_attempts[other].download_path)


def resolve_membership(
    submitter: str,
    attempt: Attempt,
    class_lists: list[dict[str, Student]],
    groups: Collection[str],
) -> Membership:
    """Return who is behind `submitter`, given their `attempt` and the `class_lists`.

    A submitter in `groups` is a group, even if a student has the same id.
    """
    adapter = ADAPTERS_BY_NAME[attempt.system]
    students = class_lists[0].values() if class_lists else ()
    if attempt.members:
        members = [adapter.match_student(m, "", students)[0] for m in attempt.members]
        return Membership(members, attempt.name if len(members) > 1 else "")
    for class_list in class_lists:
        listed_student = class_list.get(submitter)
        is_student = (
            listed_student
            and submitter not in groups
            and normalize_key(attempt.name) in ("", normalize_key(listed_student.name))
        )
        group_members = find_group_members(attempt.name or submitter, class_list)
        if group_members and not is_student:
            return Membership(
                [each.id for each in group_members], group_members[0].group
            )
    if not class_lists:
        return Membership([submitter])
    member, reason = adapter.match_student(submitter, attempt.name, students)
    listings = [each[submitter] for each in class_lists if submitter in each]
    may_be_group = all(
        adapter.may_be_group(attempt.name, student)
        for student in [each for each in listings if each.name] or [*listings, None][:1]
    )
    note = (
        f"If {attempt.name or submitter!r} is a group, list its members in a group column "
        "of --roster or --sheet, so that each gets the score."
    )
    return Membership([member], "", [note] * may_be_group, [reason] if reason else [])


def find_group_members(name: str, class_list: dict[str, Student]) -> list[Student]:
    """Return the members in `class_list` of the group `name`."""
    group_key = normalize_key(name)
    members = [
        student
        for student in class_list.values()
        if group_key and normalize_key(student.group) == group_key
    ]
    # "Team 1.1" and "Team 11" have the same key.
    if len({member.group for member in members}) > 1:
        return [member for member in members if member.group == name]
    return members
