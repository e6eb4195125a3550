"""Classify stack frames: the student's code, a named function, an import."""

import os
import site
import sysconfig
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from ..paths import PACKAGE_DIRECTORY

LIBRARY_PREFIXES = (
    "<frozen ",
    "<string>",  # generated code, such as a dataclass's __init__
    f"{PACKAGE_DIRECTORY}{os.sep}",
    sysconfig.get_path("stdlib"),
    site.getusersitepackages(),
    *(directory for directory in site.getsitepackages() if "-packages" in directory),
)


class StudentCode:
    """The frames that run in `namespace`, or outside all libraries and `directories`."""

    def __init__(self, namespace: dict[str, Any], directories: Iterable[Path]) -> None:
        self.namespace = namespace
        self.prefixes = LIBRARY_PREFIXES + format_prefixes(directories)

    def __contains__(self, frame: FrameType) -> bool:
        is_library = frame.f_code.co_filename.startswith(self.prefixes)
        return not is_library or frame.f_globals is self.namespace


class FunctionSet:
    """The functions at or inside the dotted `names`, or defined under `directories`.

    A name may omit intermediate parts, so "sklearn.cluster.KMeans" matches that class
    in whichever private module defines it.
    """

    def __init__(self, names: Iterable[str], directories: Iterable[Path] = ()) -> None:
        self.names = [name.split(".") for name in names]
        self.prefixes = format_prefixes(directories)
        # By id, since hashing a code object is slow; the entry keeps the id in use.
        self._cache: dict[int, tuple[bool, CodeType]] = {}

    def __contains__(self, frame: FrameType) -> bool:
        code = frame.f_code
        if id(code) not in self._cache:
            parts = get_qualified_name(frame)
            is_member = code.co_filename.startswith(self.prefixes) or any(
                matches_name(parts, name) for name in self.names
            )
            self._cache[id(code)] = is_member, code
        return self._cache[id(code)][0]


def call_answer(function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Any:
    """Call `function`. Its callees count as the student's, even a library's own."""
    result = function(*args, **keywords)
    return iterate_answer(result) if isinstance(result, Iterator) else result


def iterate_answer(items: Iterator[Any]) -> Iterator[Any]:
    """Yield `items`, so that a lazy result also runs below an answer boundary."""
    yield from items


def is_answer_boundary(frame: FrameType) -> bool:
    code = frame.f_code
    return code is call_answer.__code__ or code is iterate_answer.__code__


def is_import(frame: FrameType) -> bool:
    return frame.f_code.co_filename.startswith("<frozen importlib")


def walk_stack(frame: FrameType | None) -> Iterator[FrameType]:
    """Yield `frame` and its callers, innermost first."""
    while frame:
        yield frame
        frame = frame.f_back


def format_prefixes(directories: Iterable[Path]) -> tuple[str, ...]:
    return tuple(f"{directory}{os.sep}" for directory in directories)


def get_qualified_name(frame: FrameType) -> list[str]:
    return f"{frame.f_globals.get('__name__')}.{frame.f_code.co_qualname}".split(".")


def get_public_name(frame: FrameType) -> str:
    """Return the dotted name of `frame`'s function, without its private parts."""
    parts = get_qualified_name(frame)
    return ".".join(part for part in parts if not part.startswith("_"))


def matches_name(parts: list[str], name: list[str]) -> bool:
    """Whether `name` has the same package as `parts`, and is a subsequence of it."""
    remaining = iter(parts[1:])
    return parts[0] == name[0] and all(part in remaining for part in name[1:])
