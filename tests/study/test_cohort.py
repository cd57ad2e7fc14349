from dataclasses import replace

import numpy as np
import pytest

import treeviewer
from treeviewer import Cohort, Frame, Study, SubjectTable, Tree, TreeviewerError
from treeviewer.study.kinds import kinds


def fork(name, spread=3.0, dimension=3, **frame):
    vectors = np.array([(0, -9, 0), (-spread, -4, 0), (7, -2, 1)])[:, :dimension]
    return Tree.from_vectors([-1, 0, 0], vectors, name=name, frame=Frame(**frame))


@pytest.fixture
def study():
    rows = [
        ("a", "ann", "ill", "50"),
        ("b", "ann", "ILL", "52"),
        ("c", "cy", "well", ""),
        ("d", "di", "well", "61"),
    ]
    table = SubjectTable("t", ("id", "person", "group", "age"), rows, key="id", person="person", group="group")
    trees = [fork(name, spread) for spread, name in enumerate("abcde", 2)]
    return Study(table=table).added(*trees, fork("flat", dimension=2)).excluded("d", reason="moved in the scanner")


def test_the_account_counts_people_and_says_who_is_missing(study):
    assert Cohort.of(study).having("age").account() == (
        "n = 1 with 2 trees (ill 1 with 2 trees). Left out d: moved in the scanner. "
        "Left out flat: 2D, not 3D. Left out c, e: no value for age."
    )


def test_a_person_weighs_one(study):
    assert Cohort.of(study).weights.tolist() == [0.5, 0.5, 1, 1]


def test_a_part_keeps_the_frame_of_the_whole(study):
    whole = Cohort.of(study)
    assert whole.part([1, 3]).prepared() == Cohort.of(study).prepared()[1::2]
    assert np.array_equal(whole.part([1, 3]).distances(), whole.distances()[1::2, 1::2])


def test_kinds_part_what_cannot_be_pooled():
    names = ["1 arteries", "2 arteries", "1 veins"]
    study = Study().added(*(fork(name, dimension=2, unit="px") for name in names), fork("lung"))
    assert {name: len(own) for name, own in kinds(study).items()} == {"2D arteries": 2, "2D veins": 1, "3D": 1}
    assert Cohort.of(study, "3d").names == ["lung"]
    named = Cohort.of([fork("1 airway"), fork("2 airway"), fork("other")], "airway")
    assert (len(named), named.left_out) == (2, (("other", "not airway"),))
    with pytest.raises(TreeviewerError, match="choose from 2D arteries, 2D veins or 3D"):
        Cohort.of(study, "roots")


def test_left_eyes_among_right_ones_are_mirrored_openly():
    right = fork("right", dimension=2, eye="right")
    left = replace(treeviewer.mirror(right), name="left", frame=Frame(eye="left"))
    cohort = Cohort.of(Study().added(right, left))
    assert cohort.distances()[0, 1] == pytest.approx(0, abs=1e-9)
    assert "Mirrored 1 tree" in cohort.account()


def test_a_derived_tree_is_brought_into_the_frame_unless_it_is_of_another_kind(study):
    quarter_turn = np.array([[0, 1, 0], [-1, 0, 0], [0, 0, 1]])
    own = study["c"].tree
    study = study.added(replace(own, points=own.points @ quarter_turn), fork("thin", dimension=2), derived=True)
    cohort, (turned, thin) = Cohort.of(study), study.entries[-2:]
    assert treeviewer.distance(own, turned.tree) > 5
    assert cohort.geodesic(study["c"], turned).length < 0.5
    assert cohort.placed(thin) is None and cohort.placed(study["d"]) is None


def cohort_with(**columns):
    names = [f"t{number}" for number in range(len(next(iter(columns.values()))))]
    rows = list(zip(names, *columns.values(), strict=True))
    table = SubjectTable("t", ("id", *columns), rows, key="id", group="group" if "group" in columns else None)
    return Cohort.of(Study(table=table).added(*map(fork, names)))


@pytest.mark.parametrize("cells", [["1.5", "1.6", "about 1.7", "1.5"], ["31", "45", ">89", "52", "60", "44", "38"]])
def test_a_stray_word_does_not_turn_measurements_into_classes(cells):
    with pytest.raises(TreeviewerError, match=f"the height of t2 as '{cells[2]}'"):
        cohort_with(height=cells).having("height")


def test_codes_beside_a_word_are_classes_and_a_dash_among_numbers_is_a_gap():
    cohort = cohort_with(stage=["1", "2", "2", "control"], age=["50", "-", "61", "47"], smoker=["+", "-", "-", "+"])
    assert cohort.having("stage", "age", "smoker").names == ["t0", "t2", "t3"]


def test_coded_groups_are_told_from_their_counts_which_add_up():
    cohort = cohort_with(group=["1", "1.0", "2", "?", "."])
    assert cohort.account() == "n = 5 (group 1: 2, group 2: 1, no group 2)."
    assert cohort_with(group=["saïn", "sai\u0308n"]).account() == "n = 2 (saïn 2)."


def test_a_part_of_a_kinds_name_chooses_it_and_plain_trees_make_a_cohort():
    trees = [fork("flat", dimension=2), fork("pixels", unit="px"), fork("a"), fork("b")]
    assert Cohort.of(trees, "3d").names == ["a", "b"] and Cohort.of(trees, "px").names == ["pixels"]


def test_too_large_a_cohort_is_refused_before_any_work(study, monkeypatch):
    monkeypatch.setattr("treeviewer.study.cohort.MOST_TREES", 3)
    with pytest.raises(TreeviewerError, match="up to 3 trees, not 4"):
        treeviewer.map_of(Cohort.of(study))


@pytest.mark.parametrize("name", ["centre_of", "map_of", "clusters_of", "outliers_of", "modes_of"])
def test_a_study_stands_for_its_cohort(study, name):
    call = getattr(treeviewer, name)
    assert call(study).rows() == call(Cohort.of(study)).rows()
