"""Execute the cells that are not tests, a statement at a time, in the student's process."""

import ast
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic
from typing import Any

from nbformat import NotebookNode

from ..checks.sections import TERMINATION_MESSAGES
from ..i18n import N_, _
from .cell_results import convert_reply
from .cells import get_answer_names, get_role, is_unanswered
from .parsing import normalize_statement, parse_code
from .sandbox import answers, shell
from .sandbox.process import ProcessStoppedError
from .sandbox.replies import Reply, parse_reply
from .sandbox.session import Session

MAX_OUTPUT_LENGTH = 2 * 2**20  # characters kept of one notebook's output
OUTPUT_OVERHEAD = 100  # characters counted for each output
TIME_BUDGET_FACTOR = 5  # timeouts for all statements; after that only definitions run
DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
IMPORTS = ast.Import | ast.ImportFrom
STOP_MESSAGES = TERMINATION_MESSAGES | {
    "disk": N_("Your code wrote too much to files, and was stopped.")
}


@dataclass(frozen=True)
class StatementFailure:
    """A statement that raised `error`, or did not finish, and so did not bind `names`."""

    error: str
    stop_reason: str
    names: set[str]  # "*" for a star import


class CellExecutor:
    """Runs the cells of a submission of `source` in `session`, and keeps their outputs."""

    def __init__(self, session: Session, source: NotebookNode) -> None:
        self.session = session
        self.answer_names = sorted(set().union(*map(get_answer_names, source.cells)))
        stubs = [parse_code(c.source) for c in source.cells if get_role(c) == "answer"]
        self.stub_forms = {normalize_statement(s) for c in stubs for s in c.statements}
        # If the source defines a name twice, the second stub starts a new exercise.
        code = (parse_code(c.source) for c in source.cells if c.cell_type == "code")
        counts = Counter(name for each in code for name in each.bound_names)
        self.protected_names = {name for name in self.answer_names if counts[name] == 1}
        self.failures: list[StatementFailure] = []
        # For an answer that could not be defined, code that raises a similar error.
        self.failed_definitions: dict[str, str] = {}
        self.remaining_seconds = TIME_BUDGET_FACTOR * session.limits.seconds
        self.remaining_output = MAX_OUTPUT_LENGTH

    def run_cell(
        self, cell: NotebookNode, cell_index: int, stop_on_error: bool
    ) -> None:
        """Run `cell`, and fill in its outputs.

        An error ends only its statement. With `stop_on_error` it ends the cell, as in
        Jupyter, except for the cell's definitions and imports.
        """
        code, has_failed = parse_code(cell.source), False
        replies = [Reply(error=code.error)]
        if code.error:
            names = get_answer_names(cell) | code.function_names
            self.failed_definitions |= dict.fromkeys(names, code.source)
        for index, statement in enumerate(code.statements):
            is_definition = isinstance(statement, DEFINITIONS | IMPORTS)
            if has_failed and stop_on_error and not is_definition:
                continue
            if self.remaining_seconds > 0 or is_definition or is_constant(statement):
                stub_name = self.get_stub_name(statement, cell)
                request = code.source, f"<cell {cell_index}>", index, self.answer_names
                start_time = monotonic()
                reply = self.execute(answers.run_statement, *request, stub_name)
                self.remaining_seconds -= monotonic() - start_time
            else:
                reply, self.session.timed_out = create_stop_reply("timeout"), True
            replies.append(reply)
            if reply.error:
                has_failed = True
                self.record_failure(statement, code.source, reply)
        replies.append(self.execute(shell.flush_figures))
        cell.outputs = []
        for size, output in (pair for each in replies for pair in convert_reply(each)):
            if size <= self.remaining_output:
                self.remaining_output -= size + OUTPUT_OVERHEAD
                cell.outputs.append(output)

    def execute(self, function: Callable[..., bytes], *arguments: Any) -> Reply:
        """Return the reply to `function(*arguments)`, which later requests build on."""
        try:
            reply = parse_reply(self.session.execute(function, *arguments))
        except ProcessStoppedError as error:
            return create_stop_reply(error.reason)
        return reply or create_stop_reply("crash")

    def get_stub_name(self, statement: ast.stmt, cell: NotebookNode) -> str:
        """Return the name that `statement` of `cell` defines if it is a stub, or ""."""
        if (
            isinstance(statement, DEFINITIONS)
            and statement.name in self.protected_names
        ):
            stub_forms = {*self.stub_forms, f"unimplemented {statement.name}"}
            if is_unanswered(cell) or normalize_statement(statement) in stub_forms:
                return statement.name
        return ""

    def record_failure(self, statement: ast.stmt, source: str, reply: Reply) -> None:
        if isinstance(statement, IMPORTS):
            names = {alias.asname or alias.name for alias in statement.names}
        else:
            names = parse_code(
                ast.get_source_segment(source, statement) or ""
            ).bound_names
        self.failures.append(StatementFailure(reply.error, reply.stop_reason, names))
        for name in names:
            self.failed_definitions[name] = name  # evaluating it raises NameError


def create_stop_reply(reason: str) -> Reply:
    return Reply(error=_(STOP_MESSAGES[reason]), stop_reason=reason)


def is_constant(statement: ast.stmt) -> bool:
    """Whether `statement` is an assignment that calls nothing."""
    has_call = any(isinstance(node, ast.Call) for node in ast.walk(statement))
    return isinstance(statement, ast.Assign) and not has_call
