"""Grouping steps into frames, and finding their source lines."""

import inspect
from xml.etree import ElementTree

import pytest

from tutorlib import show_source
from tutorlib.algorithms.kmeans import lloyd
from tutorlib.viz.frames import Frame
from tutorlib.viz.source import find_step_lines, highlight_source, read_source
from tutorlib.viz.watching import watch


def yield_inner_steps():
    """A docstring."""
    a = 1
    yield a
    b = 2
    yield b

    c = 3
    yield c


def yield_outer_steps():
    yield 0
    yield from yield_inner_steps()


def get_highlighted_lines(group):
    code, line = group.where
    text, first = read_source(code)
    start, end = find_step_lines(text, line - first)
    return [line.strip() for line in text.splitlines()[start : end + 1]]


def test_each_step_highlights_its_lines_through_yield_from():
    assert [get_highlighted_lines(group) for group in watch(yield_outer_steps())] == [
        ["yield 0"],
        ["a = 1", "yield a"],
        ["b = 2", "yield b"],
        ["c = 3", "yield c"],
    ]


@pytest.mark.parametrize("n", [0, 1, 22, 23, 60, 61, 97, 1000, 20_001])
def test_groups_hold_every_step_once_and_in_order(n):
    groups = watch(range(n))
    assert [step for group in groups for step in group.steps] == list(range(n))
    assert all(g.start == g.steps[0] and g.last == g.steps[-1] for g in groups)
    assert all(len(group.steps) == 1 for group in groups[:20] + groups[-2:])
    assert len(groups) == n if n <= 60 else 40 <= len(groups) <= 60


def test_a_frame_of_several_steps_has_a_note():
    notes = [Frame([], group=group).note for group in watch(range(61))]
    assert notes[19:21] == ["", "Steps 21 to 22 are shown together."]


def test_keep_reduces_all_but_the_last_step_of_a_group():
    group = watch(range(61), keep=lambda step: -step)[20]
    assert (group.steps, group.last) == ([-20, -21], 21)


def test_highlighting_preserves_the_text_and_balances_each_line():
    text = inspect.getsource(watch)  # has a multi-line docstring
    lines = [
        ElementTree.fromstring(f"<p>{line}</p>")
        for line in highlight_source(text).split("\n")
    ]
    assert ["".join(line.itertext()) for line in lines] == text.splitlines()
    assert "keyword-color" in lines[0][0].get("style")


def test_show_source_is_the_real_source_as_text():
    def compare_values(a, b):
        return "<b>" if a < b else None

    assert show_source(lloyd).text == inspect.getsource(lloyd)
    assert "<b>" not in show_source(compare_values)._repr_html_()


@pytest.mark.parametrize("arguments", [(), (len,), (3,)])
def test_show_source_rejects_objects_without_source(arguments):
    with pytest.raises(TypeError, match="without brackets"):
        show_source(*arguments)
