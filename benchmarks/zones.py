"""Zones: recovery of planted ones, false ones in homogeneous trees, the search against the optimum, and time.

python -m benchmarks.zones [distinct | recovery | homogeneous | optimum | speed]
"""

import sys
import time
from itertools import product

import numpy as np
from sklearn.metrics import adjusted_rand_score

from benchmarks.zones_trees import SHAPES, are_apart, drawn, inherited, leaning, planted, shaped
from treeviewer.engine.branching.zones.cutting import Cutter
from treeviewer.engine.branching.zones.finding import find_zones
from treeviewer.engine.branching.zones.penalties import plain_penalty

CONTRASTS = ((2, 0.9), (2, 0.75), (3, 0.8), (3, 0.6), (5, 0.7), (5, 0.5))
"""The number of states, and the share of a zone's commonest."""


def zones_of(parents, states, **options):
    return find_zones([parents], [states], states.max() + 1, **{"draws": 0} | options).trees[0]


def rooted(parents, states):
    return Cutter(np.append(-1, parents + 1), np.append(-1, states), inherited=False)


def recovery(random):
    print("Mean ARI over all runs, for states and share", CONTRASTS)
    for size, count, runs in ((150, 2, 40), (500, 3, 40), (2_000, 5, 40), (10_000, 12, 10), (50_000, 40, 5)):
        trials = np.array([[trial(size, count, *own, run, random) for run in range(runs)] for own in CONTRASTS])
        apart, scores, by_type, unreached = np.moveaxis(trials, 2, 0)
        print(f"{size:,} branches, {count} zones:", *(f"{own:.2f}" for own in scores.mean(axis=1)))
        for name, kept in (("apart", apart > 0), ("close", apart == 0)):
            if kept.any():
                print(f"  {kept.sum()} runs with like zones {name}: {scores[kept].mean():.2f}")
        missed = scores < 0.9
        print(f"  all runs: {scores.mean():.2f}, and {by_type.mean():.2f} for types;", end=" ")
        print(f"the truth scores better in {unreached[missed].sum():.0f} of the {missed.sum()} under 0.9", flush=True)


def distinct(random):
    print("Mean ARI where no two zones have one law, for a commonest state's share of 60%, 80% and 95%")
    for size in (300, 1_000, 5_000):
        scores = np.zeros((45, 3))
        for run, (place, share) in product(range(45), enumerate((0.6, 0.8, 0.95))):
            parents, count = shaped(SHAPES[run % len(SHAPES)], size, random), 3 + run % 3
            truth, _ = planted(parents, count, count, random)
            found = zones_of(parents, drawn(leaning(count, share)[truth], random))
            scores[run, place] = adjusted_rand_score(truth, found.zones)
        print(f"{size:,} branches, 3 to 5 zones, 45 runs:", *(f"{own:.2f}" for own in scores.mean(axis=0)), flush=True)


def trial(size, count, state_count, share, run, random):
    parents = shaped(SHAPES[run % len(SHAPES)], size, random)
    truth, leading = planted(parents, count, state_count, random)
    states = drawn(leaning(state_count, share)[leading[truth]], random)
    found, cutter = zones_of(parents, states), rooted(parents, states)
    true, own = (
        cutter.cutting(np.append(True, (parents >= 0) & (zones != zones[parents]))).score(found.penalty)
        for zones in (truth, found.zones)
    )
    scores = adjusted_rand_score(truth, found.zones), adjusted_rand_score(leading[truth], found.types[found.zones])
    return are_apart(parents, truth, leading), *scores, true > own + 1e-6


def homogeneous(random):
    kinds = {
        "independent": lambda count: (np.tile(random.dirichlet(np.full(count, 2)), (count, 1)), 0),
        "any law of the parent's state": lambda count: (random.dirichlet(np.ones(count), count), 0),
        "90% like the parent": lambda count: (leaning(count, 0.9), 0),
        "any law, siblings 80% twins": lambda count: (random.dirichlet(np.ones(count), count), 0.8),
    }
    print("Share of trees with 2 to 4 states that stay one zone:", *kinds, sep=" | ")
    for size, runs in ((30, 300), (100, 300), (300, 300), (2_000, 150), (10_000, 45), (50_000, 15)):
        whole = np.zeros((runs, len(kinds)))
        for run in range(runs):
            parents = shaped(SHAPES[run % len(SHAPES)], size, random)
            for place, kind in enumerate(kinds.values()):
                law, twins = kind(2 + run % 3)
                states = inherited(parents, law[None], np.zeros(size, int), random, twins)
                whole[run, place] = len(zones_of(parents, states).firsts) == 1
        print(f"{size:,} branches, {runs} runs:", *(f"{own:.1%}" for own in whole.mean(axis=0)), flush=True)


def optimum(random):
    for size, state_count in ((300, 2), (80, 3)):
        gaps = []
        for run in range(200):
            parents = shaped(SHAPES[run % len(SHAPES)], size, random)
            truth, leading = planted(parents, 2 + run % 4, state_count, random)
            cutter = rooted(parents, drawn(leaning(state_count, random.uniform(0.65, 0.95))[leading[truth]], random))
            penalty = plain_penalty(cutter)
            gaps.append(cutter.exhausted(penalty).score(penalty) - cutter.searched(penalty).score(penalty))
        print(f"{size} branches, {state_count} states: the search finds the optimum in", end=" ")
        print(f"{np.mean(np.array(gaps) < 1e-6):.1%} of 200, and is at worst {max(gaps):.2f} short", flush=True)


def speed(random):
    zones_of(np.arange(1000) - 1, np.arange(1000) // 500, draws=1)
    cases = [("forking", size, 20) for size in (5_000, 50_000, 500_000)]
    for shape, size, count in (*cases, ("forking", 50_000, 1), ("forking", 50_000, 300), ("chain", 100_000, 20)):
        parents = shaped(shape, size, random)
        truth, leading = planted(parents, count, 4, random)
        states, seconds = drawn(leaning(4, 0.7)[leading[truth]], random), []
        for draws in (0, None):
            started = time.process_time()
            found = zones_of(parents, states, draws=draws)
            seconds.append(time.process_time() - started)
        print(f"{shape}, {size:,} branches, {len(found.firsts)} zones of {truth.max() + 1}:", end=" ")
        print(f"{seconds[0]:.2f} s of CPU, {seconds[1]:.2f} s with chance", flush=True)


if __name__ == "__main__":
    for part in (distinct, recovery, homogeneous, optimum, speed):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part(np.random.default_rng(2016))
