"""Which attempt counts depends only on the stored attempts and the deadlines."""

import json
import random
import shutil
from datetime import datetime, timedelta
from functools import partial
from hashlib import sha256

import pytest
from nbgrader.utils import parse_utc

from tests.classroom.factories import (
    HW,
    create_answered_notebook,
    create_blank_notebook,
    write_files,
)
from tests.classroom.lms.harness import (
    DRAFT,
    EDITED,
    FINAL,
    OTHER_HOMEWORK,
    Intake,
    format_blackboard_name,
)
from tutorlib.classroom.course import write_note
from tutorlib.classroom.intake.submitted_directory import load_intake_record

ORDERED_NAMES = [
    ("101.ipynb", "101.ipynb"),
    ("a_101_70001_hw.ipynb", "a_101_70002_hw.ipynb"),
    (format_blackboard_name(101, "01-10"), format_blackboard_name(101, "03-10")),
    ("A_101_assignsubmission_file/hw.ipynb",) * 2,
]
for_each_system = pytest.mark.parametrize(("old_name", "new_name"), ORDERED_NAMES)


@for_each_system
def test_resubmission_counts_and_an_older_download_does_not(intake, old_name, new_name):
    assert intake.select_attempts({old_name: DRAFT}, day=1)["101"].notes == []
    intake.select_attempts({new_name: FINAL}, day=2)
    record = intake.select_attempts({old_name: DRAFT}, day=1)["101"]
    assert intake.read_selected("101") == FINAL
    assert record.notes[0].startswith("2 attempts; the latest counts")
    assert record.review_reasons == []


@pytest.mark.parametrize(("old_name", "new_name"), ORDERED_NAMES[1:3])
def test_stated_order_overrides_file_dates(intake, old_name, new_name):
    intake.select_attempts({new_name: FINAL})
    record = intake.select_attempts({old_name: DRAFT})["101"]
    assert (intake.read_selected("101"), record.review_reasons) == (FINAL, [])


@for_each_system
def test_edit_in_submitted_lasts_until_a_resubmission(intake, old_name, new_name):
    intake.select_attempts({old_name: DRAFT})
    intake.get_path("101").write_bytes(EDITED)
    record = intake.select_attempts({old_name: DRAFT})["101"]
    assert (intake.read_selected("101"), record.review_reasons) == (EDITED, [])
    intake.get_path("101").write_bytes(DRAFT)
    intake.select_attempts()
    assert intake.read_selected("101") == DRAFT
    intake.select_attempts({new_name: FINAL})
    assert intake.read_selected("101") == FINAL


@pytest.mark.parametrize(
    "content", [FINAL[:100], OTHER_HOMEWORK], ids=["damaged", "other"]
)
@for_each_system
def test_unusable_resubmission_leaves_the_earlier_work(
    intake, old_name, new_name, content
):
    digest = intake.select_attempts({old_name: DRAFT})["101"].digest
    record = intake.select_attempts({new_name: content})["101"]
    assert (record.status, record.digest) == ("graded", digest)
    assert record.review_reasons[0].startswith("Not used:")


def test_damaged_attempt_is_forgotten_after_a_valid_one(intake):
    assert intake.select_attempts({"101.ipynb": "{"})["101"].status == "unreadable"
    record = intake.select_attempts({"101.ipynb": FINAL})["101"]
    assert (record.status, record.notes, record.review_reasons) == ("graded", [], [])


@pytest.mark.parametrize(
    ("other", "is_doubtful"),
    [(DRAFT, True), (create_blank_notebook(), False)],
    ids="ab",
)
def test_two_undated_notebooks(intake, other, is_doubtful):
    record = intake.select_attempts({"101/a.ipynb": other, "101/a (1).ipynb": FINAL})[
        "101"
    ]
    assert intake.read_selected("101") == FINAL
    assert bool(record.review_reasons) == is_doubtful


