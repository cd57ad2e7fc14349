"""Trees to measure on."""

import os
import sys
from pathlib import Path

import numpy as np

from treeviewer import Tree


def real_data() -> Path:
    if "TREEVIEWER_DATA" not in os.environ:
        print("Skipped: set TREEVIEWER_DATA to the folder of real data.")
        sys.exit()
    return Path(os.environ["TREEVIEWER_DATA"])


def space_filling_tree(branch_count: int, seed: int, points_a_branch: int = 6) -> Tree:
    """A synthetic tree that fills an ellipsoid: each branch heads for a cloud of points, and halves it unevenly."""
    rng = np.random.default_rng(seed)
    cloud = rng.normal(size=((branch_count + 1) // 2, 3))
    cloud *= (120, 80, 100) * rng.random((len(cloud), 1)) ** (1 / 3) / np.linalg.norm(cloud, axis=1, keepdims=True)
    shares = np.linspace(0, 1, points_a_branch)[:, None]
    parents, curves, radii = [], [], []
    pending = [(-1, np.array([0.0, 0.0, 160.0]), cloud)]
    while pending:
        parent, start, targets = pending.pop()
        step = (1 if len(targets) == 1 else 0.55) * (targets.mean(axis=0) - start)
        bend = 0.3 * np.linalg.norm(step) * rng.normal(size=3)
        parents.append(parent)
        curves.append(start + shares * step + shares * (1 - shares) * bend)
        radii.append(np.full(points_a_branch, 7 * (len(targets) / len(cloud)) ** 0.42))
        if len(targets) > 1:
            ordered = targets[np.argsort(targets[:, np.ptp(targets, axis=0).argmax()])]
            cut = np.clip(round(len(targets) * rng.uniform(0.35, 0.65)), 1, len(targets) - 1)
            pending += [(len(parents) - 1, curves[-1][-1], half) for half in np.split(ordered, [cut])]
    return Tree.from_curves(parents, curves, radii, name=f"filling {seed}", synthetic=True)
