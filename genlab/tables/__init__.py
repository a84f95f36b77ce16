"""Tables as people save them, read into typed columns with an account of every change."""

from genlab.tables.labels import label_key
from genlab.tables.limits import MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_ROWS
from genlab.tables.notes import AmbiguityError
from genlab.tables.reading import Reading, read, read_table, tidy
from genlab.tables.roles import ROLES, Role, infer_roles
from genlab.tables.workbook import sheet_names

__all__ = [
    "MAX_BYTES",
    "MAX_CELLS",
    "MAX_COLUMNS",
    "MAX_ROWS",
    "ROLES",
    "AmbiguityError",
    "Reading",
    "Role",
    "infer_roles",
    "label_key",
    "read",
    "read_table",
    "sheet_names",
    "tidy",
]
