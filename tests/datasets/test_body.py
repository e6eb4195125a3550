"""A long file gives the same result with pandas' parser as when parsed row by row."""

from unittest.mock import Mock

import pandas as pd
import pytest

from tutorlib.datasets import body
from tutorlib.datasets.table_reader import TextGrid
from tutorlib.errors import UserError

pytestmark = pytest.mark.filterwarnings("ignore:Totals or notes")
ROWS = [f"n{index},{index},{index}.5," for index in range(150)]


@pytest.mark.parametrize("footer", ["", "\n\nSource: me"])
@pytest.mark.parametrize(
    "row",
    [
        *("a,007,1,", 'a," 007",1,', "a,12345678901234567,1,", "a,1.5,1,", "a,NA,1,"),
        *("a,none,1,", "a,lost,1,", "a,-999,1,", 'a,"1,234",1,', "a,1,５．５,", "a,True,1,"),
        *("", ",,,", " , , ,", "NA,NA,NA,", " a , 1 , 2 ,", "a", "a,1,2,3", "a,1,2,3,4"),
        *('"a\nb",1,2,', '"a,1,2,', "name,n,x,", "a,1,inf,", "a,1e3,1,"),
        *("a,+8613800138000,1,", "a,5%,1,", "\t,\t,,", '"a,1,2,\n"b,1,2,'),
    ],
)  # fmt: skip
def test_irregular_row_outside_the_sample(load_text, monkeypatch, row, footer):
    def load_or_get_error():
        try:
            return load_text(text, missing=[-999])
        except UserError as error:
            return pd.DataFrame({"error": [str(error)]})

    text = "\n".join(["Title", "name,n,x,", *ROWS, row, *ROWS]) + footer
    table = load_or_get_error()
    monkeypatch.setattr(body, "parse_body", Mock(side_effect=pd.errors.ParserError))
    expected = load_or_get_error()
    pd.testing.assert_frame_equal(table, expected, check_exact=True)
    assert table.attrs == expected.attrs


@pytest.mark.parametrize(("separator", "decimal"), [",.", ";,", "\t.", " ."])
def test_clean_file_is_not_parsed_row_by_row(
    load_text, monkeypatch, separator, decimal
):
    expected = pd.DataFrame({"id": "007", "n": range(300), "x": 0.25})
    monkeypatch.delattr(TextGrid, "rows")
    text = expected.to_csv(index=False, sep=separator, decimal=decimal)
    pd.testing.assert_frame_equal(load_text(text), expected)


@pytest.mark.parametrize("row", ["", ",,,", '"a\nb",1,2,'])
def test_empty_row_or_line_break_needs_no_row_list(load_text, monkeypatch, row):
    monkeypatch.delattr(TextGrid, "rows")
    table = load_text("\n".join(["name,n,x,", *ROWS, row, *ROWS]))
    assert (len(table), table["n"].dtype) == (300 + ("a" in row), "int64")


@pytest.mark.parametrize("line_end", ["\n", "\r"])
def test_two_stray_quotes_do_not_merge_rows(load_text, line_end):
    with pytest.raises(UserError, match="Row 152 .* quotation mark"):
        load_text(line_end.join(["name,n,x,", *ROWS, '"a,1,2,', '"b,1,2,']))


def test_year_and_month_outside_the_sample(load_text):
    table = load_text("month\n" + "2024.1\n" * 300 + "2024.10\n")
    assert table["month"].unique().tolist() == ["2024.1", "2024.10"]


def test_integer_beside_three_decimals_outside_the_sample(load_text):
    with pytest.raises(UserError, match="decimals or thousands"):
        load_text("name\tn\n" + "a\t62.100\n" * 300 + "b\t950\n")


def test_header_and_footer_options_outside_the_sample(load_text):
    text = "\n".join(["name,n,x,", *ROWS, *ROWS])
    assert len(load_text(text, footer=152)) == 150
    assert len(load_text(text, header=151)) == 150
