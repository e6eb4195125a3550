"""What the filled copy of a sheet keeps, and the messages on files that cannot be used."""

import io

import pandas as pd
import pytest
import xlwt
from odf.opendocument import load
from odf.table import TableCell
from openpyxl import Workbook, load_workbook

from tests.classroom.factories import write_files
from tests.classroom.lms.test_sheets import fill_copy, open_text
from tutorlib.classroom.extensions import read_extensions
from tutorlib.classroom.mark_files import read_mark_sheets
from tutorlib.classroom.roster import read_roster
from tutorlib.errors import UserError

SHEETS = {"Notes": [["Room"], [7]], "Grades": [["ID", "HW1", "Total"], [101, "", 5]]}


def save_workbook(workbook):
    workbook.save(buffer := io.BytesIO())
    return buffer.getvalue()


def create_ods(has_formula):
    with pd.ExcelWriter(buffer := io.BytesIO(), engine="odf") as writer:
        for name, rows in SHEETS.items():
            pd.DataFrame(rows).to_excel(
                writer, sheet_name=name, header=False, index=False
            )
    document = load(buffer)
    if has_formula:
        document.getElementsByType(TableCell)[-1].setAttribute("formula", "of:=[.B2]+5")
    return save_workbook(document)


def create_xls(has_formula):
    workbook = xlwt.Workbook()
    for name, rows in SHEETS.items():
        worksheet = workbook.add_sheet(name)
        worksheet.visibility = int(name == "Notes")  # 1 is hidden
        for row_index, row in enumerate(rows):
            for column_index, value in enumerate(row):
                worksheet.write(row_index, column_index, value)
    if has_formula:
        worksheet.write(1, 3, xlwt.Formula("B2+C2"))
    return save_workbook(workbook)


@pytest.mark.parametrize(
    ("name", "create_file", "state"),
    [("a.ods", create_ods, "visible"), ("a.xls", create_xls, "hidden")],
)
def test_conversion_keeps_all_sheets_and_refuses_formulas(
    tmp_path, name, create_file, state
):
    sheet = open_text(tmp_path, create_file(has_formula=False), name=name)
    workbook = load_workbook(io.BytesIO(fill_copy(sheet)[0]))
    assert [(each.title, list(each.values)) for each in workbook] == [
        ("Notes", [("Room",), (7,)]),
        ("Grades", [("ID", "HW1", "Total"), (101, 87.5, 5)]),
    ]
    assert (workbook["Notes"].sheet_state, workbook.active.title) == (state, "Grades")
    assert "xlsx" in sheet.description
    with pytest.raises(UserError, match=f"{name} has formulas.*Save it as xlsx"):
        open_text(tmp_path, create_file(has_formula=True), name=name)


def test_formula_is_refused_only_if_it_outlasts_omitted_columns(tmp_path):
    workbook = Workbook()
    workbook.active.append(["Student", "ID", "Section", "HW1 (55)", "Total"])
    workbook.active.append(["Points Possible", None, None, 100])
    workbook.active.append(["Ann", 101, "A", None, "=D3"])
    content, _ = fill_copy(open_text(tmp_path, save_workbook(workbook), name="a.xlsx"))
    rows = list(load_workbook(io.BytesIO(content)).active.values)
    assert rows[2] == ("Ann", 101, "A", 87.5)
    workbook.create_sheet("Summary").append(["=SUM(Sheet!D3:E3)"])
    with pytest.raises(UserError, match="formula in sheet 'Summary'"):
        open_text(tmp_path, save_workbook(workbook), name="a.xlsx")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id;HW1\n101;\n", "87,5"),
        ("id;HW1;HW2\n101;;1.5\n", "87.5"),
        ("id\tHW1\n101\t\n", "87.5"),
        ("Identifier;Grade;Maximum Grade\nParticipant 101;;100\n", "87.5"),
    ],
)
def test_decimal_separator(tmp_path, text, expected):
    assert expected in fill_copy(open_text(tmp_path, text))[0].decode()


@pytest.mark.parametrize("read_file", [read_roster, read_extensions, read_mark_sheets])
@pytest.mark.parametrize(
    "content",
    ["ID;Nazwisko\n3;Łukasz Żak\n1;Świątek\n2;Dvořák\n".encode("cp1250"), b"<html>"],
)
def test_message_names_no_option_of_load_table(tmp_path, read_file, content):
    with pytest.raises(UserError, match=r"^a\.csv[^=]*CSV UTF-8[^=]*$"):
        read_file(write_files(tmp_path, {"a.csv": content}) / "a.csv")


def test_exemption_in_the_sheet_is_named_as_the_cause(classroom):
    download = classroom.write_download({"101.ipynb": "damaged"})
    classroom.grade(download)
    for cell, cause in ("EX", "excused in the grade sheet"), ("", "no longer excused"):
        write_files(classroom.root, {"sheet.csv": f"id,HW1\n101,{cell}\n"})
        assert cause in classroom.grade("--sheet", "sheet.csv")
