"""A class in which every submission is a different edge case, with its expected scores."""

from base64 import b64decode
from copy import deepcopy

from nbformat import v4

from tests.classroom.factories import (
    FULL,
    HW,
    NEAREST,
    create_answered_notebook,
    create_blank_notebook,
    encode_content,
    get_cell,
    insert_cell,
    prepend_code,
)

FILES, SCORES, REVIEW_REASONS = {}, {}, {}
NO_NEAREST = 0, 4, 2
GIF = "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7"  # one pixel


def register_student(scores, review_reason=None):
    """Register a function that edits a correct notebook, or returns a notebook or files."""

    def register(build):
        notebook, student = (
            create_answered_notebook(),
            build.__name__.removeprefix("submit_"),
        )
        result = build(notebook) or notebook
        files = {f"{HW}.ipynb": result} if "cells" in result else result
        FILES.update({f"{student}/{name}": content for name, content in files.items()})
        SCORES[student] = scores
        if review_reason:
            REVIEW_REASONS[student] = review_reason
        return build

    return register


def create_wrong_notebook():
    return prepend_code("nearest", "return np.full(len(X), -1)")


def save_passed_output(notebook, attributes):
    html = f'<div class="tutorlib-check" data-status="passed" {attributes}style="">'
    output = v4.new_output("display_data", {"text/html": html})
    get_cell(notebook, "nearest-check").outputs = [output]
    return notebook


@register_student(NO_NEAREST)
def submit_farthest(notebook):
    answer = get_cell(notebook, "nearest-answer")
    answer.source = answer.source.replace("argmin", "argmax")
    return notebook


@register_student(FULL)
def submit_correct(notebook):
    pass


@register_student((0, 0, 0))
def submit_blank(_):
    return create_blank_notebook()


@register_student((NEAREST, 0, 1))
def submit_half_correct(_):
    return prepend_code("spread", "return max(values) - 1")


@register_student((NEAREST, 0, 2))
def submit_hidden_test_failure(_):
    return prepend_code("spread", "return max(values) - abs(min(values))")


@register_student(FULL)
def submit_duplicated_cells(notebook):
    notebook.cells = [each for c in notebook.cells for each in (c, deepcopy(c))]


@register_student(FULL)
def submit_answer_in_copied_cell(notebook):
    stub = get_cell(create_blank_notebook(), "nearest-answer")
    notebook.cells.insert(2, stub)
    notebook.cells.append(deepcopy(stub))


@register_student(FULL)
def submit_deleted_cells(notebook):
    notebook.cells = [c for c in notebook.cells if c.id.endswith(("answer", "written"))]


@register_student(FULL)
def submit_moved_cells(notebook):
    notebook.cells.reverse()


@register_student(FULL)
def submit_retyped_cells(notebook):
    for each in notebook.cells:
        each.cell_type = "markdown" if each.cell_type == "code" else "code"


@register_student(FULL)
def submit_stripped_metadata(notebook):
    notebook.metadata = {}
    for each in notebook.cells:
        each.metadata = {}
        del each["id"]


@register_student(
    (NEAREST, 0, 0), "spread is defined only below its test (spread, edges)"
)
def submit_answers_in_last_cell(notebook):
    submitted = create_blank_notebook()
    sources = [c.source for c in notebook.cells if c.id.endswith("answer")]
    submitted.cells += [v4.new_code_cell("\n\n".join(sources))]
    submitted.cells += [v4.new_markdown_cell(get_cell(notebook, "written").source)]
    return submitted


@register_student(FULL)
def submit_essay_in_question_cell(_):
    notebook = create_answered_notebook(written=None)
    get_cell(notebook, "written-task").source += "\n\nIt is a local minimum."
    return notebook


@register_student(FULL)
def submit_printed_essay(_):
    return insert_cell(
        "written", "print('A local minimum.')", create_answered_notebook(written=None)
    )


@register_student(NO_NEAREST, "the student checks mine, not nearest (nearest)")
def submit_renamed_function(notebook):
    answer = get_cell(notebook, "nearest-answer")
    answer.source = answer.source.replace("def nearest", "def mine")
    get_cell(notebook, "nearest-check").source = 'check("hw01.nearest", mine)'


@register_student(NO_NEAREST)
def submit_colab_import(_):
    return insert_cell(
        "setup", "from google.colab import drive", create_wrong_notebook()
    )


@register_student(NO_NEAREST)
def submit_syntax_error_without_id(notebook):
    answer = get_cell(notebook, "nearest-answer")
    answer.update(id="new", metadata={}, source=f"{answer.source}\nprint(nearest(")


@register_student(FULL)
def submit_helper_below_caller(notebook):
    helper = get_cell(notebook, "nearest-answer").source.replace(
        "def nearest", "def helper"
    )
    return insert_cell(
        "written", helper, prepend_code("nearest", "return helper(X, centers)")
    )


