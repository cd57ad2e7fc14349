from dataclasses import replace

import gudhi
import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

import treeviewer
from benchmarks.inputs import space_filling_tree
from treeviewer import Cancelled, Tree, TreeviewerError, loops
from treeviewer.engine.persistence.loops import default_spacing
from treeviewer.engine.persistence.loops_sample import _along, least_spacing, sample
from treeviewer.model.curves import evenly_spaced
from treeviewer.model.topology import sum_above


def coil(turns, radius=10, pitch=0, centre=(0, 0, 0)):
    angles = np.linspace(0, 2 * np.pi * turns, 600)
    return centre + np.column_stack([radius * np.cos(angles), radius * np.sin(angles), pitch * angles / (2 * np.pi)])


def tangle(seed, dimension=3, count=25):
    rng = np.random.default_rng(seed)
    parents = [rng.integers(-1, branch) if branch else -1 for branch in range(count)]
    return Tree.from_vectors(parents, rng.normal(size=(count, dimension)))


def by_gudhi(points):
    simplices = gudhi.RipsComplex(points=points).create_simplex_tree(1)
    simplices.collapse_edges()
    simplices.expansion(2)
    simplices.compute_persistence(2, min_persistence=1e-7)
    return simplices.persistence_intervals_in_dimension(1)


def test_a_ring_is_born_at_its_gap_and_dies_at_its_inscribed_triangle():
    found = loops(Tree.from_curves([-1], [coil(0.95)[:, :2]]), spacing=0.6)
    assert found.points == pytest.approx(np.array([[20 * np.sin(0.05 * np.pi), 10 * np.sqrt(3)]]), abs=0.3)
    assert found.certain.all() and found.bound == 0.6 and not found.exact
    curve = found.where(0).curve
    assert (curve[0] == curve[-1]).all() and len(curve) == len(found.sample.points) + 1


def test_a_helix_has_one_lasting_loop_born_at_its_pitch():
    found = loops(Tree.from_curves([-1], [coil(2, pitch=3)]), spacing=1)
    assert found.certain.sum() == 1
    assert found.points[0] == pytest.approx([3, np.hypot(10 * np.sqrt(3), 1)], abs=0.5)


@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize("seed", range(2))
def test_it_agrees_with_gudhi_on_the_whole_filtration(seed, dimension):
    found = loops(tangle(seed, dimension), spacing=0.4)
    expected = by_gudhi(found.sample.points)
    assert len(found) == len(expected) > 2 and gudhi.bottleneck_distance(found.points, expected) < 1e-9
    for (curve, _), birth in zip(found.places, found.births, strict=True):
        steps = np.linalg.norm(np.diff(curve, axis=0), axis=1)
        assert len(steps) >= 4 and steps[-1] == pytest.approx(birth) == steps.max()


def test_equal_distances_and_repeated_points_are_no_trouble():
    comb = Tree.from_vectors([-1, -1, 0, 0, 2, 2, 2], [(4, 0), (0, 8), (4, 0), (0, 8), (0, 8), (0, 8), (0, 0)])
    found = loops(comb, spacing=1)
    expected = by_gudhi(found.sample.points)
    assert len(found.places) == len(expected) > 0 and gudhi.bottleneck_distance(found.points, expected) < 1e-9


def test_the_bound_holds():
    tree = tangle(4)
    coarse, fine = loops(tree, spacing=0.5), loops(tree, spacing=0.1)
    reach = KDTree(coarse.sample.points).query(evenly_spaced(tree, 50).reshape(-1, 3))[0].max()
    assert 0.2 < reach <= coarse.bound / 2
    assert 0 < gudhi.bottleneck_distance(coarse.points, fine.points) <= coarse.bound


def test_the_files_points_order_and_pose_do_not_matter():
    tree = tangle(5, count=12)
    order = np.lexsort((-np.arange(len(tree)), sum_above(tree.parents, np.ones(len(tree)))))
    parents = np.append(np.argsort(order), -1)[tree.parents[order]]
    shares = np.array([0, 0.01, 0.02, 0.7, 1])[:, None]
    other = Tree.from_curves(parents, [(1 - shares) * tree.starts[own] + shares * tree.ends[own] for own in order])
    other = replace(other, points=Rotation.from_rotvec([1, 2, 3]).apply(other.points.copy()) + 50)
    first, second = loops(tree, spacing=0.2), loops(other, spacing=0.2)
    assert default_spacing(tree) == pytest.approx(default_spacing(other)) and len(first) > 0
    assert gudhi.bottleneck_distance(first.points, second.points) < 1e-9


def test_each_loop_names_its_own_branches():
    big, small = coil(0.9, centre=(-10, 0, 0)), coil(0.9, 5, centre=(-5, 0, 40))
    pieces = [big[:300], big[299:301], big[300:], [(0, 0, 0), small[0]], small]
    found = loops(Tree.from_curves([-1, 0, 1, -1, 3], pieces), spacing=1.1)
    assert 1 not in found.sample.branches
    assert found.where(0).branches.tolist() == [0, 1, 2]
    assert found.where(1).branches.tolist() == [3, 4]  # it closes on the stem
    assert found.where(1).curve[:, 2] == pytest.approx(40, abs=found.spacing)


def test_a_dense_coil_takes_fewer_points():
    tree = Tree.from_curves([-1], [coil(8, pitch=2)])
    assert 200 < len(sample(tree, default_spacing(tree)).points) < 500


def test_odd_input():
    line = Tree.from_vectors([-1], [(1, 0)])
    assert len(loops(line, spacing=0.1)) == len(loops(line, spacing=50)) == 0
    for spacing in (0, 1e-9, -1, np.nan, np.inf):
        with pytest.raises(TreeviewerError, match="or more"):
            loops(line, spacing=spacing)
    for vectors in (np.zeros((1, 3)), np.zeros((1, 0))):
        with pytest.raises(TreeviewerError, match="no length"):
            loops(Tree.from_vectors([-1], vectors))


def test_it_can_be_cancelled():
    def cancel(done, total):
        raise Cancelled

    with pytest.raises(Cancelled):
        loops(tangle(0), progress=cancel)


def test_real_arteries_agree_with_gudhi(data):
    found = loops(treeviewer.read(data / "vessel/brava/swc/BG001.CNG.swc"), spacing=25)
    assert len(found) > 100 and gudhi.bottleneck_distance(found.points, by_gudhi(found.sample.points)) < 1e-9


def test_a_bushy_tree_is_covered_through_space():
    tree = space_filling_tree(6000, 0, points_a_branch=2)
    cloud = sample(tree, spacing := least_spacing(tree))
    assert cloud.thinned and len(cloud.points) <= 1500 < 2 / 3 * len(_along(tree, spacing).points)
    assert KDTree(cloud.points).query(evenly_spaced(tree, 9).reshape(-1, 3))[0].max() <= spacing / 2
