"""Cache slow library calls, which most candidates make with the same arguments."""

import inspect
import pickle
from collections.abc import Callable
from functools import partial
from time import thread_time
from typing import Any

import numpy as np

from ..execution_monitor import CheckTimeoutError
from .candidates import CandidateRunner

LIBRARIES = ("tutorlib", "sklearn")
FIT_METHODS = ("fit", "fit_predict", "fit_transform")
MIN_CACHED_SECONDS = 1e-4  # a faster call costs less than its key
MIN_SLOW_SECONDS = 2e-3


class CallCache:
    """The results of calls. A slow one that is not cached needs the consent of `runner`."""

    def __init__(self, runner: CandidateRunner) -> None:
        self.runner = runner
        self.results: dict[bytes, bytes] = {}
        self.seconds: dict[str, float] = {}  # of the first call, by name

    def wrap_value(self, name: str, value: Any, is_block: bool) -> Any:
        """Return `value`, cached if it is a block, a library function or an estimator."""
        is_library = str(getattr(value, "__module__", "")).startswith(LIBRARIES)
        if is_block or (is_library and inspect.isfunction(value)):
            return partial(self.call_function, name, value)
        if is_library and inspect.isclass(value) and hasattr(value, "fit"):
            methods = {
                method: self.wrap_method(value, method)
                for method in FIT_METHODS
                if hasattr(value, method)
            }
            return type(value.__name__, (value,), methods)
        return value

    def call_function(
        self, name: str, function: Callable[..., Any], /, *args: Any, **keywords: Any
    ) -> Any:
        """Return `function(*args, **keywords)`, from the cache if possible."""
        seconds = self.seconds.get(name, MIN_CACHED_SECONDS)
        has_generator = any(isinstance(arg, np.random.Generator) for arg in args)
        if seconds < MIN_CACHED_SECONDS or has_generator:
            return function(*args, **keywords)
        key = pickle.dumps((name, args, keywords))
        if key not in self.results:
            if seconds > MIN_SLOW_SECONDS and not self.runner.allows_slow_calls:
                raise CheckTimeoutError
            start_time = thread_time()
            self.results[key] = pickle.dumps(function(*args, **keywords))
            elapsed = thread_time() - start_time
            self.seconds.setdefault(name, elapsed)
        return pickle.loads(self.results[key])

    def wrap_method(self, base: type, method: str) -> Callable[..., Any]:
        """Return `method` of the estimator class `base`, with its fitted state cached."""

        def fit_copy(
            state: dict[str, Any], *args: Any, **keywords: Any
        ) -> tuple[Any, dict[str, Any]]:
            fitted: Any = object.__new__(base)
            vars(fitted).update(state)
            result = getattr(fitted, method)(*args, **keywords)
            return None if result is fitted else result, vars(fitted)

        def fit(estimator: Any, *args: Any, **keywords: Any) -> Any:
            name = f"{base.__module__}.{base.__name__}.{method}"
            result, state = self.call_function(
                name, fit_copy, vars(estimator), *args, **keywords
            )
            vars(estimator).update(state)
            return estimator if result is None else result

        return fit
