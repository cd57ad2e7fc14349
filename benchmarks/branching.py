"""How fast a branching process is fitted, how often its intervals hold the truth, and what censoring does to it."""

import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.stats import poisson

import treeviewer
from benchmarks.inputs import real_data
from treeviewer import Tree, branching_of
from treeviewer.engine.branching.growth import growth_rate
from treeviewer.engine.branching.process_counts import take_census
from treeviewer.formats.tables.writing import column_rows, write_rows

OWN = np.array([[0.6, 0.3, 0.2, 0.1], [0.2, 0.5, 0.3, 0.1], [0.1, 0.2, 0.5, 0.3], [0.3, 0.1, 0.1, 0.5]])
TWINS = 0.15
MEANS = OWN + TWINS * np.array([1, 1, 0, 0])
RUNS = 400


def grown(size, random, vigour=1.0):
    """A synthetic tree of about this size, with Poisson counts of which two come together. The last are censored."""
    parents, states, done = np.full(20, -1), np.arange(20) % 4, 0
    last = round(size / 1.41)  # stopping at a number of children would favour small broods
    while done < (reach := min(len(states), last)):
        counts = random.poisson(vigour * OWN[states[done:reach]])
        counts[:, :2] += random.poisson(vigour * TWINS, (len(counts), 1))
        cells = np.repeat(np.arange(counts.size), counts.ravel())
        parents, states, done = np.append(parents, done + cells // 4), np.append(states, cells % 4), reach
    columns = {"state": states, "censored": np.arange(len(states)) >= done}
    return Tree.from_vectors(parents, random.normal(size=(len(states), 3)), attributes=columns, synthetic=True)


def timed(work):
    """The least of three, as wall and CPU seconds."""
    times = []
    for _ in range(3):
        started = np.array([time.perf_counter(), time.process_time()])
        work()
        times.append([time.perf_counter(), time.process_time()] - started)
    return np.min(times, axis=0)


def speed():
    for size in (5_000, 50_000, 500_000):
        tree = grown(size, np.random.default_rng(0))
        wall, cpu = timed(lambda tree=tree: branching_of(tree, "state").record())
        print(f"{len(tree):,} branches, four states, graph search: {wall:.2f} s ({cpu:.2f} s of CPU)")
    tree = grown(50_000, np.random.default_rng(0))
    print("chosen on 50,000:", "; ".join(law.title for law in branching_of(tree).process.laws))
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "grown.csv"
        ids = {"id": np.arange(len(tree)) + 1, "parent": tree.parents + 1, "state": tree.attributes["state"]}
        write_rows(column_rows(ids | {"censored": 1 * tree.attributes["censored"]}), file)
        command = [sys.executable, "-m", "treeviewer", "branching", file, "--state", "state", "--json"]
        wall, _ = timed(lambda: subprocess.run(command, check=True, capture_output=True))
    print(f"the command on a table of that tree, with starting and reading: {wall:.2f} s")


def coverage():
    random = np.random.default_rng(1)
    for people, size, spread in ((1, 3000, 0), (10, 300, 0.1), (30, 300, 0.1)):
        cells = rates = 0
        for seed in range(RUNS):
            trees = [grown(size, random, 1 + spread * random.uniform(-1, 1)) for _ in range(people)]
            growth = branching_of(trees, model="split", seed=seed).growth
            cells += np.mean((growth.low <= MEANS) & (growth.high >= MEANS))
            rates += growth.interval[0] <= growth_rate(MEANS) <= growth.interval[1]
        print(
            f"{people} of {size:,} branches, resampling {growth.resampled}: 95% intervals hold {cells / RUNS:.1%} of "
            f"the means and {rates / RUNS:.1%} of the rates in {RUNS} runs"
        )


def bias():
    """Calibres are random, and every branch whose children were not grown is under the limit."""
    random = np.random.default_rng(2)
    tree = grown(200_000, random)
    tree = replace(tree, radii=np.repeat(random.random(len(tree)) * ~tree.attributes["censored"], 2))
    for censor in ("calibre<1", "tips<1", "none"):
        found = growth_rate(branching_of(tree, censor=censor, model="split").mean_matrix)
        print(f"censoring {censor}: largest eigenvalue {found:.3f}, truly {growth_rate(MEANS):.3f}")


def held_out(name, trees):
    for fitted, other in (trees, trees[::-1]):
        result = branching_of(fitted)
        broods = take_census([other], result.states.applied_to([other])).broods
        # A mean of 0 would give Poisson no chance at all.
        pairs = zip(broods, np.maximum(result.mean_matrix, 0.5 / result.process.parents[:, None]), strict=True)
        plain = sum(own.weights @ poisson.logpmf(own.counts, means).sum(axis=1) for own, means in pairs)
        own = result.process.log_likelihood([other])
        print(f"{name}, {other.name} held out: log-likelihood {own:,.0f}, and independent Poisson counts {plain:,.0f}")


if __name__ == "__main__":
    speed()
    coverage()
    bias()
    for name, folder in (("BraVa", "vessel/brava/swc"), ("mice", "airway/mice")):
        study = treeviewer.open_study(real_data() / folder)
        wall, cpu = timed(lambda study=study: branching_of(study))
        print(f"{name}: {wall:.2f} s ({cpu:.2f} s of CPU). {branching_of(study).sentence}")
    held_out("mango", [treeviewer.read(file) for file in sorted((real_data() / "plant/mango").iterdir())])
    held_out("Fuji", treeviewer.read_all(real_data() / "plant/mtg/mtg_fuji_42_47.txt"))
