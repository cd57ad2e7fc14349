"""Hierarchical clusters, how many of them to take, and whether they are more than a cut through one cloud."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import pdist, squareform

from treeviewer.engine.embedding.choices import LINKAGES, check_choice, check_whole_number
from treeviewer.engine.embedding.classical import principal_coordinates
from treeviewer.engine.embedding.isolation import FEWEST_TO_JUDGE, stragglers
from treeviewer.engine.embedding.linkages import cuts, linked
from treeviewer.engine.embedding.matrices import Distances, alike, among, firsts, matrix_of
from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.progress import Progress, unwatched

MOST_TRIED = 20
CLOUDS = 99
MOST_TESTED = 150
_MOST_BY_CHANCE = 5


@dataclass(frozen=True, eq=False)
class Clustering:
    labels: Ints
    """(n,) Each tree's cluster, from 1 for the largest."""
    merges: Floats
    """(n − 1, 4) The dendrogram, as a scipy linkage matrix."""
    order: Ints
    """(n,) The dendrogram's optimal leaf order."""
    silhouettes: Floats
    """(n,) From −1 to 1: how much nearer a tree is to its own cluster than to the next. 0 for one alone."""
    silhouette: float
    """Their mean over persons. Where there are real clusters, lone outliers are left out."""
    tried: dict[int, float]
    """The mean silhouette for each number of clusters."""
    best_count: int
    """The number of clusters that is taken when none is asked for."""
    p_value: float | None
    """How often one cloud of the same spread has as clear a cut. None among too few persons to tell."""

    @property
    def count(self) -> int:
        return int(self.labels.max())

    @property
    def structured(self) -> bool:
        """The trees fall into clusters more clearly than by chance."""
        return _is_rare(self.p_value)


def cluster(
    distances: Distances,
    *,
    count: int | None = None,
    linkage: str = "ward",
    persons: Sequence[Hashable] | None = None,
    seed: int = 0,
    progress: Progress = unwatched,
) -> Clustering:
    """Cluster a square matrix of distances, or trees as they are given.

    count: the number of clusters; if left out, the one with the best mean silhouette.
    linkage: "ward", "average", "complete" or "single".
    persons: whose each tree is. A person's trees, like duplicates, count once and are no evidence of a cluster.
    """
    from treeviewer.engine.embedding.leaf_order import optimal_order  # it loads numba

    check_choice(linkage, LINKAGES, "linkage")
    matrix = matrix_of(distances, progress)
    distinct = int(alike(matrix).max()) + 1
    if count is not None:
        check_whole_number(count, distinct, "clusters")
    if len(matrix) == 1:
        return Clustering(np.ones(1, int), np.empty((0, 4)), np.zeros(1, int), np.zeros(1), 0.0, {}, 1, None)
    merges, owners = linked(matrix, linkage), alike(matrix, persons)
    shares = 1 / np.bincount(owners)[owners]
    # One or two far trees would make any cohort look like two perfect clusters. Three can be a cluster.
    usual = ~stragglers(matrix, owners)
    chance = _chance(matrix, np.flatnonzero(usual)[firsts(owners[usual])], linkage, seed, progress)
    if real := _is_rare(chance):
        shares = shares * usual
    only_copies = distinct < FEWEST_TO_JUDGE and 2 * distinct <= len(matrix)
    counts = sorted({*range(1, min(MOST_TRIED, distinct - 1 + only_copies) + 1), count or 1})
    labellings = cuts(merges, counts)
    silhouettes = _silhouettes(matrix, labellings, owners, shares)
    means = silhouettes @ shares / shares.sum()
    # Within one cloud the silhouette creeps up with the number of clusters.
    allowed = np.array(counts) <= (MOST_TRIED if real else _MOST_BY_CHANCE)
    if real and (clear := allowed & (_clearness(labellings, silhouettes, shares) > 0)).any():
        allowed = clear
    best = -1 if only_copies else int(np.where(allowed, means, -1).argmax())
    chosen = counts.index(count) if count else best
    return Clustering(
        _by_size(labellings[chosen]),
        merges,
        optimal_order(matrix, merges, progress),
        silhouettes[chosen],
        float(means[chosen]),
        dict(zip(counts[1:], means[1:].tolist(), strict=True)),
        counts[best],
        chance,
    )


