import json

import numpy as np
import pytest
from scipy.stats import poisson

import treeviewer
from tests.engine.branching.test_process import grown
from treeviewer import Tree, branching_of
from treeviewer.engine.branching.process_counts import take_census
from treeviewer.study.groups.given import cohort_with


def test_a_group_has_the_cuts_of_the_cohort_and_a_tree_without_the_column_is_named():
    bare = Tree.from_vectors([-1], [(1, 0, 0)], name="bare")
    cohort = cohort_with([grown(0), grown(1), grown(2), bare], {"sex": "FMFF"}, None)
    whole, women = (branching_of(cohort, "length", by="Sex", group=own, model="split") for own in (None, "f"))
    assert women.states.classes == whole.states.classes and len(women.trees) == 3
    assert np.array_equal(women.process.census.parents, whole.process.census.parents[[0, 2, 3]])
    assert "Left out bare: no state." in branching_of(cohort, "state", model="split").account


@pytest.mark.parametrize("parents", [[-1], [-1, 0], [-1, -1], [-1, 0, 0]])
def test_the_smallest_trees_give_a_result_without_nan(parents):
    result = branching_of(Tree.from_vectors(parents, np.ones((len(parents), 2)), synthetic=True))
    assert result.mean_matrix.tolist() == [[parents.count(0) / len(parents)]] and "one state" in result.sentence
    assert json.loads(json.dumps(result.record(), allow_nan=False))["synthetic"] and result.rows()[0][-1] == "synthetic"


def test_an_unseen_state_is_left_out_and_said():
    first, other = branching_of(grown(0), model="split"), grown(1, np.full((3, 3), 0.4))
    unseen = int((other.attributes["state"] == 2).sum())
    assert f"Left out {unseen} branches with a missing or unseen" in branching_of(other, first.states).account
    assert -np.inf < first.process.log_likelihood([other]) < 0


@pytest.mark.parametrize(
    ("files", "title", "branches", "censored"),
    [
        ("mango/*.csv", "arch_dev_rep__nature", [771 + 801, 489 + 445, 187 + 207], "topology__cycle, 5"),
        ("mtg/mtg_fuji*", "Type", [1301, 764, 2916, 1528], "column Censored"),
    ],
)
def test_plants_on_their_defaults_beat_poisson_on_a_held_out_tree(data, files, title, branches, censored):
    trees = [tree for file in sorted((data / "plant").glob(files)) for tree in treeviewer.read_all(file)]
    both = branching_of(trees, model="split")
    assert both.states.title == title and censored in both.account and both.record()["branches"] == branches
    assert title != "Type" or sum(both.record()["censored"]) == 3717
    process = branching_of(trees[0], both.states).process
    broods = take_census(trees[1:], both.states.applied_to(trees[1:])).broods
    pairs = zip(broods, np.maximum(process.mean_matrix, 1e-3), strict=True)
    plain = sum(own.weights @ poisson.logpmf(own.counts, means).sum(axis=1) for own, means in pairs)
    assert process.log_likelihood(trees[1:]) > plain


def test_real_rates_are_hidden_where_they_are_forced(data):
    brain = treeviewer.read(data / "vessel/brava/swc/BG001.CNG.swc")
    assert "has 2 children" in branching_of(brain, censor="all", model="split").sentence
    assert "near 1" in branching_of(brain, censor="none", model="split").sentence
    mouse = branching_of(treeviewer.read(data / "airway/mice/m01_AirwayTreeTable.csv"), model="split")
    assert mouse.states.names == ("thin", "medium", "thick") and "(thick) was seen to its end" in mouse.sentence
