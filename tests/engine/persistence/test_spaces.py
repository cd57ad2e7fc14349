import gc
import weakref
from dataclasses import replace

import gudhi.hera
import numpy as np
import pytest

import treeviewer
from tests.shorter_scans import cut
from tests.small_cohorts import person
from tests.trees import moved
from treeviewer import Tree, TreeviewerError
from treeviewer.engine.persistence import spaces
from treeviewer.engine.persistence.barcodes import barcode
from treeviewer.engine.spaces.inlet import inlet, marked
from treeviewer.engine.spaces.metrics import METRICS
from treeviewer.engine.statistics import fingerprints
from treeviewer.study.persistence.in_view import diagrams_of

OF_BARCODES = [name for name in METRICS if name.startswith(("wasserstein", "bottleneck")) and "loops" not in name]


def fork(long, short, radius):
    """Its tips lie 3 + long and 5 from the root, or 3 + long and 3 + short along the branches."""
    vectors = [(0, 3), (0, long), (short, 0)]
    return Tree.from_vectors([-1, 0, 0], vectors, radii=np.array([4, 3, 3, radius, 3, 2.0]))


@pytest.mark.parametrize(
    ("function", "moves"), [("", [2, 1]), ("-path", [2, 2]), ("-height", [2, 0]), ("-radius", [0.5, 0])]
)
def test_two_forks_by_hand(function, moves):
    a, b = fork(7, 4, 1), fork(9, 0, 0.5)
    assert treeviewer.distance(a, b, metric=f"wasserstein{function}") == pytest.approx(sum(moves))
    assert treeviewer.distance(a, b, metric=f"bottleneck{function}") == pytest.approx(max(moves))


def test_rings_differ_by_their_loops():
    turn = np.linspace(0, 2 * np.pi, 200)
    a, b = (Tree.from_curves([-1], [radius * np.column_stack([np.cos(turn), np.sin(turn)])]) for radius in (10, 12))
    assert treeviewer.distance(a, b, metric="bottleneck-loops") == pytest.approx(2 * 3**0.5, rel=0.03)


@pytest.mark.parametrize("metric", OF_BARCODES)
def test_the_table_knows_which_metrics_see_pose(metric):
    tree = person(0)
    apart = treeviewer.distance(tree, moved(tree, np.random.default_rng(0)), metric=metric)
    assert (apart > 1e-9) == METRICS[metric].sees_pose


@pytest.mark.parametrize("metric", ["wasserstein", "bottleneck-path", "wasserstein-height", "wasserstein-radius"])
def test_a_shorter_scan_of_the_trachea_is_the_same_tree(metric):
    tree = treeviewer.demo_subjects()[0].grow()
    scans = [tree, cut(tree, 30)]
    assert treeviewer.distance(*treeviewer.prepare(scans, align=False), metric=metric) < 1e-6
    assert treeviewer.distance(*treeviewer.prepare(scans, align=False, standard_inlet=False), metric=metric) > 1e-3


def test_the_distance_of_prepared_trees_is_that_of_their_barcodes():
    trees = treeviewer.prepare([person(0), person(1)], align=False)
    assert all(inlet(tree).any() for tree in trees)
    for name, order in ("wasserstein", 1), ("bottleneck", np.inf):
        assert treeviewer.distance(*trees, metric=name) == treeviewer.match(*map(barcode, trees), order).distance


@pytest.fixture
def few_points(monkeypatch):
    monkeypatch.setattr("treeviewer.engine.persistence.loops_sample.POINTS", 60)


def hook(radius):
    """A long inlet, a twig, and a branch that curls back."""
    turn = np.linspace(0, 5.5, 40)
    curl = radius * np.column_stack([np.sin(turn), 0 * turn, np.cos(turn) - 1])
    return marked(
        Tree.from_curves([-1, 0, 0], [np.array([(0, 0, 30.0), (0, 0, 0)]), curl, np.array([(0, 0, 0), (0, 5.0, 0)])])
    )


