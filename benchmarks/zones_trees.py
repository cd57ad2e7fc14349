"""Synthetic trees with known zones, for the benchmark of zones and for its tests."""

import numpy as np

from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.topology import nearest_marked, sum_below

SHAPES = ("binary", "forking", "bushy", "plant", "chain")


def shaped(shape: str, size: int, random: np.random.Generator) -> Ints:
    """The parents of a balanced tree, a randomly forking one, a random recursive one, a deep one or a chain."""
    items = np.arange(size)
    if shape == "forking":
        parents, tips = [-1], [0]
        while len(parents) < size:
            place = int(random.integers(len(tips)))
            parents += [tips[place]] * 2
            tips[place] = len(parents) - 2
            tips.append(len(parents) - 1)
        return np.array(parents[:size])
    reach = {"bushy": items, "plant": np.minimum(items, 30), "chain": 0, "binary": 0}[shape]
    return (items - 1) // 2 if shape == "binary" else items - 1 - (random.random(size) * reach).astype(int)


def planted(parents: Ints, count: int, state_count: int, random: np.random.Generator) -> tuple[Ints, Ints]:
    """Each branch's zone, and each zone's commonest state, which is not that of the zone above.

    Cuts are drawn among those that leave a third of an even share on both sides, so zones may lie within zones.
    """
    starts, least = parents < 0, len(parents) / count / 3
    for _ in range(count - 1):
        below = sum_below(np.where(starts, -1, parents), np.ones(len(parents), int))
        fitting = np.flatnonzero((below >= least) & (below[nearest_marked(parents, starts)] - below >= least))
        starts[random.choice(fitting, min(len(fitting), 1))] = True
    firsts, zones = np.unique(nearest_marked(parents, starts), return_inverse=True)
    leading = np.zeros(len(firsts), int)
    for zone in range(1, len(firsts)):
        leading[zone] = (leading[zones[parents[firsts[zone]]]] + random.integers(1, state_count)) % state_count
    return zones, leading


def are_apart(parents: Ints, zones: Ints, leading: Ints) -> bool:
    """Whether three branches or more lie between any two zones with one law. Fewer cannot prove that they are two."""
    near = np.equal.outer(zones, np.arange(len(leading)))
    for _ in range(3):
        before = near.copy()
        near[1:] |= before[parents[1:]]
        np.logical_or.at(near, parents[1:], before[1:])
    twins = np.equal.outer(leading, leading) & ~np.eye(len(leading), dtype=bool)
    return not (near & twins[zones]).any()


def leaning(state_count: int, share: float) -> Floats:
    """Row k gives state k this share, and the others the rest alike."""
    return np.where(np.eye(state_count), share, (1 - share) / (state_count - 1))


def drawn(shares: Floats, random: np.random.Generator) -> Ints:
    """A state from each row."""
    return (random.random((len(shares), 1)) > shares.cumsum(axis=1)[:, :-1]).sum(axis=1)


def inherited(parents: Ints, laws: Floats, zones: Ints, random: np.random.Generator, twins: float = 0.0) -> Ints:
    """`laws[zone, parent's state]` gives a branch's state, unless by the chance `twins` it copies a sibling."""
    options = np.stack([drawn(laws[zones, state], random) for state in range(laws.shape[1])], axis=1).tolist()
    copies, states, eldest = random.random(len(parents)) < twins, [0] * len(parents), dict[int, int]()
    for item, parent in enumerate(parents.tolist()):
        states[item] = eldest[parent] if copies[item] and parent in eldest else options[item][states[parent]]
        eldest.setdefault(parent, states[item])
    return np.array(states)
