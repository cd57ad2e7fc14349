"""While no metric is chosen, a cohort's distances are elastic QED's where that suits, and all else is QED's."""

from dataclasses import replace

import numpy as np
import pytest

import treeviewer
from tests.large_cohorts import large_cohort
from tests.leafy import GROUPS, named_trees
from treeviewer import Cohort, Settings, Study
from treeviewer.engine.spaces.elastic.space import Elastic
from treeviewer.engine.spaces.inlet import rms_radius
from treeviewer.model.editing import moved
from treeviewer.study.groups import group_morph

TREES = named_trees()


def cohort_of(trees=TREES, **settings):
    return Cohort.of(Study(settings=Settings(**settings)).added(*trees))


def test_distances_are_elastic_and_say_so():
    cohort = cohort_of()
    trees = cohort.compared()
    assert cohort.distances()[0, -1] == pytest.approx(treeviewer.distance(trees[0], trees[-1], metric="qed-elastic"))
    assert treeviewer.distances(trees)[0, -1] == pytest.approx(treeviewer.distance(trees[0], trees[-1], metric="qed"))
    for result in (treeviewer.map_of(TREES), treeviewer.clusters_of(TREES), treeviewer.outliers_of(TREES)):
        record = result.record()
        assert record["metric"] == record["trees"][0]["metric"] == "qed-elastic" and "elastic" in result.method
        assert result.account == "n = 10. Distances are by Elastic QED."


@pytest.mark.parametrize(
    "change",
    [{"radii": None}, {"radii": np.ones(len(TREES[-1].points))}, {"points": TREES[-1].points * (1, 1, 0)}],
    ids=["no radii", "one radius", "flat"],
)
def test_one_unsuited_tree_turns_the_whole_and_its_parts_to_qed(change):
    cohort = cohort_of([*TREES[:-1], replace(TREES[-1], **change)])
    assert len(cohort) == len(TREES)
    assert treeviewer.map_of(cohort.part(range(4))).record()["metric"] == "qed"


def test_names_are_held_by_qed():
    assert cohort_of(held=True).settings.metric == "qed" and cohort_of(held=True).settings.is_held


@pytest.mark.parametrize(("choice", "maker"), [("auto", "qed"), ("qed-elastic", "qed-elastic")])
def test_morphs_and_means_are_elastic_only_if_that_is_chosen(choice, maker):
    cohort = cohort_of(metric=choice)
    assert cohort.geodesic(cohort.entries[0], cohort.entries[-1]).measured_by == maker
    assert group_morph(treeviewer.compare_groups(cohort, GROUPS, permutations=99)).measured_by == maker
    for kind in ("mean", "medoid"):
        centre = treeviewer.centre_of(cohort, kind)
        expected = [treeviewer.distance(centre.centre.tree, tree, metric=maker) for tree in cohort.prepared()]
        assert centre.record()["metric"] == maker and centre.centre.distances == pytest.approx(expected, abs=1e-3)
        assert "so all of this" not in centre.account
    modes = treeviewer.modes_of(cohort, 1)
    assert modes.record()["metric"] == "qed" and ("so all of this" in modes.account) == (choice != "auto")


@pytest.mark.parametrize("choice", ["auto", "qed-elastic"])
def test_results_by_branch_are_those_of_qed(choice):
    own, plain = (
        treeviewer.compare_groups(cohort_of(metric=metric), GROUPS, permutations=199) for metric in (choice, "qed")
    )
    assert own.branches.flagged.any() and own.branches.rows() == plain.branches.rows()
    assert own.tests["location"].effect != plain.tests["location"].effect
    assert (own.record()["metric"], own.record()["branches_matched_by"]) == ("qed-elastic", "qed")
    assert own.account.endswith("Distances are by Elastic QED, and branches are matched by QED.")
    assert "elastic form" in own.method and "six landmarks" in own.method and "distances anew" not in own.method


@pytest.mark.parametrize("in_full", [True, False], ids=["all pairs", "landmarks"])
def test_distances_at_one_size_are_those_of_scaled_trees_and_are_kept(monkeypatch, in_full):
    trees, groups = large_cohort(monkeypatch)
    trees = [moved(tree, np.diag([*[1 + place % 2] * 3, 1])) for place, tree in enumerate(trees[:26])]

    def tested():
        cohort = cohort_of([replace(tree) for tree in trees], in_full=in_full)  # copies, of which nothing is in memory
        return cohort, treeviewer.compare_groups(cohort, groups[:26], permutations=99)

    cohort, result = tested()
    assert result.approximate != in_full
    size = rms_radius(cohort.compared()[0])
    scaled = [moved(tree, np.diag([*[size / rms_radius(tree)] * 3, 1])) for tree in cohort.compared()]
    squares = treeviewer.distances(scaled, metric="qed-elastic", cache=False) ** 2
    within = sum(squares[first::2, first::2].sum() / 13 for first in (0, 1))
    share = 1 - within / (squares.sum() / 26)
    assert result.answer.at_one_size.location.explained == pytest.approx(share, rel=1e-6 if in_full else 0.25)
    assert result.answer.found.location.explained > 1.5 * share
    monkeypatch.setattr(Elastic, "distance", None)
    assert tested()[1].tests == result.tests


@pytest.mark.parametrize("choice", ["auto", "qed", "qed-elastic"])
def test_the_choice_survives_a_file_and_a_script(tmp_path, capsys, choice):
    study, file = Study(settings=Settings(metric=choice)).added(*TREES[3:7]), tmp_path / "own.treeviewer"
    treeviewer.save_study(study, file)
    assert treeviewer.open_study(file).settings.metric == choice
    exec(treeviewer.python_for(study, treeviewer.Recipe("distances"), file=file, output=None), {})
    assert f"Distances are by {'QED' if choice == 'qed' else 'Elastic QED'}." in capsys.readouterr().out