def test_the_loop_distance_of_a_pair_in_view_is_the_metrics(few_points):
    trees = [hook(10), hook(14)]
    *_, shown = diagrams_of(trees, "loops", "wasserstein")
    assert shown.matching.distance == treeviewer.distance(*trees, metric="wasserstein-loops") > 0
    assert "could explain all but 1 in A and 1 in B." in shown.sentence()


def test_loops_are_found_once_for_all_runs(few_points, monkeypatch):
    def apart(metric, cache=True):
        return treeviewer.distances([hook(10), Tree.from_vectors([-1], [(0, 0, 1)])], metric=metric, cache=cache)[0, 1]

    first = apart("bottleneck-loops")
    monkeypatch.setattr("treeviewer.engine.persistence.loops.loops", None)
    assert apart("wasserstein-loops") >= apart("bottleneck-loops") == first > 0
    with pytest.raises(TypeError):
        apart("bottleneck-loops", cache=False)


def test_a_matrix_makes_each_barcode_once_and_keeps_no_tree(monkeypatch):
    trees, made = [person(seed) for seed in range(6)], []
    monkeypatch.setattr(spaces, "barcode", lambda tree, function: made.append(tree.name) or barcode(tree, function))
    matrix = treeviewer.distances(trees, metric="wasserstein")
    assert sorted(made) == [tree.name for tree in trees]
    assert matrix[1, 4] == pytest.approx(treeviewer.distance(trees[4], trees[1], metric="wasserstein"))
    first = weakref.ref(trees.pop(0))
    gc.collect()
    assert first() is None


def test_the_cache_tells_metrics_and_radii_apart():
    a = person(0)
    for b in (person(1), replace(person(1), radii=2 * person(1).radii)):
        for metric in OF_BARCODES:
            found = treeviewer.distances([a, b], metric=metric)[0, 1]
            assert found == pytest.approx(treeviewer.distance(a, b, metric=metric))


def test_a_change_to_the_code_of_persistence_outdates_only_its_own_distances(tmp_path, monkeypatch):
    monkeypatch.setattr("treeviewer.runtime.versions._PACKAGE", tmp_path)
    monkeypatch.setattr(fingerprints, "code_version", fingerprints.code_version.__wrapped__)
    (tmp_path / "engine/persistence").mkdir(parents=True)
    before = {name: fingerprints.metric_version(name) for name in ("qed", "bottleneck")}
    (tmp_path / "engine/persistence/values.py").write_text("changed")
    assert [name for name, version in before.items() if fingerprints.metric_version(name) != version] == ["bottleneck"]


def test_there_is_a_medoid_but_no_geodesic_or_mean():
    trees = [fork(long, 4, 1) for long in (5, 6, 9)]
    centre = treeviewer.medoid(trees, metric="bottleneck")
    assert centre.tree is trees[1] and centre.exact and centre.distances.tolist() == [1, 0, 3]
    with pytest.raises(TreeviewerError, match="distances alone, and no path"):
        treeviewer.geodesic(*trees[:2], metric="wasserstein")
    with pytest.raises(TreeviewerError, match="no centre but the medoid"):
        treeviewer.mean(trees, metric="wasserstein")


def test_brava_agrees_with_gudhi(data):
    trees = [treeviewer.read(path) for path in sorted((data / "vessel/brava/swc").iterdir())[:2]]
    points = [barcode(tree, "path").points[:, ::-1] for tree in trees]
    assert treeviewer.distance(*trees, metric="bottleneck-path") == pytest.approx(gudhi.bottleneck_distance(*points, 0))
    points = [barcode(tree).points for tree in trees]
    assert (np.diff(points[0]) > 0).any() and (np.diff(points[0]) < 0).any()
    theirs = gudhi.hera.wasserstein_distance(*points, delta=1e-6)
    assert treeviewer.distance(*trees, metric="wasserstein") == pytest.approx(theirs, rel=1e-6)
