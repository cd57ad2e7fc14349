"""The space that the five lobes of the model airway take up."""

from functools import cache

import numpy as np

from treeviewer.engine.synthetic.definitions import Table, definition
from treeviewer.model.arrays import Flags, Floats

_SAMPLES_PER_LUNG = 5000
_FISSURE_HALF_WIDTH = 3.0
# Multiples of these steps, modulo 1, cover a cube evenly (the powers of the root of x⁴ = x + 1).
_EVEN_STEPS = 1.2207440846 ** -np.arange(1.0, 4.0)


@cache
def lobe_tissue() -> dict[str, Floats]:
    """Points that fill each lobe at one density, the same for every subject."""
    model = definition("airway")
    cube = 2 * (np.arange(_SAMPLES_PER_LUNG)[:, None] * _EVEN_STEPS % 1) - 1
    tissue = {}
    for lung in model["lungs"].values():
        chest = model["solids"][lung["inside"]]
        points = chest["centre"] + cube * chest["half_axes"]
        points = points[_within(chest, points)]
        for name in lung["outside"]:
            points = points[~_within(model["solids"][name], points)]
        for name, lobe in lung["lobes"].items():
            depths = [_height_over(model["planes"][plane], points) for plane in lobe["above"]]
            depths += [-_height_over(model["planes"][plane], points) for plane in lobe["below"]]
            tissue[name] = points[np.min(depths, axis=0) > _FISSURE_HALF_WIDTH]
    return tissue


def _within(solid: Table, points: Floats) -> Flags:
    return (np.abs((points - solid["centre"]) / solid["half_axes"]) ** solid["power"]).sum(axis=1) < 1


def _height_over(plane: Table, points: Floats) -> Floats:
    return (points - plane["through"]) @ plane["upwards"]
