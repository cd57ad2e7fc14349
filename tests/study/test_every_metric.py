"""What a row of the table of metrics gets with no code of its own."""

import json
from dataclasses import replace

import numpy as np
import pytest

import treeviewer
from tests.leafy import GROUPS, named_trees, phylograms
from treeviewer import Cohort, Settings, Study, TreeviewerError
from treeviewer.engine.spaces.metrics import METRICS
from treeviewer.engine.spaces.suiting import suitable
from treeviewer.engine.statistics.fingerprints import fingerprint
from treeviewer.model.layout import laid_out
from treeviewer.model.phylogram import phylogram
from treeviewer.model.wording import measured
from treeviewer.render.plots.groups import comparison_plots
from treeviewer.render.plots.maps import map_plot
from treeviewer.study.kinds import kinds
from treeviewer.study.pair import account, headline
from treeviewer.study.settings_method import cohort_method

SETS = {
    "named": named_trees(),
    "phylograms": phylograms(),
    "plants": [laid_out([-1, 0, 0, *[1] * 2 * (own == "ac")], name=f"t{place}") for place, own in enumerate(GROUPS)],
}
CASES = [(name, metric.name) for name, trees in SETS.items() for metric in suitable(trees)]


def cohort_of(trees, metric, **settings):
    return Cohort.of(Study(settings=Settings(metric=metric, **settings)).added(*trees))


def test_every_metric_is_tried_and_has_a_tip():
    assert {metric for _, metric in CASES} == {name for name, metric in METRICS.items() if metric.tip}


@pytest.mark.parametrize(("kind", "metric"), CASES)
def test_distances_map_test_morph_and_mean(kind, metric):
    used = slice(3, 7) if "loops" in metric else slice(None)  # loops are slow to find, and these trees have none
    cohort, row = cohort_of(SETS[kind][used], metric), METRICS[metric]
    unit = "mm" * (kind == "named") if row.unit is None else row.unit
    matrix, trees = cohort.distances(), cohort.compared()
    assert matrix[0, -1] == matrix[-1, 0] == pytest.approx(treeviewer.distance(trees[0], trees[-1], metric=metric))

    mapped = treeviewer.map_of(cohort)
    assert (mapped.record()["metric"], mapped.record()["unit"]) == (metric, unit)
    assert map_plot(mapped).x.title == (f"Axis 1 ({unit})" if unit else "Axis 1")
    assert ("quotient Euclidean" in mapped.method) == metric.startswith("qed")
    assert ("elastic" in mapped.method) == (metric == "qed-elastic")
    assert mapped.account.count(f"Distances are by {row.title}.") == 1
    assert ("rotated" in mapped.method) == (kind == "named" and row.sees_pose)

    comparison = treeviewer.compare_groups(cohort, GROUPS[used], permutations=199)
    if "loops" not in metric:
        assert comparison.tests["location"].p <= 0.05
    assert ("size" in comparison.tests) == (unit == "mm")
    assert (comparison.branches is not None) == metric.startswith("qed")
    axes = [plot.y.title for plot in comparison_plots(comparison).values()]
    said = json.dumps([comparison.record(), comparison.rows(), mapped.record(), axes])
    assert "()" not in said and "layout" not in said and (unit == "mm" or " mm" not in said)

    if row.has_geodesic:
        path = cohort.geodesic(cohort.entries[0], cohort.entries[-1])
        sign = "≤" if metric == "qed-elastic" else "="  # its search proves nothing
        assert headline(path) == f"{row.title} {sign} {measured(matrix[0, -1], unit)}"
        assert treeviewer.distance(path.a, path.at(0.3), metric=metric) == pytest.approx(0.3 * matrix[0, -1], rel=0.05)
        mean = treeviewer.centre_of(cohort)
        assert mean.centre.variance < (matrix**2).mean(axis=1).min()
        assert "()" not in repr([mean.rows(), mean.branch_rows()[0], mean.cost_title])


