"""Generated problems, displayed as forms that need no kernel."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from ..i18n import _
from ..numerics.types import Rng
from .component import Component, format_element
from .layout import encode_field, render_form
from .registry import Topic, compute_fingerprint, load_topic
from .registry import list_topics as list_topics
lazy from ..viz.environment import is_standalone
lazy from ..viz.player.offline import format_library_html, player_html

NOTEBOOK_VARIANT_COUNT, SITE_VARIANT_COUNT = 10, 20


class Problem:
    """A problem to solve by hand. Its inputs, such as `X`, are attributes.

    Attributes
    ----------
    topic : the topic that generated it.
    inputs : the inputs, by name.
    answer : the final result.
    worksheet : the statement, and each intermediate value with its working.
    """

    def __init__(self, topic: Topic, rng: Rng, is_exam: bool = False) -> None:
        self.topic = topic
        self.inputs, self.worksheet = topic.sample_problem(rng, is_exam)
        self.answer = self.worksheet.answer
        self.fingerprint = compute_fingerprint(self.inputs)
        vars(self).update(self.inputs)

    def __repr__(self) -> str:
        table = "\n".join("  ".join(row) for row in self.worksheet.data)
        return f"{self.topic.title}\n{self.worksheet.statement}\n{table}"

    def _repr_html_(self) -> str:
        return render_first_variant(self) + render_variants(self)

    def _ipython_display_(self) -> None:
        from IPython.display import display

        if is_standalone():  # on the site, each topic has a page of its own
            link = f"[{self.topic.title}](../practice/{self.topic.name}.html)"
            display({"text/markdown": link, "text/plain": repr(self)}, raw=True)
            return
        # Two outputs, so that the form waits for neither scikit-learn nor the players.
        form = render_first_variant(self)
        display({"text/html": form, "text/plain": repr(self)}, raw=True)
        display({"text/html": render_variants(self), "text/plain": ""}, raw=True)


def generate_problem(topic: str, random_state: Any = None) -> Problem:
    """Return a problem to solve by hand, which displays as a form that checks each step.

    Parameters
    ----------
    topic : str
        A name such as "kmeans", "linkage" or "dbscan". "linkage:ward" also selects the
        method. An unknown name raises an error that lists the topics.
    random_state : int, numpy.random.Generator or None
        The same integer gives the same problem; None gives a new one.

    Examples
    --------
    >>> problem = generate_problem("kmeans", random_state=0)
    >>> problem.X.shape, problem.centers.shape, problem.answer.shape
    ((6, 2), (2, 2), (2, 2))
    """
    try:
        rng = np.random.default_rng(random_state)
    except TypeError, ValueError:
        raise ValueError(
            _(
                "random_state must be None, an integer >= 0 or a NumPy generator; "
                "got {value!r}."
            ).format(value=random_state)
        ) from None
    return Problem(load_topic(topic), rng)


def iterate_problems(
    topic: Topic, rng: Rng, is_exam: bool = False, first: Problem | None = None
) -> Iterator[Problem]:
    """Yield `first`, if given, and then distinct problems of `topic` drawn from `rng`.

    `is_exam` selects the inputs that are reserved for exams.
    """
    fingerprints = set()
    problem = first or Problem(topic, rng, is_exam)
    while True:
        if problem.fingerprint not in fingerprints:
            fingerprints.add(problem.fingerprint)
            yield problem
        problem = Problem(topic, rng, is_exam)


def encode_variant(problem: Problem) -> dict[str, Any]:
    """Return the form of `problem` and its fields, as JSON for the component."""
    steps = problem.worksheet.steps
    return {
        "id": f"{problem.topic}.{problem.fingerprint:x}",
        "html": render_form(problem.worksheet, problem.inputs),
        "fields": [encode_field(f) for step in steps for f in step.iterate_fields()],
    }


def render_first_variant(problem: Problem) -> str:
    """Return the component's HTML, showing `problem`."""
    spec = {"title": problem.topic.title, "variant": encode_variant(problem)}
    return Component("tutorlib-problem", spec, repr(problem))._repr_html_()


def render_variants(first: Problem, count: int = NOTEBOOK_VARIANT_COUNT) -> str:
    """Return invisible HTML that gives the form of `first` `count` variants with players.

    The variants begin with `first`, and depend only on it.
    """
    rng = np.random.default_rng(first.fingerprint)
    create_player = getattr(first.topic.module, "create_player", None)
    library = format_library_html() if create_player else ""
    variants = []
    for problem in islice(iterate_problems(first.topic, rng, first=first), count):
        variants.append(encode_variant(problem))
        if create_player:
            player = create_player(**problem.inputs)
            html = player_html(player, source=False, controls=False)
            variants[-1]["player"] = html.removeprefix(library)
    return library + format_element("tutorlib-variants", {"variants": variants})


def render_topic_page(name: str) -> str:
    """Return the HTML body of the offline page of the topic `name`."""
    problem = generate_problem(name, random_state=0)
    return render_first_variant(problem) + render_variants(problem, SITE_VARIANT_COUNT)
