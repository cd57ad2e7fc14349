"""Trees grown from generation distributions, all of them at once and a generation at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from treeviewer.engine.branching.laws import Law
from treeviewer.engine.branching.simulating_limits import Observation, Outline
from treeviewer.model.arrays import Column, Flags, Ints
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.topology import renumbered


@dataclass(frozen=True, eq=False)
class Forest:
    """The n branches of t trees, each after its parent."""

    owners: Ints
    """(n,) The tree of each."""
    parents: Ints
    codes: Ints
    censored: Flags
    """(n,) Its children were not drawn, because observation or growth ended there."""
    depths: Ints
    """(t,) The branches on each tree's longest path."""
    stopped: Flags
    """(t,) The tree was still growing when it reached the most branches or generations."""
    state_count: int

    def __len__(self) -> int:
        return len(self.depths)

    @cached_property
    def counts(self) -> Ints:
        """(t, K) The branches in each state."""
        cells = self.owners.astype(np.int64) * self.state_count + self.codes
        return np.bincount(cells, minlength=len(self) * self.state_count).reshape(len(self), -1)

    def outline(self, number: int) -> Outline:
        own = np.flatnonzero(self.owners == number)
        return Outline(renumbered(self.parents, own), self.codes[own].astype(np.int64), self.censored[own])


def grow(
    laws: Sequence[Law | None],
    observation: Observation,
    count: int,
    *,
    most_branches: int,
    most_generations: int,
    seed: int | np.random.Generator = 0,
    progress: Progress = unwatched,
) -> Forest:
    """`count` trees. A tree stops before the generation that would take it past either limit.

    A state without a law was never seen to its end, so its branches are censored.
    """
    random, state_count = np.random.default_rng(seed), len(laws)
    lawless = np.array([law is None for law in laws])
    owners, codes, levels = observation.roots(count)
    parents, first = np.full(len(owners), -1), 0
    sizes, depths, stopped = np.bincount(owners, minlength=count), np.zeros(count, np.int64), np.zeros(count, bool)
    generations: list[tuple[Column, ...]] = []
    while len(owners):
        progress(count - int(np.count_nonzero(np.diff(owners))) - 1, count)
        depths[owners] = len(generations) + 1
        censored = observation.censors(codes, levels, random) | lawless[codes]
        broods = np.zeros((len(owners), state_count), np.int64)
        for state, law in enumerate(laws):
            if law is not None and len(own := np.flatnonzero((codes == state) & ~censored)):
                broods[own] = law.sample(len(own), random)
        born = np.bincount(owners, broods.sum(axis=1), count).astype(np.int64)
        stopped |= (born > 0) & ((sizes + born > most_branches) | (depths >= most_generations))
        broods[stopped[owners]], sizes = 0, sizes + born
        generations.append(
            (owners.astype(np.int32), parents.astype(np.int32), codes.astype(np.int16), censored | stopped[owners])
        )
        above, codes = np.divmod(np.repeat(np.arange(broods.size), broods.ravel()), state_count)
        parents, first = first + above, first + len(owners)
        owners, levels = owners[above], observation.next_levels(levels[above], codes, random)
    owners, parents, codes, censored = map(np.concatenate, zip(*generations, strict=True))
    return Forest(owners, parents, codes, censored, depths, stopped, state_count)
