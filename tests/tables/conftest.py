import io

import openpyxl
import pytest

from genlab.tables import read


@pytest.fixture
def pasted():
    return lambda text, **overrides: read(io.StringIO(text), **overrides)


@pytest.fixture
def column(pasted):
    """Read cells as the column x of a file; gives its values (None if missing) and the reading."""

    def read_column(cells, name="x", separator="\t", **overrides):
        rows = [f"k{separator}{name}", *(f'a{separator}"{cell}"' for cell in cells)]
        reading = pasted("\n".join(rows), header=1, **overrides)
        values = reading.frame[name]
        return values.astype(object).where(values.notna(), None).tolist(), reading

    return read_column


@pytest.fixture
def workbook():
    """The bytes of a workbook with a sheet for each keyword."""

    def save(merge=(), hide=(), **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
            for cells in merge:
                sheet.merge_cells(cells)
            if name in hide:
                sheet.sheet_state = "hidden"
        file = io.BytesIO()
        book.save(file)
        return file.getvalue()

    return save
