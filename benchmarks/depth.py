"""What cutting to a common depth leaves of a difference in depth, beside other notions of depth. Takes a metric."""

import os
import sys
import tempfile
from functools import partial

import numpy as np

import treeviewer
from benchmarks.inputs import real_data
from tests.shorter_scans import coarsened, thinned
from treeviewer.engine.spaces.inlet import rms_radius, total_length
from treeviewer.engine.statistics.depth import at_common_depth
from treeviewer.model.editing import pruned, subtrees
from treeviewer.model.topology import sum_above, sum_below


def generations(tree):
    return tree.generations


def major_generations(tree):
    """A fork does not count for a child that carries four fifths of what hangs from it."""
    carried = sum_below(tree.parents, tree.lengths)
    return sum_above(tree.parents, 1 * (carried < 0.8 * np.bincount(tree.parents + 1, carried)[tree.parents + 1]))


def thinness(tree):
    radii = tree.branch_means(tree.radii)
    return -sum_below(tree.parents, radii, np.maximum) / radii[0]


def path_lengths(tree):
    return (sum_above(tree.parents, tree.lengths) - tree.lengths - tree.lengths[0]) / rms_radius(tree)


def to_level(depths_of, trees):
    """Cut at the least of the trees' median depths of a tip."""
    level = min(np.median(depths_of(tree)[tree.is_tip]) for tree in trees)
    return [pruned(tree, ~subtrees(tree, (depths_of(tree) > level) & (tree.parents >= 0))) for tree in trees]


NOTIONS = {
    "no cut": list,
    "common depth": at_common_depth,
    **{own.__name__: partial(to_level, own) for own in (generations, major_generations, thinness, path_lengths)},
}


def figures(trees, scans, shallow, metric):
    matrix, found = treeviewer.distances(trees, metric=metric), {}
    if scans is not None:
        same = scans[:, None] == scans
        found["ratio"] = matrix[same & ~np.eye(len(trees), dtype=bool)].mean() / matrix[~same].mean()
    if shallow is not None:
        signs = np.where(shallow, 1, -1)  # the two groups are equally large
        found["R² of depth"] = -(signs @ matrix**2 @ signs) / (matrix**2).sum()
        for name, measure in {"length": total_length, "size": rms_radius}.items():
            values = np.array([measure(tree) for tree in trees])
            found[name] = values[shallow].mean() / values[~shallow].mean()
    return ", ".join(f"{name} {value:.3f}" for name, value in found.items())


def report(title, trees, metric, scans=None, shallow=None):
    clean = treeviewer.prepare(trees, align=False)
    print(title)
    for name, cut in NOTIONS.items():
        rest = treeviewer.prepare(cut(clean), drop_spurs=False)
        kept = sum(map(total_length, rest)) / sum(map(total_length, clean))
        print(f"  {name:18} keeps {kept:.0%}: {figures(rest, scans, shallow, metric)}", flush=True)


def main(metric="qed"):
    retest = [treeviewer.read(path) for path in sorted((real_data() / "airway" / "retest").iterdir())]
    scans = np.array([tree.name.split("_")[0] for tree in retest])
    report("Two scans, five segmentations each", retest, metric, scans)
    for spacing in 1.4, 2:
        both = retest + [coarsened(tree, spacing) for tree in retest]
        report(f"The same, beside copies on {spacing} mm voxels", both, metric, np.tile(scans, 2), np.arange(20) >= 10)
    brains = [treeviewer.read(path) for path in sorted((real_data() / "vessel" / "brava" / "swc").iterdir())[:30]]
    shallow, rng = np.arange(30) >= 15, np.random.default_rng(0)
    report("30 brains, in two halves as they are", brains, metric, shallow=shallow)
    for depths_of in thinness, generations:
        cut = brains[:15] + [thinned(tree, depths_of(tree), 0.65, rng) for tree in brains[15:]]
        report(f"One half without its last 35% of branches by {depths_of.__name__}", cut, metric, shallow=shallow)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["TREEVIEWER_CACHE"]:
        main(*sys.argv[1:])
