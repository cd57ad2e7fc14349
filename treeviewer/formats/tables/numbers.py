"""Cells of text as numbers."""

import re
from array import array
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from treeviewer.formats.limits import FormatError
from treeviewer.formats.tables.decimals import plain_decimals
from treeviewer.formats.tables.packed import BATCH, Packed
from treeviewer.model.arrays import Column, Flags, Floats, Ints

BLANKS = frozenset(("", "na", "n/a", "nan", "none", "null"))
_NUMBER = re.compile(r"[-+\u2212]?((\d+(\.\d*|,\d+)?|[.,]\d+)(e[-+]?\d+)?|nan|inf)", re.IGNORECASE)


class Numbers(NamedTuple):
    values: Floats
    """NaN where a cell is blank or faulty."""
    faulty: Flags
    """The cell is neither a number nor blank."""


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip()) is not None


def is_blank(cell: str) -> bool:
    return cell.strip().lower() in BLANKS


def whole(values: Column) -> Flags:
    return (np.abs(values) <= 2**53) & (np.floor(values) == values)


def numbers(cells: Column | Packed, *, decimal_comma: bool) -> Numbers:
    """Parse cells of any shape. Beside decimal points a comma might group thousands, and is a fault."""
    # Column by column, so that a batch of short cells is not read as far as the long ones beside them.
    shape = (cells.starts if isinstance(cells, Packed) else cells).T.shape
    flat = cells.flat("F") if isinstance(cells, Packed) else Packed.of([cells.ravel("F").tolist()])
    values, marks = np.empty(len(flat.sizes)), np.empty(len(flat.sizes), np.uint8)
    for batch in (slice(first, first + BATCH) for first in range(0, len(values), BATCH)):
        values[batch], marks[batch] = plain_decimals(flat[batch])

    others = np.isnan(values) & (flat.sizes > 0)
    texts = flat[others].texts()
    decimal_comma = decimal_comma and not (marks == ord(".")).any() and not re.search(r"\.\d", " ".join(texts))
    faulty = (marks == ord(",")) & (not decimal_comma)
    values[faulty] = np.nan
    values[others], faulty[others] = _other_forms(texts, decimal_comma)
    return Numbers(values.reshape(shape).T.copy(), faulty.reshape(shape).T.copy())


def _other_forms(texts: list[str], decimal_comma: bool) -> tuple[Floats, Flags]:
    """Exponents, long decimals, and whatever is no number."""
    joined = " ".join(texts)
    changes = {"_": "?", "\u2212": "-", ",": "." if decimal_comma else "?"}  # Python would read 1_2 as 12
    for old, new in changes.items():
        if old in joined:
            texts = [text.replace(old, new) for text in texts]
    values, faulty, parsed = array("d"), np.zeros(len(texts), bool), map(float, texts)
    while True:
        with suppress(ValueError):
            values.extend(parsed)  # as far as the next cell that is no number
        if len(values) == len(texts):
            return np.array(values), faulty
        faulty[len(values)] = not is_blank(texts[len(values)])
        values.append(np.nan)


def checked_numbers(
    cells: Packed, lines: Ints, names: Sequence[str], *, decimal_comma: bool, needed: bool = False
) -> Floats:
    """(n, k) from cells of that shape. A fault is named by its line and column; if `needed`, a blank is one."""
    values, faulty = numbers(cells, decimal_comma=decimal_comma)
    for row, column in np.argwhere(~np.isfinite(values) if needed else faulty)[:1]:
        if not faulty[row, column]:
            raise FormatError(f"line {lines[row]} has no number for {names[column]}.")
        cell = cells[row].texts()[column].strip()
        fault = "has a comma that may mark decimals or thousands" if is_number(cell) else "is not a number"
        raise FormatError(f"line {lines[row]} gives {names[column]} as {cell[:30]!r}, which {fault}.")
    return values


def typed(cells: Column, *, decimal_comma: bool) -> Column:
    """Whole numbers, numbers with NaN for blanks, or else text. A code such as 007 makes its column text."""
    texts = [cell.strip() for cell in cells.tolist()]
    joined = "\n" + "\n".join(texts)
    if not re.search(r"\n0\d|\n\d{16,}(\n|$)", joined) and (is_number(texts[0]) or is_blank(texts[0])):
        values, faulty = numbers(cells, decimal_comma=decimal_comma)
        if not faulty.any() and not np.isnan(values).all():
            is_whole = not re.search(r"[^-+\d\n]", joined) and (np.abs(values) < 2**53).all()
            return values.astype(np.int64) if is_whole else values
    return np.array(texts, object)
