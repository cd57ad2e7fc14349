"""How often the group tests find what is not there, and how much of the demo's planted difference they find."""

import sys
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit
from scipy.stats import kstest

import treeviewer
from benchmarks.inputs import real_data
from treeviewer.engine.statistics.inference.branches import CALIBRE, LENGTH, branch_measures, branch_tests
from treeviewer.engine.statistics.inference.classification import classification
from treeviewer.engine.statistics.inference.designing import design
from treeviewer.engine.statistics.inference.distances import location, spread
from treeviewer.engine.statistics.inference.families import corrected
from treeviewer.engine.synthetic.geometry import rippled
from treeviewer.model.editing import pruned
from treeviewer.model.topology import sum_below

RUNS, PERMUTATIONS, VISITS = 200, 99, 3
TESTS = ("location", "spread", "classifier", "calibre", "corrected", "branch map")


@dataclass
class Measured:
    """All that does not depend on the groups."""

    distances: np.ndarray
    measures: np.ndarray
    parents: np.ndarray
    reaches: np.ndarray

    @classmethod
    def of(cls, trees):
        prepared = treeviewer.prepare(trees)
        mean = treeviewer.mean(prepared)
        measures, reaches = branch_measures(prepared, mean.partners), np.array([len(tree) for tree in prepared])
        return cls(treeviewer.distances(prepared), measures, mean.tree.parents, reaches)

    def p_values(self, seed, values, **options):
        made, distances = design(values, **options), self.distances
        how = {"permutations": PERMUTATIONS, "seed": seed}
        branches = branch_tests(self.measures, self.parents, self.reaches, made, **how)
        located, spreads = location(distances, made, **how), spread(distances, made, **how)
        return (
            located.p,
            spreads.p,
            classification(distances, made, **how).p if values.dtype.kind != "f" else np.nan,
            branches.whole.p[CALIBRE],
            min(corrected(made, np.vstack([located.strengths, spreads.strengths, branches.strengths]))),
            np.nanmin([branches.each.p, branches.subtrees.p]),
        )


@dataclass
class Asked:
    """Through the public call, which chooses the trees that count and makes their mean."""

    cohort: treeviewer.Cohort

    def p_values(self, seed, values, persons, kept):
        part = self.cohort.part(np.flatnonzero(kept).tolist())
        result = treeviewer.compare_groups(part, values, persons=persons, permutations=PERMUTATIONS, seed=seed)
        branches = result.branches.tests
        return (
            *(result.tests[name].p for name in ("location", "spread", "classification", "calibre")),
            min(result.answer.corrected.values()),
            np.nanmin([branches.each.p, branches.subtrees.p]),
        )


def report(title, measured, draw):
    """`draw` gives the arguments of `p_values` for one run. A draw that is refused as confounded is made again."""
    rng, p = np.random.default_rng(0), []
    while len(p) < RUNS:
        try:
            p.append(measured.p_values(len(p), **draw(rng)))
        except treeviewer.TreeviewerError:
            continue
    cells = [f"{(own <= 0.05).sum():3} ({kstest(own, 'uniform').pvalue:.2f})" for own in np.transpose(p)]
    print(f"{title:44}", *(f"{'-' if 'nan' in cell else cell:>11}" for cell in cells), flush=True)


def cut_back(tree, share):
    """Without this share of its branches, those with least below them."""
    below = sum_below(tree.parents, tree.lengths)
    return pruned(tree, below >= np.quantile(below, share))


def rescanned(tree, rng):
    """Another visit: bent a little, with noise in its radii and another reach."""
    points = rippled(tree.points, rng, wavelength=80, amplitude=1.5)
    radii = tree.radii * rng.lognormal(0, 0.02) * rng.lognormal(0, 0.05, len(tree))[tree.point_branches]
    return cut_back(replace(tree, points=points, radii=radii), rng.uniform(0, 0.1))


def affected(tree, height, scanner):
    """The tall are larger, wider and drawn out along one axis. One scanner reads narrower and reaches less far."""
    points = tree.points * np.exp(height * np.array([0.06, 0.06, 0.12]))
    grown = replace(tree, points=points, radii=tree.radii * np.exp(0.08 * height) * (0.85 if scanner else 1))
    return cut_back(grown, 0.3) if scanner else grown


