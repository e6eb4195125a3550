"""Stills, and the files that they are saved to."""

from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text
from PIL import Image

from tutorlib import KMeans, datasets, i18n, play
from tutorlib.viz import compare, curves, images, marks, scatter, show
from tutorlib.viz.frames import Panel
from tutorlib.viz.palette import hex_color
from tutorlib.viz.still import figure

pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")

X, LABELS = datasets.blobs(60)
SQUARE = [[0, 0], [1, 0], [1, 1], [0, 1]]
ACCENTED = {"color": marks.ACCENT}


@pytest.fixture
def player():
    return play(KMeans(2, init=[[0], [2]], max_iter=1), [[0], [2], [3], [10]])


def collect_text(fig):
    fig.png()
    return {text.get_text() for text in fig.findobj(Text)}


def contains_color(fig, color):
    pixels = np.array(Image.open(BytesIO(fig.png())).convert("RGB"))
    return (pixels == [*bytes.fromhex(hex_color(color)[1:])]).all(axis=2).any()


@pytest.mark.parametrize(
    "mark",
    [
        marks.Dots(SQUARE, **ACCENTED),
        marks.Dots(SQUARE, style="ring", **ACCENTED),
        marks.Segments(SQUARE, [2, 2], arrow=True, **ACCENTED),
        marks.Curve(SQUARE, **ACCENTED),
        marks.Circles([0, 0], 0.03, **ACCENTED),
        marks.Regions([np.multiply(SQUARE, 0.03)], **ACCENTED),
        marks.Bars([1, 2], [3, 4], horizontal=True, **ACCENTED),
        marks.Rule(y=1),
        marks.Text([0, 0], "words", size=2, **ACCENTED),
        marks.Matrix([[1, -1], [np.nan, 0]], text="{:.0f}", emphasis=[(0, 1)]),
    ],
    ids=lambda mark: type(mark).__name__,
)
def test_every_mark_is_drawn(mark):
    assert contains_color(show(Panel([mark]), width=240, height=160), marks.ACCENT)


def test_an_empty_panel_shows_no_mark():
    assert not contains_color(show(Panel([marks.Dots([], **ACCENTED)])), marks.ACCENT)


def test_scales_are_equal():
    ax = scatter(X * [10, 1]).axes[0]
    x_scale, y_scale = np.diff(ax.transData.transform([[0, 0], [1, 1]]), axis=0)[0]
    assert x_scale == pytest.approx(y_scale)


def test_scatter_takes_an_estimator_species_or_floats():
    assert {"Cluster 2", "Centre"} <= collect_text(scatter(X, KMeans(3).fit(X)))
    assert {"Adelie", "Gentoo"} <= collect_text(scatter(X[:2], ["Gentoo", "Adelie"]))
    assert {"Cluster 0", "Noise"} <= collect_text(scatter(X[:2], [0.0, -1.0]))
    with pytest.raises(ValueError, match="one label per point"):
        scatter(X, LABELS[1:])


def test_labels_from_data_stay_text():
    names = [r"$\nope$", "_hidden"]
    table = pd.DataFrame(X[:2], columns=names)
    legend = scatter(table, names, title=names[0], names=names).legends[0]
    assert [text.get_text() for text in legend.get_texts()] == names
    assert set(names) <= collect_text(legend.figure)


def test_a_long_label_leaves_the_legend_inside_the_figure():
    fig = scatter(X[:2], ["a very long name " * 20, "b"])
    fig.png()
    assert fig.legends[0].get_window_extent().width < fig.bbox.width


def test_compare_curves_and_images_carry_their_titles():
    many = np.hstack([X, X**2])
    grid = compare(many, {f"Try {i}": LABELS for i in range(5)})
    assert {"Try 4", "Principal components 1 and 2"} <= collect_text(grid)
    assert {"Mine"} <= collect_text(compare({"Mine": (X, LABELS)}))
    assert {"up", "down"} <= collect_text(
        curves([1, 2], {"up": [1, 2], "down": [2, 1]}, at=1)
    )
    assert {"Seven"} <= collect_text(images({"Seven": np.eye(8)}))


