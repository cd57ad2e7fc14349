import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import treeviewer
from tests.small_cohorts import person, well_and_ill
from treeviewer import Cohort, Settings, Study, TreeviewerError, associate, compare_groups
from treeviewer.engine.statistics.inference.branches import CALIBRE, LENGTH, PRESENCE, branch_tests
from treeviewer.engine.statistics.inference.designing import design
from treeviewer.model.editing import pruned
from treeviewer.render.plots.groups import comparison_plots
from treeviewer.study.groups import group_means, group_morph

QUICK = {"permutations": 199}


@cache
def shared(**illness):
    """Tests that share a cohort share its mean, which is most of the work."""
    trees, groups = well_and_ill(**illness)
    return Cohort.of(Study().added(*trees)), groups


def compared(trees, by=None, **options):
    """Whatever the case, all that a result offers can be made, and holds no NaN."""
    result = compare_groups(trees, by, **QUICK, **options)
    json.dumps([result.record(), result.rows(), result.branches.rows()], allow_nan=False)
    assert comparison_plots(result)
    return result


def test_a_pure_narrowing_is_found_with_plain_qed_and_named():
    trees, groups = well_and_ill(left_calibre=0.75)
    result = compared(Study(settings=Settings(metric="qed")).added(*trees), groups)
    branches = result.branches
    assert result.tests["calibre"].p <= 0.01 < 0.05 < result.tests["location"].p
    assert (branches.tree.attributes["differs"] == "narrower").tolist() == (
        branches.tree.attributes["lobe"] == "left"
    ).tolist()
    assert branches.effects[CALIBRE, branches.flagged[CALIBRE]] == pytest.approx(-25, abs=4)
    assert "In case, 7 branches (all in left) are typically 25% narrower" in result.sentence
    assert result.account == "n = 16 (case 8, control 8). Distances are by QED."


def test_the_demos_difference_is_found_in_its_lobe_alone():
    subjects = treeviewer.demo_subjects()[:24]
    result = compared([own.grow() for own in subjects], [own.group for own in subjects])
    lobes = result.branches.tree.attributes["lobe"][result.branches.flagged.any(axis=0)]
    assert set(lobes) == {"LLL"} and len(lobes) >= 40
    assert (
        result.account.endswith("synthetic.") and result.rows()[0][-1] == result.branches.rows()[0][-1] == "synthetic"
    )


def test_size_is_told_from_shape():
    larger, reshaped = compared(*shared(size=1.3)), compared(*well_and_ill(left_length=1.3))
    assert larger.tests["size"].effect == pytest.approx(30, abs=3)
    for name in ("location", "length", "calibre"):
        assert larger.tests[name].p <= 0.01 < 0.05 < larger.tests[name].p_at_one_size
    assert "no longer clear in overall shape" in larger.sentence and "remains in overall shape" in reshaped.sentence
    assert (
        "scaled to one size beforehand"
        in compared(Study(settings=Settings(scale=True)).added(*(own := well_and_ill(4, size=1.3))[0]), own[1]).sentence
    )


def test_a_branch_that_was_not_reached_is_missing_and_not_narrow():
    result = compared(*well_and_ill(branches=11))
    assert result.branches.flagged.sum(axis=1)[[PRESENCE, LENGTH, CALIBRE]].tolist() == [4, 0, 0]
    assert result.tests["calibre"].p > 0.05 and abs(result.tests["calibre"].effect) < 2


def test_a_scan_that_misses_thin_branches_does_not_make_the_rest_wide():
    def scanned(seed, least, **illness):
        tree = person(seed, **illness)
        noise = np.where(tree.generations == 3, np.random.default_rng(seed).lognormal(-0.15, 0.15, 15), 1)
        tree = replace(tree, radii=tree.radii * noise[tree.point_branches])
        return pruned(tree, (tree.generations < 3) | (noise > least))

    groups, controls = ["control"] * 12 + ["case"] * 12, [scanned(seed, 0) for seed in range(12)]
    shallow = compared(controls + [scanned(seed, 0.86) for seed in range(12, 24)], groups)
    assert shallow.tests["calibre"].effect > 2 and shallow.tests["calibre"].p > 0.05
    assert "branch presence" in shallow.sentence and "reaches less far" in shallow.sentence
    assert "--common-depth" in shallow.sentence
    cut = compared(Study().added(*shallow.cohort.trees).with_settings(Settings(common_depth=True)), groups)
    assert "lower before the cut" in cut.sentence and "--common-depth" not in cut.sentence
    both = compared(controls + [scanned(seed, 0.86, left_calibre=0.75) for seed in range(12, 24)], groups).branches
    assert set(both.tree.attributes["lobe"][both.flagged[CALIBRE]]) == {"left"}


