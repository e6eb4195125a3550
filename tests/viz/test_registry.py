import subprocess
import sys

import numpy as np
import pytest
from sklearn import cluster

from tutorlib import KMeans
from tutorlib.viz.registry import build_run, find_scene

X = np.random.default_rng(0).normal(size=(30, 2))


def test_a_subclass_inherits_the_scene():
    class Subclass(KMeans):
        pass

    assert find_scene(Subclass()) is find_scene(KMeans())


@pytest.mark.parametrize("subject", [cluster.KMeans(), X, "kmeans", "KMeans"])
def test_unknown_subject_error_lists_the_choices(subject):
    with pytest.raises(TypeError, match=r"play\(KMeans\(3\), X\).*'k-means\+\+'"):
        find_scene(subject)


def test_options_go_to_a_copy_of_the_estimator():
    model = KMeans(2, random_state=0)
    run = build_run(model, X, n_clusters=4)
    assert len(run.frames[-1].panels[0].marks[-1].xy) == 4
    assert model.n_clusters == 2


def test_a_widget_does_not_import_matplotlib():
    code = """
import sys
from tutorlib import KMeans, explore
explore(KMeans).widget
sys.exit("matplotlib" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
