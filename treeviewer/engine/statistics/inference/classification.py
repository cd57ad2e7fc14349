"""How well the group of a person who was held out can be told from distances to the others."""

from dataclasses import dataclass

import numpy as np

from treeviewer.engine.statistics.inference.design import Design
from treeviewer.engine.statistics.inference.products import Products
from treeviewer.engine.statistics.landmarks import Distances
from treeviewer.model.arrays import Flags, Floats, Ints
from treeviewer.model.progress import Progress, unwatched

FOLDS = 20


@dataclass(frozen=True, eq=False)
class Classification:
    p: float
    accuracy: float
    """Balanced: the mean over the groups of the share that was classed correctly."""
    chance: float
    misfits: Floats
    """(rows, groups) The squared distance to each group's centre as found without that row's fold, plus a constant."""


def classification(
    distances: Distances, design: Design, *, permutations: int, seed: int = 0, progress: Progress = unwatched
) -> Classification:
    """Each row goes to the nearest group centre. Nothing is tuned, and the folds are drawn without the groups."""
    products = Products.of(distances, design)
    fold_of = (np.random.default_rng(seed).permutation(int(design.persons.max()) + 1) % FOLDS)[design.persons]
    groups = np.arange(design.codes.max() + 1)
    labels = np.ascontiguousarray(design.codes[design.orders(permutations, seed)].T)
    correct, observed = np.zeros((permutations + 1, len(groups))), np.empty((len(design), len(groups)))
    for fold in range(fold_of.max() + 1):
        progress(fold, fold_of.max() + 1)
        held = fold_of == fold
        # The covariates are taken out by a fit that the held rows have no part in.
        solver = np.linalg.pinv(design.covariates * ~held[:, None], rcond=1e-8)
        misfits = _misfits(products.less(design.covariates, solver), held, labels, groups)
        observed[held] = misfits[:, 0]
        nearest = misfits <= misfits.min(axis=2, keepdims=True) + 5e-11 * products.scale
        correct += (nearest / nearest.sum(axis=2, keepdims=True) * (labels[held][..., None] == groups)).sum(axis=0)
    accuracies = (correct / np.bincount(design.codes)).mean(axis=1)
    return Classification(design.p_value(accuracies), float(accuracies[0]), 1 / len(groups), observed)


def _misfits(products: Products, held: Flags, labels: Ints, groups: Ints) -> Floats:
    """(held, shuffles, groups) |centre|² - 2 <row, centre>, or infinity for a group that is held out whole.

    A small group's centre lies far out by its noise alone, so |centre|² is taken from pairs of different members.
    """
    misfits, own_squares = [], products.diagonal()
    for group in groups:
        known = ((labels == group) & ~held[:, None]).astype(float)
        counts, sums = known.sum(axis=0), products @ known
        squares = (np.einsum("rb,rb->b", known, sums) - own_squares @ known) / (counts * (counts - 1)).clip(1)
        misfits.append(np.where(counts > 0, squares - 2 * sums[held] / counts.clip(1), np.inf))
    return np.stack(misfits, axis=2)
