"""Searching for the pose in which a tree lies nearest to a few others."""

from collections.abc import Sequence
from copy import copy

import numpy as np

from treeviewer.engine.spaces.inlet import inlet, moments, standard_inlet
from treeviewer.engine.spaces.qed.rotation import (
    Fit,
    Posed,
    axis_turns,
    by_weight_rank,
    refined,
    towards_panel,
    widened,
)
from treeviewer.engine.statistics.overlap import cloud, is_deep, overlapping
from treeviewer.model.arrays import Floats, Ints, in_space
from treeviewer.model.editing import pruned
from treeviewer.model.progress import Progress
from treeviewer.model.topology import sum_below
from treeviewer.model.tree import Tree
from treeviewer.runtime.parallel import in_parallel

_COARSE_BRANCHES = 60
_FINE_BRANCHES = 400
_FINALISTS = 3
_SAME_POSE = np.radians(15)
_CONTENDING = 1.3  # in squared distance, as is the next
_PATIENT_POSE_MARGIN = 1.2


class _Outlines:
    """What alignment looks at: the heaviest part of a tree at two sizes, and its principal axes as a rotation."""

    def __init__(self, tree: Tree, freedom: int) -> None:
        tree = copy(tree)  # what the search makes of it would live as long as the tree, for thousands at once
        self.coarse, self.fine = outline(tree, _COARSE_BRANCHES), outline(tree, _FINE_BRANCHES)
        self.axes = np.linalg.eigh(moments(tree)[1][:freedom, :freedom])[1]
        self.axes[:, 0] *= np.sign(np.linalg.det(self.axes))


class Template:
    """A panel of trees in the pose of its first, the reference."""

    def __init__(self, panel: Sequence[Tree], in_plane: bool, progress: Progress) -> None:
        self._freedom = 2 if in_plane else 3
        self._fixed = _Outlines(panel[0], self._freedom)
        reference = Posed(self._fixed.fine, np.eye(self._freedom))
        others = in_parallel(lambda tree, _: self._onto_reference(tree, rounds=2)[0], panel[1:], progress)
        rotations = [own.rotation for own in others]
        self._overlap = _Overlap(panel, rotations) if is_deep(panel[0]) and not in_plane else None
        self._panel = [reference, *others] if others else []
        # One reference lends its quirks to every fit, so all the trees, it too, are turned towards the panel.
        self._drift = towards_panel(reference, self._panel) if others else reference.rotation

    def pose_of(self, tree: Tree) -> Floats:
        """(5, 3) A rotation of row vectors, a point of the tree, and the point of the reference that it goes to."""
        overlap = self._overlap if is_deep(tree) else None
        posed, matches = self._onto_reference(tree, rounds=2 if self._panel or overlap else 10)
        if overlap:
            rotation = overlap.rotation_of(tree, posed.rotation)
        else:
            rotation = towards_panel(posed, self._panel) @ self._drift.T if self._panel else posed.rotation
        middles = _middle(posed.tree, matches[:, 0]), _middle(self._fixed.fine, matches[:, 1])
        return np.vstack([widened(rotation, 3), *middles])

    def _onto_reference(self, tree: Tree, rounds: int) -> tuple[Posed, Ints]:
        moving, fixed = _Outlines(tree, self._freedom), self._fixed
        starts = _promising_starts(moving, fixed)
        best = min((refined(moving.fine, fixed.fine, start, rounds) for start in starts), key=_misfit)
        # Only a pose in the patient means anything. A half turn from it swaps left and right, yet can fit a
        # near-symmetric tree slightly better by chance.
        if _lie_as_patients(moving.fine, fixed.fine):
            as_stored = refined(moving.fine, fixed.fine, np.eye(self._freedom), rounds)
            best = as_stored if _misfit(as_stored) <= _PATIENT_POSE_MARGIN * _misfit(best) else best
        return Posed(moving.fine, best.rotation), best.matches


class _Overlap:
    """The panel's deep trees together, in the pose of the reference."""

    def __init__(self, panel: Sequence[Tree], rotations: Sequence[Floats]) -> None:
        fixed = cloud(panel[0])
        others = [(tree, rotation) for tree, rotation in zip(panel[1:], rotations, strict=True) if is_deep(tree)]
        moved = [overlapping(cloud(tree), fixed, rotation)[1][::2] for tree, rotation in others]
        self._cloud = np.vstack([fixed[::2], *moved]) if moved else fixed
        self._drift = overlapping(fixed, self._cloud, np.eye(3))[0]

    def rotation_of(self, tree: Tree, start: Floats) -> Floats:
        return overlapping(cloud(tree), self._cloud, start)[0] @ self._drift.T


def _promising_starts(moving: _Outlines, fixed: _Outlines) -> list[Floats]:
    """The few distinct rotations that fit the coarse outlines about as well as any."""
    dimension = len(fixed.axes)
    starts = [moving.axes @ turn @ fixed.axes.T for turn in axis_turns(dimension)]
    starts.append(by_weight_rank(moving.fine, fixed.fine, dimension))
    rough = sorted((refined(moving.coarse, fixed.coarse, start, rounds=1) for start in starts), key=_misfit)
    closer = (refined(moving.coarse, fixed.coarse, fit.rotation, rounds=3) for fit in rough[: 2 * _FINALISTS])
    best, *others = sorted(closer, key=_misfit)
    distinct = [best.rotation]
    for fit in others:
        if _misfit(fit) <= _CONTENDING * _misfit(best) and not any(_alike(fit.rotation, own) for own in distinct):
            distinct.append(fit.rotation)
    return distinct[:_FINALISTS]


def _lie_as_patients(first: Tree, second: Tree) -> bool:
    """Both say so, and no wrong header has set their inlets over 60° apart."""
    one, other = (standard_inlet(tree, 2)[0] * inlet(tree)[0] for tree in (first, second))
    agree = one @ other >= 0.5 * np.linalg.norm(one) * np.linalg.norm(other)
    return first.frame.patient and second.frame.patient and bool(agree)


def _alike(first: Floats, second: Floats) -> bool:
    return bool(np.trace(widened(first @ second.T, 3)) > 1 + 2 * np.cos(_SAME_POSE))


def _misfit(fit: Fit) -> float:
    return fit.squared_distance


def _middle(tree: Tree, matched: Ints) -> Floats:
    """Of the ends of the matched branches. The root, or the end of the inlet, counts too, so that there is one."""
    origin = tree.ends[0] if inlet(tree).any() else tree.root
    return in_space(np.vstack([origin, tree.ends[matched]]).mean(axis=0))


def outline(tree: Tree, branch_count: int) -> Tree:
    """The part of a tree that carries the most length."""
    if len(tree) <= branch_count:
        return tree
    heaviest = np.argsort(-sum_below(tree.parents, tree.lengths), kind="stable")[:branch_count]
    return pruned(tree, np.isin(np.arange(len(tree)), heaviest))
