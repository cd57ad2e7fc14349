"""Growth in the plane: each new vessel leaves an old one for the worst supplied spot, and crosses nothing."""

import numpy as np

from treeviewer.engine.synthetic.geometry import hermite, norms, unit
from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.topology import child_counts

SPACING = 0.1
"""Roughly the distance between a vessel's points, in mm."""
_CLEARANCE = 0.26
_FORK_GAP = 0.4
_SHORTEST = 0.6
_BEST_ANGLE = np.radians(38)
_TAKE_OFF_ANGLE = np.radians(48)
_ATTEMPTS = 4


class Network:
    """Points in the plane, each joined to an earlier one. The first is the root."""

    def __init__(self) -> None:
        self.points: Floats = np.zeros((1, 2))
        self.parents: Ints = np.array([-1])

    def extend(self, source: int, path: Floats) -> range:
        """Add a vessel whose first point is joined to `source`, and return the indices of its points."""
        first = len(self.points)
        self.points = np.vstack([self.points, path])
        self.parents = np.concatenate([self.parents, [source], first + np.arange(len(path) - 1)])
        return range(first, len(self.points))


def sprout(
    network: Network,
    tissue: Floats,
    demand: Floats,
    count: int,
    keep_out: tuple[Floats, float],
    rng: np.random.Generator,
) -> None:
    """Add up to `count` vessels that end at points of `tissue` and avoid the circle `keep_out`.

    A point's need is its distance from the nearest vessel times its `demand`.
    """
    need = demand * _distances(tissue, network.points).min(axis=1)
    while count and need.max() > 0:
        neediest = need.argmax()
        need[neediest] = 0
        for source, leaving in _sources(network, tissue[neediest]):
            path = _winding(network.points[source], leaving, tissue[neediest], rng)
            if _is_clear(network, source, path) and norms(path - keep_out[0]).min() > keep_out[1]:
                network.extend(source, path)
                need = np.minimum(need, demand * _distances(tissue, path).min(axis=1))
                count -= 1
                break


def _distances(first: Floats, second: Floats) -> Floats:
    return np.sqrt((first[:, :1] - second[:, 0]) ** 2 + (first[:, 1:] - second[:, 1]) ** 2)


def _sources(network: Network, target: Floats) -> list[tuple[int, Floats]]:
    """The best few points from which to reach `target`, each with the direction in which to leave."""
    points, parents = network.points, network.parents
    junctions = points[child_counts(parents) != 1]
    free = 1 + np.flatnonzero(_distances(points[1:], junctions).min(axis=1) > _FORK_GAP)
    flow, reach = (points[free] - points[parents[free]]) @ [1, 1j], (target - points[free]) @ [1, 1j]
    turns = np.angle(reach / flow)
    # Blood should reach the target by a short vessel, at a natural angle, without turning back to the root.
    detours = norms(points[free]) + np.abs(reach) - norms(target)
    costs = np.abs(reach) * (1 + 3 * (np.abs(turns) - _BEST_ANGLE) ** 2) + 0.5 * detours
    best = np.argsort(costs)[:_ATTEMPTS]
    best = best[np.abs(reach[best]) > _SHORTEST]
    bearings = np.angle(flow[best]) + np.sign(turns[best]) * _TAKE_OFF_ANGLE
    return list(zip(free[best].tolist(), np.column_stack([np.cos(bearings), np.sin(bearings)]), strict=True))


def _winding(start: Floats, leaving: Floats, end: Floats, rng: np.random.Generator) -> Floats:
    """A path to `end`, without its start, that bends on arrival as if it were heading away from the root."""
    length = float(norms(end - start))
    along = np.linspace(0, 1, round(length / SPACING) + 1)[1:]
    arriving = unit((end - start) / length + 0.3 * unit(end) + rng.normal(0, 0.25, 2))
    return hermite(start, end, length * leaving, length * arriving, along)


def _is_clear(network: Network, source: int, path: Floats) -> bool:
    """Whether the path draws steadily away from its source and then keeps its distance from every vessel."""
    allowed = np.minimum(_CLEARANCE, 0.5 * norms(path - network.points[source]))
    return bool((_distances(path, network.points).min(axis=1) > allowed).all())
