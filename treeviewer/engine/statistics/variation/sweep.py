"""A stretch of a deformation in the form of a geodesic, so that whatever plays or films a morph can show it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from treeviewer.engine.spaces.qed.geodesic import Geodesic
from treeviewer.engine.spaces.qed.morph import Morph
from treeviewer.engine.spaces.qed.route import Route
from treeviewer.engine.statistics.centres.sample import Sample
from treeviewer.engine.statistics.variation.deformation import Deformation, Pose
from treeviewer.engine.statistics.variation.tangents import ROUNDING
from treeviewer.model.arrays import Floats, Ints, in_space
from treeviewer.model.curves import Stations
from treeviewer.model.topology import concatenated_ranges
from treeviewer.model.tree import Tree

_SAMPLES = 6000


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Sweep(Geodesic):
    """It passes through the mean, which the shortest path between its ends need not. Its length is that path's."""

    deformation: Deformation
    span: tuple[float, float]
    name_at: Callable[[float], str]
    strands: tuple[Ints, Ints]
    """The deformation's strand for each branch of either end."""
    changes: tuple[str, ...]
    """The attributes of the ends that say how much each branch changes from one to the other."""

    @classmethod
    def of(
        cls, deformation: Deformation, span: tuple[float, float], name_at: Callable[[float], str], sample: Sample
    ) -> Self:
        ends = [deformation.living(deformation.pose(end), name_at(end)) for end in span]
        changes = _changes(deformation, span)
        a, b = (
            replace(tree, attributes={**tree.attributes, **{key: values[own] for key, values in changes.items()}})
            for tree, own in ends
        )
        strands = ends[0][1], ends[1][1]
        matches = np.stack(np.intersect1d(*strands, return_indices=True)[1:], axis=1)
        shortest = sample.path(a, b)
        route = Route(
            shortest.length, shortest.exact, matches, np.ones(len(a)), np.zeros(len(b)), coarse=shortest.coarse
        )
        return cls(
            a,
            b,
            route,
            sample.ordered,
            shortest.radius,
            deformation=deformation,
            span=span,
            name_at=name_at,
            strands=strands,
            changes=tuple(changes),
        )

    @property
    def transitions(self) -> Floats:
        births = np.sort([graft.side * graft.birth for graft in self.deformation.grafts])
        times = (births - self.span[0]) / (self.span[1] - self.span[0])
        # Grafts of one transition are each timed by their own rivals, which agree only to rounding.
        return times[(times > 0) & (times < 1) & (np.diff(times, prepend=-np.inf) > ROUNDING)]

    @cached_property
    def morph(self) -> Morph:
        return _SweptMorph(self)

    @property
    def time_of_mean(self) -> float:
        return -self.span[0] / (self.span[1] - self.span[0])

    def position(self, t: float) -> float:
        return (1 - t) * self.span[0] + t * self.span[1]

    def at(self, t: float) -> Tree:
        if not 0 < t < 1:
            return super().at(t)
        return self.deformation.at(self.position(t), self.name_at(self.position(t)))


class _SweptMorph(Morph):
    """The strands and samples of a morph between the ends, in the deformation's poses."""

    def __init__(self, sweep: Sweep) -> None:
        super().__init__(sweep.a, sweep.b, sweep.path, sweep.ordered)
        self._sweep = sweep
        offsets = sweep.deformation.offsets
        numbers = [concatenated_ranges(offsets[own], np.diff(offsets)[own]).astype(float) for own in sweep.strands]
        places = self.carried(*numbers)[0]
        self._strands = self.of_strands(*sweep.strands)[self.sample_strands]
        before = places.astype(np.int64).clip(offsets[self._strands], offsets[self._strands + 1] - 2)
        self._stations = Stations(before, places - before)
        self._last: tuple[float, Pose] | None = None

    def points(self, t: float) -> Floats:
        return in_space(self._stations.sample(self._pose(t).points))

    def radii(self, carried: tuple[Floats, Floats], t: float) -> Floats:
        pose = self._pose(t)
        if pose.radii is not None and pose.radii.any():
            return self._stations.sample(pose.radii)
        return np.sqrt(pose.presence).take(self._strands) * ((1 - t) * carried[0] + t * carried[1])

    def _pose(self, t: float) -> Pose:
        if (last := self._last) is None or last[0] != t:
            last = self._last = t, self._sweep.deformation.pose(self._sweep.position(t))
        return last[1]

    def _samples(self) -> tuple[Ints, Floats]:
        """A mean has many points even on its shortest twigs. Drawing them all would turn tubes to lines in motion."""
        strands, shares = super()._samples()
        if len(strands) <= _SAMPLES:
            return strands, shares
        of_a, of_b = (np.append(end.tree.lengths, 0) for end in (self.a, self.b))
        lengths = np.maximum(of_a[self.branches_a], of_b[self.branches_b])
        spare = max(_SAMPLES - 2 * len(lengths), len(lengths))
        counts = np.minimum(2 + np.round(spare * lengths / lengths.sum()).astype(np.int64), np.bincount(strands))
        strands = np.repeat(np.arange(len(counts)), counts)
        return strands, concatenated_ranges(np.zeros_like(counts), counts) / (counts - 1)[strands]


def _changes(deformation: Deformation, span: tuple[float, float]) -> dict[str, Floats]:
    """For each strand."""
    mean, firsts, lasts = deformation.mean, deformation.offsets[:-1], deformation.offsets[1:] - 1
    start, end = (deformation.pose(position).points for position in span)
    moves, unit = end - start, mean.frame.unit
    moves[np.abs(moves) < ROUNDING * np.abs(moves).max()] = 0
    changes = {
        f"movement ({unit})": np.linalg.norm(moves[lasts], axis=1),
        f"own change ({unit})": np.linalg.norm(moves[lasts] - moves[firsts], axis=1),
    }
    if deformation.widenings.any() and mean.radii is not None:
        gains = 100 * (deformation.widths(span[1]) - deformation.widths(span[0]))
        changes["calibre change (%)"] = np.append(gains, np.full(len(deformation.grafts), np.nan))
    return changes
