from itertools import permutations
from math import inf

import gudhi
import gudhi.hera
import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from treeviewer.engine.persistence.matching import MOST_POINTS, match
from treeviewer.model.diagram import Diagram
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Cancelled

ORDERS = [1, 2, inf]
CLOUDS = {
    "both sides": lambda rng, n: rng.normal(size=(n, 2)),
    "ties": lambda rng, n: rng.integers(0, 5, (n, 2)).astype(float),
    "short bars": lambda rng, n: rng.uniform(0, 30, (n, 1)) + rng.exponential(1, (n, 1)) * [1, 0],
    "far from the diagonal": lambda rng, n: rng.normal(size=(n, 2)) + rng.normal([50, 0]),
}


def diagram(points):
    return Diagram(*np.reshape(points, (-1, 2)).T)


def all_moves(a, b):
    """Square, with a copy of the diagonal for each point of the other diagram."""
    moves = np.zeros((len(a) + len(b),) * 2)
    moves[: len(a), : len(b)] = np.abs(a.points[:, None] - b.points).max(axis=2)
    moves[: len(a), len(b) :] = a.persistences[:, None] / 2
    moves[len(a) :, : len(b)] = b.persistences / 2
    return moves


def checked_distance(a, b, order):
    """Of a matching that takes each point once and is as long as it says."""
    found = match(a, b, order)
    for own, column in zip((a, b), found.pairs.T, strict=True):
        assert column[column >= 0].size == len(own) and set(column) - {-1} == set(range(len(own)))
    assert found.costs == pytest.approx(all_moves(a, b)[*found.pairs.T])
    assert found.distance == pytest.approx(np.linalg.norm(np.append(found.costs, 0), order))
    return found.distance


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("cloud", CLOUDS)
def test_no_permutation_does_better(cloud, order):
    rng = np.random.default_rng(0)
    for _ in range(25):
        a, b = (diagram(CLOUDS[cloud](rng, rng.integers(least, 4))) for least in (0, 1))
        moves = all_moves(a, b)
        every = moves[np.arange(len(moves)), list(permutations(range(len(moves))))]
        best = np.linalg.norm(every, order, axis=1).min()
        assert [checked_distance(a, b, order), checked_distance(b, a, order)] == pytest.approx([best, best])


@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize("cloud", CLOUDS)
def test_wasserstein_is_the_cheapest_assignment(cloud, order):
    rng = np.random.default_rng(1)
    for sizes in [(30, 90), (100, 100), (400, 300)]:
        a, b = (diagram(CLOUDS[cloud](rng, size)) for size in sizes)
        costs = all_moves(a, b) ** order
        best = costs[linear_sum_assignment(costs)].sum() ** (1 / order)
        assert checked_distance(a, b, order) == pytest.approx(best, rel=1e-11)


@pytest.mark.parametrize("cloud", CLOUDS)
def test_gudhi_agrees(cloud):
    rng = np.random.default_rng(2)
    for sizes in [(20, 60), (70, 70), (60, 50)]:
        # gudhi's bottleneck leaves out the points below the diagonal.
        a, b = (np.sort(CLOUDS[cloud](rng, size), axis=1) for size in sizes)
        assert checked_distance(diagram(a), diagram(b), inf) == pytest.approx(gudhi.bottleneck_distance(a, b, 0))
        theirs = gudhi.hera.wasserstein_distance(a, b, order=1, delta=1e-4)
        assert match(diagram(a[:, ::-1]), diagram(b[:, ::-1])).distance == pytest.approx(theirs, rel=1e-4)


@pytest.mark.parametrize("order", ORDERS)
def test_equal_diagrams_are_no_distance_apart(order):
    points = np.random.default_rng(3).normal(size=(500, 2)).round(1)
    assert match(diagram(points), diagram(points[::-1]), order).distance == 0
    nothing = match(diagram([]), diagram([]), order)
    assert (nothing.distance, nothing.pairs.shape) == (0, (0, 2))


@pytest.mark.parametrize("order", ORDERS)
def test_it_can_be_cancelled(order):
    def cancel(done, total):
        raise Cancelled

    with pytest.raises(Cancelled):
        match(diagram([0, 1]), diagram([0, 2]), order, progress=cancel)


@pytest.mark.parametrize(
    ("points", "order", "words"),
    [([0, inf], 1, "finite"), ([np.nan, 1], inf, "finite"), ([0, 1], 3, "1, 2 or inf"),
     (np.ones((MOST_POINTS + 1, 2)), 1, "up to 20,000 points")],
)  # fmt: skip
def test_what_cannot_be_matched_is_refused(points, order, words):
    with pytest.raises(TreeviewerError, match=words):
        match(diagram([0, 1]), diagram(points), order)
