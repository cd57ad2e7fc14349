"""Synthetic grey images of vessels whose centrelines are known, and how well a result fits them."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree


class Phantom(NamedTuple):
    image: np.ndarray
    mask: np.ndarray
    line: np.ndarray
    """(n, d) Places along the true centrelines, as indices times the spacing."""
    gaps: np.ndarray
    """(3, d) The middles of the faint stretches."""


def phantom(dimension, seed=0, noise=0.15, faint=0.25, light=0.6, spacing=1.0, size=None):
    """A tree of 7 branches and 4 tips, of brightness 1 but for three gaps, on a slope of `light`."""
    rng, size = np.random.default_rng(seed), size or {2: 200, 3: 72}[dimension]
    spacing = np.broadcast_to(spacing, dimension)
    shape = np.round(np.array([size / 2, size, size])[-dimension:] / spacing).astype(int)
    nodes = np.array([[6, 50], [35, 50], [62, 28], [62, 72], [92, 10], [92, 38], [92, 62], [92, 90]]) * size / 100
    nodes = np.column_stack([rng.uniform(0.17, 0.33, 8) * size, nodes + rng.uniform(-0.03, 0.03, (8, 2)) * size])
    nodes, times = nodes[:, -dimension:], np.linspace(0, 1, 150)[:, None]
    branches = [nodes[(child // 2)] * (1 - times) + nodes[child] * times for child in range(1, 8)]
    radii = np.repeat([3.6, 2.8, 2.8, 2, 2, 2, 2], len(times)) * (1 if dimension == 2 else 0.8)
    line, gaps = np.concatenate(branches), np.array([branches[own][75] for own in (1, 2, rng.integers(3, 7))])

    places = np.moveaxis(np.indices(shape), 0, -1) * spacing
    distances, nearest = KDTree(line).query(places, distance_upper_bound=5)
    mask = distances <= np.append(radii, 0)[nearest]
    in_gap = np.linalg.norm(places[mask][:, None] - gaps, axis=2).min(axis=1) < (7 if dimension == 2 else 4.5)
    clean = np.zeros(shape)
    clean[mask] = np.where(in_gap, faint, 1)
    image = ndimage.gaussian_filter(clean, 0.7 / spacing) + light * places[..., -1] / size
    return Phantom((image + rng.normal(0, noise, shape)).astype(np.float32), mask, line, gaps)


def along(tree, step=0.5):
    """Places along a tree's branches."""
    places = []
    for points in np.split(tree.points, tree.offsets[1:-1]):
        travelled = np.append(0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum())
        stations = np.arange(0, travelled[-1] + step / 2, step)
        places.append(np.column_stack([np.interp(stations, travelled, own) for own in points.T]))
    return np.concatenate(places)


def share_near(places, others, reach):
    return float((KDTree(others).query(places)[0] <= reach).mean())


def dice(a, b):
    return 2 * (a & b).sum() / (a.sum() + b.sum())


def components(mask):
    return ndimage.label(mask, np.ones((3,) * mask.ndim))


def thresholds_that_serve(image, truth, count=40):
    """Those whose largest component, with all others forgiven, holds the centrelines and little but vessel."""
    served = []
    for threshold in np.linspace(*np.percentile(image, [30, 99.9]), count):
        labels, _ = components(image >= threshold)
        largest = labels == np.bincount(labels.ravel())[1:].argmax() + 1
        if dice(largest, truth.mask) > 0.6 and share_near(truth.line, np.argwhere(largest), 2.5) > 0.9:
            served.append(threshold)
    return served
