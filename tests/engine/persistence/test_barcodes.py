import json
from dataclasses import replace

import gudhi
import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

import treeviewer
from tests.trees import curved, moved, random_tree, shuffled
from treeviewer import Tree, TreeviewerError
from treeviewer.engine.persistence.barcodes import barcode, barcodes
from treeviewer.engine.persistence.functions import functions_of
from treeviewer.engine.persistence.simplifying import kept_bars, removed_branches, simplify
from treeviewer.model.editing import split
from treeviewer.model.topology import sum_above
from treeviewer.study.persistence.barcodes import long_loss_advice, loss_in_words

FORK = Tree.from_vectors([-1, 0, 0], [(0, 3), (4, 0), (0, 1)])


def bars_of(bars):
    return sorted(map(tuple, bars.points.tolist()))


def same(found, expected, tolerance=1e-9):
    """As multisets. Sorting would trip over births that differ only by rounding."""
    gaps = np.abs(np.asarray(found)[:, None] - np.asarray(expected)).max(axis=2)
    return len(found) == len(expected) and gaps[linear_sum_assignment(gaps)].max() <= tolerance


def decorated(rng, size, dimension):
    """With radii and attributes in few steps, so that they tie."""
    tree = curved(random_tree(rng, size, dimension), rng)
    radii, flow = (1.0 + rng.integers(5, size=len(tree.points)) for _ in "ab")
    return replace(tree, radii=radii, attributes={"age": rng.integers(4, size=size)}, point_attributes={"flow": flow})


def value_at(tree, function, branch, end):
    point = tree.offsets[branch + 1] - 1 if end else tree.offsets[branch]
    above = [branch]
    while tree.parents[above[-1]] >= 0:
        above.append(tree.parents[above[-1]])
    offset = tree.points[point] - tree.points[0]
    return {
        "radial": np.linalg.norm(offset),
        "path": end * sum(np.linalg.norm(np.diff(tree.curve(own), axis=0), axis=1).sum() for own in above),
        "height": offset[-1],
        "descent": -offset[-1],
        "x": offset[0],
        "radius": tree.radii[point],
        "generation": sum(list(tree.parents).count(own) > 1 for own in above[1:]),
        "age": tree.attributes["age"][branch],
        "flow": tree.point_attributes["flow"][point],
    }[function]


def walked(tree, function, falls):
    """From the oldest tip to the youngest, each climbs until it meets a branch that an older one has passed."""
    tips = sorted(set(range(len(tree))) - set(tree.parents), key=lambda tip: value_at(tree, function, tip, True))
    passed, bars = set(), []
    for tip in tips if falls else tips[::-1]:
        top = tip
        while (parent := tree.parents[top]) >= 0 and parent not in passed:
            passed.add(top := parent)
        death = value_at(tree, function, parent, True) if parent >= 0 else value_at(tree, function, top, False)
        bars.append((value_at(tree, function, tip, True), death))
    return bars


@pytest.mark.parametrize(
    "function", ["radial", "path", "height", "descent", "x", "radius", "generation", "age", "flow"]
)
def test_agrees_with_a_walk_from_each_tip(function):
    rng = np.random.default_rng(1)
    for size in [1, 2, *rng.integers(3, 30, 10)]:
        tree = decorated(rng, size, rng.integers(2, 4))
        for falls in False, True:
            bars = barcode(tree, function, falls=falls)
            assert same(bars.points, walked(tree, function, falls))
        for bar, (tip, top) in enumerate(zip(bars.tips, bars.tops, strict=True)):
            path = [tip]
            while path[-1] != top:
                path.append(tree.parents[path[-1]])
            assert sorted(path) == np.flatnonzero(bars.piece(bar)).tolist()
            assert bars.parents[bar] == (-1 if tree.parents[top] < 0 else bars.bar_of_branch[tree.parents[top]])


def test_a_fork_by_hand():
    assert bars_of(barcode(FORK)) == [(4, 3), (5, 0)]
    assert bars_of(barcode(FORK, "Path")) == [(4, 3), (7, 0)]
    assert bars_of(barcode(FORK, "height")) == [(3, 3), (4, 0)]
    assert bars_of(barcode(replace(FORK, radii=[5, 4, 3, 2, 3, 1]), "radius")) == [(1, 5), (2, 4)]


