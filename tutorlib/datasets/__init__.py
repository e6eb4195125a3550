"""Bundled data sets, synthetic data generators, `load_table` and `save_table`."""

lazy from .real import (
    PENGUIN_FEATURES,
    cities,
    digits,
    iris,
    penguins,
    penguins_raw_file,
    photograph,
    wine,
)
lazy from .saving import save_table
lazy from .shapes import (
    SHAPES,
    blobs,
    mixed_densities,
    moons,
    rings,
    spirals,
    stripes,
    unequal_blobs,
    uniform,
)
lazy from .table import load_table

__all__ = [
    "PENGUIN_FEATURES",
    "SHAPES",
    "blobs",
    "cities",
    "digits",
    "iris",
    "load_table",
    "mixed_densities",
    "moons",
    "penguins",
    "penguins_raw_file",
    "photograph",
    "rings",
    "save_table",
    "spirals",
    "stripes",
    "unequal_blobs",
    "uniform",
    "wine",
]
