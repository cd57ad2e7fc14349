"""What is measured where branches meet. Each vertex of the tree is a fork or a tip."""

import numpy as np
from scipy.spatial import KDTree

from treeviewer.model.arrays import Floats, Ints, in_space
from treeviewer.model.curves import stations
from treeviewer.model.tree import Tree

_REACH_IN_DIAMETERS = 5
_LEAST_SPREAD = np.tan(np.radians(5 / 2)) ** 2
"""Two children within 5° of one line span no plane."""
_MOST_OUT_OF_PLANE = 0.25**2
_NEWTON_STEPS = 60
_ROUNDING = 1e-9


def fork_angles(tree: Tree, diameters: Floats) -> tuple[Floats, Floats, Floats]:
    """In degrees: to the parent, to the nearest sibling, and between the planes of the forks at a branch's two ends."""
    leaving, arriving = _directions(tree, diameters)
    to_parent = np.where(tree.parents < 0, np.nan, _between(leaving, arriving[tree.parents]))
    normals = _fork_normals(tree.parents, leaving) if tree.dimension == 3 else np.full((len(tree) + 1, 3), np.nan)
    rotations = _between(normals[tree.parents], normals[:-1])
    return to_parent, _to_nearest_sibling(tree.parents, leaving), np.minimum(rotations, 180 - rotations)


def murray_exponents(parents: Ints, ratios: Floats) -> Floats:
    """For each branch, the x with Σ ratio^x = 1 over its children, if each is known and narrower than it."""
    below = parents >= 0
    unfit = np.bincount(parents[below], ~(ratios[below] < 1 - _ROUNDING), len(parents)) > 0
    children = np.flatnonzero(below & ~unfit[parents])
    forks, places = np.unique(parents[children], return_inverse=True)
    logs, found = np.log(ratios[children]), np.zeros(len(forks))
    # log Σ ratio^x is convex and falls, so Newton's steps from 0 rise to the root and never pass it.
    for _ in range(_NEWTON_STEPS):
        powers = np.exp(found[places] * logs)
        sums = np.bincount(places, powers)
        steps = -np.log(sums) * sums / np.bincount(places, powers * logs)
        found += steps
        if (np.abs(steps) <= _ROUNDING * found).all():
            break
    exponents = np.full(len(parents), np.nan)
    exponents[forks] = found
    return exponents


def _directions(tree: Tree, diameters: Floats) -> tuple[Floats, Floats]:
    """Unit vectors along the first and the last stretch of each branch; NaN where it has no length."""
    with np.errstate(divide="ignore", invalid="ignore"):
        shares = np.fmin(_REACH_IN_DIAMETERS * diameters / tree.lengths, 1)
        inner = stations(tree, np.tile(np.arange(len(tree)), 2), np.append(shares, 1 - shares)).sample(tree.points)
        chords = in_space(np.stack([inner[: len(tree)] - tree.starts, tree.ends - inner[len(tree) :]]))
        sizes = np.linalg.norm(chords, axis=2, keepdims=True)  # that of a tiny chord underflows to 0
        leaving, arriving = np.where(sizes > 0, chords / sizes, np.nan)
    return leaving, arriving


def _between(first: Floats, second: Floats) -> Floats:
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(first, second), axis=1), (first * second).sum(axis=1)))


def _to_nearest_sibling(parents: Ints, directions: Floats) -> Floats:
    known = np.isfinite(directions[:, 0])
    # Unit vectors are at most 2 apart, so a fourth coordinate keeps the families apart.
    marks = np.column_stack([directions, 4 * parents])[known]
    chords = np.full(len(parents), np.inf)
    chords[known] = KDTree(marks).query(marks, k=2, distance_upper_bound=3)[0][:, 1]
    return np.where(np.isfinite(chords), np.degrees(2 * np.arcsin(np.minimum(chords / 2, 1))), np.nan)


def _fork_normals(parents: Ints, directions: Floats) -> Floats:
    """(n + 1, 3) Of the plane that fits the children of each branch, and last of the root; NaN if none does."""
    known = np.nan_to_num(directions)
    scatter = np.zeros((len(parents) + 1, 3, 3))
    np.add.at(scatter, parents, known[:, :, None] * known[:, None, :])
    forks = np.unique(parents)
    spreads, axes = np.linalg.eigh(scatter[forks])
    least, middle, most = spreads.T
    planar = (middle > _LEAST_SPREAD * most) & (least < _MOST_OUT_OF_PLANE * middle)
    normals = np.full((len(parents) + 1, 3), np.nan)
    normals[forks[planar]] = axes[planar, :, 0]
    return normals
