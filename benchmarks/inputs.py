"""Trees to measure on."""

import os
import sys
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

from treeviewer import Tree
from treeviewer.engine.synthetic.airway import airway
from treeviewer.engine.synthetic.lobes import lobe_tissue
from treeviewer.model.topology import child_counts


def real_data() -> Path:
    if "TREEVIEWER_DATA" not in os.environ:
        print("Skipped: set TREEVIEWER_DATA to the folder of real data.")
        sys.exit()
    return Path(os.environ["TREEVIEWER_DATA"])


def space_filling_tree(branch_count: int, seed: int, points_a_branch: int = 6) -> Tree:
    """A synthetic tree that fills an ellipsoid."""
    rng = np.random.default_rng(seed)
    cloud = rng.normal(size=((branch_count + 1) // 2, 3))
    cloud *= (120, 80, 100) * rng.random((len(cloud), 1)) ** (1 / 3) / np.linalg.norm(cloud, axis=1, keepdims=True)
    parts = [], [], []
    _fill(*parts, (-1, np.array([0.0, 0.0, 160.0]), cloud), 7, rng, points_a_branch)
    return Tree.from_curves(*parts, name=f"filling {seed}", synthetic=True)


def whole_airway(branch_count: int, seed: int) -> Tree:
    """A synthetic airway of about this size, without names: the demo's, whose tips go on to fill the lobes."""
    rng, central = np.random.default_rng(seed), airway(seed)
    tips, tissue = np.flatnonzero(child_counts(central.parents) == 0), np.concatenate(list(lobe_tissue().values()))
    cloud = rng.choice(tissue, (branch_count - len(central) + len(tips)) // 2)
    cloud += rng.normal(0, 2, cloud.shape)
    nearest, cuts = KDTree(central.ends[tips]).query(cloud)[1], central.offsets[1:-1]
    parts = central.parents.tolist(), np.split(central.points, cuts), np.split(central.radii, cuts)
    for place in np.unique(nearest):
        tip = tips[place]
        _fill(*parts, (tip, central.ends[tip], cloud[nearest == place]), parts[2][tip][-1], rng, 6)
    return Tree.from_curves(*parts, name=f"whole airway {seed}", frame=central.frame, synthetic=True)


def _fill(parents, curves, radii, bud, radius, rng, points_a_branch):
    """Add a subtree at the bud (parent, start, cloud). Each branch heads for a cloud, and halves it unevenly."""
    shares, pending = np.linspace(0, 1, points_a_branch)[:, None], [bud]
    while pending:
        parent, start, targets = pending.pop()
        step = (1 if len(targets) == 1 else 0.55) * (targets.mean(axis=0) - start)
        bend = 0.3 * np.linalg.norm(step) * rng.normal(size=3)
        parents.append(parent)
        curves.append(start + shares * step + shares * (1 - shares) * bend)
        radii.append(np.full(points_a_branch, radius * (len(targets) / len(bud[2])) ** 0.42))
        if len(targets) > 1:
            ordered = targets[np.argsort(targets[:, np.ptp(targets, axis=0).argmax()])]
            cut = np.clip(round(len(targets) * rng.uniform(0.35, 0.65)), 1, len(targets) - 1)
            pending += [(len(parents) - 1, curves[-1][-1], half) for half in np.split(ordered, [cut])]
