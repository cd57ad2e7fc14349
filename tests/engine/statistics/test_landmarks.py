"""Estimates from landmarks, against points whose distances are all known."""

import numpy as np
import pytest
from scipy.spatial import procrustes
from scipy.spatial.distance import cdist, pdist

from treeviewer.engine.embedding import landmark_maps
from treeviewer.engine.embedding.landmark_maps import Survey
from treeviewer.engine.embedding.maps import embed
from treeviewer.engine.statistics.inference.classification import classification
from treeviewer.engine.statistics.inference.designing import design
from treeviewer.engine.statistics.inference.distances import location, spread
from treeviewer.engine.statistics.landmarks import Estimates


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def estimated(points, count=12):
    return Estimates(cdist(points, points[:count]), cdist(points[:count], points[:count]))


def cloud(rng, count, dimensions=80):
    return rng.normal(size=(count, dimensions)) / np.arange(1, dimensions + 1) ** 0.5


def test_estimates_are_exact_where_the_landmarks_span_the_cloud(rng):
    points = cloud(rng, 60, 5)
    assert (own := estimated(points)).to(own) == pytest.approx(cdist(points, points), abs=1e-5)


def test_in_many_dimensions_they_are_unbiased_and_know_copies_and_landmarks_do_not_stand_out(rng):
    points = rng.normal(size=(200, 300))
    points[-1] = points[-2]
    found, true = (own := estimated(points)).to(own), cdist(points, points)
    ratios = found[true > 0] / true[true > 0]
    assert ratios.mean() == pytest.approx(1, abs=0.015) and ratios.std() < 0.04
    assert np.array_equal(found == 0, true == 0)
    reach = np.linalg.norm(own.points - own.points.mean(axis=0), axis=1)
    assert np.median(reach[:12]) < 2 * np.median(reach[12:])


@pytest.mark.parametrize("paired", [False, True])
def test_tests_on_estimates_are_those_on_their_matrix(rng, paired):
    own, persons = estimated(cloud(rng, 72)), np.arange(72) // (4 if paired else 2)
    groups = np.array([*"aabb"] * 18) if paired else np.array([*"aabbcc"] * 12)
    made = design(groups, covariates={"age": rng.normal(size=72)}, persons=persons, paired=paired)
    for test, figure in (location, "explained"), (spread, "radii"), (classification, "accuracy"):
        quick, plain = (test(given, made, permutations=99) for given in (own, own.to(own)))
        assert quick.p == plain.p and getattr(quick, figure) == pytest.approx(getattr(plain, figure))


def test_location_keeps_its_level_and_finds_a_shift(rng):
    made, shift = design(np.array([*"ab"] * 40)), np.outer(np.arange(80) % 2, np.eye(80)[0])

    def rejected(effect, count):
        found = (location(estimated(cloud(rng, 80) + effect * shift), made, permutations=99) for _ in range(count))
        return np.mean([own.p <= 0.05 for own in found])

    assert 0.02 < rejected(0, 300) < 0.08
    assert rejected(1.2, 30) > 0.85


@pytest.mark.parametrize(
    "how", [{"method": "classical"}, {"stress": "raw"}, {"stress": "squared"}, {"stress": "normalised"}]
)
def test_a_map_from_landmarks_is_that_of_all_pairs_and_is_judged_by_true_distances(rng, monkeypatch, how):
    monkeypatch.setattr(landmark_maps, "ANCHORS", 50)
    points, checked = rng.normal(size=(130, 30)) * [8, 5, *[0.3] * 28], np.arange(20, 60)
    points[-1] = points[-2]
    found = embed(Survey(estimated(points), checked, cdist(points[checked], points[checked])), **how)
    assert procrustes(found.points, points[:, :2])[2] < 0.02
    assert not found.exact and "approximate" in repr(found) and np.array_equal(found.points[-1], found.points[-2])
    true, mapped = found.shepard()
    assert true == pytest.approx(pdist(points[checked])) and mapped == pytest.approx(pdist(found.points[checked]))
    assert found.place(cdist(points[70:73], points[:12])) == pytest.approx(found.points[70:73])
