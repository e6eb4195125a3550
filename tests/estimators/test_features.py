"""Feature selection and summaries on small tables with the traits of real files."""

import numpy as np
import pandas as pd
import pytest

from tutorlib.estimators.features import get_row_names, select_features, take_logarithms
from tutorlib.estimators.summaries import (
    format_number,
    rank_members,
    summarize_clusters,
    summarize_columns,
)

N = 24


def make_table(**columns):
    rng = np.random.default_rng(0)
    measurements = {"area": rng.uniform(1, 9, N), "sales": rng.uniform(1e4, 9e4, N)}
    return pd.DataFrame({"shop": [f"S{i}" for i in range(N)]} | measurements | columns)


def select_from(table, name_column=None, **settings):
    return select_features(table, get_row_names(table, name_column), **settings)


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("row", range(N), "identifier?"),
        ("CustomerID", np.arange(N) ** 2, "identifier?"),
        ("学号", np.arange(N) ** 2, "identifier?"),
        ("CustomerNo", np.arange(N) ** 2, "identifier?"),
        ("Customer number", np.arange(N) ** 2, "identifier?"),
        ("order_no.", np.arange(N) ** 2, "identifier?"),
        ("Postcode", 10_000 + np.arange(N) // 2, "category code?"),
        ("ZIP", 10_000 + np.arange(N) // 2, "category code?"),
        ("CountryCode", np.arange(N) ** 2, "category code?"),
        ("邮政编码", 100_000 + np.arange(N) // 2, "category code?"),
        ("Channel", [1, 2] * 12, "category code?"),
        ("class", np.repeat([1, 2, 3], 8), "category code?"),
        ("year", 2020, "constant"),
        ("1960", [1.5, 2.5] + [np.nan] * 22, "mostly missing"),
    ],
)
def test_automatic_exclusion_is_reported_and_can_be_overridden(name, values, reason):
    table = make_table(**{name: values})
    features, unused = select_from(table)
    assert (list(features), unused) == (["area", "sales"], {name: reason})
    assert list(select_from(table, exclude_columns=[name])[0]) == ["area", "sales"]
    assert name in select_from(table, keep_columns=[name])[0]


def test_sorted_integer_measurements_are_kept():
    table = make_table(
        income=np.cumsum([15] + [1, 1, 1, 0, 1, 3] * 4)[:N], acid=np.arange(N) ** 2
    )
    assert select_from(table)[1] == {}


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Chromosome number", np.arange(N) // 2),
        ("Reynolds number", np.linspace(0.5, 9, N)),
        ("NO", np.linspace(0.5, 9, N)),
        ("Lines of code", np.arange(N) ** 2),
        ("Casino", np.arange(N) ** 2),
    ],
)
def test_measurements_named_like_codes_are_kept(name, values):
    assert select_from(make_table(**{name: values}))[1] == {}


def test_a_survey_of_rating_scales_is_kept():
    ratings = np.random.default_rng(0).integers(1, 6, (40, 5))
    assert select_from(pd.DataFrame(ratings))[0].shape == (40, 5)


def test_row_names_come_from_the_setting_or_a_text_column_or_the_position():
    table = make_table(code=np.arange(N) * 7.0, region=["north", "south"] * 12)
    assert get_row_names(table)[1] == "S1"
    assert get_row_names(table, "code")[1] == "7"
    assert select_from(table, "code")[1] == {"code": "row names"}
    assert get_row_names(table.drop(columns="shop"))[1] == "2"


def test_settings_accept_one_name_and_a_year_as_a_number():
    table = make_table(**{"2020": np.linspace(0, 1, N)})
    features = select_from(table, exclude_columns=[2020], exclude_rows="S3")[0]
    assert list(features) == ["area", "sales"] and 3 not in features.index


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"exclude_columns": ["Sales"]}, r"exclude_columns .* 'Sales'.*\['sales'"),
        ({"keep_columns": ["shop"]}, "keep_columns .* 'shop'"),
        ({"exclude_rows": ["World"]}, "exclude_rows .* 'World'"),
        ({"exclude_columns": ["area", "sales"]}, "no numeric columns"),
    ],
)
def test_invalid_settings_are_rejected(settings, message):
    with pytest.raises(ValueError, match=message):
        select_from(make_table(), **settings)


def test_logarithms_allow_zero_and_reject_negative_values():
    features = pd.DataFrame({"a": [1, np.e], "b": [0, np.e - 1], "c": [-2.0, 5]})
    assert np.allclose(take_logarithms(features, ["a", "b"]), [[0, 0, -2], [1, 1, 5]])
    assert features.loc[0, "a"] == 1
    with pytest.raises(ValueError, match="'c' has the negative value -2"):
        take_logarithms(features, ["c"])


def test_numbers_are_formatted_without_an_exponent():
    values = [23880.4, 0.00001234, 44.45, 3.0, np.nan]
    assert [*map(format_number, values)] == ["23,880", "0.00001234", "44.45", "3", ""]


def test_column_summary_counts_distinct_values():
    table = make_table(Channel=[1, 2] * 12)
    summary = summarize_columns(table, *select_from(table))
    assert summary["Distinct"].to_dict() == {"area": N, "sales": N, "Channel": 2}


def test_clusters_are_summarized_in_original_units_with_typical_rows_first():
    features = pd.DataFrame({"income": [10, 8800, 12, 7000, 20, 99000, 5]})
    Z = take_logarithms(features, ["income"])[:6]
    labels = pd.Series([0, 1] * 3)
    assert summarize_clusters(features, labels)[1].tolist() == [3, "8,800"]
    members = rank_members(Z, labels, pd.Series(list("abcdefg")))
    assert members == {0: ["c", "a", "e"], 1: ["b", "d", "f"]}