def groups(rng, count, shares):
    return rng.permutation(np.searchsorted(np.cumsum(shares), (np.arange(count) + 0.5) / count)).astype(str)


def shuffled(trees):
    measured, count = Measured.of(trees), len(trees)
    for title, shares in (("equal groups", (1 / 2,)), ("groups of 1:4", (1 / 5,)), ("three groups", (1 / 6, 1 / 3))):
        report(title, measured, lambda rng, shares=shares: {"values": groups(rng, count, shares)})
    report("a skewed number", measured, lambda rng: {"values": rng.exponential(size=count)})


def repeated(trees):
    rng, count = np.random.default_rng(1), 24
    scans = [rescanned(tree, rng) for tree in trees[:count] for _ in range(VISITS)]
    persons, visits = np.divmod(np.arange(VISITS * count), VISITS)
    twice, pairs = Measured.of([scans[place] for place in np.flatnonzero(visits < 2)]), persons[visits < 2]

    def uneven(rng):
        values = groups(rng, count, (1 / 3,))[persons]
        kept = (visits == 0) | (values == "1")
        return {"values": values[kept], "persons": persons[kept], "kept": kept}

    def within(rng):
        values = np.concatenate([rng.permutation(["0", "1"]) for _ in range(count)])
        return {"values": values, "persons": pairs, "paired": True}

    report(
        "two visits each, groups of 1:2",
        twice,
        lambda rng: {"values": groups(rng, count, (1 / 3,))[pairs], "persons": pairs},
    )
    by_qed = treeviewer.Cohort.of(scans).under("qed")  # as the other rows are
    report("three visits in the larger group only", Asked(by_qed), uneven)
    report("paired visits", twice, within)


def confounded(trees):
    rng, count = np.random.default_rng(2), len(trees)
    heights, scanners = rng.normal(size=count), groups(rng, count, (1 / 2,))
    measured = Measured.of([affected(*own) for own in zip(trees, heights, scanners == "1", strict=True)])
    sides = np.where(scanners == "1", 1.0, -1.0)
    draws = {
        "groups by height": lambda rng: (rng.random(count) < expit(2 * heights)).astype(str),
        "groups by scanner": lambda rng: (rng.random(count) < expit(1.4 * sides)).astype(str),
        "a number by both": lambda rng: heights + sides + rng.normal(size=count),
    }
    for title, draw in draws.items():
        for adjusted, covariates in (("not adjusted", {}), ("adjusted", {"height": heights, "scanner": scanners})):
            report(
                f"{title}, {adjusted}",
                measured,
                lambda rng, draw=draw, covariates=covariates: {"values": draw(rng), "covariates": covariates},
            )


def planted(seed):
    subjects = treeviewer.demo_subjects(seed)[:24]
    result = treeviewer.compare_groups([own.grow() for own in subjects], [own.group for own in subjects])
    branches = result.branches
    lobes = branches.mean.attributes["lobe"]
    common = (lobes == "LLL") & (branches.tests.counts[LENGTH] >= 12)
    flagged = branches.flagged.any(axis=0)
    print(
        f"seed {seed}: {(flagged & common).sum()} of the {common.sum()} LLL branches that half have;",
        f"flagged by lobe {dict(Counter(lobes[flagged].tolist()))};",
        f"by measure {branches.flagged.sum(axis=1)}; shape p = {result.tests['location'].p:.3f};",
        result.sentence,
        *result.details,
        flush=True,
    )


def cohort(name):
    if name == "demo":
        return [own.grow() for own in treeviewer.demo_subjects()[:24]]
    return [treeviewer.read(path) for path in sorted((real_data() / "vessel/brava/vtp").iterdir())]


if __name__ == "__main__":
    for name in sys.argv[1:] or ("planted", "demo", "brava"):
        if name == "planted":
            for seed in range(10):
                planted(seed)
            continue
        trees = cohort(name)
        print(f"\n{name}: of {RUNS} runs, those with p ≤ 0.05 (and the Kolmogorov-Smirnov p of uniformity)")
        print(" " * 44, *(f"{test:>11}" for test in TESTS))
        for scenarios in (shuffled, repeated, confounded):
            scenarios(trees)
