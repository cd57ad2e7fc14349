"""A square matrix as CSV, with names in the first row and column and its metric's name in the corner."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from treeviewer.formats.tables.writing import rows_text, write_rows
from treeviewer.model.arrays import Floats


def matrix_text(names: Sequence[str], matrix: Floats, metric: str) -> str:
    return rows_text(matrix_rows(names, matrix, metric))


def write_matrix(names: Sequence[str], matrix: Floats, metric: str, path: Path) -> None:
    write_rows(matrix_rows(names, matrix, metric), path)


def matrix_rows(names: Sequence[str], matrix: Floats, metric: str) -> Iterator[list[object]]:
    yield [metric, *names]
    yield from ([name, *row.tolist()] for name, row in zip(names, matrix, strict=True))
