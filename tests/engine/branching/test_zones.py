from itertools import permutations, product

import numpy as np
import pytest
from scipy.stats import chi2
from sklearn.metrics import adjusted_rand_score, homogeneity_score

from benchmarks.zones_trees import SHAPES, are_apart, drawn, inherited, leaning, planted, shaped
from treeviewer import TreeviewerError
from treeviewer.engine.branching.zones.finding import find_zones


def zoning(parents, states, **options):
    return find_zones([parents], [np.asarray(states)], max(*states, 0) + 1, **{"draws": 0} | options)


def zones_of(parents, states, **options):
    return zoning(parents, states, **options).trees[0]


def score(parents, states, cuts, penalty, judge):
    zones, groups = [], {}
    for branch, parent in enumerate(parents):
        zones.append(branch if cuts[branch] else zones[parent] if parent >= 0 else -1)
        if states[branch] >= 0:
            given = states[parent] if judge == "inheritance" and parent >= 0 else -1
            groups.setdefault((zones[-1], given), []).append(states[branch])
    fit = sum(np.log(own.count(state) / len(own)) for own in groups.values() for state in own)
    return fit - penalty * sum(cuts)


@pytest.mark.parametrize("judge", ["mix", "inheritance"])
def test_tiny_trees_get_the_best_of_all_cuts(judge):
    random, were_cut = np.random.default_rng(0), 0
    for run in range(15):
        parents = shaped(SHAPES[run % 5], 9, random)
        states = drawn(leaning(2 + run % 2, 0.85)[planted(parents, 3, 2, random)[0] % 2], random)
        states[run % 9] = -1 if run % 3 == 0 else states[run % 9]
        found = zones_of(parents, states, judge=judge, strictness=0.25)
        cuts = (parents >= 0) & (found.zones != found.zones[parents])
        best = max(score(parents, states, (0, *own), found.penalty, judge) for own in product((0, 1), repeat=8))
        assert found.exact and score(parents, states, cuts, found.penalty, judge) == pytest.approx(best)
        were_cut += cuts.any()
    assert were_cut >= 3


@pytest.mark.parametrize(("state_count", "share"), [(2, 1.0), (2, 0.85), (3, 0.7), (6, 0.6)])
def test_planted_zones_and_their_types_are_recovered(state_count, share):
    random, checked = np.random.default_rng(1), 0
    for shape in SHAPES:
        parents = shaped(shape, 1500, random)
        truth, leading = planted(parents, 4, state_count, random)
        found = zones_of(parents, drawn(leaning(state_count, share)[leading[truth]], random))
        assert adjusted_rand_score(leading[truth], found.types[found.zones]) >= 0.9
        if are_apart(parents, truth, leading):
            assert adjusted_rand_score(truth, found.zones) >= 0.9
            checked += 1
    assert checked >= 2


def test_a_band_that_no_single_cut_shows_is_found_in_a_very_deep_chain():
    truth = np.digitize(np.arange(100_000), [50_000, 50_150])
    states = drawn(leaning(2, 0.8)[truth % 2], np.random.default_rng(2))
    found = zones_of(np.arange(100_000) - 1, states)
    assert np.abs(found.firsts - [0, 50_000, 50_150]).max() < 15 and not found.exact
    assert found.above.tolist() == [-1, 0, 1] and found.types.tolist() == [0, 1, 0]


@pytest.mark.parametrize(("share", "twins"), [(1 / 3, 0), (0.85, 0), (0.05, 0), (0.5, 0.9)])
def test_a_tree_grown_by_one_rule_is_one_zone(share, twins):
    random = np.random.default_rng(3)
    for shape in SHAPES:
        parents = shaped(shape, 800, random)
        states = inherited(parents, leaning(3, share)[None], np.zeros(800, int), random, twins)
        found = zones_of(parents, states, draws=None)
        assert (len(found.firsts), found.patchiness, found.p) == (1, 0, 1)


