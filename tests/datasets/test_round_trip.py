"""Random tables in random dialects load equal, or raise if they are ambiguous."""

import csv
import re

import numpy as np
import pandas as pd
import pytest

from tutorlib.errors import UserError

WORDS = [
    "Ann Lee",
    "Nan",
    "O'Neil",
    "a, b",
    "x;y",
    'say "hi"',
    "北京",
    "上海",
    "Null",
    "é",
]
NAMES = ["name", "mass (g)", "x", "y2", "价格", "a,b", "Total", "2020 sales", "id"]


def create_column(rng, row_count):
    match rng.integers(6):
        case 0:
            return pd.Series(rng.integers(-50, 5000, row_count))
        case 1:
            return pd.Series(rng.choice(WORDS, row_count), dtype="str")
        case 2:
            return pd.Series(
                [f"{value:04}" for value in rng.integers(999, size=row_count)]
            )
        case 3:
            days = pd.to_timedelta(rng.integers(9999, size=row_count), "D")
            return pd.Series(pd.Timestamp("2000-01-01") + days)
    values = rng.normal(0, 10.0 ** rng.integers(4), row_count).round(rng.integers(1, 6))
    values[1:][rng.random(row_count - 1) < 0.1] = np.nan
    return pd.Series(values)


def check_round_trip(load_text, seed):
    rng = np.random.default_rng(seed)
    row_count = rng.choice([1, 2, 5, 30, 250])
    names = rng.choice(NAMES, rng.integers(2, 6), replace=False).tolist()
    expected = pd.DataFrame({name: create_column(rng, row_count) for name in names})
    separator, decimal = rng.choice([",.", ",,", ";,", ";.", "\t.", "\t,", "|."])
    newline = rng.choice(["\n", "\r\n"])
    text = rng.choice(["", "", f"Survey{newline}", f"Survey, 2024{newline * 2}"])
    text += expected.to_csv(
        index=False,
        sep=separator,
        decimal=decimal,
        lineterminator=newline,
        na_rep=rng.choice(["NA", "n/a", "-"]),
        quoting=rng.choice(
            [csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL]
        ).item(),
    )
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16"])
    try:
        table = load_text(text, encoding)
    except UserError as error:
        if "header=" in str(error):  # a title is as wide as the table
            assert text.startswith("Survey, 2024") and separator == ","
            table = load_text(text, encoding, header=3, decimal=decimal)
        else:
            assert re.search(
                r"'-?[1-9]\d{0,2}[.,]\d{3}' could have decimals"
                r"|'[1-9]\d?,[1-9]\d?' could be a list",
                str(error),
            )
            table = load_text(text, encoding, decimal=decimal)
    pd.testing.assert_frame_equal(table, expected, check_exact=True)


@pytest.mark.parametrize("seed", range(150))
def test_random_table_round_trips(load_text, seed):
    check_round_trip(load_text, seed)
