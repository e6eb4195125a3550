"""Rosters and grade sheets, as each LMS writes them and as spreadsheets save them."""

import io

import pytest
import xlwt
from openpyxl import Workbook, load_workbook

from tests.classroom.factories import HW, write_files
from tutorlib.classroom.lms.sheet_writer import get_output_suffix
from tutorlib.classroom.roster import read_roster
from tutorlib.classroom.sheets import read_sheet
from tutorlib.errors import UserError

SCORES = {"101": 87.5, "102": None, "104": 50.0}  # 102 is pending
# In each sheet, {} is the grade of student 101, and the upload omits what is in «».
CANVAS = (
    "Student,ID,SIS User ID,Section,Homework 1 (5512)«,Homework 10 (5513),Current Score»\n"
    "    Points Possible,,,,20.00«,10.00,(read only)»\n"
    '"A, Étudiant",101,0012,One,{}«,7.50,75.00»\n"B, Student",102,0013,One,«,,»\n'
    '"C, Student",103,0014,One,«,,»\n"Student, Test",999,,One,«,,»\n'
)
MOODLE = (
    "\ufeffIdentifier,Full name,Status,Grade,Maximum Grade,Feedback comments\r\n"
    'Participant 101,学生甲,Submitted,{},20.00,"Two\nlines"\r\n'
    "Participant 102,B,Submitted,,20.00,\r\nParticipant 103,C,No submission,,20.00,\r\n"
)
BLACKBOARD = (
    "Last Name\tFirst Name\tUsername\tStudent ID\t«Quiz 3 [Total Pts: 10 Score] |6\t»"
    "HW 1 [Total Pts: 20 Score] |7\r\n"
    "A\tA\t101\t0012\t«8\t»{}\r\n"
    "B\tB\t102\t0013\t«\t»Needs Grading\r\nC\tC\t103\t0014\t«\t»\r\n"
)
DUTCH_BLACKBOARD = (
    "Achternaam;Voornaam;Gebruikersnaam;HW 1 [Totaal aantal punten: 20,00 Score] |77\r\n"
    "A;A;101;{}\r\nB;B;102;\r\nC;C;103;\r\n"
)
BRIGHTSPACE = (
    "OrgDefinedId,Username,«Quiz Points Grade <Numeric MaxPoints:5>,»Homework 1 Points Grade "
    "<Numeric MaxPoints:20 Weight:10>,«Adjusted Final Grade Numerator,»End-of-Line Indicator\n"
    "#0012,#101,«4,»{},«9,»#\n#0013,#102,«,»,«,»#\n#0014,#103,«,»,«,»#\n"
)
CHAOXING = "一班成绩单\n学号,姓名,成绩\n101,学生甲,{}\n102,学生乙,\n103,学生丙,\n"


def format_export(template, grade=""):
    return template.format(grade).replace("«", "").replace("»", "")


def format_upload(template, grade):
    return "".join(template.format(grade).replace("»", "«").split("«")[::2])


def create_moodle_sheet(id_heading, prefix, grade_heading, maximum_heading, maximum):
    header = f"{id_heading};N;S;{grade_heading};{maximum_heading};C;M (a);M (b)\n"
    return header + "".join(
        f"{prefix}{number};N;S;{grade};{maximum};C;-;-\n"
        for number, grade in [(101, "{}"), (102, ""), (103, "")]
    )


def open_text(tmp_path, content, column=None, homework=HW, name="sheet.csv"):
    return read_sheet(
        write_files(tmp_path, {name: content}) / name, homework, column, {}
    )


def fill_copy(sheet, scores=SCORES):
    grades, messages = sheet.compute_grades(scores, 100)
    return sheet.format_copy(grades), messages


