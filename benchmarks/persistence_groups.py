"""Under the metrics of persistence: BraVa's tests by age, and how often tests find what is not there."""

import sys
from dataclasses import dataclass

import numpy as np

import treeviewer
from benchmarks.calibration import PERMUTATIONS, RUNS, cohort, groups, report
from benchmarks.inputs import real_data
from treeviewer.engine.spaces.metrics import METRICS

CALIBRATED = ("wasserstein", "bottleneck")
CLOUDS, CLOUD_SIZE = 40, 30
PLANTED = 2.5
"""How far the other tree lies, in standard deviations of the noise."""
_PARENTS = (np.arange(31) - 1) // 2


def under(metric, study):
    return treeviewer.Cohort.of(study.with_settings(treeviewer.Settings(metric=metric)))


def by_age():
    study = treeviewer.open_study(real_data() / "vessel/brava/swc")
    print(f"{'BraVa by age':24} stress     R²       p  given sex  one size  spread p")
    for name, metric in METRICS.items():
        if not metric.has_geodesic:
            trees = under(name, study)
            plain, adjusted = (treeviewer.associate(trees, "age", adjust=own).tests for own in ((), "sex"))
            own = plain["location"]
            figures = own.effect, own.p, adjusted["location"].p, own.p_at_one_size, plain["spread"].p
            stress = treeviewer.map_of(trees).embedding.stress
            print(f"{name:24} {stress:6.2f}", *(f"{figure:8.4f}" for figure in figures), flush=True)


@dataclass
class Asked:
    cohort: treeviewer.Cohort

    def p_values(self, seed, values):
        test = treeviewer.associate if values.dtype.kind == "f" else treeviewer.compare_groups
        result = test(self.cohort, values, permutations=PERMUTATIONS, seed=seed)
        own = result.tests["location"]
        return own.p, own.p_at_one_size, result.tests["spread"].p, min(result.answer.corrected.values())


def shuffled():
    print(f"\nOf {RUNS} runs, those with p ≤ 0.05 (and the Kolmogorov-Smirnov p of uniformity)")
    print(" " * 44, *(f"{test:>11}" for test in ("location", "one size", "spread", "corrected")))
    for name in ("demo", "brava"):
        study = treeviewer.Study().added(*cohort(name))
        count = len(study.cohort)
        draws = {
            "equal groups": lambda rng, count=count: {"values": groups(rng, count, (1 / 2,))},
            "groups of 1:4": lambda rng, count=count: {"values": groups(rng, count, (1 / 5,))},
            "a skewed number": lambda rng, count=count: {"values": rng.exponential(size=count)},
        }
        for metric in CALIBRATED:
            for title, draw in draws.items():
                report(f"{name}, {metric}, {title}", Asked(under(metric, study)), draw)


def clouds():
    """A plain cohort is one random tree with normal noise on its branches. Then one, or half, are of another tree."""
    print(f"\nOf {CLOUDS} synthetic cohorts of {CLOUD_SIZE}: false clusters, false outliers, and planted ones found")
    half = CLOUD_SIZE // 2
    for metric in ("qed", *CALIBRATED):
        rng, other_rng, found = np.random.default_rng(0), np.random.default_rng(1), []
        for _ in range(CLOUDS):
            plan = rng.normal((0, 0, -6), 6, (len(_PARENTS), 3))
            trees = [treeviewer.Tree.from_vectors(_PARENTS, rng.normal(plan, 1)) for _ in range(CLOUD_SIZE)]
            other = other_rng.normal(plan, PLANTED)
            trees += [treeviewer.Tree.from_vectors(_PARENTS, other_rng.normal(other, 1)) for _ in range(half)]
            distances = treeviewer.distances(trees, metric=metric, cache=False)
            plain, one, mixed = (distances[own : own + CLOUD_SIZE, own : own + CLOUD_SIZE] for own in (0, 1, half))
            false = treeviewer.cluster(plain).structured, treeviewer.outliers(plain).flagged.any()
            found.append([*false, treeviewer.cluster(mixed).structured, treeviewer.outliers(one).flagged[-1]])
        print(f"{metric:24}", *(f"{count:3}" for count in np.sum(found, axis=0)), flush=True)


if __name__ == "__main__":
    parts = {"age": by_age, "shuffled": shuffled, "clouds": clouds}
    for part in sys.argv[1:] or parts:
        parts[part]()
