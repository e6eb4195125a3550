"""Real data sets. Their sources and licences are in data/CREDITS.md."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
lazy from sklearn.datasets import load_digits, load_iris, load_sample_image, load_wine

from ..i18n import _, get_language

DATA_DIRECTORY = Path(__file__).parent / "data"
PENGUIN_FEATURES = [
    "bill_length_mm",
    "bill_depth_mm",
    "flipper_length_mm",
    "body_mass_g",
]


def penguins() -> pd.DataFrame:
    """Return the 342 Palmer penguins that have all `PENGUIN_FEATURES`, with species."""
    table = pd.read_csv(DATA_DIRECTORY / "penguins.csv")
    return table.dropna(subset=PENGUIN_FEATURES).reset_index(drop=True)


def penguins_raw_file() -> Path:
    """Return the path of the raw penguin records, a CSV file with missing values."""
    return DATA_DIRECTORY / "penguins_raw.csv"


def cities(country: str | None = None, *, localize: bool = False) -> pd.DataFrame:
    """Return the world's cities, in descending order of population.

    `country` is a two-letter ISO code that selects one country; "CN" is mainland China.
    With `localize`, Chinese cities have Chinese names when the language is "zh_CN".

    Columns: name, country, latitude, longitude (in degrees) and population.
    """
    table = pd.read_csv(
        DATA_DIRECTORY / "cities.csv.gz", na_filter=False
    )  # "NA" is Namibia
    chinese_names = table.pop("name_zh_CN")
    if localize and get_language() == "zh_CN":
        table["name"] = chinese_names.where(chinese_names != "", table["name"])
    if country is not None:
        table = table[table["country"] == country.upper()].reset_index(drop=True)
    if table.empty:
        raise ValueError(
            _(
                "No city has the country code {country!r}. Use a two-letter ISO code, "
                "such as 'CN' or 'FR'."
            ).format(country=country)
        )
    return table


def iris() -> pd.DataFrame:
    """Return 150 irises: four measurements in cm, then species."""
    dataset = load_iris()
    columns = ["sepal_length", "sepal_width", "petal_length", "petal_width"]
    table = pd.DataFrame(dataset.data, columns=columns)
    return table.assign(species=dataset.target_names[dataset.target])


def wine() -> pd.DataFrame:
    """Return 178 Italian wines: 13 chemical measurements, then cultivar (0, 1 or 2)."""
    return load_wine(as_frame=True).frame.rename(columns={"target": "cultivar"})


def digits() -> pd.DataFrame:
    """Return 1,797 handwritten digits: 8 x 8 pixels (0 to 16, row-major), then digit."""
    return load_digits(as_frame=True).frame.rename(columns={"target": "digit"})


def photograph(name: str = "china") -> NDArray[np.uint8]:
    """Return the image `name`, "china" or "flower", as RGB with shape (427, 640, 3)."""
    if name not in ("china", "flower"):
        raise ValueError(
            _("There is no photograph {name!r}. Choose 'china' or 'flower'.").format(
                name=name
            )
        )
    return load_sample_image(f"{name}.jpg").copy()
