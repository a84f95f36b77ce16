"""How large a table may be."""

MAX_BYTES = 500 * 2**20
MAX_ROWS = 5_000_000
MAX_COLUMNS = 10_000
# As many as the largest file can spell out. Short rows under a long header could ask for more.
MAX_CELLS = MAX_BYTES // 2

# Titles, empty rows and footers are told from data only later, so early checks allow for them.
SPARE_ROWS = 1_000


def check_bytes(size: int, what: str = "The file") -> None:
    if size > MAX_BYTES:
        raise ValueError(f"{what} is larger than the limit of {MAX_BYTES // 2**20} MB.")


def check_shape(rows: int, columns: int) -> None:
    _check(rows, MAX_ROWS, "rows")
    _check(columns, MAX_COLUMNS, "columns")
    check_cells(rows * columns)


def check_cells(cells: int) -> None:
    _check(cells, MAX_CELLS, "cells")


def _check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise ValueError(f"The table has more than the limit of {limit:,} {what}.")
