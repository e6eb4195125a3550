import numpy as np
import pytest

from tutorlib import choose_k
from tutorlib.datasets import blobs
from tutorlib.viz.registry import build_run

X = blobs(90, 3, 0.3)[0]


@pytest.fixture(scope="module")
def table():
    return choose_k(X, range(1, 6), n_references=4, random_state=0)


def test_each_frame_shows_its_k_beside_the_three_scores(table):
    run = build_run("choose_k", X, table=table, k=2)
    assert run.start == 1 and len(run) == 5
    for k, frame in enumerate(run.frames, 1):
        picture, *curves = frame.panels
        assert len(np.unique(picture.marks[0].color)) == k
        assert [panel.marks[0].x for panel in curves] == [k] * 3
        assert ("The elbow is here." in frame.caption) == (k == 3)
    assert f"{table.loc[3, 'silhouette']:.2f}" in run.frames[2].caption


def test_reveal_hides_choices_until_the_last_frame(table):
    *early, last = build_run("choose_k", X, table=table, reveal=True).frames
    for k, frame in enumerate(early, 1):
        sse = frame.panels[1]
        assert sse.title == "SSE" and len(sse.marks[1].xy) == k
        assert "elbow" not in frame.caption and "picks" not in frame.caption
    assert last.panels[1].title == "SSE: elbow at 3"


def test_dragging_the_line_moves_to_the_nearest_k(table):
    line = build_run("choose_k", X, table=table).frames[0].panels[1].marks[0]
    assert [line.drag(x).start for x in (-3, 3.7, 99)] == [0, 3, 4]


def test_a_table_for_other_data_is_refused(table):
    with pytest.raises(ValueError, match="other data"):
        build_run("choose_k", X[:50], table=table)


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
@pytest.mark.parametrize("points", [[[1]], [[0], [1], [5]], [[0, 1, 2], [3, 4, 9]] * 3])
def test_minimal_inputs_render(points):
    assert build_run("choose_k", points).figure().png().startswith(b"\x89PNG")


def test_plot_titles_name_each_choice(table):
    def get_titles(figure):
        return [ax.get_title("left") for ax in figure.axes]

    assert get_titles(table.plot()) == [
        "SSE: elbow at 3",
        "Silhouette picks 3",
        "Gap picks 3",
    ]
    assert get_titles(table.plot("davies_bouldin")) == ["DB index picks 3"]
    with pytest.raises(ValueError, match="Choose from"):
        table.plot("inertia")


def test_plot_marks_a_choice_at_the_end_of_the_range():
    table = choose_k(X, [2, 3], n_references=0, random_state=0)
    assert table.plot("silhouette").axes[0].get_title("left") == "Silhouette picks ≥ 3"
