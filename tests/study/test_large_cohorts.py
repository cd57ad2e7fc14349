"""A large cohort's results are near the exact ones, cost no more than they should, and say what they are."""

from dataclasses import replace

import numpy as np
import pytest

import treeviewer
from tests.large_cohorts import BRANCHES, CHECKED, COUNT, LANDMARKS, SAMPLE, large_cohort
from tests.small_cohorts import LEFT
from treeviewer.engine.statistics.inference import resizing
from treeviewer.engine.statistics.inference.branches import CALIBRE
from treeviewer.study.cohort import Cohort
from treeviewer.study.distance_table import distance_table
from treeviewer.study.groups import findings
from treeviewer.study.settings import Settings
from treeviewer.study.study import Study


@pytest.fixture
def trial(monkeypatch):
    return large_cohort(monkeypatch)


def cohort_of(trees, **settings):
    return Cohort.of(Study(settings=Settings(align=False, **{"metric": "qed"} | settings)).added(*trees))


def says_so(result):
    record = result.record()
    in_rows = all(row.get("approximate") for row in record.get("trees", ()))
    return record["approximate"] and in_rows and "Approximate" in result.account and "hash" in result.method


def test_nothing_measures_all_pairs_and_everything_says_so(trial, monkeypatch):
    cohort, sizes, measure = cohort_of(trial[0]), [], Settings.distances
    monkeypatch.setattr(Settings, "distances", lambda own, some, _: sizes.append(len(some)) or measure(own, some))
    for analysis in treeviewer.map_of, treeviewer.clusters_of, treeviewer.outliers_of, treeviewer.centre_of:
        assert says_so(analysis(cohort))
    assert says_so(treeviewer.compare_groups(cohort, trial[1], permutations=99))
    assert f"{CHECKED} of the {COUNT} trees" in distance_table(cohort).sentence
    assert sizes == [CHECKED] and cohort.measured().to_landmarks.shape == (COUNT, LANDMARKS)
    assert not treeviewer.map_of(cohort_of(trial[0], in_full=True)).approximate and sizes == [CHECKED, COUNT]
    assert not treeviewer.map_of(cohort_of(trial[0], metric="wang-marron")).approximate


def test_what_rests_on_a_sampled_mean_says_so_though_its_own_distances_are_all_measured(trial):
    trees, groups = trial
    rows = tuple((tree.name, str(place % 7)) for place, tree in enumerate(trees))
    study = Study(settings=Settings(align=False, metric="wang-marron")).added(*trees)
    study = study.with_table(treeviewer.SubjectTable("ages", ("id", "age"), rows, "id"))
    assert says_so(treeviewer.modes_of(study, 1)) and says_so(trend := treeviewer.trend_of(study, "age"))
    assert "landmark" in trend.method and not treeviewer.map_of(study).approximate
    few = treeviewer.compare_groups(cohort_of(trees), groups[:16] + [None] * (COUNT - 16), permutations=99)
    assert says_so(few) and "landmark trees" not in few.method


def test_the_map_is_nearly_as_good_as_that_of_all_pairs_and_takes_guests(trial):
    cohort = cohort_of(trial[0])
    found, exact = treeviewer.map_of(cohort), treeviewer.embed(cohort.distances())
    assert replace(exact, points=found.points).stress < exact.stress + 0.04
    assert found.track(*cohort.entries[:2])[[0, -1]] == pytest.approx(found.points[:2])
    a, b, distance, _ = found.shepard_rows()[-1]
    assert distance == cohort.distances()[cohort.names.index(a), cohort.names.index(b)]
    assert "approximate" in repr(treeviewer.embed(trial[0], method="classical"))


def test_landmarks_go_by_shape_and_not_by_order_or_name(trial):
    renamed = [replace(tree, name=f"t{place}") for place, tree in enumerate(trial[0][::-1])]
    for one, other in zip(*(cohort_of(trees).landmarks() for trees in (trial[0], renamed)), strict=True):
        assert np.array_equal(one.points, other.points)


def test_the_mean_of_trees_that_branch_alike_is_their_average(trial):
    weights = np.arange(COUNT) % 3
    found = treeviewer.mean(trial[0], weights=weights, metric="qed")
    vectors = np.array([tree.ends - tree.starts for tree in trial[0]])
    squares = ((vectors - np.average(vectors, 0, weights)) ** 2).sum(axis=(1, 2))
    assert found.sought_among == SAMPLE and found.distances == pytest.approx(squares**0.5)
    assert not treeviewer.mean(trial[0], metric="qed", in_full=True).sought_among


@pytest.mark.parametrize(("kind", "metric"), [("medoid", "qed"), ("medoid", "wasserstein"), ("typical", "qed")])
def test_other_centres_come_from_a_sample_and_are_measured_against_all(trial, kind, metric):
    cohort = cohort_of(trial[0], metric=metric)
    found = treeviewer.centre_of(cohort, kind)
    true = treeviewer.distances_to([found.tree], cohort.prepared(), metric=metric)[0]
    assert says_so(found) and found.centre.distances == pytest.approx(true, abs=1e-6)


def test_the_planted_difference_is_found_and_size_is_removed_alike_in_both_ways(trial, monkeypatch):
    found = treeviewer.compare_groups(cohort_of(trial[0]), trial[1], permutations=199)
    assert found.tests["location"].p <= 0.01 and found.tests["classification"].effect > 0.9
    assert found.branches.flagged[CALIBRE].sum() == LEFT[:BRANCHES].sum()
    assert resizing.resizes_freely("qed")
    monkeypatch.setattr(findings, "resizes_freely", lambda metric: False)
    anew = treeviewer.compare_groups(cohort_of(map(replace, trial[0])), trial[1], permutations=199)
    assert anew.answer.at_one_size.location.f == pytest.approx(found.answer.at_one_size.location.f, rel=1e-4)
