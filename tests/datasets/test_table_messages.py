"""An error of `load_table` suggests only options that apply. " / " separates rows."""

import re

import pytest

from tutorlib.errors import UserError

DATA = " / ".join(f"{index},{index}.5" for index in range(30))


def get_suggested_options(error):
    return re.findall(r"(?:header|units|footer)=\d+(?:, units=\d+)?", str(error.value))


@pytest.mark.parametrize(
    ("rows", "options", "expected"),
    [
        (f"n,x / {DATA} / 5,error / {DATA}", {}, []),
        (f"n,x / {DATA} / (30 rows)", {}, ["footer=32"]),
        (f"n,x / {DATA} /  / Mean,15 / SD,8.8", {}, ["footer=33"]),
        (f"n,x / {DATA} /  / NA,NA / 1,Estimate", {}, ["footer=33"]),
        (f"n,x / {DATA} /  / Site B / n,x / {DATA}", {}, ["footer=33"]),
        (f"n,x / a,b / c,d / {DATA}", {}, ["header=1, units=2", "header=3"]),
        (f"n,x / a,b /  / c,d / e,f / {DATA}", {}, ["header=1, units=3", "header=5"]),
        (f"n,x / a,b / c,d / {DATA}", {"header": 1}, ["units=2"]),
        (f"n,x / a,b / c,d / {DATA}", {"units": True}, ["units=2"]),
    ],
)
def test_each_suggested_option_loads_the_data(load_rows, rows, options, expected):
    with pytest.raises(UserError) as error:
        load_rows(rows, **options)
    assert get_suggested_options(error) == expected
    for suggestion in expected:
        added = {k: int(v) for k, v in re.findall(r"(\w+)=(\d+)", suggestion)}
        table = load_rows(rows, **options | added)
        assert table.iloc[:, 0].tolist() == list(range(30))


def test_footer_suggestion_keeps_rows_with_missing_values(load_rows):
    with pytest.raises(UserError, match="footer=33"):
        load_rows(f"n,x / {DATA} / 30, / 31,end")


def test_repeated_header_is_not_a_missing_value(load_rows):
    with pytest.raises(UserError, match="Row 32 repeats") as error:
        load_rows(f"n,x / {DATA} / n,x / {DATA}")
    assert "=" not in str(error.value)


def test_nul_character_is_reported_with_its_line(load_rows):
    with pytest.raises(UserError, match="Line 32 .* NUL"):
        load_rows(f"n,x / {DATA} / 5,1.5\0\0 / {DATA}")
