"""Fits against scipy, statsmodels and closed forms."""

import numpy as np
import pytest
from scipy import optimize, stats
from scipy.special import expit
from statsmodels.discrete.count_model import ZeroInflatedNegativeBinomialP, ZeroInflatedPoisson
from statsmodels.discrete.discrete_model import NegativeBinomial, Poisson
from statsmodels.genmod import families
from statsmodels.genmod.generalized_linear_model import GLM

from tests.planted_graphs import broods_of
from treeviewer.engine.branching.families import fit_component
from treeviewer.engine.branching.laws import Broods

N = 2000


@pytest.fixture
def random():
    return np.random.default_rng(5)


def fitted(members, given=(), **options):
    broods = broods_of(np.column_stack([*members, *given]))
    columns = range(broods.counts.shape[1])
    return fit_component(broods, columns[: len(members)], columns[len(members) :], **options)


def coefficients(component):
    rates = component.law.rates
    return np.concatenate([rates.intercepts, rates.slopes[:, 0]])


def with_parents(random):
    given = [random.binomial(4, 0.5, N), random.poisson(1.5, N)]
    design = np.column_stack([np.ones(N), *given])
    return given, design, design @ [0.2, 0.45, -0.4]


def test_poisson_has_the_mean(random):
    counts = random.poisson(1.7, N)
    found = fitted([counts])
    assert (found.title, found.parameter_count) == ("Poisson", 1)
    assert found.log_likelihood == pytest.approx(stats.poisson.logpmf(counts, counts.mean()).sum())
    assert found.bic == pytest.approx(np.log(N) - 2 * found.log_likelihood)


@pytest.mark.parametrize(("size", "chance"), [(1, 0.4), (2, 0.9), (12, 0.3), (60, 0.6)])
def test_the_binomial_size_is_the_best_of_all(random, size, chance):
    counts = random.binomial(size, chance, N)
    values, weights = np.unique(counts, return_counts=True)
    sizes = np.arange(counts.max(), 200)
    profile = weights @ stats.binom.logpmf(values[:, None], sizes, counts.mean() / sizes)
    found = fitted([counts])
    assert (found.title, found.parameter_count, found.law.size) == ("binomial", 2, sizes[profile.argmax()])
    assert found.log_likelihood == pytest.approx(profile.max(), abs=1e-4)


@pytest.mark.parametrize(
    ("title", "model", "shape", "zeros"),
    [
        ("Poisson", Poisson, None, 0),
        ("negative binomial", NegativeBinomial, 1.5, 0),
        ("zero-inflated Poisson", ZeroInflatedPoisson, None, 0.3),
        ("zero-inflated negative binomial", ZeroInflatedNegativeBinomialP, 4, 0.3),
    ],
)
@pytest.mark.parametrize("regression", [False, True])
def test_unbounded_counts_agree_with_statsmodels(random, title, model, shape, zeros, regression):
    given, design, logs = with_parents(random)
    if not regression:
        given, design, logs = [], design[:, :1], np.full(N, 1.8)
    rates = np.exp(logs) * (random.gamma(shape, 1 / shape, N) if shape else 1)
    counts = random.poisson(rates) * (random.random(N) >= zeros)
    found, expected = fitted([counts], given), model(counts, design).fit(method="bfgs", disp=0, maxiter=300, gtol=1e-7)
    law = found.law
    ours = [*([np.log(law.extra_zeros / (1 - law.extra_zeros))] if zeros else []), *coefficients(found)]
    assert found.title == title + " regression" * regression
    assert ours + ([1 / law.size] if shape else []) == pytest.approx(expected.params, abs=2e-3)
    assert found.log_likelihood == pytest.approx(expected.llf, abs=1e-3)
    assert found.parameter_count == len(expected.params)
    assert found.signs == ({(1, 0): 1, (2, 0): -1} if regression else {})