def test_a_slight_difference_in_depth_hides_no_marked_widening():
    parents, ill = (np.arange(15) - 1) // 2, np.arange(24) >= 12
    rng = np.random.default_rng(0)
    measures = 1 + rng.normal(0, 0.03, (24, 3, 15)) * np.array([0, 1, 1])[:, None]
    measures[ill, CALIBRE, 4] += 0.25
    reaches = np.where(ill, 1000, 1010) + rng.integers(3, size=24)
    found = branch_tests(measures, parents, reaches, design(ill.astype(str)), permutations=199)
    assert found.shallowness
    assert np.flatnonzero(found.each.p[CALIBRE] <= 0.05).tolist() == [4]


def test_steady_trunks_are_not_judged_by_the_noise_of_twigs():
    parents, ill = (np.arange(63) - 1) // 2, np.arange(12) >= 6
    measures = np.ones((12, 3, 63))
    measures[:, CALIBRE] = np.random.default_rng(0).normal(size=(12, 63)) * np.where(np.arange(63) < 8, 0.02, 0.5)
    measures[ill, CALIBRE, 1] -= 0.15
    found = branch_tests(measures, parents, np.full(12, 63), design(ill), **QUICK)
    assert np.flatnonzero(found.each.p[CALIBRE] <= 0.05).tolist() == [1]


def test_visits_and_copies_that_only_some_people_have_change_nothing():
    trees, groups = well_and_ill(4, left_calibre=0.95)
    further = [replace(own, name=f"{tree.name} again") for tree in trees[4:] for own in (tree, person(99))]
    cohorts = [Study(settings=Settings(align=False)).added(*own) for own in (trees, trees + further)]
    once = compared(cohorts[0], groups)
    often = compared(cohorts[1], groups + ["case"] * 8, persons=[*range(8), *np.repeat(range(4, 8), 2)])
    assert often.summary() == once.summary()
    assert np.array_equal(often.branches.p, once.branches.p, equal_nan=True)
    assert "everyone counts with 1 tree" in often.account


def test_one_small_p_among_many_is_not_called_a_difference():
    cohort, rng = shared()[0], np.random.default_rng(0)
    results = (compare_groups(cohort, rng.permutation(list("ab" * 8)), **QUICK) for _ in range(60))
    result = next(own for own in results if 0.03 < own.tests["calibre"].p <= 0.05)
    assert result.tests["calibre"].corrected_p > 0.05
    assert "do not clearly differ" in result.sentence and "chance could account for" in result.sentence


def test_progress_never_goes_back():
    shares, trees = [], [person(seed) for seed in range(100, 109)]
    compare_groups(trees, list("abc" * 3), **QUICK, progress=lambda done, total: shares.append(done / total))
    assert shares == sorted(shares) and shares[-1] > 0.9


def test_the_stages_are_named_and_the_sentences_come_apart():
    stages, trees = [], [person(seed) for seed in range(110, 118)]
    result = compare_groups(trees, ["St. Anne", "St. Mary"] * 4, **QUICK, announce=stages.append)
    assert stages[1:4] == ["Distances", "Finding the mean", "Testing"]
    assert result.sentences[0].startswith("The groups St. Anne and St. Mary") and len(result.sentences) > 2


def test_trees_without_radii_say_so():
    trees, groups = well_and_ill(3)
    assert "The trees have no radii" in compared([replace(tree, radii=None) for tree in trees], groups).details[0]
    assert "without p00, for lack of radii" in compared([person(0, radii=False), *trees[1:]], groups).details[0]


def test_missing_values_leave_a_person_out_with_the_reason():
    trees, groups = shared()
    result = compared(trees, [None, *groups[1:-1], "odd"], adjust={"height": [1, np.nan, *np.arange(14) % 5]})
    assert result.account == (
        "n = 13 (case 7, control 6). Left out p00: no value for group. Left out p01: no value for height. "
        "Left out p15: the only person in the group. Distances are by Elastic QED, and branches are matched by QED."
    )


def test_visits_are_paired_where_the_group_changes_within_persons():
    sizes = np.random.default_rng(0).lognormal(0, 0.3, 9)
    trees = [person(2 * own + visit, size=sizes[own] * (1 + visit / 10)) for own in range(9) for visit in (0, 1)][:-1]
    visits, persons = (["pre", "post"] * 9)[:-1], np.arange(17) // 2
    result = compared(trees, visits, persons=persons)
    assert result.question.paired and result.question.groups == ("pre", "post")
    assert result.tests["size"].effect == pytest.approx(10, abs=2) and result.tests["size"].p < 0.05
    assert "n = 8 with 16 trees" in result.account and "Left out p16: no tree of the same person" in result.account
    assert compared(trees, visits).tests["size"].p > 0.05


