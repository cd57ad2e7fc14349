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


def mean_square_travel(a: Courses, b: Courses) -> float:
    """In sizes squared, over matched pairs weighed by their mean mass. The smooth deformation is a cubic."""
    weights = (a.vectors * (a.vectors + b.vectors) + b.vectors * b.vectors).sum(axis=1)
    if not weights.any():
        return 0.0
    weights, moves, places = weights / weights.sum(), b.centres - a.centres, (a.centres + b.centres).T / 2
    x, y, z = np.stack([np.ones_like(places), places, places * places, places * places * places], axis=1)
    terms = x[_POWERS[0]] * y[_POWERS[1]] * z[_POWERS[2]]
    weighted = terms * weights
    left = moves - terms.T @ np.linalg.solve(weighted @ terms.T + _STIFFNESS, weighted @ moves)
    chords = unit_vectors(a.vectors[:, :3] + b.vectors[:, :3])
    return float(weights @ np.square(left - chords * (left * chords).sum(axis=1, keepdims=True)).sum(axis=1))
