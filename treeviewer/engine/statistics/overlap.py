"""The pose in which a deep tree best overlaps others.

Two people's deep trees are about equally far apart in QED over some 20° of rotation, since twigs find other partners.
Their overlap needs no matching, and has one clear peak. Tsin and Kanade, ECCV 2004.
"""

import numpy as np

from treeviewer.engine.spaces.elastic.masses import Masses
from treeviewer.model.arrays import Floats, in_space
from treeviewer.model.tree import Tree

_MOST_IN_A_SHALLOW_TREE = 60
_POINTS = 400
_BLUR = 0.15  # of the trees' size
_LEAST_CURVATURE, _LONGEST_STEP = 0.1, 0.5
_MOST_STEPS, _SETTLED = 30, 1e-4


def is_deep(tree: Tree) -> bool:
    return len(tree) > _MOST_IN_A_SHALLOW_TREE and not tree.is_flat


def cloud(tree: Tree) -> Floats:
    """Points that stand for equal masses, from the tree's centre and in units of the blur."""
    masses = Masses(tree)
    points = in_space(masses.evenly_spread(_POINTS).sample(tree.points))
    return (points - masses.centre) / (_BLUR * masses.size or 1)


def overlapping(moving: Floats, fixed: Floats, rotation: Floats) -> tuple[Floats, Floats]:
    """The rotation near this one that makes Σ exp(-|x - y|² / 2) greatest, by Newton's method; and the moved cloud."""
    from scipy.spatial.distance import cdist  # slow to import, and a cached pose needs neither
    from scipy.spatial.transform import Rotation

    points = moving @ rotation
    powers = np.column_stack([np.ones(len(fixed)), fixed, (fixed[:, :, None] * fixed[:, None]).reshape(-1, 9)])
    for _ in range(_MOST_STEPS):
        sums = np.exp(cdist(points, fixed, "sqeuclidean") / -2) @ powers
        step = _newton_step(points, sums[:, 0], sums[:, 1:4], sums[:, 4:].reshape(-1, 3, 3))
        turn = Rotation.from_rotvec(step[:3]).as_matrix().T
        points, rotation = points @ turn + step[3:], rotation @ turn
        if np.abs(step).max() < _SETTLED:
            break
    return rotation, points


def _newton_step(points: Floats, weights: Floats, firsts: Floats, seconds: Floats) -> Floats:
    """A turn and a shift, from the kernel's sums of 1, y and y yᵀ at each point."""
    pulls = firsts - weights[:, None] * points
    spreads = seconds - firsts[:, :, None] * points[:, None] - points[:, :, None] * pulls[:, None]
    freedoms = np.hstack([np.cross(np.eye(3), points[:, None]), np.broadcast_to(np.eye(3), spreads.shape)])
    safe = _summed(weights[:, None, None] * freedoms, freedoms)  # the curvature of a bound that cannot overshoot
    curvature = safe - _summed(freedoms @ spreads, freedoms)
    torque = pulls.T @ points
    curvature[:3, :3] -= (torque + torque.T) / 2 - np.trace(torque) * np.eye(3)
    whitening = np.linalg.inv(np.linalg.cholesky(safe + (1e-9 * np.trace(safe) or 1) * np.eye(6)))
    values, axes = np.linalg.eigh(whitening @ curvature @ whitening.T)
    axes = whitening.T @ axes
    step = axes @ (np.einsum("nia,na->i", freedoms, pulls) @ axes / values.clip(_LEAST_CURVATURE))
    return step / max(1, np.sqrt(np.square(step @ freedoms).sum(axis=1).mean()) / _LONGEST_STEP)


def _summed(left: Floats, right: Floats) -> Floats:
    return np.tensordot(left, right, axes=([0, 2], [0, 2]))
