"""Large synthetic trees: the time and memory of pairs, what coarse to fine loses, and the commands on a giant airway.

Name the parts to run: pairs, shapes, loss, commands. All of them take some minutes and 3 GB.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from functools import cache
from unittest.mock import patch

import numpy as np

import treeviewer
from benchmarks.inputs import space_filling_tree, whole_airway
from treeviewer import Tree
from treeviewer.engine.spaces.qed import sizes
from treeviewer.model.topology import nearest_marked, renumbered

GIANT = 60_000
COMMANDS = (
    "info a.vtp",
    "measure a.vtp -o branches.csv",
    "measure a.vtp --label -o named.csv",
    "morph a.vtp b.vtp -o strip.png",
    "morph a.vtp small.vtp -o unequal.png",
    "morph a.vtp b.vtp -o movie.mp4",
)


def straight(parents, seed):
    """With branches of one size and of any direction, so that the crown says nothing of what hangs from it."""
    return Tree.from_vectors(parents, np.random.default_rng(seed).normal(size=(len(parents), 3)))


def bush(count, seed):
    """One fork of 100 children, each with an equal binary tree."""
    rows, columns = np.divmod(np.arange(count - 1), 100)
    return straight(np.append(-1, np.where(rows > 0, 1 + columns + 100 * ((rows - 1) // 2), 0)), seed)


SHAPES = {
    "airway": cache(whole_airway),
    "balanced": lambda count, seed: straight((np.arange(count) - 1) // 2, seed),
    "comb": lambda count, seed: straight(((np.arange(count) - 1) // 2 * 2).clip(-1), seed),
    "forks of 10": lambda count, seed: straight((np.arange(count) - 1) // 10, seed),
    "one fork of 100": bush,
}


def varied(tree, noise, collapsed):
    """With straight branches, whose coordinates are off by the share `noise`; the share `collapsed` of them is gone."""
    rng = np.random.default_rng(0)
    kept = np.append(True, rng.random(len(tree) - 1) >= collapsed)
    parents = np.append(nearest_marked(tree.parents, kept), -1)[tree.parents]
    vectors = (tree.ends - tree.starts) * rng.normal(1, noise, (len(tree), 3))
    return Tree.from_vectors(renumbered(parents, np.flatnonzero(kept)), vectors[kept], frame=tree.frame)


def timed(work, *arguments, **options):
    started = time.process_time()
    return work(*arguments, **options), time.process_time() - started


def pairs():
    """Peak memory is that of the whole process so far."""
    for counts in ((1_001,) * 2, (5_001,) * 2, (GIANT, 200), (20_001,) * 2, (GIANT,) * 2, (sizes.MOST_BRANCHES,) * 2):
        trees = [space_filling_tree(count, seed) for seed, count in enumerate(counts)]
        (a, b), aligning = timed(treeviewer.prepare, trees, drop_spurs=False)
        path, searching = timed(treeviewer.geodesic, a, b, metric="qed")
        between, peak = timed(path.at, 0.5)[1], resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(
            f"{len(a):,} and {len(b):,} branches{', coarse to fine' * path.coarse}: CPU to align {aligning:.2f} s, "
            f"geodesic {searching:.2f} s, midpoint {between:.2f} s; peak {peak:,.0f} MB"
        )


def shapes():
    for name, grow in SHAPES.items():
        a = grow(GIANT, 0)
        copy = treeviewer.geodesic(a, varied(a, 0.05, 0), metric="qed")
        own = np.equal(*copy.matches.T).sum() / len(a)
        seconds = timed(treeviewer.geodesic, a, grow(GIANT, 1), metric="qed")[1]
        print(
            f"{name}, {len(a):,} branches: {own:.2%} match their own in a noisy copy; CPU for another {seconds:.1f} s"
        )


def loss():
    """How much longer the path is than that of one search, which is itself an upper bound."""
    for name, grow in SHAPES.items():
        for count in (3_000, 10_000):
            a, said = grow(count, 0), []
            others = {"related": varied(a, 0.3, 0.1), "unrelated": grow(count, 1), "a third": grow(count // 3, 1)}
            for kind, b in others.items():
                lengths = []
                for most in (0, count * 2):
                    with patch.object(sizes, "MOST_FOR_ONE_SEARCH", most):
                        lengths.append(treeviewer.distance(a, b, metric="qed"))
                said.append(f"{kind} {lengths[0] / lengths[1] - 1:+.2%}")
            print(f"{name}, {count:,} branches: {', '.join(said)}")


def commands():
    trees = {"a": SHAPES["airway"](GIANT, 0), "b": SHAPES["airway"](GIANT, 1)}
    with tempfile.TemporaryDirectory() as folder:
        for name, tree in {**trees, "small": treeviewer.demo_subjects()[0].grow()}.items():
            treeviewer.write(tree, f"{folder}/{name}.vtp")
        for command in COMMANDS:
            started, words = time.perf_counter(), [sys.executable, "-m", "treeviewer", *command.split()]
            child = subprocess.Popen(words, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            _, status, usage = os.wait4(child.pid, 0)
            assert not status, f"{command} failed"
            print(f"{command}: {time.perf_counter() - started:.1f} s, peak {usage.ru_maxrss / 1024:,.0f} MB")


treeviewer.distance(space_filling_tree(50, 0), space_filling_tree(50, 1), metric="qed")
# A child's peak memory starts from its parent's, so the commands come first.
for part in (commands, pairs, shapes, loss):
    if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
        part()
