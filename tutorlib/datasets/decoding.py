"""Conversion of a user's bytes to text."""

lazy from turbohtml.detect import Detection, detect

from ..errors import UserError
from ..i18n import _

# The detector's WHATWG names, and the Python codecs that read and write them.
# As candidates, EUC-KR would match short GBK headers, and windows-1250 French text and £.
CODECS = {
    "UTF-8": "utf-8",
    "UTF-8-SIG": "utf-8-sig",
    "UTF-16LE": "utf-16",
    "UTF-16BE": "utf-16",
    "GBK": "gb18030",
    "Big5": "cp950",
    "Shift_JIS": "cp932",
    "windows-1251": "cp1251",
    "windows-1252": "cp1252",
    None: "utf-8",  # undetermined: unless the data is empty, decoding raises an error
}


def detect_encoding(data: bytes) -> str:
    """Return the codec name for `data`; "utf-8-sig" and "utf-16" imply a byte order mark."""
    candidates = frozenset(filter(None, CODECS))
    # The hint "edu" prefers Windows-1252 where a few letters fit several encodings.
    options = Detection(threshold=0.01, allowed=candidates, tld="edu")
    return CODECS[detect(data, options).encoding]


def decode_text(data: bytes, encoding: str | None = None) -> str:
    """Decode `data` with `encoding` (default: detected), omitting any byte order mark.

    Raises `UserError` if `data` is invalid in that encoding.
    """
    encoding = encoding or detect_encoding(data)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        message = _(
            "The file cannot be read as text in the encoding {encoding!r}. Save it as "
            "UTF-8, or specify its encoding, as in encoding='gbk'."
        )
        raise UserError(message.format(encoding=encoding)) from error
