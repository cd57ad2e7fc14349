"""QED on BraVa: its time beside cajal's Gromov-Wasserstein distance, and the quality of its paths."""

import csv
import time
from dataclasses import replace
from itertools import combinations

import numpy as np
from cajal import gw_cython, run_gw, sample_swc, swc
from scipy.spatial.distance import squareform
from threadpoolctl import threadpool_limits

import treeviewer
from benchmarks.inputs import real_data

ROUNDS = 5

data = real_data()
rows = list(csv.DictReader((data.parent / "reference/qed-brava.csv").read_text().splitlines()))
pairs = [(row["a"], row["b"]) for row in rows]
files = {name: data / "vessel/brava/swc" / name for pair in pairs for name in pair}
trees = {name: treeviewer.read(path) for name, path in files.items()}
cells = {}
for name, path in files.items():
    try:
        matrix = squareform(sample_swc.icdm_euclidean(swc.read_swc(str(path))[0], 100)[0])
    except (TypeError, ValueError, IndexError):
        print(f"cajal cannot read {name}, so its pairs are not timed")
        continue
    cells[name] = gw_cython.GW_cell(matrix, run_gw.uniform(100))
timed = [pair for pair in pairs if set(pair) <= cells.keys()]


def gromov_wasserstein(a, b):
    a, b = cells[a], cells[b]
    return gw_cython.gw_cython_core(
        *(a.dmat, a.distribution, a.dmat_dot_dist, a.cell_constant),
        *(b.dmat, b.distribution, b.dmat_dot_dist, b.cell_constant),
    )


unseen = {}
contenders = {
    "cajal, 100 points, sampled beforehand": gromov_wasserstein,
    "QED, trees seen before": lambda a, b: treeviewer.distance(trees[a], trees[b]),
    "QED, both trees new": lambda a, b: treeviewer.distance(*unseen[a, b]),
    "elastic QED, trees seen before": lambda a, b: treeviewer.distance(trees[a], trees[b], metric="qed-elastic"),
    "QED thorough": lambda a, b: treeviewer.distance(trees[a], trees[b], thorough=True),
}
seconds = {name: [] for name in contenders}
with threadpool_limits(1):
    for _ in range(ROUNDS + 1):
        unseen = {(a, b): (replace(trees[a]), replace(trees[b])) for a, b in timed}
        for name, compute in contenders.items():
            started = time.perf_counter()
            for pair in timed:
                compute(*pair)
            seconds[name].append((time.perf_counter() - started) / len(timed))
rival = np.median(next(iter(seconds.values()))[1:])
for name, times in seconds.items():
    print(f"{name}: {1000 * np.median(times[1:]):.2f} ms a pair, {np.median(times[1:]) / rival:.2f} of cajal's time")

for thorough, column in ((False, "depth_2"), (True, "depth_3")):
    ours = np.mean([treeviewer.distance(trees[a], trees[b], thorough=thorough) for a, b in pairs])
    print(f"mean length, {thorough=}: {ours:.2f} mm; {column}: {np.mean([float(row[column]) for row in rows]):.2f} mm")

labelled = [treeviewer.read(path) for path in sorted((data / "vessel/brava/vtp").iterdir())]
started = time.perf_counter()
prepared = treeviewer.prepare(labelled)
middle = time.perf_counter()
treeviewer.distances(prepared)
print(f"{len(labelled)} trees: prepare {middle - started:.2f} s, all distances {time.perf_counter() - middle:.2f} s")
for title, cohort in (("as read", labelled), ("prepared", prepared)):
    agreeing = []
    for a, b in combinations(cohort, 2):
        in_a, in_b = treeviewer.geodesic(a, b).matches.T
        agreeing.append(a.attributes["Major Vessel Ids"][in_a] == b.attributes["Major Vessel Ids"][in_b])
    print(f"matches within one named artery, {title}: {np.concatenate(agreeing).mean():.1%}")
