"""Size limits of a table file."""

from ..errors import UserError
from ..i18n import _

MAX_BYTES = 200 * 2**20  # of the file, and of a workbook after decompression
MAX_CELLS = 20_000_000


def check_size_limits(*, byte_count: int = 0, cell_count: int = 0) -> None:
    """Raise `UserError` if `byte_count` > `MAX_BYTES` or `cell_count` > `MAX_CELLS`."""
    if byte_count > MAX_BYTES or cell_count > MAX_CELLS:
        message = _(
            "The table is over the limit of {mb} MB or {cells:,} cells. Save a part "
            "of it, or read it with pandas."
        )
        raise UserError(message.format(mb=MAX_BYTES // 2**20, cells=MAX_CELLS))
