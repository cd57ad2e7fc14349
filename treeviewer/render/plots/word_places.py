"""Keeping the words within a plot off each other, on the screen and on paper."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from treeviewer.render.plots.description import Texts

NUDGES = (0, 1.15, -1.15)
"""Where a word may go, as so many times its size further down."""
_HANGING = tuple(1.15 * line for line in range(5))
_GAP = 0.15  # as a share of a word's size
INKED = 0.84  # the share of a line's size that letters fill


class Spot(NamedTuple):
    left: float
    middle: float


def shifts_of(mark: Texts) -> Sequence[float]:
    """None at all for words with a room of their own, which are written come what may."""
    if mark.room is not None:
        return ()
    # One that is set against something, as support is against its branch, would be misread a line away.
    return _HANGING if mark.hanging else NUDGES if mark.anchor == 0.5 else (0,)


class WordPlaces:
    """What is written in a box so far. Places are from its lower left corner."""

    def __init__(self, width: float, height: float) -> None:
        self._width, self._height, self._taken = width, height, np.empty((0, 4))

    def take(self, left: float, middle: float, width: float, size: float, shifts: Sequence[float]) -> Spot | None:
        """The place at the first of the shifts that is free, moved into the box."""
        half, gap = INKED * size / 2, _GAP * size
        left = max(min(left, self._width - width), 0)
        if shifts:
            heights = (min(max(middle - shift * size, half), self._height - half) for shift in shifts)
            x0, _, x1, _ = self._taken.T
            _, y0, _, y1 = self._taken[(x0 < left + width + gap) & (left - gap < x1)].T
            free = next((own for own in heights if not ((y0 < own + half) & (own - half < y1)).any()), None)
            if free is None:
                return None
            middle = free
        self._taken = np.vstack([self._taken, (left - gap, middle - half, left + width + gap, middle + half)])
        return Spot(left, middle)
