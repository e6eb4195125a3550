"""Context managers that isolate a check from the notebook in which it runs."""

import builtins
import io
import pdb
import random
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

MAX_RECURSION_DEPTH = 20_000  # deeper stacks take seconds to unwind
MAX_TEXT_LENGTH = 1000  # characters kept of one call's output, or of an error message


@contextmanager
def substitute_blocks(
    blocks: Mapping[str, Callable[..., Any]], namespace: dict[str, Any]
) -> Iterator[set[str]]:
    """Bind `blocks` in `namespace`, and yield the set of their names that get called."""
    used_names: set[str] = set()

    def call_block(name: str, /, *args: Any, **keywords: Any) -> Any:
        used_names.add(name)
        return blocks[name](*args, **keywords)

    originals = {name: namespace[name] for name in blocks if name in namespace}
    namespace.update({name: partial(call_block, name) for name in blocks})
    try:
        yield used_names
    finally:
        for name in blocks:
            namespace.pop(name, None)
        namespace.update(originals)


@contextmanager
def disable_prompts() -> Iterator[None]:
    """Make `input()` return an empty line, and make debugger breakpoints do nothing."""
    original_input, original_set_trace = builtins.input, pdb.Pdb.set_trace
    builtins.input = "".format
    pdb.Pdb.set_trace = "".format  # type: ignore[method-assign,assignment]
    try:
        yield
    finally:
        builtins.input = original_input
        pdb.Pdb.set_trace = original_set_trace  # type: ignore[method-assign]


@contextmanager
def limit_recursion() -> Iterator[None]:
    """Cap the recursion limit at `MAX_RECURSION_DEPTH`, even if a function raises it."""
    original_limit, set_limit = sys.getrecursionlimit(), sys.setrecursionlimit

    def set_capped_limit(limit: int, /) -> None:
        set_limit(min(limit, MAX_RECURSION_DEPTH))

    sys.setrecursionlimit = set_capped_limit
    set_capped_limit(original_limit)
    try:
        yield
    finally:
        sys.setrecursionlimit = set_limit
        set_limit(original_limit)


@contextmanager
def isolate_state() -> Iterator[None]:
    """Suppress warnings and prompts; on exit, restore the global random states."""
    random_state = random.getstate()
    numpy_state = np.random.get_state()  # noqa: NPY002
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            disable_prompts(),
            limit_recursion(),
        ):
            yield
    finally:
        random.setstate(random_state)
        np.random.set_state(numpy_state)  # noqa: NPY002
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")  # or a debugging plot is displayed once per call


class OutputBuffer(io.TextIOBase):
    """A text stream that keeps its first `MAX_TEXT_LENGTH` characters."""

    text = ""

    def write(self, text: str) -> int:
        self.text += text[: MAX_TEXT_LENGTH - len(self.text)]
        return len(text)
