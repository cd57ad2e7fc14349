import numpy as np
import pytest

from treeviewer.model.layout import laid_out
from treeviewer.model.tree import Tree
from treeviewer.render.stage import Role, Stage


@pytest.mark.parametrize("dimension", [2, 3])
def test_a_layout_beside_a_measured_tree_is_upright_and_as_large(dimension):
    vectors = np.array([(0, 50, -400), (-300, 90, -200), (300, -200, -100)])[:, :dimension]
    plant = laid_out([-1, 0, 0, 1, 1, 2, 2])
    stage = Stage.of([plant, Tree.from_vectors([-1, 0, 0], vectors)], "generation")
    seen, other = (stage.camera().project(stage.figures[own].pose(0).points, (500, 500)) for own in (Role.A, Role.B))
    assert np.ptp(seen[:, :2], axis=0).min() > 0.4 * np.ptp(other[:, :2], axis=0).max()
    assert seen[0, 1] == seen[:, 1].max() and stage.trees[0] is plant
