from dataclasses import replace

import numpy as np
import pytest

from treeviewer import Tree, TreeviewerError, assign_states
from treeviewer.engine.branching.states_values import sources_of, strahler_orders
from treeviewer.model.layout import laid_out

PARENTS = [-1, 0, 0, 1, 1, 2, 2, 3, 3]


def plant(**columns):
    return laid_out(np.array(PARENTS), attributes={name: np.array(values) for name, values in columns.items()})


def vessel(diameters=(9, 6, 5, 2, 4, 1, 3, 1, 1), lengths=range(1, 10)):
    tree = Tree.from_vectors(PARENTS, [(length, 0, 0) for length in lengths])
    return replace(tree, radii=np.repeat(diameters, 2) / 2)


def named(states):
    return [states.names[code] if code >= 0 else None for code in states.codes[0]]


def censored(tree, rule=None):
    return np.flatnonzero(assign_states([tree], censor=rule).censored[0]).tolist()


def test_strahler_orders_follow_the_definition():
    random = np.random.default_rng(0)
    parents = np.array([-1, -1, *(random.integers(max(0, own - 30), own) for own in range(2, 400))])
    expected = np.ones(400, int)
    for branch in reversed(range(400)):
        if below := expected[parents == branch].tolist():
            expected[branch] = max(below) + (below.count(max(below)) > 1)
    assert expected.max() > 3 and (strahler_orders(parents) == expected).all()


def test_a_column_in_any_case_gives_its_values_in_order():
    states = assign_states([plant(Type=[10, 2, 2, -1, 10, 2, 2, 2, 2])], "tYPE")
    assert states.names == ("-1", "2", "10") and named(states)[:4] == ["10", "2", "2", "-1"]


def test_given_cuts_and_two_values_crossed():
    assert named(assign_states([vessel()], "calibre:2,5"))[:6] == ["thick"] * 3 + ["medium"] * 2 + ["thin"]
    states = assign_states([vessel()], "diameter:4 + length:3")
    assert named(states)[1:4] == ["thick/short", "thick/long", "thin/long"]
    assert named(assign_states([vessel()], "order:2,3"))[:5] == ["3", "2", "2", "2", "1"]


def test_cuts_are_shared_and_carry_over_to_another_tree():
    small, large = vessel(), vessel(lengths=range(11, 20))
    states = assign_states([small, large], "length/2", "none")
    assert [own.tolist() for own in states.codes] == [[0] * 9, [1] * 9]
    assert named(states.applied_to([vessel(lengths=[1, 50] * 4 + [1])]))[:2] == ["short", "long"]


def test_equal_lengths_are_one_class_however_they_round():
    directions = np.random.default_rng(0).normal(size=(9, 3))
    tree = Tree.from_vectors(PARENTS, directions / np.linalg.norm(directions, axis=1, keepdims=True))
    assert assign_states([tree]).names == ("all",)


def test_defaults_suit_the_kind_of_tree():
    grown = plant(id=range(9), parent_type=[0, 1, 1] * 3, apical=[0, 1, 0] * 3, shoot_type=list("abc") * 3)
    trees = [vessel(), replace(vessel(), radii=None), grown, plant(id=range(9))]
    assert [assign_states([tree]).title for tree in trees] == ["calibre", "length", "shoot_type", "generation"]
    assert "shoot_type" in sources_of([grown]) and "length" not in sources_of([grown])


def test_many_missing_values_are_a_state_and_an_unseen_value_is_none():
    states = assign_states([plant(kind=["a", "NA", "", *"aabbbb"])], "kind")
    assert named(states)[:4] == ["a", "missing", "missing", "a"]
    assert named(states.applied_to([plant(kind=list("azbaaaaaa"))]))[:3] == ["a", None, "b"]


def test_the_rarest_of_many_values_are_pooled():
    labels = np.array([f"v{own}" for own in [*range(20), *range(9, 20)]])
    states = assign_states([laid_out(np.arange(31) - 1, attributes={"label": labels})], "label")
    assert states.names == (*(f"v{own}" for own in range(9, 20)), "other") and named(states)[:9] == ["other"] * 9


@pytest.mark.parametrize(
    ("rule", "expected"),
    [("none", []), ("ALL", [4, 5, 6, 7, 8]), (2.5, [3, 5, 7, 8]), ("tips<2.5", [5, 7, 8]), ("length<2", [0])],
)
def test_censoring_by_calibre(rule, expected):
    assert censored(vessel(), rule) == expected


def test_censoring_by_columns():
    years, flags = [1, 1, 2, 3, 2, 2, 3, 3, 3], ["no"] * 7 + ["Yes", ""]
    assert censored(plant(Year=years)) == censored(plant(t=years), "last:T") == [3, 6, 7, 8]
    assert censored(plant(Year=years, isCensored=flags)) == [7]
    assert censored(plant(Year=years), "year=2.0") == [2, 4, 5]
    assert censored(plant(year=years[::-1], uncensored=flags)) == []
    assert "3 of 5 tips" in assign_states([plant(Year=years)]).censoring_sentence


def test_trees_that_all_stop_at_one_generation_were_cut_off():
    fork = replace(Tree.from_vectors([-1, 0, 0], np.eye(3)), radii=np.repeat([3.0, 2, 1], 2))
    assert assign_states([fork, fork]).censoring.kind == "all"


@pytest.mark.parametrize(
    ("state", "censor", "words"),
    [
        ("colour", None, "choose from order, generation, kind"),
        ("calibre", None, "no measured radii"),
        ("kind/2", None, "holds text"),
        ("order/99", None, "1 to 12 classes"),
        ("order:a", None, "as numbers"),
        ("empty", None, "No branch has a value"),
        ("kind", "kind", "not a column of flags"),
        ("kind", "soon", "not understood"),
    ],
)
def test_refusals_say_what_would_work(state, censor, words):
    with pytest.raises(TreeviewerError, match=words):
        assign_states([plant(kind=list("abc") * 3, empty=[np.nan] * 9)], state, censor)
