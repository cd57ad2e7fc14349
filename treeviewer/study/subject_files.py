"""Finding and reading a table of subjects, and guessing what its columns are."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from treeviewer.formats.finding import holds_tree
from treeviewer.formats.limits import FormatError, blaming, check_size
from treeviewer.formats.names import plain
from treeviewer.formats.table import TABLE_ENDINGS, ending_of
from treeviewer.formats.tables.numbers import is_blank, is_number
from treeviewer.formats.tables.results import is_our_result
from treeviewer.formats.tables.sheets import Worksheet, check_widths, read_sheets
from treeviewer.model.errors import FileError
from treeviewer.model.subjects import SubjectTable
from treeviewer.study.subject_ids import id_words, match_ids

KEY_HEADINGS = ("pseudonym", "name")
"""Of the key to a shared study."""
MAX_FOUND_BYTES = 5_000_000
"""A larger table is read only when it is named."""

_SUFFIX = "(id|name|no|nr|number|code)?"
_PERSON = f"(person|patient|subject|participant|individual|animal|mouse|donor){_SUFFIX}"
_KEY = f"{_PERSON}|(tree|file|case|scan|image|sample|specimen|study)?{_SUFFIX}"
_GROUP = "(study|treatment)?group|diagnosis|dx|condition|disease|cohort|class|status|arm|treatment|genotype|strain"
OCCASION = f"(visit|session|timepoint|time|scan|phase|eye|side|laterality){_SUFFIX}"
_NOT_SUBJECTS = ({"x", "y", "z"}, {"branches", "repairs"}, {"tree", "branch", "parent"}, {"tree", "birth", "death"})


def read_subjects(path: str | os.PathLike[str], tree_names: Sequence[str] = ()) -> SubjectTable:
    """The key is the column, and in a workbook the sheet, that matches most of `tree_names`."""
    file = Path(path)
    with blaming(file):
        check_size(file.stat().st_size)
        sheets = [sheet for sheet in read_sheets(file) if len(sheet.rows)]
        if not sheets:
            raise FormatError("it has no rows of subjects below its headings.")
        tables = [_table(file.name, sheet, tree_names) for sheet in sheets]
        best = max(tables, key=lambda table: len(match_ids(table.column(table.key), tree_names)))
        check_widths(sheets[tables.index(best)])
        return best


def find_subjects(
    paths: Iterable[Path], passed_over_files: Iterable[Path], tree_names: Sequence[str]
) -> SubjectTable | None:
    """The table in or just above an opened folder whose ids fit the trees best; of equals, the nearest."""
    files = [Path(file) for file in passed_over_files]
    folders = [path.resolve() for path in paths if path.is_dir()]
    for folder in dict.fromkeys([*folders, *(folder.parent for folder in folders)]):
        with suppress(OSError):
            files += sorted(file for file in folder.iterdir() if not file.name.startswith((".", "~$")))
    tables = (table_about(file, tree_names) for file in dict.fromkeys(file.resolve() for file in files))
    fitting = (table for table in tables if table and table.headings != KEY_HEADINGS)
    return max(fitting, key=lambda table: _fit(table, tree_names), default=None)


def table_about(file: Path, tree_names: Sequence[str]) -> SubjectTable | None:
    """What the file holds, if that is a table of these trees' subjects."""
    with suppress(FileError, OSError):
        if _may_hold_subjects(file) and _fit(table := read_subjects(file, tree_names), tree_names):
            return table
    return None


def is_headed(pattern: str, heading: str) -> bool:
    return re.fullmatch(pattern, plain(heading)) is not None


def _table(name: str, sheet: Worksheet, tree_names: Sequence[str]) -> SubjectTable:
    cells = ([cell.strip() for cell in sheet.rows.column(index)] for index in range(len(sheet.headings)))
    columns = dict(zip(sheet.headings, cells, strict=True))
    filled = {heading: own for heading, own in columns.items() if any(own)} or columns

    def key_merit(heading: str) -> tuple[int, int, bool]:
        # A count or an age may equal the name of a numbered tree by chance.
        named, own = is_headed(_KEY, heading), filled[heading]
        matches = match_ids(own, tree_names) if named or not _are_counts(own) else {}
        return len(set(matches.values())), len(matches), named

    key = max(filled, key=key_merit)
    others = {heading: own for heading, own in filled.items() if heading != key}
    person = next(
        (heading for heading, own in others.items() if is_headed(_PERSON, heading) and not _are_flags(own)), None
    )
    others.pop(person or "", None)
    groups = [heading for heading in others if is_headed(_GROUP, heading)]
    groups += [heading for heading, own in others.items() if _are_categories(own) and not is_headed(OCCASION, heading)]
    rows = tuple(zip(*filled.values(), strict=True))
    if len(rows) > 1 and not id_words(filled[key][0]) and not any(map(is_number, rows[0])):
        rows = rows[1:]  # units
    return SubjectTable(name, tuple(filled), rows, key, person, next(iter(groups), None), sheet.rows.decimal_comma)


def _are_counts(cells: list[str]) -> bool:
    return all(not cell or (is_number(cell) and not re.match(r"0\d|\d{4}", cell)) for cell in cells)


def _are_flags(cells: list[str]) -> bool:
    return {cell.lower() for cell in cells} <= {"", "0", "1", "y", "n", "yes", "no", "true", "false"}


def _are_categories(cells: list[str]) -> bool:
    kinds = {cell.casefold() for cell in cells if not is_blank(cell)}
    return 2 <= len(kinds) <= min(12, len(cells) / 2) and not any(map(is_number, kinds))


def _may_hold_subjects(file: Path) -> bool:
    if ending_of(file) not in TABLE_ENDINGS or not file.is_file() or is_our_result(file):
        return False
    return file.stat().st_size <= MAX_FOUND_BYTES and not holds_tree(file)


def _fit(table: SubjectTable, tree_names: Sequence[str]) -> int:
    """How many trees a table describes; 0 if it is something else, such as our own results."""
    keys, headings = table.column(table.key), {plain(heading) for heading in table.headings}
    # Names that are numbers make no row of headings.
    is_matrix = set(keys) <= set(table.headings) or any(list(top) == keys for top in table.rows[:1])
    if len(table.headings) < 2 or is_matrix or any(marks <= headings for marks in _NOT_SUBJECTS):
        return 0
    if _are_counts(keys) and not is_headed(_KEY, table.key):
        return 0
    matches = match_ids(keys, tree_names)
    enough = 2 * len(matches) >= len(tree_names) or 2 * len(set(matches.values())) >= len(set(keys))
    return len(matches) if enough else 0
