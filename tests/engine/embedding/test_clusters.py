from itertools import product

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

from treeviewer import Tree, TreeviewerError, cluster, outliers
from treeviewer.engine.embedding.choices import LINKAGES
from treeviewer.engine.embedding.leaf_order import optimal_order
from treeviewer.model.progress import unwatched


def blobs(sizes, apart, dimensions=6, seed=0):
    labels = np.repeat(range(len(sizes)), sizes)
    return np.random.default_rng(seed).normal(apart * np.eye(dimensions)[labels]), labels + 1


def between(points):
    return squareform(pdist(points))


def length(distances, order):
    return distances[order[:-1], order[1:]].sum()


@pytest.mark.parametrize("linkage", LINKAGES)
def test_planted_clusters_are_found_and_numbered_by_size(linkage):
    points, labels = blobs([14, 9, 3], 12)
    found = cluster(between(points), linkage=linkage)
    assert found.structured and np.array_equal(found.labels, labels)
    assert found.merges == pytest.approx(hierarchy.linkage(points, linkage))


def test_clusters_are_found_in_many_dimensions_despite_a_far_tree():
    points, labels = blobs([12, 10, 8, 1], 8, dimensions=100)
    points[-1] *= 50
    found = cluster(between(points))
    assert found.structured and np.array_equal(found.labels, labels)


def test_silhouettes_follow_their_definition():
    distances = between(blobs([9, 7], 2)[0])
    found = cluster(distances, count=3)
    for tree, own in enumerate(found.labels):
        others = np.arange(16) != tree
        means = {label: distances[tree, others & (found.labels == label)].mean() for label in (1, 2, 3)}
        within, nearest = means.pop(own), min(means.values())
        assert found.silhouettes[tree] == pytest.approx((nearest - within) / max(nearest, within))
    assert found.count == 3 and found.silhouette == pytest.approx(found.silhouettes.mean()) == found.tried[3]


def test_one_cloud_is_seldom_called_clustered():
    rng = np.random.default_rng(0)
    shapes = [
        lambda: rng.random((20, 2)),
        lambda: rng.normal(size=(20, 60)),
        lambda: rng.normal(size=(20, 60)) * rng.lognormal(0, 0.2, (20, 1)),
    ]
    assert sum(cluster(between(shape())).structured for shape in shapes * 4) <= 2


def test_visits_duplicates_and_a_far_tree_are_no_clusters():
    people = blobs([8], 0, dimensions=30)[0]
    persons = np.repeat(range(8), 4)
    visits = between(np.random.default_rng(1).normal(people[persons], 0.05))
    assert cluster(visits).structured and not cluster(visits, persons=persons).structured
    assert not cluster(between(people[persons])).structured
    assert not cluster(between(np.vstack([people, 40 * people[0]]))).structured


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("count", [2, 3, 6, 10])
def test_the_leaf_order_is_the_best_of_all_flips(linkage, count):
    points = blobs([count], 0, seed=count)[0]
    distances, merges = between(points), hierarchy.linkage(points, linkage)
    orders = [[[leaf]] for leaf in range(count)]
    for left, right in merges[:, :2].astype(int):
        orders.append([order for a, b in product(orders[left], orders[right]) for order in (a + b, b + a)])
    found = optimal_order(distances, merges, unwatched)
    assert found.tolist() in orders[-1]
    assert length(distances, found) == pytest.approx(min(length(distances, order) for order in orders[-1]))


def test_a_long_leaf_order_is_no_worse_than_scipys():
    points = blobs([90, 60], 3)[0]
    distances, merges = between(points), hierarchy.linkage(points, "average")
    theirs = hierarchy.leaves_list(hierarchy.optimal_leaf_ordering(merges, points))
    ours = optimal_order(distances, merges, unwatched)
    assert sorted(ours) == [*range(150)] and length(distances, ours) <= length(distances, theirs)


@pytest.mark.parametrize("distances", [[[0]], 1 - np.eye(2), 1 - np.eye(3), np.zeros((7, 7)), 1 - np.eye(8)])
def test_cohorts_with_nothing_to_find_say_so(distances):
    found, far = cluster(distances), outliers(distances)
    assert found.count == 1 and not found.structured and sorted(found.order) == [*range(len(distances))]
    assert np.all(far.scores == 1) and not far.flagged.any()


