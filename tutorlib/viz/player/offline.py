"""A player as self-contained HTML, with precomputed runs instead of a kernel."""

import zlib
from base64 import b64encode
from html import escape
from io import BytesIO
from pathlib import Path

lazy from fontTools import subset

from ...i18n import list_fonts
from ..frames import Run
from .assets import create_config, read_script, read_stylesheet
from .precompute import Grids, Precomputer
from .run_encoding import dump_json
from .session import Session

LIBRARY_HTML = """<script>window.tutorlibMount ??= (() => {{
{script}
return (container, ...data) => mountStandalone(container, {stylesheet}, ...data);
}})();</script>"""

# The data is base64, so no label can close the script element.
PLAYER_HTML = """<div class="tutorlib-standalone"><p>{caption}</p></div><script>
tutorlibMount(document.currentScript.previousElementSibling, "{state}", "{buffer}");
</script>"""


def player_html(
    run: Run | Session, *, source: bool = True, controls: bool = True
) -> str:
    """Return HTML that plays `run` and makes no network request.

    Parameters
    ----------
    run : a `Run`, or a player from `play` or `explore`.
    source : whether the source code is initially shown.
    controls : whether to precompute runs for a player's controls and draggable lines.
    """
    if isinstance(run, Session) and controls:
        return format_session_html(run, source, getattr(run, "precompute", ()))
    run = run.run if isinstance(run, Session) else run
    return format_session_html(Session(run, None, {}), source, ())


def format_session_html(session: Session, source: bool, grids: Grids) -> str:
    """Return the HTML of `session`, with the runs of `grids` and the default variants."""
    precomputer = Precomputer(session)
    precomputer.add_grids(grids)
    precomputer.add_defaults()
    tables = precomputer.encoder.export_tables()
    buffer = tables.pop("buffer")
    config = create_config(source)
    state = {"config": config, "tables": tables, "variants": precomputer.variants}
    characters = "".join(set(dump_json(state) + "0123456789−…"))
    config["fonts"] = {
        path.name: subset_font(path, characters) for path in list_fonts()
    }
    return format_library_html() + PLAYER_HTML.format(
        caption=escape(session.run.frames[session.run.still].caption),
        state=compress_to_base64(dump_json(state).encode()),
        buffer=compress_to_base64(buffer),
    )


def format_library_html() -> str:
    """Return the script element that all standalone players have in common."""
    stylesheet = dump_json(read_stylesheet())
    return LIBRARY_HTML.format(script=read_script(), stylesheet=stylesheet)


def remove_duplicate_scripts(page: str) -> str:
    """Return the HTML `page` with only the first copy of the players' common script."""
    before, library, after = page.partition(format_library_html())
    return before + library + after.replace(format_library_html(), "")


def subset_font(path: Path, characters: str) -> str:
    """Return the font at `path`, reduced to `characters`, in base64."""
    options = subset.Options(layout_features=[], hinting=False, desubroutinize=True)
    subsetter, file = subset.Subsetter(options), BytesIO()
    subsetter.populate(text=characters)
    with subset.load_font(path, options) as font:
        subsetter.subset(font)
        subset.save_font(font, file, options)
    return b64encode(file.getvalue()).decode()


def compress_to_base64(content: bytes) -> str:
    """Return `content` compressed with zlib, in base64."""
    return b64encode(zlib.compress(content)).decode()
