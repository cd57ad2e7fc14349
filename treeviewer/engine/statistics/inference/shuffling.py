"""Random permutations that keep a factor's relation to the covariates."""

import numpy as np
from scipy.special import expit

from treeviewer.model.arrays import Floats, Ints

_ROUNDS = 40
_NUMBERS_AT_ONCE = 1_000_000


def shuffles(strata: Ints, factor: Floats, leanings: Floats, count: int, rng: np.random.Generator) -> Ints:
    """(count, rows) For each row, the row of its stratum whose factor it takes.

    An order has a probability in proportion to exp(Σ factor[order[i]] · leanings[i]): the conditional permutation test.
    """
    by_stratum = np.argsort(strata, kind="stable")
    sorted_strata = strata[by_stratum]
    alike = sorted_strata[1:] == sorted_strata[:-1]
    if not (np.abs(np.diff(leanings[by_stratum], axis=0)[alike]) > 1e-9).any():
        orders = np.empty((count, len(strata)), np.int32)
        for some in np.array_split(orders, 1 + orders.size // _NUMBERS_AT_ONCE):
            some[:, by_stratum] = (strata + rng.random(some.shape)).argsort(axis=1)
        return orders

    # Gibbs sampling, which offers a swap to each of many pairs of rows at once.
    orders = np.repeat(np.arange(len(strata), dtype=np.int32)[:, None], count, axis=1)
    ranks = np.arange(len(strata)) - np.searchsorted(sorted_strata, sorted_strata)
    firsts = np.flatnonzero(alike & (ranks[:-1] % 2 == 0))
    for _ in range(_ROUNDS):
        lined_up = (strata + rng.random(len(strata))).argsort()
        a, b = lined_up[firsts], lined_up[firsts + 1]
        at_a, at_b = orders[a], orders[b]
        gains = np.einsum("pbq,pq->pb", factor.take(at_b, 0) - factor.take(at_a, 0), leanings[a] - leanings[b])
        change = (rng.random(gains.shape) < expit(gains)) * (at_b - at_a)
        orders[a], orders[b] = at_a + change, at_b - change
    return orders.T
