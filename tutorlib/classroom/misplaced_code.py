"""Reasons for review when a student's code is not where, or what, a test expects."""

import ast
from collections.abc import Iterable, Iterator

from nbformat import NotebookNode

from .answer_cells import find_answer_cell, list_answer_cells
from .cell_executor import IMPORTS
from .cell_results import CellResult
from .cells import get_answer_names, get_role, is_student_code, is_unanswered
from .parsing import ParsedCode, normalize_statement, parse_code, split_test


def parse_cells(cells: Iterable[NotebookNode], *roles: str) -> list[ParsedCode]:
    """Return the code of those of `cells` that have one of `roles`."""
    code_cells = (cell for cell in cells if cell.cell_type == "code")
    return [parse_code(cell.source) for cell in code_cells if get_role(cell) in roles]


def collect_variables(codes: list[ParsedCode]) -> set[str]:
    """Return the names that `codes` bind, other than by an import."""
    names = set()
    for code in codes:
        imports = (each for each in code.statements if isinstance(each, IMPORTS))
        aliases = (a.asname or a.name for each in imports for a in each.names)
        names |= code.bound_names - set(aliases)
    return names


def collect_dependencies(cells: list[NotebookNode], index: int) -> set[str]:
    """Return the names that the test at `index` in `cells`, or its answer, reads."""
    readers = cells[index], *list_answer_cells(cells, index)
    return set().union(*(parse_code(cell.source).used_names for cell in readers))


def find_renamed_functions(
    cells: list[NotebookNode], index: int, result: CellResult
) -> Iterator[str]:
    """Yield a reason if the test at `index` in `cells` found no function of its name."""
    expected = dict(split_test(cells[index].source)[0])
    blank_ids = {v.exercise.id for v in result.verdicts if v.status == "blank"}
    for code in parse_cells(cells, "own") if blank_ids else ():
        for exercise_id, expression in code.check_calls:
            if exercise_id in blank_ids and expression != expected[exercise_id]:
                yield f"the student checks {expression[:50]}, not {expected[exercise_id]}"
                return
    answer = find_answer_cell(cells, index)
    if not (answer and is_student_code(answer)):
        return
    codes = parse_cells(cells, "answer", "own", "given")
    unbound_names = get_answer_names(answer).difference(*(c.bound_names for c in codes))
    tested_names = unbound_names & parse_code(cells[index].source).used_names
    if tested_names and (functions := parse_code(answer.source).function_names):
        yield f"the answer defines {min(functions)[:50]}, not {min(tested_names)}"


def find_discarded_bindings(notebook: NotebookNode, index: int) -> Iterator[str]:
    """Yield a reason if the test at `index` in `notebook` needs code that was replaced."""
    if discarded_names := set(notebook.metadata.tutorlib.discarded_names):
        for name in sorted(
            discarded_names & collect_dependencies(notebook.cells, index)
        ):
            yield f"the student defines {name[:50]} in a read-only cell"


def find_misplaced_bindings(cells: list[NotebookNode], index: int) -> Iterator[str]:
    """Yield a reason if the order of `cells` can have failed the asserts at `index`."""
    used_names = collect_dependencies(cells, index)
    above, below = cells[:index], cells[index + 1 :]
    given_names = collect_variables(parse_cells(above, "given"))
    for name in sorted(
        used_names & given_names & collect_variables(parse_cells(above, "own"))
    ):
        yield f"a cell that the student added reassigns the given variable {name}"
    blank_names = set().union(*map(get_answer_names, filter(is_unanswered, above)))
    later_code = parse_cells(below, "own")
    for name in sorted(used_names & blank_names & collect_variables(later_code)):
        yield f"{name} is defined only below its test"
    # A later exercise may ask for another function of the same name.
    tested_names = used_names.difference(blank_names, *map(get_answer_names, below))
    tested_forms = collect_functions(parse_cells(above, "answer", "own"))
    for name, form in collect_functions(later_code).items():
        if name in tested_names and tested_forms.get(name, form) != form:
            yield f"{name} is redefined below its test"
    for cell in list_answer_cells(cells, index):
        if collect_unreachable_variables(cell.source) & used_names:
            yield "the answer follows the stub's raise NotImplementedError"


def collect_functions(codes: list[ParsedCode]) -> dict[str, str]:
    """Map each function in `codes` to its last definition, normalized; stubs are skipped."""
    return {
        statement.name: form
        for code in codes
        for statement in code.statements
        if isinstance(statement, ast.FunctionDef)
        and not (form := normalize_statement(statement)).startswith("unimplemented ")
    }


def collect_unreachable_variables(source: str) -> set[str]:
    """Return the names that `source` binds after a top-level raise of a stub."""
    _before, _stub, remainder = f"\n{source}".partition("\nraise NotImplementedError")
    code = parse_code(remainder.partition("\n")[2])
    return collect_variables([code]) - code.function_names  # definitions still run
