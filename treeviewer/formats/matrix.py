"""A square matrix as CSV, with names in the first row and column."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from treeviewer.model.arrays import Floats
from treeviewer.model.files import replacing


def matrix_text(names: Sequence[str], matrix: Floats) -> str:
    cells = [_as_text(name) for name in names]
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    table.writerow(["", *cells])
    table.writerows([cell, *row.tolist()] for cell, row in zip(cells, matrix, strict=True))
    return text.getvalue()


def write_matrix(names: Sequence[str], matrix: Floats, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_text(matrix_text(names, matrix), encoding="utf-8", errors="replace")


def _as_text(name: str) -> str:
    """A spreadsheet would run a name that looks like a formula; an apostrophe keeps it text."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name
