"""The weighted trees whose centre is sought, and the space that they lie in."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from math import fsum
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from treeviewer.engine.spaces.compare import check_comparable, check_geodesic, geodesic
from treeviewer.engine.spaces.metrics import metric_named, space
from treeviewer.engine.spaces.qed.between import frame_between
from treeviewer.engine.spaces.qed.geodesic import PLAIN, Geodesic
from treeviewer.engine.spaces.suiting import metric_for
from treeviewer.engine.statistics.centres.centre import Centre
from treeviewer.engine.statistics.fingerprints import identity
from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.frame import Frame
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.tree import Tree
from treeviewer.runtime.spreading import spread

Paths = Sequence[Geodesic]
"""From one tree to each tree of a sample."""


@dataclass(frozen=True, eq=False)
class Sample:
    trees: list[Tree]
    weights: Floats
    """They sum to 1."""
    metric: str
    thorough: bool
    ordered: bool

    @classmethod
    def of(
        cls, trees: Iterable[Tree], weights: ArrayLike | None, metric: str | None, thorough: bool, ordered: bool
    ) -> Self:
        trees = list(trees)
        if not trees:
            raise TreeviewerError("There are no trees to find the centre of.")
        check_comparable(trees, metric=(metric := metric_for(trees, metric)))
        try:
            shares = np.ones(len(trees)) if weights is None else np.asarray(weights, float)
        except (TypeError, ValueError):
            raise TreeviewerError("The weights must be a list of numbers.") from None
        if shares.shape != (len(trees),) or not np.isfinite(shares).all() or shares.min() < 0 or not shares.any():
            raise TreeviewerError("There must be one weight for each tree, none negative and not all zero.")
        shares = np.ldexp(shares, -np.frexp(shares.max())[1])  # exact, and their sum cannot overflow
        return cls(trees, shares / fsum(shares), metric, thorough, ordered)

    @property
    def matches_branches(self) -> bool:
        return hasattr(space(self.metric), "attributes")

    @property
    def matches_runs(self) -> bool:
        return metric_named(self.metric).matches_runs

    @property
    def has_partners(self) -> bool:
        return self.matches_branches or self.matches_runs or self.matches_leaves

    @property
    def matches_leaves(self) -> bool:
        """Branches match if the same leaves lie below them, and so there is no matching to search for."""
        return hasattr(space(self.metric), "edge_weights")

    @property
    def most_branches(self) -> int:
        """That a centre may have. The true mean has a trace of every branch of every tree."""
        return max(2 * max(map(len, self.trees)), 40)

    def vectors(self, tree: Tree) -> Floats:
        """(branches, k) What the metric sees of each branch; in a space that matches runs, what QED sees."""
        own: Any = PLAIN if self.matches_runs else space(self.metric)
        return np.asarray(own.edge_weights(tree) if self.matches_leaves else own.attributes(tree))

    @cached_property
    def own_vectors(self) -> list[Floats]:
        return [self.vectors(tree) for tree in self.trees]

    @cached_property
    def frame(self) -> Frame:
        """What the frames of all the trees agree on."""
        frame = reduce(frame_between, (tree.frame for tree in self.trees))
        return replace(frame, scale=1.0, mirrored=all(tree.frame.mirrored for tree in self.trees))

    def distinct(self) -> Self:
        """Each tree that has any weight once, and three or more in an order that depends on their shapes alone."""
        places = defaultdict(list)
        for place in np.flatnonzero(self.weights):
            tree = self.trees[place]
            size = (0, 0.0) if self.matches_leaves else (len(tree), fsum(tree.lengths))
            places[*size, identity(tree, self.metric)].append(place)
        equals = [places[key] for key in (sorted(places) if len(places) > 2 else places)]
        weights = np.array([fsum(self.weights[own]) for own in equals])
        return replace(self, trees=[self.trees[own[0]] for own in equals], weights=weights)

    def path(self, a: Tree, b: Tree, progress: Progress = unwatched) -> Geodesic:
        return self._between(a, b, progress=progress)

    def paths(self, tree: Tree, progress: Progress, known: Paths = ()) -> list[Geodesic]:
        """Those that are `known` start at this tree, and are not sought again."""
        found = {path.b: path for path in known}
        missing = [other for other in self.trees if other not in found]
        spread(self._between, ((other, (tree, other)) for other in missing), len(missing), found.__setitem__, progress)
        return [found[other] for other in self.trees]

    def variance(self, paths: Paths) -> float:
        return float(self.weights @ lengths_of(paths) ** 2)

    def centre(self, paths: Paths, converged: bool) -> Centre:
        partners = partners_along(paths) if self.has_partners else None
        return Centre(paths[0].a, lengths_of(paths), self.weights, partners, converged, all(own.exact for own in paths))

    @property
    def _between(self) -> Callable[..., Geodesic]:
        """It holds none of the trees, since it goes to a cluster with every batch."""
        return partial(_path, metric=self.metric, thorough=self.thorough, ordered=self.ordered)


def _path(a: Tree, b: Tree, *, metric: str, thorough: bool, ordered: bool, progress: Progress) -> Geodesic:
    check_geodesic(metric, "centre but the medoid", [a, b])
    return geodesic(a, b, metric=metric, thorough=thorough, ordered=ordered, progress=progress)


def lengths_of(paths: Paths) -> Floats:
    return np.array([path.length for path in paths])


def partners_along(paths: Paths) -> Ints:
    return np.array([path.partners for path in paths])


def stage(progress: Progress, done: int, total: int) -> Progress:
    """For one of several equal stages of the work."""
    return lambda own, of: progress(100 * done + 100 * own // max(of, 1), 100 * max(total, done + 1))
