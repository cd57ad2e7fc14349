"""A synthetic retinal vessel tree."""

import numpy as np

from treeviewer.engine.synthetic.definitions import Table, definition
from treeviewer.engine.synthetic.geometry import hermite, norms, rippled
from treeviewer.engine.synthetic.sprouting import SPACING, Network, sprout
from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.frame import Frame
from treeviewer.model.topology import child_counts, nearest_marked, preorder, renumbered, sum_below
from treeviewer.model.tree import Tree

_PROPORTION_SPREAD = 0.04
_TISSUE_SAMPLES = 1500
_DIAMETER_EXPONENT = 2.8
_UNSEEN_LENGTH = 0.8
"""Millimetres of vessel imagined beyond each tip, which give the tip its width."""
_MACULA_RADIUS = 2.0
_RIPPLES = ((14, 0.18), (4, 0.08), (1.8, 0.04), (1.0, 0.018))
"""Wavelengths and amplitudes in mm, from the sweep of the arcades down to tortuosity."""


def retina(seed: int = 0, *, name: str = "Retina") -> Tree:
    """A planar tree in millimetres, rooted in the optic disc. The same seed gives the same tree.

    Siblings are stored anticlockwise, which is left to right when their parent hangs downwards.
    """
    model = definition("retina")
    rng = np.random.default_rng(seed)
    network = _main_vessels(model["vessels"])
    fovea = np.array(model["fovea"])
    tissue = _scattered(model["field"], rng)
    # Vessels crowd round the macula.
    demand = 1 + 0.9 * np.exp(-((norms(tissue - fovea) / _MACULA_RADIUS) ** 2))
    demand[norms(tissue - fovea) < model["avascular_radius"]] = 0
    wanted = model["tips"] + int(rng.integers(-7, 8)) - int((child_counts(network.parents) == 0).sum())
    sprout(network, tissue, demand, wanted, (fovea, model["avascular_radius"]), rng)

    points = _bent(network.points, fovea, rng)
    supplied = SPACING * sum_below(network.parents, np.ones(len(points))) + _UNSEEN_LENGTH
    radii = model["root_diameter"] / 2 * (supplied / supplied[0]) ** (1 / _DIAMETER_EXPONENT)
    parents, runs = _branches(network.parents, points)
    return Tree.from_curves(
        parents,
        [points[run] for run in runs],
        [radii[run] for run in runs],
        name=name,
        frame=Frame(unit="mm", unit_assumed=False),
        synthetic=True,
    )


def _main_vessels(vessels: Table) -> Network:
    network = Network()
    runs: dict[str, range] = {}
    for name, vessel in vessels.items():
        parent = runs[vessel["parent"]] if "parent" in vessel else range(1)
        source = parent[round(vessel.get("leaves_at", 1) * (len(parent) - 1))]
        runs[name] = network.extend(source, _spline(np.vstack([network.points[source], vessel["course"]])))
    return network


def _spline(knots: Floats) -> Floats:
    """A smooth path through the knots, without the first."""
    velocities = np.gradient(knots, axis=0)
    reached = np.concatenate([[0], np.cumsum(norms(np.diff(knots, axis=0)))])
    distances = np.linspace(0, reached[-1], round(reached[-1] / SPACING) + 1)[1:]
    positions = np.interp(distances, reached, np.arange(len(knots)))
    span = np.minimum(positions.astype(np.int64), len(knots) - 2)
    return hermite(knots[span], knots[span + 1], velocities[span], velocities[span + 1], positions - span)


def _scattered(field: Table, rng: np.random.Generator) -> Floats:
    points = rng.uniform(-1, 1, (_TISSUE_SAMPLES, 2))
    return field["centre"] + field["radius"] * points[norms(points) < 1]


def _bent(points: Floats, fovea: Floats, rng: np.random.Generator) -> Floats:
    """Bend the whole plane, which makes vessels tortuous without crossing them. Disc and fovea stay put."""
    moved = np.vstack([points, fovea]) * rng.lognormal(0, _PROPORTION_SPREAD, 2)
    for wavelength, amplitude in _RIPPLES:
        moved = rippled(moved, rng, wavelength=wavelength, amplitude=amplitude)
    from_disc = (moved - moved[0]) @ [1, 1j]
    restored = from_disc[:-1] * complex(*fovea) / from_disc[-1]
    return np.column_stack([restored.real, restored.imag])


def _branches(point_parents: Ints, points: Floats) -> tuple[Ints, list[Ints]]:
    """The parent of each branch and the indices of its points, depth first and anticlockwise."""
    begins = (child_counts(point_parents) > 1)[point_parents] | (point_parents == 0)
    begins[0] = False
    firsts = np.flatnonzero(begins)
    owners = nearest_marked(point_parents, begins)
    forks = point_parents[firsts]
    parents = np.where(forks == 0, -1, np.searchsorted(firsts, owners[forks]))
    steps = (points - points[point_parents]) @ [1, 1j]
    order = preorder(parents, np.angle(steps[firsts] / steps[forks]))
    runs = [np.append(forks[branch], np.flatnonzero(owners == firsts[branch])) for branch in order]
    return renumbered(parents, order), runs
