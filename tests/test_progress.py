import sys

import pytest

from tutorlib import progress


@pytest.mark.parametrize(
    ("delay", "is_terminal", "is_shown"),
    [(3, True, False), (-1, True, True), (-1, False, False)],
)
def test_bar_appears_only_in_a_terminal_after_the_delay(
    monkeypatch, capsys, delay, is_terminal, is_shown
):
    monkeypatch.setattr(progress, "DISPLAY_DELAY", delay)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    assert list(progress.track_progress(range(5), "Adding", 5)) == [0, 1, 2, 3, 4]
    assert ("Adding" in capsys.readouterr().err) == is_shown
