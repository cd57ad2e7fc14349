import numpy as np
import pytest

import treeviewer
from treeviewer.engine.persistence.barcodes import barcode
from treeviewer.engine.persistence.loops import loops
from treeviewer.model.edits.frames import calibrate
from treeviewer.model.edits.pruning import delete_branch
from treeviewer.model.layout import laid_out
from treeviewer.model.tree import Tree
from treeviewer.study.cohort import Cohort
from treeviewer.study.file.archive import read_study, save_study
from treeviewer.study.quality import check
from treeviewer.study.study import Study
from treeviewer.study.summary import description, summary

FORK = Tree.from_vectors([-1, 0, 0], [[0, 9], [-4, 4], [4, 4]], name="fork")
PLANT = laid_out(
    [-1, 0, 1, 1, 1],
    lengths=[9, 9, 9, 9, 0.01],
    diameters=[5, 4, 3, 2, 1],
    attributes={"kind": np.array(["a", "", "b", "a", "a"]), "buds": np.array([1, np.nan, 2, 3, 4])},
    name="plant",
)


def test_preparing_leaves_it_alone():
    assert treeviewer.prepare([FORK, PLANT])[1] is PLANT


@pytest.mark.parametrize(
    "analysis",
    [
        lambda: treeviewer.distance(FORK, PLANT),
        lambda: treeviewer.mean([PLANT, PLANT]),
        lambda: barcode(PLANT),
        lambda: loops(PLANT),
        lambda: Cohort.of([PLANT]).prepared(),
    ],
)
def test_analyses_of_shape_point_to_branching(analysis):
    with pytest.raises(treeviewer.TreeviewerError, match=r"plant came without coordinates.*Use Branching"):
        analysis()


def test_it_is_not_pooled_with_measured_trees_even_if_they_are_scaled():
    study = Study().added(FORK, PLANT)
    cohort = Cohort.of(study.with_settings(type(study.settings)(scale=True)))
    assert (cohort.names, cohort.left_out) == (["fork"], (("plant", "no coordinates, not 2D"),))


def test_deleting_does_not_merge_its_units():
    assert delete_branch(PLANT, 2, 3).parents.tolist() == [-1, 0, 1]


def test_it_has_no_size():
    assert description(PLANT) == "no coordinates, 5 branches, 3 tips, layout, not anatomy"
    assert (summary(PLANT)["length"], summary(PLANT)["laid_out"]) == (None, True)
    with pytest.raises(treeviewer.TreeviewerError, match="no size in millimetres"):
        calibrate(PLANT, 2)


def test_the_checks_pass_it_by():
    trees = [*(laid_out(np.arange(size) - 1) for size in (1, 90, 90, 95, 99, 99, 100)), FORK, FORK]
    assert [row.kinds for row in check(trees)] == [""] * 8 + ["duplicate"]


@pytest.mark.parametrize("ending", [".csv", ".vtp", ".vtk", ".treeviewer"])
def test_saving_keeps_the_attributes_and_the_fact(tmp_path, ending):
    path = tmp_path / f"plant{ending}"
    if ending == ".treeviewer":
        save_study(Study().added(PLANT), path)
        tree = read_study(path).entries[0].tree
    else:
        treeviewer.write(PLANT, path)
        tree = treeviewer.read(path)
    assert (tree.frame, tree.parents.tolist()) == (PLANT.frame, PLANT.parents.tolist())
    np.testing.assert_equal(dict(tree.attributes), dict(PLANT.attributes))
