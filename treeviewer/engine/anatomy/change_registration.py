"""Laying one scan of a tree on another: rigidly by their main forks, then smoothly by all forks and lines."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from treeviewer.engine.anatomy.change_forks import ForkMatcher, Forks, forks_of
from treeviewer.engine.anatomy.profile import Centreline, centreline, check_shape
from treeviewer.model.arrays import Flags, Floats, Ints, unit_vectors
from treeviewer.model.topology import nearest_marked, sum_below
from treeviewer.model.tree import Tree

# Lengths are in sizes: the root mean square distance of the centreline from its middle, 6 to 8 cm in an adult's airway.
_STEP = 0.02
_ARM = 0.6
_TURN = 0.08
"""The distance that counts as much as a turn by one radian."""
_NEAR = 0.03
_BEND = 0.7
"""The width of each bump of the deformation."""
_MAIN_FORKS, _MOST_FORKS, _FINALISTS, _BUMPS, _MOST_FITTED = 3, 100, 5, 120, 1500
_STRAINS = (0.45, 0.4, 0.35, 0.28, 0.2, 0.15)
"""How far the way from fork to fork may differ, as a share of its length, in each round."""
_FORK_WEIGHT, _MIRROR_COST = 3.0, 0.1
_STIFFNESS = 0.03
_ROUNDS = 8


@dataclass(frozen=True, eq=False)
class Warp:
    """A rigid motion or a mirroring, and then an affine map plus Gaussian bumps."""

    origin: Floats
    size: float
    motion: Floats
    """(4, 3) For rows (x, y, z, 1), in sizes from the origin."""
    centres: Floats
    weights: Floats

    def terms(self, points: Floats) -> Floats:
        own = (points - self.origin) / self.size
        bumps = np.exp(-cdist(own, self.centres, "sqeuclidean") / (2 * _BEND**2))
        return np.column_stack([own, np.ones(len(own)), bumps])

    def carry(self, points: Floats, tangents: Floats) -> tuple[Floats, Floats]:
        here, ahead = (self.place(self.terms(own)) for own in (points, points + _STEP * self.size * tangents))
        return here, unit_vectors(ahead - here)

    def place(self, terms: Floats) -> Floats:
        return terms[:, :4] @ self.motion + terms @ self.weights

    @property
    def mirrors(self) -> bool:
        return bool(np.linalg.det(self.motion[:3]) < 0)


class Course:
    """A centreline, searched by place and direction together, so that a tube is not taken for one that crosses it."""

    def __init__(self, points: Floats, tangents: Floats, size: float) -> None:
        self.points, self.tangents, self._size = points, tangents, size
        self._index = KDTree(np.hstack([points, _TURN * size * tangents]))

    def nearest(self, points: Floats, tangents: Floats) -> tuple[Floats, Ints]:
        """How unlike the most alike sample is, in sizes, and which it is."""
        gaps, found = self._index.query(np.hstack([points, _TURN * self._size * tangents]))
        return gaps / self._size, found


@dataclass(frozen=True, eq=False)
class Registration:
    warp: Warp
    forks: int
    """How many could be compared."""
    agreement: float
    """From 0 to 1: how well the ways from fork to fork agree after the warp."""
    rigid_gap: float
    """What three quarters of the centreline lie within after the rigid motion alone, in sizes."""


def size_of(tree: Tree) -> float:
    check_shape(tree)
    line = centreline(tree, tree.lengths.sum() / _MOST_FITTED)
    return float(np.sqrt(np.trace(np.cov(line.points.T, aweights=line.lengths, bias=True))))


def registered(moving: Tree, fixed: Tree) -> Registration:
    """It uses no header and no name. It fits best if `moving` is the tree that shows less."""
    size = size_of(moving)
    line, target = centreline(moving, _STEP * size), centreline(fixed, _STEP * size)
    course = Course(target.points, target.tangents, size)
    forks, matcher = forks_of(moving, _MOST_FORKS), ForkMatcher(forks_of(fixed, 2 * _MOST_FORKS))
    fitted = np.linspace(0, len(line.points) - 1, min(len(line.points), _MOST_FITTED)).astype(np.int64)
    points, tangents = line.points[fitted], line.tangents[fitted]

    starts = []
    for own, other in product(_landmarks(line, forks, size), _landmarks(target, matcher.forks, size)):
        inner = np.argsort(np.linalg.norm(points - own[0], axis=1), kind="stable")[: max(len(points) // 3, 60)]
        inner = inner[:: 1 + len(inner) // 60]
        starts += [_settled(motion, points[inner], tangents[inner], course) for motion in _motions(own, other)]
    starts.sort(key=lambda start: start[0])
    finalists = []
    for misfit, motion in starts[:_FINALISTS]:
        score, matches = matcher.match(forks.points @ motion[:3] + motion[3], forks.parents, _NEAR * size, _STRAINS[0])
        finalists.append((score - misfit - _MIRROR_COST * (np.linalg.det(motion[:3]) < 0), motion, matches))
    _, motion, matches = max(finalists, key=lambda finalist: finalist[0])

    origin = points.mean(axis=0)
    centres = _spread_out((points - origin) / size)
    motion = np.vstack([size * motion[:3], origin @ motion[:3] + motion[3]])
    warp = Warp(origin, size, motion, centres, np.zeros((4 + len(centres), 3)))
    fork_terms = warp.terms(forks.points)
    for strain in _STRAINS[1:]:
        warp = _bent(warp, fork_terms[matches >= 0], matcher.forks.points[matches[matches >= 0]])
        score, matches = matcher.match(warp.place(fork_terms), forks.parents, _NEAR * size, strain)
    warp = _drawn_in(
        warp, points, tangents, course, fork_terms[matches >= 0], matcher.forks.points[matches[matches >= 0]]
    )
    rigid_gaps = course.nearest(warp.terms(points)[:, :4] @ motion, tangents @ motion[:3] / size)[0]
    forks_in_both = min(len(matches), len(matcher.forks.points))
    return Registration(
        warp, forks_in_both, max(score, 0) / max(forks_in_both - 1, 1), float(np.quantile(rigid_gaps, 0.75))
    )


def _landmarks(line: Centreline, forks: Forks, size: float) -> list[Floats]:
    """(4, 3) Each main fork with the middles of its inlet and arms, or else four points of a lone tube."""
    tree, every = line.tree, np.arange(len(line.tree))
    marks = []
    for fork in np.argsort(-forks.weights, kind="stable")[:_MAIN_FORKS]:
        place, (first, second) = forks.points[fork], forks.arms[fork]
        near = np.abs(line.depths - line.depths[line.offsets[first]]) < _ARM * size
        arms = nearest_marked(tree.parents, np.isin(every, [first, second]))[line.branches]
        inlet = sum_below(tree.parents, every == tree.parents[first])[line.branches]
        marks.append(
            np.array([place, *(_middle(line, own & near, place) for own in (inlet, arms == first, arms == second))])
        )
    return marks or [line.points[np.linspace(0, len(line.points) - 1, 4).astype(np.int64)[[1, 0, 2, 3]]]]


def _middle(line: Centreline, part: Flags, otherwise: Floats) -> Floats:
    return line.points[part].mean(axis=0) if part.any() else otherwise


def _motions(own: Floats, other: Floats) -> Iterator[Floats]:
    """With the arms either way round, and mirrored or not, since a header may be wrong."""
    for arms, hand in product(([0, 1, 2, 3], [0, 1, 3, 2]), (1, -1)):
        turn = _turn(unit_vectors(own - own[0]), unit_vectors(other[arms] - other[0]), hand)
        yield np.vstack([turn, other[0] - own[0] @ turn])


def _turn(own: Floats, other: Floats, hand: float) -> Floats:
    left, _, right = np.linalg.svd(own.T @ other)
    left[:, 2] *= hand * np.sign(np.linalg.det(left @ right))
    return left @ right


def _settled(motion: Floats, points: Floats, tangents: Floats, course: Course) -> tuple[float, Floats]:
    """Iterated closest points, rigidly."""
    for _ in range(2):
        gaps, found = course.nearest(points @ motion[:3] + motion[3], tangents @ motion[:3])
        trust = _trust(gaps, 3 * _NEAR)
        own, other = (np.average(part, 0, trust) for part in (points, course.points[found]))
        turn = _turn(trust[:, None] * (points - own), course.points[found] - other, np.sign(np.linalg.det(motion[:3])))
        motion = np.vstack([turn, other - own @ turn])
    return 1 - float(trust.mean()), motion


def _bent(warp: Warp, terms: Floats, goals: Floats) -> Warp:
    """Through matched forks, stiffly at first so that false matches stand out."""
    trust = np.full(len(terms), _FORK_WEIGHT)
    for stiffness in (30, 10, 3, 1):
        warp = _fitted(warp, terms, goals, trust, stiffness)
        trust = _FORK_WEIGHT * _trust(np.linalg.norm(warp.place(terms) - goals, axis=1) / warp.size, 2 * _NEAR)
    return warp


def _drawn_in(warp: Warp, points: Floats, tangents: Floats, course: Course, fork_terms: Floats, goals: Floats) -> Warp:
    """Onto the nearest centreline, while the forks keep it from sliding along."""
    terms, ahead = warp.terms(points), warp.terms(points + _STEP * warp.size * tangents)
    for _ in range(_ROUNDS):
        here = warp.place(terms)
        gaps, found = course.nearest(here, unit_vectors(warp.place(ahead) - here))
        misses = np.linalg.norm(warp.place(fork_terms) - goals, axis=1) / warp.size
        trust = np.append(_trust(gaps, _NEAR), _FORK_WEIGHT * _trust(misses, _NEAR))
        warp = _fitted(warp, np.vstack([terms, fork_terms]), np.vstack([course.points[found], goals]), trust, 1)
    return warp


def _fitted(warp: Warp, terms: Floats, goals: Floats, trust: Floats, stiffness: float) -> Warp:
    """Ridge regression of what the rigid motion leaves."""
    penalty = stiffness * _STIFFNESS * np.diag(np.append([0.1, 0.1, 0.1, 1e-3], np.ones(len(warp.centres))))
    trusted = terms.T * trust
    weights = np.linalg.solve(trusted @ terms + penalty, trusted @ (goals - terms[:, :4] @ warp.motion))
    return replace(warp, weights=weights)


def _trust(gaps: Floats, scale: float) -> Floats:
    """Geman and McClure's weights."""
    return (1 + (gaps / scale) ** 2 / 2) ** -2


def _spread_out(points: Floats) -> Floats:
    """Each is the farthest from those before it."""
    chosen: list[Floats] = []
    distances = np.full(len(points), np.inf)
    while len(chosen) < _BUMPS and distances.max() > _BEND / 2:
        chosen.append(points[distances.argmax()])
        distances = np.minimum(distances, np.linalg.norm(points - chosen[-1], axis=1))
    return np.array(chosen)
