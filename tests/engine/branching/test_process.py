from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from treeviewer import Tree, TreeviewerError, assign_states, fit_process
from treeviewer.engine.branching.growth import growth_of
from treeviewer.engine.branching.motifs import frequencies_of, motifs_of

MEANS = np.array([[0.9, 0.6], [0.3, 0.8]])


def grown(seed, means=MEANS, years=9, roots=8):
    """Independent Poisson counts, observed for some years."""
    random = np.random.default_rng(seed)
    parents, kinds, born = [-1] * roots, [0] * roots, [0] * roots
    for branch, kind in enumerate(kinds):
        if born[branch] < years:
            for child in np.repeat(range(len(means)), random.poisson(means[kind])):
                parents.append(branch), kinds.append(child), born.append(born[branch] + 1)
    columns = {"state": np.array(kinds, float), "year": np.array(born)}
    return Tree.from_vectors(parents, random.normal(size=(len(parents), 3)), attributes=columns)


def fitted(trees, state=None, censor=None, model="saturated"):
    return fit_process(trees, assign_states(trees, state, censor), model=model)


def counted_by_hand(trees):
    broods = Counter()
    for tree in trees:
        kinds = tree.attributes["state"]
        for branch in np.flatnonzero(tree.attributes["year"] < 9):
            children = kinds[tree.parents == branch]
            if not np.isnan([kinds[branch], *children]).any():
                broods[int(kinds[branch]), (int((children == 0).sum()), int((children == 1).sum()))] += 1
    return broods


def test_counts_means_and_likelihood_match_brute_force_with_a_missing_value():
    trees = [grown(0), grown(1)]
    kinds = np.where(np.arange(len(trees[0])) == 20, np.nan, trees[0].attributes["state"])
    trees[0] = replace(trees[0], attributes={**trees[0].attributes, "state": kinds})
    process, broods = fitted(trees), counted_by_hand(trees)
    assert {(own.parent, own.counts): own.observed for own in motifs_of(process)} == broods
    assert (process.census.stateless, process.census.incomplete, process.initial.tolist()) == (1, 1, [1, 0])
    rows = [[own for state, own in broods.elements() if state == parent] for parent in (0, 1)]
    assert np.allclose(process.mean_matrix, [np.mean(own, axis=0) for own in rows])
    greatest = sum(count * np.log(count / len(rows[state])) for (state, _), count in broods.items())
    assert process.log_likelihood() == process.log_likelihood(trees) == pytest.approx(greatest, abs=2)
    assert all(own.expected == pytest.approx(own.observed) for own in motifs_of(process))


def test_expected_frequencies_are_those_of_the_law():
    process = fitted([grown(0)], model="split")
    grid = np.indices((15, 15)).reshape(2, -1).T
    chances = np.exp(process.choices[0].best.law.fitted.log_probabilities(grid))
    observed, expected = frequencies_of(process, 0, 1)
    exact = np.bincount(np.minimum(grid[:, 1], len(observed) - 1), chances) * process.parents[0]
    assert observed.sum() == process.parents[0] and np.allclose(expected, exact, atol=0.5)


def test_intervals_have_the_standard_errors_of_poisson_means():
    process = fitted([grown(2, roots=40)])
    growth = growth_of(process)
    assert growth.resampled == "parents" and growth.interval[0] < np.linalg.eigvals(MEANS).max() < growth.interval[1]
    assert np.allclose(growth.high - growth.low, 3.92 * np.sqrt(MEANS / process.parents[:, None]), rtol=0.15)


def test_people_who_differ_widen_the_intervals_and_repeats_do_not_narrow_them():
    trees = [grown(seed, MEANS * (0.7 + 0.5 * (seed % 2)), years=5) for seed in range(12)]
    people, parents = growth_of(fitted(trees)), growth_of(fitted(trees), ["one"] * 12)
    assert (people.resampled, parents.resampled) == ("people", "parents")
    assert np.ptp(people.interval) > 1.3 * np.ptp(parents.interval)
    twice = growth_of(fitted(trees * 2), [*range(12)] * 2)
    assert np.ptp(twice.interval) == pytest.approx(np.ptp(people.interval), rel=0.12)  # 24 people would give 0.71


def test_a_limit_on_calibre_leaves_the_means_unbiased_and_censoring_tips_alone_does_not():
    tree = grown(3, roots=60)
    tree = replace(tree, radii=np.repeat(np.random.default_rng(0).random(len(tree)) * (tree.attributes["year"] < 9), 2))
    assert np.allclose(fitted([tree], "state", 1).mean_matrix, MEANS, atol=0.07)
    assert fitted([tree], "state", "tips<1").mean_matrix.sum() > MEANS.sum() + 0.25


@pytest.mark.parametrize(
    ("state", "censor", "words"),
    [("state", "none", "near 1"), ("state", "all", "no tip"), ("order", None, "its place"), ("year", None, "state 9")],
)
def test_a_forced_rate_is_hidden(state, censor, words):
    growth = growth_of(fitted([grown(0)], state, censor))
    assert growth.rate is None and words in growth.why_hidden


def test_a_tree_with_nothing_to_score_or_count_is_refused():
    tree = grown(0)
    with pytest.raises(TreeviewerError, match="fitted state"):
        fitted([tree]).log_likelihood([replace(tree, attributes={"state": np.full(len(tree), 7)})])
    with pytest.raises(TreeviewerError, match="censor fewer"):
        fitted([tree], censor="year<99")
