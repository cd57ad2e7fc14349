"""A synthetic screening trial: airways of about 200 branches in a folder, with a subject table."""

import csv

import numpy as np
from scipy.spatial.transform import Rotation

import treeviewer
from treeviewer.engine.statistics.poses import outline
from treeviewer.engine.synthetic.airway import airway
from treeviewer.model.editing import moved

_KEPT = 200, 15
"""The mean and spread of the number of branches that a scan shows."""
_TILT_DEGREES, _SHIFT_MM = 5, 30


def scanned(seed, narrowed):
    """The demo's airway, less its slightest twigs, and lying a little askew as a patient does."""
    rng = np.random.default_rng([seed, 1])
    whole = airway(seed, narrowed=narrowed, name=f"s{seed:05}")
    tree = outline(whole, round((len(whole) + rng.normal(*_KEPT)) / 2))  # a lost twig also joins two branches
    motion = np.eye(4)
    motion[:3, :3] = Rotation.from_rotvec(rng.normal(0, _TILT_DEGREES, 3), degrees=True).as_matrix()
    motion[:3, 3] = rng.normal(0, _SHIFT_MM, 3)
    return moved(tree, motion)


def write_trial(folder, count, grow=scanned):
    """Every other subject has the demo's narrowed lobe. Age and site have no effect."""
    folder.mkdir(parents=True, exist_ok=True)
    rng, rows = np.random.default_rng(0), [["id", "group", "age", "site"]]
    for seed in range(count):
        treeviewer.write(grow(seed, bool(seed % 2)), folder / f"s{seed:05}.vtp")
        rows.append([f"s{seed:05}", ("control", "narrowed")[seed % 2], rng.integers(50, 76), rng.choice(list("ABC"))])
    with (folder / "subjects.csv").open("w", newline="") as table:
        csv.writer(table).writerows(rows)
