"""The structure of a solved problem, from which forms, papers and keys are rendered."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

type Row = Sequence[Field | str]  # a string is a heading or a given value

# The absolute error allowed in a value computed from others rounded to two decimals.
ROUNDING_TOLERANCE = 0.011


def compute_tolerance(*operands: float) -> float:
    """Return the tolerance of a value computed from `operands`: 0 if none needs rounding."""
    is_exact = all(abs(value - round(value, 2)) < 1e-9 for value in operands)
    return 0 if is_exact else ROUNDING_TOLERANCE


@dataclass(frozen=True)
class Field:
    """One value that the learner enters.

    Attributes
    ----------
    answer : a number; a list of indices from 0 to 9, as a set; or one of `options`.
    working : the arithmetic that gives `answer`, as plain text.
    mistakes : pairs of a wrong value and the reply that names its cause.
    options : the texts to choose from.
    tolerance : the absolute error that is accepted besides ordinary rounding.
    """

    answer: Any
    working: str = ""
    mistakes: Sequence[tuple[Any, str]] = ()
    options: Sequence[str] = ()
    tolerance: float = 0

    @property
    def kind(self) -> str:
        """Either "choice", "set" or "number"."""
        if self.options:
            return "choice"
        return "set" if isinstance(self.answer, list) else "number"


@dataclass(frozen=True)
class Step:
    """A table of fields, worth `points` in an exam.

    `prompt` and `rule` are Markdown with LaTeX; `rule` is shown only with the working.
    Every step is visible from the start, so `prompt`, `header` and the strings in
    `rows` must not reveal an answer.
    """

    prompt: str
    header: Sequence[str]
    rows: Sequence[Row]
    points: int
    rule: str = ""

    def iterate_fields(self) -> Iterator[Field]:
        """Yield the fields row by row, which is the order of checking."""
        return (cell for row in self.rows for cell in row if isinstance(cell, Field))


@dataclass(frozen=True)
class Worksheet:
    """A Markdown `statement`, its `data` table (header first), `steps` and `answer`.

    `is_integral` means that every variant has only integer values, so none is rounded.
    """

    statement: str
    data: Sequence[Sequence[str]]
    steps: Sequence[Step]
    answer: Any
    is_integral: bool = False


def build_row_step(
    prompt: str, fields: dict[str, Field], points: int, rule: str = ""
) -> Step:
    """Return a step with one row of `fields`, each under its key as a heading."""
    return Step(prompt, list(fields), [list(fields.values())], points, rule)
