"""Branching processes: how fast trees grow, where real fits fail, and how often the tests find what is not there."""

import sys
import time
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np

import treeviewer
from benchmarks.inputs import real_data
from treeviewer.engine.branching.comparing import compare_by_parent, compare_by_person
from treeviewer.engine.branching.process_counts import take_census
from treeviewer.engine.statistics.inference.designing import design

SOURCES = {
    "mango": "plant/mango",
    "Fuji": "plant/mtg/mtg_fuji_42_47.txt",
    "mice": "airway/mice",
    "BraVa": "vessel/brava/swc",
}
SHUFFLED_RUNS, MODEL_RUNS, PERMUTATIONS = 400, 100, 199


@cache
def fit(name):
    return treeviewer.branching_of(treeviewer.open_study(real_data() / SOURCES[name]))


def checks():
    for name in SOURCES:
        own, start = fit(name), time.process_time()
        grown = treeviewer.check_branching(own, held_out=False).grown
        middle = time.process_time()
        check = treeviewer.check_branching(own)
        print(f"\n{name}: {check.sentence}")
        print(f"  {grown.sizes.sum():,} branches grown and compared in {middle - start:.2f} s of CPU;", end=" ")
        print(f"with held-out trees, {time.process_time() - middle:.2f} s")
        print(f"  mean size {grown.sizes.mean():,.0f}, real {grown.real_sizes.mean():,.0f};", end=" ")
        print(f"held-out gain a parent from {check.held_out.gains.min():.3f} to {check.held_out.gains.max():.3f}")


def findings():
    asked = ("mice", "strain", ()), ("mice", "sex", ()), ("mice", "sex", "strain"), ("BraVa", "sex", ())
    for name, by, adjust in (*asked, ("mango", None, ()), ("Fuji", None, ())):
        print(f"\n{name}: {treeviewer.compare_branching(fit(name).cohort, by, adjust=adjust).sentence}")


def shuffled():
    print(f"\nOf {SHUFFLED_RUNS} random splits, those with p ≤ 0.05: permuting persons, and permuting parents")
    for name in ("mice", "BraVa"):
        census, count = fit(name).process.census, len(fit(name).cohort)
        for title, size in (("halves", count // 2), ("1:4", count // 5)):
            rng, found = np.random.default_rng(0), []
            for seed in range(SHUFFLED_RUNS):
                groups, how = 1 * (rng.permutation(count) < size), {"permutations": PERMUTATIONS, "seed": seed}
                by_person = compare_by_person(census, design(groups.astype(str)), **how)
                found.append(
                    [np.nanmin(own.p) <= 0.05 for own in (by_person, compare_by_parent(census, groups, **how))]
                )
            print(f"{name + ', ' + title:16}", *(f"{share:7.1%}" for share in np.mean(found, axis=0)), flush=True)


def true_model():
    """The trees are grown from BraVa's fit, so the model is right and no two of them differ but by chance."""
    source = fit("BraVa")
    pool = treeviewer.simulate_trees(source, 3000, keep_extinct=True)
    large = [tree for tree in pool if len(tree) >= 100]
    found = []
    for seed, pair in enumerate(zip(large[::2], large[1::2], strict=False)):
        census = take_census(pair, treeviewer.assign_states(pair, "state", "censored"))
        found.append(np.nanmin(compare_by_parent(census, np.arange(2), permutations=PERMUTATIONS, seed=seed).p) <= 0.05)
    print(f"\nPairs of simulated trees of 100 branches or more that differ: {sum(found)} of {len(found)}")
    lasting = treeviewer.simulate_trees(source, 3000, seed=1)
    for (title, drawn), size in product((("simulated", pool), ("surviving", lasting)), (1, 2, 30)):
        failed = 0
        for seed in range(MODEL_RUNS):
            trees = [replace(tree, derived=False) for tree in drawn[seed::MODEL_RUNS][:size]]
            own = treeviewer.branching_of(trees, "state", censor="censored", model="split")
            check = treeviewer.check_branching(own, seed=seed, held_out=False)
            failed += bool((check.shifted | check.scattered).any())
        print(f"Cohorts of {size} {title} trees in which the check finds a misfit: {failed} of {MODEL_RUNS}")


if __name__ == "__main__":
    parts = {"checks": checks, "findings": findings, "shuffled": shuffled, "true": true_model}
    for part in sys.argv[1:] or parts:
        parts[part]()
