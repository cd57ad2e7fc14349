"""The tree: immutable flat arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from dataclasses import fields as fields_of
from functools import cached_property
from types import MappingProxyType
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from treeviewer.model.arrays import Column, Flags, Floats, Ints
from treeviewer.model.errors import InvalidTreeError
from treeviewer.model.frame import Frame
from treeviewer.model.sources import Source
from treeviewer.model.topology import below_forks, child_counts, offsets_of, owners_of, sum_above

_LARGEST = 1e60  # volumes and their moments stay finite


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """A rooted tree of n curved branches with p points in all.

    Branch i is the polyline `points[offsets[i]:offsets[i + 1]]`, which has two points or more and starts
    where its parent ends. Parents come before their children, and siblings are in index order. A branch
    may have any number of children, one included, and several branches may leave the root.
    """

    parents: Ints
    """(n,) The branch above each branch; -1 at the root."""
    offsets: Ints
    """(n + 1,)"""
    points: Floats
    """(p, 2) or (p, 3); (p, 0) for a tree without geometry."""
    radii: Floats | None = None
    """(p,)"""
    attributes: Mapping[str, Column] = field(default_factory=dict)
    """Numbers or text, (n,) each."""
    point_attributes: Mapping[str, Column] = field(default_factory=dict)
    """Numbers, (p,) or (p, components) each."""
    name: str = "tree"
    frame: Frame = field(default_factory=Frame)
    repairs: tuple[str, ...] = ()
    """What reading and preparing changed or had to decide, a sentence each. A `Repair` also says where."""
    synthetic: bool = False
    interpolated: bool = False
    """The tree is a frame of a morph, not an observation."""
    derived: bool = False
    """The tree sums up others, as a mean does. It is no observation either."""
    source: Source | None = None
    """The mask, surface or picture that the tree was traced from."""

    def __post_init__(self) -> None:
        owned = {
            "parents": _frozen(self.parents, np.int64),
            "offsets": _frozen(self.offsets, np.int64),
            "points": _frozen(self.points, np.float64),
            "radii": None if self.radii is None else _frozen(self.radii, np.float64),
            "attributes": _frozen_columns(self.attributes),
            "point_attributes": _frozen_columns(self.point_attributes),
        }
        for name, value in owned.items():
            object.__setattr__(self, name, value)
        self._check_layout()
        self._check_values()

    @classmethod
    def from_curves(
        cls, parents: ArrayLike, curves: Sequence[ArrayLike], radii: Sequence[ArrayLike] | None = None, **fields: Any
    ) -> Self:
        """Build a tree from one polyline, and optionally one array of radii, for each branch."""
        polylines = [np.asarray(curve, float) for curve in curves]
        if len({polyline.shape[1:] for polyline in polylines}) != 1 or polylines[0].ndim != 2:
            raise InvalidTreeError("There must be curves, each an array of points of the same dimension.")
        offsets = offsets_of(np.array([len(polyline) for polyline in polylines]))
        point_radii = None if radii is None else np.concatenate([np.asarray(run, float) for run in radii])
        return cls(np.asarray(parents), offsets, np.concatenate(polylines), point_radii, **fields)

    @classmethod
    def from_vectors(cls, parents: ArrayLike, vectors: ArrayLike, **fields: Any) -> Self:
        """Build a tree of straight branches, rooted at the origin, from each branch's start-to-end vector."""
        above, steps = np.asarray(parents, np.int64), np.asarray(vectors, float)
        check_parents(above)
        if steps.ndim != 2 or len(steps) != len(above):
            raise InvalidTreeError("There must be one vector for each branch.")
        ends = sum_above(above, steps)
        starts = np.where(above[:, None] < 0, 0.0, ends[above])
        points = np.stack([starts, ends], axis=1).reshape(2 * len(above), steps.shape[1])
        return cls(above, 2 * np.arange(len(above) + 1), points, **fields)

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        """Copies and pickles go through the constructor, so that they are immutable too."""
        values = (getattr(self, member.name) for member in fields_of(self))
        return type(self), tuple(dict(value) if isinstance(value, Mapping) else value for value in values)

    def __len__(self) -> int:
        return len(self.parents)

    def __repr__(self) -> str:
        return f"<Tree {self.name!r}: {len(self)} branches in {self.dimension}D>"

    def curve(self, branch: int) -> Floats:
        return self.points[self.offsets[branch] : self.offsets[branch + 1]]

    @property
    def dimension(self) -> int:
        return self.points.shape[1]

    @property
    def is_flat(self) -> bool:
        """It is 2D, or all its points have one z."""
        return bool((self.points[:, 2:] == self.points[0, 2:]).all())

    @property
    def root(self) -> Floats:
        return self.points[0]

    @property
    def starts(self) -> Floats:
        return self.points[self.offsets[:-1]]

    @property
    def ends(self) -> Floats:
        return self.points[self.offsets[1:] - 1]

    @property
    def is_tip(self) -> Flags:
        return child_counts(self.parents) == 0

    @cached_property
    def point_branches(self) -> Ints:
        """(p,) The branch that each point belongs to."""
        return _frozen(owners_of(self.offsets))

    @cached_property
    def steps(self) -> Floats:
        """(p,) Each point's distance from the point before it on its branch; 0 for the first."""
        moves = self.points[1:] - self.points[:-1]
        steps = np.append(0.0, np.sqrt(np.einsum("ij,ij->i", moves, moves)))
        steps[self.offsets[:-1]] = 0
        return _frozen(steps)

    @cached_property
    def lengths(self) -> Floats:
        """(n,) Arc lengths."""
        return _frozen(np.add.reduceat(self.steps, self.offsets[:-1]))

    @cached_property
    def generations(self) -> Ints:
        """(n,) 0 at the root, plus one at each fork. A vertex with one child adds none."""
        return _frozen(sum_above(self.parents, below_forks(self.parents).astype(np.int64)))

    def branch_means(self, point_values: Column) -> Floats:
        """(n,) The mean of a value given at each point, over the points of each branch."""
        return np.add.reduceat(point_values.astype(float), self.offsets[:-1]) / np.diff(self.offsets)

    def _check_layout(self) -> None:
        check_parents(self.parents)
        if self.points.ndim != 2 or self.dimension not in (0, 2, 3):
            raise InvalidTreeError("Points must have two or three coordinates.")
        offsets, point_count = self.offsets, len(self.points)
        if offsets.shape != (len(self) + 1,) or offsets[0] != 0 or offsets[-1] != point_count:
            raise InvalidTreeError("Offsets must run from 0 to the number of points, one step a branch.")
        if np.diff(offsets).min() < 2:
            raise InvalidTreeError("Every branch needs at least two points.")
        if self.radii is not None and self.radii.shape != (point_count,):
            raise InvalidTreeError("There must be one radius for each point.")
        for name, values in self.attributes.items():
            if values.shape != (len(self),):
                raise InvalidTreeError(f"The attribute {name!r} must have one value for each branch.")
        for name, values in self.point_attributes.items():
            if values.shape[:1] != (point_count,) or values.ndim > 2:
                raise InvalidTreeError(f"The attribute {name!r} must have one value or vector for each point.")

    def _check_values(self) -> None:
        if not (largest := np.abs(self.points).max(initial=0)) < _LARGEST:
            raise InvalidTreeError(f"Coordinates must be finite numbers, under {_LARGEST:g}.")
        if self.radii is not None and not ((self.radii >= 0) & (self.radii < _LARGEST)).all():
            raise InvalidTreeError(f"Radii must be finite and not negative, and under {_LARGEST:g}.")
        joints = np.where(self.parents[:, None] < 0, self.root, self.ends[self.parents])
        rounding = 1e-9 * largest
        loose = np.flatnonzero((np.abs(self.starts - joints) > rounding).any(axis=1))
        if len(loose):
            raise InvalidTreeError(f"Branch {loose[0]} does not start where its parent ends.")


def check_parents(parents: Ints) -> None:
    if parents.ndim != 1 or len(parents) == 0:
        raise InvalidTreeError("A tree needs at least one branch.")
    if ((parents < -1) | (parents >= np.arange(len(parents)))).any():
        raise InvalidTreeError("Each branch's parent must be -1 or an earlier branch.")


def _frozen(values: ArrayLike, dtype: DTypeLike | None = None) -> Column:
    """An array over `bytes` can never be written to, so trees share it; any other is copied."""
    array = np.asarray(values, dtype)
    if array.dtype.hasobject:
        array = array.copy()
        array.flags.writeable = False
        return array
    if isinstance(array.base, bytes) and array.flags.c_contiguous and array.flags.aligned and not array.flags.writeable:
        return array
    return np.ndarray(array.shape, array.dtype, array.tobytes())


def _frozen_columns(columns: Mapping[str, Column]) -> Mapping[str, Column]:
    return MappingProxyType({name: _frozen(values) for name, values in columns.items()})
