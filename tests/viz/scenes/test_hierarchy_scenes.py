import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.cluster import hierarchy
from sklearn.metrics import adjusted_rand_score

from tutorlib import AGNES, DIANA, linkage
from tutorlib.algorithms.agnes import LINKAGES
from tutorlib.datasets import blobs
from tutorlib.viz.figures.hierarchy import dendrogram, linkage_picture
from tutorlib.viz.marks import ACCENT, PLAIN, Dots, Rule, Segments
from tutorlib.viz.registry import build_run
from tutorlib.viz.scenes.dendrogram import Dendrogram

X = blobs(70, 4)[0]
FIVE = [[1, 2], [3, 2], [4, 4], [1, 2], [1, 3]]
TRIANGLE = [[0, 0], [2, 0], [1, 1.8]]


def find_mark(kind, panel):
    return next(mark for mark in panel.marks if isinstance(mark, kind))


def get_colors(panel):
    return next(m.color for m in panel.marks if isinstance(m, Dots) and m.color.ndim)


@pytest.mark.parametrize("name", ["single", "ward", "centroid"])
def test_the_dendrogram_is_drawn_where_scipy_draws_it(name):
    Z = linkage(X, name)
    tree, reference = Dendrogram(Z), hierarchy.dendrogram(Z, no_plot=True)
    x, y = (np.array(reference["icoord"]) - 5) / 10, np.array(reference["dcoord"])
    expected = np.stack([x[:, :3], y[:, :3], x[:, 1:], y[:, 1:]], axis=2).reshape(-1, 4)
    drawn = np.c_[tree.segment_starts, tree.segment_ends]
    assert_allclose(sorted(drawn.tolist()), sorted(expected.tolist()))


@pytest.mark.parametrize("model", [AGNES(4), DIANA(4)], ids=str)
def test_points_and_leaves_share_colours_and_end_as_the_labels(model):
    frames = build_run(model, X).frames
    for frame in frames:
        assert (get_colors(frame.panels[0]) == get_colors(frame.panels[1])).all()
    last = frames[-1].panels[0]
    names = find_mark(Dots, last).names
    expected = [f"Cluster {label}" for label in model.fit(X).labels_]
    assert [names[color] for color in get_colors(last)] == expected


def test_a_merge_recolours_only_its_smaller_part():
    frames = build_run(AGNES(), X[:25]).frames[:-1]
    assert (get_colors(frames[0].panels[0]) == PLAIN).all()
    for before, after in zip(frames, frames[1:]):
        old, new = get_colors(before.panels[0]), get_colors(after.panels[0])
        assert ((old != new) & (old != PLAIN)).sum() <= after.group.last.size / 2


@pytest.mark.parametrize("name", ["single", "complete", "centroid"])
def test_the_line_between_the_merging_pair_is_as_long_as_the_height(name):
    for frame in build_run(AGNES(linkage=name), X).frames[1:-1]:
        line = find_mark(Segments, frame.panels[0])
        assert_allclose(np.linalg.norm(line.end - line.start), frame.group.last.height)


@pytest.mark.parametrize("name", LINKAGES)
def test_few_points_show_the_smallest_entry_and_then_the_new_row_of_z(name):
    frames = build_run(AGNES(linkage=name), X[:7]).frames[1:-1]
    for (a, b, height, size), found, merged in zip(
        hierarchy.linkage(X[:7], name), frames[::2], frames[1::2], strict=True
    ):
        (table,) = found.panels[1].marks
        i, j = table.emphasis[0]
        assert {table.rows[i], table.rows[j]} == {a, b}
        assert_allclose([table.values[i, j], np.nanmin(table.values)], height)
        assert f"[{a:.0f}, {b:.0f}, {height:.3g}, {size:.0f}]" in merged.panels[2].title


@pytest.mark.parametrize("model", [AGNES(), DIANA()], ids=str)
@pytest.mark.parametrize("height", [-1, 0.7, 3, 9, 1e6])
def test_dragging_the_line_cuts_as_scipy_does(model, height):
    line = find_mark(Rule, build_run(model, X).frames[-1].panels[-1])
    last = build_run(model, X, **line.drag(height)).frames[-1]
    expected = hierarchy.fcluster(model.fit(X).linkage_matrix_, height, "distance")
    assert adjusted_rand_score(expected, get_colors(last.panels[0])) == 1
    assert find_mark(Rule, last.panels[-1]).y == line.drag(height)["height"]


def test_a_stale_height_is_replaced_by_one_that_gives_n_clusters():
    last = build_run(AGNES(4), X, height=0.01).frames[-1]
    heights = linkage(X, "ward")[:, 2]
    assert heights[-4] < find_mark(Rule, last.panels[-1]).y < heights[-3]


def test_an_inversion_is_named_in_the_caption():
    *_, merged, cut = build_run(AGNES(2, "centroid"), TRIANGLE).frames
    assert "an inversion" in merged.caption
    assert "no horizontal cut gives exactly 2" in cut.caption


def test_the_splinter_group_grows_point_by_point():
    frames = build_run(DIANA(), [[0], [1], [2], [8], [10]]).frames
    groups = [
        np.flatnonzero(get_colors(f.panels[0]) == ACCENT).tolist() for f in frames[:4]
    ]
    assert groups == [[], [4], [3, 4], []]
    assert "7.25" in frames[1].caption and "splits into 2 and 3" in frames[3].caption


@pytest.mark.parametrize("model", [AGNES(), DIANA()], ids=str)
def test_a_long_run_is_grouped_and_loses_no_step(model):
    large_input = blobs(400)[0]
    frames = build_run(model, large_input).frames
    shown = [step for frame in frames if frame.group for step in frame.group.steps]
    assert len(frames) <= 60 and shown == list(model.steps(large_input))


def test_names_follow_the_leaves():
    figure = dendrogram(linkage(FIVE, "ward"), names="abcde", cut=3)
    assert [label.get_text() for label in figure.axes[0].get_yticklabels()] == [
        *"eadbc"
    ]
    with pytest.raises(ValueError, match="one name per point"):
        dendrogram(linkage(FIVE), names="abc")
    with pytest.raises(ValueError, match="must be a linkage matrix"):
        dendrogram(FIVE)


def test_the_linkage_picture_measures_what_it_draws():
    titles = [
        ax.get_title("left") for ax in linkage_picture([[0], [1]], [[3], [7]]).axes
    ]
    assert titles == ["single: 2", "complete: 7", "average: 4.5", "centroid: 4.5"]


def test_the_cut_starts_at_distance_threshold_and_can_be_moved():
    model = AGNES(None, "average", distance_threshold=3)
    last = build_run(model, X).frames[-1]
    line = find_mark(Rule, last.panels[-1])
    assert line.y == pytest.approx(3)
    assert adjusted_rand_score(model.fit_predict(X), get_colors(last.panels[0])) == 1
    last = build_run(model, X, **line.drag(1e6)).frames[-1]
    assert len(set(get_colors(last.panels[0]))) == 1
