from itertools import product

import numpy as np
import pytest
from scipy import stats

import treeviewer
from tests import planted_graphs as planted
from tests.planted_graphs import broods_of
from treeviewer.engine.branching.choosing import MODELS, choose_law
from treeviewer.engine.branching.graphs.law import MOST_SEARCHED
from treeviewer.engine.branching.laws import Broods
from treeviewer.engine.branching.process import fit_process
from treeviewer.engine.branching.states import assign_states
from treeviewer.model.layout import laid_out

PUBLISHED = dict(zip(product((2, 3, 4), repeat=2), (11, 19, 29, 29, 59, 104, 59, 139, 279), strict=True))


def forks(rng, shares, size=2000):
    return rng.multinomial(2 * (rng.random(size) < 0.45), shares)


@pytest.mark.parametrize(("states", "most"), PUBLISHED)
def test_a_saturated_process_has_the_published_number_of_parameters(states, most):
    parents = np.array([-1, *[0] * most, *range(1, 8)])
    tree = laid_out(parents, attributes={"kind": np.array(list("abcd"))[np.arange(len(parents)) % states]})
    process = fit_process([tree], assign_states([tree], "kind"), model="saturated")
    assert process.parameter_count == PUBLISHED[states, most]


def test_the_saturated_law_gives_each_brood_its_share():
    best = choose_law(Broods(np.array([[0, 0], [1, 1], [2, 0]]), np.array([5, 3, 2])), model="saturated").best
    assert np.exp(best.law.fitted.log_probabilities(np.array([[2, 0], [0, 1], [0, 0]]))) == pytest.approx([0.2, 0, 0.5])
    assert best.bic == pytest.approx(5 * np.log(10) - 2 * np.log(0.5**5 * 0.3**3 * 0.2**2))


def test_forks_in_two_are_a_total_and_a_split_and_still_have_a_graph():
    counts = forks(np.random.default_rng(0), [0.5, 0.3, 0.2])
    choice, forked = choose_law(broods_of(counts)), counts.any(axis=1)
    splits = stats.multinomial.logpmf(counts[forked], 2, counts.sum(axis=0) / counts.sum()).sum()
    assert (choice.best.model, choice.best.parameter_count, choice.best.graph) == ("split", 4, None)
    assert choice.best.log_likelihood == pytest.approx(splits + stats.bernoulli.logpmf(forked, forked.mean()).sum())
    assert len(choice.graph.edges) == 3
    assert {own.model for own in choice.compared} == set(MODELS) - {"auto"}
    assert (np.diff([own.bic for own in choice.compared]) > -1e-3).all()


@pytest.fixture(scope="module")
def compared():
    rng = np.random.default_rng(0)
    first = rng.binomial(3, 0.4, 1000)
    return choose_law(broods_of(np.column_stack([rng.poisson(np.exp(-first)), 0 * first, first]))).compared


def test_every_law_sums_to_one_and_matches_its_samples_and_its_mean(compared):
    grid = np.array(list(product(range(25), range(4), range(25))))
    for candidate in compared:
        law = candidate.law
        chances = np.exp(law.fitted.log_probabilities(grid))
        drawn = law.sample(50_000, np.random.default_rng(1))
        shares = np.bincount(np.ravel_multi_index(drawn.T, (25, 4, 25)), minlength=len(grid)) / len(drawn)
        assert chances.sum() == pytest.approx(1, abs=1e-6)
        assert np.exp(law.log_probabilities(grid)).sum() == pytest.approx(1, abs=1e-6)
        assert shares == pytest.approx(chances, abs=0.01)
        assert law.mean == pytest.approx(chances @ grid, abs=0.01)


def test_no_law_rules_out_a_brood_that_was_not_seen(compared):
    for candidate in compared:
        assert np.isfinite(candidate.law.log_probabilities(np.array([[0, 1, 0], [3, 0, 3], [90, 2, 400]]))).all()


@pytest.mark.parametrize(
    "generator", [planted.v_poisson, planted.v_additive, planted.cycle_flat, planted.mixed_poisson, planted.independent]
)
@pytest.mark.parametrize("seed", [0, 1])
def test_a_planted_graph_is_found(generator, seed):
    assert planted.found(generator, seed) == planted.PLANTED[generator]


@pytest.mark.parametrize("model", ["auto", "directed"])
def test_a_chain_has_signs_but_no_arrows(model):
    rng = np.random.default_rng(0)
    first = rng.poisson(1, 3000)
    second = rng.poisson(np.exp(0.5 - 0.6 * first))
    counts = np.column_stack([0 * first, rng.poisson(np.exp(0.3 * second - 0.5)), first, second])
    graph = choose_law(broods_of(counts), model=model).graph
    assert (graph.arcs, graph.edges) == ((), ((1, 3, "together"), (2, 3, "excluding")))


def test_the_rarest_of_many_states_are_said_to_be_left_out_of_the_search():
    counts = np.random.default_rng(0).poisson([0.05, *[0.5] * MOST_SEARCHED], (300, MOST_SEARCHED + 1))
    best = choose_law(broods_of(counts), model="directed").best
    assert best.graph.unsearched == (0,)
    assert best.law.mean == pytest.approx(counts.mean(axis=0), abs=0.02)


@pytest.mark.parametrize("counts", [[[1, 2]], [[0, 0]] * 3, [[0], [2]], [[1, 1]] * 9])
def test_the_least_of_data_gets_laws_with_its_mean(counts):
    for candidate in choose_law(broods_of(np.array(counts))).compared:
        assert np.isfinite(candidate.bic)
        assert candidate.law.mean == pytest.approx(np.mean(counts, axis=0), abs=0.05)


@pytest.mark.parametrize(
    ("counts", "weight", "model", "words"),
    [
        ([1], 0, "auto", "no parents"),
        ([1], 1, "best", "no model 'best'"),
        ([1] * 101, 1, "auto", "at most 100 states"),
        ([9000, 1001], 1, "auto", "10,001 children"),
    ],
)
def test_what_cannot_be_fitted_is_refused(counts, weight, model, words):
    with pytest.raises(treeviewer.TreeviewerError, match=words):
        choose_law(Broods(np.array([counts]), np.array([weight])), model=model)
