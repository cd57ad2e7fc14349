"""Very many lines over a view, drawn by numpy as rows of pixels."""

import numpy as np
from numpy.typing import NDArray

from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.topology import concatenated_ranges
from treeviewer.render.camera import Size

_MOST_DOTS = 300_000  # past this, lines are drawn dotted


def line_dots(starts: Floats, ends: Floats, size: Size) -> tuple[Ints, Ints]:
    """The pixels along lines between (m, 2) places in a view, for `coverage`, and the line of each."""
    moves = ends - starts
    safe = np.where(np.abs(moves) < 1e-9, 1e-9, moves)
    low, high = -starts / safe, (size - starts) / safe
    first = np.maximum(np.maximum(*np.minimum(low, high).T), 0)
    last = np.minimum(np.minimum(*np.maximum(low, high).T), 1)
    lengths = np.hypot(*moves.T) * (last - first).clip(0)
    counts = (lengths * min(1.5, _MOST_DOTS / max(lengths.sum(), 1))).astype(np.int64) + (first <= last)
    lines = np.repeat(np.arange(len(counts)), counts)
    shares = (
        first[lines]
        + (concatenated_ranges(np.zeros_like(counts), counts) + 0.5) * ((last - first) / counts.clip(1))[lines]
    )
    columns, rows = (
        (starts[:, axis][lines] + shares * moves[:, axis][lines]).astype(np.int64).clip(0, size[axis] - 1) + 1
        for axis in range(2)
    )
    return rows * (size[0] + 2) + columns, lines


def coverage(dots: Ints, size: Size, *, strong: bool = True, thin: bool = False) -> NDArray[np.uint8]:
    """(rows, columns) How much of each pixel the dots cover, from 0 to 255."""
    hits = np.zeros((size[1] + 2, size[0] + 2), np.uint8)
    hits.ravel()[dots] = 1
    hits = hits[:-2] + 2 * hits[1:-1] + hits[2:]
    hits = hits[:, :-2] + 2 * hits[:, 1:-1] + hits[:, 2:]
    most, step = (8, 24) if not strong else (6, 42) if thin else (3, 85)
    return np.minimum(hits, np.full(size[0], most, np.uint8)) * np.uint8(step)
