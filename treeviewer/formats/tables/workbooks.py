"""The sheets of an Excel or OpenDocument workbook as rows of cells."""

import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from treeviewer.formats.limits import FormatError, check_size
from treeviewer.formats.tables.cells import Rows, check_cells

_ZIP = b"PK\x03\x04"
SIGNATURES = (_ZIP, b"\xd0\xcf\x11\xe0")
_DAMAGED = "it is not a workbook that can be read; it may be damaged or have a password."
_MOST_COPIES = 500_000
_OPEN_DOCUMENT_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[\s/>])([^<>]*)")
_REPEATED = re.compile(rb"""-repeated\s*=\s*["']\+?0*(\d{1,18})""")


def sheets_in(path: Path, most_rows: int | None = None) -> Iterator[tuple[str, Rows]]:
    from python_calamine import CalamineError

    try:
        for name, grid in _grids(path, most_rows):
            yield name, _filled(grid)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OverflowError, ValueError) as error:
        raise FormatError(_DAMAGED) from error
    except BaseException as error:
        if type(error).__name__ == "PanicException":  # of calamine's Rust; no module has the class
            raise FormatError(_DAMAGED) from error
        raise


def _grids(path: Path, most_rows: int | None) -> Iterator[tuple[str, Sequence[Sequence[object]]]]:
    with path.open("rb") as file:
        if file.read(len(_ZIP)) == _ZIP:
            return _zipped_grids(path, most_rows)
    from treeviewer.formats.tables.old_workbooks import grids_in  # loads xlrd, which no other table needs

    return grids_in(path, most_rows)


def _zipped_grids(path: Path, most_rows: int | None) -> Iterator[tuple[str, Sequence[Sequence[object]]]]:
    from python_calamine import CalamineWorkbook

    _check_unpacked(path)
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            yield name, sheet.to_python(False, most_rows, preserve_errors=True)


def _check_unpacked(path: Path) -> None:
    """A sheet is held as a full rectangle, so one far cell in a tiny file could take all memory."""
    with zipfile.ZipFile(path) as archive:
        check_size(sum(member.file_size for member in archive.infolist()), "the unpacked workbook")
        cells = 0
        for member in archive.infolist():
            content = archive.read(member)  # this also fails if the stated size is false
            columns = set(re.findall(rb"""[ :<]c\s[^>]*?\br=["']([A-Za-z]+)""", content))
            rows = set(re.findall(rb"""\sr=["'][A-Za-z]*(\d{1,18})""", content))
            cells += max(map(_column_number, columns), default=0) * max(map(int, rows), default=0)
            check_cells(cells)
            if b"-repeated" in content:
                _check_repeats(content)


def _check_repeats(content: bytes) -> None:
    """OpenDocument says how often a row or a cell repeats. Empty ones cost nothing until a filled one follows."""
    cells = copies = rows = column = width = 0
    span, times_of_row = 0, 1
    for tag, attributes in (found.groups() for found in _OPEN_DOCUMENT_TAG.finditer(content)):
        times = int(repeated[1]) if (repeated := _REPEATED.search(attributes)) else 1
        if tag == b"table":
            cells, span, rows, width = cells + span, 0, 0, 0
        elif tag == b"table-row":
            rows, column, times_of_row = rows + times, 0, times
        else:
            column += times
            if b"value" in attributes:
                width, copies = max(width, column), copies + times * times_of_row - 1
                span = rows * width
    check_cells(cells + span)
    if copies > _MOST_COPIES:
        raise FormatError(
            f"it repeats filled cells {copies:,} times, and the limit is {_MOST_COPIES:,}; save it as CSV."
        )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters[:8].upper())))


def _filled(grid: Sequence[Sequence[object]]) -> Rows:
    texts = ([_text(cell) for cell in row] if row.count("") < len(row) else [] for row in grid)
    rows = Rows.of(row if "".join(row).strip() else [] for row in texts)
    return rows.only(rows.widths > 0)


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return str(getattr(cell, "value", cell))  # an error, such as #DIV/0!, has a value
