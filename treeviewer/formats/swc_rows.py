"""The text of an SWC file, however it was saved, as a table of numbers."""

import re
from itertools import islice
from typing import NamedTuple

import numpy as np

from treeviewer.formats.limits import FormatError
from treeviewer.formats.names import matching, widths_among, word_and_unit
from treeviewer.formats.tables import cells
from treeviewer.formats.tables.columns import SWC_COLUMNS
from treeviewer.formats.tables.headings import understood
from treeviewer.formats.tables.numbers import checked_numbers, is_number, numbers
from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.wording import listed

_OWN_SPELLINGS = {"type": "type|t|label|typeid|structure|structureidentifier", "parent": "p"}
_MOST_HEADINGS = 200
_FILLED_LINE = re.compile("^[{0}]*+[^\n{0}].*".format(cells.EMPTY.replace("\n", "")), re.MULTILINE)
_USUAL = {name: index for index, name in enumerate(SWC_COLUMNS)}


class Rows(NamedTuple):
    values: Floats
    """(n, 7) in the order of `SWC_COLUMNS`; NaN where a cell is blank or absent."""
    lines: Ints
    """The line number of each row."""
    header: list[str]
    """The lines above the first row, without comment marks."""
    units: tuple[str, str]
    """Those that the headings give the coordinates and the radii, if any."""


def parse_rows(text: str) -> Rows:
    body = re.sub(cells.COMMENT_MARK + ".*", "", text)
    # Titles and headings come first, and have few numbers in them.
    filled = islice(_FILLED_LINE.finditer(body), cells.TOP_LINES)
    start = next((line.start() for line in filled if _is_row(line[0])), None)
    if start is None:
        raise FormatError(f"it has no rows of {', '.join(SWC_COLUMNS)}, so it is not an SWC tree.")
    above, body = body.count("\n", 0, start), body[start:]
    header = [line.lstrip("#\ufeff").strip() for line in cells.top_lines(text, above)]
    first, *_ = top = cells.top_lines(body, 5)

    separator = cells.separator_of(top)
    headings = _headings(header, separator)
    named = _named_columns(headings)
    columns = _USUAL if _are_usual(named, len(headings), _width(first.replace(separator, " ").split())) else named
    width = max(columns.values()) + 1
    if separator == "\t":
        # Where a row is complete without them, repeated tabs pad the columns and mark no blank cells.
        full = max(width, _width(first.split()))
        lines = ["\t".join(words) if len(words := line.split()) >= full else line for line in body.split("\n")]
        first, body = lines[0], "\n".join(lines)
    width = max(width, _width(cells.cells_in(first, separator)))
    rows = cells.split("\n" * above + body, separator)
    _check_widths(rows, width, columns["parent"])

    values = checked_numbers(rows.columns(columns.values()), rows.lines, list(columns), decimal_comma=True)
    given = dict(zip(columns, values.T, strict=True))
    absent = {"type": 0.0, "z": 0.0, "radius": np.nan}
    ordered = {name: given[name] if name in given else np.full(len(rows), absent[name]) for name in SWC_COLUMNS}
    units = {name: word_and_unit(headings[index])[1] for name, index in named.items()}
    if "radius" in named:
        ordered["radius"] = ordered["radius"] * widths_among([headings[named["radius"]]])[0].to_radius
    if len(of_axes := {units.get(axis, "") for axis in "xyz"} - {""}) > 1:
        raise FormatError(f"its headings give the coordinates in {listed(sorted(of_axes))}; give them in one unit.")
    return Rows(np.stack([*ordered.values()], axis=1), rows.lines, header, ("".join(of_axes), units.get("radius", "")))


def _is_row(line: str) -> bool:
    numeric = [is_number(cell) for cell in cells.cells_in(line, cells.separator_of([line]))]
    return sum(numeric) >= 4 or numeric[:2] == [True, True]


def _width(row: list[str]) -> int:
    """The number of cells up to the last number."""
    return next((count for count in range(len(row), 0, -1) if is_number(row[count - 1])), 0)


def _headings(header: list[str], separator: str) -> list[str]:
    """The cells of the line above the rows. A comment may separate them in its own way."""
    line = next((line for line in reversed(header) if line.strip(cells.EMPTY)), "")
    separator = separator if separator in line else cells.separator_of([line])
    return cells.with_units_attached(cells.cells_in(line, separator), separator)[:_MOST_HEADINGS]


def _named_columns(headings: list[str]) -> dict[str, int]:
    """Where each column is, a diameter standing for the radius; nothing if these are no headings."""
    if not matching(headings, [".*parent.*|p|pid"]):  # as most comments are not
        return {}
    names = {role: list(matching(headings, [pattern])) for role, pattern in _OWN_SPELLINGS.items()}
    names["radius"] = [width.name for width in widths_among(headings)]
    ranks = {heading: understood(heading).ranks for heading in headings if heading not in names["type"]}
    for role in ("id", "x", "y", "z", "parent"):
        fitting = sorted((own[role], place, name) for place, (name, own) in enumerate(ranks.items()) if role in own)
        names[role] = [name for *_, name in fitting] + names.get(role, [])
    columns = {role: headings.index(names[role][0]) for role in SWC_COLUMNS if names[role]}
    return columns if {"id", "x", "y", "parent"} <= columns.keys() else {}


def _are_usual(named: dict[str, int], heading_count: int, width: int) -> bool:
    """Whether the order is SWC's own, perhaps with a heading that we do not know, or with more words than columns."""
    if not named or (heading_count == len(_USUAL) and named.items() <= _USUAL.items()):
        return True
    return heading_count > width == len(_USUAL) and list(named.values()) == sorted(named.values())


def _check_widths(rows: cells.Rows, width: int, parent_column: int) -> None:
    short = rows.widths < width
    short[-1] &= not rows.widths[-1] == width - 1 == parent_column  # that parent may yet be found
    for row in np.flatnonzero(short)[:1]:
        raise FormatError(f"line {rows.lines[row]} has {rows.widths[row]} of the {width} columns that a row needs.")
    if not len(long := rows.only(rows.widths > width)):
        return
    for line in long.lines[~np.isnan(numbers(long.columns([width]), decimal_comma=True).values[:, 0])][:1]:
        raise FormatError(f"line {line} has more numbers than the first row, so its columns are unclear.")
