"""How large a table may be."""

from genlab.errors import InputError
from genlab.language import _, lazy_gettext

MAX_BYTES = 500 * 2**20
MAX_ROWS = 5_000_000
MAX_COLUMNS = 10_000
# As many as the largest file can spell out. Short rows under a long header could ask for more.
MAX_CELLS = MAX_BYTES // 2
# A sheet is held as a full rectangle of 32-byte cells, however few of them are filled.
MAX_SHEET_CELLS = 50_000_000

# Titles, empty rows and footers are told from data only later, so early checks allow for them.
SPARE_ROWS = 1_000

FILE = lazy_gettext("The file")


def check_bytes(size: int, what: str = FILE) -> None:
    if size > MAX_BYTES:
        raise InputError(
            _("{what} is larger than the limit of {limit} MB.", what=what, limit=MAX_BYTES // 2**20)
        )


def check_shape(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(_("The table has more than the limit of {limit:,} rows.", limit=MAX_ROWS))
    if columns > MAX_COLUMNS:
        raise InputError(
            _("The table has more than the limit of {limit:,} columns.", limit=MAX_COLUMNS)
        )
    check_cells(rows * columns)


def check_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(
            _("The table has more than the limit of {limit:,} cells.", limit=MAX_CELLS)
        )


def check_sheet(rows: int, columns: int) -> None:
    check_shape(0, columns - 1)
    if rows * columns > MAX_SHEET_CELLS:
        raise InputError(
            _(
                "A sheet spans {rows:,} rows by {columns:,} columns, more than the limit of "
                "{limit:,} cells: delete any stray cells far from the table.",
                rows=rows,
                columns=columns,
                limit=MAX_SHEET_CELLS,
            )
        )
