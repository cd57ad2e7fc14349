"""Many cells of text in one buffer. A string for each would take eight times the memory, and most are numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from treeviewer.model.arrays import Column, Flags, Ints
from treeviewer.model.topology import concatenated_ranges

BATCH = 8192
"""So many cells are handled at a time, which keeps the work in the processor's cache."""
SPARE = 24
"""So many codes can be read from the start of any cell."""


@dataclass(frozen=True, eq=False)
class Packed:
    codes: Column
    """UTF-8, with a zero after each cell and `SPARE` more at the end."""
    starts: Ints
    """Of any shape."""
    sizes: Ints

    @classmethod
    def of(cls, batches: Iterable[Sequence[str]]) -> Self:
        codes = np.frombuffer(b"".join([*(_encoded(batch) for batch in batches if batch), bytes(SPARE)]), np.uint8)
        bounds = np.append(0, np.flatnonzero(codes[:-SPARE] == 0) + 1)
        return cls(codes, bounds[:-1], np.diff(bounds) - 1)

    def __getitem__(self, chosen: slice | Ints | Flags) -> Self:
        return type(self)(self.codes, self.starts[chosen], self.sizes[chosen])

    def flat(self, order: Literal["C", "F"] = "C") -> Self:
        return type(self)(self.codes, self.starts.ravel(order), self.sizes.ravel(order))

    def followed_by(self, other: Self) -> Self:
        starts = np.append(self.starts, other.starts + len(self.codes))
        return type(self)(np.append(self.codes, other.codes), starts, np.append(self.sizes, other.sizes))

    def first_codes(self, count: int) -> Column:
        """(count, n) From the start of each cell. What lies past its end is arbitrary."""
        windows = np.ndarray(len(self.codes) - count + 1, f"V{count}", self.codes, strides=(1,))
        return np.ascontiguousarray(windows[self.starts].view(np.uint8).reshape(-1, count).T)

    def texts(self) -> list[str]:
        """Row after row."""
        cells, texts = self.flat(), list[str]()
        for first in range(0, len(cells.starts), BATCH):
            batch = cells[first : first + BATCH]
            codes = self.codes[concatenated_ranges(batch.starts, batch.sizes + 1)]
            texts += codes[:-1].tobytes().decode().split("\0")
        return texts


def _encoded(texts: Sequence[str]) -> bytes:
    joined = "\0".join(texts)
    if joined.count("\0") >= len(texts):
        joined = "\0".join(text.replace("\0", "\ufffd") for text in texts)
    return joined.encode(errors="replace") + b"\0"