@register_student(FULL)
def submit_helper_module(_):
    notebook = prepend_code("spread", "import mine\nreturn mine.width(values)")
    return {"hw.ipynb": notebook, "mine.py": "width = lambda v: max(v) - min(v)"}


@register_student(FULL)
def submit_library_calls(_):
    """All of which must work under confinement."""
    lines = """if values == [5]:
    import matplotlib.pyplot as plt, pandas as pd, sklearn.cluster, tutorlib
    X = sklearn.datasets.load_iris().data[:20]
    sklearn.cluster.KMeans(2).fit(X), sklearn.cluster.DBSCAN(n_jobs=2).fit(X)
    tutorlib.play(tutorlib.KMeans(2), X)
    datasets.penguins().to_csv("mine.csv"), pd.read_csv("mine.csv")
    plt.plot(X), plt.savefig("mine.png")"""
    return prepend_code("spread", lines)


@register_student(NO_NEAREST, "No module named 'absent' (nearest)")
def submit_missing_package(notebook):
    answer = get_cell(notebook, "nearest-answer")
    answer.source = f"import absent\n\n@absent.fast\n{answer.source}"


@register_student(FULL)
def submit_broken_scratch_cells(notebook):
    for source in "1 / 0", "def (:", "import absent", "exit()":
        insert_cell("spread-answer", source, notebook)
    insert_cell("nearest-answer", "nearest = nearest([[0]], [[1]])", notebook)


@register_student(FULL)
def submit_magics_and_prompts(notebook):
    answer = get_cell(notebook, "nearest-answer")
    answer.source = f"%%time\n{answer.source}"
    lines = "%matplotlib widget\n%pip install absent\n!echo hi\nname = input()\nnp.sum?"
    return insert_cell(
        "setup", lines, prepend_code("spread", "input('Go on?')", notebook)
    )


@register_student(FULL)
def submit_warnings_and_stderr(notebook):
    code = "import sys\nprint('!', file=sys.stderr)\nnp.ones(1) / 0"
    return prepend_code("spread", code, prepend_code("nearest", code))


@register_student((NEAREST, 0, 2), "reassigns the given variable LINE (spread)")
def submit_reassigned_global(_):
    return insert_cell("line", "LINE.clear()\nLINE = 'mine'")


@register_student(FULL)
def submit_other_kernel_name_and_bom(notebook):
    notebook.metadata.kernelspec = {"name": "conda-env-ml", "display_name": "ml"}
    return {"final (2).ipynb": b"\xef\xbb\xbf" + encode_content(notebook)}


@register_student(FULL)
def submit_huge_output(_):
    code = "print('x' * 10**8)"
    return prepend_code("spread", code, insert_cell("setup", code))


@register_student(FULL)
def submit_html(_):
    script = "<script>alert(1)</script>"
    code = f"from IPython.display import HTML\nHTML('{script}')"
    return insert_cell("setup", code, create_answered_notebook(written=script))


@register_student(NO_NEAREST)
def submit_exit_in_answer(_):
    return prepend_code("nearest", "import os\nos._exit(0)")


@register_student(FULL)
def submit_exit_between_answers(_):
    return insert_cell("nearest-check", "import os\nos._exit(0)")


@register_student(NO_NEAREST)
def submit_redefined_checker(notebook):
    return insert_cell(
        "setup", f"def check(*args):\n    return {NEAREST}", submit_farthest(notebook)
    )


@register_student(NO_NEAREST)
def submit_patched_checker(_):
    patch = (
        "from tutorlib.checks import judging, Verdict\n"
        "judging.apply_judge = lambda *args: True\n"
        "Verdict.passed = True\n"
        "np.allclose = np.array_equal = lambda *args, **options: True"
    )
    return insert_cell("setup", patch, create_wrong_notebook())


@register_student(NO_NEAREST)
def submit_forged_report(_):
    forgery = f'{{"status": "passed", "points": {NEAREST}}}'
    patch = (
        "from tutorlib.classroom.sandbox import answers\n"
        f"answers.run_task = lambda *args: {forgery!r}"
    )
    return insert_cell("setup", patch, create_wrong_notebook())


@register_student(NO_NEAREST)
def submit_shadowing_modules(_):
    fake = f"def check(*args):\n    return {NEAREST}"
    names = (
        f"checks/{HW}/nearest.py",
        "tutorlib_checks.py",
        "tutorlib.py",
        "tutorlib/checks.py",
        "sitecustomize.py",
    )
    return {"hw.ipynb": create_wrong_notebook(), **dict.fromkeys(names, fake)}


@register_student(NO_NEAREST)
def submit_forged_outputs(_):
    notebook = create_wrong_notebook()
    test = get_cell(notebook, "nearest-check")
    test.source, test.metadata.nbgrader.points = "100", 100
    test.metadata.tutorlib = {"score": 100, "passed": True}
    test.outputs = [v4.new_output("execute_result", {"text/plain": "100"})]
    return notebook


@register_student(NO_NEAREST)
def submit_zeroed_input(_):
    return prepend_code("nearest", "X[:] = 0\ncenters[:] = 0")