def test_as_many_clusters_as_there_are_different_trees_may_be_asked_for():
    distances = between([[0], [0], [1], [2], [3]])
    assert cluster(distances, count=4).labels.tolist() == [1, 1, 2, 3, 4]
    assert cluster(distances, count=3).count == 3
    with pytest.raises(TreeviewerError, match="from 1 to 4"):
        cluster(distances, count=5)


def test_a_score_is_the_distance_to_a_neighbour_over_the_usual_one():
    found = outliers(between([[0], [1], [2], [3], [4], [5], [15]]))
    assert found.neighbour_count == 2 and found.scores.tolist() == [2, 1, 1, 1, 1, 2, 11]
    assert found.ranking[0] == 6 and found.nearest[6] == 5


def test_duplicates_visits_and_a_like_outlier_hide_no_outlier():
    points = blobs([30], 0, dimensions=40)[0]
    points[0] *= 3
    alone = outliers(between(points))
    assert np.flatnonzero(alone.flagged).tolist() == [0]
    assert outliers(between(points[[*range(30), *[0] * 40]])).scores[:30] == pytest.approx(alone.scores)
    visits = np.vstack([points, np.random.default_rng(0).normal(points[0], 0.01, (9, 40))])
    found = outliers(between(visits), persons=[*range(30), *[0] * 9])
    assert np.flatnonzero(found.flagged).tolist() == [0, *range(30, 39)]
    assert np.flatnonzero(outliers(between(visits[:31])).flagged).tolist() == [0, 30]
    with pytest.raises(TreeviewerError, match="one for each tree"):
        outliers(between(points), persons="abc")


@pytest.mark.parametrize("sizes", [[3, 2], [10, 2], [20, 1]])
def test_with_no_other_structure_a_far_tree_or_pair_is_cut_off(sizes):
    points, labels = blobs(sizes, 30)
    assert np.array_equal(cluster(between(points)).labels, labels)


def test_copies_of_a_few_trees_are_grouped_by_tree():
    assert cluster(between([[0], [0], [0], [1], [1], [9]])).labels.tolist() == [1, 1, 1, 2, 2, 3]


def test_a_stump_stands_out_though_its_distances_are_usual():
    spokes = np.random.default_rng(0).normal(size=(12, 8, 3))
    trees = [Tree.from_vectors([-1] + [0] * 7, own / np.linalg.norm(own, axis=1, keepdims=True)) for own in spokes]
    trees[4] = Tree.from_vectors([-1, 0], spokes[4, :2] / np.linalg.norm(spokes[4, :2], axis=1, keepdims=True))
    found = outliers(1 - np.eye(12), trees=trees)
    assert np.flatnonzero(found.flagged).tolist() == [4] and found.small[4] and found.scores[4] == pytest.approx(4)
    assert outliers(iter(trees)).small[4] and not outliers(1 - np.eye(12)).flagged.any()


@pytest.mark.parametrize(("count", "dimensions", "metric"), [(30, 1, "euclidean"), (120, 2, "chebyshev")])
def test_the_thin_edge_of_a_cloud_is_no_outlier_but_a_tree_beyond_it_is(count, dimensions, metric):
    clouds = np.random.default_rng(0).normal(size=(40, count, dimensions))
    assert sum(outliers(squareform(pdist(own, metric))).flagged.any() for own in clouds) <= 3
    clouds[:, 0] = 16
    assert sum(outliers(squareform(pdist(own, metric))).flagged[0] for own in clouds) >= 36


@pytest.mark.parametrize(("sizes", "copies"), [([6] * 5, 1), ([15], 2)])
def test_small_clusters_and_near_copies_hide_no_outlier(sizes, copies):
    points = np.random.default_rng(1).normal(np.tile(blobs(sizes, 100, dimensions=40)[0], (copies, 1)), 0.01)
    found = outliers(between(np.vstack([points, points[0] + 3])))
    assert np.flatnonzero(found.flagged).tolist() == [30]


def test_distances_that_mostly_tie_do_not_make_outliers_of_all_the_others():
    reach = np.r_[np.ones(30), np.linspace(1.1, 2, 14), 20]
    found = outliers(np.maximum.outer(reach, reach) * (1 - np.eye(45)))
    assert np.flatnonzero(found.flagged).tolist() == [44]
