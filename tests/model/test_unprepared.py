from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import treeviewer
from treeviewer import Tree
from treeviewer.engine.statistics.preparation import prepare
from treeviewer.model.editing import moved, subtrees
from treeviewer.model.edits.frames import mirror
from treeviewer.model.edits.unprepared import stored_branches
from treeviewer.model.errors import TreeviewerError


def spurred(random, dimension):
    parents = np.append(-1, np.repeat(np.arange(30), 2))
    vectors = random.normal(size=(61, dimension)) * np.where(random.random((61, 1)) < 0.25, 1e-3, 1)
    return Tree.from_vectors(parents, vectors)


def check(tree, random, *, mirrored=False, scale=1.0):
    """The answer comes from labels that ride on the points."""
    labelled = replace(tree, point_attributes={"branch": tree.point_branches})
    motion = np.eye(4)
    turn = random.normal(size=3) * ((0, 0, 1) if tree.dimension == 2 else 1)
    motion[:3] = np.column_stack([scale * Rotation.from_rotvec(turn).as_matrix(), (5, 7, 0)])
    shown = prepare([moved(mirror(labelled) if mirrored else labelled, motion)])[0]
    shown = replace(shown, frame=replace(shown.frame, scale=scale))
    gone = subtrees(shown, (random.random(len(shown)) < 0.15) & (shown.parents >= 0))
    expected = np.isin(np.arange(len(tree)), shown.point_attributes["branch"][gone[shown.point_branches]])
    assert gone.any() and np.array_equal(stored_branches(tree, shown, gone), subtrees(tree, expected))
    return shown


@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize("how", [{}, {"mirrored": True}, {"scale": 3.7}])
def test_what_goes_from_a_prepared_tree_is_found_in_the_stored_one(dimension, how):
    random = np.random.default_rng(dimension)
    assert len(check(tree := spurred(random, dimension), random, **how)) < len(tree)


def test_on_real_arteries(data):
    for path in sorted((data / "vessel/brava/vtp").iterdir())[:3]:
        check(treeviewer.read(path), np.random.default_rng(0))


def test_the_twins_of_a_symmetric_tree_are_not_mixed_up():
    tree = Tree.from_vectors([-1, 0, 0], [(0, -9), (4, -4), (-4, -4)])
    shown = prepare([tree])[0]
    assert shown.ends[1, 0] < 0
    assert stored_branches(tree, shown, np.array([False, True, False])).tolist() == [False, False, True]


def test_another_tree_is_refused():
    random = np.random.default_rng(0)
    with pytest.raises(TreeviewerError, match="cannot be laid"):
        stored_branches(spurred(random, 3), spurred(random, 3), np.zeros(61, bool))
