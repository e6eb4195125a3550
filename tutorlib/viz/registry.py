"""The registry of scene functions, by estimator class or subject name."""

import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

lazy from sklearn.base import clone

from ..i18n import _
from .controls import Control
from .data import Data
from .frames import Run
lazy from .. import datasets

type Controls = Callable[[Data], Sequence[Control]]
type Samples = Callable[[], Mapping[str, Any]]  # name -> a table, or its loader


@dataclass(frozen=True)
class Scene:
    """A scene function, with the controls and sample data that `explore` offers."""

    build: Callable[..., Run]
    controls: Controls
    samples: Samples


SCENES: dict[str, Scene] = {}


def shape_samples(*first: str) -> dict[str, Any]:
    """Return loaders of the generated shapes, those in `first` first, and the penguins."""

    def load_penguins() -> Any:
        table = datasets.penguins()[list(datasets.PENGUIN_FEATURES)]
        return (table - table.mean()) / table.std(ddof=0)

    order = [getattr(datasets, name) for name in first]
    shapes = sorted(datasets.SHAPES.items(), key=lambda s: [*order, s[1]].index(s[1]))
    samples = {_(name): lambda make=make: make()[0] for name, make in shapes}
    return samples | {_("Penguins, standardised"): load_penguins}


def scene[Builder: Callable[..., Run]](
    *names: str, controls: Controls = lambda data: (), samples: Samples = shape_samples
) -> Callable[[Builder], Builder]:
    """Return a decorator that registers a scene function.

    Parameters
    ----------
    *names : estimator class names, for `build(model, data, **options)`; or the
        lower-case name of another subject, for `build(data, **options)`.
    controls : returns the controls for a `Data`.
    samples : returns the sample tables, or their loaders, by label.
    """

    def register_scene(build: Builder) -> Builder:
        SCENES.update(dict.fromkeys(names, Scene(build, controls, samples)))
        return build

    return register_scene


@cache
def load_scenes() -> None:
    """Import every module of `scenes`, which fills SCENES."""
    scenes = import_module(".scenes", __package__)
    for module in pkgutil.iter_modules(scenes.__path__):
        import_module(f"{scenes.__name__}.{module.name}")


def find_scene(subject: Any) -> Scene:
    """Return the scene of `subject`: a name, or an estimator of a registered class."""
    load_scenes()
    if isinstance(subject, str):
        names = [subject] if subject.islower() else []
    else:
        names = [c.__name__ for c in type(subject).__mro__ if hasattr(c, "steps")]
    for name in names:
        if name in SCENES:
            return SCENES[name]
    raise TypeError(
        _(
            "There is no player for {subject}. Pass one of tutorlib's estimators first "
            "and the data second, as in play(KMeans(3), X), or one of: {subjects}."
        ).format(
            subject=repr(subject)
            if isinstance(subject, str)
            else type(subject).__name__,
            subjects=", ".join(repr(name) for name in sorted(SCENES) if name.islower()),
        )
    )


def build_run(subject: Any, X: Any, /, **options: Any) -> Run:
    """Return the run of `subject`, an estimator or a name, on the table `X`.

    `options` that are estimator parameters are set on a clone; the scene gets the rest.
    """
    build = find_scene(subject).build
    data = X if isinstance(X, Data) else Data(X)
    if isinstance(subject, str):
        return build(data, **options)
    parameters = {
        name: options.pop(name) for name in subject.get_params() if name in options
    }
    return build(clone(subject).set_params(**parameters), data, **options)
