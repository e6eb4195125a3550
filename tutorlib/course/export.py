"""`tutorlib export`: the course as a static site that needs no kernel and no network."""

import json
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

from ..errors import UserError
from ..i18n import use_language
from ..paths import find_content, list_course_roots
from .execute import execute_notebook
from .files import compute_digest, list_visible_files, write_atomically
from .generate import reject_edited_notebook
from .material import localize_course, read_course
from .overflow import report_overflow
from .selection import Selection, add_lessons, select_assignments, select_content
from .settings import find_config_directory, load_config
from .website import build_site

GENERATOR = b'<meta name="generator" content="tutorlib">'
SITE_RECORD = ".tutorlib-site.json"  # the digest of each file that the export wrote


def export_site(directory: Path, language: str, echo: Callable[[str], None]) -> Path:
    """Write the site to `directory`, and return its index page.

    Nothing is written if a lesson fails.
    """
    previous = read_site_record(directory)
    selection = select_public_content()
    files = localize_course(selection.files, language)
    with TemporaryDirectory() as temporary, use_language(language):
        course = Path(temporary)  # a copy, because lessons may write files
        for name, content in files.items():
            write_atomically(course / name, content)
        for name in (
            "questions",
            "translations",
        ):  # the kernel finds them from notebooks/
            if source := find_content(name):
                shutil.copytree(source, course / name)
        paths = sorted(course.glob("notebooks/*.ipynb"))
        with ThreadPoolExecutor(2) as pool:
            results = pool.map(execute_notebook, paths)
            notebooks = list(tqdm(results, "Running lessons", len(paths), disable=None))
        site = build_site({p.stem: n for p, n in zip(paths, notebooks)}, course, files)
    write_site(site, directory, previous, echo)
    for name in sorted(site):
        if not name.startswith("assets/"):
            echo(f"Included: {name}")
    for name in selection.omitted:
        echo(f"Left out: {name}")
    report_overflow([directory / n for n in site if n.endswith(".slides.html")], echo)
    return directory / "index.html"


def select_public_content() -> Selection:
    """Select the current course's lessons, and homework that nobody has answered."""
    root = find_config_directory(Path.cwd())
    if root and (root / "solutions").is_dir():
        config = load_config(root)
        return select_content(config, select_assignments(config, []))
    roots = list_course_roots()
    root = next(each for each in roots if (each / "notebooks").is_dir())
    installed = read_course(roots[-1]).items()
    selection = Selection({n: c for n, c in installed if n.startswith("exercises/hw")})
    for name, content in selection.files.items():
        if name.endswith(".ipynb"):
            reject_edited_notebook(roots[-1] / name, content)
    add_lessons(selection, root)
    return selection


def read_site_record(directory: Path) -> dict[str, str]:
    """Return the files that an earlier export wrote; refuse any other non-empty directory."""
    with suppress(FileNotFoundError, ValueError):
        return dict(json.loads((directory / SITE_RECORD).read_bytes()))
    # A site without a record is recognised by its pages.
    files = list_visible_files(directory)
    pages = [p for p in files if p.suffix == ".html" and GENERATOR in p.read_bytes()]
    if files and directory / "index.html" not in pages:
        raise UserError(
            f"{directory} holds other files, which the site could overwrite. "
            "Name a new or empty directory."
        )
    downloads = [
        p.with_suffix(".ipynb") for p in pages if p.parent.parent.name == "exercises"
    ]
    return {
        path.relative_to(directory).as_posix(): compute_digest(path.read_bytes())
        for path in pages + downloads
        if path.exists()
    }


def write_site(
    site: dict[str, bytes],
    directory: Path,
    previous: dict[str, str],
    echo: Callable[[str], None],
) -> None:
    """Write `site`, and delete the unedited files of the `previous` export that it lacks."""
    for path in list_visible_files(directory):
        name = path.relative_to(directory).as_posix()
        if name not in site and previous.get(name) == compute_digest(path.read_bytes()):
            path.unlink()
            echo(f"Removed: {name}")
            with suppress(OSError):  # it is not empty
                path.parent.rmdir()
    for name, content in site.items():
        write_atomically(directory / name, content)
    record = {name: compute_digest(content) for name, content in site.items()}
    write_atomically(directory / SITE_RECORD, json.dumps(record, indent=0).encode())
