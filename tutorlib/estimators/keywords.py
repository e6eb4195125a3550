"""The one error for a keyword that scikit-learn accepts and tutorlib does not."""

from collections.abc import Callable, Iterable
from functools import wraps
from inspect import signature
from pkgutil import resolve_name
from typing import Any

from ..i18n import _

SKLEARN_MODULES = ("cluster", "decomposition", "metrics", "mixture")
# The closest scikit-learn class, where none has the same name.
CLOSEST_NAMES = {
    "AGNES": "AgglomerativeClustering",
    "DIANA": "AgglomerativeClustering",
    "Canopy": "DBSCAN",
    "KMedians": "KMeans",
    "KMedoids": "KMeans",
}
# What scikit-learn's functions forward to a metric through **kwds.
METRIC_KEYWORDS = {"V", "VI", "w", "squared", "n_jobs", "working_memory"}


class UnsupportedParameterError(TypeError, ValueError):
    """A call raises TypeError for an unknown keyword, and `set_params` ValueError."""


def find_counterpart(name: str) -> str | None:
    """Return the dotted name of scikit-learn's counterpart of `name`, if it has one."""
    name = CLOSEST_NAMES.get(name, name)
    modules = (resolve_name(f"sklearn.{module}") for module in SKLEARN_MODULES)
    return next((f"{m.__name__}.{name}" for m in modules if hasattr(m, name)), None)


def check_keywords(name: str, method: str | None, keywords: list[str]) -> None:
    """Raise if the counterpart of `name`, or its `method`, accepts one of `keywords`."""
    if not keywords or not (counterpart_name := find_counterpart(name)):
        return
    counterpart = resolve_name(counterpart_name)
    function = getattr(counterpart, method, None) if method else counterpart
    accepted = set(signature(function).parameters) if function else set()
    if "kwds" in accepted:
        accepted |= METRIC_KEYWORDS
    for keyword in keywords:
        if keyword in accepted:
            raise UnsupportedParameterError(
                _(
                    "tutorlib's {name} does not support the scikit-learn parameter "
                    "{keyword!r}. Remove it, or use {counterpart}."
                ).format(name=name, keyword=keyword, counterpart=counterpart_name)
            )


def reject_keywords(function_name: str, keywords: Iterable[str]) -> None:
    """Raise for any of `keywords`, the **kwargs of the function `function_name`."""
    # Not a decorator: homework that allows a function would ban its wrapper.
    for keyword in keywords:
        check_keywords(function_name, None, [keyword])
        raise TypeError(
            f"{function_name}() got an unexpected keyword argument {keyword!r}"
        )


def reject_unsupported_keywords[**P, R](method: Callable[P, R]) -> Callable[P, R]:
    """Make an estimator's `method` call `check_keywords` on its unknown keywords."""
    supported = signature(method).parameters.keys()

    @wraps(method)
    def call_checked(*args: Any, **kwargs: Any) -> R:
        if unknown := [keyword for keyword in kwargs if keyword not in supported]:
            check_keywords(type(args[0]).__name__, method.__name__, unknown)
        return method(*args, **kwargs)

    return call_checked
