"""`play` and `explore`."""

import secrets
from typing import Any

from ...i18n import _
from ..frames import Frame, Run
from ..registry import find_scene
from .base import Player
from .explorer import Explorer, instantiate, load_sample
from .precompute import Grids
lazy from .playground import playground


def play(
    estimator: Any,
    X: Any = None,
    *,
    start: int | None = None,
    source: bool = True,
    precompute: Grids = (),
    **options: Any,
) -> Player:
    """Step through the run that `estimator.fit(X)` keeps. The estimator is not changed.

    Parameters
    ----------
    estimator : one of tutorlib's estimators, the name of another subject, or a `Run`.
    X : table of points. A named subject has a default sample.
    start : the step to open at, from 0; -1 is the last.
    source : whether the source code is initially shown.
    precompute : control names mapped to lists of values, or a list of such mappings.
        An exported page offers every combination, besides those that it chooses.
    **options : parameters of the estimator, or options of its scene.

    Examples
    --------
    >>> from tutorlib import KMeans
    >>> play(KMeans(2, init=[[0], [2]]), [[0], [2], [3], [10]])
    <Player of 10 steps>
    """
    if isinstance(estimator, Frame):
        estimator = Run([estimator])
    if isinstance(estimator, Run):
        return Player(estimator, None, {}, start=start, source=source)
    subject = instantiate(estimator)
    scene = find_scene(subject)
    if X is None and not isinstance(subject, str):
        raise TypeError(
            _(
                "play needs the data too, as in play(KMeans(3), X). To try bundled data, "
                "use explore(KMeans)."
            )
        )
    data = load_sample(next(iter(scene.samples().values())) if X is None else X)
    # Without a seed, a drag that rebuilds the run would also change the random draws.
    if getattr(subject, "random_state", 0) is None:
        options.setdefault("random_state", secrets.randbits(31))
    return Player(
        subject, data, options, start=start, source=source, precompute=precompute
    )


def explore(
    subject: Any,
    X: Any = None,
    *,
    start: int | None = None,
    source: bool = True,
    precompute: Grids = (),
    **options: Any,
) -> Player:
    """Return a player with controls for the parameters and the data.

    Parameters
    ----------
    subject : an estimator, its class, or a name such as "k-means++" or "playground".
    X : a table, offered before the bundled ones; or a mapping from names to the only
        tables to offer.
    start, source, precompute : as for `play`. The data menu is the control "data".
    **options : initial values of the controls, or other parameters.
    """
    if isinstance(subject, str) and subject == "playground":
        return playground(X, precompute=precompute, **options)
    return Explorer(
        subject, X, options, start=start, source=source, precompute=precompute
    )
