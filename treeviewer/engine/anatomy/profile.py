"""A tree's calibre at short, even steps along its centreline."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from treeviewer.model.arrays import Flags, Floats, Ints, in_space, unit_vectors
from treeviewer.model.curves import stations
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.frame import layout_refusal
from treeviewer.model.radii import has_radii
from treeviewer.model.sources import Mask, Picture
from treeviewer.model.topology import child_counts, concatenated_ranges, offsets_of, owners_of, sum_above
from treeviewer.model.tree import Tree
from treeviewer.model.units import MILLIMETRES

MOST_SAMPLES = 200_000
_LEAST_JUMPS = 20
_SCANNER_BLUR_MM = 1.0


@dataclass(frozen=True, eq=False)
class Centreline:
    """Each sample stands for the short piece of a branch that it is the middle of. They follow the branches' order."""

    tree: Tree
    offsets: Ints
    """(n + 1,) Where each branch's samples start. Each has one or more."""
    points: Floats
    """(s, 3)"""
    tangents: Floats
    diameters: Floats
    """(s,) 0 where the tree gives none."""

    @cached_property
    def branches(self) -> Ints:
        return owners_of(self.offsets)

    @cached_property
    def lengths(self) -> Floats:
        return (self.tree.lengths / np.diff(self.offsets))[self.branches]

    @cached_property
    def along(self) -> Floats:
        """From the start of the sample's branch."""
        return (np.arange(len(self.points)) - self.offsets[self.branches] + 0.5) * self.lengths

    @cached_property
    def depths(self) -> Floats:
        """From the root, along the tree."""
        return (sum_above(self.tree.parents, self.tree.lengths) - self.tree.lengths)[self.branches] + self.along

    @cached_property
    def parents(self) -> Ints:
        """The sample before each; -1 at the root."""
        parents = np.arange(len(self.points)) - 1
        parents[self.offsets[:-1]] = self.offsets[self.tree.parents + 1] - 1
        return parents

    @cached_property
    def in_tube(self) -> Flags:
        """It has a diameter, and lies a diameter or more from the root and from a tip, where a tube is cut or fades."""
        widths = self.medians(self.diameters, self.diameters > 0)[self.branches]
        fades = self.tree.is_tip[self.branches] & (self.tree.lengths[self.branches] - self.along < widths)
        return (self.diameters > 0) & ~fades & (self.depths > widths)

    @cached_property
    def in_forks(self) -> Floats:
        """(n, 2) How much of each branch lies within the fork at its start, and within that at its end."""
        radii = np.where(child_counts(self.tree.parents) > 1, self.diameters[self.offsets[1:] - 1] / 2, 0)
        return np.column_stack([np.append(radii, 0)[self.tree.parents], radii])

    @property
    def buried(self) -> Flags:
        """(n,) The branch has no wall of its own between its forks, so its diameter is rough."""
        return self.in_forks.sum(axis=1) > self.tree.lengths

    @cached_property
    def clear(self) -> Flags:
        """It is `in_tube`, and outside the forks. Of a buried trunk, the middle counts."""
        lengths = self.tree.lengths[self.branches]
        room = np.where(self.tree.is_tip[self.branches], lengths, 0.99 * (lengths - self.lengths) / 2)
        before, after = np.minimum(self.in_forks[self.branches].T, room)
        return self.in_tube & (self.along >= before) & (lengths - self.along >= after)

    def sums(self, values: Floats | Flags) -> Floats:
        """(n,) Of a value at each sample, times the sample's length."""
        return np.add.reduceat(values * self.lengths, self.offsets[:-1])

    def medians(self, values: Floats, counted: Flags) -> Floats:
        """(n,) Over each branch's counted samples; 0 if it has none."""
        ordered = values[np.lexsort((values, ~counted, self.branches))]
        counts, starts = np.add.reduceat(counted.astype(np.int64), self.offsets[:-1]), self.offsets[:-1]
        return np.where(
            counts > 0, (ordered[starts + (counts - 1).clip(0) // 2] + ordered[starts + counts // 2]) / 2, 0
        )

    def running_sums(self, values: Floats, reach: Floats) -> Floats:
        """(s,) The sum of a value over the samples of the same branch within `reach` of each."""
        first, stop = self._within(reach)
        sums = np.append(0, np.cumsum(values))
        return sums[stop] - sums[first]

    def running_least(self, values: Floats, reach: Floats) -> Floats:
        """(s,) The least value among the same samples."""
        return np.minimum.reduceat(np.append(values, np.inf), np.column_stack(self._within(reach)).ravel())[::2]

    def _within(self, reach: Floats) -> tuple[Ints, Ints]:
        here = np.arange(len(reach))
        steps = np.minimum(reach / np.maximum(self.lengths, 1e-300), len(here)).round().astype(np.int64)
        starts, stops = self.offsets[self.branches], self.offsets[self.branches + 1]
        return np.maximum(here - steps, starts), np.minimum(here + steps + 1, stops)


def centreline(tree: Tree, step: float) -> Centreline:
    """Samples at most `step` apart, or farther if that would make over `MOST_SAMPLES`."""
    check_shape(tree)
    counts = np.ceil(tree.lengths / max(step, tree.lengths.sum() / MOST_SAMPLES)).astype(np.int64).clip(1)
    branches, places = np.repeat(np.arange(len(tree)), counts), concatenated_ranges(np.zeros_like(counts), counts)
    starts, middles, ends = (stations(tree, branches, (places + share) / counts[branches]) for share in (0, 0.5, 1))
    points = in_space(tree.points)
    radii = np.zeros(len(points)) if tree.radii is None else tree.radii
    measured = middles.sample(radii > 0) > 0.999  # a radius of 0 is a missing one
    diameters = 2 * middles.sample(radii) * measured
    tangents = unit_vectors(ends.sample(points) - starts.sample(points))
    return Centreline(tree, offsets_of(counts), middles.sample(points), tangents, diameters)


def check_shape(tree: Tree) -> None:
    if tree.frame.laid_out or not tree.dimension:
        raise TreeviewerError(layout_refusal(tree.name, tree.frame))
    if not tree.lengths.any():
        raise TreeviewerError(f"{tree.name} has no length, so there is nothing to measure along.")


def resolution(tree: Tree) -> float:
    """The size of the voxels that the tree was traced from or, where it does not say, what its radii suggest."""
    check_shape(tree)
    if tree.radii is None or not has_radii(tree):
        raise TreeviewerError(f"{tree.name} has no radii, so its calibre is not known. Open its mask or surface.")
    if isinstance(tree.source, Mask | Picture):
        flat = isinstance(tree.source, Picture) or tree.source.is_flat
        return float(tree.source.spacing[: 2 if flat else 3].mean())
    radii = tree.radii[tree.radii > 0]
    guess = float(min(np.percentile(radii, 5), radii.max() / 10))
    # Diameters that were counted in whole voxels stay level, or jump by one.
    jumps = np.abs(np.diff(2 * tree.radii))[np.diff(tree.point_branches) == 0]
    jumped = jumps > guess / 1000
    in_voxels = _LEAST_JUMPS <= jumped.sum() < 0.8 * len(jumps)
    return max(guess, float(np.median(jumps[jumped]))) if in_voxels else guess


def blur(voxel: float, unit: str) -> float:
    """What a diameter is uncertain by. In chest CT the scanner sets that, more than the size of the voxels does."""
    return float(
        np.clip(_SCANNER_BLUR_MM / MILLIMETRES[unit] if unit in MILLIMETRES else np.inf, 0.7 * voxel, 2 * voxel)
    )
