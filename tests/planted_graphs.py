"""Counts of children with a known graph, drawn without the product's samplers. The parameters are drawn too."""

from itertools import product

import numpy as np
from scipy.special import gammaln

from treeviewer.engine.branching.choosing import choose_law
from treeviewer.engine.branching.laws import Broods

PARENTS = 5000


def strengths(rng, count, low=0.25, high=0.6):
    return rng.uniform(low, high, count) * rng.choice([-1, 1], count)


def overdispersed(rng, means):
    shape = rng.uniform(1.5, 5)
    return rng.poisson(means * rng.gamma(shape, 1 / shape, PARENTS))


def from_weights(rng, grid, logs):
    """A row of the grid for each parent, by the Gumbel-max trick."""
    return grid[(logs + rng.gumbel(size=(PARENTS, len(grid)))).argmax(axis=1)]


def v_poisson(rng, low=0.35, high=0.6):
    a, b = (rng.poisson(rng.uniform(0.6, 1.5), PARENTS) for _ in range(2))
    s = strengths(rng, 2, low, high)
    return np.column_stack([a, b, rng.poisson(np.exp(rng.uniform(-0.5, 0.3) + s[0] * a + s[1] * b))])


def v_faint(rng):
    return v_poisson(rng, 0.2, 0.4)


def v_binomial(rng):
    a, b = rng.binomial(3, rng.uniform(0.3, 0.6), PARENTS), overdispersed(rng, rng.uniform(0.6, 1.5))
    s = strengths(rng, 2, 0.4, 0.9)
    return np.column_stack([a, b, rng.binomial(4, 1 / (1 + np.exp(-s[0] * (a - 1) - s[1] * (b - 1))))])


def v_additive(rng):
    """The mean itself is linear in the parents."""
    a, b = (rng.poisson(rng.uniform(0.6, 1.5), PARENTS) for _ in range(2))
    s = rng.uniform(0.4, 1, 3)
    return np.column_stack([a, b, rng.poisson(s[0] + s[1] * a + s[2] * b)])


def cycle_of(rng, margins):
    """`margins` is (4, levels): the log-weight of each count's levels."""
    most = margins.shape[1] - 1
    grid = np.array(list(product(range(most + 1), repeat=4)))
    centred = grid - min(most / 2, 1.5)
    logs = (centred * np.roll(centred, 1, axis=1)) @ strengths(rng, 4, 0.4 / most**0.5, 0.9 / most**0.5)
    chances = np.exp(logs + margins[np.arange(4), grid].sum(axis=1))
    return rng.choice(grid, PARENTS, p=chances / chances.sum())


def tilted(rng, log_weights):
    return log_weights + np.outer(rng.uniform(-0.3, 0.3, 4), np.arange(len(log_weights)))


def cycle_binary(rng):
    return cycle_of(rng, tilted(rng, np.zeros(2)))


def cycle_flat(rng):
    return cycle_of(rng, tilted(rng, np.zeros(4)))


def cycle_binomial(rng):
    return cycle_of(rng, tilted(rng, np.log([1, 3, 3, 1])))


def cycle_poisson(rng):
    return cycle_of(rng, tilted(rng, 0.4 * np.arange(5) - gammaln(np.arange(5) + 1)))


def cycle_free(rng):
    return cycle_of(rng, rng.normal(0, 0.4, (4, 3)))


def complex_of(rng, a, d, most, scale=1):
    grid = np.array(list(product(range(most + 1), repeat=2)))
    s = scale * strengths(rng, 3, 0.5 / most**0.5, 1 / most**0.5)
    b, c = (grid - min(1, most / 2)).T
    logs = s[0] * np.outer(a - 1, b) + s[1] * b * c + s[2] * np.outer(d - 1, c)
    pairs = from_weights(rng, grid, logs + grid @ rng.uniform(-0.3, 0.3, 2) - gammaln(grid + 1).sum(axis=1))
    return np.column_stack([a, pairs, d])


def mixed_poisson(rng):
    return complex_of(rng, *(rng.poisson(rng.uniform(0.6, 1.5), PARENTS) for _ in range(2)), 4)


def mixed_binary(rng, scale=3):
    return complex_of(rng, *(rng.binomial(2, rng.uniform(0.3, 0.7), PARENTS) for _ in range(2)), 1, scale)


def mixed_faint(rng):
    """So weak that the two ends are all but independent whichever way the links run."""
    return mixed_binary(rng, 1)


def mixed_split(rng):
    """Two counts set the mean of a negative multinomial pair."""
    a, b = (rng.poisson(rng.uniform(0.6, 1.5), PARENTS) for _ in range(2))
    s = strengths(rng, 2, 0.2, 0.4)
    means = np.exp(s[0] * a + s[1] * b) * rng.gamma(2, 1 / 2, PARENTS)
    return np.column_stack([a, b, *(rng.poisson(means * rng.uniform(0.5, 1.2)) for _ in range(2))])


def independent(rng):
    means = rng.uniform(0.4, 2, 4)
    plain, inflated = rng.poisson(means[0], PARENTS), rng.poisson(means[1], PARENTS) * (rng.random(PARENTS) < 0.6)
    return np.column_stack([plain, inflated, overdispersed(rng, means[2]), rng.binomial(3, means[3] / 3, PARENTS)])


V_SHAPE = {(0, 2), (1, 2)}, set()
FOUR_CYCLE = set(), {(0, 1), (1, 2), (2, 3), (0, 3)}
COMPLEX = {(0, 1), (3, 2)}, {(1, 2)}
PLANTED = {
    v_poisson: V_SHAPE,
    v_faint: V_SHAPE,
    v_binomial: V_SHAPE,
    v_additive: V_SHAPE,
    cycle_binary: FOUR_CYCLE,
    cycle_flat: FOUR_CYCLE,
    cycle_binomial: FOUR_CYCLE,
    cycle_free: FOUR_CYCLE,
    cycle_poisson: FOUR_CYCLE,
    mixed_poisson: COMPLEX,
    mixed_binary: COMPLEX,
    mixed_faint: COMPLEX,
    mixed_split: ({(0, 2), (0, 3), (1, 2), (1, 3)}, {(2, 3)}),
    independent: (set(), set()),
}
"""The arcs and edges that should be shown."""


def broods_of(counts):
    distinct, weights = np.unique(counts, axis=0, return_counts=True)
    return Broods(distinct, weights.astype(float))


def found(generator, seed):
    """The arcs and edges that are shown, when the states come in a random order."""
    rng = np.random.default_rng(seed)
    counts = generator(rng)
    order = rng.permutation(counts.shape[1]).tolist()
    graph = choose_law(broods_of(counts[:, order])).graph
    return (
        {(order[link.first], order[link.second]) for link in graph.arcs},
        {tuple(sorted((order[link.first], order[link.second]))) for link in graph.edges},
    )
