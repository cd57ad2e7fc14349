import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

import treeviewer
from tests.brute_force import brute_force_qed
from tests.trees import curved, random_tree, regrouped_pair, shuffled
from treeviewer import Cancelled, Frame, Tree, TreeviewerError, distance, geodesic
from treeviewer.engine.spaces.qed.crossings import squared_length
from treeviewer.engine.spaces.qed.matching import side_of
from treeviewer.engine.spaces.qed.search import good_matching
from treeviewer.model.progress import unwatched
from treeviewer.model.topology import Ancestry

both_orders = pytest.mark.parametrize("ordered", [False, True])


def star(vectors):
    return Tree.from_vectors([-1] * len(vectors), vectors)


@both_orders
def test_agrees_with_brute_force(ordered):
    rng = np.random.default_rng(1)
    pairs = [(random_tree(rng, rng.integers(1, 7), 2), random_tree(rng, rng.integers(1, 7), 2)) for _ in range(40)]
    pairs += [regrouped_pair(rng, rng.integers(3, 5), 2, ordered) for _ in range(25)]
    paths = [geodesic(a, b, ordered=ordered) for a, b in pairs]
    assert all(path.exact for path in paths)
    assert sum(len(path.transitions) > 0 for path in paths) >= 3
    assert [path.length for path in paths] == pytest.approx(
        [brute_force_qed(a, b, ordered) for a, b in pairs], abs=1e-9
    )


@both_orders
def test_is_symmetric_and_obeys_the_triangle_inequality(ordered):
    rng = np.random.default_rng(2)
    for _ in range(100):
        a, b = regrouped_pair(rng, 5, 2, ordered)
        middle = geodesic(a, b, ordered=ordered).at(rng.random())
        # A third tree close to the geodesic makes the inequality nearly tight.
        c = Tree.from_vectors(middle.parents, middle.ends - middle.starts + 0.02 * rng.normal(size=(len(middle), 2)))
        ab, ba, ac, cb = (distance(*pair, ordered=ordered) for pair in ((a, b), (b, a), (a, c), (c, b)))
        assert ab == ba
        assert ab <= ac + cb + 1e-9


@pytest.mark.parametrize("tips", [5, 150])
def test_child_order_matters_only_when_ordered(tips):
    rng = np.random.default_rng(3)
    for _ in range(5):
        a, b = regrouped_pair(rng, tips, 2)
        assert distance(shuffled(a, rng), shuffled(b, rng)) == pytest.approx(distance(a, b), rel=1e-9)
    assert distance(a, shuffled(a, rng), ordered=True) > 0.1


@both_orders
@pytest.mark.parametrize("thorough", [False, True])
def test_large_trees_are_symmetric_and_at_zero_from_themselves(ordered, thorough):
    rng = np.random.default_rng(4)
    a, b = (curved(tree, rng) for tree in regrouped_pair(rng, 120))
    forth, back = (geodesic(*pair, ordered=ordered, thorough=thorough) for pair in ((a, b), (b, a)))
    assert forth.length == back.length
    assert not forth.exact
    assert sorted(forth.matches.tolist()) == sorted(back.matches[:, ::-1].tolist())
    assert distance(a, replace(a), ordered=ordered, thorough=thorough) == 0
    assert distance(a, replace(a, points=a.points + 0.1), ordered=ordered, thorough=thorough) < 1e-9
    assert forth.length <= distance(a, b, ordered=ordered)


@both_orders
def test_a_large_tree_finds_its_perturbed_copy(ordered):
    rng = np.random.default_rng(5)
    a = random_tree(rng, 600)
    noise = 0.01 * rng.normal(size=(600, 3))
    b = Tree.from_vectors(a.parents, a.ends - a.starts + noise)
    assert distance(a, b, ordered=ordered) == pytest.approx(np.linalg.norm(noise))


@both_orders
def test_large_matchings_keep_ancestry_and_order(ordered):
    rng = np.random.default_rng(6)
    a, b = random_tree(rng, 300), random_tree(rng, 250)
    matches = geodesic(a, b, ordered=ordered).matches
    (in_a, in_b), (of_a, of_b) = matches.T, (Ancestry(a.parents), Ancestry(b.parents))
    assert len(set(in_b)) == len(matches) > 50
    assert np.array_equal(of_a.contains(in_a[:, None], in_a), of_b.contains(in_b[:, None], in_b))
    assert np.array_equal(np.argsort(of_a.ranks[in_a]), np.argsort(of_b.ranks[in_b])) == ordered


@both_orders
@pytest.mark.parametrize(("thorough", "tips"), [(False, 3), (True, 5)])
def test_the_search_for_large_trees_is_nearly_exact_within_its_reach(ordered, thorough, tips):
    rng = np.random.default_rng(7)
    excess = []
    for _ in range(100):
        a, b = regrouped_pair(rng, tips, 2, ordered)
        sides = side_of(a, thorough, ordered), side_of(b, thorough, ordered)
        square = squared_length(sides[0].shape, sides[1].shape, good_matching(*sides, ordered, unwatched))[0]
        excess.append(np.sqrt(square) / distance(a, b, ordered=ordered) - 1)
    assert min(excess) > -1e-9
    assert np.median(excess) < 1e-9
    assert np.mean(excess) < 0.02