def test_agrees_with_tmd(data, reference):
    """It measures each branch at the root as a tree of its own, from the point after the root."""
    for name, neurites in json.loads((reference / "tmd-barcodes.json").read_text()).items():
        tree = treeviewer.read(data / name.split()[0])
        tops = np.flatnonzero(tree.parents < 0)
        assert len(tops) == len(neurites)
        for top, neurite in zip(tops, neurites, strict=True):
            own = treeviewer.keep_subtree(tree, top)
            if not np.allclose(np.abs(own.root), np.abs(neurite["first_point"])):
                own = treeviewer.keep_subtree(split(own, 1)[0], 1)
            assert np.allclose(np.abs(own.root), np.abs(neurite["first_point"]))
            for function in "radial", "path":
                assert same(barcode(own, function).points, neurite[f"{function}_distances"], 1e-4)


def test_order_pose_and_vertices_with_one_child_change_nothing():
    rng = np.random.default_rng(2)
    tree = curved(random_tree(rng, 40), rng)
    other = moved(shuffled(split(tree, int(np.flatnonzero(np.diff(tree.point_branches, 2) == 0)[5]) + 1)[0], rng), rng)
    assert len(other) == len(tree) + 1
    for function in "radial", "path", "radius", "generation":
        assert same(barcode(tree, function).points, barcode(other, function).points)


def test_of_tips_that_tie_the_farthest_goes_on():
    tree = replace(FORK, radii=np.ones(6))
    assert barcode(tree, "radius").bar_of_branch.tolist() == [0, 0, 1]
    assert barcode(replace(tree, points=FORK.points * (0.1, 1)), "radius").bar_of_branch.tolist() == [1, 0, 1]


def test_an_attribute_falls_for_all_the_trees_or_for_none():
    falling, rising = (replace(FORK, attributes={"flow": flow}) for flow in ([9, 2, 1], [1, 2, 3]))
    assert bars_of(barcode(falling, "flow")) == [(1, 9), (2, 9)]
    assert [barcode(tree, "flow").falls for tree in (falling, rising)] == [True, False]
    assert [bars.falls for bars in barcodes([falling, rising], "flow")] == [True, True]


def test_missing_values_come_from_nearer_the_root():
    nan = np.nan
    bars = barcode(replace(FORK, attributes={"flow": [2, np.inf, 5]}), "flow")
    assert (bars_of(bars), bars.filled) == ([(2, 2), (5, 2)], 1)
    assert bars_of(barcode(replace(FORK, attributes={"flow": [nan, 1, 5]}), "flow")) == [(1, 3), (5, 3)]
    bars = barcode(replace(FORK, point_attributes={"flow": [nan, 1, 4, nan, nan, nan]}), "flow")
    assert (bars_of(bars), bars.filled) == ([(1, 1), (4, 1)], 1)


def test_what_a_tree_lacks_is_refused_with_what_it_has():
    columns = {"year": [1, 2, 3], "name": ["a", "b", "c"], "empty": [np.nan] * 3}
    bare = replace(FORK, points=np.zeros((6, 0)), attributes=columns)
    assert [function.name for function in functions_of([bare])] == ["generation", "year"]
    assert bars_of(barcode(bare, "year")) == [(2, 1), (3, 1)]
    for function, lack in {"path": "coordinates", "radius": "radii", "name": "numeric", "empty": "numeric"}.items():
        with pytest.raises(TreeviewerError, match=f"no {lack}.*generation and year"):
            barcode(bare, function)
    with pytest.raises(TreeviewerError, match="no z coordinate"):
        barcode(FORK, "z")


