"""A check's feedback in JupyterLab."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

SETUP = "import numpy as np\nfrom tutorlib import check"
EMPTY_CLUSTER = """
def means(X, labels, centers):
    return [X[labels == j].mean(axis=0) for j in range(len(centers))]

check("hw01.means", means)
"""
ONE_ROUND = """
def lloyd(X, centers, max_iter):
    return [centers, means(X, nearest(X, centers), centers)]

check("hw01.lloyd", lloyd)
"""


def test_feedback_names_the_mistake_and_plays_both_runs(lab):
    lab.run_cells(SETUP, EMPTY_CLUSTER, ONE_ROUND)
    means = lab.page.locator(".tutorlib-check").first
    expect(means).to_contain_text("the mean of an empty cluster")
    assert means.locator("img").evaluate(
        "(img) => img.decode().then(() => img.naturalWidth)"
    )
    expect(means).to_contain_text("3.75")
    expect(lab.page.get_by_text("3.75", exact=True)).to_have_count(0)  # no bare score

    both_runs = lab.find_player()
    assert both_runs.step == 2 and "your run has stopped" in both_runs.caption
    diverged_picture = both_runs.read_canvas()
    assert (
        "both runs agree" in both_runs.seek(1).caption
        and both_runs.read_canvas() != diverged_picture
    )
