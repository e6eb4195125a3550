"""Execute a lesson for the site, where no kernel is available afterwards."""

import os
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from ..errors import UserError
from .files import read_notebook

CELL_TIMEOUT = 300  # seconds
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
# An Output widget then passes its content on, so `interact` shows its default result.
UNCAPTURE_OUTPUT = """import ipywidgets, IPython.display
ipywidgets.Output.__enter__ = ipywidgets.Output.__exit__ = lambda *args: None
ipywidgets.widgets.interaction.clear_output = lambda **options: None
del ipywidgets, IPython"""


def execute_notebook(path: Path) -> NotebookNode:
    """Return the notebook at `path` with its outputs, from a new kernel in its directory."""
    notebook, started = read_notebook(path), []
    arguments = ["--log-level=ERROR"]  # the kernel's own log, not the cells'
    if any("ipywidgets" in cell.source for cell in notebook.cells):
        arguments.append(f"--IPKernelApp.code_to_run={UNCAPTURE_OUTPUT}")
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=CELL_TIMEOUT,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=arguments,
        resources={"metadata": {"path": str(path.parent)}},
        on_cell_start=lambda cell, cell_index: started.append(cell_index),
    )
    try:
        client.execute(env={**os.environ, "TUTORLIB_STANDALONE": "1"})
        return remove_widget_views(notebook)
    except CellExecutionError as error:
        cause = f"{error.ename}: {error.evalue}"
    except CellTimeoutError, DeadKernelError:
        cause = f"its kernel died, or the cell took over {CELL_TIMEOUT} seconds"
    index = started[-1] if started else 0
    first_line = notebook.cells[index].source.strip().partition("\n")[0]
    raise UserError(
        f"{path.name} stopped at cell {index + 1}, which begins `{first_line}` ({cause}). "
        "Correct that cell in JupyterLab, whose status bar shows each cell's number. A file "
        "that the lesson reads must be in the course, and be named by a relative path."
    )


def remove_widget_views(notebook: NotebookNode) -> NotebookNode:
    """Delete the outputs that need a kernel, such as sliders and progress bars."""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [
                o for o in cell.outputs if WIDGET_VIEW not in o.get("data", {})
            ]
    return notebook
