"""How sure the mean matrix is, and its growth rate."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, stdtrit

from treeviewer.engine.branching.process import Process
from treeviewer.engine.branching.process_counts import Census
from treeviewer.model.arrays import Floats
from treeviewer.model.wording import counted, listed

RESAMPLES = 2000
FEWEST_PERSONS = 10
"""With fewer, resampled people vary too little, and the intervals are too narrow."""
_ALIKE = 0.95
_NEAR_ONE = 0.02


@dataclass(frozen=True, eq=False)
class Growth:
    """The intervals are 95% bootstrap percentile intervals, and so approximate."""

    low: Floats
    """(K, K) Of the mean matrix."""
    high: Floats
    resampled: str
    """Either "people" or "parents"."""
    rate: float | None
    """The mean matrix's largest eigenvalue; None where it would say nothing about the trees."""
    interval: tuple[float, float] | None
    why_hidden: str
    """A clause that can follow "since"; empty if there is a rate."""


def growth_of(process: Process, persons: Sequence[Hashable] | None = None, *, seed: int = 0) -> Growth:
    """`persons` says whose each tree is. By default each is another's."""
    census, random = process.census, np.random.default_rng(seed)
    places: dict[Hashable, int] = {}
    owners = [places.setdefault(own, len(places)) for own in persons or range(len(census.roots))]
    by_people = len(places) >= FEWEST_PERSONS
    matrices = _by_parents(census, random)
    if by_people:
        _redraw_by_people(matrices, census, owners, random)
    tail = _tail(len(places)) if by_people else 0.025
    low, high = np.quantile(matrices, (tail, 1 - tail), axis=0)
    resampled = "people" if by_people else "parents"
    if reason := _why_forced(process):
        return Growth(low, high, resampled, None, None, reason)
    least, most = np.quantile(growth_rate(matrices), (tail, 1 - tail)).tolist()
    return Growth(low, high, resampled, float(growth_rate(process.mean_matrix)), (least, most), "")


def growth_rate(matrices: Floats) -> Floats:
    """Of one mean matrix, or of each of a stack."""
    return np.asarray(np.abs(np.linalg.eigvals(matrices)).max(axis=-1))


def _tail(people: int) -> float:
    """Plain percentiles of few people are too close together, as a z interval is beside a t interval."""
    return float(ndtr(np.sqrt(people / (people - 1)) * stdtrit(people - 1, 0.025)))


def _by_parents(census: Census, random: np.random.Generator) -> Floats:
    matrices = np.zeros((RESAMPLES, len(census.broods), len(census.broods)))
    for state, own in enumerate(census.broods):
        if total := round(own.weights.sum()):
            matrices[:, state] = random.multinomial(total, own.weights / total, RESAMPLES) @ own.counts / total
    return matrices


def _redraw_by_people(matrices: Floats, census: Census, owners: list[int], random: np.random.Generator) -> None:
    """A state that few people have keeps its draws of parents: resampling those few would make it look certain."""
    people = max(owners) + 1
    draws = random.multinomial(people, np.full(people, 1 / people), RESAMPLES)[:, owners].astype(float)
    children = census.children
    for state, own in enumerate(census.parents.T):
        if np.count_nonzero(np.bincount(owners, own)) >= FEWEST_PERSONS:
            parents = draws @ own
            drawn = parents > 0
            matrices[drawn, state] = draws[drawn] @ children[:, state] / parents[drawn, None]


def _why_forced(process: Process) -> str:
    census, by_tips = process.census, process.states.censoring.kind in ("all", "under", "tips under")
    totals = np.concatenate([own.counts.sum(axis=1) for own in census.broods])
    shares = np.bincount(totals, np.concatenate([own.weights for own in census.broods])) / process.parents.sum()
    if np.count_nonzero(shares) == 1:
        return f"every branch that was counted has {counted(int(totals[0]), 'child', 'children')}, which forces it"
    if not shares[0] and (by_tips or shares.max() > _ALIKE):
        return "no tip was counted, so it would only be the usual number of children at a fork"
    if not census.censored.any():
        return "nothing is censored, and in a whole tree all branches but the first are children, which holds it near 1"
    if positional := [own.source.title for own in process.states.classes if own.source.positional and own.cuts]:
        return f"a branch's {positional[0]} follows from its place in the tree, so it would only reflect the cuts"
    unseen = np.flatnonzero((process.parents == 0) & process.mean_matrix.any(axis=0))
    if len(unseen):
        return f"no branch in the state {listed([process.names[state] for state in unseen], 'or')} counts as a parent"
    # Children are all branches but the roots, so with the right eigenvector v,
    # rate = 1 + (censored - roots) · v / (parents · v).
    rates, vectors = np.linalg.eig(process.mean_matrix)
    worth = np.abs(vectors[:, rates.real.argmax()])
    if census.censored.sum(axis=0) @ worth < _NEAR_ONE * (process.parents @ worth):
        leader = process.names[int(worth.argmax())]
        return f"the state that sets it ({leader}) was seen to its end with next to no censoring, which holds it near 1"
    return ""