@pytest.mark.parametrize(
    ("system", "template", "encoding", "grade"),
    [
        ("Canvas", CANVAS, "utf-8", "17.5"),
        ("Canvas", CANVAS.replace("s P", "s\xa0P"), "utf-8", "17.5"),
        (
            "Canvas",
            CANVAS.replace(",101,", ",101.0,").replace("20.00", "2.0E+01"),
            "utf-8",
            "17.5",
        ),
        ("Moodle", MOODLE, "utf-8", "17.5"),
        ("Moodle", "Week 1,,,,,\r\n" + MOODLE[1:], "utf-8", "17.5"),
        (
            "Moodle",
            MOODLE[1:].replace(",", ";").replace("20.00", "20,00"),
            "utf-8",
            "17,5",
        ),
        ("Moodle", MOODLE + "Total,,,,,\r\n", "utf-8", "17.5"),
        *(
            ("Moodle", create_moodle_sheet(*words), "utf-8", f"17{words[-1][2]}5")
            for words in [
                ("标识符", "参与人", "成绩", "最高分", "20.00"),
                ("Identifiant", "Participant", "Note", "Note maximale", "20,00"),
                (
                    "Identificador",
                    "Participante",
                    "Calificación",
                    "Calificación máxima",
                    "20,00",
                ),
                ("Identificatie", "Deelnemer", "Cijfer", "Maximaal cijfer", "20,00"),
                ("ID", "Teilnehmer/in", "Bewertung", "Bestwertung", "20,00"),
                ("ID", "参加者", "評点", "最大評点", "20.00"),
                ("Tunniste", "Osallistuja", "Arvosana", "Maksimi", "20,00"),
            ]
        ),
        ("Blackboard", BLACKBOARD, "utf-16", "17.5"),
        ("Blackboard", BLACKBOARD.upper(), "utf-8", "17.5"),
        ("Blackboard", DUTCH_BLACKBOARD, "utf-8", "17,5"),
        (
            "Blackboard",
            DUTCH_BLACKBOARD.replace("Gebruikersnaam", "Tunnus"),
            "utf-8",
            "17,5",
        ),
        ("Brightspace", BRIGHTSPACE, "utf-8", "17.5"),
        ("plain", CHAOXING, "gbk", "87.5"),
        ("plain", "id,HW1,Max Points\n101,{},20\n102,,20\n103,,20\n", "utf-8", "17.5"),
        ("plain", "id,HW1\nMax Points,20\n101,{}\n102,\n103,\n", "utf-8", "17.5"),
        *(
            ("plain", f"id,{heading},HW2\n101,{{}},5\n102,,\n103,,\n", "utf-8", "17.5")
            for heading in (
                "HW1 (20 pts)",
                "HW1 (20)",
                "Homework 1 /20",
                "作业1（满分20分）",
            )
        ),
    ],
)
def test_only_final_scores_are_written_and_scaled(
    tmp_path, system, template, encoding, grade
):
    sheet = open_text(tmp_path, format_export(template).encode(encoding))
    content, messages = fill_copy(sheet)
    assert content.decode(encoding) == format_upload(template, grade)
    assert messages == [
        "Not in the grade sheet: 104",
        "In the grade sheet, with no submission: 103",
    ]
    assert f"{system} sheet" in sheet.description
    assert ("no maximum" if grade == "87.5" else "maximum 20") in sheet.description


def test_topic_overrides_a_shifted_number(tmp_path):
    text = (
        "Student,ID,Section,Homework 2: K-Means (902),Homework 3: Choosing K (903)\n"
        "Points Possible,,,100,100\nA,101,,88,\n"
    )
    sheet = open_text(tmp_path, text, homework="hw02_choosing_k")
    assert "'Homework 3: Choosing K (903)', maximum 100" in sheet.description


@pytest.mark.parametrize(
    "text",
    [
        "Student,ID,Section,Midterm Exam (5512)\nPoints Possible,,,50\nA,101,,47\n",
        "Student,ID,Section,Quiz 1 (5512)\nPoints Possible,,,50\nA,101,,\n",
        "Student,ID,Section,Homework 1: Distances (5512)\nPoints Possible,,,50\nA,101,,\n",
        "Student,ID,Section,Homework 1 (5512)\nPoints Possible,,,50\nA,101,,47\n",
        "Student,ID,Section,HW1 (55),Homework 1 (56)\nPoints Possible,,,5,5\nA,101,,,\n",
        "Username,Total [Total Pts: up to 100 Score] |5\n101,\n",
        "id,Quiz 3\n101,\n",
        "id,HW1 comments\n101,\n",
        "id,Grade\n101,Sophomore\n",
    ],
)
def test_doubtful_column_is_requested(tmp_path, text):
    with pytest.raises(UserError, match="--column"):
        open_text(tmp_path, text)


