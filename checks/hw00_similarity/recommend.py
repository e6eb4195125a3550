"""Nearest documents by topic, judged by accuracy."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tutorlib.checks.compare import as_indices
from tutorlib.checks.exercise import Aspect, Case, Exercise, Trial, Wrong
from tutorlib.checks.pictures import draw_rings, get_incorrect_rows
from tutorlib.i18n import N_, _
from tutorlib.numerics.types import Rng
from tutorlib.viz.frames import Panel
from tutorlib.viz.marks import INK, Dots, Segments

from ._recommend_mistakes import MISTAKES
from ._shared import BLOCKS, expect_accuracy


def make_corpus_case(rng: Rng, n: int, lengths: tuple[int, int]) -> Case:
    """Return word counts of `n` documents on four topics, with `lengths` in that range."""
    topics = rng.permutation(np.arange(n) % 4)
    is_topic_word = rng.permutation(np.arange(24) % 4) == topics[:, None]
    probabilities = np.where(is_topic_word, 5, 1) / 48
    word_counts = rng.permutation(np.geomspace(*lengths, n)).astype(int)
    return Case(rng.multinomial(word_counts, probabilities), truth=topics)


def generate_similar_length_cases(rng: Rng) -> Iterator[Case]:
    return (make_corpus_case(rng, n, (300, 330)) for n in (12, 40))


def generate_varied_length_cases(rng: Rng) -> Iterator[Case]:
    return (make_corpus_case(rng, n, (80, 400_000)) for n in (12, 20, 40))


def judge_topics(trial: Trial) -> None:
    topics = trial.truth
    chosen = as_indices(trial.result, len(topics), len(topics))
    if (self_matches := np.flatnonzero(chosen == np.arange(len(topics)))).size:
        message = _("Document {row} is recommended to its own readers.")
        raise Wrong(message.format(row=self_matches[0]), self_matches)
    expect_accuracy(topics[chosen] == topics)


def draw_recommendations(trial: Trial) -> list[Any]:
    """Draw an arrow from each document of `trial` to its recommendation."""
    topics = trial.truth
    xy = np.column_stack([np.log10(trial.args[0].sum(axis=1)), topics])
    ends = xy[as_indices(trial.result, len(xy), len(xy))]
    marks = [
        Segments(xy, ends, color=INK, alpha=0.5, arrow=True, label=_("Recommends")),
        Dots(xy, color=topics, names={}),
        draw_rings(xy[list(get_incorrect_rows(trial))]),
    ]
    xlabel = _("Length in words, as a power of 10")
    return [Panel(marks, xlabel=xlabel, ylabel=_("Topic"), yticks="whole")]


EXERCISE = Exercise(
    "hw00.recommend",
    "counts",
    kind="apply",
    section="0.4",
    aspects=[
        Aspect(N_("Documents of similar length"), generate_similar_length_cases),
        Aspect(N_("Documents of any length"), generate_varied_length_cases, 2),
    ],
    judge=judge_topics,
    picture=draw_recommendations,
    mistakes=MISTAKES,
    banned=["sklearn.neighbors"],
    blocks=BLOCKS,
)
