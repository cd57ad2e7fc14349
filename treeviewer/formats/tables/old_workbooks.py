"""The sheets of an .xls file. Calamine reads those too, but one damaged record can make it end the process."""

from collections.abc import Iterator
from datetime import time
from io import StringIO
from pathlib import Path

import olefile
import xlrd

from treeviewer.formats.tables.cells import check_cells


def grids_in(path: Path, most_rows: int | None) -> Iterator[tuple[str, list[list[object]]]]:
    """Each sheet's name and the values in its rows. Damage raises `ValueError`."""
    try:
        with olefile.OleFileIO(path) as file:  # xlrd's own reader of this container can loop for ever
            records = file.openstream("Workbook" if file.exists("Workbook") else "Book").read()
        book = xlrd.open_workbook(file_contents=records, logfile=StringIO(), ragged_rows=True)
    except Exception as error:  # both let through whatever a damaged record causes
        raise ValueError from error
    check_cells(sum(sheet.ncols for sheet in book for row in range(sheet.nrows) if sheet.row_len(row)))
    for sheet in book:
        rows = ([_value(cell, book.datemode) for cell in sheet.row(row)] for row in range(sheet.nrows)[:most_rows])
        yield sheet.name, [row and row + [""] * (sheet.ncols - len(row)) for row in rows]


def _value(cell: xlrd.sheet.Cell, epoch: int) -> object:
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(cell.value, "#N/A")
    if cell.ctype == xlrd.XL_CELL_DATE:
        moment = xlrd.xldate_as_datetime(cell.value, epoch)
        return moment.time() if cell.value < 1 else moment.date() if moment.time() == time() else moment
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
