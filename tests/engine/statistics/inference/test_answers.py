"""Each statistic beside an independent answer."""

from itertools import combinations, permutations, product

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from scipy.spatial.distance import cdist

import treeviewer
from tests.trees import curved, regrouped_pair
from treeviewer import TreeviewerError
from treeviewer.engine.statistics.inference.classification import classification
from treeviewer.engine.statistics.inference.designing import design
from treeviewer.engine.statistics.inference.distances import location, spread
from treeviewer.engine.statistics.inference.features import feature_tests
from treeviewer.engine.statistics.inference.resizing import resized_distances
from treeviewer.engine.statistics.inference.shuffling import shuffles
from treeviewer.model.editing import moved

GROUPS = np.repeat(["a", "b", "c"], 6)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def apart(points):
    points = np.reshape(points, (len(points), -1))
    return cdist(points, points)


def test_on_a_line_location_is_the_analysis_of_variance(rng):
    y = rng.normal(size=18) + 0.9 * (GROUPS == "b")
    found, expected = location(apart(y), design(GROUPS), permutations=9999), stats.f_oneway(*y.reshape(3, 6))
    assert found.f == pytest.approx(expected.statistic)
    assert found.p == pytest.approx(expected.pvalue, abs=0.015)


def test_adjusted_location_is_the_regression_with_robust_errors(rng):
    height, x = rng.normal(size=(2, 18))
    x, y = x + height, height + 0.3 * x + rng.normal(size=18)
    nuisance = np.column_stack([np.ones(18), height, GROUPS == "b", GROUPS == "c"])
    full, reduced = sm.OLS(y, np.column_stack([x, nuisance])).fit(cov_type="HC2"), sm.OLS(y, nuisance).fit()
    found = location(apart(y), design(x, covariates={"height": height, "site": GROUPS}), permutations=99)
    assert found.f == pytest.approx(full.tvalues[0] ** 2)
    assert found.explained == pytest.approx(1 - full.ssr / reduced.ssr)


def test_the_paired_test_is_the_paired_t_with_every_change_of_sign(rng):
    y = 5 * rng.normal(size=(7, 1)) + rng.normal(size=(7, 2)) + (0, 1)
    made = design(["a", "b"] * 7, persons=np.repeat(range(7), 2), paired=True)
    found, changes = location(apart(y.ravel()), made, permutations=9999), y[:, 1] - y[:, 0]
    sums = np.abs(np.array(list(product((-1, 1), repeat=7))) @ changes)
    assert found.f == pytest.approx(stats.ttest_rel(*y.T).statistic ** 2)
    assert found.p == pytest.approx(np.mean(sums >= abs(changes.sum()) - 1e-9), abs=0.01)


def test_on_a_line_spread_is_levenes_test(rng):
    y = rng.normal(size=18) * np.where(GROUPS == "a", 3, 1)
    expected = stats.levene(*y.reshape(3, 6), center="mean").statistic
    assert spread(apart(y), design(GROUPS), permutations=99).f == pytest.approx(expected)


def test_copies_of_a_persons_tree_add_no_evidence(rng):
    points, persons = rng.normal(size=(18, 4)) + (GROUPS == "a")[:, None], np.repeat(range(18), rng.integers(1, 5, 18))
    for test in (location, spread, classification):
        once = test(apart(points), design(GROUPS), permutations=199)
        assert test(apart(points[persons]), design(GROUPS[persons], persons=persons), permutations=199).p == once.p


def test_the_classifier_is_the_nearest_centre_less_its_noise(rng):
    groups = np.repeat([0, 1], [6, 12])
    points, right = rng.normal(size=(18, 30)) + 0.4 * groups[:, None], []
    for held in range(18):
        others = [points[(groups == group) & (np.arange(18) != held)] for group in (0, 1)]
        misfits = [((points[held] - own.mean(0)) ** 2).sum() - own.var(0, ddof=1).sum() / len(own) for own in others]
        right.append(np.argmin(misfits) == groups[held])
    found = classification(apart(points), design(groups.astype(str)), permutations=99)
    assert found.accuracy == pytest.approx((np.mean(right[:6]) + np.mean(right[6:])) / 2)


