"""Collect the student's cells that a graded cell's score refers to."""

from nbformat import NotebookNode

from .cells import get_grade_id, get_role, is_student_code, is_unanswered
from .parsing import parse_code, split_test


def find_answer_cell(cells: list[NotebookNode], index: int) -> NotebookNode | None:
    """Return the nearest answer cell at or above `index` in `cells`, if any."""
    above = reversed(cells[: index + 1])
    return next(
        (cell for cell in above if get_role(cell) in ("answer", "written")), None
    )


def list_answer_cells(cells: list[NotebookNode], index: int) -> list[NotebookNode]:
    """Return the student's cells that answer the graded cell at `index` in `cells`.

    For a test, they are its answer cell and the cells that bind what it uses, transitively.
    """
    cell = cells[index]
    if get_role(cell) != "test":
        end = index + 1
        while end < len(cells) and get_role(cells[end]) == "own":
            end += 1
        section = cells[index : index + 1 if get_role(cell) == "written" else end]
        return [c for c in section if get_role(c) != "given" and not is_unanswered(c)]
    has_checks = bool(split_test(cell.source)[0])  # a check may use a later definition
    candidates = list(filter(is_student_code, cells if has_checks else cells[:index]))
    answer_cell = find_answer_cell(cells, index)
    selected: set[int] = set()
    names = set(parse_code(cell.source).used_names)
    while reached := [
        each
        for each in candidates
        if id(each) not in selected
        and (each is answer_cell or parse_code(each.source).bound_names & names)
    ]:
        selected.update(map(id, reached))
        names.update(*(parse_code(each.source).used_names for each in reached))
    return [each for each in candidates if id(each) in selected]


def format_answer(cells: list[NotebookNode], index: int) -> str:
    """Return the text of the answer to the graded cell at `index` in `cells`."""
    return "\n\n".join(cell.source.strip() for cell in list_answer_cells(cells, index))


def collect_code_answers(notebook: NotebookNode) -> dict[str, str]:
    """Return the code of each answer in the assembled `notebook`, by grade id.

    An added cell counts for each answer whose name it defines.
    """
    own_cells = [
        c for c in notebook.cells if is_student_code(c) and get_role(c) == "own"
    ]
    answers = {}
    for cell in notebook.cells:
        if get_role(cell) == "answer":
            names = {*cell.metadata.tutorlib.get("binds", [])}
            cells = [cell] * is_student_code(cell)
            cells += [
                c for c in own_cells if parse_code(c.source).function_names & names
            ]
            answers[get_grade_id(cell)] = "\n\n".join(each.source for each in cells)
    return answers