def test_forks_with_many_children_are_an_assignment_problem():
    rng = np.random.default_rng(8)
    x, y = rng.normal(size=(60, 3)), rng.normal(size=(45, 3))
    gains = np.maximum(2 * x @ y.T, 0)
    best = gains[linear_sum_assignment(gains, maximize=True)].sum()
    assert distance(star(x), star(y)) == pytest.approx(np.sqrt((x**2).sum() + (y**2).sum() - best))


def test_a_wide_fork_finds_its_tips_under_binary_forks():
    spans = np.random.default_rng(11).normal(size=(63, 3))
    spans[:31] *= 0.01
    binary = Tree.from_vectors((np.arange(63) - 1) // 2, spans)
    assert distance(star(spans[31:]), binary) == pytest.approx(np.linalg.norm(spans[:31]))


def test_a_very_deep_chain_needs_no_recursion():
    steps = np.tile([0.0, 0.0, 1.0], (3000, 1))
    a, b = (Tree.from_vectors(np.arange(3000) - 1, steps * size) for size in (1, 1.5))
    assert distance(a, b) == pytest.approx(0.5 * np.sqrt(3000))


@pytest.mark.parametrize("size", [1e-30, 1e30])
def test_the_unit_does_not_change_the_matching(size):
    a, b = regrouped_pair(np.random.default_rng(9), 40)
    scaled = [replace(tree, points=size * tree.points) for tree in (a, b)]
    assert distance(*scaled) / size == pytest.approx(distance(a, b))


def test_landmarks_follow_arc_length_not_points():
    corner = Tree.from_curves([-1], [[(0, 0), (0.1, 0), (3, 0), (3, 2)]])
    point = Tree.from_curves([-1], [[(0, 0), (0, 0)]])
    landmarks = np.array([(1, 0), (2, 0), (3, 0), (3, 1), (3, 2)])
    assert distance(corner, point) == pytest.approx(np.linalg.norm(landmarks) / np.sqrt(2.2))


def test_a_2d_tree_lies_in_the_plane_z_0():
    assert distance(star([(3, 0)]), star([(3, 0, 1)])) == pytest.approx(1)


@pytest.mark.parametrize("size", [31, 3000])
def test_progress_can_cancel_half_way(size):
    def cancel(done, total):
        if done > 0:
            raise Cancelled

    rng = np.random.default_rng(10)
    alike = [Tree.from_vectors(random_tree(rng, size).parents, rng.normal(1, 0.3, (size, 3))) for _ in "ab"]
    with pytest.raises(Cancelled):
        distance(*alike, thorough=True, progress=cancel)


@pytest.mark.parametrize(
    ("other", "options", "cause"),
    [
        (Tree.from_vectors([-1], [(1, 0)], frame=Frame(unit="px")), {}, "in px"),
        (Tree.from_vectors([-1], np.zeros((1, 0))), {}, "without coordinates"),
        (star(np.ones((1001, 2))), {}, "1,001 children"),
        (star([(1, 1)]), {"metric": "quid"}, "no metric 'quid'"),
    ],
)
def test_what_cannot_be_compared_says_why(other, options, cause):
    with pytest.raises(TreeviewerError, match=cause):
        distance(star([(1, 0)]), other, **options)


def test_trees_past_the_limit_are_refused():
    chain = Tree.from_vectors(np.arange(500_001) - 1, np.ones((500_001, 2)))
    with pytest.raises(TreeviewerError, match="up to 500,000"):
        distance(chain, chain)


def test_reference_small_cases(reference):
    cases = json.loads((reference / "qed-small.json").read_text())
    assert len(cases) == 130
    for case in cases:
        path = geodesic(Tree.from_vectors(**case["a"]), Tree.from_vectors(**case["b"]), ordered=case["ordered"])
        assert path.exact
        assert path.length == pytest.approx(case["distance"], abs=1e-6)
        assert len(path.transitions) == case["transitions"]


@pytest.mark.parametrize(("thorough", "column"), [(False, "depth_2"), (True, "depth_3")])
def test_brava_paths_are_no_longer_than_the_reference(data, reference, thorough, column):
    rows = list(csv.DictReader((reference / "qed-brava.csv").read_text().splitlines()))
    trees = {path.name: treeviewer.read(path) for path in (data / "vessel/brava/swc").iterdir()}
    ours = np.array([distance(trees[row["a"]], trees[row["b"]], thorough=thorough) for row in rows])
    theirs = np.array([float(row[column]) for row in rows])
    assert 0.95 * theirs.mean() < ours.mean() <= theirs.mean()
