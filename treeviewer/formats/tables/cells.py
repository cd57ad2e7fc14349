"""Text, however it was saved, as rows of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any, Self

import numpy as np

from treeviewer.formats.limits import FormatError
from treeviewer.formats.tables.numbers import is_number
from treeviewer.formats.tables.packed import BATCH, SPARE, Packed
from treeviewer.model.arrays import Column, Flags, Ints
from treeviewer.model.topology import concatenated_ranges, offsets_of

MAX_CELLS = 50_000_000
MAX_LINE = 10_000_000
SPACES = " "
"""As a separator, any run of white space."""
EMPTY = ' \t\n,;"\x1a\xa0\ufeff'
"""The characters that a line with nothing in it may have."""
COMMENT_MARK = r"#(?!N/A|(DIV/0|VALUE|REF|NAME|NUM|NULL)[!?])"
"""A spreadsheet's error value, such as #DIV/0!, is a cell and not a comment."""
TOP_LINES = 1000


@dataclass(frozen=True, eq=False)
class Rows:
    """n rows, which may differ in length."""

    cells: Packed
    """Every cell as it was written, those of a row together, and then a blank one."""
    starts: Ints
    widths: Ints
    lines: Ints
    """(n,) The number that an editor or a spreadsheet shows for each row."""
    separator: str = ""

    @classmethod
    def of(cls, rows: Iterable[list[str]], separator: str = "") -> Self:
        """Rows that are numbered from 1, empty ones too."""
        widths: list[int] = []

        def batches() -> Iterator[list[str]]:
            batch, count = list[str](), 0
            for row in rows:
                batch += row
                widths.append(len(row))
                if len(batch) > BATCH:
                    check_cells(count := count + len(batch))
                    yield batch
                    batch = []
            yield [*batch, ""]

        cells, counts = Packed.of(batches()), np.array(widths, np.int64)
        return cls(cells, offsets_of(counts)[:-1], counts, np.arange(1, len(counts) + 1), separator)

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, index: int) -> list[str]:
        return self.only(slice(index, index + 1)).texts()[0]

    def texts(self) -> list[list[str]]:
        """Every row, in one pass."""
        cells = map(str.strip, self.cells[concatenated_ranges(self.starts, self.widths)].texts())
        return [list(islice(cells, width)) for width in self.widths.tolist()]

    def column(self, index: int) -> Column:
        """(n,) Strings, which are blank where a row is too short."""
        return np.fromiter(self.columns([index]).texts(), object, len(self))

    def columns(self, indices: Iterable[int]) -> Packed:
        """(n, k)"""
        wanted = np.array(list(indices))[:, None]
        return self.cells[np.where(wanted < self.widths, self.starts + wanted, -1).T]

    def only(self, kept: slice | Ints | Flags) -> Self:
        return replace(self, starts=self.starts[kept], widths=self.widths[kept], lines=self.lines[kept])

    @cached_property
    def decimal_comma(self) -> bool:
        """Whether the separator, or some cell, shows that the comma in 1,234 does not group thousands."""
        if self.separator in (";", SPACES):
            return True
        if not (self.cells.codes == ord(",")).any():
            return False
        with_commas = (cell.strip() for cell in self.cells[:100_000].texts() if "," in cell)
        return any(is_number(cell) and not re.fullmatch(r"\W?[1-9]\d{0,2},\d{3}", cell) for cell in with_commas)


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise FormatError(f"its rows and columns span more than the limit of {MAX_CELLS:,} cells.")


def top_lines(text: str, count: int = TOP_LINES) -> list[str]:
    return text.split("\n", count)[:count]


def split(text: str, separator: str) -> Rows:
    """The rows that have anything in them."""
    if len(text) > MAX_LINE and max(map(len, text.split("\n"))) > MAX_LINE:
        raise FormatError(f"it has a line of more than {MAX_LINE:,} characters, which is the limit.")
    quoted, text = _take_quoted(text, separator)
    cells, bounds = _cut(text, separator)
    starts, widths = bounds[:-1], np.diff(bounds)
    starts[quoted.lines - 1], widths[quoted.lines - 1] = quoted.starts + len(cells.starts), quoted.widths
    return _filled(Rows(cells.followed_by(quoted.cells), starts, widths, np.arange(1, len(bounds)), separator))


def _filled(rows: Rows) -> Rows:
    """Nearly every cell shows by its first code that it has something. Only the others are made into text."""
    cells, empty = rows.cells, EMPTY + rows.separator
    telling = np.ones(256, bool)
    telling[[0, *(character.encode()[0] for character in empty)]] = False
    filled = telling.take(cells.codes.take(cells.starts))
    unsure = np.flatnonzero(~filled & (cells.sizes > 0))
    filled[unsure] = [bool(cell.strip(empty)) for cell in cells[unsure].texts()]
    blanks = np.flatnonzero(~filled)
    return rows.only(blanks.searchsorted(rows.starts + rows.widths) - blanks.searchsorted(rows.starts) < rows.widths)


