"""Evaluate an edited expression alone, which is far cheaper than running the function."""

import ast
import pickle
import re
from collections.abc import Hashable
from typing import Any

import numpy as np

from .candidates import FILENAME, CandidateRunner
from .edits.edit import Edit
from .edits.profile import Profile, get_shape

MUTATING_CALL = re.compile(
    r"\.(pop\w*|append|add|remove|extend|sort|shuffle|fill\w*|update|discard|insert|at)\("
    r"|:=|\bout=|\bnext\("
)
RANDOM_CALL = re.compile(r"rng|random")


class Probe:
    """Predicts from a `Profile` that an edit cannot fix the profiled call."""

    def __init__(
        self, runner: CandidateRunner, profile: Profile, namespace: dict[str, Any]
    ) -> None:
        self.runner, self.profile, self.namespace = runner, profile, namespace
        self.failed_values: set[Hashable] = set()  # see `latest_value`
        # An expression that is evaluated once and its value, which decide the outcome.
        self.latest_value: Hashable = None

    def compare_edit(self, edit: Edit, seconds: float) -> str:
        """Return "futile", "reshaped", "unchanged" or "plausible" for `edit`.

        The last three compare the first evaluations of the old and new expressions.
        """
        self.latest_value = None
        (slot, replacement), *others = edit.changes
        node = slot.get_value()
        if not isinstance(node, ast.expr):
            return "plausible"
        if node not in self.profile.scopes:
            return "futile" if self.profile.is_complete and not others else "plausible"
        source = (
            replacement if isinstance(replacement, str) else ast.unparse(replacement)
        )
        if MUTATING_CALL.search(source):
            return "plausible"
        scope = self.namespace | self.profile.scopes[node]
        try:
            code = compile(source, FILENAME, "eval")
            value = self.runner.run_action(lambda: eval(code, scope), seconds)
        except Exception:
            return "futile"
        if node not in self.profile.values or others or edit.kind == "copy":
            return "plausible"
        original = self.profile.values[node]
        key = serialize_value(value)
        is_unchanged = key is not None and key == serialize_value(original)
        is_once = self.profile.counts[node] == 1 and self.profile.is_complete
        if key and is_once and not RANDOM_CALL.search(source):
            self.latest_value = node, key
            if is_unchanged or self.latest_value in self.failed_values:
                return "futile"
        if get_shape(value) != get_shape(original):
            return "reshaped"
        return "unchanged" if is_unchanged else "plausible"

    def record_failure(self) -> None:
        """Note that the latest edit compared fails, as would any with its value."""
        self.failed_values.add(self.latest_value)


def serialize_value(value: Any) -> bytes | None:
    """Return bytes that are equal for equal numbers, arrays or lists; otherwise None."""
    if isinstance(value, np.ndarray) and value.dtype != object:
        return f"{value.dtype}{value.shape}".encode() + value.tobytes()
    try:
        is_data = isinstance(value, int | float | np.generic | list | tuple | set)
        return pickle.dumps(value) if is_data else None
    except Exception:
        return None
