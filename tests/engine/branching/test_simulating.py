"""Simulated trees against the closed forms of branching processes."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy.special import lambertw

from treeviewer import Tree, assign_states
from treeviewer.engine.branching.simulating import grow
from treeviewer.engine.branching.simulating_limits import Observation, Outline, depths_of, observed
from treeviewer.engine.branching.simulating_survivors import survivors


def poisson_laws(means):
    return [SimpleNamespace(sample=lambda size, rng, own=own: rng.poisson(own, (size, len(own)))) for own in means]


def unlimited(means, count, most_branches=10**6, most_generations=1000, seed=0):
    root = Outline(np.array([-1]), np.array([0]), np.array([False]))
    observation = Observation.of([root], np.array([0]), len(means), timed=True)
    return grow(
        poisson_laws(means),
        observation,
        count,
        most_branches=most_branches,
        most_generations=most_generations,
        seed=seed,
    )


def test_a_supercritical_process_dies_out_as_often_as_it_should_and_otherwise_stops_at_the_limit():
    forest = unlimited([[1.5]], 5000, most_branches=200)
    extinction = -lambertw(-1.5 * np.exp(-1.5)).real / 1.5
    assert 1 - forest.stopped.mean() == pytest.approx(extinction, abs=0.025)
    assert forest.counts.max() <= 200 and forest.counts[forest.stopped].min() > 100
    assert np.array_equal(np.bincount(forest.owners, forest.censored) > 0, forest.stopped)


def test_the_mean_totals_of_a_subcritical_process_are_a_geometric_series():
    means = np.array([[0.4, 0.7], [0.1, 0.5]])
    assert unlimited(means, 40_000).counts.mean(axis=0) == pytest.approx(np.linalg.inv(np.eye(2) - means)[0], rel=0.04)


def test_the_states_of_a_late_generation_have_the_shares_of_the_left_eigenvector():
    means = np.array([[1.2, 0.9, 0.0], [0.2, 0.6, 0.7], [0.5, 0.0, 0.4]])
    forest = unlimited(means, 200, most_generations=12)
    rates, vectors = np.linalg.eig(means.T)
    stable = vectors[:, rates.real.argmax()].real
    last = forest.codes[depths_of(forest.parents) == 12]
    assert np.bincount(last) / len(last) == pytest.approx(stable / stable.sum(), abs=0.01)
    assert forest.depths.max() == 12 and depths_of(forest.outline(7).parents).max() == forest.depths[7]


def test_survivors_are_as_common_and_as_large_as_the_generating_function_says():
    random, extinct = np.random.default_rng(0), 0.0
    for _ in range(5):
        extinct = np.exp(0.9 * (extinct - 1))
    forest, survival = survivors(lambda _: unlimited([[0.9]], 3000, seed=random), 3000, 6, random)
    assert survival.reached / survival.tried == pytest.approx(1 - extinct, abs=0.012)
    assert len(forest) == 3000 and forest.depths.min() == 6
    depths = depths_of(forest.parents)
    assert (depths == 6).sum() / 3000 == pytest.approx(0.9**5 / (1 - extinct), rel=0.04)
    assert all(depths_of(forest.outline(own).parents).max() == forest.depths[own] for own in (0, 1500, 2999))


def test_if_too_few_survive_the_deepest_are_kept():
    random, tried = np.random.default_rng(0), []

    def batch(_):
        tried.append(unlimited([[0.5]], 20, seed=random))
        return tried[-1]

    forest, survival = survivors(batch, 20, 100, random)
    assert (
        survival.reached == 0 and sorted(forest.depths) == sorted(np.concatenate([own.depths for own in tried]))[-20:]
    )


def forking(generations, **fields):
    parents = (np.arange(2**generations - 1) - 1) // 2
    return Tree.from_vectors(parents, np.ones((len(parents), 2)), **fields)


def grown_like(tree, laws, state, censor):
    outlines, observation = observed([tree], assign_states([tree], state, censor))
    return outlines[0], grow(laws, observation, 300, most_branches=10**5, most_generations=500)


def test_growth_ends_with_the_last_cycle_and_real_trees_are_cut_there_too():
    depths = depths_of(forking(6).parents)
    tree = forking(6, attributes={"state": np.full(63, "a"), "cycle": depths.clip(max=4)})
    real, forest = grown_like(tree, [SimpleNamespace(sample=lambda size, _: np.full((size, 1), 3))], "state", None)
    assert len(real.parents) == 15 and set(forest.counts.ravel()) == {1 + 3 + 9 + 27} and not forest.stopped.any()


def test_a_calibre_limit_censors_the_thin_branches_and_never_a_thick_one():
    depths = depths_of(forking(7).parents)
    tree = forking(7, radii=np.repeat(8 * 0.7**depths, 2))
    _, forest = grown_like(tree, poisson_laws([[0, 0], [1.0, 0.9]]), "calibre:2", 2)
    assert np.array_equal(forest.censored, forest.codes == 0)
    assert forest.counts[:, 1].max() > 63  # a line of thick branches may outlast the real ones
