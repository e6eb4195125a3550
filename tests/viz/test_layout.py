"""The 2-D view, axis limits, legend, palette and key steps."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb
from sklearn.decomposition import PCA

from tutorlib import datasets
from tutorlib.algorithms.agnes import LINKAGES
from tutorlib.estimators.metrics import METRICS
from tutorlib.i18n import use_language
from tutorlib.viz import palette
from tutorlib.viz.data import Data
from tutorlib.viz.frames import Frame, Panel, Run, number, side_by_side
from tutorlib.viz.layout import resolve_frames
from tutorlib.viz.legend import build_legend
from tutorlib.viz.marks import NOISE, Curve, Dots
from tutorlib.viz.names import translate_name

SRGB_TO_XYZ = [
    [0.4124, 0.3576, 0.1805],
    [0.2126, 0.7152, 0.0722],
    [0.0193, 0.1192, 0.9505],
]
VISION_MATRICES = {  # Machado, Oliveira and Fernandes (2009), at severity 1
    "normal": np.eye(3),
    "deuteranopia": [
        [0.367, 0.861, -0.228],
        [0.280, 0.673, 0.047],
        [-0.012, 0.043, 0.969],
    ],
    "protanopia": [
        [0.152, 1.053, -0.205],
        [0.115, 0.786, 0.099],
        [-0.004, -0.048, 1.052],
    ],
}


def test_many_features_are_shown_on_their_principal_components():
    X = datasets.penguins()[list(datasets.PENGUIN_FEATURES)].dropna().to_numpy()
    X = X / X.std(axis=0)
    data, reference = Data(X), PCA(2).fit(X)
    np.testing.assert_allclose(abs(data.xy), abs(reference.transform(X)), atol=1e-9)
    share = reference.explained_variance_ratio_[0]
    assert data.xlabel == f"Principal component 1 ({share:.0%} of variance)"
    np.testing.assert_allclose(data.project(data.moved(X[0], [1, 2])), [1, 2])


def test_one_feature_lies_on_a_line():
    data = Data(pd.DataFrame({"mass": [1, 5]}))
    assert data.xy.tolist() == [[1, 0], [5, 0]]
    assert (data.xlabel, data.ylabel, data.panel().yticks) == ("mass", "", {})


def test_latitude_and_longitude_make_a_map():
    data = Data(pd.DataFrame({"latitude": [50], "longitude": [8]}))
    assert data.xy.tolist() == data.project(data.X).tolist() == [[8, 50]]
    assert data.xlabel == "longitude"


def test_limits_are_constant_over_a_run_and_ignore_nonfinite_values():
    lines = [[[0, 0], [1, 1]], [[np.nan, np.inf], [10, -5]]]
    frames = resolve_frames(
        [Frame([Panel([Curve(xy)], ylim=(None, 2))]) for xy in lines]
    )
    first, second = (frame.panels[0] for frame in frames)
    assert first.xlim == second.xlim == pytest.approx((-0.6, 10.6))
    assert first.ylim == second.ylim == pytest.approx((-5.42, 2))


def list_legend_labels(colors, names=None):
    dots = Dots(np.zeros((len(colors), 2)), color=colors, names=names)
    return [entry.label for entry in build_legend([Panel([dots])])]


def test_the_legend_names_clusters_while_they_are_few_and_noise_always():
    assert list_legend_labels([2, NOISE, 0]) == ["Cluster 0", "Cluster 2", "Noise"]
    assert list_legend_labels([0, 1], {0: "Group 10", 1: "Group 9"}) == [
        "Group 9",
        "Group 10",
    ]
    assert list_legend_labels(range(NOISE, 30)) == [
        "Each colour and shape is one cluster",
        "Noise",
    ]


def test_a_mark_copies_its_colors():
    labels = np.zeros(2, dtype=np.int32)
    dots = Dots([[0, 0], [1, 1]], color=labels)
    labels[0] = 1
    assert dots.color.tolist() == [0, 0]


def test_each_color_has_a_distinct_marker():
    styles = [
        (palette.hex_color(c), tuple(palette.get_shape(c))) for c in range(NOISE, 63)
    ]
    assert len(set(styles)) == len(styles)
    assert all(a[0] != b[0] and a[1] != b[1] for a, b in combinations(styles[:8], 2))


def convert_to_linear_rgb(colors):
    rgb = np.array([to_rgb(color) for color in colors])
    return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)


def convert_to_lab(linear_rgb):
    xyz = linear_rgb.clip(0, 1) @ np.transpose(SRGB_TO_XYZ) / [0.9505, 1, 1.089]
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
    return np.column_stack([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("theme", [palette.LIGHT, palette.DARK])
@pytest.mark.parametrize("vision", VISION_MATRICES)
def test_the_accent_differs_from_every_other_color(theme, vision):
    linear = convert_to_linear_rgb(f"{theme['hues']} {theme['roles']}".split())
    *others, accent = convert_to_lab(linear @ np.transpose(VISION_MATRICES[vision]))
    assert np.linalg.norm(others - accent, axis=1).min() > 25


def compute_contrast(*colors):
    """Return the WCAG contrast ratio of two `colors`."""
    linear = convert_to_linear_rgb(colors)
    low, high = sorted(linear @ [0.2126, 0.7152, 0.0722] + 0.05)
    return high / low


@pytest.mark.parametrize("theme", [palette.LIGHT, palette.DARK])
def test_text_colors_meet_the_wcag_contrast_ratio(theme):
    noise, _plain, ink, accent = theme["roles"].split()
    assert all(
        compute_contrast(c, theme["background"]) > 4.5
        for c in (noise, ink, accent, theme["muted"])
    )


def test_default_key_steps_are_at_most_twelve_and_include_both_ends():
    for count in range(1, 101):
        steps = Run([Frame([])] * count, still=count // 2).list_key_steps()
        assert steps == sorted(set(steps)) and min(count, 10) <= len(steps) <= 12
        assert {0, count // 2, count - 1} <= set(steps) <= set(range(count))


def test_named_key_steps_gain_both_ends_and_lose_those_out_of_range():
    run = Run([Frame([])] * 30, key_steps=[7, -2, 3, 99])
    assert run.list_key_steps() == [0, 3, 7, 28, 29]


def test_bundled_names_are_translated_and_other_text_is_not():
    dots = Dots([[0, 0]], color=[0], names={0: "Gentoo"})
    panel = Panel(
        [dots], title="ward", xlabel="longitude", ylabel="Clear", xticks={0: "cosine"}
    )
    with use_language("zh_CN"):
        (resolved,) = resolve_frames([Frame([panel])])[0].panels
        assert build_legend([panel])[0].label == "巴布亚企鹅"
    assert (resolved.xlabel, resolved.ylabel) == ("经度", "Clear")
    assert not resolved.title.isascii() and not resolved.xticks[0].isascii()


def test_every_bundled_column_metric_and_linkage_has_a_translation():
    tables = (
        datasets.penguins(),
        datasets.iris(),
        datasets.wine(),
        datasets.cities("IS"),
    )
    names = {column for table in tables for column in table} - {"name"}
    with use_language("zh_CN"):
        assert [
            n for n in [*names, *METRICS, *LINKAGES] if translate_name(n) == n
        ] == []


def test_side_by_side_repeats_the_last_frame_of_the_shorter_run():
    short, long = (Run(Frame([Panel([])], c) for c in text) for text in ("ab", "acd"))
    run = side_by_side({"Yours": short, "Ours": long})
    assert [frame.caption for frame in run.frames] == ["a", "b c", "b d"]
    assert [panel.title for panel in run.frames[2].panels] == ["Yours", "Ours"]


def test_number_formatting():
    assert [*map(number, [0, 0.01234, 41.26, 412.6, 1234567.8])] == [
        *("0", "0.0123", "41.3", "413", "1,234,568")
    ]
