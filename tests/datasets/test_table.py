"""The rules of `load_table`. In a sample file, " / " separates rows."""

import numpy as np
import pandas as pd
import pytest
from numpy import nan

from tutorlib import datasets, load_table
from tutorlib.errors import UserError

CLEAN = pd.DataFrame(
    {"name": ["a", "b", "c"], "x": [1.5, nan, -1200.25], "n": [1, 2, 3]}
)
ROWS = "a,1.5,1\nb,,2\nc,-1200.25,3\n"
TEXT = "name,x,n\n" + ROWS


def assert_table_equal(table, columns):
    pd.testing.assert_frame_equal(table, pd.DataFrame(columns))


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.replace("\n", "\r\r\n"),
        TEXT.replace(",", "\t"),
        TEXT.replace(",", "|"),
        TEXT.replace(",", "，"),
        TEXT.replace(",", ",\t"),
        TEXT.replace("\n", "\t\n"),
        '"name\t",x,n\n"a\t",1.5,1\n"b\t",,2\n"c\t",-1200.25,3\n',
        TEXT.replace(",,", ",:,").replace("-", "–"),
        "# name x n\na 1.5 1\nb nan 2\nc -1200.25 3\n",
        TEXT.replace("\n", ",\n"),
        TEXT.replace("1.5", "１．５"),
        TEXT.replace("-1200.25", "(1200.25)"),
        TEXT.replace("-1200.25", "1200.25-"),
        "name;x;n\na;1,5;1\nb;;2\nc;-1.200,25;3\n",
        "sep=;\nname;x;n\na;1,5;1\nb;N/A;2\nc;−1 200,25;3\n",
        'name, x, n\na, 1.5, 1\nb, ?, 2\nc, "-1,200.25", 3',
        "name    x  n\n a  1.5  1\n b   NA  2\n c -1200.25 3\n",
        "Survey, spring 2020\n\n name , x , n \n" + ROWS,
        "Survey, 2024\n" + TEXT,
        "# a, b, c\n# d, e, f\n" + TEXT,
        "Survey,,\nYear,2020,\n,,\nname,x,n\n,,\n" + ROWS + ",,\n\n",
        "name,x,n\n-,-,-\n" + ROWS,
        "name,x,n\n:--,--:,--:\n" + ROWS,
        "# " + TEXT,
        "# name x n\n#\na 1.5 1\nb nan 2\nc -1200.25 3\n",
        "# key: value, more\n" * 70 + TEXT,
        "# comment\n" * 7000 + TEXT.replace(",", ";"),
        "# a, b\n#\n# c, d\n# name x n\na 1.5 1\nb nan 2\nc -1200.25 3\n",
        "Survey\nname x n\na 1.5 1\nb nan 2\nc -1200.25 3\n",
        TEXT.replace("-1200.25", '" $(1,200.25)"'),
        "name,x,n\n,(mm),[%]\n" + ROWS,
    ],
)
def test_format_variant_equals_clean_table(load_text, text):
    pd.testing.assert_frame_equal(load_text(text), CLEAN)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("1,5 2,5 / 3,25 4", {"column_1": [1.5, 3.25], "column_2": [2.5, 4]}),
        ("1, 5 / 3, 4.5", {"column_1": [1, 3], "column_2": [5, 4.5]}),
        ("a b,n / P 1,25 / P 2,30", {"a b": ["P 1", "P 2"], "n": [25, 30]}),
        ("home / 1 Main St / 2 High St", {"home": ["1 Main St", "2 High St"]}),
        ("# of rooms,x / 1,2", {"# of rooms": [1], "x": [2]}),
        ("x,y / $(300),$ - / $5,$2", {"x": [-300, 5], "y": [0, 2]}),
        ('s,x / "1,2",3.5 / 3,2.75', {"s": ["1,2", "3"], "x": [3.5, 2.75]}),
        ("s\tx / 0,2\t3.5 / 3\t2.75", {"s": ["0,2", "3"], "x": [3.5, 2.75]}),
        ('x,y / "1,2","0,5"', {"x": [1.2], "y": [0.5]}),
        ("x\ty / 62.100\t1.125 / 24.310\t2", {"x": [62.1, 24.31], "y": [1.125, 2]}),
        ("x\ty / 62.100\t0.5 / 950\t2", {"x": [62.1, 950], "y": [0.5, 2]}),
        ("1,2 / 3,4", {"column_1": [1, 3], "column_2": [2, 4]}),
        ("1.5,a / 2.5,b", {"column_1": [1.5, 2.5], "column_2": ["a", "b"]}),
        (
            "2020-01-02 / 2020-01-03",
            {"column_1": pd.to_datetime(["2020-01-02", "2020-01-03"])},
        ),
        ("land,2021,2020 / A,1.5,2", {"land": ["A"], "2021": [1.5], "2020": [2]}),
        ("0,1 / 1.5,2 / 2.5,3", {"0": [1.5, 2.5], "1": [2, 3]}),
        ("land,2020-01-02 / A,1", {"land": ["A"], "2020-01-02": [1]}),
        (",x,x,x_2 / 0,1,2,3", {"column_1": [0], "x": [1], "x_3": [2], "x_2": [3]}),
        (",x / a,1 / b,2", {"column_1": ["a", "b"], "x": [1, 2]}),
        (",,x,y / a,u,1,2", {"column_1": ["a"], "column_2": ["u"], "x": [1], "y": [2]}),
        ("x,y, / 1", {"x": [1], "y": [nan]}),
        ("1.5,NA / 2.5,NA", {"column_1": [1.5, 2.5], "column_2": [nan, nan]}),
        ('x,s / 1.234,"1,5" / 2.345,a', {"x": [1.234, 2.345], "s": ["1,5", "a"]}),
        ("x,y, / 1,2,a", {"x": [1], "y": [2], "column_3": ["a"]}),
        (
            '"x" "y" / "a" 1 2 / "b" 3 4',
            {"column_1": ["a", "b"], "x": [1, 3], "y": [2, 4]},
        ),
        ("x;y / 1.234,5;4.087", {"x": [1234.5], "y": [4087]}),
        ("x,y / (1.5),(2.5) / 1,2", {"x": [-1.5, 1], "y": [-2.5, 2]}),
        ("Survey, 2024 /  / y;a,b / 193.7;0848", {"y": [193.7], "a,b": ["0848"]}),
        ("name,x / a,1 / * b,2", {"name": ["a", "* b"], "x": [1, 2]}),
        ("x y / 100 200 / 300 400", {"x": [100, 300], "y": [200, 400]}),
        ("x / 100 200 / 300 400", {"x": [100200, 300400]}),
        ("full name / Ann Lee / Bo Li", {"full name": ["Ann Lee", "Bo Li"]}),
        ("id,x / 01,1 / 02,2", {"id": ["01", "02"], "x": [1, 2]}),
        ("id / 12345678901234567890 / 1", {"id": ["12345678901234567890", "1"]}),
        ("id / 012 / 345 / 67X", {"id": ["012", "345", "67X"]}),
        ("# x / 1 2 / 3 4", {"#": [1, 3], "x": [2, 4]}),
        ("评语 / 好，快 / 慢", {"评语": ["好，快", "慢"]}),
        (
            "a,b,c\tx / A,P,AT\t1 / A,P,BE\t2",
            {"a,b,c": ["A,P,AT", "A,P,BE"], "x": [1, 2]},
        ),
        ("name / Nan / Null / Na / NA", {"name": ["Nan", "Null", "Na", nan]}),
        ("sign,code / +,NA / -,FR", {"sign": ["+", "-"], "code": ["NA", "FR"]}),
        ("x,y / none,1 / unknown,2", {"x": ["none", "unknown"], "y": [1, 2]}),
        ('x,y / "1,234",1.5% / $5,50%', {"x": [1234, 5], "y": [0.015, 0.5]}),
        ("x / 0 / 50％ / 25 %", {"x": [0, 0.5, 0.25]}),
        (
            "month,x / 2024.1,1 / 2024.10,2",
            {"month": ["2024.1", "2024.10"], "x": [1, 2]},
        ),
        ("month / 2024.09 / NA", {"month": ["2024.09", nan]}),
        (
            "x,y / 2024.10,2020.5 / 1999.95,2021.1",
            {"x": [2024.1, 1999.95], "y": [2020.5, 2021.1]},
        ),
        (
            "tel / +8613800138000 / 13900139000",
            {"tel": ["+8613800138000", "13900139000"]},
        ),
        (
            "tel / +33 612 345 678 / +1 (415) 555-0100",
            {"tel": ["+33 612 345 678", "+1 (415) 555-0100"]},
        ),
        ("x,y / +5,+12345678901 / +70,-3", {"x": [5, 70], "y": [12345678901, -3]}),
        ("name,x / a,1 / b,2 / c", {"name": ["a", "b", "c"], "x": [1, 2, nan]}),
    ],
)
def test_header_and_column_types(load_rows, rows, expected):
    assert_table_equal(load_rows(rows), expected)


