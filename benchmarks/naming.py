"""Naming real airways: agreement between segmentations of one scan, steadiness under changes, and time.

None of this is accuracy, which needs trees that others have labelled.
"""

import subprocess
import sys
import time
from collections import defaultdict
from dataclasses import replace
from itertools import permutations

import numpy as np
from scipy.spatial import KDTree

import treeviewer
from benchmarks.inputs import real_data
from tests import airway_changes as changes
from treeviewer.engine.anatomy.airway import name_airway
from treeviewer.engine.anatomy.pose import airway_pose
from treeviewer.model.arrays import unit_vectors
from treeviewer.model.bronchi import CENTRAL, LOBES, SEGMENTS

SHARED_WITHIN = 2.0  # mm
BINS = (0, 0.6, 0.8, 1.01)
FIRST_CALL = """
import sys, time, treeviewer
tree = treeviewer.read(sys.argv[1])
started = time.process_time()
from treeviewer.engine.anatomy.airway import name_airway
name_airway(tree)
print(time.process_time() - started)
"""


def shared_centreline(first, second):
    """For each point of the first that both have beyond the lobar bronchi: its length, and its branch in each."""
    (tree, naming), (other, other_naming) = first, second
    gaps, nearest = KDTree(other.points).query(tree.points)
    own, theirs = tree.point_branches, other.point_branches[nearest]
    beyond = [(each.lobes != "") & ~np.isin(each.labels, list(CENTRAL)) for each in (naming, other_naming)]
    shared = (gaps < SHARED_WITHIN) & (beyond[0][own] | beyond[1][theirs])
    return tree.steps[shared], own[shared], theirs[shared]


def retest(scan, named):
    strict, with_trunks, rows = [], [], []
    for first, second in permutations(named, 2):
        lengths, own, theirs = shared_centreline(first, second)
        a, b = first[1], second[1]
        same = (a.segments[own] == b.segments[theirs]) & (a.segments[own] != "")
        same_trunk = (a.labels[own] == b.labels[theirs]) & (a.labels[own] != "")
        strict.append(np.average(same, weights=lengths))
        with_trunks.append(np.average(same | same_trunk, weights=lengths))
        rows.append(np.column_stack([a.confidence[own], same, lengths])[a.segments[own] != ""])
    counts = [int(np.isin(list(SEGMENTS), naming.segments).sum()) for _, naming in named]
    print(
        f"scan {scan}: {counts} segments; the same segment on {np.mean(strict):.1%} (worst pair {min(strict):.1%}), "
        f"or {np.mean(with_trunks):.1%} ({min(with_trunks):.1%}) if trunks count by their names"
    )
    return np.vstack(rows)


def by_confidence(rows):
    confidence, same, lengths = rows.T
    bins = np.digitize(confidence, BINS)
    for place in np.unique(bins):
        own = bins == place
        print(
            f"confidence from {BINS[place - 1]}: {lengths[own].sum() / lengths.sum():.0%} of the length, "
            f"on {np.average(same[own], weights=lengths[own]):.1%} of which the other segmentation agrees"
        )


def changed(tree, naming, rng):
    pose = airway_pose(tree)
    for degrees in 20, 20, 130:
        yield f"turned {degrees}°", changes.turned(tree, degrees, rng)
    for branch in rng.choice(np.flatnonzero(naming.labels != ""), 8):
        yield "a spur on a named bronchus", changes.with_spur(tree, branch, rng)
    yield "a tracheal bronchus", changes.with_tracheal_bronchus(tree, pose)
    for lobe in LOBES:
        yield "a lobe cut off", changes.without(tree, naming.lobes == lobe)
    for segment in np.unique(naming.segments[naming.segments != ""]):
        yield "a segment cut off", changes.without(tree, naming.segments == segment)
    yield "straight, without radii", changes.straightened(tree)
    yield "stretched as in expiration", changes.mapped(tree, pose.axes.T @ np.diag([0.95, 0.85, 0.75]) @ pose.axes)
    for forks in 0, 1, 2:
        yield f"cut back to {forks} forks in each segment", changes.shallow(tree, naming.segments, forks)


def steadiness(named):
    rng, kept = np.random.default_rng(0), defaultdict(list)
    for tree, naming in named:
        for change, (other, was) in changed(tree, naming, rng):
            compared = (was >= 0) & (naming.segments[was] != "")
            kept[change].append((name_airway(other).segments == naming.segments[was])[compared].mean())
    for change, shares in kept.items():
        whole = f"{shares.count(1)} of {len(shares)}"
        print(f"{change}: {np.mean(shares):.1%} of branches keep their segment; all do in {whole}")


def seconds(tree):
    tree = replace(tree)  # whose pose is not yet remembered
    started = time.process_time()
    assert (name_airway(tree).segments != "").any(), f"{tree.name} was not named, so its time says nothing."
    return time.process_time() - started


def grown(tree, branch_count, rng):
    """With synthetic forks added at its tips, from 6 mm long and a fifth shorter each generation."""
    parents, steps = tree.parents, tree.ends - tree.starts
    tips, length = np.flatnonzero(tree.is_tip), 6.0
    while (room := (branch_count - len(parents)) // 2) > 0:
        bearers = np.repeat(tips[:room], 2)
        added = length * unit_vectors(unit_vectors(steps[bearers]) + 0.5 * rng.normal(size=(len(bearers), 3)))
        tips, length = len(parents) + np.arange(len(bearers)), 0.8 * length
        parents, steps = np.append(parents, bearers), np.vstack([steps, added])
    return treeviewer.Tree.from_vectors(parents, steps, synthetic=True)


def named_trees(files):
    return [(tree, name_airway(tree)) for tree in map(treeviewer.read, sorted(files))]


def main():
    airways = real_data() / "airway"
    scans = {scan: named_trees(airways.glob(f"retest/{scan}_*")) for scan in ("224", "305")}
    by_confidence(np.vstack([retest(scan, named) for scan, named in scans.items()]))
    people = [
        *named_trees([*airways.glob("masks/*"), airways / "slicer/airway.nii.gz"]),
        *(each[-1] for each in scans.values()),
    ]
    steadiness(people)
    times = [seconds(tree) for tree, _ in people]
    deep = grown(people[-1][0], 60_000, np.random.default_rng(0))
    first = float(subprocess.check_output([sys.executable, "-c", FIRST_CALL, airways / "retest/224_timi.nii.gz"]))
    print(
        f"processor time: {np.median(times):.2f} s a tree (at most {max(times):.2f} s), {seconds(deep):.2f} s for "
        f"{len(deep):,} branches, {first:.2f} s for the first call after tracing a mask"
    )


if __name__ == "__main__":
    main()