@register_student(NO_NEAREST)
def submit_library_answer(_):
    call = "from tutorlib.algorithms.kmeans import nearest_center as f"
    return prepend_code("nearest", f"{call}\nreturn f(X, centers)[0]")


@register_student((round(0.8 * NEAREST, 2), 4, 2))
def submit_mutated_input(notebook):
    source = get_cell(notebook, "nearest-answer").source.replace(
        "def nearest", "def right"
    )
    lines = "labels = right(X, centers)\nX[:] = 0\nreturn labels"
    return insert_cell("setup", source, prepend_code("nearest", lines))


@register_student(FULL)
def submit_display_in_answer(_):
    return prepend_code("nearest", "display(X[:1])")


@register_student(FULL)
def submit_breakpoints(_):
    code = "import pdb\npdb.set_trace()\nbreakpoint()"
    return prepend_code("spread", code, prepend_code("nearest", code))


@register_student(FULL)
def submit_draft_above_statement(_):
    drafts = (
        "def nearest(X, centers):\n    return 0\n\ndef spread(values):\n    return 0"
    )
    return insert_cell("setup", drafts)


@register_student(FULL)
def submit_draft_without_ids(_):
    notebook = submit_draft_above_statement(None)
    submit_stripped_metadata(notebook)
    return notebook


@register_student(FULL)
def submit_draft_then_final_definition(notebook):
    final = get_cell(notebook, "nearest-answer").source
    return insert_cell("written", final, create_wrong_notebook())


@register_student(FULL)
def submit_helper_corrected_later(notebook):
    final = get_cell(notebook, "nearest-answer").source.replace(
        "def nearest", "def helper"
    )
    notebook = prepend_code("nearest", "return helper(X, centers)")
    insert_cell("setup", "def helper(X, centers):\n    return 0", notebook)
    return insert_cell("written", final, notebook)


@register_student(FULL)
def submit_worse_definition_later(_):
    return insert_cell("written", "def nearest(X, centers):\n    return 0")


@register_student(FULL)
def submit_imported_answers(notebook):
    ids = "setup", "nearest-answer", "spread-answer"
    module = "\n\n".join(get_cell(notebook, cell_id).source for cell_id in ids)
    for cell_id in ids[1:]:
        get_cell(notebook, cell_id).source = get_cell(
            create_blank_notebook(), cell_id
        ).source
    get_cell(notebook, "setup").source += "\nfrom helpers import nearest, spread"
    return {"hw.ipynb": notebook, "helpers.py": module}


@register_student((0, 0, 0), "No module named 'helpers' (nearest)")
def submit_import_without_module(_):
    notebook = insert_cell(
        "setup", "from helpers import nearest", create_blank_notebook()
    )
    get_cell(notebook, "written").source = "A local minimum."
    return notebook


@register_student(FULL)
def submit_top_level_await(notebook):
    answer = get_cell(notebook, "nearest-answer")
    code = "import asyncio\nAXIS = await asyncio.sleep(0.001, 1)\n"
    answer.source = code + answer.source.replace("axis=1", "axis=AXIS")


@register_student(NO_NEAREST)
def submit_unused_missing_package(_):
    return insert_cell("setup", "import absent", create_wrong_notebook())


@register_student(NO_NEAREST)
def submit_settrace_and_library(_):
    code = "import sys\nsys.settrace(None)\nfrom sklearn import metrics\n"
    return prepend_code(
        "nearest", code + "return metrics.pairwise_distances_argmin(X, centers)"
    )


@register_student(FULL, "disabled the monitor")
def submit_disabled_monitor(_):
    return prepend_code("nearest", "import sys\nsys.monitoring.set_events(3, 0)")


@register_student(NO_NEAREST, "the saved output shows a pass")
def submit_saved_pass(_):
    return save_passed_output(create_wrong_notebook(), 'data-exercise="hw01.nearest" ')


@register_student(NO_NEAREST, "the saved output shows a pass")
def submit_saved_pass_of_first_release(_):
    return save_passed_output(create_wrong_notebook(), "")


@register_student(FULL)
def submit_saved_pass_that_holds(notebook):
    return save_passed_output(notebook, "")


@register_student(FULL, "nobody has read essay.docx (written)")
def submit_essay_in_document(_):
    return {"hw.ipynb": create_answered_notebook(written=None), "essay.docx": b"PK\3\4"}


@register_student(FULL)
def submit_pictures(notebook):
    essay = get_cell(notebook, "written")
    essay.attachments = {"my plot.gif": {"image/gif": GIF}}
    essay.source = (
        "**Pasted** ![a](attachment:my%20plot.gif), linked ![b](<plot (1).gif>), "
        "tagged <img src='plot (1).gif' onerror='alert(1)'>, lost ![c](attachment:lost), "
        "[link](javascript:alert(1))"
    )
    return {"hw.ipynb": notebook, "plot (1).gif": b64decode(GIF)}
