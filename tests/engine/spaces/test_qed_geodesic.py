from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial import KDTree

from tests.brute_force import brute_force_qed
from tests.trees import curved, random_tree, regrouped_pair
from treeviewer import Tree, distance, geodesic

both_orders = pytest.mark.parametrize("ordered", [False, True])


def farthest(points, others):
    return max(KDTree(points).query(others)[0].max(), KDTree(others).query(points)[0].max())


@both_orders
def test_the_tree_at_t_is_t_of_the_way(ordered):
    rng = np.random.default_rng(11)
    pairs = [regrouped_pair(rng, rng.integers(3, 7), 2, ordered) for _ in range(150)]
    pairs += [(random_tree(rng, 8, 2), random_tree(rng, 7, 2)) for _ in range(100)]
    for a, b in pairs:
        path, t = geodesic(a, b, ordered=ordered), rng.uniform(0.05, 0.95)
        assert distance(a, path.at(t), ordered=ordered) == pytest.approx(t * path.length, abs=1e-7)
        assert distance(path.at(t), b, ordered=ordered) == pytest.approx((1 - t) * path.length, abs=1e-7)


@both_orders
def test_brute_force_agrees_on_the_way_travelled(ordered):
    rng = np.random.default_rng(12)
    for _ in range(15):
        a, b = regrouped_pair(rng, 3, 2, ordered)
        t = rng.uniform(0.05, 0.95)
        middle = geodesic(a, b, ordered=ordered).at(t)
        assert brute_force_qed(a, middle, ordered) == pytest.approx(t * brute_force_qed(a, b, ordered))


@both_orders
@pytest.mark.parametrize("tips", [6, 60])
def test_the_drawn_tree_is_continuous_across_transitions(ordered, tips):
    rng = np.random.default_rng(13)
    crossed = 0
    for _ in range(300 // tips):
        path = geodesic(*(curved(tree, rng) for tree in regrouped_pair(rng, tips, 2, ordered)), ordered=ordered)
        for t in path.transitions:
            before, during, after = path.at(t - 1e-7), path.at(t), path.at(t + 1e-7)
            assert farthest(before.points, after.points) < 1e-4
            assert farthest(before.points, during.points) < 1e-4
            crossed += 1
    assert crossed > 10


def test_the_morph_starts_and_ends_on_the_full_curves():
    rng = np.random.default_rng(14)
    a, b = (curved(tree, rng) for tree in regrouped_pair(rng, 40))
    b = replace(b, points=b.points + 5, radii=2 * b.radii)
    path = geodesic(a, b)
    assert path.at(0) is a
    assert path.at(1) is b
    for end, t in ((a, 1e-12), (b, 1 - 1e-12)):
        near = path.at(t)
        gaps, _ = KDTree(np.c_[near.points, near.radii]).query(np.c_[end.points, end.radii])
        assert gaps.max() < 1e-8
        assert near.lengths.sum() == pytest.approx(end.lengths.sum())
        assert near.interpolated


def test_a_planar_twig_passes_beneath_a_branch_that_straddles_it():
    a = Tree.from_vectors([-1, 0, 0, 0], [(0, -5), (-3, -3), (0, 1), (3, -3)])
    b = Tree.from_vectors([-1, 0, 1, 1], [(0, -5), (0, -1), (-3, -3), (3, -3)])
    assert distance(a, geodesic(a, b, ordered=True).at(0.5), ordered=True) == pytest.approx(np.sqrt(0.5))


def test_forks_rearrange_through_a_trifurcation():
    stem, x, y, z = (0, 0, -9), (8, 0, 0), (0, 8, 0), (-6, -6, 0)
    a = Tree.from_vectors([-1, 0, 1, 1, 0], [stem, (0, 0, -1), x, y, z])
    b = Tree.from_vectors([-1, 0, 0, 2, 2], [stem, x, (0, 0, -3), y, z])
    path = geodesic(a, b)
    assert path.length == pytest.approx(1 + 3)
    assert path.transitions == pytest.approx([0.25])
    assert path.matches.tolist() == [[0, 0], [2, 1], [3, 3], [4, 4]]
    assert path.at(path.transitions[0]).parents.tolist() == [-1, 0, 0, 0]


def test_branches_of_no_length_do_not_cross():
    stem, x, y, z = (0, 0, -9), (8, 0, 0), (0, 8, 0), (-6, -6, 0)
    a = Tree.from_vectors([-1, 0, 1, 1, 0], [stem, (0, 0, 0), x, y, z])
    b = Tree.from_vectors([-1, 0, 0, 2, 2], [stem, x, (0, 0, -3), y, z])
    assert distance(geodesic(a, b).at(0.5), b) == pytest.approx(1.5)


def test_attributes_are_carried():
    a = Tree.from_vectors([-1, 0], [(0, 4), (1, 0)], attributes={"flow": [2.0, 1.0], "label": ["a", "twig"]})
    b = Tree.from_vectors([-1], [(0, 5)], attributes={"flow": [6.0], "label": ["b"], "extra": [1]})
    middle = geodesic(a, b).at(0.75)
    assert {name: values.tolist() for name, values in middle.attributes.items()} == {
        "flow": [5.0, 1.0],
        "label": ["b", "twig"],
    }


@pytest.mark.parametrize("t", [-0.1, 1.1, float("nan")])
def test_times_off_the_path_are_refused(t):
    tree = Tree.from_vectors([-1], [(0, 1)])
    with pytest.raises(ValueError, match="between 0 and 1"):
        geodesic(tree, tree).at(t)
