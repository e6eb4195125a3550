"""Read a table that an option of a command names, with messages for the command line."""

import re
from pathlib import Path

from ..datasets.table_reader import Grid, read_grids
from ..errors import UserError

ENCODING_ARGUMENT = re.compile(r"\bencoding='")  # only `load_table` accepts it


def format_read_error(cause: Exception) -> str:
    """Return the message of `cause`, without advice that needs `load_table`."""
    if ENCODING_ARGUMENT.search(str(cause)):
        return (
            "Its encoding or format is not recognized. Save it again: a table as xlsx or "
            "CSV UTF-8, other text as UTF-8."
        )
    return str(cause)


def read_table_file(path: Path) -> list[Grid]:
    """Return `read_grids(path)`; a `UserError` names the file."""
    try:
        return read_grids(path)
    except UserError as cause:
        message = format_read_error(cause)
        prefix = "" if path.name in message else f"{path.name}: "
        raise UserError(prefix + message) from None
