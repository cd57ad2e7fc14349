"""A synthetic human airway tree."""

import numpy as np

from treeviewer.engine.synthetic.bronchi import central_bronchi
from treeviewer.engine.synthetic.definitions import definition
from treeviewer.engine.synthetic.filling import filled
from treeviewer.engine.synthetic.geometry import rippled
from treeviewer.engine.synthetic.tubes import tubes
from treeviewer.engine.synthetic.variants import Variants, draw_variants
from treeviewer.model.arrays import Flags, Floats, Ints
from treeviewer.model.frame import Frame
from treeviewer.model.tree import Tree

_SIZE_SPREAD = 0.04
_PROPORTION_SPREAD = 0.04
_CALIBRE_SPREAD = 0.05


def airway(seed: int = 0, *, narrowed: bool = False, variants: Variants | None = None, name: str = "Airway") -> Tree:
    """An airway in LPS millimetres, with the carina near the origin. The same arguments give the same tree.

    `narrowed` plants the demo cohort's group difference. `variants` defaults to `draw_variants(seed)`.
    The branch attributes "label", "segment" and "lobe" are empty where they do not apply.
    """
    model = definition("airway")
    build_rng, branch_rng = np.random.default_rng(seed).spawn(2)
    central = central_bronchi(variants or draw_variants(seed), branch_rng)
    bronchi = filled(central, model["tips"], branch_rng)
    parents = np.array([bronchus.parent for bronchus in bronchi])
    ends: Floats = np.array([bronchus.end for bronchus in bronchi])
    diameters: Floats = np.array([bronchus.diameter for bronchus in bronchi])
    names = {
        column: np.array([getattr(bronchus, column) for bronchus in bronchi]) for column in ("label", "segment", "lobe")
    }
    if narrowed:
        ends, diameters = _planted(parents, ends, diameters, names["lobe"] == model["planted"]["lobe"])

    size = build_rng.lognormal(0, _SIZE_SPREAD)
    diameters = diameters * size * build_rng.lognormal(0, _CALIBRE_SPREAD)
    forks = np.vstack([model["root"], ends]) * size * build_rng.lognormal(0, _PROPORTION_SPREAD, 3)
    forks = rippled(forks, build_rng, wavelength=320, amplitude=3.5)
    offsets, points, radii = tubes(parents, forks[0], forks[1:], diameters)
    points = rippled(points, build_rng, wavelength=45, amplitude=0.45)
    frame = Frame(unit="mm", unit_assumed=False, patient=True)
    return Tree(parents, offsets, points, radii, names, name=name, frame=frame, synthetic=True)


def _planted(parents: Ints, ends: Floats, diameters: Floats, in_lobe: Flags) -> tuple[Floats, Floats]:
    """The ends and diameters with one lobe shortened, narrowed and turned backwards."""
    planted = definition("airway")["planted"]
    hinge = ends[parents[in_lobe.argmax()]]
    cos, sin = np.cos(np.radians(planted["degrees"])), np.sin(np.radians(planted["degrees"]))
    turn = np.array([[1, 0, 0], [0, cos, -sin], [0, sin, cos]])
    moved = hinge + planted["length"] * (ends - hinge) @ turn.T
    return np.where(in_lobe[:, None], moved, ends), np.where(in_lobe, planted["calibre"], 1) * diameters