def _is_rare(chance: float | None) -> bool:
    return chance is not None and chance <= 0.05


def _by_size(labels: Ints) -> Ints:
    return np.argsort(np.lexsort((firsts(labels), -np.bincount(labels))))[labels] + 1


def _silhouettes(distances: Floats, labellings: Ints, owners: Ints, shares: Floats) -> Floats:
    """(cuts, n) In a tree's mean distance to a cluster, others weigh by `shares`, and its own person's nothing."""
    count, silhouettes = len(distances), np.zeros(labellings.shape)
    weighted = (owners[:, None] != owners) * distances * shares[:, None]
    for labels, own_silhouettes in zip(labellings, silhouettes, strict=True):
        members = labels[:, None] == np.arange(labels.max() + 1)
        by_owner = np.bincount(owners * members.shape[1] + labels, shares, members.size).reshape(members.shape)
        sizes = by_owner.sum(axis=0) - by_owner[owners]
        sums = np.array([weighted[member].sum(axis=0) for member in members.T]).T
        means = np.divide(sums, sizes, out=np.full(sizes.shape, np.inf), where=sizes > 0)
        within = means[np.arange(count), labels]
        between = np.where(members, np.inf, means).min(axis=1)
        known = np.isfinite(within + between)
        own_silhouettes[known] = (between[known] - within[known]) / np.maximum(within, between)[known]
    return silhouettes


def _clearness(labellings: Ints, silhouettes: Floats, shares: Floats) -> Floats:
    """(cuts,) The mean silhouette over trees or over clusters, whichever is less.

    It is 0 unless two clusters hold together, since a core with stragglers around it is still one cloud.
    """
    scores = np.zeros(len(labellings))
    for cut, (labels, own) in enumerate(zip(labellings, silhouettes, strict=True)):
        sums, sizes = np.bincount(labels, own * shares), np.bincount(labels, shares)
        if np.count_nonzero(sums > 0) > 1:
            scores[cut] = min(sums.sum() / sizes.sum(), np.mean(sums[sizes > 0] / sizes[sizes > 0]))
    return scores


def _chance(distances: Floats, places: Ints, linkage: str, seed: int, progress: Progress) -> float | None:
    """The share of uniform clouds that have as clear a cut."""
    if len(places) < FEWEST_TO_JUDGE:
        return None
    rng = np.random.default_rng(seed)
    distances = among(distances, np.sort(rng.permutation(places)[:MOST_TESTED]))
    count = len(distances)
    coordinates = principal_coordinates(distances, count - 1)
    lengths, shares = np.linalg.norm(coordinates, axis=0), np.ones(count)

    def clearest(matrix: Floats) -> float:
        labellings = cuts(linked(matrix, linkage), range(2, min(MOST_TRIED, count // 2) + 1))
        return float(_clearness(labellings, _silhouettes(matrix, labellings, np.arange(count), shares), shares).max())

    # The clouds are Euclidean, so the trees must be too: under a greatest difference any cloud has clearer cuts.
    observed, as_clear = clearest(squareform(pdist(coordinates))), 1
    for done in range(CLOUDS):
        progress(done, CLOUDS)
        as_clear += clearest(squareform(pdist(_uniform_axes(count, rng).T * lengths))) >= observed
    return as_clear / (CLOUDS + 1)


def _uniform_axes(count: int, rng: np.random.Generator) -> Floats:
    """(count − 1, count) Centred and orthonormal, so that a cloud has exactly the trees' principal variances.

    Independent axes would add chance correlations to those already in the sample, and hide real clusters in many
    dimensions. LAPACK's QR would wake its threads for each axis.
    """
    axes = rng.random((count, count))
    axes[0] = 1
    for done, axis in enumerate(axes):
        axis -= np.einsum("i,ij", np.einsum("ij,j", axes[:done], axis), axes[:done])
        axis /= np.sqrt(axis @ axis)
    return axes[1:]