def test_one_person_in_both_groups_does_not_make_a_design_paired():
    result = compared(*shared(), persons=[*range(15), 0])
    assert not result.question.paired and "Left out p00, p15: the person is in several groups" in result.account


def test_many_trees_of_few_people_are_too_few():
    result = compared(*well_and_ill(6, size=2), persons=np.arange(12) // 2)
    assert "too few people" in result.sentence and not result.branches.flagged.any()
    assert min(test.p for test in result.tests.values()) >= 0.1 - 1e-9


def test_three_groups_are_compared_in_pairs_or_chosen():
    trees, groups = [person(seed, left_length=1.4 if seed >= 14 else 1) for seed in range(21)], np.repeat([1, 2, 3], 7)
    tests = compared(trees, groups).tests
    assert max(tests["1 and 3"].p, tests["2 and 3"].p) < 0.05 < tests["1 and 2"].p
    chosen = compared(trees, groups, groups=(3, 1))
    assert chosen.tests["length"].effect < 0 and "not 3 or 1" in chosen.account


def test_a_number_gets_its_slope_in_plain_units():
    ages = np.linspace(20, 60, 16)
    result = associate([person(seed, left_calibre=1.01**age) for seed, age in enumerate(ages)], ages, **QUICK)
    assert result.branches.effects[CALIBRE, result.branches.flagged[CALIBRE]] == pytest.approx([10.5] * 7, abs=2.5)
    assert "For each 10 more of value" in result.sentence and comparison_plots(result)


def test_drawn_groups_get_no_p_value():
    study = Study().added(*well_and_ill(size=1.3)[0])
    result = compared(study.with_entries(replace(entry, drawn_group="lasso") for entry in study.entries[8:]))
    assert all(test.p is test.p_at_one_size is None for test in result.tests.values())
    assert np.isnan(result.branches.p).all() and "by construction" in result.sentence
    assert "p =" not in " ".join([result.sentence, *result.details])


def test_identical_trees_differ_in_nothing():
    result = compared([person(0)] * 8, list("aaaabbbb"))
    assert {test.p for test in result.tests.values()} == {1}


def test_the_morph_runs_between_the_groups_means():
    result = compared(*shared(size=1.3))
    means, path = group_means(result), group_morph(result)
    assert means["case"].tree.lengths.sum() / means["control"].tree.lengths.sum() == pytest.approx(1.3, abs=0.03)
    assert (path.a.name, path.b.name) == ("Mean of control", "Mean of case")


def test_a_result_is_remembered_only_for_the_same_values():
    cohort, groups = shared(size=1.3)
    first = compared(cohort, groups)
    assert compared(cohort, groups).answer is first.answer
    assert compared(cohort, groups[::2] * 2).tests["size"].p > 0.05


@pytest.mark.parametrize(
    ("count", "by", "options", "sentence"),
    [
        (1, "a", {}, "no column 'a'"),
        (2, None, {}, "attach a subject table"),
        (2, ["a", "b"], {}, "two groups of two people"),
        (4, ["a", "b"], {}, "2 values for 4 trees"),
        (4, [None] * 4, {}, "No tree has a value"),
        (4, list("aabb"), {"groups": ["a", "c"]}, "choose from a or b"),
        (4, list("aabb"), {"paired": True}, "A paired test needs"),
        (4, list("aabb"), {"adjust": "group"}, "both tested and adjusted"),
        (4, list("aabb"), {"adjust": {"x": [1, 3, 2, 4], "y": [2, 1, 1, 3]}}, "too few people"),
        (6, list("aaabbb"), {"adjust": {"scanner": list("xxxyyy")}}, "completely confounded"),
        (4, list("aabb"), {"permutations": 0}, "Choose from 99"),
    ],
)
def test_what_cannot_be_asked_gets_a_sentence(count, by, options, sentence):
    with pytest.raises(TreeviewerError, match=sentence):
        compare_groups([person(seed) for seed in range(count)], by, **options)


def test_scanners_that_are_numbered_are_adjusted_for_as_classes():
    scanners, groups = np.repeat([1, 2, 3], 8), list("aaaaaaab" + "abbbbbbb" + "aaaaaaab")
    trees = [person(seed, size=1.3 if scanner == 2 else 1) for seed, scanner in enumerate(scanners)]
    assert compared(trees, groups).tests["location"].p <= 0.01
    assert compared(trees, groups, adjust={"scanner": scanners}).tests["location"].p > 0.05
