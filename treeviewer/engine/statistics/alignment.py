"""Moving one tree rigidly onto another, with no labels."""

from dataclasses import replace

import numpy as np

from treeviewer.engine.spaces.qed.rotation import Fit, axis_turns, by_weight_rank, refined
from treeviewer.model.arrays import Floats
from treeviewer.model.curves import in_space
from treeviewer.model.editing import pruned
from treeviewer.model.topology import sum_below
from treeviewer.model.tree import Tree
from treeviewer.model.wording import measured

_COARSE_BRANCHES = 60
_FINE_BRANCHES = 400
_FINALISTS = 3
_PATIENT_POSE_MARGIN = 1.2  # in squared distance


class Aligner:
    """Aligns trees onto one reference, by the rotation that makes QED least."""

    def __init__(self, reference: Tree) -> None:
        self.reference = reference
        self._coarse = _outline(reference, _COARSE_BRANCHES)
        self._fine = _outline(reference, _FINE_BRANCHES)
        _, self._size, self._axes = _moments(reference)

    def aligned(self, tree: Tree, *, scale: bool = False) -> Tree:
        """The tree turned and shifted onto the reference, and with `scale` resized to it. It is never mirrored."""
        reference = self.reference
        tree = lifted(tree, reference.dimension)
        centre, size, axes = _moments(tree)
        factor = self._size / size if scale and size > 0 and self._size > 0 else 1.0
        fine = _outline(tree, _FINE_BRANCHES)
        _, rotation, matches = self._best_fit(tree, fine, axes)
        # The root counts as a matched point, so that there is always one.
        source = factor * np.vstack([tree.root, fine.ends[matches[:, 0]]]).mean(axis=0)
        target = np.vstack([reference.root, self._fine.ends[matches[:, 1]]]).mean(axis=0)
        points = (factor * tree.points - source) @ rotation + target

        unit_frame = reference.frame if scale else tree.frame
        frame = replace(
            unit_frame,
            patient=reference.frame.patient,
            aligned_to=reference.frame.aligned_to or reference.name,
            scale=tree.frame.scale * factor,
        )
        angle = np.degrees(np.arccos(np.clip((np.trace(rotation) + 2 - tree.dimension) / 2, -1, 1)))
        shift = float(np.linalg.norm((factor * centre - source) @ rotation + target - centre))
        resized = f", scaled ×{factor:.3g}" if scale else ""
        distance = measured(round(shift, 1), frame.unit)
        note = f"Aligned to {reference.name}: turned {angle:.0f}°{resized} and moved {distance}."
        radii = None if tree.radii is None else factor * tree.radii
        return replace(tree, points=points, radii=radii, frame=frame, repairs=(*tree.repairs, note))

    def _best_fit(self, tree: Tree, fine: Tree, axes: Floats) -> Fit:
        coarse = _outline(tree, _COARSE_BRANCHES)
        starts = [
            by_weight_rank(fine, self._fine),
            *(axes @ turn @ self._axes.T for turn in axis_turns(tree.dimension)),
        ]
        rough = sorted((refined(coarse, self._coarse, start, rounds=1) for start in starts), key=_misfit)
        finalists = [starts[0], *(fit.rotation for fit in rough[:_FINALISTS])]
        as_stored = refined(fine, self._fine, np.eye(tree.dimension), rounds=2)
        best = min(as_stored, *(refined(fine, self._fine, start, rounds=2) for start in finalists), key=_misfit)
        # A half turn swaps left and right, and can fit a near-symmetric tree slightly better by chance.
        both_known = tree.frame.patient and self.reference.frame.patient
        if both_known and _misfit(as_stored) <= _PATIENT_POSE_MARGIN * _misfit(best):
            best = as_stored
        return refined(fine, self._fine, best.rotation, rounds=8)


def lifted(tree: Tree, dimension: int) -> Tree:
    return tree if tree.dimension >= dimension else replace(tree, points=in_space(tree.points, dimension))


def _misfit(fit: Fit) -> float:
    return fit.squared_distance


def _outline(tree: Tree, branch_count: int) -> Tree:
    """The part of a tree that carries the most length."""
    if len(tree) <= branch_count:
        return tree
    heaviest = np.argsort(-sum_below(tree.parents, tree.lengths), kind="stable")[:branch_count]
    return pruned(tree, np.isin(np.arange(len(tree)), heaviest))


def _moments(tree: Tree) -> tuple[Floats, float, Floats]:
    """The centre of the centreline, its root mean square radius, and its principal axes as a rotation."""
    weights = tree.steps if tree.steps.any() else np.ones(len(tree.steps))
    midpoints = (tree.points + np.roll(tree.points, 1, axis=0)) / 2
    centre = np.average(midpoints, axis=0, weights=weights)
    covariance = (midpoints - centre).T * (weights / weights.sum()) @ (midpoints - centre)
    axes = np.linalg.eigh(covariance)[1]
    axes[:, 0] *= np.sign(np.linalg.det(axes))
    return centre, float(np.sqrt(np.trace(covariance))), axes
