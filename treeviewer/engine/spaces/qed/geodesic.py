"""The QED geodesic between two trees."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from treeviewer.engine.spaces.qed.between import tree_between
from treeviewer.engine.spaces.qed.morph import Morph
from treeviewer.engine.spaces.qed.route import Holding, Route
from treeviewer.engine.spaces.qed.shape import branch_attributes
from treeviewer.model.arrays import Column, Floats, Ints
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.tree import Tree


@dataclass(frozen=True, eq=False)
class Geodesic:
    a: Tree
    b: Tree
    path: Route
    ordered: bool
    radius: bool = False
    """Whether calibre counts in the length."""
    measured_by: str = field(default="qed", kw_only=True)
    """The name of the metric in which it is a shortest path."""

    def __repr__(self) -> str:
        certainty = f"exact={self.exact}" + ", coarse=True" * self.coarse
        return f"<Geodesic from {self.a.name!r} to {self.b.name!r}: length {self.length:.6g}, {certainty}>"

    @property
    def length(self) -> float:
        """In the trees' unit."""
        return self.path.length

    @property
    def exact(self) -> bool:
        """Whether no shorter path exists; if it is `held`, none that keeps to the names.

        If not, this is still a real path, and its length an upper bound.
        """
        return self.path.exact

    @property
    def coarse(self) -> bool:
        """Whether the trees were too large for one search, and were matched coarse to fine."""
        return self.path.coarse

    @property
    def held(self) -> Holding | None:
        """How it keeps to names, if it was asked to."""
        return self.path.held

    @cached_property
    def matches(self) -> Ints:
        """(k, 2) Rows of (branch of A, branch of B) that turn into each other, in A's order."""
        return self.path.matches[np.argsort(self.path.matches[:, 0])]

    @property
    def partners(self) -> Ints:
        """For each branch of A, the branch of B that it turns into, or -1."""
        partners = np.full(len(self.a), -1)
        partners[self.path.matches[:, 0]] = self.path.matches[:, 1]
        return partners

    @property
    def transitions(self) -> Floats:
        """The times, ascending, at which forks rearrange through a collapse."""
        return np.unique(self.path.deaths[self.path.deaths < 1])

    @cached_property
    def morph(self) -> Morph:
        return Morph(self.a, self.b, self.path, self.ordered)

    def at(self, t: float) -> Tree:
        """The tree at share `t` of the way: A itself at 0, and B itself at 1."""
        if not 0 <= t <= 1:
            raise ValueError(f"t must lie between 0 and 1, not {t}.")
        return self.a if t == 0 else self.b if t == 1 else tree_between(self.morph, t, self.radius)


@dataclass(frozen=True)
class Qed:
    radius: bool
    """Whether calibre counts."""

    def attributes(self, tree: Tree) -> Floats:
        """(n, k) Each branch as a vector. Matched branches move in straight lines, and a collapsed one is zero."""
        return branch_attributes(tree, self.radius)

    def geodesic(
        self, a: Tree, b: Tree, *, thorough: bool = False, ordered: bool = False, progress: Progress = unwatched
    ) -> Geodesic:
        from treeviewer.engine.spaces.qed.matching import shortest_path  # loads numba

        path = shortest_path(a, b, thorough=thorough, ordered=ordered, radius=self.radius, progress=progress)
        return Geodesic(a, b, path, ordered, self.radius)

    def held_geodesic(
        self, a: Tree, b: Tree, names: tuple[Column, Column], *, thorough: bool, ordered: bool, progress: Progress
    ) -> Geodesic:
        from treeviewer.engine.spaces.qed.held import held_path  # loads numba

        path = held_path(a, b, names, thorough=thorough, ordered=ordered, radius=self.radius, progress=progress)
        return Geodesic(a, b, path, ordered, self.radius)

    def distance(
        self, a: Tree, b: Tree, *, thorough: bool = False, ordered: bool = False, progress: Progress = unwatched
    ) -> float:
        return self.geodesic(a, b, thorough=thorough, ordered=ordered, progress=progress).length


PLAIN, WITH_RADIUS = Qed(radius=False), Qed(radius=True)
