"""`tutorlib handout`: the zip for students.

The course is stored inside the library, as in a wheel, and `tutorlib start` copies it to
notebooks/ and exercises/. No path in the zip is one that a student edits.
"""

import io
import json
import re
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile

from traitlets.config import Config

from ..checks.loader import find_homework_directory
from ..checks.points import CHECK_CALL
from ..errors import UserError
from ..i18n import ENGLISH, _, list_languages, use_language
from ..paths import BUNDLE_DIRECTORY, PACKAGE_DIRECTORY, find_content
from .check_files import select_check_files
from .files import list_visible_files, parse_notebook, write_atomically
from .material import BUNDLE, DEFAULT_DIRECTORY, MANIFEST
from .selection import Selection, reject_secrets, select_content

SETUP_FILES = ("pyproject.toml", "environment.yml", "Makefile")
LIBRARY_FILE = re.compile(
    r".+\.(py|js|css|j2|po|otf|woff2)|py\.typed|package\.json|.+-licence\.txt"
    r"|first_release_cells\.txt"
)
LIBRARY_DATA = PACKAGE_DIRECTORY / "datasets" / "data"


def write_handout(
    config: Config,
    assignments: Sequence[str],
    through: int | None,
    language: str,
    output_path: Path | None,
    echo: Callable[[str], None],
) -> Path:
    """Zip `assignments` and the lessons up to chapter `through`; return the zip's path."""
    root = Path(config.CourseDirectory.root)
    selection = select_content(config, assignments, through)
    add_checks_and_catalogs(selection)
    library, setup = read_library(), read_setup_files(root, language)
    created = datetime.now(UTC).isoformat(timespec="microseconds")
    manifest = {"language": language, "created": created, "library": sorted(library)}
    files = library | setup | {f"{BUNDLE}/{MANIFEST}": json.dumps(manifest).encode()}
    files |= {f"{BUNDLE}/{name}": content for name, content in selection.files.items()}
    reject_secrets(files, root)
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name in sorted(files):
            archive.writestr(f"{DEFAULT_DIRECTORY}/{name}", files[name])
    suffix = "" if language == ENGLISH else f"-{language}"
    output_path = output_path or Path(f"handout{suffix}.zip")
    write_atomically(output_path, buffer.getvalue())
    echo(f"Included: {', '.join(setup)}, and the library ({len(library)} files)")
    selection.print_files(echo)
    return output_path


def add_checks_and_catalogs(selection: Selection) -> None:
    """Add the checks and questions of the selected notebooks, and all their catalogs."""
    notebooks = [name for name in selection.files if name.endswith(".ipynb")]
    domains = [PurePosixPath(name).stem for name in notebooks]
    cells = [
        c for name in notebooks for c in parse_notebook(selection.files[name]).cells
    ]
    prefixes = {
        exercise_id.partition(".")[0]
        for cell in cells
        if cell.metadata.get("nbgrader", {}).get("grade")
        for exercise_id in CHECK_CALL.findall(cell.source)
    }
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    for prefix in sorted(prefixes):
        directory = find_homework_directory(prefix)
        domains.append(f"checks/{directory.name}")
        check_names = re.findall(rf"""["']{re.escape(prefix)}\.([\w-]+)["']""", code)
        included = select_check_files(directory, check_names)
        for path in list_visible_files(directory):
            name = f"checks/{directory.name}/{path.relative_to(directory).as_posix()}"
            if path in included:
                selection.files[name] = path.read_bytes()
            else:
                selection.omitted.append(name)
    for stem in [name for name in domains if "/" not in name]:
        if questions := find_content(f"questions/{stem}.toml"):
            selection.files[f"questions/{stem}.toml"] = questions.read_bytes()
            domains.append(f"questions/{stem}")
    for language in list_languages():
        for name in (f"translations/{language}/{domain}.po" for domain in domains):
            if catalog := find_content(name):
                selection.files[name] = catalog.read_bytes()


def read_library() -> dict[str, bytes]:
    return {
        path.relative_to(PACKAGE_DIRECTORY.parent).as_posix(): path.read_bytes()
        for path in list_visible_files(PACKAGE_DIRECTORY)
        if (LIBRARY_FILE.fullmatch(path.name) or path.parent == LIBRARY_DATA)
        and not path.is_relative_to(BUNDLE_DIRECTORY)
    }


def read_setup_files(root: Path, language: str) -> dict[str, bytes]:
    """Return the installation files, reduced to what a student needs."""
    for name in SETUP_FILES:
        if not (root / name).exists():
            raise UserError(f"The handout needs {root / name}. Restore it from git.")
    texts = {name: (root / name).read_text("utf-8") for name in SETUP_FILES}
    rules = re.split(r"\n\n+", texts["Makefile"])
    kept = [r for r in rules if re.match(r"\w+ [?:]?=|start:|\.venv/installed:", r)]
    texts["Makefile"] = "\n\n".join([*kept, ".PHONY: start\n"])
    texts["pyproject.toml"] = re.sub(
        r"(?m)^only-include = .*",
        'only-include = ["tutorlib"]',
        texts["pyproject.toml"],
    )
    with use_language(language):
        texts["README.md"] = format_readme()
    licenses = {path.name: path.read_bytes() for path in root.glob("LICEN[CS]E*")}
    return {name: text.encode() for name, text in texts.items()} | licenses


def format_readme() -> str:
    paragraphs = [
        "# " + _("A course on clustering"),
        _(
            "With Python 3.15 or newer and make, run this in the directory that you unzipped:"
        ),
        "    make start",
        _("On Windows, or with conda:"),
        "    conda env create -f environment.yml\n"
        "    conda activate tutorlib\n"
        "    tutorlib start",
        _(
            "This puts the lessons in `notebooks/` and the homework in `exercises/`. Before "
            "you hand in a notebook, save it and see its score:"
        ),
        "    tutorlib check exercises/hw01_kmeans/hw01_kmeans.ipynb",
        _(
            "When you receive a new zip, save your notebooks, stop JupyterLab, and run this. "
            "It keeps your answers, and copies every file that it changes to `backups/`:"
        ),
        "    tutorlib update path/to/handout.zip",
        _("Unzipping it over this directory and starting again has the same effect."),
        _("After `make start`, the command is `.venv/bin/tutorlib`."),
    ]
    return "\n\n".join(paragraphs) + "\n"
