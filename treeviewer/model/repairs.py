"""The record of one change to a tree."""

from typing import Self

import numpy as np

from treeviewer.model.arrays import Floats, in_space, placed


class Repair(str):
    """A sentence that also knows where its change was made, so that a view can show it."""

    places: Floats
    """(k, 3) Where something was joined, cut or chosen."""
    lines: Floats
    """(m, 2, 3) Segments that were taken out or put in."""
    settings: object
    """What would make the change again, as a segmentation's `GreySettings`. A repair made from another keeps them."""

    def __new__(
        cls, sentence: str, places: Floats | None = None, lines: Floats | None = None, settings: object = None
    ) -> Self:
        repair = super().__new__(cls, sentence)
        repair.settings = settings or getattr(sentence, "settings", None)
        repair.places = np.empty((0, 3)) if places is None else in_space(np.array(places, float, ndmin=2))
        repair.lines = np.empty((0, 2, 3)) if lines is None else in_space(np.array(lines, float))
        return repair

    @classmethod
    def of(cls, sentence: str) -> "Repair":
        """The repair itself; for a plain sentence, one with no place."""
        return sentence if isinstance(sentence, Repair) else cls(sentence)

    def moved(self, motion: Floats) -> "Repair":
        return Repair(self, placed(self.places, motion), placed(self.lines, motion))
