"""A file of any tabular kind as sheets, each with a row of headings."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from treeviewer.formats.limits import FormatError
from treeviewer.formats.tables.cells import (
    SPACES,
    Rows,
    check_cells,
    separator_of,
    split,
    top_lines,
    with_units_attached,
)
from treeviewer.formats.tables.numbers import checked_numbers, is_number
from treeviewer.formats.tables.workbooks import SIGNATURES, sheets_in
from treeviewer.formats.text import decoded
from treeviewer.model.arrays import Column, Floats

TOP_ROWS = 100
"""The headings are among this many rows."""
_TOP_BYTES = 32_768


@dataclass(frozen=True, eq=False)
class Worksheet:
    name: str
    """Empty for a text file."""
    headings: tuple[str, ...]
    """All different. A column without one is called "column 3"."""
    rows: Rows
    headed: bool

    def column(self, heading: str) -> Column:
        return self.rows.column(self.headings.index(heading))

    def numbers(self, *headings: str, needed: bool = True) -> Floats:
        """(n, k) Unless they are `needed`, blanks are NaN."""
        rows = self.rows
        cells = rows.columns(map(self.headings.index, headings))
        return checked_numbers(cells, rows.lines, headings, decimal_comma=rows.decimal_comma, needed=needed)


def read_sheets(
    path: Path, merit: Callable[[list[str]], int] | None = None, *, glance: bool = False
) -> list[Worksheet]:
    """The sheets that have anything in them; at a glance, only their first rows.

    `merit` counts the headings in a row that the caller knows. Where it finds none, they are the first full row.
    """
    with path.open("rb") as file:
        content = file.read(_TOP_BYTES)
        if content.startswith(SIGNATURES):
            named = list(sheets_in(path, TOP_ROWS if glance else None))
        else:
            content = _whole_lines(content) if glance else content + file.read()
            text = decoded(content)
            lines = top_lines(text)
            told = re.fullmatch(r'"?sep=([^\w"])"?', lines[0])  # a hint for Excel
            separator = told[1] if told else separator_of(lines)
            named = [("", split(text, separator))]
    return [_headed(name, rows, merit) for name, rows in named if len(rows)]


def check_widths(sheet: Worksheet) -> None:
    """Refuse a row that runs past the headings, as one does whose cell holds an unquoted separator."""
    rows, width = sheet.rows, len(sheet.headings)
    for index in np.flatnonzero(rows.widths > width).tolist():
        beyond = "".join(rows.row(index)[width:])
        if beyond and not beyond.startswith("#"):
            raise FormatError(f"line {rows.lines[index]} has more cells than the {width} headings.")


def _whole_lines(top: bytes) -> bytes:
    """Cut between characters, in UTF-16 too, and not within a quoted cell."""
    end = top.rfind(b"\n")
    while end > 0 and top.count(b'"', 0, end) % 2:
        end = top.rfind(b"\n", 0, top.rfind(b'"', 0, end))
    return top if len(top) < _TOP_BYTES or end < 0 else top[: end - end % 2 if b"\0" in top else end]


def _headed(name: str, rows: Rows, merit: Callable[[list[str]], int] | None) -> Worksheet:
    top = rows.only(slice(TOP_ROWS)).texts()
    merits = [merit(row) if merit else 0 for row in top]
    first = int(np.argmax(merits)) if max(merits) > 1 else _first_full(top)
    headed = not all(is_number(cell) or not cell for cell in top[first])
    headings = with_units_attached(top[first], rows.separator) if headed else []
    if headings and headings[0].startswith("#"):
        headings[0] = headings[0].lstrip("# ")
        headings = headings[1:] if rows.separator == SPACES and not headings[0] else headings
    body = rows.only(slice(first + headed, None))
    width = len(headings) if headed else int(rows.widths[first])
    check_cells(width * len(body))
    return Worksheet(name, _distinct(headings, width), body, headed)


def _first_full(top: list[list[str]]) -> int:
    # An index column has no heading, so a blank first cell may count.
    filled = [sum(map(bool, row[1:])) + 1 for row in top]
    usual = sorted(filled)[len(filled) // 2]
    full = next(index for index, count in enumerate(filled) if count >= usual)
    above = top[full - 1] if full else []
    lacks_some = 2 * sum(map(bool, above)) > usual > 2 and not any(map(is_number, above))
    return full - 1 if lacks_some and any(map(is_number, top[full])) else full


def _distinct(headings: list[str], width: int) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for index in range(width):
        name = (headings[index] if headings else "") or f"column {index + 1}"
        while name in names:
            name = f"{name} ({index + 1})"
        names[name] = None
    return tuple(names)
