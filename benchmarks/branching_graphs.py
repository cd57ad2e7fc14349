"""How often the search finds a planted graph of the child counts, and how long a choice of law takes."""

import sys
import time

import numpy as np

from tests.planted_graphs import PLANTED, broods_of, found
from treeviewer.engine.branching.choosing import choose_law

FIRST_SEED = 1000
"""The margin of evidence for an arrow was chosen on lower seeds."""


def skeleton(arcs, edges):
    return {frozenset(pair) for pair in arcs | edges}


def recovery(runs):
    print(f"Of {runs} runs with 5,000 parents: the graph; its links; no arrow that it lacks; CPU seconds a run")
    for generator, (arcs, edges) in PLANTED.items():
        started = time.process_time()
        graphs = [found(generator, FIRST_SEED + run) for run in range(runs)]
        print(
            f"{generator.__name__:16}",
            f"{graphs.count((arcs, edges)):4}",
            f"{sum(skeleton(*graph) == skeleton(arcs, edges) for graph in graphs):4}",
            f"{sum(shown <= arcs for shown, _ in graphs):4}",
            f"{(time.process_time() - started) / runs:6.2f}",
            flush=True,
        )


def speed(parents=12_500):
    print(f"CPU seconds for one parent state with {parents:,} parents, all counts dependent")
    rng = np.random.default_rng(0)
    for states in (4, 6, 12):
        shares = np.full(states, 1 / states)
        for name, totals in (("forks", 2 * rng.integers(2, size=parents)), ("skewed", rng.geometric(0.4, parents) - 1)):
            broods = broods_of(rng.multinomial(totals, shares))
            started = time.process_time()
            choose_law(broods)
            print(f"{states:2} states, {name:6} {time.process_time() - started:6.2f}", flush=True)


if __name__ == "__main__":
    speed()
    recovery(int(sys.argv[1]) if sys.argv[1:] else 50)
