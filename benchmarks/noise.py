"""How well QED and elastic QED tell anatomy from the noise of segmentation, and what else each finds."""

import csv
import os
import tempfile
import time
from itertools import chain, combinations, pairwise

import numpy as np

import treeviewer
from benchmarks.inputs import real_data
from tests.shorter_scans import coarsened, cropped
from treeviewer import distances

METRICS = "qed", "qed-elastic"


def retest(title, trees):
    scans = np.array([tree.name.split("_")[0] for tree in trees])
    same, pairs = np.equal.outer(scans, scans), np.triu(np.ones((len(trees),) * 2, bool), 1)
    for metric in METRICS:
        matrix = distances(trees, metric=metric)
        within, between = matrix[same & pairs], matrix[~same]
        each = ", ".join(f"{matrix[same & pairs & (scans == own)].mean() / between.mean():.2f}" for own in set(scans))
        print(
            f"{title}, {metric}: ratio {within.mean() / between.mean():.3f} (by scan {each}); farthest same-scan pair "
            f"{within.max():.3g}, nearest other pair {between.min():.3g}, their mean {between.mean():.3g}"
        )


def rescans(scans):
    """Each mask as it is, on three coarser grids, and once with less trachea."""
    copies = [[own, coarsened(own, 1.0), coarsened(cropped(own, 20), 1.25), coarsened(own, 1.5)] for own in scans]
    trees, same = treeviewer.prepare(chain(*copies)), np.kron(np.eye(len(scans)), np.ones((4, 4))) > 0
    others = ~np.eye(len(trees), dtype=bool)
    for metric in METRICS:
        matrix = distances(trees, metric=metric)
        within, between = matrix[same & others].reshape(len(trees), -1), matrix[~same].reshape(len(trees), -1)
        each = within.reshape(len(scans), -1).mean(axis=1) / between.reshape(len(scans), -1).mean(axis=1)
        print(
            f"coarser copies, {metric}: ratio {within.mean() / between.mean():.3f} (by scan {each.min():.2f}-"
            f"{each.max():.2f}); {(within.max(axis=1) < between.min(axis=1)).sum()} of {len(trees)} trees lie nearer "
            f"to all their copies than to any other; farthest copy / nearest other {within.max() / between.min():.2f}"
        )


def groups(title, trees, labels):
    labels = np.array(labels)
    for metric in METRICS:
        started, squares = time.process_time(), distances(trees, metric=metric) ** 2
        spent = (time.process_time() - started) / (len(trees) * (len(trees) - 1) / 2)
        rng = np.random.default_rng(0)
        shares = np.array(
            [explained(squares, own) for own in (labels, *(rng.permutation(labels) for _ in range(4999)))]
        )
        neighbours = labels[(squares + np.diag(np.full(len(trees), np.inf))).argmin(axis=1)]
        print(
            f"{title}, {metric}: R² {shares[0]:.3f}, p {(shares >= shares[0]).mean():.4f}; held out and classed "
            f"rightly by the nearest centre {(nearest_centres(squares, labels) == labels).sum()}, by the nearest tree "
            f"{(neighbours == labels).sum()}, of {len(trees)}; by the centre of two a group "
            f"{from_two_each(squares, labels, rng):.1%}; {1000 * spent:.1f} ms a pair"
        )


def explained(squares, labels):
    within = sum(squares[np.ix_(labels == own, labels == own)].sum() / (labels == own).sum() for own in set(labels))
    return 1 - within * len(labels) / squares.sum()


def nearest_centres(squares, labels):
    def misfit(held, group):
        rest = np.setdiff1d(np.flatnonzero(labels == group), held)
        return squares[held, rest].mean() - squares[np.ix_(rest, rest)].sum() / (2 * len(rest) * (len(rest) - 1))

    return np.array([min(set(labels), key=lambda group: misfit(held, group)) for held in range(len(labels))])


def from_two_each(squares, labels, rng):
    """The share of the others that is classed rightly, over 500 draws of two trees from each group."""
    names, right = np.unique(labels), []
    for _ in range(500):
        known = np.array([rng.choice(np.flatnonzero(labels == own), 2, replace=False) for own in names])
        misfits = squares[:, known].mean(axis=2) - squares[known[:, 0], known[:, 1]] / 2
        right.append(np.delete(names[misfits.argmin(axis=1)] == labels, known.ravel()))
    return np.mean(right)


def geometry(title, trees):
    paths = [treeviewer.geodesic(a, b, metric="qed-elastic") for a, b in pairwise(trees)]
    halves = [
        treeviewer.distance(end, path.at(0.5), metric="qed-elastic") / path.length
        for path in paths
        for end in (path.a, path.b)
    ]
    matrix = distances(trees, metric="qed-elastic")
    sides = np.sort([matrix[[i, j, k], [j, k, i]] for i, j, k in combinations(range(len(trees)), 3)])
    mean, medoid = (centre(trees, metric="qed-elastic") for centre in (treeviewer.mean, treeviewer.medoid))
    print(
        f"{title}: the middle lies {min(halves):.2f}-{max(halves):.2f} of the way from either end; "
        f"{(sides[:, 2] > sides[:, :2].sum(axis=1)).sum()} of {len(sides)} triangles fail; "
        f"the mean has {mean.variance / medoid.variance:.2f} of the medoid's variance"
    )


def read_all(pattern):
    return [treeviewer.read(path) for path in sorted(real_data().glob(pattern))]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["TREEVIEWER_CACHE"]:
        demo = treeviewer.prepare(subject.grow() for subject in treeviewer.demo_subjects()[:24])
        treeviewer.distance(*demo[:2], metric="qed-elastic")
        groups("demo", demo, ["control", "narrowed"] * 12)
        geometry("demo", demo)
        scans = read_all("airway/retest/*")
        retest("retest", treeviewer.prepare(scans))
        retest("retest, as the patients lay", treeviewer.prepare(scans, align=False))
        retest("retest, at the common depth", treeviewer.prepare(scans, common_depth=True))
        rescans((masks := read_all("airway/masks/*")) + read_all("airway/slicer/airway.nii.gz"))
        geometry("airway masks", treeviewer.prepare(masks))
        geometry("BraVa", treeviewer.prepare(read_all("vessel/brava/swc/*.swc")[:24]))
        with (real_data() / "airway/mice/subjects.csv").open() as table:
            strains = [row["strain"] for row in csv.DictReader(table)]
        groups("mice", treeviewer.prepare(read_all("airway/mice/m*.csv")), strains)
