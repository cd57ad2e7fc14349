from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.spatial.transform import Rotation

import treeviewer
from tests.trees import curved, random_tree, regrouped_pair, shuffled
from treeviewer.engine.spaces.elastic.courses import Courses
from treeviewer.engine.spaces.elastic.masses import NORM, Masses
from treeviewer.engine.spaces.elastic.travel import mean_square_travel
from treeviewer.engine.spaces.inlet import marked
from treeviewer.engine.spaces.qed import sizes
from treeviewer.engine.statistics.inference.resizing import resized, resized_distances
from treeviewer.model.curves import stations
from treeviewer.model.editing import cut_at, moved
from treeviewer.model.tree import Tree
from treeviewer.study.pair import account

distance = partial(treeviewer.distance, metric="qed-elastic")
geodesic = partial(treeviewer.geodesic, metric="qed-elastic")


def tapered(seed, size=25):
    rng = np.random.default_rng(seed)
    tree = curved(random_tree(rng, size), rng)
    return replace(tree, radii=tree.radii * rng.uniform(0.7, 1.3, len(tree.radii)))


def with_twig(tree, branch, share, length):
    """A twig as wide as the widest branch."""
    cut = cut_at(tree, stations(tree, np.array([branch]), np.array([share])))[0]
    start = cut.ends[branch]
    return replace(
        cut,
        parents=np.append(cut.parents, branch),
        offsets=np.append(cut.offsets, len(cut.points) + 2),
        points=np.vstack([cut.points, start, start + length * np.eye(tree.dimension)[1]]),
        radii=np.append(cut.radii, [tree.radii.max()] * 2),
        attributes={},
        point_attributes={},
    )


def tube(end, radius=1.0):
    return Tree.from_curves([-1], [[(0, 0, 0), end]], [[radius, radius]])


def trunk_with_side(at):
    return Tree.from_vectors([-1, 0, 0], [(0, at), (0, 10 - at), (4, 0)])


@pytest.fixture(scope="module")
def airways():
    return treeviewer.prepare(subject.grow() for subject in treeviewer.demo_subjects()[:2])


def test_tubes_have_the_distances_of_the_formulae():
    size = 10 / np.sqrt(12)
    norm = NORM * size
    assert distance(tube((0, 0, 10)), tube((0, 0, 10), 2)) == pytest.approx(norm * np.log(2) / 2)
    chord = 2 * np.sin(0.25)
    turned = tube((10 * np.sin(0.5), 0, 10 * np.cos(0.5)))
    assert distance(tube((0, 0, 10)), turned) == pytest.approx(chord * norm)
    assert distance(tube((0, 0, 10)), tube((0, 0, 13))) == pytest.approx(0.3 * norm)


@pytest.mark.parametrize("radius", [2, 1, 1 + 1e-13, 0.1, 1e-12])
def test_mass_is_the_integral_of_a_power_of_the_radius(radius):
    cone = Tree.from_curves([-1, 0], [[(0, 0), (0, 3)], [(0, 3), (0, 9)]], [[radius, 1], [1, 1]])
    masses = Masses(cone)

    def up_to(length):
        return quad(lambda along: np.interp(along, (0, 3), (radius, 1)) ** 0.7, 0, length)[0]

    assert masses.own[0] / masses.own[1] == pytest.approx(up_to(3) / 6)
    half_way = masses.locate(np.array([0]), np.array([0]), masses.own[:1, None] / 2).sample(cone.points)[0, 1]
    assert up_to(half_way) == pytest.approx(up_to(3) / 2)


