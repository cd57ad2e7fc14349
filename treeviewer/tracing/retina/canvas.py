"""What a picture shows at a place in the tree's plane."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from treeviewer.model.arrays import Column, Flags, Floats, placed


@dataclass(frozen=True, eq=False)
class Canvas:
    labels: Column
    """(rows, columns) 0 for the background."""
    shared: Sequence[int]
    """The labels of crossings and of vessels of unknown kind."""
    placement: Floats
    """(4, 4) As in `Source`."""
    light: Floats | None = None
    """(rows, columns) The photograph that the labels were found in, if any."""

    @classmethod
    def upright(cls, labels: Column, shared: Sequence[int], light: Floats | None = None) -> Self:
        """With y pointing up, from the centre of the bottom left pixel."""
        placement = np.diag([1.0, -1, 1, 1])
        placement[1, 3] = len(labels) - 1
        return cls(labels, shared, placement, light)

    @property
    def mirror(self) -> Floats:
        """(4, 4) The motion that swaps left and right within the picture."""
        mirror = np.diag([-1.0, 1, 1, 1])
        mirror[0, 3] = self.labels.shape[1] - 1
        return mirror

    def mirrored(self) -> Self:
        return replace(self, placement=self.mirror @ self.placement)

    def labels_at(self, points: Floats) -> Column:
        columns, rows, _ = np.moveaxis(placed(points, np.linalg.inv(self.placement)).round().astype(int), -1, 0)
        return self.labels[rows.clip(0, len(self.labels) - 1), columns.clip(0, self.labels.shape[1] - 1)]

    def is_shared(self, points: Floats) -> Flags:
        return np.isin(self.labels_at(points), self.shared)