def test_phylograms_fall_to_bhv_and_say_so():
    trees = phylograms()
    assert treeviewer.distance(*trees[:2]) == treeviewer.distance(*trees[:2], metric="bhv")
    assert treeviewer.geodesic(*trees[:2]).measured_by == "bhv"
    for result in (treeviewer.map_of(trees), treeviewer.centre_of(trees), treeviewer.clusters_of(trees)):
        assert result.account.startswith("QED needs coordinates, so these phylograms are compared by BHV.")
        assert "Billera" in result.method and "spur" not in result.method and "landmarks" not in result.method
    with pytest.raises(TreeviewerError, match=r"t0 came without coordinates, which QED needs; choose .*BHV"):
        treeviewer.distances(trees, metric="qed")
    with pytest.raises(TreeviewerError, match=r"came without coordinates\. The map shows"):
        treeviewer.modes_of(trees)


def test_bhv_stands_in_for_phylograms_and_nothing_for_plants():
    cohort = cohort_of(phylograms(), "edit-count")
    assert "so the morph is by BHV" in account(cohort.geodesic(cohort.entries[0], cohort.entries[7]))
    assert "so all of this is by BHV" in treeviewer.centre_of(cohort).account
    plants = cohort_of(SETS["plants"], "edit-count")
    with pytest.raises(TreeviewerError, match="none that has one suits these trees"):
        treeviewer.centre_of(plants)
    assert "lie 1.414 edits from it" in treeviewer.centre_of(plants, "medoid").sentence


def test_variation_is_by_qed_under_a_geodesic_that_has_no_curves():
    modes = treeviewer.modes_of(cohort_of(SETS["named"], "bhv"), 1)
    assert "so all of this is by QED" in modes.account and modes.record()["metric"] == "qed"


def test_only_curves_are_held_to_names():
    assert "shared name" not in cohort_method(Settings(metric="bhv", held=True))
    with pytest.raises(TreeviewerError, match="cannot be held to names"):
        treeviewer.distance(*SETS["named"][:2], metric="bhv", held=True)


def test_trees_without_names_are_refused_by_name():
    bare = replace(SETS["named"][0], attributes={}, name="bare")
    with pytest.raises(TreeviewerError, match=r"finds neither in bare; choose the metric QED.*Or exclude that tree"):
        cohort_of([*SETS["named"], bare], "bhv").distances()


def test_phylograms_are_kinds_of_their_own():
    study = Study().added(*phylograms()[:3], *phylograms(rooted=False)[3:5], SETS["plants"][5], SETS["named"][6])
    assert [*kinds(study)] == ["rooted phylograms", "unrooted phylograms", "no coordinates", "3D"]
    assert Cohort.of(study, "unrooted").names == ["t3", "t4"]


def test_phylograms_that_are_drawn_alike_are_told_apart():
    def tree(labels="abc", length=1.0, rooted=True):
        return phylogram([-1, 0, 0, -1], ["", *labels], [length] * 4, rooted=rooted)

    assert len({fingerprint(own) for own in (tree(), tree("acb"), tree(length=2), tree(rooted=False))}) == 4
    mean = treeviewer.mean([tree(), tree(length=2), tree(length=6)]).tree
    np.testing.assert_allclose(mean.attributes["branch length"], 3, rtol=1e-3)


def test_an_airway_takes_the_corrected_names():
    tree = treeviewer.demo_subjects()[0].grow()
    named, swapped = treeviewer.names_of(tree), tree
    for old, new in (("RB1", "RB10"), ("RB10", "RB1")):
        swapped = treeviewer.rename_branch(swapped, int(named.to_stored[named.branch(old)]), new)
    assert cohort_of([tree, replace(swapped, name="swapped")], "bhv").distances()[0, 1] > 10


def test_phylograms_with_other_leaves_are_compared_on_those_they_share():
    more = phylogram([-1, 0, 0, 2, 2, -1], ["", "a", "", "b", "x", "c"], [1, 1, 1, 3, 9, 1], name="more")
    fewer = phylogram([-1, 0, 0, -1], ["", *"abc"], [1, 1, 1, 1], name="fewer")
    mapped = treeviewer.map_of([more, fewer])
    assert mapped.sentence == "The two trees lie 3 apart." and mapped.account.endswith("share count; dropped x.")
    assert Settings().geodesic(more, fewer).length == pytest.approx(3)
    assert "dropped x" in treeviewer.centre_of(cohort_of([more, fewer], "rf")).account
    strange = phylogram([-1, 0, 0, -1], ["", *"ayz"], [1, 1, 1, 1], name="strange")
    with pytest.raises(TreeviewerError, match=r"2 edits, but there is no morph\. fewer, strange have 1 leaf in common"):
        Settings(metric="edit-count").geodesic(fewer, strange)
