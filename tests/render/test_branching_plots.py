from itertools import combinations

import numpy as np
import pytest

from treeviewer.model.layout import laid_out
from treeviewer.render.plots.branching import CENSORED, branching_plots, matrix_plot, states_exhibit
from treeviewer.render.plots.branching_groups import comparison_plots
from treeviewer.render.plots.branching_parts import BroodSize, Dependence, Descent, Finder, Fork, State
from treeviewer.render.plots.description import Bars, Shapes, Texts
from treeviewer.render.plots.layout import corners, fitted_lines, spans
from treeviewer.render.theme import FAINT, class_colour, rgb
from treeviewer.study.branching.fit import branching_of
from treeviewer.study.branching.groups import compare_branching

PARENTS = [-1, 0, 0, 1, 1, 2, 2, 3, 3, 4]
STATES = list("aababbabab")


def fit(parents, states, **keywords):
    return branching_of(laid_out(np.array(parents), attributes={"state": np.array(states)}), **keywords)


def random_fit(state_count, size=400):
    random = np.random.default_rng(state_count)
    parents = [-1, *(random.random(size - 1) * np.arange(1, size)).astype(int)]
    return fit(parents, [f"s{code}" for code in random.integers(state_count, size=size)], model="split")


def words(plot):
    return [text for mark in plot.marks if isinstance(mark, Texts) for text in mark.texts]


def ids(plot, kind):
    return {own for mark in plot.marks for own in getattr(mark, "ids", None) or () if isinstance(own, kind)}


@pytest.mark.parametrize(
    ("part", "branches"),
    [
        (State(1), [2, 4, 5, 7, 9]),
        (Descent(0, 1), [2, 4, 7]),
        (Descent(1, 0), [6]),
        (Fork(1, (1, 1)), [2, 5, 6]),
        (BroodSize(1, 1, or_more=True), [2, 4]),
        (BroodSize(1, 1, or_more=False), [4]),
        (Dependence(1, 0, 1, together=True), [5, 6]),
        (Dependence(1, 0, 1, together=False), [9]),
    ],
)
def test_a_part_stands_for_its_branches_and_they_for_it(part, branches):
    finder = Finder(fit(PARENTS, STATES, model="split"), 0)
    assert np.flatnonzero(finder.branches(part)).tolist() == branches
    found = [branch for branch in range(len(PARENTS)) if part in finder.parts(branch)]
    assert found == (branches[:1] if isinstance(part, Fork) else branches)


def test_a_slight_difference_is_pale_and_groups_are_not_in_the_colours_of_states():
    parents = (np.arange(201) - 1) // 2
    states = {name: np.where(np.arange(201) % period, "a", "b") for name, period in (("one", 10), ("two", 11))}
    trees = [laid_out(parents, attributes={"state": own}, name=name) for name, own in states.items()]
    result = compare_branching(trees, permutations=199)
    matrix, dots = comparison_plots(result).values()
    assert 0 < result.ranges.max() < 0.25 and matrix.marks[0].extremes == (-0.25, 0.25)
    assert len({*dots.legend.colours, class_colour(0), class_colour(1)}) == 4


def test_censored_parents_are_not_lit_as_they_are_not_counted():
    result = fit(PARENTS, STATES, censor="all", model="split")
    assert not Finder(result, 0).branches(Fork(0, (0, 0))).any()
    paint = states_exhibit(result.trees[0], result.states, 0).colourings[CENSORED].paint(result.trees, None)
    assert paint.legend.labels == ("not censored", "censored tip")
    assert states_exhibit(result.trees[0], result.states, 0).subject.attributes["branching state"].tolist() == STATES
    marked = (paint.colours[0] == rgb(paint.legend.colours[1])).all(axis=1)
    assert set(result.trees[0].point_branches[marked]) == {5, 6, 7, 8, 9}


def test_the_plots_give_the_numbers_that_can_be_counted_by_hand():
    arrows, matrix, forks, _, sizes, _ = branching_plots(fit(PARENTS, STATES, model="saturated"))
    assert words(matrix)[:4] == ["0.60", "0.60", "0.20", "0.40"]
    assert words(arrows) == ["a", "b", "0.60", "0.60", "0.40", "0.20"]
    assert {"3 times", "60% of a", "1 time"} <= set(words(forks))
    bars, fitted = sizes.marks
    assert isinstance(bars, Bars) and bars.ends == pytest.approx([40, 0, 60, 60, 20, 20])
    assert fitted.y == pytest.approx(bars.ends)


def test_children_that_never_meet_are_drawn_as_excluding():
    random = np.random.default_rng(0)
    kinds = random.choice(["b", "c"], 300)
    above = np.repeat(np.arange(300), random.integers(1, 4, 300))
    plot = branching_plots(fit([*[-1] * 300, *above], [*"a" * 300, *kinds[above]]))[3]
    [link] = ids(plot, Dependence)
    assert (link.parent, {link.first, link.second}, link.together) == (0, {1, 2}, False)


def test_a_branch_without_a_state_is_faint():
    result = fit(np.arange(200) - 1, [*"a" * 199, ""], model="split")
    paint = next(iter(states_exhibit(result.trees[0], result.states, 0).colourings.values())).paint(result.trees, None)
    assert paint.legend.labels == ("a", "no state")
    assert (tuple(paint.colours[0][0]), tuple(paint.colours[0][-1])) == (rgb(class_colour(0)), rgb(FAINT))


@pytest.mark.parametrize("state_count", [1, 2, 3, 4, 5, 12])
def test_every_shape_is_in_sight_and_no_number_hides_another(state_count):
    plots = branching_plots(random_fit(state_count))
    for plot in plots:
        (left, right), (bottom, top) = spans(plot)
        places = np.concatenate([corners(mark) for mark in plot.marks]).reshape(-1, 2)
        assert (places >= (left, bottom)).all() and (places <= (right, top)).all()
    tags = corners([mark for mark in plots[0].marks if isinstance(mark, Shapes)][1])
    assert not any(((one[:2] < other[2:]) & (other[:2] < one[2:])).all() for one, other in combinations(tags, 2))
    assert len(ids(plots[1], Descent)) == state_count**2


def test_a_lone_branch_has_a_disc_and_no_arrow():
    arrows, matrix, _, dependence, *_ = branching_plots(fit([-1], ["a"]))
    assert (words(arrows), words(matrix)[0], words(dependence)) == (["a"], "0", ["Parent: a", "no children"])


def test_long_words_shrink_before_they_are_cut():
    assert fitted_lines(Texts(0, 0, ["abcdefghij"], room=8), len, 1) == (["abcdefghij"], 0.8)
    assert fitted_lines(Texts(0, 0, ["abcdefghij", "ab"], room=4), len, 1) == (["ab…ij", "ab"], 0.72)
    assert fitted_lines(Texts(0, 0, ["0.12345678"], room=4, whole=True), len, 1)[0] == [""]


def test_a_rare_child_does_not_read_as_an_impossible_one():
    result = fit(np.arange(300) - 1, ["a"] * 299 + ["b"], censor="none", model="split")
    assert {"<0.01", "0"} <= {*words(matrix_plot(result))}