def test_binomial_regression_agrees_with_statsmodels(random):
    given, design, logits = with_parents(random)
    counts = random.binomial(5, expit(logits))
    found = fitted([counts], given)
    expected = GLM(np.column_stack([counts, 5 - counts]), design, families.Binomial()).fit()
    assert (found.title, found.law.size, found.parameter_count) == ("binomial regression", 5, 4)
    assert coefficients(found) - [np.log(5), 0, 0] == pytest.approx(expected.params, abs=1e-3)
    assert found.log_likelihood == pytest.approx(expected.llf, abs=1e-3)


def test_zero_inflated_binomial_regression_agrees_with_scipy(random):
    given, design, logits = with_parents(random)
    counts = random.binomial(6, expit(logits)) * (random.random(N) >= 0.3)

    def loss(at):
        plain = stats.binom.pmf(counts, 6, expit(design @ at[1:]))
        return -np.log(expit(at[0]) * (counts == 0) + expit(-at[0]) * plain).mean()

    found, expected = fitted([counts], given), optimize.minimize(loss, np.zeros(4))
    assert (found.title, found.parameter_count) == ("zero-inflated binomial regression", 5)
    assert found.law.extra_zeros == pytest.approx(expit(expected.x[0]), abs=1e-3)
    assert found.log_likelihood == pytest.approx(-N * expected.fun, abs=1e-3)


def test_a_parent_may_act_through_its_logarithm(random):
    parent = random.negative_binomial(1, 0.15, N)
    counts = random.poisson(2 * np.sqrt(1 + parent))
    expected = Poisson(counts, np.column_stack([np.ones(N), np.log1p(parent)])).fit(disp=0)
    assert coefficients(fitted([counts], [parent])) == pytest.approx(expected.params, abs=1e-3)


@pytest.mark.filterwarnings("ignore:The Identity link")
def test_additive_regression_agrees_with_statsmodels(random):
    given, design, _ = with_parents(random)
    counts = random.poisson(design @ [0.3, 0.6, 1.0])
    expected = GLM(counts, design, families.Poisson(families.links.Identity())).fit()
    found = fitted([counts], given)
    assert coefficients(found) == pytest.approx(expected.params, abs=1e-3)
    assert (found.log_likelihood, found.parameter_count) == (pytest.approx(expected.llf, abs=1e-3), 3)


def test_a_rising_binomial_keeps_its_logit_though_poisson_prefers_another_link(random):
    parent = random.poisson(2, N)
    counts = random.binomial(4, expit(parent - 1.0))
    expected = GLM(np.column_stack([counts, 4 - counts]), np.column_stack([np.ones(N), parent]), families.Binomial())
    assert fitted([counts], [parent]).log_likelihood == pytest.approx(expected.fit().llf, abs=1e-3)


def test_multinomial_has_the_observed_shares(random):
    counts = random.multinomial(4, [0.2, 0.3, 0.1, 0.4], N)
    found = fitted(counts.T[:3])
    assert (found.title, found.parameter_count, set(found.signs.values())) == ("multinomial", 4, {-1})
    expected = stats.multinomial.logpmf(counts, 4, counts.mean(axis=0) / 4).sum()
    assert found.log_likelihood == pytest.approx(expected, abs=1e-3)


def test_negative_multinomial_is_a_negative_binomial_total_split(random):
    counts = random.poisson(random.gamma(2, 0.5, (N, 1)) * [1, 2, 0.5])
    totals, found = counts.sum(axis=1), fitted(counts.T)
    split = stats.multinomial.logpmf(counts, totals, counts.sum(axis=0) / totals.sum()).sum()
    assert (found.title, found.parameter_count, set(found.signs.values())) == ("negative multinomial", 4, {1})
    assert found.log_likelihood == pytest.approx(NegativeBinomial(totals, np.ones(N)).fit(disp=0).llf + split, abs=1e-3)