@pytest.mark.parametrize(
    ("rows", "options", "expected"),
    [
        ("a / -999.0 / 2.5", {"missing": [-999]}, [nan, 2.5]),
        ("a / 1 / -999", {"missing": "-999"}, [1, nan]),
        ("a,b / NA,1 / -,2 / ,3 / 1.50,4", {"text": ["a"]}, ["NA", "-", nan, "1.50"]),
    ],
)
def test_missing_and_text_options(load_rows, rows, options, expected):
    assert_table_equal(load_rows(rows, **options)[["a"]], {"a": expected})


@pytest.mark.parametrize(
    ("rows", "message", "options", "expected"),
    [
        (
            "x;y / 1,234;1 / 2,500;2",
            "row 2, '1,234'",
            {"decimal": ","},
            {"x": [1.234, 2.5]},
        ),
        (
            "lat;pop / 48.857;2,1",
            "decimal=",
            {"decimal": "."},
            {"lat": [48.857], "pop": ["2,1"]},
        ),
        ("lat;pop / 48,857;2.1", "decimal=", {"decimal": ","}, {"lat": [48.857]}),
        ('s,n / "1,2",7 / 3,8', "list", {"decimal": "."}, {"s": ["1,2", "3"]}),
        ('s,n / "1,2",7 / 3,8', "list", {"decimal": ","}, {"s": [1.2, 3]}),
        ("s;x / 1,2;0.5", "list", {"text": "s"}, {"s": ["1,2"]}),
        (
            "s\tn / a\t62.100 / b\t950",
            "thousands",
            {"decimal": ","},
            {"n": [62100, 950]},
        ),
        (
            "s\tn / a\t62.100 / b\t950",
            "thousands",
            {"decimal": "."},
            {"n": [62.1, 950]},
        ),
        ("Run 5, 20 C / t v / 0 0.5 / 1 1.5", "header=2", {"header": 2}, {"t": [0, 1]}),
        (
            "a b / 1 200,5 / 3 400,5",
            "one number",
            {"separator": ";"},
            {"a b": [1200.5, 3400.5]},
        ),
        ("# a, b / s,t / u,v", "header=", {"header": 2}, {"s": ["u"]}),
        ("x / 1,5 / 2,5", "one number or two", {"separator": ";"}, {"x": [1.5, 2.5]}),
        (
            "x,y / 1,1 / 2,2 / lost,2",
            "row 4 has 'lost'",
            {"missing": ["lost"]},
            {"x": [1, 2, nan]},
        ),
        (
            "x,y / 1,1 / 2b,2 / 3,3",
            "row 3 has '2b'",
            {"text": ["x"]},
            {"x": ["1", "2b", "3"]},
        ),
        (
            "x / 20 / 50%",
            "mixes units: row 3 has '50%'",
            {"text": "x"},
            {"x": ["20", "50%"]},
        ),
        (
            "x / $2 / €5",
            "mixes units: row 3 has '€5'",
            {"text": "x"},
            {"x": ["$2", "€5"]},
        ),
        (
            "x,y / mm,g / 1,2 / 3,4",
            "header=1, units=1",
            {"units": True},
            {"x": [1, 3]},
        ),
        (
            "id,x / ,mm / a,1 / b,2",
            "units=1",
            {"units": True, "header": 1},
            {"x": [1, 2]},
        ),
        ("shop,1,2,3 / A,5,7,2 / B,1,1,4", "header=1", {"header": 1}, {"1": [5, 1]}),
        ("sample,400,410,420 / A,.1,.2,.4", "header=1", {"header": 1}, {"400": [0.1]}),
        ("400.5,401,401.5 / .1,.2,.4", "header=1", {"header": 1}, {"401": [0.2]}),
        ("Ann,7 / Bob,8", "header=0", {"header": 0}, {"column_2": [7, 8]}),
        (
            "Ann, / Bob,8.5 / Cy,1",
            "header=0",
            {"header": 0},
            {"column_2": [nan, 8.5, 1]},
        ),
        (
            "name,score / Ann,absent / Bob,7 / Cy,8 / Di,9",
            "header=1",
            {"missing": ["absent"]},
            {"score": [nan, 7, 8, 9]},
        ),
        ("Survey, 2024 / name,x / a,1 / b,2", "header=", {"header": 2}, {"x": [1, 2]}),
        ("name,city, / a,b,c / d,e,f", "header=1", {"header": 1}, {"name": ["a", "d"]}),
        (
            "Source,WDI /  / land,code,1960,1990 / A,a,1.5,2 / B,b,2.5,3",
            "header=3",
            {"header": 3},
            {"1990": [2, 3]},
        ),
        ("x\ty / a\t1\t2 / b\t3\t4", "one name fewer", {"header": 1}, {"x": [1, 3]}),
        (
            "1.5\t2\t1 / 2.5\t\t3\t1 / 3.5\t4\t2 / 1\t1\t1",
            "Row 2 .* separator=' '",
            {"separator": r"\s+"},
            {"column_2": [2, 3, 4, 1]},
        ),
        (
            "company,sales / Shell,3 / BP,4 / Eni,2 / Total,5",
            "footer=0",
            {"footer": 0},
            {"sales": [3, 4, 2, 5]},
        ),
        (
            "company,sales / Shell,3 / BP,4 / Total,5",
            "footer=4",
            {"footer": 4},
            {"sales": [3, 4]},
        ),
    ],
)
def test_ambiguous_file_raises_and_option_resolves_it(
    load_rows, rows, message, options, expected
):
    with pytest.raises(UserError, match=message):
        load_rows(rows)
    assert_table_equal(load_rows(rows, **options)[list(expected)], expected)