def test_a_very_deep_tree():
    parents = np.append(-1, np.arange(20_000) // 2 * 2)
    vectors = np.where(np.arange(len(parents))[:, None] % 2, (0.5, 0), (0, 1.0))
    assert sorted(barcode(Tree.from_vectors(parents, vectors), "path").persistences) == [0.5] * 10_000 + [10_001]


def bottleneck(a, b):
    """Gudhi wants points above the diagonal, so each side of it is measured by itself."""
    sides = [[points[points[:, 0] < points[:, 1]] for points in (own.points, own.points[:, ::-1])] for own in (a, b)]
    return max(gudhi.bottleneck_distance(one, other, 0) for one, other in zip(*sides, strict=True))


def shaken(tree, rng, reach):
    """Each vertex of a tree of straight branches, the root too, moves by exactly so much."""
    moves = rng.normal(size=(len(tree) + 1, tree.dimension))
    moves *= reach / np.linalg.norm(moves, axis=1, keepdims=True)
    vertices = np.column_stack([tree.parents, np.arange(len(tree))]).ravel()
    return replace(tree, points=tree.points + moves[vertices])


@pytest.mark.parametrize("function", ["radial", "height", "path", "radius"])
def test_stability(function):
    """A diagram moves no more than its function does. Moving a point and the root by ε changes a distance by 2ε."""
    rng, shares = np.random.default_rng(3), []
    for _ in range(60):
        tree, reach = random_tree(rng, rng.integers(1, 40), rng.integers(2, 4)), 10 ** rng.uniform(-3, 0)
        tree = replace(tree, radii=rng.uniform(1, 3, len(tree.points)))
        other = replace(shaken(tree, rng, reach), radii=tree.radii + rng.uniform(-reach, reach, len(tree.points)))
        longest = sum_above(tree.parents, np.ones(len(tree))).max()  # in branches
        bound = reach * {"path": 2 * longest, "radius": 1}.get(function, 2)
        shares.append(bottleneck(barcode(tree, function), barcode(other, function)) / bound)
    assert 0.3 < max(shares) <= 1 + 1e-9


def test_no_smaller_constants_would_do():
    """Each vertex of a path of three branches, which doubles back, moves by 0.5 so as to stretch them."""
    before, after = (Tree.from_vectors([-1, 0, 1], [(0, step), (0, -step), (0, step)]) for step in (10, 11))
    for function, constant in {"radial": 2, "height": 2, "path": 2 * 3}.items():
        assert bottleneck(barcode(before, function), barcode(after, function)) == pytest.approx(constant * 0.5)


@pytest.mark.parametrize("function", ["radial", "path", "height", "radius", "age", "flow"])
def test_simplifying_leaves_the_kept_bars_as_they_were(function):
    rng, spared = np.random.default_rng(4), 0
    for _ in range(15):
        tree = decorated(rng, rng.integers(1, 40), rng.integers(2, 4))
        bars = barcode(tree, function)
        for threshold in 0, *rng.choice(bars.persistences, 2) + 1e-6, 1e9:
            kept, lasting = kept_bars(bars, threshold), bars.persistences >= threshold
            simple = simplify(tree, threshold, function)
            assert kept[lasting].all() and same(barcode(simple, function, falls=bars.falls).points, bars.points[kept])
            assert simple.lengths.sum() == pytest.approx(tree.lengths[~removed_branches(bars, threshold)].sum())
            if lasting.any():
                assert set(np.flatnonzero(kept & ~lasting)) <= set(bars.parents[kept])
                spared += (kept & ~lasting).sum()
            else:
                assert simple.is_tip.sum() == 1
    assert spared or function == "path"  # along the path, no bar outlasts the one that it hangs from


def test_a_long_vessel_that_circles_the_root_goes_only_on_request_and_with_notice():
    tree = Tree.from_vectors([-1, 0, 0, 2, 2], [(0, 50), (50, -49), (0, 10), (0, 40), (1, 0)])
    assert simplify(tree, 6).lengths.sum() == pytest.approx(tree.lengths.sum() - 1)
    assert "longest piece was 70.01 mm long" in simplify(tree, 6, "radial").repairs[0]
    for function, advised in ("radial", True), ("path", False):
        kept = kept_bars(bars := barcode(tree, function), 6)
        assert bool(long_loss_advice([tree], [bars], [kept])) == advised
    assert loss_in_words("the", tree, bars, kept) == "1 of the pieces (1% of the length, up to 1 mm long)"


def test_simplifying_is_recorded_with_its_place():
    simple = simplify(FORK, 2, "radial")
    assert len(simple) == 1 and simple.repairs == (
        "Pruned 1 branch (1 mm) of persistence under 2 mm in radial distance. The longest piece was 1 mm long.",
    )
    assert simple.repairs[0].places.tolist() == [[0, 3, 0]]
    assert simplify(FORK, 1) is FORK
    for threshold in -1, np.nan, np.inf:
        with pytest.raises(TreeviewerError, match="threshold"):
            simplify(FORK, threshold)
