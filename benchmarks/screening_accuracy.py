"""What landmarks and a sample lose against all pairs, on a synthetic trial that is small enough for both.

python -m benchmarks.screening_accuracy [METRIC]
"""

import sys
from dataclasses import replace

import numpy as np
from scipy.spatial import procrustes

import treeviewer
from benchmarks.screening_trees import scanned
from treeviewer.engine.embedding.landmark_maps import Survey
from treeviewer.engine.statistics.centres.large import drawn
from treeviewer.engine.statistics.centres.sample import Sample
from treeviewer.engine.statistics.inference.classification import classification
from treeviewer.engine.statistics.inference.designing import design
from treeviewer.engine.statistics.inference.distances import location, spread
from treeviewer.engine.statistics.landmarks import FEWEST_LANDMARKS, SPOT_CHECKED, Estimates

PAIRED, AVERAGED, DRAWS, TRIALS, TESTED = 250, 750, 5, 500, 120
COUNTS = (FEWEST_LANDMARKS, 64)


def estimated(distances, count, rng):
    chosen = rng.permutation(len(distances))[:count]
    return Estimates(distances[:, chosen], distances[np.ix_(chosen, chosen)])


def maps(distances, groups, rng):
    exact = {method: treeviewer.embed(distances, method=method) for method in ("classical", "stress")}
    made, pairs, checked = design(groups.astype(str)), np.triu_indices(len(groups), 1), np.arange(SPOT_CHECKED)

    def told(own):
        return location(own, made, permutations=1).explained, classification(own, made, permutations=1).accuracy

    def figures(own):
        survey = Survey(own, checked, distances[np.ix_(checked, checked)])
        found = {method: treeviewer.embed(survey, method=method) for method in exact}
        error = np.sqrt(np.mean((own.to(own)[pairs] / distances[pairs] - 1) ** 2))
        likeness = [np.sqrt(1 - procrustes(found[method].points, exact[method].points)[2]) for method in exact]
        true_stress = replace(exact["stress"], points=found["stress"].points).stress
        return error, *likeness, true_stress, found["stress"].stress, *told(own)

    print("all pairs: stress {:.3f}, R² {:.4f}, classified {:.0%}".format(exact["stress"].stress, *told(distances)))
    for count in COUNTS:
        print(
            "{} landmarks: distances off by {:.1%} (rms); Procrustes correlation {:.2f} (classical), {:.2f} (stress); "
            "stress {:.3f}, stated as {:.3f}; R² {:.4f}, classified {:.0%}".format(
                count, *np.mean([figures(estimated(distances, count, rng)) for _ in range(DRAWS)], axis=0)
            )
        )


def clusters(distances, rng):
    scores, own = treeviewer.outliers(distances).scores, estimated(distances, FEWEST_LANDMARKS, rng)
    chances = [treeviewer.cluster(each).p_value for each in (distances, own.to(own))]
    likeness = np.corrcoef(scores, treeviewer.outliers(own.to(own)).scores)[0, 1]
    print(f"p of clusters from all pairs and from landmarks: {chances}; outlier scores correlate by {likeness:.2f}")


def rejections(distances, groups, rng):
    """Each trial draws its trees and landmarks anew, and gives a share of the trees a group by chance."""
    for blurred in (1, 0.5, 0):
        found = []
        for seed in range(TRIALS):
            some = rng.permutation(len(groups))[:TESTED]
            labels = np.where(rng.random(TESTED) < blurred, rng.integers(2, size=TESTED), groups[some])
            made, own = design(labels.astype(str)), distances[np.ix_(some, some)]
            given = own, *(estimated(own, count, rng) for count in COUNTS)
            found.append(
                [[test(each, made, permutations=199, seed=seed).p for each in given] for test in (location, spread)]
            )
        rates = np.mean(np.array(found) <= 0.05, axis=0).round(3)
        print(f"{blurred:.0%} of groups by chance; all pairs and {COUNTS}: location {rates[0]}, spread {rates[1]}")


def means(trees, metric):
    few = drawn(Sample.of(trees, None, metric, False, False).distinct()).trees
    unrefined = treeviewer.distances_to([treeviewer.mean(few, metric=metric).tree], trees, metric=metric)
    exact, found = (treeviewer.mean(trees, metric=metric, in_full=in_full) for in_full in (True, False))
    print(
        f"variance over that of a search among all {len(trees)}: {np.mean(unrefined**2) / exact.variance:.4f} for the "
        f"mean of {len(few)}, and {found.variance / exact.variance:.4f} once it is averaged over all; "
        f"{len(found.tree)} branches against {len(exact.tree)}"
    )


def main(metric=None):
    trees = treeviewer.prepare([scanned(seed, bool(seed % 2)) for seed in range(AVERAGED)])
    distances, groups = treeviewer.distances(trees[:PAIRED], metric=metric), np.arange(PAIRED) % 2
    maps(distances, groups, np.random.default_rng(0))
    clusters(distances, np.random.default_rng(0))
    rejections(distances, groups, np.random.default_rng(1))
    means(trees, metric)


if __name__ == "__main__":
    main(*sys.argv[1:])
