import numpy as np
import pytest

from treeviewer.model.errors import InvalidTreeError
from treeviewer.model.layout import MOST_CROWN_LEVELS, forest_layout, laid_out


def crossings(starts, ends):
    """By brute force, the pairs of segments whose ends each lie on both sides of the other."""
    ways = ends - starts

    def side(points):
        offsets = points[None] - starts[:, None]
        return np.sign(ways[:, None, 0] * offsets[..., 1] - ways[:, None, 1] * offsets[..., 0])

    parts = side(starts) * side(ends) < 0
    lows, highs = np.minimum(starts, ends), np.maximum(starts, ends)
    near = (lows[:, None] < highs[None]).all(axis=2)
    return int((parts & parts.T & near & near.T).sum())


def comb(teeth):
    return np.append(-1, np.repeat(np.append(0, np.arange(1, 2 * teeth - 2, 2)), 2))


def grown(seed, count, back):
    random, places = np.random.default_rng(seed), np.arange(count)
    return np.where(places == 0, -1, np.maximum(places - 1 - random.integers(0, np.minimum(places, back) + 1), 0))


SHAPES = {
    "one": [-1],
    "chain": np.arange(50) - 1,
    "star": [-1, *[0] * 200],
    "several roots": [-1, -1, -1, 0, 0, 2],
    "binary": (np.arange(255) - 1) // 2,
    "whorls": (np.arange(400) - 1) // 7,
    "comb": comb(100),
    "bushy": grown(0, 400, 400),
    "lanky": grown(1, 400, 6),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("spread", [None, 1.5])
def test_no_branches_cross_or_end_together(shape, spread):
    parents = SHAPES[shape]
    tree = laid_out(parents, lengths=spread and np.random.default_rng(2).lognormal(0, spread, len(parents)))
    assert tree.frame.laid_out
    assert tree.parents.tolist() == list(parents)
    assert crossings(tree.starts, tree.ends) == 0
    assert len(np.unique(tree.ends.round(7), axis=0)) == len(tree)


def test_the_count_of_crossings_sees_one():
    assert crossings(np.array([[0.0, 0], [0, 1]]), np.array([[1.0, 1], [1, 0]])) == 2


def test_lengths_and_diameters_are_used_and_gaps_in_them_filled():
    tree = laid_out([-1, 0, 0, 1, 1], lengths=[8, 4, 2, np.nan, 3], diameters=[np.nan, 6, 2, 3, np.nan])
    assert tree.lengths == pytest.approx([8, 4, 2, 3.5, 3])
    assert tree.branch_means(tree.radii) / tree.radii.max() == pytest.approx(np.array([6, 6, 2, 3, 2]) / 6)


def test_each_tree_of_a_forest_is_drawn_as_if_alone():
    first, second = SHAPES["bushy"], SHAPES["binary"]
    vectors, _ = forest_layout(np.append(first, np.where(second < 0, -1, second + len(first))), None, None)
    alone = [tree.ends - tree.starts for tree in map(laid_out, (first, second))]
    assert vectors == pytest.approx(np.vstack(alone), abs=1e-6)


def test_a_very_deep_tree_is_a_fan():
    tree = laid_out(comb(20 * MOST_CROWN_LEVELS))
    assert tree.lengths == pytest.approx(1)
    assert crossings(tree.starts[::77], tree.ends[::77]) == 0


@pytest.mark.parametrize(("parents", "lengths"), [([], None), ([1, 0], None), ([-1, 0], [1])])
def test_what_is_no_tree_is_refused(parents, lengths):
    with pytest.raises(InvalidTreeError):
        laid_out(parents, lengths=lengths)
