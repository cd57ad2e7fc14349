"""Wasserstein and bottleneck distances between diagrams, beside gudhi's, in seconds of processor.

Ours are exact. gudhi is timed at its defaults, where hera is within 1% and the bottleneck is exact but for rounding.
With --all it is also timed at 10,000 points, which is slow.
"""

import sys
import time
from functools import partial
from itertools import combinations
from math import inf

import gudhi
import gudhi.hera
import numpy as np

import treeviewer
from benchmarks.inputs import real_data, space_filling_tree
from treeviewer.engine.persistence.barcodes import barcode
from treeviewer.engine.persistence.matching import match
from treeviewer.model.diagram import Diagram

RIVALS = {
    1: {"hera": partial(gudhi.hera.wasserstein_distance, order=1)},
    2: {"hera": partial(gudhi.hera.wasserstein_distance, order=2)},
    inf: {"gudhi": gudhi.bottleneck_distance, "hera": gudhi.hera.bottleneck_distance},
}


def timed(work, *arguments, **options):
    start = time.process_time()
    return work(*arguments, **options), time.process_time() - start


def above(diagram):
    """gudhi's bottleneck sees only the points above the diagonal, so both programs get just those."""
    return diagram.points[diagram.births > diagram.deaths, ::-1].copy()


def report(title, pairs, rivals=True):
    diagrams = [[Diagram(*points.T) for points in pair] for pair in pairs]
    for order in RIVALS:
        ours, seconds = timed(lambda order: [match(a, b, order).distance for a, b in diagrams], order)
        line = f"{title}, order {order}: {seconds:.3f} s"
        for name, rival in RIVALS[order].items() if rivals else ():
            theirs, their_seconds = timed(lambda rival: [rival(a, b) for a, b in pairs], rival)
            gap = np.abs(np.divide(theirs, ours) - 1).max()
            assert gap < (0.011 if name == "hera" else 1e-12), f"{name} differs by {gap}"
            line += f"; {name} {their_seconds:.3f} s (×{their_seconds / seconds:.1f}), within {gap:.1g}"
        print(line, flush=True)


def large(count, rivals):
    trees = [space_filling_tree(2 * count, seed, 2) for seed in (0, 1)]
    report(f"Synthetic trees of {count:,} tips", [[above(barcode(tree, "path")) for tree in trees]], rivals)
    uniform = np.sort(np.random.default_rng(0).random((2, count, 2)), axis=2)
    report(f"{count:,} uniform points", [uniform], rivals)
    report(f"{count:,} uniform points, one set stretched by a fifth", [(uniform[0], 1.2 * uniform[1])], rivals)


def brava():
    trees = treeviewer.prepare(map(treeviewer.read, sorted((real_data() / "vessel/brava/vtp").iterdir())), align=False)
    pairs = list(combinations([above(barcode(tree)) for tree in trees], 2))
    report(f"{len(pairs):,} BraVa pairs", pairs)
    for metric in ("wasserstein", "bottleneck"):
        seconds = timed(treeviewer.distances, trees, metric=metric, cache=False)[1]
        print(f"The matrix from the trees, {metric}: {seconds:.2f} s")


if __name__ == "__main__":
    for order in RIVALS:
        match(*[Diagram(np.ones(1), np.zeros(1))] * 2, order)  # loads the kernels
    large(1_000, rivals=True)
    large(10_000, rivals="--all" in sys.argv)
    brava()
