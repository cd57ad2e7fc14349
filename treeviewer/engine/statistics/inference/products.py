"""The inner products of the rows of a design, known only from distances."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import diags_array, sparray

from treeviewer.engine.statistics.inference.design import Design
from treeviewer.engine.statistics.landmarks import Distances, Estimates
from treeviewer.model.arrays import Floats


@dataclass(frozen=True, eq=False)
class Products:
    """The symmetric matrix `rest + left @ right.T`, which is never summed. From landmarks, `rest` is sparse."""

    rest: Floats | sparray
    left: Floats
    right: Floats
    scale: float
    """About the greatest squared distance."""

    @classmethod
    def of(cls, distances: Distances, design: Design) -> Self:
        """About no particular origin, so the constant has yet to be taken out."""
        if not isinstance(distances, Estimates):
            squares, none = design.squared_distances(distances), np.empty((len(design), 0))
            return cls(squares / -2, none, none, float(squares.max()))
        points = design.averaged(distances.points)
        own = distances.squared_heights + ((distances.points - points[design.rows]) ** 2).sum(axis=1)
        rest = diags_array(design.averaged(own[:, None])[:, 0])
        return cls(rest, points, points, float(distances.to_landmarks.max() ** 2))

    def __matmul__(self, columns: Floats) -> Floats:
        return np.asarray(self.rest @ columns + self.left @ (self.right.T @ columns))

    def diagonal(self) -> Floats:
        return np.asarray(self.rest.diagonal() + np.einsum("rk,rk->r", self.left, self.right))

    def within(self, design: Design) -> Self:
        """Of the rows less each person's mean, if paired."""
        if not design.paired:
            return self
        less = design.less_persons
        return type(self)(less @ self.rest @ less, less @ self.left, less @ self.right, self.scale)

    def less(self, columns: Floats, solver: Floats) -> Self:
        """Of the rows x less their fit, `columns @ solver @ x`."""
        images = self @ solver.T
        shifts = columns @ (solver @ images) / 2 - images
        left, right = np.hstack([self.left, columns, shifts]), np.hstack([self.right, shifts, columns])
        return type(self)(self.rest, left, right, self.scale)
