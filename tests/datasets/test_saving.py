"""Cell values and types in the workbooks that `save_table` writes."""

from datetime import datetime
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

from tutorlib import choose_k, datasets, load_table, save_table
from tutorlib.errors import UserError


def read_columns(path):
    return [list(column) for column in load_workbook(path).active.columns]


def test_text_stays_text_in_cells_and_header(tmp_path):
    texts = ["=1+1", "+1", "-1", "@SUM(A1)", "#REF!", "007", "1e5", "北京", "a\nb"]
    path = save_table(pd.DataFrame({"=A2": texts}), tmp_path / "a.xlsx")
    (column,) = read_columns(path)
    assert [cell.value for cell in column] == ["=A2", *texts]
    assert {(cell.data_type, cell.number_format) for cell in column} == {("s", "@")}
    with ZipFile(path) as archive:
        assert b"<f>" not in archive.read("xl/worksheets/sheet1.xml")


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (-2.5, -2.5),
        (1e20, 1e20),
        (7, 7),
        (True, True),
        (pd.NA, None),
        (np.nan, None),
        (pd.Timestamp("2020-03-04"), datetime(2020, 3, 4)),
        (10**17 + 1, "100000000000000001"),
        (np.inf, "inf"),
        (pd.Timestamp("1850-03-04"), "1850-03-04 00:00:00"),
        (pd.Timestamp("2020-03-04", tz="UTC"), "2020-03-04 00:00:00+00:00"),
    ],
)
def test_supported_types_are_preserved(tmp_path, value, expected):
    path = save_table(pd.DataFrame({"a": [value], "b": [1]}), tmp_path / "a.xlsx")
    actual = read_columns(path)[0][1].value
    assert actual == expected and type(actual) is type(expected)


def test_round_trip_without_overwriting(tmp_path):
    table = pd.DataFrame({"编号": ["007", "010"], "mass": [1.5, np.nan]})
    first = save_table(table, tmp_path / "new" / "a.xlsx")
    second = save_table(table[:1], first)
    assert (first.name, second.name) == ("a.xlsx", "a_2.xlsx")
    pd.testing.assert_frame_equal(load_table(first), table)


@pytest.mark.parametrize(
    ("values", "name", "message"),
    [
        ([1], "a.csv", "End the name in .xlsx"),
        (["fine", "a\x07"], "a.xlsx", "Column 'a', row 3"),
        (["a" * 40_000], "a.xlsx", "Column 'a', row 2"),
        (range(2**20), "a.xlsx", "in parts"),
    ],
)
def test_unsupported_table_or_path_raises(tmp_path, values, name, message):
    with pytest.raises(UserError, match=message):
        save_table(pd.DataFrame({"a": values}), tmp_path / name)
    assert not list(tmp_path.iterdir())


GROUPS = pd.DataFrame({"k": [2, 2, 3], "x": [1, 3, 5]}).groupby("k")


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (GROUPS.sum(), {"k": [2, 3], "x": [4, 5]}),
        (GROUPS["x"].sum(), {"k": [2, 3], "x": [4, 5]}),
        (GROUPS.agg(["min", "max"]), {"k": [2, 3], "x min": [1, 5], "x max": [3, 5]}),
        (pd.DataFrame({"x": [1]}, index=["mean"]), {"index": ["mean"], "x": [1]}),
        (pd.DataFrame({"x": [1]}, index=[7]), {"x": [1]}),
        (np.array([[1, 2]]), {"column_1": [1], "column_2": [2]}),
        (pd.Series([1, 2]), {"column_1": [1, 2]}),
    ],
)
def test_index_labels_series_and_arrays_are_saved(tmp_path, table, expected):
    path = save_table(table, tmp_path / "a.xlsx")
    assert pd.read_excel(path, engine="openpyxl").to_dict("list") == expected


def test_choose_k_result_keeps_k(tmp_path):
    scores = choose_k(datasets.blobs(30)[0], range(2, 5))
    assert load_table(save_table(scores, tmp_path / "a.xlsx"))["k"].tolist() == [
        2,
        3,
        4,
    ]


def test_home_directory_is_expanded(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    assert save_table(pd.DataFrame({"x": [1]}), "~/a.xlsx") == tmp_path / "a.xlsx"


def test_other_types_raise(tmp_path):
    with pytest.raises(UserError, match="got str"):
        save_table("a.xlsx", tmp_path / "a.xlsx")
