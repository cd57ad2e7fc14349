"""Loops and persistence images: cost, real error, BraVa's ages, and how often a pixel is marked by chance."""

import threading
import time

import gudhi
import numpy as np
from scipy.stats import pearsonr

from benchmarks.inputs import real_data, space_filling_tree
from treeviewer import Cohort, Tree, images_of, loops, open_study
from treeviewer.engine.persistence.images_testing import pixel_tests
from treeviewer.engine.statistics.inference.designing import design

LONGEST = 100
NULL_RUNS = 400


def longest_stall(work):
    """The longest that this thread waits for the GIL while another works."""
    worker, stall = threading.Thread(target=work), 0
    worker.start()
    while worker.is_alive():
        started = time.perf_counter()
        time.sleep(0.001)
        stall = max(stall, time.perf_counter() - started)
    return stall


def cpu(work, *arguments):
    started = time.process_time()
    return work(*arguments), time.process_time() - started


def costs():
    angles = np.linspace(0, 16 * np.pi, 2000)
    coil = Tree.from_curves([-1], [np.column_stack([np.cos(angles), np.sin(angles), angles / 24])], name="coil")
    trees = [space_filling_tree(count, 0) for count in (300, 30_000)]
    print(f"Longest stall of another thread: {1e3 * longest_stall(lambda: loops(space_filling_tree(300, 1))):.0f} ms")
    for tree in (*trees, coil):
        found, seconds = cpu(loops, tree)
        print(f"{tree}: {len(found.sample.points):,} points {found.spacing:.2g} apart, {seconds:.2f} s of CPU")


def ages(cohort):
    cohort.prepared()
    result, seconds = cpu(images_of, cohort, "loops", "age")
    found = result.source.bars
    print(f"BraVa's loops, {found[0].spacing:.2f} mm apart: {seconds:.0f} s of CPU")
    errors = [gudhi.bottleneck_distance(own.points, loops(own.tree, spacing=3).points) for own in found[:5]]
    print(f"  bottleneck distance from points 3 mm apart, five trees: {min(errors):.1f} to {max(errors):.1f} mm")
    longest = np.array([own.persistences[:LONGEST] for own in found])
    scores = np.linalg.svd(longest - longest.mean(axis=0), full_matrices=False)[0]
    summaries = {
        f"first component of the {LONGEST} longest": scores[:, 0] * np.sign(scores[:, 0] @ longest.sum(axis=1)),
        "total persistence": [own.persistences.sum() for own in found],
        "number of loops": [len(own) for own in found],
    }
    for name, values in summaries.items():
        fit = pearsonr(values, cohort.columns["age"])
        low, high = fit.confidence_interval()
        print(f"  {name} and age: r = {fit.statistic:.2f} ({low:.2f} to {high:.2f}), p = {fit.pvalue:.2g}")
    for function in ("loops", "radial", "path"):
        for column in ("age", "sex"):
            result, seconds = cpu(images_of, cohort, function, column)
            print(f"  {result.sentence} [{seconds:.2f} s of CPU]")


def false_alarms(cohort):
    images, rng = images_of(cohort).images, np.random.default_rng(0)
    for column in ("age", "sex"):
        designs = (design(rng.permutation(cohort.columns[column])) for _ in range(NULL_RUNS))
        least = [np.nanmin(pixel_tests(images, own, permutations=199, seed=run)) for run, own in enumerate(designs)]
        print(f"With {column} shuffled, a pixel is marked in {np.mean(np.less_equal(least, 0.05)):.1%} of {NULL_RUNS}")


if __name__ == "__main__":
    costs()
    brava = Cohort.of(open_study(real_data() / "vessel/brava/vtp"))
    ages(brava)
    false_alarms(brava)
