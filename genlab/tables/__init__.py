"""Tables as people save them, read into typed columns with an account of every change."""

from genlab.tables.cells import ColumnFormat
from genlab.tables.labels import label_key
from genlab.tables.limits import MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_ROWS
from genlab.tables.notes import AmbiguityError
from genlab.tables.reading import Reading, infer_roles, read, read_new_rows, read_table, tidy
from genlab.tables.roles import ROLES, Role
from genlab.tables.source import ENCODINGS
from genlab.tables.workbook import sheet_names

__all__ = [
    "ENCODINGS",
    "MAX_BYTES",
    "MAX_CELLS",
    "MAX_COLUMNS",
    "MAX_ROWS",
    "ROLES",
    "AmbiguityError",
    "ColumnFormat",
    "Reading",
    "Role",
    "infer_roles",
    "label_key",
    "read",
    "read_new_rows",
    "read_table",
    "sheet_names",
    "tidy",
]
