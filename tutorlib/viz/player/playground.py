"""A player in which the user draws the points."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
lazy from sklearn.base import clone

from ...i18n import _
from ...numerics.types import Points
from ..controls import Button, Control, Slider
from ..data import Data
from ..frames import Run
from ..scenes.playground import (
    HEIGHT,
    WIDTH,
    build_playground_run,
    create_default_models,
)
from .base import Player
from .precompute import Grids


class Playground(Player):
    """Clusters the points again after each stroke. Parameters are as for `playground`.

    Attributes
    ----------
    X : the current points, one per row.
    """

    def __init__(
        self,
        X: Any,
        models: Mapping[str, Any],
        options: dict[str, Any],
        precompute: Grids,
    ) -> None:
        self.X: Points = np.empty((0, 2)) if X is None else Data(X).X.copy()
        if self.X.shape[1] != 2:
            raise ValueError(
                _(
                    "The playground needs two features, but X has {n}. Choose two columns, "
                    "or reduce them with PCA(2).fit_transform(X)."
                ).format(n=self.X.shape[1])
            )
        low, high = np.zeros(2), np.array([WIDTH, HEIGHT])
        if len(self.X):
            margin = 0.12 * np.ptp(self.X, axis=0).max() or 1
            low, high = self.X.min(axis=0) - margin, self.X.max(axis=0) + margin
        self.limits = {"xlim": (low[0], high[0]), "ylim": (low[1], high[1])}
        self._parameters: dict[
            str, Any
        ] = {}  # of all models; the first takes precedence
        for model in reversed(list(models.values())):
            self._parameters |= model.get_params()
        sliders = create_sliders(float((high - low).max()))
        controls: list[Control] = [s for s in sliders if s.name in self._parameters]
        controls.append(Button("clear", _("Clear")))
        super().__init__(
            models, None, options, controls, source=False, precompute=precompute
        )

    def get_control(self, name: str) -> Any:
        return (self._parameters | self.options).get(name)

    def _convert_to_options(self, values: dict[str, Any]) -> dict[str, Any]:
        if "clear" in values:
            del values["clear"]
            self.X = np.empty((0, 2))
        return values

    def _build_run(self) -> Run:
        models = {}
        for title, model in self.subject.items():
            names = self.options.keys() & model.get_params().keys()
            models[title] = clone(model).set_params(
                **{n: self.options[n] for n in names}
            )
        return build_playground_run(self.X, models, self._add_points, **self.limits)

    def _add_points(self, points: Points) -> dict[str, Any]:
        self.X = np.vstack([self.X, points])
        return {}


def create_sliders(span: float) -> list[Slider]:
    """Return sliders for the common parameters, for a drawing area of width `span`."""
    eps_step = float(f"{span / 400:.1g}")
    return [
        Slider("n_clusters", _("Clusters k"), 1, 10, 2),
        Slider("eps", "eps", 2 * eps_step, 80 * eps_step, 20 * eps_step, eps_step),
        Slider("min_samples", "min_samples", 1, 20, 4),
    ]


def playground(
    X: Any = None,
    models: Mapping[str, Any] | Sequence[Any] | None = None,
    *,
    precompute: Grids = (),
    **options: Any,
) -> Playground:
    """Draw points with the mouse and see several algorithms cluster them.

    Parameters
    ----------
    X : points with two features to start from.
    models : estimators, in a list or by title; scikit-learn's work too. By default,
        K-Means, DBSCAN, AGNES with two linkages and spectral clustering.
    precompute : as for `play`.
    **options : parameters for every model that has them, such as `n_clusters`.

    Returns
    -------
    A player whose `X` holds the points.
    """
    if models is None:
        models = create_default_models()
        if X is not None:
            options.setdefault("eps", float(f"{Data(X).span / 16 or 0.5:.2g}"))
    elif not isinstance(models, Mapping):
        models = {repr(model): model for model in models}
    return Playground(X, models, options, precompute)