def test_gradebook_extension_selects_the_final_attempt(intake):
    files = {
        format_blackboard_name("a", "01-10"): DRAFT,
        format_blackboard_name("a", "03-10"): FINAL,
    }
    intake.set_due_time("2027-03-01")
    assert "the latest on time counts" in intake.select_attempts(files)["a"].notes[0]
    assert intake.read_selected("a") == DRAFT
    with intake.course.open_gradebook() as gradebook:
        gradebook.add_student("a")
        gradebook.add_submission(HW, "a").extension = timedelta(days=3)
        gradebook.db.commit()
    assert intake.select_attempts()["a"].is_late is False
    assert intake.read_selected("a") == FINAL


def test_canvas_late_flag(intake):
    intake.set_due_time("2027-03-01")
    intake.stage_files(
        {"a_101_70001_hw.ipynb": DRAFT, "b_LATE_102_70002_hw.ipynb": FINAL}
    )
    records = intake.select_attempts({"a_LATE_101_70003_hw.ipynb": FINAL})
    assert intake.read_selected("101") == DRAFT
    assert "a_LATE_101_70003_hw.ipynb is late." in records["101"].notes
    assert (records["102"].is_late, records["102"].late_duration) == (True, None)
    intake.set_extensions("101,2027-03-04\n")
    record = intake.select_attempts()["101"]
    assert (intake.read_selected("101"), record.is_late) == (FINAL, None)
    assert "extension" in record.review_reasons[0]


def test_zoneless_time_is_in_the_zone_of_the_due_time(intake):
    intake.select_attempts({format_blackboard_name("a", "01-10"): FINAL})
    intake.set_due_time("2027-03-01 17:00+08:00")
    record = intake.select_attempts()["a"]
    assert (record.submission_time, record.is_late) == (datetime(2027, 3, 1, 2), False)


@pytest.mark.parametrize("is_in_submitted", [False, True])
def test_timestamp_with_a_numeric_offset(intake, is_in_submitted):
    files = {f"{HW}.ipynb": FINAL, "timestamp.txt": "2027-03-01 17:00:00 +0800"}
    if is_in_submitted:
        write_files(intake.get_path("a").parent, files)
        record = load_intake_record(intake.course, intake.source, "a")
        assert record.submission_time == datetime(2027, 3, 1, 9)
    else:
        intake.stage_files({f"a/{name}": content for name, content in files.items()})
    record = intake.select_attempts()["a"]
    timestamp = parse_utc(intake.get_path("a", "timestamp.txt").read_text())
    assert record.submission_time == timestamp == datetime(2027, 3, 1, 9)
    assert record == intake.select_attempts()["a"]
    assert record == load_intake_record(intake.course, intake.source, "a")


def test_exchange_resubmission_keeps_the_earlier_attempt(intake):
    for day, notebook in (1, DRAFT), (3, FINAL):
        timestamp = f"2027-03-0{day} 10:00:00.000000 UTC"
        files = {f"{HW}.ipynb": notebook, "timestamp.txt": timestamp, ".hidden": "x"}
        write_files(intake.get_path("a").parent, files)
        intake.select_attempts()
    intake.set_due_time("2027-03-02")
    intake.select_attempts()
    assert intake.read_selected("a") == DRAFT
    assert intake.get_path("a", "timestamp.txt").read_text() == timestamp.replace(
        "3 ", "1 "
    )
    assert list(intake.root.glob("submitted/a/.replaced/*/.hidden"))


def test_deleting_the_directory_discards_the_attempts(intake):
    intake.select_attempts({"a_101_70002_hw.ipynb": FINAL})
    shutil.rmtree(intake.get_path("101").parent)
    assert intake.select_attempts() == {}
    intake.select_attempts({"a_101_70001_hw.ipynb": DRAFT})
    assert intake.read_selected("101") == DRAFT


def test_documents_that_the_notebook_does_not_load_are_unread(intake):
    notebook = create_answered_notebook(written="See essay.docx. ![](figures/plot.png)")
    names = "essay.docx", "figures/plot.png", "scans/page.jpg", "helpers.py"
    files = {f"101/{name}": "x" for name in names} | {"101/hw.ipynb": notebook}
    record = intake.select_attempts(files | {"102.ipynb": FINAL})["101"]
    assert record.unread_files == ["essay.docx", "scans/page.jpg"]
    assert all(intake.get_path("101", name).is_file() for name in names)