@pytest.mark.parametrize(
    ("footer", "notes"),
    [
        ("Total,-1198.75,6 /  / Source: me", ["Total -1198.75 6", "Source: me"]),
        ("Sum,,6 / Average,-599.4,", ["Sum 6", "Average -599.4"]),
        (
            "注：按当年价格计算 / 数据来源：统计局",
            ["注：按当年价格计算", "数据来源：统计局"],
        ),
        ("* estimated", ["* estimated"]),
        ("1) estimated / By Ann", ["1) estimated", "By Ann"]),
        ("_____ / Stand: 2024", ["_____", "Stand: 2024"]),
        ("© Destatis", ["© Destatis"]),
        ("Insgesamt,,6", ["Insgesamt 6"]),
        ("Source: census, 2020", ["Source: census 2020"]),
        (" / Exported on Monday", ["Exported on Monday"]),
    ],
)
def test_footer_is_omitted_with_warning(load_rows, footer, notes):
    with pytest.warns(UserWarning, match=": row [56].* footer=0"):
        table = load_rows(TEXT + footer)
    pd.testing.assert_frame_equal(table, CLEAN)
    assert table.attrs["notes"] == notes


@pytest.mark.parametrize("label", ["全国", "Yhteensä", ""])
@pytest.mark.parametrize("row_count", [4, 300])
@pytest.mark.parametrize("is_first", [True, False])
def test_row_of_column_sums_is_omitted_whatever_its_label(
    load_rows, label, row_count, is_first
):
    rows = [f"r{index},{index},{index}.5,0.5" for index in range(row_count)]
    expected = load_rows(" / ".join(["name,n,x,rate", *rows]))
    total = f"{label},{expected.n.sum()},{expected.x.sum()},0.5"
    rows.insert(0 if is_first else row_count, total)
    text = " / ".join(["name,n,x,rate", *rows])
    with pytest.warns(UserWarning, match=f": row {rows.index(total) + 2}. .* footer=0"):
        table = load_rows(text)
    pd.testing.assert_frame_equal(table, expected)
    assert table.attrs["notes"] == [total.replace(",", " ").strip()]
    assert len(load_rows(text, footer=0)) == row_count + 1


