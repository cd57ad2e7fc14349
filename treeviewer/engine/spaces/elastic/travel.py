"""How far matched curves move across their own direction, beyond what a smooth deformation of space carries them.

Lungs differ smoothly with posture and breath, and a curve's ends are uncertain along it. What is left is where each
branch lies among its neighbours, which segmentations of one scan agree on well.
"""

from itertools import product

import numpy as np

from treeviewer.engine.spaces.elastic.courses import Courses
from treeviewer.model.arrays import unit_vectors

_POWERS = np.array([own for own in product(range(4), repeat=3) if sum(own) <= 3]).T
_STIFFNESS = 1e-3 * np.diag(_POWERS.any(axis=0) + 1e-9)  # a shift is free
_WEIGHT = 1.5
_LIGHT = 0.003
"""The share of a tree's mass at which a curve counts half. Lighter ones often have no true partner."""


def mean_square_travel(a: Courses, b: Courses) -> float:
    """In sizes squared, from vectors that are shares of their trees' norms. The smooth deformation is a cubic."""
    masses = (a.vectors * (a.vectors + b.vectors) + b.vectors * b.vectors).sum(axis=1) / 3  # their mean on the path
    weights = masses**3 / (masses**2 + _LIGHT**2)
    if not weights.any():
        return 0.0
    moves, places = b.centres - a.centres, (a.centres + b.centres).T / 2
    x, y, z = np.stack([np.ones_like(places), places, places * places, places * places * places], axis=1)
    terms = x[_POWERS[0]] * y[_POWERS[1]] * z[_POWERS[2]]
    weighted = terms * (weights / weights.sum())
    left = moves - terms.T @ np.linalg.solve(weighted @ terms.T + _STIFFNESS, weighted @ moves)
    chords = unit_vectors(a.vectors[:, :3] + b.vectors[:, :3])
    sideways = left - chords * (left * chords).sum(axis=1, keepdims=True)
    return float(_WEIGHT * weights @ np.square(sideways).sum(axis=1) / masses.sum())