@pytest.mark.parametrize(
    ("heading", "message"),
    [
        ("Quiz [Total Pts: 10 Score] |6", r"candidates are: 'Quiz [^']*'\.$"),
        (
            "Weighted Total [Total Pts: up to 0 Percentage] |6",
            "only calculated columns",
        ),
    ],
)
def test_calculated_column_is_not_a_candidate(tmp_path, heading, message):
    text = f"Username,Total [Total Pts: up to 100 Score] |5,{heading}\n101,,\n"
    with pytest.raises(UserError, match=message):
        open_text(tmp_path, text)


def test_requested_column_is_overwritten(tmp_path):
    text = "id,Lab 1,Lab 10\n101,3,4\n"
    assert (
        fill_copy(open_text(tmp_path, text, "lab 1"))[0]
        == b"id,Lab 1,Lab 10\n101,87.5,4\n"
    )
    assert fill_copy(open_text(tmp_path, text, HW))[0].endswith(
        b"kmeans\n101,3,4,87.5\n"
    )


def test_grades_that_tutorlib_wrote_may_be_replaced(intake):
    upload, messages = intake.fill_sheet(format_export(MOODLE), {"101": 50.0})
    assert not any("skips" in message for message in messages)
    upload, messages = intake.fill_sheet(
        upload.replace(",10,", ",10.00,"), {"101": 60.0}
    )
    assert upload == format_upload(MOODLE, 12)
    assert "Moodle skips" in messages[-1]
    with pytest.raises(UserError, match="'11' in row 2, which tutorlib did not write"):
        intake.open_sheet(format_export(MOODLE, 11))


@pytest.mark.parametrize("marker", ["EX", "N/A"])
def test_excused_and_unassigned_cells_are_kept(tmp_path, marker):
    content, messages = fill_copy(open_text(tmp_path, format_export(CANVAS, marker)))
    assert content.decode() == format_upload(CANVAS, marker)
    assert messages[-1].endswith("left so: 101")


def test_moodle_grade_above_the_maximum_is_reduced_and_reported(tmp_path):
    content, messages = fill_copy(
        open_text(tmp_path, format_export(MOODLE)), {"101": 111.1}
    )
    assert content.decode() == format_upload(MOODLE, 20)
    assert messages[-1].endswith("reduced to it: 101 (22.22)")


def test_ids_are_never_guessed(tmp_path):
    text = "ID,Grade\n12,\n0013,\n0013,\n0014,\n"
    scores = {"0012": 1.0, "0013": 2.0, "0014": 3.0}
    content, messages = fill_copy(open_text(tmp_path, text), scores)
    assert content.decode() == text.replace("0014,", "0014,3")
    assert messages[:2] == [
        "Not in the grade sheet: 0012",
        "In the grade sheet twice, and left blank: 0013",
    ]


@pytest.mark.parametrize(
    ("template", "old", "new", "message"),
    [
        (CANVAS, "Points Possible", "Punkte", "no Points Possible row"),
        (CANVAS, "20.00", "", "maximum points"),
        (CANVAS, "20.00", "0", "maximum points"),
        (CANVAS, "20.00", '"1,000"', "maximum points"),
        (CANVAS, "ID", "Code", "no column of ids"),
        (MOODLE, "Maximum Grade", "Scale", "Moodle scale"),
        (BLACKBOARD, "20 Score", "up to 20 Score", "Blackboard calculates"),
        (BLACKBOARD, "20 Score", "20 Letter", "not displayed as points"),
    ],
)
def test_sheet_that_could_be_misread_is_refused(tmp_path, template, old, new, message):
    with pytest.raises(UserError, match=message):
        open_text(tmp_path, format_export(template).replace(old, new))


