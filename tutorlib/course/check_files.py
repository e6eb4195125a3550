"""Decide which files of a `checks/` directory students need."""

import ast
from collections.abc import Collection, Iterator
from pathlib import Path

from ..errors import UserError
from .data_files import DATA_FILE, PRIVATE_NAME
from .files import list_visible_files


def select_check_files(directory: Path, check_names: Collection[str]) -> list[Path]:
    """Return the modules `check_names` of `directory`, their imports, and their data.

    A data file that no selected module names is included too, unless another module names
    it or its name marks it as private.
    """
    paths = list_visible_files(directory)
    sources = {p: p.read_text("utf-8-sig") for p in paths if p.suffix == ".py"}
    pending, modules = [directory / f"{name}.py" for name in check_names], set()
    while pending:
        if (path := pending.pop()) in sources and path not in modules:
            modules.add(path)
            pending += list_relative_imports(path, sources[path])

    def is_public_data(path: Path) -> bool:
        if users := {module for module in sources if path.name in sources[module]}:
            return bool(users & modules)
        return not PRIVATE_NAME.search(path.relative_to(directory).as_posix())

    return [
        path
        for path in paths
        if path in modules or (DATA_FILE.fullmatch(path.name) and is_public_data(path))
    ]


def list_relative_imports(path: Path, source: str) -> Iterator[Path]:
    """Yield each file that a relative import in `source`, the module at `path`, may load."""
    try:
        tree = ast.parse(source)
    except SyntaxError as cause:
        raise UserError(f"{path} is not valid Python: {cause}") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.level:
            for alias in node.names:
                target = path.parents[node.level - 1]
                for part in f"{node.module or ''}.{alias.name}".strip(".").split("."):
                    target /= part
                    yield from (target.with_suffix(".py"), target / "__init__.py")
