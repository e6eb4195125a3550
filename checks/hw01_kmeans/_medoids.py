"""The medoids that an answer to `pam` returns."""

from tutorlib.checks.compare import as_indices
from tutorlib.checks.exercise import Trial, Wrong
from tutorlib.i18n import _
from tutorlib.numerics.types import Indices


def read_medoids(trial: Trial) -> Indices:
    D, initial_medoids = trial.args
    medoids = as_indices(trial.result, len(D), len(initial_medoids))
    if len(set(medoids)) < len(medoids):
        raise Wrong(_("The same row is a medoid twice."))
    return medoids
