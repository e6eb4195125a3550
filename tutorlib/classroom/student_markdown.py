"""Make a student's Markdown inert, and embed its pictures as attachments.

Formgrader inserts the HTML of a Markdown cell into the marker's page unsanitized.
"""

import re
from base64 import b64encode
from collections.abc import Mapping
from hashlib import sha256
from html import unescape
from itertools import islice
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from nbformat import NotebookNode

ZERO_WIDTH_SPACE = "\u200b"
# Where an invisible character disables a tag, a link, a link definition or TeX's \href.
ACTIVE_SYNTAX = re.compile(r"(?<=<)(?=[A-Za-z/!?])|(?<=\])(?=[(:])|(?<=\\)(?=href)")
PICTURE = re.compile(
    r"""!\[[^\]\n]{0,500}\]\((?P<link>(?:[^()\n]++|\([^()\n]*+\))*+)\)
      | <img\b[^<>]*?\bsrc\s*=\s*(?P<src>"[^"]*+"|'[^']*+'|[^\s<>]++)[^<>]*+>""",
    re.VERBOSE | re.IGNORECASE,
)
MIME_TYPES = {  # not SVG, which can hold scripts
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
}
DATA_URL = re.compile(r"data:(image/\w+);base64,([A-Za-z0-9+/=\s]+)")
MAX_PICTURES = 30  # in one cell
MAX_PICTURE_BYTES = 30 * 2**20  # of one answer's pictures together, in Base64

type Picture = tuple[str, str]  # the MIME type, and the data in Base64


def write_markdown(
    target: NotebookNode, cells: list[NotebookNode], files: Mapping[str, Path]
) -> None:
    """Replace the text of `target` with that of `cells`, if there are any.

    A picture may be an attachment, a data URL, or one of `files`, by relative path.
    """
    attachments: dict[str, dict[str, str]] = {}
    texts, remaining_size = [], MAX_PICTURE_BYTES
    for cell in cells:
        text, end = "", 0
        for match in islice(PICTURE.finditer(cell.source), MAX_PICTURES):
            picture = find_picture(
                parse_url(match["link"] or match["src"] or ""), cell, files
            )
            if picture and (remaining_size := remaining_size - len(picture[1])) >= 0:
                # Named by content: Jupyter calls every pasted picture "image.png".
                name = sha256(picture[1].encode()).hexdigest()[:12]
                attachments[name] = dict([picture])
                text += disable_markup(cell.source[end : match.start()])
                text, end = f"{text}![](attachment:{name})", match.end()
        texts.append(text + disable_markup(cell.source[end:]))
    if texts:
        target.source = "\n\n".join(dict.fromkeys(texts))
    if attachments:
        target.attachments = attachments


def disable_markup(text: str) -> str:
    """Return `text`, looking the same, with no working tag or link in it."""
    return ACTIVE_SYNTAX.sub(ZERO_WIDTH_SPACE, text)


def parse_url(text: str) -> str:
    """Return the URL in `text`, without its quotes, angle brackets or title."""
    url = re.sub(r'(?<=\S)\s+"[^"]*"$', "", text.strip())
    return unquote(unescape(url.strip("\"'<>")))


def find_picture(
    url: str, cell: NotebookNode, files: Mapping[str, Path]
) -> Picture | None:
    """Return the picture at `url` in the attachments of `cell` or in `files`, if any."""
    if url.startswith("attachment:"):
        bundle = cell.get("attachments", {}).get(url.removeprefix("attachment:"), {})
        return next(
            (each for each in bundle.items() if each[0] in MIME_TYPES.values()), None
        )
    if match := DATA_URL.fullmatch(url):
        is_allowed = match[1] in MIME_TYPES.values()
        return (match[1], "".join(match[2].split())) if is_allowed else None
    link = PureWindowsPath(url)  # which accepts both kinds of slash
    # An LMS flattens directories, so the bare file name also matches.
    path = files.get(link.as_posix()) or files.get(link.name)
    mime_type = MIME_TYPES.get(link.suffix.lower())
    if path and mime_type and path.stat().st_size <= MAX_PICTURE_BYTES:
        return mime_type, b64encode(path.read_bytes()).decode()
    return None