@pytest.mark.parametrize(
    "rows",
    [
        "a,1,1 / b,2,2 / c,3,3",
        "a,1,3 / b,2,4 / c,6,8 / d,3,5",
        "a,1,2 / b,2,3 / c,3,4 / d,7,10",
        "a,1000,2000 / b,2000,3000 / c,3000,4000 / d,6010,9010",
        "a,1,5 / b,2,5 / c,3,5 / d,6,5",
        "a,0,0 / b,1,10 / c,2,20 / d,3,30",
        "a,1,1 / b,2,2 / c,3,3 / d,6,6",
        "a,1,0 / b,0,1 / c,0,0 / d,1,1",
    ],
)
def test_coincidental_sum_is_data(load_rows, rows):
    assert len(load_rows("name,x,y / " + rows)) == rows.count("/") + 1


@pytest.mark.parametrize(
    "rows",
    [
        "World,60.4,19.2 / a,10.1,5.0 / b,20.1,6.1 / c,30.1,8.0",
        "a,1,3 / b,2,4 / c,7,8 /  / ,3.33,5",
    ],
)
def test_rounded_sum_or_separated_mean_is_omitted(load_rows, rows):
    with pytest.warns(UserWarning, match="footer=0"):
        assert load_rows("name,x,y / " + rows)["name"].tolist() == ["a", "b", "c"]


