"""The zones of some trees, their types, and each tree's patchiness."""

from collections.abc import Sequence

import numpy as np

from treeviewer.engine.branching.zones.cutting import Cutter
from treeviewer.engine.branching.zones.inheritance import is_inherited
from treeviewer.engine.branching.zones.mixture import Mixture, zone_types
from treeviewer.engine.branching.zones.options import JUDGES, LEAST_STRICTNESS, MOST_DRAWS, MOST_STRICTNESS
from treeviewer.engine.branching.zones.patchiness import chance_patchiness, likeness, patchiness
from treeviewer.engine.branching.zones.penalties import Penalised, penalised
from treeviewer.engine.branching.zones.results import TreeZones, Zoning
from treeviewer.engine.branching.zones.tallies import tabulated, tally
from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.topology import offsets_of
from treeviewer.model.wording import listed

_MOST_BRANCHES_FOR_MANY_DRAWS = 10_000
_LEAST_COST = 1_000
"""A smaller tree takes about as long as one of so many branches."""
_MANY_DRAWS, _FEW_DRAWS = 99, 19


def find_zones(
    parents: Sequence[Ints],
    states: Sequence[Ints],
    state_count: int,
    *,
    judge: str = "auto",
    strictness: float = 1.0,
    draws: int | None = None,
    seed: int = 0,
    progress: Progress = unwatched,
) -> Zoning:
    """For each tree, its branches' parents and states from 0, or -1 where unknown.

    After the two stages of Fernique et al. (2016): segmentation, then clustering. A zone keeps its "mix" of states
    or its rule of "inheritance", and `judge="auto"` takes the better fit. `strictness` multiplies the penalty.
    Each tree with several zones is redrawn `draws` times: by default 99, or 19 past 10 trees or 10,000 branches.
    """
    _check(judge, strictness, draws)
    rooted = [(np.append(-1, own + 1), np.append(-1, codes)) for own, codes in zip(parents, states, strict=True)]
    ways = {"auto": (False, True), "mix": (False,), "inheritance": (True,)}[judge]
    tried: dict[bool, list[Penalised]] = {way: [] for way in ways}
    for done, tree in enumerate(rooted):
        progress(done, 2 * len(rooted))
        for way in ways:
            tried[way].append(penalised(Cutter(*tree, inherited=way), strictness))
    inherited = is_inherited(tried[False], tried[True]) if judge == "auto" else ways[0]
    found = tried[inherited]
    if draws is None:
        zoned = sum(max(len(own.cutter.parents), _LEAST_COST) for own in found if len(own.cutting.counts) > 1)
        draws = _MANY_DRAWS if zoned <= _MOST_BRANCHES_FOR_MANY_DRAWS else _FEW_DRAWS
    offsets = offsets_of(np.array([len(own.cutting.counts) for own in found]))
    mixture, trees = _mixture(found, offsets, inherited), []
    for done, own in enumerate(found):
        random, chance = np.random.default_rng(seed), []
        for draw in range(draws if len(own.cutting.counts) > 1 else 0):
            progress((len(found) + done) * draws + draw, 2 * len(found) * draws)
            chance.append(chance_patchiness(own.cutter, strictness, random))
        trees.append(_described(own, state_count, mixture, slice(*offsets[done : done + 2]), np.array(chance)))
    type_counts = np.zeros((mixture.types.max() + 1, state_count), np.int64)
    np.add.at(type_counts, mixture.types, np.concatenate([tree.counts for tree in trees]))
    count_by_mix = sum(len(own.cutting.counts) for own in tried[False]) if False in tried else None
    return Zoning(tuple(trees), inherited, strictness, count_by_mix, type_counts, mixture.bic)


def _check(judge: str, strictness: float, draws: int | None) -> None:
    if judge not in JUDGES:
        raise TreeviewerError(f"Zones are judged by {listed([*map(repr, JUDGES)], 'or')}, not by {judge!r}.")
    if not LEAST_STRICTNESS <= strictness <= MOST_STRICTNESS:
        raise TreeviewerError(f"The strictness must be from {LEAST_STRICTNESS:g} to {MOST_STRICTNESS:g}.")
    if not 0 <= (draws or 0) <= MOST_DRAWS:
        raise TreeviewerError(f"The number of draws must be from 0 to {MOST_DRAWS:,}.")


def _mixture(found: list[Penalised], offsets: Ints, inherited: bool) -> Mixture:
    """Over one table for all trees. Where siblings are alike, each counts for less."""
    firsts = offsets_of(np.array([len(own.cutter.parents) for own in found]))
    parents = np.concatenate([own.cutter.parents + first for own, first in zip(found, firsts, strict=False)])
    zones = np.concatenate([own.cutting.zones + first for own, first in zip(found, offsets, strict=False)])
    table, cells = tabulated(parents, np.concatenate([own.cutter.states for own in found]), inherited=inherited)
    dispersions = np.repeat([own.dispersion for own in found], np.diff(offsets))
    return zone_types(table, tally(zones, cells, len(table.rows)) / dispersions[:, None])


def _described(own: Penalised, state_count: int, mixture: Mixture, part: slice, chance: Floats) -> TreeZones:
    cutter, cutting = own.cutter, own.cutting
    zones = cutting.zones[1:]
    firsts = np.unique(zones, return_index=True)[1]
    return TreeZones(
        zones,
        firsts,
        np.append(-1, cutting.zones[cutter.parents[firsts[1:] + 1]]),
        tally(zones, cutter.states[1:], state_count),
        mixture.types[part],
        mixture.certainty[part],
        own.penalty,
        cutter.exact,
        patchiness(cutter, cutting),
        chance,
        likeness(cutter.parents, cutter.states),
    )
