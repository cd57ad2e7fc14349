"""Vectors, curves and smooth random deformations, in 2D and 3D."""

import numpy as np

from treeviewer.model.arrays import Floats


def norms(vectors: Floats) -> Floats:
    return np.sqrt((vectors * vectors).sum(axis=-1))


def unit(vectors: Floats) -> Floats:
    return vectors / norms(vectors)[..., None]


def hermite(start: Floats, end: Floats, leaving: Floats, arriving: Floats, along: Floats) -> Floats:
    """The cubic with these two velocities at its ends, at each fraction in `along`."""
    t = along[..., None]
    return start + t * t * (3 - 2 * t) * (end - start) + t * (1 - t) * ((1 - t) * leaving - t * arriving)


def rippled(points: Floats, rng: np.random.Generator, *, wavelength: float, amplitude: float) -> Floats:
    """Move points by a sum of random plane waves. `amplitude` is the standard deviation of a coordinate."""
    wave_count, dimension = 8, points.shape[1]
    frequencies = unit(rng.normal(size=(wave_count, dimension))) * 2 * np.pi / wavelength
    phases = rng.uniform(0, 2 * np.pi, wave_count)
    pushes = rng.normal(0, amplitude * np.sqrt(2 / wave_count), (wave_count, dimension))
    return points + np.sin(points @ frequencies.T + phases) @ pushes
