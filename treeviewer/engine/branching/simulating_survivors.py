"""Simulated trees that lasted. Real trees are in the data because they grew, whereas most simulated ones die young."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from treeviewer.engine.branching.simulating import Forest
from treeviewer.model.arrays import Ints
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.topology import offsets_of, renumbered

_MOST_ROUNDS, _MOST_GROWN = 50, 30_000_000


@dataclass(frozen=True)
class Survival:
    depth: int
    """That a tree had to reach, unless it was stopped first."""
    tried: int
    reached: int
    """If they are fewer than were wanted, the deepest of the rest made up the number."""


def survivors(
    grow: Callable[[Progress], Forest],
    count: int,
    depth: int,
    random: np.random.Generator,
    progress: Progress = unwatched,
) -> tuple[Forest, Survival]:
    """Grow batches of `count` trees or more until `count` have reached the depth, and draw so many from those."""
    kept: list[Forest] = []
    merits = np.zeros(0)
    tried = reached = branches = 0

    def report(_done: int, _total: int) -> None:
        progress(reached, count)

    while reached < count and len(kept) < _MOST_ROUNDS and branches < _MOST_GROWN:
        batch = grow(report)
        lasted = np.where(batch.stopped, depth, batch.depths.clip(max=depth))
        own = lasted + random.random(len(batch))  # lots decide among equals
        chosen = np.flatnonzero(own >= np.sort(np.append(merits, own))[-count])
        kept.append(_only(batch, chosen))
        merits = np.append(merits, own[chosen])
        tried, reached = tried + len(batch), reached + int((lasted == depth).sum())
        branches += len(batch.owners)
    return _only(_joined(kept), np.sort(np.argsort(merits)[-count:])), Survival(depth, tried, reached)


def _only(forest: Forest, trees: Ints) -> Forest:
    numbers = np.full(len(forest), -1, np.int32)
    numbers[trees] = np.arange(len(trees))
    owners = numbers[forest.owners]
    own = np.flatnonzero(owners >= 0)
    branches = owners[own], renumbered(forest.parents, own), forest.codes[own], forest.censored[own]
    return Forest(*branches, forest.depths[trees], forest.stopped[trees], forest.state_count)


def _joined(forests: Sequence[Forest]) -> Forest:
    trees, branches = offsets_of(np.array([*map(len, forests)])), offsets_of(np.array([len(f.owners) for f in forests]))
    parts = [
        (f.owners + tree, np.where(f.parents < 0, -1, f.parents + branch), f.codes, f.censored, f.depths, f.stopped)
        for f, tree, branch in zip(forests, trees.tolist(), branches.tolist(), strict=False)
    ]
    owners, parents, codes, censored, depths, stopped = map(np.concatenate, zip(*parts, strict=True))
    return Forest(owners, parents, codes, censored, depths, stopped, forests[0].state_count)
