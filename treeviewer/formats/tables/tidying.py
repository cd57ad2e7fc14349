"""The rows of a sheet that are no part of its tree."""

import re
from dataclasses import replace

import numpy as np

from treeviewer.formats.tables.cells import COMMENT_MARK
from treeviewer.formats.tables.numbers import is_number, numbers
from treeviewer.formats.tables.roles import Roles
from treeviewer.formats.tables.sheets import Worksheet
from treeviewer.model.arrays import Flags
from treeviewer.model.units import unit_named
from treeviewer.model.wording import counted

SUMMARY = re.compile(r"((grand )?totals?|sum|mean|average|median|min(imum)?|max(imum)?|count|sd|std)\W*", re.IGNORECASE)


def tidied(sheet: Worksheet) -> Worksheet:
    """Without comments and repeated headings, and with a row of units as part of the headings."""
    rows = sheet.rows
    firsts = _wordy_first_cells(sheet)
    comments = [row for row, cell in firsts.items() if cell[:1] == "#" and re.match(COMMENT_MARK, cell)]
    repeats = [row for row, cell in firsts.items() if cell == sheet.headings[0]]
    dropped = comments if 2 * len(comments) <= len(rows) else []  # or else the ids are written as #1
    dropped += [row for row in repeats if tuple(rows.row(row)) == sheet.headings]
    rows = rows.only(np.delete(np.arange(len(rows)), dropped))

    top = rows.row(0) if len(rows) else []
    named = sum(bool(unit_named(cell)) for cell in top)
    if any(map(is_number, top)) or (named < 2 and named < sum(cell not in ("", "-") for cell in top)):
        return replace(sheet, rows=rows)
    units = [*map(unit_named, top), *[""] * len(sheet.headings)]
    headings = (f"{name} ({unit})" if unit else name for name, unit in zip(sheet.headings, units, strict=False))
    return replace(sheet, headings=tuple(headings), rows=rows.only(slice(1, None)))


def without_remarks(sheet: Worksheet, roles: Roles) -> Worksheet:
    """Leave out, and note, rows that sum up, or have neither a place nor a link. A remark may fill the first cell."""
    telling = [name for role, name in roles.headings.items() if role not in ("id", "length", "radius", "diameter")]
    remarks = np.ones(len(sheet.rows), bool)
    for heading in telling:
        suspects = np.flatnonzero(remarks)
        index = sheet.headings.index(heading)
        values, wordy = numbers(sheet.rows.only(suspects).columns([index]), decimal_comma=True)
        remarks[suspects] = (np.isnan(values) & (~wordy | (index == 0)))[:, 0]
    return _without(sheet, roles, remarks)


def without_footnotes(sheet: Worksheet, roles: Roles) -> Worksheet:
    """The same where rows have no place, so that a root may have nothing but its id."""
    ids, parents = (sheet.column(roles.headings[role]) for role in ("id", "parent"))
    wordy, named = _wordy_first_cells(sheet), set(map(str.strip, parents.tolist()))
    are_numbered = 2 * numbers(ids, decimal_comma=True).faulty.sum() < len(ids)
    remarks = np.zeros(len(ids), bool)
    for row, cell in wordy.items():
        if (are_numbered or " " in cell) and cell not in named and not parents[row].strip():
            remarks[row] = not any(sheet.rows.row(row)[1:])
    return _without(sheet, roles, remarks)


def _without(sheet: Worksheet, roles: Roles, remarks: Flags) -> Worksheet:
    # A sum of the parents' ids may well be an id, so such a row is known by its name.
    remarks[[row for row, cell in _wordy_first_cells(sheet).items() if SUMMARY.fullmatch(cell)]] = True
    if remarks.all() or not remarks.any():
        return sheet
    line = sheet.rows.lines[remarks][0]
    roles.notes.append(f"Left out {counted(remarks.sum(), 'row')} with no part of a tree, starting at line {line}.")
    return replace(sheet, rows=sheet.rows.only(~remarks))


def _wordy_first_cells(sheet: Worksheet) -> dict[int, str]:
    """By row, the first cells that are neither numbers nor blank."""
    wordy = np.flatnonzero(numbers(sheet.rows.columns([0]), decimal_comma=True).faulty)
    return dict(zip(wordy.tolist(), sheet.rows.only(wordy).column(0).tolist(), strict=True))
