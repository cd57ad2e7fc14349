"""What spreading the work costs: on threads at a screening trial's size, and on a Dask cluster on this machine."""

import time
import tracemalloc
from dataclasses import replace
from unittest.mock import patch

import distributed
import numpy as np

import treeviewer
from benchmarks.inputs import real_data, space_filling_tree
from treeviewer.engine.spaces.qed.geodesic import Qed


def timed(compute):
    wall, cpu = time.perf_counter(), time.process_time()
    return compute(), f"{time.perf_counter() - wall:.1f} s, and {time.process_time() - cpu:.1f} s of this process's CPU"


def bookkeeping():
    tree = space_filling_tree(3, 0)
    trees = [replace(tree, points=tree.points * (1 + number / 1e4)) for number in range(8000)]
    with patch.object(Qed, "distance", lambda *_, **__: 1.0):
        _, seconds = timed(lambda: treeviewer.distances_to(trees[:25], trees, metric="qed"))
        tracemalloc.start()
        treeviewer.distances_to(trees[25:50], trees, metric="qed")
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    print(f"25 x 8,000 pairs on threads, with a distance that costs nothing: {seconds}; {peak / 1e6:.0f} MB at most")


def on_two_workers():
    trees = treeviewer.Cohort.of(treeviewer.open_study(real_data() / "vessel/brava/vtp")).prepared()
    works = {
        "1,830 distances": lambda: treeviewer.distances(trees, metric="qed", cache=False),
        "the mean of 12": lambda: treeviewer.mean(trees[:12], metric="qed").tree.points,
    }
    private = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **private) as cluster:
        with treeviewer.on_dask(cluster.scheduler_address):
            treeviewer.distances(trees[:12], metric="qed", cache=False)  # the workers load their kernels
        for title, work in works.items():
            here, seconds = timed(work)
            print(f"{title} on threads: {seconds}")
            with treeviewer.on_dask(cluster.scheduler_address):
                there, seconds = timed(work)
            print(
                f"  on two workers, with the scheduler in this process: {seconds}; same: {np.array_equal(here, there)}"
            )


if __name__ == "__main__":
    bookkeeping()
    on_two_workers()