def test_common_shock_regression_agrees_with_scipy(random):
    parent, shock = random.binomial(1, 0.5, N), random.poisson(1.2, N)
    first, second = shock + random.poisson(np.exp(parent - 0.5)), shock + random.poisson(0.4, N)
    (a, b, x), weights = np.unique([first, second, parent], axis=1, return_counts=True)
    shared, pmf = np.arange(12)[:, None], stats.poisson.pmf

    def loss(at):
        terms = pmf(a - shared, np.exp(at[0] + at[1] * x)) * pmf(b - shared, np.exp(at[2])) * pmf(shared, np.exp(at[3]))
        return -weights @ np.log(terms.sum(axis=0)) / N

    found = fitted([first, second], [parent], arcs=[(2, 0)])
    assert (found.title, found.parameter_count) == ("common-shock Poisson regression", 4)
    assert found.log_likelihood == pytest.approx(-N * optimize.minimize(loss, np.zeros(4)).fun, abs=1e-3)
    assert found.signs == {(2, 0): 1, (0, 1): 1}


@pytest.mark.parametrize(
    ("margin", "own_terms"),
    [([0, 0.3, -0.09, -0.89], 1), ([0, 0, -0.21, -0.54, -0.95, -1.44], 2), ([0, -2, 0.5, -1], 3)],
    ids=["Poisson", "shaped", "free"],
)
def test_a_four_cycle_agrees_with_a_regression_on_its_table(random, margin, own_terms):
    cycle = {(0, 1): 0.12, (0, 3): -0.15, (1, 2): -0.2, (2, 3): 0.15}
    cells = np.indices([len(margin)] * 4).reshape(4, -1).T
    products = np.column_stack([cells[:, a] * cells[:, b] for a, b in cycle])
    chances = np.exp(np.take(margin, cells).sum(axis=1) + products @ list(cycle.values()))
    table = random.multinomial(200_000, chances / chances.sum())
    found = fit_component(Broods(cells, table * 1.0), range(4), edges=cycle)
    factorials = np.log([1, 1, 2, 6, 24, 120])[cells]
    own = {1: [cells], 2: [cells, factorials], 3: [cells == level for level in (1, 2, 3)]}[own_terms]
    design = np.column_stack([np.ones(len(cells)), *own, products])
    expected = GLM(table, design, families.Poisson(), offset=-factorials.sum(axis=1)).fit()
    assert found.law.couplings == pytest.approx(expected.params[-4:], abs=1e-3)
    assert found.log_likelihood == pytest.approx(table @ np.log(expected.mu / table.sum()), abs=1e-3)
    assert found.parameter_count == 4 * own_terms + 4 + 4, "margins, edges and bounds"
    assert found.signs == {pair: np.sign(coupling) for pair, coupling in cycle.items()}


def test_each_member_may_have_its_own_parents(random):
    cells = np.indices([2] * 4).reshape(4, -1).T
    b, c, a, d = cells.T
    settings = (2 * a + d)[:, None] == np.arange(4)
    design = np.column_stack([b, c, b * c, a * b, d * c, settings])
    table = random.poisson(300 * np.exp(design[:, :5] @ [0.2, -0.3, 1.0, -0.8, 0.7]))
    found = fit_component(Broods(cells, table * 1.0), (0, 1), (2, 3), arcs=[(2, 0), (3, 1)])
    expected = GLM(table, design, families.Poisson()).fit().mu
    assert found.log_likelihood == pytest.approx(table @ np.log(expected / (settings @ (table @ settings))), abs=1e-3)
    assert found.signs == {(0, 1): 1, (2, 0): -1, (3, 1): 1}


def test_a_chain_of_binomial_counts_pays_nothing_for_their_shape():
    cells = np.indices([4] * 3).reshape(3, -1).T
    logs = stats.binom.logpmf(cells, 3, 0.5).sum(axis=1) + 0.3 * cells[:, 1] * (cells[:, 0] - cells[:, 2])
    chances = np.exp(logs) / np.exp(logs).sum()
    found = fit_component(Broods(cells, 5000 * chances), range(3), edges=[(0, 1), (1, 2)])
    assert found.parameter_count == 3 + 2 + 3, "margins, edges and bounds"
    assert np.exp(found.log_probabilities(cells)) == pytest.approx(chances, abs=1e-5)
