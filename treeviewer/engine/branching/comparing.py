"""Whether groups of trees bear different numbers of children, cell by cell of the mean matrix."""

from dataclasses import dataclass

import numpy as np

from treeviewer.engine.branching.process_counts import Census
from treeviewer.engine.statistics.inference.design import Design, means_by, nearly
from treeviewer.engine.statistics.inference.features import feature_tests
from treeviewer.model.arrays import Floats, Ints, ratios
from treeviewer.model.progress import Progress, unwatched

_SHUFFLES_A_BATCH = 1000


@dataclass(frozen=True, eq=False)
class MatrixTest:
    """Rows are parent states. A cell is NaN where a group has no such parent."""

    matrices: Floats
    """(trees, K, K)"""
    means: Floats
    """(groups, K, K) Not adjusted."""
    differences: Floats
    """(groups - 1, K, K) Each later group less the first, with any adjustment."""
    p: Floats
    """(K, K) Corrected for the number of cells; NaN where nothing varies."""


def compare_by_person(
    census: Census, design: Design, *, permutations: int, seed: int = 0, progress: Progress = unwatched
) -> MatrixTest:
    """Each tree gives its own mean matrix, and whole persons change groups. It assumes nothing about the branches."""
    matrices = _each_tree(census)
    shape, cells = matrices.shape[1:], matrices.reshape(len(matrices), -1)
    means = means_by(design.codes, design.averaged(cells)).reshape(-1, *shape)
    # The cells vary on unlike scales, so none lends its variance to another.
    peers = np.arange(cells.shape[1])
    tests = feature_tests(cells[:, None], design, permutations=permutations, seed=seed, peers=peers, progress=progress)
    slopes, plain = tests.slopes[0].T.reshape(-1, *shape), means[1:] - means[0]
    p = np.where(np.isfinite(means).sum(axis=0) > 1, tests.p[0].reshape(shape), np.nan)
    return MatrixTest(matrices, means, np.where(np.isfinite(slopes), slopes, plain), p)


def compare_by_parent(
    census: Census, groups: Ints, *, permutations: int, seed: int = 0, progress: Progress = unwatched
) -> MatrixTest:
    """For two groups (0 or 1 for each tree) of too few trees: parents of one state change groups, with their broods.

    That is valid if, as the model has it, such parents bear independently and alike wherever they are. The correction
    is Westfall and Young's, on the greatest standardised difference of each shuffle.
    """
    members = (groups == np.arange(2)[:, None]).astype(float)
    means = ratios(np.tensordot(members, census.children, 1), (members @ census.parents)[..., None])
    random, scores, greatest = np.random.default_rng(seed), np.full(means.shape[1:], np.nan), np.zeros(permutations)
    for state, (broods, by_tree) in enumerate(zip(census.broods, census.by_tree, strict=True)):
        first, pooled = members[0] @ by_tree, broods.weights.astype(np.int64)
        drawn, total = int(first.sum()), int(pooled.sum())
        varies = np.ptp(broods.counts, axis=0) > 0 if 0 < drawn < total else np.zeros(len(scores), bool)
        if not varies.any():
            continue
        centred = broods.counts[:, varies] - pooled @ broods.counts[:, varies] / total
        standard = centred / np.sqrt(pooled @ centred**2 * drawn * (total - drawn) / (total * (total - 1)))
        scores[state, varies] = np.abs(first @ standard)
        for start in range(0, permutations, _SHUFFLES_A_BATCH):
            progress(state * permutations + start, len(scores) * permutations)
            own = greatest[start : start + _SHUFFLES_A_BATCH]
            shuffled = random.multivariate_hypergeometric(pooled, drawn, len(own))
            np.maximum(own, np.abs(shuffled @ standard).max(axis=1), out=own)
    beyond = permutations - np.searchsorted(np.sort(greatest), nearly(scores))
    p = np.where(np.isnan(scores), np.nan, (1 + beyond) / (1 + permutations))
    return MatrixTest(_each_tree(census), means, means[1:] - means[0], p)


def _each_tree(census: Census) -> Floats:
    return ratios(census.children, census.parents[..., None])
