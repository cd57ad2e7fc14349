"""Types of zone: a mixture of multinomial laws, fitted by EM, with as many components as BIC asks for."""

from dataclasses import dataclass

import numpy as np

from treeviewer.engine.branching.zones.options import MOST_TYPES
from treeviewer.engine.branching.zones.tallies import Table
from treeviewer.model.arrays import Floats, Ints

_MOST_STEPS, _SETTLED = 200, 1e-3


@dataclass(frozen=True, eq=False)
class Mixture:
    types: Ints
    """(zones,) Each zone's likeliest type. Type 0 holds the most branches."""
    certainty: Floats
    """(zones,) The probability of that type."""
    bic: tuple[float, ...]
    """For one type, two, and so on. The least is best."""


def zone_types(table: Table, counts: Floats) -> Mixture:
    """From (zones, cells) counts. Each further type is tried from the zones that the others explain worst."""
    background, own = table.shares(counts.sum(axis=0)), table.fits(counts)
    price = np.log(max(counts.sum(), 2))
    fits = [_fitted(table, counts, table.laws(background)[None])]
    bic = [-2 * fits[0][0] + table.freedom * price]
    while len(fits) < min(MOST_TYPES, len(counts)) and len(bic) - np.argmin(bic) <= 2:
        laws = fits[-1][1]
        explained = (counts @ laws.T).max(axis=1)
        seeds = table.laws(counts[np.argsort(explained - own)[:3]] + background / 2)
        fits.append(max((_fitted(table, counts, np.vstack([laws, seed])) for seed in seeds), key=lambda fit: fit[0]))
        bic.append(-2 * fits[-1][0] + (len(fits) * (table.freedom + 1) - 1) * price)
    memberships = fits[int(np.argmin(bic))][2]
    likeliest = memberships.argmax(axis=1)
    sizes = np.bincount(likeliest, counts.sum(axis=1) + 1e-9)
    ranks = np.argsort(np.argsort(-sizes, kind="stable"))
    return Mixture(ranks[likeliest], memberships.max(axis=1), tuple(map(float, bic)))


def _fitted(table: Table, counts: Floats, laws: Floats) -> tuple[float, Floats, Floats]:
    """The log-likelihood, the (types, cells) laws and the (zones, types) memberships."""
    weights, fit = np.full(len(laws), 1 / len(laws)), -np.inf
    for _ in range(_MOST_STEPS):
        joint = counts @ laws.T + np.log(weights + 1e-300)
        each = np.logaddexp.reduce(joint, axis=1)
        memberships, before, fit = np.exp(joint - each[:, None]), fit, float(each.sum())
        if fit - before < _SETTLED:
            break
        weights, laws = memberships.mean(axis=0), table.laws(memberships.T @ counts + 1e-9)
    return fit, laws, memberships
