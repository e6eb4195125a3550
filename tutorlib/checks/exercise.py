"""The declaration of an exercise. docs/exercises.md shows how each field is used."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

from ..numerics.types import Rng


class Case:
    """The arguments `args` of one call, and a `truth` that only the judge receives."""

    def __init__(self, *args: Any, truth: Any = None) -> None:
        self.args, self.truth = args, truth


class Wrong(Exception):
    """Raised by a judge, with a `message` for the student and the incorrect `rows`."""

    def __init__(self, message: str, rows: Any = ()) -> None:
        super().__init__(message)
        self.rows = rows


@dataclass(frozen=True)
class ErrorInfo:
    """An exception, and the innermost line of the student's code in its traceback."""

    type_name: str
    message: str
    function: str = ""
    line: int = 0
    source: str = ""


@dataclass
class Trial:
    """One call of the student's function, as judges and pictures receive it."""

    args: tuple[Any, ...]
    truth: Any = None
    expected: Any = None  # the reference's result
    result: Any = None
    outcome: str = "returned"  # or "raised", "timeout", "too_large", "skipped"
    error: ErrorInfo | None = None
    modified: tuple[int, ...] = ()  # indices of the arguments that the call mutated
    printed: str = ""
    wrong: Wrong | None = None  # the first that any judge raised

    @property
    def ok(self) -> bool:
        """Whether the call returned a result that every judge accepts."""
        return self.outcome == "returned" and self.wrong is None


type Inputs = Callable[[Rng], Iterable[Case | tuple[Any, ...]]]
type Variants = Callable[[Trial], Any] | tuple[Callable[[Trial], Any], ...]
type Comparison = Callable[[Any, Any], Any]
type Judge = Callable[[Trial], None]


@dataclass(frozen=True)
class Aspect:
    """A part of the points, in proportion to `weight`, earned if all `inputs` pass.

    Aspects with the same `inputs` function share their calls, so each can apply its
    own `judge` to the same results. `name` is shown to the student.
    """

    name: str
    inputs: Inputs
    weight: float = 1
    judge: Judge | None = None


@dataclass(frozen=True)
class Mistake:
    """A known mistake: an incorrect implementation, or a predicate `shows` on a trial.

    The implementation is a `function` of the arguments, or `predicts`, which returns
    the incorrect result for a trial. The `title` and `advice` are shown if every trial
    matches it, or satisfies the predicate. `predicts` and `shows` may be tuples of
    variants, of which one must fit every trial. Gradebooks store the `id`, so it
    never changes.
    """

    id: str
    title: str
    advice: str
    function: Callable[..., Any] | None = None
    _: KW_ONLY
    predicts: Variants | None = None
    shows: Variants | None = None
    same: Comparison | None = None  # overrides `Exercise.same`
    section: str = ""  # to reread, if not the exercise's own
    planted: bool = False  # the bug in the starter code, which earns 0 points
    mutates_input: bool = False  # may be shown although every result is correct


@dataclass(frozen=True, eq=False)
class Exercise:
    """One function for the student to write, and how to judge it.

    Its points and its position are declared in the solution notebook.
    """

    id: str  # "hw01.nearest": the homework's prefix, then the function's name
    parameters: str  # "X, centers"
    _: KW_ONLY
    kind: Literal["build", "transfer", "apply"]
    section: str  # of the lessons, such as "1.2"
    aspects: Sequence[Aspect]
    reference: Callable[..., Any] | None = None
    judge: Judge | None = None  # by default, `compare.close_to_expected`
    same: Comparison | None = None  # compares a result with a mistake's
    mistakes: Sequence[Mistake] = ()
    banned: Sequence[str] = ()  # dotted names, such as "sklearn.cluster"
    allowed: Sequence[str] = ()  # dotted names that may call banned functions
    blocks: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    call: Callable[..., Any] | None = None  # call(function, *args) replaces each call
    picture: Callable[[Trial], Any] | None = None  # returns panels for a failed trial
    # For a result that is a list of steps: history(trial, steps) returns a panel.
    history: Callable[[Trial, Any], Any] | None = None
    same_step: Comparison | None = None  # by default, `results_match`
    seconds: float = 4  # the CPU time limit for all calls together
    practice_rounds: int = 1  # draws of the inputs in a student's own check
    statistical: bool = False  # a correct answer can fail by chance; implied by "apply"

    @property
    def is_statistical(self) -> bool:
        """Whether grading draws failed inputs again; see `evaluate_answer`."""
        return self.statistical or self.kind == "apply"

    @property
    def name(self) -> str:
        """The name of the student's function, and the id of its test cell."""
        return self.id.partition(".")[2]

    @property
    def parameter_names(self) -> list[str]:
        """The names in `parameters`."""
        return self.parameters.replace(",", " ").split()

    @property
    def input_groups(self) -> list[Inputs]:
        """The distinct `inputs` functions of the aspects."""
        return list(dict.fromkeys(aspect.inputs for aspect in self.aspects))