@pytest.mark.parametrize("shape", [(3, 2), (100, 3), (40, 64)])
@pytest.mark.parametrize("delimiter", [" ", ",", "\t"])
@pytest.mark.parametrize("has_header", [False, True])
def test_savetxt_output_round_trips(tmp_path, shape, delimiter, has_header):
    expected = np.random.default_rng(0).normal(size=shape)
    names = [f"column_{index + 1}" for index in range(shape[1])]
    header = delimiter.join(names) if has_header else ""
    np.savetxt(path := tmp_path / "x.txt", expected, delimiter=delimiter, header=header)
    assert_table_equal(load_table(path), dict(zip(names, expected.T)))


def test_comment_with_more_words_than_columns_is_a_title(load_rows):
    table = load_rows("# my first points / 1.5 2.5 / 3.5 4.5")
    assert_table_equal(table, {"column_1": [1.5, 3.5], "column_2": [2.5, 4.5]})
    assert table.attrs["notes"] == ["# my first points"]


def test_long_file_with_full_width_commas(load_text):
    assert load_text("甲，乙\n" + "1，2.5\n" * 300).shape == (300, 2)


def test_footer_below_two_rows(load_rows):
    with pytest.warns(UserWarning, match="row 5"):
        assert load_rows("name,x,y / a,1,2 / b,3,4 /  / Source: me").shape == (2, 3)


@pytest.mark.parametrize(
    "date",
    [
        "2020-03-25",
        "2020/3/25",
        "25/03/2020",
        "3/25/2020",
        "25.03.2020",
        "2020年3月25日",
        "25 Mar 2020",
    ],
)
def test_date_formats(load_rows, date):
    assert load_rows(f"day,x / {date},1")["day"][0] == pd.Timestamp(2020, 3, 25)


def test_ambiguous_date_stays_text(load_rows):
    with pytest.warns(UserWarning, match="day first or month first"):
        assert load_rows("day,x / 01/02/2020,1")["day"][0] == "01/02/2020"


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ("", {}, "empty"),
        ("x,y", {}, "no rows of data"),
        ('x,y / 1,"a / 2,b', {}, "Row 2 .* quotation mark"),
        ("x,y / a,1 / b,c,2 / d,3 / e,4", {}, "Row 3 has more cells"),
        ("<html><table><tr><td>1", {}, "neither delimited text nor a workbook"),
        ("x,y / 1,2", {"separator": ";;"}, "separator must be one character"),
        ("x,y / 1,2", {"header": 5}, "Row 5 is empty"),
    ],
)
def test_invalid_input_raises(load_rows, rows, options, message):
    with pytest.raises(UserError, match=message):
        load_rows(rows, **options)


def test_penguin_records_match_pandas():
    path = datasets.penguins_raw_file()
    expected = pd.read_csv(path, parse_dates=["Date Egg"])
    pd.testing.assert_frame_equal(load_table(path), expected)


def test_floats_round_trip_exactly(load_text):
    rng = np.random.default_rng(0)
    expected = pd.DataFrame(
        {"x": rng.normal(size=300) * 10.0 ** rng.integers(-30, 30, 300)}
    )
    for row_count in (30, 300):
        table = load_text(expected[:row_count].to_csv(index=False))
        pd.testing.assert_frame_equal(table, expected[:row_count], check_exact=True)
