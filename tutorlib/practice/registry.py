"""Find the modules of `topics`, and sample solvable inputs from them."""

import hashlib
import pkgutil
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np

from ..errors import UserError
from ..i18n import _
from ..numerics.types import Rng
from . import topics
from .worksheet import Worksheet

MAX_ATTEMPTS = 20_000  # consecutive rejected draws

type Inputs = dict[str, Any]


@dataclass(frozen=True)
class Topic:
    """The topic `name`, defined by `module`, and limited to `method` if that is set."""

    name: str
    module: ModuleType
    method: str = ""

    def __str__(self) -> str:
        return f"{self.name}:{self.method}" if self.method else self.name

    @property
    def title(self) -> str:
        """The title, in the current language."""
        return _(self.module.TITLE)

    @property
    def section(self) -> tuple[int, ...]:
        """The section that teaches the topic, such as (1, 5)."""
        return tuple(map(int, self.module.SECTION.split(".")))

    @property
    def lesson(self) -> str:
        """The number of the lesson, such as "01"."""
        return f"{self.section[0]:02}"

    @property
    def methods(self) -> tuple[str, ...]:
        """The methods that the topic can be limited to; empty for most topics."""
        return tuple(getattr(self.module, "METHODS", ()))

    def select_method(self, rng: Rng) -> Topic:
        """Return the topic limited to one method, drawn from `rng` unless it is set."""
        if self.method or not self.methods:
            return self
        return Topic(self.name, self.module, str(rng.choice(self.methods)))

    def sample_problem(self, rng: Rng, is_exam: bool) -> tuple[Inputs, Worksheet]:
        """Draw inputs from `rng` until the topic accepts them, and solve them.

        An exam's inputs have an odd fingerprint and practice inputs an even one, so
        no seed gives a practice problem that is also in an exam.
        """
        method = self.select_method(rng).method
        for _attempt in range(MAX_ATTEMPTS):
            inputs = self.module.draw_inputs(rng, *[method] if method else [])
            if compute_fingerprint(inputs) % 2 != is_exam:
                continue
            if worksheet := self.module.solve_problem(**inputs):
                return inputs, worksheet
        raise RuntimeError(f"Topic {self} rejected {MAX_ATTEMPTS} consecutive inputs.")


def compute_fingerprint(inputs: Inputs) -> int:
    """Return a 48-bit hash of `inputs` that ignores the order of a matrix's rows."""
    arrays = map(np.asarray, inputs.values())
    values = [sorted(a.tolist()) if a.ndim == 2 else a.tolist() for a in arrays]
    return int.from_bytes(hashlib.sha256(repr(values).encode()).digest()[:6])


def iterate_topic_names() -> Iterator[str]:
    """Yield the name of each module of `topics`, without importing it."""
    return (module.name for module in pkgutil.iter_modules(topics.__path__))


def load_topic(specifier: str) -> Topic:
    """Return the topic for `specifier`: "NAME", or "NAME:METHOD" as in "linkage:ward"."""
    name, _colon, method = str(specifier).partition(":")
    if name not in iterate_topic_names():
        raise UserError(
            _("There is no topic {name!r}. Choose from: {names}.").format(
                name=name, names=", ".join(iterate_topic_names())
            )
        )
    topic = Topic(name, import_module(f"{topics.__name__}.{name}"), method)
    if method and method not in topic.methods:
        choices = [name, *(f"{name}:{each}" for each in topic.methods)]
        raise UserError(
            _("There is no topic {name!r}. Choose from: {names}.").format(
                name=specifier, names=", ".join(choices)
            )
        )
    return topic


def list_topics() -> list[Topic]:
    """Return every topic, in the order of the lessons."""
    return sorted(map(load_topic, iterate_topic_names()), key=lambda t: t.section)
