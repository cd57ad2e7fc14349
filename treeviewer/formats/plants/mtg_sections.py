"""The sections of an MTG file: its form, classes and features, and the rows of its code."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from treeviewer.formats.limits import FormatError

FORM = re.compile(r'^[ \t"]*CODE[ "]*:?[ "]*([\t;,]?)[\t;, "]*FORM-([AB])', re.MULTILINE | re.IGNORECASE)
_SECTION = re.compile(r"(CLASSES|DESCRIPTION|FEATURES|MTG) *:?", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    column: int
    code: str
    values: dict[str, str]
    """The features that the row gives."""


@dataclass
class Sections:
    is_form_b: bool
    scales: dict[str, int] = field(default_factory=dict)
    """Of each class."""
    types: dict[str, str] = field(default_factory=dict)
    """Of each feature, in upper case."""
    rows: list[Row] = field(default_factory=list)


def sections_in(text: str) -> Sections:
    text = _without_blocks(text)
    if not (form := FORM.search(text)):
        raise FormatError("it has no line 'CODE: FORM-A' or 'CODE: FORM-B', so it is no MTG file.")
    found, section, separator = Sections(form[2].upper() == "B"), "", form[1] or "\t"
    columns: dict[int, str] | None = None
    has_columns = separator in text
    for number, line in enumerate(text.split("\n"), 1):
        cells = _cells(line, separator)
        if not cells:
            continue
        first = next(iter(cells.values()))
        if section == "MTG" and not has_columns and re.search(r"^ |  \S", line.partition("#")[0]):
            raise FormatError(f"line {number} is set out with spaces, and the columns of an MTG file need tabs.")
        if section != "MTG" and (heading := _SECTION.fullmatch(first)):
            section = heading[1].upper()
        elif section == "MTG" and columns is None:
            if first.startswith("/"):
                raise FormatError(f"line {number} should name the columns, starting with ENTITY-CODE or TOPO.")
            columns = dict(list(cells.items())[1:])
        elif columns is not None:
            found.rows.append(_row(number, cells, columns))
        else:
            _declare(found, section, number, " ".join(cells.values()).split() if len(cells) < 2 else [*cells.values()])
    if not found.scales:
        raise FormatError("it declares no classes in a section 'CLASSES:'.")
    if not found.rows:
        raise FormatError("it has no entities in a section 'MTG:', so there is no tree.")
    return found


def _without_blocks(text: str) -> str:
    """Comments between (# and #) leave their line breaks, so that lines keep their numbers."""
    *closed, rest = text.split("#)")
    kept = []
    for piece in closed:
        before, opening, comment = piece.partition("(#")
        kept.append(before + ("\n" * comment.count("\n") if opening else "#)"))
    return "".join([*kept, rest])


def _cells(line: str, separator: str) -> dict[int, str]:
    """The filled cells by column. A comment runs to the end of its cell, or of a line that it starts."""
    if line.lstrip(' \t"' + separator).startswith("#"):
        return {}
    cells = enumerate(line.split(separator))
    return {column: text for column, cell in cells if cell and (text := cell.partition("#")[0].strip(' "\xa0\x1a'))}


def _declare(found: Sections, section: str, number: int, words: list[str]) -> None:
    name, value = [*words, ""][:2]
    if section == "CLASSES" and name.upper() != "SYMBOL":
        if not re.fullmatch("[0-9]{1,2}", value):
            raise FormatError(f"line {number} gives the class {name[:30]!r} no scale from 0 to 99.")
        found.scales[name] = int(value)
    elif section == "FEATURES":
        found.types[name] = value.upper()


def _row(number: int, cells: dict[int, str], columns: dict[int, str]) -> Row:
    (column, code), *others = cells.items()
    if column in columns:
        raise FormatError(f"line {number} starts under the feature {columns[column]!r}, and not with an entity.")
    for stray in (text for place, text in others if place not in columns):
        raise FormatError(f"line {number} has {stray[:30]!r} in a column that no feature heads.")
    return Row(number, column, code.replace(" ", ""), {columns[place]: text for place, text in others})
