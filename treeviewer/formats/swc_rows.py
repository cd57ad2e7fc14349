"""The text of an SWC file, however it was saved, as a table of numbers."""

import csv
import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from treeviewer.formats.limits import FormatError
from treeviewer.model.arrays import Floats

COLUMNS = ("id", "type", "x", "y", "z", "radius", "parent")
_HEADINGS = {
    "id": "id|n|index|node|nodeid|pointno|sample|sampleid|samplenumber",
    "type": "type|t|label|typeid|structure|structureidentifier",
    "x": "x|xposition",
    "y": "y|yposition",
    "z": "z|zposition",
    "radius": "radius|r",
    "parent": "parent|p|pid|parentid|parentindex|parentsample",
    "diameter": "diameter",
}
# A spreadsheet's error value, such as #DIV/0!, is a cell and not a comment.
_COMMENT = re.compile(r"#(?!N/A|(DIV/0|VALUE|REF|NAME|NUM|NULL)[!?]).*")
_BLANKS = ("", "na", "n/a", "none", "null")
_ONLY_SEPARATORS = ' \t,;"\x1a\xa0\ufeff'


class Rows(NamedTuple):
    values: Floats
    """(n, 7) in the order of `COLUMNS`; NaN where a cell is blank or absent."""
    lines: list[int]
    """The line number of each row."""
    header: list[str]
    """The lines above the first row, without comment marks."""


@dataclass(frozen=True)
class _Layout:
    separator: str | None
    decimal_comma: bool
    columns: dict[str, int]
    width: int
    """The number of cells that a row has, up to its last number."""


def parse_rows(text: str) -> Rows:
    lines = text.replace("\r\n", "\n").replace("\r", "\n").replace("\u2212", "-").split("\n")
    bare = [_COMMENT.sub("", line) if "#" in line else line for line in lines]
    numbers = [number for number, line in enumerate(bare, 1) if line.strip(_ONLY_SEPARATORS)]
    # Titles and headings come first, and have few numbers in them.
    first = next((row for row, number in enumerate(numbers[:1000]) if _is_row(bare[number - 1])), None)
    if first is None:
        raise FormatError(f"it has no rows of {', '.join(COLUMNS)}, so it is not an SWC tree.")
    numbers = numbers[first:]
    header = [line.lstrip("#\ufeff").strip() for line in lines[: numbers[0] - 1]]
    rows = [bare[number - 1] for number in numbers]
    layout = _layout(rows, header)
    cells = np.empty((len(rows), len(layout.columns)))
    for index, (row, number) in enumerate(zip(rows, numbers, strict=True)):
        cells[index] = _parse_row(row, number, layout, last=number == numbers[-1])
    named = dict(zip(layout.columns, cells.T, strict=True))
    absent = {"type": 0.0, "z": 0.0, "radius": named.get("diameter", np.nan) / 2}
    columns = [named[name] if name in named else np.full(len(rows), absent[name]) for name in COLUMNS]
    return Rows(np.stack(columns, axis=1), numbers, header)


def _split(row: str, separator: str | None) -> list[str]:
    if separator is None:
        return [cell.strip('"') for cell in row.split()]
    try:
        return [cell.strip() for cell in next(csv.reader([row], delimiter=separator, skipinitialspace=True))]
    except csv.Error:
        return [row]


def _is_number(cell: str) -> bool:
    return re.fullmatch(r"[-+]?((\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|nan|inf)", cell[:50].lower()) is not None


def _separator(row: str) -> str | None:
    """The separator that finds the most numbers in a row; None stands for any white space."""
    return max((",", ";", "\t", None), key=lambda separator: sum(map(_is_number, _split(row, separator))))


def _is_row(line: str) -> bool:
    numeric = [_is_number(cell) for cell in _split(line, _separator(line))]
    return sum(numeric) >= 4 or numeric[:2] == [True, True]


def _width(cells: list[str]) -> int:
    return next((count for count in range(len(cells), 0, -1) if _is_number(cells[count - 1])), 0)


def _layout(rows: list[str], header: list[str]) -> _Layout:
    separator = _separator(rows[0])
    columns = _named_columns(header, separator)
    if not columns and separator == "\t" and "\t\t" in rows[0] and _width(rows[0].split()) >= len(COLUMNS):
        separator = None  # the tabs pad the columns, and mark no blank cells
    columns = columns or {name: index for index, name in enumerate(COLUMNS)}
    width = max(_width(_split(rows[0], separator)), max(columns.values()) + 1)
    # Beside decimal points, a comma might as well group thousands.
    return _Layout(separator, not any(re.search(r"\d\.\d", row) for row in rows), columns, width)


def _named_columns(header: list[str], separator: str | None) -> dict[str, int]:
    """Where each column is, if the line above the rows is a heading that names them."""
    heading = next((line for line in reversed(header) if line.strip(_ONLY_SEPARATORS)), "")
    cells = [re.sub(r"\(.*\)|\[.*\]|[\W_]", "", cell.lower()) for cell in _split(heading, separator)]
    columns = {
        name: index
        for name, spellings in _HEADINGS.items()
        for index, cell in reversed(list(enumerate(cells)))
        if re.fullmatch(spellings, cell)
    }
    if not {"id", "x", "y", "parent"} <= columns.keys():
        return {}
    if len(cells) == len(COLUMNS) and all(COLUMNS[index] == name for name, index in columns.items()):
        return {}  # the usual order, perhaps with a heading that we do not know
    return columns


def _parse_row(row: str, line: int, layout: _Layout, *, last: bool) -> list[float]:
    cells = _split(row, layout.separator)
    if layout.separator == "\t" and len(spaced := _split(row, None)) >= layout.width:
        cells = spaced if len(cells) < layout.width or "" in cells[: layout.width] else cells
    if last and len(cells) == layout.width - 1 == layout.columns["parent"]:
        cells.append("")
    if len(cells) < layout.width:
        raise FormatError(f"line {line} has {len(cells)} of the {layout.width} columns that a row needs.")
    if len(cells) > layout.width and _is_number(cells[layout.width]):
        raise FormatError(f"line {line} has more numbers than the first row, so its columns are unclear.")
    values = []
    for name, index in layout.columns.items():
        cell = cells[index]
        try:
            values.append(float(cell.replace(",", ".") if layout.decimal_comma else cell))
        except ValueError:
            if cell.lower() not in _BLANKS:
                fault = "has a comma where others have a point" if _is_number(cell) else "is not a number"
                raise FormatError(f"line {line} gives {name} as {cell[:30]!r}, which {fault}.") from None
            values.append(np.nan)
    return values
