import csv
import io
from datetime import date

import pandas as pd
import pytest
import xlwt

from tutorlib import load_table
from tutorlib.datasets import size_limits
from tutorlib.datasets.table_reader import SheetGrid, read_grid, read_grids
from tutorlib.errors import UserError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_text_grid_is_written_back_byte_for_byte(tmp_path, encoding):
    data = '学号; 成绩 \r\n\r\n007;1,50\r\n"a;b";2\r\n'.encode(encoding)
    (path := tmp_path / "sheet.xls").write_bytes(data)
    grid, buffer = read_grid(path), io.StringIO()
    assert grid.rows == [["学号", " 成绩 "], [], ["007", "1,50"], ["a;b", "2"]]
    csv.writer(buffer, **vars(grid.dialect)).writerows(grid.rows)
    assert buffer.getvalue().encode(grid.encoding) == data


def test_sheet_grid_keeps_cell_types_and_positions(write_workbook):
    rows = [[], [None, 7, 7, 1.125, True, date(2020, 1, 2), "#DIV/0!"]]
    grid = read_grid(write_workbook({"B2": "0000"}, data=rows))
    expected = ["", "0007", 7, 1.125, True, date(2020, 1, 2), "#DIV/0!"]
    assert grid == SheetGrid("data", [[""] * 7, expected])
    assert list(map(type, grid.rows[1])) == list(map(type, expected))


def test_workbook_numbers_and_booleans_are_not_reparsed(write_workbook):
    rows = [
        ["x", "ids", "ok", "y"],
        [1.125, "1,2", True, "9.5"],
        [2.375, "3,4", False, 2],
    ]
    path = write_workbook(data=rows)
    expected = pd.DataFrame(
        {"x": [1.125, 2.375], "ids": ["1,2", "3,4"], "ok": [True, False], "y": [9.5, 2]}
    )
    pd.testing.assert_frame_equal(load_table(path), expected)
    pd.testing.assert_frame_equal(
        load_table(path, decimal=","), expected.assign(ids=[1.2, 3.4])
    )


def test_decimal_comma_text_in_workbook_without_floats(write_workbook):
    path = write_workbook(data=[["x", "n"], ["12,5", 1]])
    assert load_table(path)["x"].tolist() == [12.5]


def test_formatting_of_empty_cells_does_not_count_towards_limit(write_workbook):
    rows = [["x", "y"], *([index, 0.5] for index in range(1300))]
    path = write_workbook({f"XFD{row}": "0.0" for row in range(1, 1302)}, data=rows)
    assert load_table(path).shape == (1300, 2)


def test_xls_and_ods(tmp_path):
    expected = pd.DataFrame({"名": ["007", "b"], "x": [1.125, 2]})
    expected.to_excel(tmp_path / "table.ods", index=False)
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("data")
    for row, cells in enumerate([list(expected), *expected.to_numpy().tolist()]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    workbook.save(tmp_path / "table.xls")
    for name in ["table.ods", "table.xls"]:
        pd.testing.assert_frame_equal(load_table(tmp_path / name), expected)


def test_error_for_several_sheets_suggests_the_largest(write_workbook):
    sheets = {"Read me": [["Text"]], "Sheet": [["x"], [1], [2]], "Empty": []}
    path = write_workbook(**sheets)
    assert [grid.sheet for grid in read_grids(path)] == ["Read me", "Sheet"]
    with pytest.raises(UserError, match="sheet='Sheet'"):
        load_table(path)
    with pytest.raises(UserError, match="no sheet 'Data'"):
        load_table(path, sheet="Data")
    assert load_table(path, sheet="Sheet")["x"].tolist() == [1, 2]


def test_truncated_workbook_raises(write_workbook):
    path = write_workbook(data=[["x"], [1]])
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(UserError, match="damaged"):
        read_grid(path)


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zip"])
def test_compressed_file_raises(tmp_path, suffix):
    pd.DataFrame({"x": [1, 2]}).to_csv(path := tmp_path / f"table.csv.{suffix}")
    with pytest.raises(UserError, match=r"compressed.*Extract"):
        load_table(path)


def test_distant_cell_exceeds_cell_limit(write_workbook):
    path = write_workbook(data=[["x"], *[[]] * 10_000, {"XFD": 1}])
    with pytest.raises(UserError, match="over the limit"):
        read_grid(path)


@pytest.mark.parametrize("limit", ["MAX_CELLS", "MAX_BYTES"])
@pytest.mark.parametrize("row_count", [3, 300])
def test_size_limits(load_text, monkeypatch, limit, row_count):
    monkeypatch.setattr(size_limits, limit, 2 * row_count - 1)
    with pytest.raises(UserError, match="over the limit"):
        load_text("x,y\n" + "1,2\n" * row_count)


def test_numeric_missing_marker_applies_only_to_numbers(write_workbook):
    path = write_workbook(data=[["x", "ok", "id"], [0, False, "00"], [2, True, "01"]])
    expected = pd.DataFrame({"x": [None, 2], "ok": [False, True], "id": ["00", "01"]})
    pd.testing.assert_frame_equal(load_table(path, missing=[0.0]), expected)