@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_chinese_labels_lack_no_glyph(language, monkeypatch):
    monkeypatch.setattr(i18n, "_language", language)
    assert scatter(pd.DataFrame(X, columns=["体重", "身高"]), title="簇 −1").png()


def test_the_language_font_comes_first_even_with_mathtext(monkeypatch, caplog):
    monkeypatch.setattr(i18n, "_language", "zh_CN")
    with figure() as fig:
        label = fig.add_subplot().set_xlabel(r"方差 $\sigma^2$")
    fig.png()
    assert "CJK" in label.get_fontfamily()[0]
    assert not caplog.records  # where a formula's missing glyph is reported


def create_stills():
    title = "A title that is much too long for one of four panels"
    with figure() as custom:
        custom.add_subplot(xlabel="x").plot([0, 1])
    return [
        scatter(X, np.arange(60) % 10, title=title, names=range(60)),
        compare(np.hstack([X, X]), {f"{title} {i}": LABELS for i in range(4)}),
        compare(X, {f"Try {i}": LABELS for i in range(6)}),
        curves([1, 2], {"up": [1, 2e4]}, xlabel=title, ylabel=title, at=1),
        images({f"{title} {i}": np.eye(120) for i in range(3)}),
        custom,
    ]


def assert_titles_and_labels_are_inside(fig):
    fig.savefig(BytesIO(), format="png", dpi=fig.dpi)
    for ax in fig.axes:
        box = ax.get_tightbbox(bbox_extra_artists=[])
        assert fig.bbox.padded(1).count_contains(box.corners()) == 4


def test_default_stills_have_text_of_18_px_on_a_slide():
    for fig in create_stills():
        layout = fig._repr_mimebundle_()[1]["tutorlib"]
        scale = min(1180 / layout["width"], 520 / layout["height"])
        assert layout["min_font_size"] * scale >= 18
        assert_titles_and_labels_are_inside(fig)


def test_narrow_stills_fit_a_phone_at_full_font_size():
    for fig in create_stills():
        narrow = fig.create_narrow_figure()
        layout = narrow.measure_layout()
        assert layout["width"] <= 358 and layout["min_font_size"] >= 15
        assert_titles_and_labels_are_inside(narrow)


def test_metadata_reports_the_smallest_text():
    with figure(400, 300) as fig:
        fig.text(0, 0, "small", fontsize=6)
    expected = {"width": 400, "height": 300, "min_font_size": 8}
    assert fig._repr_mimebundle_()[1]["tutorlib"] == expected


def test_standalone_mode_adds_a_picture_with_a_narrow_source(monkeypatch):
    assert "text/html" not in scatter(X)._repr_mimebundle_()[0]
    monkeypatch.setenv("TUTORLIB_STANDALONE", "1")
    html = scatter(X, title='"><b>')._repr_mimebundle_()[0]["text/html"]
    assert "<source media" in html and 'width="350"' in html and "<b>" not in html


def test_a_run_saves_as_a_gif(player, tmp_path):
    player.save(tmp_path / "run.GIF", seconds=0.5)
    with Image.open(tmp_path / "run.GIF") as gif:
        assert (gif.n_frames, gif.info["duration"]) == (len(player.run), 500)


def test_a_step_saves_as_png_or_svg(player, tmp_path):
    for name, step in [("a.png", 0), ("b.png", 1), ("c.svg", None)]:
        player.save(tmp_path / name, step=step)
    with (
        Image.open(tmp_path / "a.png") as first,
        Image.open(tmp_path / "b.png") as second,
    ):
        assert first.width == 1760 and first.tobytes() != second.tobytes()
    assert ElementTree.parse(tmp_path / "c.svg").getroot().tag.endswith("svg")


def test_saving_rejects_unknown_formats_and_steps(player, tmp_path):
    with pytest.raises(ValueError, match=r"\.gif"):
        player.save(tmp_path / "run.mp4")
    with pytest.raises(ValueError, match="steps 0 to 3"):
        player.save(tmp_path / "step.png", step=4)
    assert not list(tmp_path.iterdir())