def test_workbook_keeps_its_zeros_formulas_text_and_other_sheets(tmp_path):
    workbook, buffer = Workbook(), io.BytesIO()
    workbook.active.append(["Read me", "=1+1"])
    worksheet = workbook.create_sheet("一班")
    for row in ["名单"], ["序号", "学号", "姓名"], [1, "0012", "=甲"], [2, 13, "乙"]:
        worksheet.append(row)
    worksheet["C3"].data_type, worksheet["B4"].number_format = "s", "0000"
    workbook.save(buffer)
    sheet = open_text(tmp_path, buffer.getvalue(), name="a.xlsx")
    content, messages = fill_copy(sheet, {"0012": 87.5, "0013": 50.0})
    cover, worksheet = load_workbook(io.BytesIO(content)).worksheets
    assert list(worksheet.values)[1:] == [
        ("序号", "学号", "姓名", HW),
        (1, "0012", "=甲", 87.5),
        (2, 13, "乙", 50),
    ]
    assert (worksheet["C3"].data_type, cover["B1"].data_type, messages) == (
        "s",
        "f",
        [],
    )


def test_xls_workbook_becomes_xlsx(tmp_path):
    workbook, buffer = xlwt.Workbook(), io.BytesIO()
    worksheet = workbook.add_sheet("一班")
    for row_index, row in enumerate([["学号", "姓名", "成绩"], [101, "=甲"]]):
        for column_index, value in enumerate(row):
            worksheet.write(row_index, column_index, value)
    workbook.save(buffer)
    sheet = open_text(tmp_path, buffer.getvalue(), name="a.xls")
    worksheet = load_workbook(io.BytesIO(fill_copy(sheet)[0])).active
    assert list(worksheet.values)[1] == (101, "=甲", 87.5)
    assert (worksheet["B2"].data_type, get_output_suffix(sheet.roster.table)) == (
        "s",
        ".xlsx",
    )


def read_roster_ids(tmp_path, content):
    return list(
        read_roster(write_files(tmp_path, {"a.csv": content}) / "a.csv").get_students()
    )


@pytest.mark.parametrize(
    "content",
    [
        "0012\n\n0013\n",
        "学号,备注\n0012,满分\n0013,\n",
        "NetID\n0012\n0013\n",
        "Class list\n\nName;Student ID\nA; 0012\nName;Student ID\nB;００１３\n",
        'student_id\n="0012"\n\'0013\n-\nTotal\n',
        "學號,姓名\n0012,陳大文\n0013,林美玲\n".encode("big5"),
    ],
)
def test_roster_ids(tmp_path, content):
    assert read_roster_ids(tmp_path, content) == ["0012", "0013"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "lists no student"),
        ("student_id,name\n", "lists no student"),
        ("student_id,name\n2.02E+11,A\n", "'2.02E[+]11'.*scientific notation"),
        ("Kerberos\nab1\ncd2\n", "may be a heading"),
        ("Kerberos\nann\nbo\n", "may be a heading"),
    ],
)
def test_unusable_roster_is_refused(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        read_roster_ids(tmp_path, text)


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ("作业二", "作业十二"),
        ("第二十次作业", "第十二次作业"),
        ("Tarea 1", "Tarea 12"),
        ("Devoir 1", "Devoir n° 12"),
        ("Übungsblatt 1", "Übungsblatt 12"),
        ("課題1", "課題12"),
        ("Problem Set 1", "Problem Set 12"),
    ],
)
def test_homework_number_in_other_languages(tmp_path, other, expected):
    sheet = open_text(tmp_path, f"id,{other},{expected}\n101,9,\n", homework="hw12_x")
    assert sheet.heading == expected


def test_decimal_separator_follows_other_grades(tmp_path):
    template = BLACKBOARD.replace("«8\t", "«8,50\t")
    content, _messages = fill_copy(open_text(tmp_path, format_export(template)))
    assert content.decode() == format_upload(template, "17,5")


def test_excused_student_is_not_listed_as_missing(tmp_path):
    sheet = open_text(tmp_path, "id,HW1\n101,EX\n102,\n")
    assert fill_copy(sheet, {})[1] == [
        "In the grade sheet, with no submission: 102",
        "Excused or unassigned in the grade sheet, and left so: 101",
    ]
