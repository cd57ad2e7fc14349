"""Volume-filling growth: each fork divides the tissue that it supplies, and a child heads for each part."""

from typing import NamedTuple

import numpy as np

from treeviewer.engine.synthetic.bronchi import Bronchus
from treeviewer.engine.synthetic.geometry import norms, unit
from treeviewer.engine.synthetic.lobes import lobe_tissue
from treeviewer.model.arrays import Floats

_TERRITORY_SPREAD = 2.0
_WIDEST_REACH = np.radians(72)
_MINOR_SHARE = 0.4
"""The part of a fork's tips that goes to its smaller child."""
_DIAMETER_EXPONENT = 2.4
"""x in parent^x = Σ child^x."""
_OVERSHOOT = 1.12
"""Tips pass the middle of their tissue, so that they outline the lobe."""
_LENGTH_SPREAD = 0.07
_SHORTEST, _LONGEST = 9.0, 42.0


class _Bud(NamedTuple):
    bronchus: int
    tissue: Floats
    tips: int


def filled(central: list[Bronchus], tips: int, rng: np.random.Generator) -> list[Bronchus]:
    """The central bronchi, followed by branches that fill each segment and have about `tips` tips in all."""
    bronchi = list(central)
    buds = _segment_buds(central, tips, rng)
    while buds:
        bud = buds.pop()
        parent = bronchi[bud.bronchus]
        for tissue, count in _divided(bud, parent.end):
            end = parent.end + _step_into(tissue - parent.end, count, rng)
            diameter = parent.diameter * (count / bud.tips) ** (1 / _DIAMETER_EXPONENT)
            if count > 1:
                buds.append(_Bud(len(bronchi), tissue, count))
            bronchi.append(Bronchus(bud.bronchus, end, diameter, segment=parent.segment, lobe=parent.lobe))
    return bronchi


def _segment_buds(central: list[Bronchus], tips: int, rng: np.random.Generator) -> list[_Bud]:
    shares = {}
    for lobe, tissue in lobe_tissue().items():
        distances = {
            index: norms(tissue - bronchus.territory - rng.normal(0, _TERRITORY_SPREAD, 3))
            for index, bronchus in enumerate(central)
            if bronchus.lobe == lobe and bronchus.territory is not None
        }
        nearest = np.min(list(distances.values()), axis=0)
        for index, distance in distances.items():
            end, start = central[index].end, central[central[index].parent].end
            # To reach tissue beside or behind it, a bronchus would have to turn back through its neighbours.
            ahead = unit(tissue - end) @ unit(end - start) > np.cos(_WIDEST_REACH)
            shares[index] = tissue[ahead & (distance == nearest)]
    tips_per_point = tips / sum(map(len, shares.values()))
    return [_Bud(index, share, max(2, round(len(share) * tips_per_point))) for index, share in shares.items()]


def _divided(bud: _Bud, fork: Floats) -> list[tuple[Floats, int]]:
    """Cut the tissue across its widest spread as seen from the fork, so that the children cannot meet."""
    rays = unit(bud.tissue - fork)
    ahead = unit(rays.sum(axis=0))
    depths = rays @ ahead
    sideways = rays - depths[:, None] * ahead
    widest = np.linalg.eigh(sideways.T @ sideways)[1][:, -1]
    bearings = np.arctan2(sideways @ widest, depths)
    # The smaller child takes the side that trails furthest, and so leaves at the wider angle.
    if (bearings**3).sum() > 0:
        bearings = -bearings
    tissue = bud.tissue[np.argsort(bearings)]
    minor = max(1, round(_MINOR_SHARE * bud.tips))
    cut = len(tissue) * minor // bud.tips
    return [(tissue[cut:], bud.tips - minor), (tissue[:cut], minor)]


def _step_into(offsets: Floats, tips: int, rng: np.random.Generator) -> Floats:
    """Towards the middle of the tissue, leaving an equal length for each generation still to come."""
    middle = offsets.sum(axis=0) / len(offsets)
    distance = float(norms(middle))
    generations = 1 + np.log2(tips)
    length = _OVERSHOOT * distance / generations * rng.lognormal(0, _LENGTH_SPREAD)
    return middle * min(max(length, _SHORTEST), _LONGEST) / distance