def _take_quoted(text: str, separator: str) -> tuple[Rows, str]:
    """The rows with quotation marks, whose cells may hold separators and line breaks; and the text with those empty."""
    lines = text.split("\n") if '"' in text else [text]
    tops: list[int] = []

    def parsed() -> Iterator[list[str]]:
        for top in [index for index, line in enumerate(lines) if '"' in line]:
            if lines[top]:
                tops.append(top)
                reader = _reader(map(lines.__getitem__, range(top, len(lines))), separator)
                row, own = next(reader), slice(top, top + reader.line_num)
                if reader.line_num > 1:  # a cell has line breaks, or a stray quotation mark swallowed rows
                    row = next(_reader((f"{line}\n" for line in lines[own]), separator, strict=True))
                lines[own] = [""] * reader.line_num
                yield row

    try:
        rows = Rows.of(parsed(), separator)
    except csv.Error:
        raise FormatError(f"line {tops[-1] + 1} has a stray quotation mark, or a cell that never ends.") from None
    return replace(rows, lines=np.array(tops, np.int64) + 1), "\n".join(lines)


def _cut(text: str, separator: str) -> tuple[Packed, Ints]:
    """The cells between separators and line ends, and (lines + 1,) the first cell of each line."""
    codes = np.frombuffer(_content(text, separator), np.uint8)
    is_gap = codes == ord("\n")
    breaks = np.flatnonzero(is_gap)
    is_gap |= codes == 0
    if separator == SPACES:
        is_gap |= codes - 9 < 5  # 9 to 13 and 28 to 32 are white space
        is_gap |= codes - 28 < 5
        changes = is_gap[1:] != is_gap[:-1]
        check_cells(int(np.count_nonzero(changes)) // 2)
        before, last = np.flatnonzero(changes).reshape(-1, 2).T
    else:
        check_cells(int(np.count_nonzero(is_gap)) - SPARE - 1)
        gaps = np.flatnonzero(is_gap[:-SPARE])
        before, last = gaps[:-1], gaps[1:] - 1
    codes *= ~is_gap
    return Packed(codes, before + 1, last - before), np.searchsorted(before, breaks)


def _content(text: str, separator: str) -> bytearray:
    """UTF-8 between two line ends, with spare zeros. A separator is a zero, and any white space is in ASCII."""
    text = text.replace("\0", "\ufffd")
    if separator != SPACES:
        text = re.sub(r"\0 +", "\0", re.sub(r"\n +", "\n", text.replace(separator, "\0"))).lstrip(" ")
    elif not text.isascii():
        text = re.sub(r"[^\S\n ]", " ", text)
    return bytearray().join([b"\n", text.encode(errors="replace"), b"\n", bytes(SPARE)])


def separator_of(lines: Sequence[str]) -> str:
    """Of the separators that split most of these lines, the one that finds the most numbers and the evenest rows."""
    top = "\n".join(line[:2000] for line in lines[:TOP_LINES])
    top = re.sub(r'"[^"]*"', lambda quoted: quoted[0].replace("\n", " "), top)  # a cell's own lines are no rows
    filled = [line[:2000] for line in top.split("\n") if line.strip(EMPTY) and not line.startswith("#")]
    sample = filled[:: len(filled) // 20 + 1]
    splits = {mark: [cells_in(line, mark) for line in sample if mark in line] for mark in "\t;,|"}
    splits = {mark: rows for mark, rows in splits.items() if 2 * sum(len(row) > 1 for row in rows) >= len(sample) > 0}
    # Spaces separate only where they leave no other separator behind, but for decimal commas.
    spaced = [cells_in(line, SPACES) for line in sample]
    spaced = [row for row in spaced if all(is_number(cell) or not set(cell) & set(",;|") for cell in row)]
    is_even = any([len(row) for row in rows] == [len(rows[0])] * len(sample) for rows in splits.values())
    if "\t" not in splits and not (is_even and len(spaced) < len(sample)):
        splits[SPACES] = spaced

    def merit(mark: str) -> tuple[int, int]:
        rows = splits[mark]
        even = max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)
        return sum(is_number(cell) for row in rows for cell in row), even

    return max(splits, key=merit) if len(splits) > 1 else next(iter(splits))


def cells_in(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(_reader([line[:100_000]], separator))]


def with_units_attached(headings: list[str], separator: str) -> list[str]:
    """Spaces do not part a heading from its unit, as in "x (mm)"."""
    attached: list[str] = []
    for cell in headings:
        if separator == SPACES and attached and cell.startswith(("(", "[")):
            attached[-1] += f" {cell}"
        else:
            attached.append(cell)
    return attached


def _reader(lines: Iterable[str], separator: str, *, strict: bool = False) -> Any:
    if separator == SPACES:
        lines = map(" ".join, map(str.split, lines))
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