@pytest.mark.parametrize(
    "names",
    [
        ("a_101_70001_hw.ipynb", "a_101_70002_essay.docx"),
        (
            "A_101_assignsubmission_file/hw.ipynb",
            "A_101_assignsubmission_onlinetext/essay.docx",
        ),
        [
            format_blackboard_name(101, "01-10", name)
            for name in ("hw.ipynb", "essay.docx")
        ],
    ],
)
def test_unread_document_in_each_system(intake, names):
    record = intake.select_attempts(dict(zip(names, [FINAL, "x"])))["101"]
    assert (record.unread_files, record.review_reasons) == (["essay.docx"], [])


@pytest.mark.parametrize("seed", range(3))
def test_order_of_commands_does_not_matter(tmp_path, seed):
    generator, outcomes = random.Random(seed), []
    downloads = [
        {
            name: generator.choice([DRAFT, FINAL, EDITED, b"{"])
            for name in generator.choice(
                [
                    [
                        format_blackboard_name(s, f"0{generator.randint(1, 5)}-10")
                        for s in "123"
                    ],
                    [f"a_{'LATE_' * (day > 2)}{s}_7000{day}_hw.ipynb" for s in "123"],
                    [f"{s}.ipynb" for s in "123"],
                ]
            )
        }
        for day in range(1, 5)
    ]
    for name in "first", "second":
        intake = Intake(tmp_path / name)
        commands = [
            *(
                partial(intake.stage_files, files, day)
                for day, files in enumerate(downloads, 1)
            ),
            partial(intake.set_due_time, "2027-03-02 17:00+08:00"),
            partial(intake.set_extensions, "1,2027-03-04\n"),
        ]
        for command in generator.sample(commands, len(commands)):
            command()
            records = intake.select_attempts()
        outcomes.append(records)
    assert len(outcomes[0]) == 3
    assert outcomes[0] == outcomes[1]


def write_version_1_note(intake, files, download_name):
    """Store the note of tutorlib 0.1.0 for student 101, whose directory held `files`."""
    digests = [([name], sha256(content).hexdigest()) for name, content in files.items()]
    note = {
        "digest": sha256(json.dumps([digests, []]).encode()).hexdigest(),
        "origin": "0" * 64,
        "replaced": [],
        "status": "graded",
        "notes": ["Stored note."],
        "doubtful": False,
        "late": False if "70001" in download_name else None,
        "file": download_name.split("/"),
    }
    with intake.course.open_gradebook() as gradebook:
        write_note(gradebook, f"intake/{HW}/101", note)
        gradebook.db.commit()


def test_same_download_keeps_the_selection_of_version_1(intake):
    write_version_1_note(intake, {f"{HW}.ipynb": FINAL}, "101/b.ipynb")
    write_files(intake.get_path("101").parent, {f"{HW}.ipynb": FINAL})
    intake.select_attempts({"101/a.ipynb": DRAFT, "101/b.ipynb": FINAL})
    assert intake.read_selected("101") == FINAL


@pytest.mark.parametrize("is_edited", [False, True])
@for_each_system
def test_submitted_directory_of_version_1(intake, old_name, new_name, is_edited):
    files = {f"{HW}.ipynb": DRAFT}
    if "attempt" in old_name:
        files["timestamp.txt"] = b"2027-03-01 10:00:00 UTC"
    write_version_1_note(intake, files, old_name)
    expected = EDITED if is_edited else DRAFT
    write_files(intake.get_path("101").parent, files | {f"{HW}.ipynb": expected})
    record = intake.select_attempts()["101"]
    assert record.download_path == old_name.split("/")
    assert record.notes == ["Stored note."] * (not is_edited)
    assert intake.select_attempts({old_name: DRAFT})["101"].review_reasons == []
    assert intake.read_selected("101") == expected
    intake.select_attempts({new_name: FINAL})
    assert intake.read_selected("101") == FINAL
