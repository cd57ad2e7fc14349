from dataclasses import replace

import numpy as np
import pytest

import treeviewer
from tests.shorter_scans import coarsened
from tests.trees import curved, moved, random_tree
from treeviewer import Tree, prepare
from treeviewer.engine.spaces.inlet import rms_radius, total_length
from treeviewer.engine.statistics.depth import at_common_depth
from treeviewer.study.depth import depth_note


def with_tips(count, seed=0):
    rng = np.random.default_rng([count, seed])
    parents = (np.arange(2 * count - 1) - 1) // 2
    return replace(curved(Tree.from_vectors(parents, rng.normal(size=(len(parents), 3))), rng), name=f"of {count}")


def tips(trees):
    return [int(tree.is_tip.sum()) for tree in trees]


def test_one_length_comes_off_every_end_and_the_twig_goes_with_it():
    vectors = [(0, 0, -10), (-8, 0, 0), (4, 0, 0), (0, 1, 0), (5, 0, 0)]
    deep = Tree.from_vectors([-1, 0, 0, 2, 2], vectors, radii=[3, 3, 2, 1, 2, 2, 1, 1, 2, 1], name="deep")
    cut, same = prepare([deep, with_tips(2)], common_depth=True, align=False, drop_spurs=False)
    assert cut.parents.tolist() == [-1, 0, 0]
    np.testing.assert_allclose(cut.ends, [(0, 0, -10), (-7, 0, -10), (8, 0, -10)])
    np.testing.assert_allclose(cut.radii[cut.offsets[1:] - 1], [3, 1.125, 1.2])
    assert "3 tips to the common depth of these two trees (2 tips, set by of 2): 1 mm off" in cut.repairs[-1]
    assert "17% of its length" in cut.repairs[-1]
    assert np.array_equal(same.points, with_tips(2).points)


def test_a_wide_vessel_that_leaves_the_scan_stays_whole():
    vectors = [(0, 0, -10), (-8, 0, 0), (4, 0, 0), (0, 1, 0), (5, 0, 0)]
    deep = Tree.from_vectors([-1, 0, 0, 2, 2], vectors, radii=np.repeat([3, 3, 2, 1, 1], 2))
    np.testing.assert_allclose(at_common_depth([deep, with_tips(2)])[0].ends[1:], [(-8, 0, -10), (8, 0, -10)])


@pytest.mark.parametrize("seed", range(20))
def test_a_scan_that_stops_short_of_every_end_becomes_the_same_tree(seed):
    rng = np.random.default_rng(seed)
    tree = curved(random_tree(rng, 60), rng)
    shallow = at_common_depth([tree, with_tips(12)])[0]
    direct, stepwise, _ = at_common_depth([tree, shallow, with_tips(7)])
    assert tips([shallow, direct, stepwise]) == [12, 7, 7]
    np.testing.assert_allclose(direct.points, stepwise.points, atol=1e-9)


def test_size_pose_and_radii_do_not_change_what_is_cut():
    tree = with_tips(30)
    larger = replace(moved(replace(tree, points=1.3 * tree.points), np.random.default_rng(0)), radii=None)
    first, second, _ = at_common_depth([tree, larger, with_tips(20)])
    assert tips([first, second]) == [20, 20]
    np.testing.assert_allclose(second.lengths, 1.3 * first.lengths)


def test_equal_twigs_stay_together():
    parents = (np.arange(15) - 1) // 2
    even = Tree.from_vectors(parents, [(0.1, 0.2 * (-1) ** branch, 0.3) for branch in range(15)])
    assert [tips(at_common_depth([even, with_tips(count)]))[0] for count in (5, 4, 3)] == [8, 4, 4]


@pytest.mark.parametrize(
    ("counts", "after", "words"),
    [
        ([40, 12, 36, 44], [36, 12, 36, 36], "where 36 tips are usual, and so still shallower than the rest: of 12."),
        ([40, 2, 3, 36, 44, 38], [36, 2, 3, 36, 36, 36], "the rest: of 2, of 3."),
        ([40, 12, 13, 36, 44, 38], [13, 12, 13, 13, 13, 13], "check of 13, and exclude it if it is broken"),
        ([40, 4], [4, 4], "check of 4"),
        ([9, 9, 9], [9, 9, 9], "No tree goes beyond the common depth of 3 trees (9 tips"),
    ],
)
def test_a_broken_scan_sets_no_depth_or_else_is_named(counts, after, words):
    cut = at_common_depth([with_tips(count, seed) for seed, count in enumerate(counts)])
    assert tips(cut) == after and words in depth_note(cut)


def test_a_mean_is_not_cut_and_sets_no_depth():
    means = [replace(with_tips(count), derived=True) for count in (15, 40)]
    assert tips(at_common_depth([*means, with_tips(30), with_tips(20)])) == [15, 40, 20, 20]


def test_a_coarser_scan_no_longer_passes_for_a_smaller_lung(data):
    fine = treeviewer.read(data / "airway" / "retest" / "305_timi.nii.gz")
    pair = fine, coarsened(fine, 2)
    whole, cut = (prepare(pair, align=False, common_depth=own) for own in (False, True))
    assert total_length(whole[1]) < 0.5 * total_length(whole[0]) and rms_radius(whole[1]) < 0.9 * rms_radius(whole[0])
    assert total_length(cut[1]) == pytest.approx(total_length(cut[0]), rel=0.15)
    assert rms_radius(cut[1]) == pytest.approx(rms_radius(cut[0]), rel=0.05)