def test_the_slips_of_copying_are_told_from_nearly_pure_zones_in_small_trees():
    random, copied, placed = np.random.default_rng(8), [], []
    for run in range(30):
        parents = shaped(SHAPES[run % 3], 100, random)
        truth, leading = planted(parents, 2, 2, random)
        copied.append(zones_of(parents, inherited(parents, leaning(2, 0.92)[None], 0 * truth, random)))
        placed.append(zones_of(parents, drawn(leaning(2, 0.97)[leading[truth]], random)))
    assert sum(len(own.firsts) == 1 for own in copied) >= 26 and sum(len(own.firsts) == 2 for own in placed) >= 26


def test_zones_with_one_mix_may_differ_in_inheritance():
    random = np.random.default_rng(4)
    parents = shaped("forking", 2000, random)
    truth, _ = planted(parents, 2, 2, random)
    found = zoning(parents, inherited(parents, np.array([leaning(2, 0.8), leaning(2, 0.2)]), truth, random), draws=9)
    assert found.inherited and len(found.type_counts) == 2 and found.trees[0].p == 0.1
    assert adjusted_rand_score(truth, found.trees[0].zones) >= 0.9


def test_types_are_shared_across_trees():
    random, parents = np.random.default_rng(5), np.arange(400) - 1
    laws = np.repeat([[0, 1], [1, 2], [2, 0], [1, 1]], 200, axis=1)
    found = find_zones([parents] * 4, [drawn(leaning(3, 0.8)[own], random) for own in laws], 3, draws=0)
    assert adjusted_rand_score([0, 1, 1, 2, 2, 0, 1], np.concatenate([own.types for own in found.trees])) == 1
    assert np.argmin(found.bic) == 2 and found.type_counts.sum() == 1600


def test_patchiness_is_the_share_of_entropy_that_zones_explain():
    parents, states = np.arange(300) - 1, drawn(leaning(3, 0.8)[np.arange(300) // 150], np.random.default_rng(6))
    found = zones_of(parents, states, draws=19)
    assert found.patchiness == pytest.approx(homogeneity_score(states, found.zones))
    assert found.penalty == pytest.approx(chi2.isf(0.02 / 300, 2) / 2)
    assert found.p == 0.05 and found.chance.mean() < 0.01
    assert zones_of(parents, states).p is None


def test_likeness_by_chance_is_the_mean_over_all_shuffles():
    parents, states = np.array([-1, 0, 0, 1, 1, 2]), np.array([0, 0, 1, 0, 2, 1])
    shuffles = np.array([*permutations(states)])
    expected = np.mean(shuffles[:, 1:] == shuffles[:, parents[1:]])
    assert zones_of(parents, states).likeness == pytest.approx((3 / 5, expected))


def test_branches_without_a_state_take_the_surrounding_zone():
    random, truth = np.random.default_rng(7), np.arange(1000) // 500
    states = np.where(random.random(1000) < 0.6, -1, drawn(leaning(2, 0.9)[truth], random))
    found = zones_of(np.arange(1000) - 1, states, draws=3)
    assert adjusted_rand_score(truth, found.zones) >= 0.9 and found.counts.sum() == (states >= 0).sum()


@pytest.mark.parametrize("states", [[0], [-1], [1, 1, 1], [-1, -1], [0, 1], [-1, 0, -1]])
def test_trees_with_nothing_to_tell_are_one_zone(states):
    found = zones_of(np.arange(len(states)) - 1, states, draws=None)
    assert found.zones.tolist() == [0] * len(states) and found.patchiness == 0 and found.certainty.tolist() == [1]


def test_branches_that_leave_the_root_together_may_share_a_zone_or_not():
    parents = np.where(np.arange(300) % 100, np.arange(300) - 1, -1)
    for odd in range(3):
        found = zones_of(parents, (np.arange(300) // 100 == odd) * 1)
        assert found.zones[[0, 100, 200]].tolist() == [own == odd for own in range(3)]
        assert found.firsts.tolist() == [100 * (odd == 0), 100 * odd]
        assert found.counts[found.zones[100 * odd]].tolist() == [0, 100] and found.types[found.zones[100 * odd]] == 1


@pytest.mark.parametrize("options", [{"judge": "size"}, {"strictness": 0}, {"strictness": np.nan}, {"draws": -1}])
def test_bad_options_are_refused(options):
    with pytest.raises(TreeviewerError):
        zones_of(np.array([-1]), [0], **options)