@pytest.mark.parametrize("paired", [False, True])
def test_slopes_are_those_of_the_rows_that_have_a_value(rng, paired):
    groups, persons = np.tile(["a", "b", "c"], 10), np.repeat(range(10), 3)
    height, values = rng.normal(size=30), rng.normal(size=(30, 1, 4))
    values[:6, 0, 1] = values[21:, 0, 2] = values[3:, 0, 3] = np.nan
    made = design(groups, covariates={"height": height}, persons=persons if paired else None, paired=paired)
    found = feature_tests(values, made, permutations=99)
    columns = np.column_stack([groups == "b", groups == "c", height, np.eye(10)[persons] if paired else np.ones(30)])
    for feature in range(3):
        known = ~np.isnan(values[:, 0, feature])
        expected = sm.OLS(values[known, 0, feature], columns[known][:, columns[known].any(axis=0)]).fit()
        assert found.slopes[0, feature] == pytest.approx(expected.params[:2])
    assert np.isnan(found.p[0, 3]) and found.counts.tolist() == [[30, 24, 21, 3]]


def test_the_correction_is_the_step_down_over_all_arrangements(rng):
    values = rng.normal(size=(10, 4)) + np.outer(np.arange(10) < 5, (3, 1.5, 0, 0))
    values = stats.zscore(values)  # so that moderation changes no order
    splits = [np.isin(range(10), own) for own in combinations(range(10), 5)]
    t = np.abs([stats.ttest_ind(values[own], values[~own]).statistic for own in splits])
    descending = np.argsort(-t[0])
    steps = [np.mean(t[:, descending[rank:]].max(axis=1) >= t[0, own] - 1e-9) for rank, own in enumerate(descending)]
    found = feature_tests(values[:, None], design(splits[0].astype(str)), permutations=9999)
    assert found.p[0, descending] == pytest.approx(np.maximum.accumulate(steps), abs=0.015)


def test_shuffles_come_as_often_as_their_likelihood_says(rng):
    factor, leanings, strata = rng.normal(size=(5, 2)), rng.normal(size=(5, 2)), np.array([0, 1, 0, 0, 1])
    allowed = np.array([order for order in permutations(range(5)) if (strata[list(order)] == strata).all()])
    weights = np.exp((factor[allowed] * leanings).sum(axis=(1, 2)))
    shares = (shuffles(strata, factor, leanings, 20_000, rng)[:, None] == allowed).all(axis=2).mean(axis=0)
    assert shares == pytest.approx(weights / weights.sum(), abs=0.01)


@pytest.mark.parametrize("metric", ["qed", "qed-radius"])
def test_resized_distances_are_those_of_resized_trees(rng, metric):
    trees = treeviewer.prepare([curved(tree, rng) for _ in range(2) for tree in regrouped_pair(rng, 6)], align=False)
    factors = np.array([0.5, 1, 1.3, 2])
    resized = [moved(tree, np.diag([factor] * 3 + [1])) for tree, factor in zip(trees, factors, strict=True)]
    found = resized_distances(trees, treeviewer.distances(trees, metric=metric), factors, metric)
    assert found == pytest.approx(treeviewer.distances(resized, metric=metric), abs=1e-5)


@pytest.mark.parametrize(
    ("made", "least"),
    [
        (design(list("aaabbb")), 2 / 20),
        (design(list("aabbbb")), 1 / 15),
        (design(list("ab" * 5), persons=np.repeat(range(5), 2), paired=True), 2 / 32),
    ],
)
def test_the_least_p_counts_the_arrangements(made, least):
    assert made.least_p == pytest.approx(least)
    assert location(apart(made.factor[:, 0] + np.arange(len(made)) / 99), made, permutations=99).p >= made.least_p


@pytest.mark.parametrize(
    "covariates",
    [
        {"scanner": list("xxxxyyyy")},
        {"scanner": list("xxzzyyww")},
        {"scanner": [0.5, 0.5, 1.25, 1.25, 0.625, 0.625, 1, 1]},
        {"scanner": list("xyxyxyxy"), "kernel": list("xyxyyxyx")},
        {"scanner": [1, 2, 3, 4, 5, 6, 7, 8.5]},
        {"scanner": [0, 1, 2, 3, 1, 2, 3, 4], "dose": [0, 1, 2, 3, 0, 1, 2, 3]},
    ],
)
def test_complete_confounding_is_refused(covariates):
    with pytest.raises(TreeviewerError, match=r"illness and of scanner.*completely confounded"):
        design(list("aaaabbbb"), covariates=covariates, name="illness")