@pytest.mark.parametrize("inlet", [False, True])
def test_dividing_branches_changes_nothing(inlet, airways):
    a, b = airways if inlet else (tapered(0), tapered(1))
    rng = np.random.default_rng(0)
    divided = cut_at(a, stations(a, np.append(0, rng.integers(len(a), size=60)), rng.random(61)))[0]
    assert len(divided) == len(a) + 61
    assert distance(a, divided) < 1e-6 * distance(a, b)
    assert distance(divided, b) == pytest.approx(distance(a, b), rel=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_a_vanishing_twig_on_any_branch_counts_for_nothing(seed):
    a, b = tapered(seed, 12), tapered(seed + 10, 12)
    apart = distance(a, b)
    for branch in range(len(a)):
        share = (0.03, 0.5, 0.97)[branch % 3]
        twigged = [with_twig(a, branch, share, length) for length in (1e-2, 1e-4, 1e-6)]
        near = np.array([distance(a, own) for own in twigged])
        assert (near[1:] < 0.15 * near[:-1]).all()  # it goes as the root of the length
        assert distance(twigged[-1], b) == pytest.approx(apart, rel=1e-4)
    assert treeviewer.distance(a, twigged[-1]) + treeviewer.distance(a, with_twig(a, 0, 0.5, 1e-6)) > 0.1


def test_a_twig_on_the_inlet_leaves_it_an_inlet(airways):
    a, b = airways
    for share in (0.2, 0.9):
        assert distance(a, with_twig(a, 0, share, 1e-4)) < 0.002 * distance(a, b)
        assert distance(with_twig(a, 0, share, 1e-4), b) == pytest.approx(distance(a, b), rel=1e-4)


def test_the_length_of_an_inlet_does_not_count():
    def airway(length):
        return Tree.from_vectors([-1, 0, 0], [(0, 0, -length), (20, 0, -20), (-20, 0, -20)])

    def with_radii(tree):
        return replace(tree, radii=np.full(6, 2.0))

    assert distance(*(marked(with_radii(airway(length))) for length in (30, 90))) < 1e-6
    assert distance(*(with_radii(airway(length)) for length in (30, 90))) > 1


def test_a_fork_slides_along_its_parent():
    path = geodesic(trunk_with_side(4), trunk_with_side(5))
    assert path.length < 0.05
    assert not len(path.transitions)
    assert path.at(0.5).ends == pytest.approx(trunk_with_side(4.5).ends)


def test_a_smooth_bend_travels_little_and_a_shuffle_of_neighbours_much():
    rng = np.random.default_rng(0)
    places, along_z = rng.normal(0, 0.6, (500, 3)), np.tile(np.eye(12)[2], (500, 1))

    def travel(moves, mass=1):
        vectors = np.sqrt(mass) * along_z
        return mean_square_travel(Courses(vectors, places - moves / 2), Courses(vectors, places + moves / 2))

    bend, jitter = 0.1 * places[:, ::-1] ** 2, 0.1 * rng.normal(size=places.shape)
    assert travel(bend) < 0.01 * np.square(bend).sum(axis=1).mean()
    assert travel(jitter) == pytest.approx(1.5 * np.square(jitter[:, :2]).sum(axis=1).mean(), rel=0.06)
    assert travel(jitter, 0.003) == pytest.approx(travel(jitter) / 2, rel=1e-4)
    assert travel(jitter * (0, 0, 1)) == pytest.approx(0)


def test_a_run_turns_into_one_branch():
    path = geodesic(with_twig(tube((0, 0, 10)), 0, 0.4, 1.0), tube((0, 0, 10)))
    assert path.partners.tolist() == [0, 0, -1]
    assert path.morph.alone[0].tolist() == [False, False, True]


@pytest.mark.parametrize("seed", range(4))
def test_it_is_symmetric_and_sees_neither_order_nor_place_nor_unit(seed):
    a, b, rng = tapered(seed), tapered(seed + 10), np.random.default_rng(seed)
    assert distance(a, a) == 0
    assert distance(a, b) == distance(b, a) > 0
    assert distance(shuffled(a, rng), replace(b, points=b.points + 40)) == pytest.approx(distance(a, b), rel=1e-6)
    enlarged = (moved(own, np.diag([1e3, 1e3, 1e3, 1])) for own in (a, b))
    assert distance(*enlarged) == pytest.approx(1e3 * distance(a, b), rel=1e-6)
    assert distance(a, b, thorough=True) <= distance(a, b)


@pytest.mark.parametrize("seed", range(12))
def test_a_morph_starts_and_ends_on_its_trees_and_stays_whole(seed):
    rng = np.random.default_rng(seed)
    pair = regrouped_pair(rng, 7, 2 + seed % 2) if seed % 3 else (random_tree(rng, 15), random_tree(rng, 9))
    a, b = (curved(own, rng) for own in pair) if seed < 8 else pair
    path = geodesic(a, b, ordered=seed % 4 == 0)
    morph = path.morph
    for t, tree, ends in zip((0, 1), (a, b), morph.carried(a.points, b.points), strict=True):
        there = (morph.branches_b if t else morph.branches_a)[morph.sample_strands] >= 0
        assert morph.points(t)[there, : tree.dimension] == pytest.approx(ends[there], abs=1e-6)
    for t in (0.01, 0.3, 0.5, 0.99):
        assert path.at(t).lengths.sum() == pytest.approx(_drawn_length(morph, t), rel=1e-6)
    assert distance(a, path.at(1e-6)) + distance(path.at(1 - 1e-6), b) < 0.01 * path.length


def _drawn_length(morph, t):
    return np.linalg.norm(np.diff(morph.points(t), axis=0), axis=1)[np.diff(morph.sample_strands) == 0].sum()


def test_the_tree_at_t_lies_about_t_of_the_way(airways):
    path = geodesic(*airways)
    for t in (0.25, 0.5):
        shares = np.array([distance(airways[0], path.at(t)), distance(path.at(t), airways[1])]) / path.length
        assert shares == pytest.approx([t, 1 - t], abs=0.08)


def test_small_trees_that_regroup_pass_near_their_middle():
    for seed in range(10):
        path = geodesic(*regrouped_pair(np.random.default_rng(seed), 6))
        assert distance(path.a, path.at(0.5)) == pytest.approx(path.length / 2, rel=0.15)


def test_an_inlet_of_no_length_is_left_unmatched():
    a, b = (marked(Tree.from_vectors([-1, 0, 0], [(0, 0, rise), (1, 0, 1), (-1, 0, 1)])) for rise in (0, 1))
    assert geodesic(a, b).partners.tolist() == [-1, 1, 2]
    assert len(geodesic(a, b).at(0.5)) == 3


def test_distances_at_other_sizes_need_no_new_search():
    trees, factors = [marked(tapered(seed, 70)) for seed in range(3)], np.array([0.7, 1, 1.6])
    matrix = partial(treeviewer.distances, metric="qed-elastic")
    assert resized_distances(trees, matrix(trees), factors, "qed-elastic") == pytest.approx(
        matrix(resized(trees, factors)), rel=1e-6, abs=1e-6
    )


def test_trees_with_and_without_radii_are_not_mixed():
    with pytest.raises(treeviewer.TreeviewerError, match="has none"):
        distance(tapered(0), replace(tapered(1), radii=None))


@pytest.mark.parametrize("vectors", [[(0, 0), (0, 0), (0, 0)], [(0, 0), (1, 1), (0, 0)], [(0, 1), (0, 0), (1, 0)]])
def test_branches_of_no_length_are_harmless(vectors):
    path = geodesic(Tree.from_vectors([-1, 0, 0], vectors), trunk_with_side(5))
    assert 0 < path.length < 10
    assert np.isfinite(path.at(0.5).points).all()


def test_a_large_pair_is_matched_coarse_to_fine(monkeypatch):
    a = tapered(0, 200)
    b = replace(a, points=1.01 * a.points)
    whole = geodesic(a, b)
    monkeypatch.setattr(sizes, "MOST_FOR_ONE_SEARCH", 50)
    coarse = geodesic(a, b)
    assert (coarse.coarse, whole.coarse) == (True, False)
    assert coarse.length == pytest.approx(whole.length, rel=0.01)


def test_the_mean_of_sliding_forks_is_their_middle():
    centre = treeviewer.mean([trunk_with_side(at) for at in (4, 5, 6)], metric="qed-elastic")
    assert np.sort(centre.tree.lengths) == pytest.approx([4, 5, 5], abs=0.05)
    assert centre.tree.attributes["prevalence"].tolist() == [1, 1, 1]


def test_a_mean_grows_what_its_start_lacks_and_the_typical_tree_has_its_calibre():
    bare = tube((0, 0, 10))
    trees = [with_twig(tube((0, 0, length)), 0, 0.5, 3) for length in (9.8, 10, 10.2)] + [bare]
    centre = treeviewer.mean(trees, metric="qed-elastic", start=bare)
    assert sorted(centre.tree.attributes["prevalence"]) == [0.75, 1, 1]
    assert centre.variance < treeviewer.medoid(trees, metric="qed-elastic").variance
    # Three of four have it, and the bare tube also swells the trunk.
    assert 0.3 < centre.tree.radii.min() / centre.tree.radii.max() < 0.75 ** (2 / 0.7)
    assert treeviewer.typical_tree(trees, metric="qed-elastic", centre=centre).tree.radii == pytest.approx(1, abs=0.05)


def test_segmentations_of_one_scan_lie_close_together(data):
    traced = [treeviewer.read(path) for path in sorted((data / "airway/retest").iterdir())]
    trees = treeviewer.prepare(traced)
    matrix = treeviewer.distances(trees, metric="qed-elastic")
    same = [matrix[pair] for scan in (range(5), range(5, 10)) for pair in combinations(scan, 2)]
    assert np.mean(same) <= 0.35 * matrix[:5, 5:].mean()
    assert max(same) < matrix[:5, 5:].min()
    # The five trees of the second scan share its coordinates, so they must all be turned alike.
    turns = [
        Rotation.align_vectors(turned.ends - turned.starts, own.ends - own.starts)[0]
        for turned, own in zip(trees[5:], treeviewer.prepare(traced[5:], align=False), strict=True)
    ]
    assert max((one * other.inv()).magnitude() for one, other in combinations(turns, 2)) < np.radians(2.5)


def test_the_account_of_a_path_counts_every_branch():
    plain = tube((0, 0, 20))
    said = account(geodesic(plain, with_twig(plain, 0, 0.5, 2)))
    assert "1 branch matched, 0 shrinking and 1 growing" in said
    assert "Another 0 of A and 1 of B continue a matched branch." in said
