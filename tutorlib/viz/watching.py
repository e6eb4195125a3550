"""Trace a generator of steps: record each step's source line, and group steps into frames."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from types import CodeType
from typing import Any

type SourceLocation = tuple[CodeType, int]  # code object and line of a `yield`


@dataclass
class Group:
    """Consecutive steps that one frame shows."""

    steps: list[Any]  # each step, reduced by `keep`
    last: Any  # the last step, unreduced
    start: int  # the index of the first step
    where: SourceLocation | None

    def absorb(self, later: Group) -> Group:
        """Append the steps of the next group, `later`, and return this group."""
        self.steps += later.steps
        self.last, self.where = later.last, later.where
        return self


def traced(steps: Iterable[Any]) -> Iterator[Group]:
    """Yield one group per step. `steps` must be the generator itself, not a wrapper."""
    for start, step in enumerate(steps):
        inner: Any = steps
        while hasattr(getattr(inner, "gi_yieldfrom", None), "gi_frame"):
            inner = inner.gi_yieldfrom
        frame = getattr(inner, "gi_frame", None)
        yield Group([step], step, start, frame and (frame.f_code, frame.f_lineno))


def watch(
    steps: Iterable[Any],
    limit: int = 60,
    head: int = 20,
    tail: int = 2,
    keep: Callable[[Any], Any] = lambda step: step,
) -> list[Group]:
    """Return `steps` in at most `limit` groups; the first `head` and last `tail` are single.

    `keep` reduces each step to the data that later frames need, so that only the last
    step of each group stays in memory.
    """
    first: list[Group] = []
    middle: list[Group] = []
    final: deque[Group] = deque()
    capacity, stride = max(limit - head - tail, 1), 1
    for group in traced(steps):
        group.steps = [keep(group.last)]
        (first if len(first) < head else final).append(group)
        if len(final) <= tail:
            continue
        group = final.popleft()
        if len(middle) == capacity and len(middle[-1].steps) >= stride:
            middle, stride = merge_pairs(middle), 2 * stride
        if middle and len(middle[-1].steps) < stride:
            middle[-1].absorb(group)
        else:
            middle.append(group)
    return [*first, *middle, *final]


def merge_pairs(groups: list[Group]) -> list[Group]:
    """Merge each pair of consecutive `groups` in place, and return the merged groups."""
    for earlier, later in zip(groups[::2], groups[1::2]):
        earlier.absorb(later)
    return groups[::2]
