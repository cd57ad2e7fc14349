"""Every family is a distribution, is the one that it samples, and survives awkward counts."""

from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from benchmarks.families import FAMILIES
from tests.planted_graphs import broods_of
from treeviewer.engine.branching.families import fit_component
from treeviewer.engine.branching.families.observed import distinct_rows
from treeviewer.engine.branching.laws import Broods
from treeviewer.model.errors import TreeviewerError


def assert_lawful(component, given, random, top=120):
    """Sums to one, has its stated means, and its samples pass a chi-squared test."""
    width, draws = len(component.members), 20_000
    cells = np.indices([top] * width).reshape(width, -1).T
    counts = np.column_stack([cells, np.tile(given, (len(cells), 1))]).astype(int)
    chances = np.exp(component.log_probabilities(counts))
    assert chances.sum() == pytest.approx(1, abs=1e-7)
    assert component.means(counts[:1])[0] == pytest.approx(chances @ cells, abs=1e-5)
    samples = component.sample(np.tile(counts[0], (draws, 1)), random)
    seen = np.bincount(np.ravel_multi_index(tuple(samples.T), [top] * width), minlength=len(cells))
    assert not seen[chances == 0].any()
    common = chances * draws >= 5
    seen, expected = (np.append(own[common], own[~common].sum()) for own in (seen, chances * draws))
    assert stats.chi2.sf(((seen - expected) ** 2 / (expected + 1e-9)).sum(), common.sum()) > 1e-4


@pytest.mark.parametrize("title", FAMILIES)
@pytest.mark.parametrize("regression", [False, True])
def test_each_family_is_chosen_on_its_own_counts_and_is_lawful(title, regression):
    random = np.random.default_rng(1)
    parent = random.binomial(3, 0.5, (5000, 1))
    counts = FAMILIES[title](random, np.exp(0.3 * (parent - 1.5) * regression))
    width = counts.shape[1]
    broods = broods_of(np.hstack([counts, parent]))
    found = fit_component(broods, range(width), [width] * regression)
    assert found.title == title + " regression" * regression
    assert broods.weights @ found.log_probabilities(broods.counts) == pytest.approx(found.log_likelihood)
    assert_lawful(found, [2], random)


def test_a_log_linear_law_keeps_counts_beyond_its_table():
    random = np.random.default_rng(2)
    counts = random.negative_binomial(0.8, 0.2, (3000, 4))
    found = fit_component(broods_of(counts), range(3), [3], edges=[(0, 1), (1, 2)])
    assert max(level.top for level in found.law.levels) < 10 < counts.max(axis=0).min()
    assert found.means(counts).mean(axis=0) == pytest.approx(counts.mean(axis=0)[:3], rel=0.02)
    narrow = fit_component(broods_of(np.hstack([counts, counts])), range(2), range(2, 4), edges=[])
    assert_lawful(narrow, [1, 30], random)


SOME = np.random.default_rng(3).poisson(1.0, 200)
AWKWARD = {
    "one parent": [[2, 0, 1]],
    "no children": [[0, 0, 0]] * 30,
    "constant": [[2, 1, 50]] * 30,
    "separated": np.column_stack([SOME, 50 * (SOME == 0), 2 * (SOME > 1)]),
    "copies": np.column_stack([SOME] * 3),
    "one huge brood": np.vstack([np.column_stack([SOME, SOME[::-1], 0 * SOME]), [3000, 0, 900]]),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_counts_get_a_finite_fit(name):
    broods = broods_of(np.array(AWKWARD[name]))
    parts = [(members, None) for width in (1, 2, 3) for members in combinations(range(3), width)]
    for members, edges in [*parts, ((0, 1, 2), [(0, 1), (1, 2)])]:
        found = fit_component(broods, members, sorted({0, 1, 2} - {*members}), edges=edges)
        assert -np.inf < found.log_likelihood < 1e-6
        assert broods.weights @ found.log_probabilities(broods.counts) == pytest.approx(found.log_likelihood, abs=1e-5)
        assert np.isfinite(found.means(broods.counts)).all()
        assert found.sample(broods.counts, np.random.default_rng(0)).min() >= 0


@pytest.mark.parametrize(("name", "given"), [("no children", ()), ("constant", ()), ("separated", (0,))])
def test_a_certain_count_is_fitted_as_certain(name, given):
    counts = np.array(AWKWARD[name])
    found = fit_component(broods_of(counts), (1, 2)[: 2 - len(given)], given)
    assert found.means(counts) == pytest.approx(counts[:, found.members], abs=1e-3 if name != "constant" else 0.1)


def test_a_regression_is_not_extrapolated():
    random = np.random.default_rng(4)
    parent = random.poisson(1.0, 2000)
    found = fit_component(broods_of(np.column_stack([random.poisson(np.exp(0.7 * parent)), parent])), [0], [1])
    furthest, beyond = found.means(np.array([[0, parent.max()], [0, 10_000]]))[:, 0]
    assert beyond == furthest == pytest.approx(np.exp(0.7 * parent.max()), rel=0.25)


def test_no_mean_is_far_above_every_count():
    random = np.random.default_rng(6)
    parent = np.append(random.poisson(1.0, 3000), 12)
    counts = random.negative_binomial(0.5, 1 / (1 + np.exp(0.8 * np.minimum(parent, 4))))
    broods = broods_of(np.column_stack([counts, parent]))
    found = fit_component(broods, [0], [1])
    assert found.means(broods.counts).max() == pytest.approx(2 * counts.max() + 2)
    assert broods.weights @ found.log_probabilities(broods.counts) == pytest.approx(found.log_likelihood)


def test_weights_may_be_fractions_or_zero():
    found = fit_component(Broods(np.array([[0], [1], [2], [40]]), np.array([1.5, 1.25, 0.75, 0.0])), [0])
    assert found.means(np.zeros((1, 1), dtype=int))[0, 0] == pytest.approx(2.75 / 3.5)


def test_what_cannot_be_fitted_is_refused():
    with pytest.raises(TreeviewerError, match="no parents"):
        fit_component(Broods(np.zeros((0, 2), dtype=int), np.zeros(0)), [0])
    with pytest.raises(TreeviewerError, match="at most 12"):
        fit_component(broods_of(np.eye(13, dtype=int)), range(13), edges=[(0, 1)])


def test_distinct_rows_of_many_large_counts():
    rows = np.random.default_rng(5).integers(0, 2, (300, 9)) * 4095
    distinct, places = distinct_rows(rows)
    assert np.array_equal(distinct, np.unique(rows, axis=0))
    assert np.array_equal(distinct[places], rows)
