"""Matching coarse to fine. Small crowns make small trees take the path of giant ones."""

from functools import partial

import numpy as np
import pytest

from tests.trees import random_tree
from treeviewer import Tree, geodesic
from treeviewer.engine.spaces.qed import matching, sizes
from treeviewer.engine.spaces.qed.coarse import coarse_to_fine
from treeviewer.engine.spaces.qed.crossings import squared_length
from treeviewer.engine.spaces.qed.frontiers import frontiers_of
from treeviewer.engine.spaces.qed.search import good_matching
from treeviewer.engine.spaces.qed.shape import shape_from
from treeviewer.engine.spaces.qed.tables import Side
from treeviewer.model.progress import unwatched
from treeviewer.study.pair import account, headline
from treeviewer.study.settings import Settings
from treeviewer.study.settings_method import metric_method

BRANCHES = np.arange(1_001)
PARENTS = {
    "balanced": (BRANCHES - 1) // 2,
    "comb": ((BRANCHES - 1) // 2 * 2).clip(-1),
    "chain": BRANCHES - 1,
    "wide": (BRANCHES - 1) // 9,
}


def search(a, b, ordered=False):
    sides = (Side(shape, frontiers_of(shape, matching.DEFAULT.quotas)) for shape in (a, b))
    return good_matching(*sides, ordered, unwatched)


@pytest.fixture
def small_crowns(monkeypatch):
    monkeypatch.setattr(sizes, "MOST_FOR_ONE_SEARCH", 100)
    monkeypatch.setattr(matching, "coarse_to_fine", partial(coarse_to_fine, crown=60))


@pytest.mark.parametrize("kind", PARENTS)
@pytest.mark.parametrize(("noise", "least_kept"), [(0, 1), (0.02, 0.97)])
def test_a_copy_is_matched_branch_for_branch(kind, noise, least_kept):
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(len(BRANCHES), 3))
    a, b = (shape_from(PARENTS[kind], vectors * rng.normal(1, noise, vectors.shape), False) for _ in "ab")
    partners = coarse_to_fine(a, b, search, crown=200)
    assert np.mean((partners >= 0) & (b.branches[partners] == a.branches)) >= least_kept


@pytest.mark.parametrize("kind", PARENTS)
def test_unrelated_trees_lose_little_and_no_search_is_large(kind):
    rng, searched = np.random.default_rng(1), []
    a, b = (shape_from(PARENTS[kind], rng.normal(size=(len(BRANCHES), 3)), False) for _ in "ab")

    def counted(a, b):
        searched.append(len(a.parents) * len(b.parents))
        return search(a, b)

    coarse, full = (squared_length(a, b, own)[0] for own in (coarse_to_fine(a, b, counted, crown=200), search(a, b)))
    assert np.sqrt(coarse / full) < 1.06
    assert max(searched) < 220**2 and sum(searched) < len(BRANCHES) ** 2 / 2


@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize("counts", [(200, 200), (400, 30), (1, 400), (400, 3)])
def test_the_matching_keeps_ancestry_and_order(counts, ordered):
    rng = np.random.default_rng(2)
    trees = [random_tree(rng, count) for count in counts]
    a, b = (shape_from(tree.parents, tree.ends - tree.starts, ordered) for tree in trees)
    partners = coarse_to_fine(a, b, partial(search, ordered=ordered), crown=8)
    u = np.flatnonzero(partners >= 0)
    v = partners[u]
    assert len(set(v)) == len(v) > 1
    above_a, above_b = ((own[:, None] < own) & (own < shape.stops[own, None]) for shape, own in ((a, u), (b, v)))
    assert np.array_equal(above_a, above_b)
    assert not ordered or (np.diff(v) > 0).all()


def test_long_unmatched_spines_cross_only_where_teeth_swap():
    teeth = 30_000
    parents = np.append(-1, np.arange(2 * teeth) // 2 * 2)
    shape = shape_from(parents, np.ones((len(parents), 1)), True)
    partners = np.where(np.arange(len(parents) + 1) % 2, -1, np.arange(len(parents) + 1))
    partners[[100, 102]] = 102, 100
    # Each piece of the two spines shrinks or grows, and one of each crosses, which adds 2 * 1 * 1.
    assert squared_length(shape, shape, partners)[0] == pytest.approx(2 * (teeth + 1) + 2)


def test_the_result_says_so_and_is_a_real_path(small_crowns):
    rng = np.random.default_rng(3)
    a, b, small = random_tree(rng, 150), random_tree(rng, 150), random_tree(rng, 30)
    path, back, whole = geodesic(a, b), geodesic(b, a), geodesic(a, small)
    assert path.coarse and back.coarse and not path.exact and path.length == back.length
    assert all("coarse" in words for words in (repr(path), headline(path), account(path)))
    assert not any("coarse" in words for words in (repr(whole), headline(whole), account(whole)))
    assert "coarse to fine" in metric_method(Settings(metric="qed"), [small, a, b])
    assert "coarse to fine" not in metric_method(Settings(metric="qed"), [small, a])
    assert geodesic(a, a).length == 0 and not geodesic(a, a).coarse
    assert geodesic(a, path.at(0.01)).length == pytest.approx(0.01 * path.length, rel=0.05)


def test_a_held_path_keeps_to_its_names(small_crowns):
    rng, parents = np.random.default_rng(4), PARENTS["balanced"][:511]
    names = np.array(["stem", "left", "right", *[""] * 508])
    a, b = (Tree.from_vectors(parents, rng.normal(size=(511, 3)), attributes={"name": names}) for _ in "ab")
    path = geodesic(a, b, held="name")
    assert path.coarse and path.matches[:3].tolist() == [[0, 0], [1, 1], [2, 2]] and len(path.matches) > 200
