"""Decide whether a notebook is a given homework, and whether it has been started."""

import re
from collections import Counter

from nbformat import NotebookNode

from .assembly import assemble_notebook
from .cell_matching import get_submitted_grade_id, match_cell_indices
from .cells import get_answer_names, get_grade_id, get_role, is_unanswered
from .parsing import parse_code


def is_same_homework(submission: NotebookNode, source: NotebookNode, name: str) -> bool:
    """Whether `submission` answers `source`, the notebook `name`, and not another one."""
    answer_names = set().union(*map(get_answer_names, source.cells))
    code_cells = [cell for cell in submission.cells if cell.cell_type == "code"]
    checked = count_checked_homeworks(submission)
    if checked and checked.most_common(1)[0][0] in count_checked_homeworks(source):
        return True
    functions = (parse_code(cell.source).function_names for cell in code_cells)
    defined_names = answer_names & set().union(*functions)
    if 2 * len(defined_names) > len(answer_names):
        return True
    if checked:
        return False
    grade_ids = set(map(get_grade_id, source.cells)) - {""}
    kept_ids = grade_ids & set(map(get_submitted_grade_id, submission.cells))
    if 2 * len(kept_ids) > len(grade_ids) or len(defined_names) > 1:
        return True
    indices = match_cell_indices(submission.cells, source, name)
    match_count = len(indices) - indices.count(None)
    is_mostly_matched = 2 * match_count > len(code_cells)
    has_most_cells = 2 * match_count > len(source.cells)
    return is_mostly_matched and (bool(defined_names) or has_most_cells)


def count_checked_homeworks(notebook: NotebookNode) -> Counter[str]:
    """Count the checks in `notebook` by the prefix of their homework, such as "hw01"."""
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    return Counter(re.findall(r"""\bcheck\(\s*["']([\w-]+)\.\w+["']""", code))


def has_answers(submission: NotebookNode, source: NotebookNode, name: str) -> bool:
    """Whether `submission` has started any answer of `source`, the notebook `name`."""
    answer_names = set().union(*map(get_answer_names, source.cells))
    for cell in assemble_notebook(submission, source, name).cells:
        if get_role(cell) in ("answer", "written") and not is_unanswered(cell):
            return True
        is_own_code = get_role(cell) == "own" and cell.cell_type == "code"
        if is_own_code and parse_code(cell.source).function_names & answer_names:
            return True
    return False
