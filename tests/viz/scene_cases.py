"""The registered scenes, for tests that run on all of them."""

import re

import numpy as np
import pytest

import tutorlib
from tutorlib.viz.registry import SCENES, load_scenes

load_scenes()
ESTIMATORS = [name for name in tutorlib.__all__ if name[0].isupper()]
SCENE_NAMES = sorted({*SCENES, *ESTIMATORS})
for_every_scene = pytest.mark.parametrize("name", SCENE_NAMES)

# What Chinese textbooks print in Latin letters: acronyms, names and code identifiers.
UNTRANSLATED_WORDS = {
    *("Means", "Medians", "Medoids", "Canopy", "Ward", "Lloyd", "Hamerly", "Gap"),
    *("eps", "gamma", "log"),
}


def get_subject(name):
    return name if name.islower() else getattr(tutorlib, name)


def generate_points(feature_count, point_count=45):
    rng = np.random.default_rng(feature_count)
    offsets = 7 * (np.arange(point_count) % 3)[:, None]
    return rng.normal(size=(point_count, feature_count)) + offsets


def find_english_words(text):
    """Return the words of `text` that are not symbols, acronyms or parameter names."""
    text = re.sub(r"\b(min_samples|n_\w+|max_iter)", "", text, flags=re.ASCII)
    words = re.findall(r"[A-Za-z]{2,}", text)
    return {word for word in words if not word.isupper()} - UNTRANSLATED_WORDS
