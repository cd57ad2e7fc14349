import subprocess
import sys

import numpy as np
import pytest
from scipy.stats import ttest_ind

from treeviewer.engine.synthetic.cohort import demo_subjects


@pytest.fixture(scope="module")
def airways():
    return {subject: subject.grow() for subject in demo_subjects()[:24]}


def test_airways_in_two_groups_come_before_the_retinas():
    subjects = demo_subjects()
    assert [subject.group for subject in subjects] == 12 * ["control", "narrowed"] + 6 * ["retina"]
    assert [subjects[index].name for index in (0, 23, 24)] == ["Airway 01", "Airway 24", "Retina 01"]
    assert len({subject.seed for subject in subjects}) == 30


@pytest.mark.parametrize("seed", range(5))
def test_the_opening_pair_differs_in_its_upper_lobe(seed):
    first, second = demo_subjects(seed)[:2]
    assert first.variants.upper_lobe != second.variants.upper_lobe


def test_the_default_opening_pair_lies_either_side_of_the_trifurcation():
    assert "trifurcation" not in {subject.variants.upper_lobe for subject in demo_subjects()[:2]}


@pytest.mark.parametrize("index", [0, 24])
def test_the_seed_decides_the_tree(index):
    tree, again, other = (demo_subjects(seed)[index].grow() for seed in (0, 0, 1))
    assert tree.name == demo_subjects()[index].name
    for array in ("parents", "points", "radii"):
        assert np.array_equal(getattr(tree, array), getattr(again, array))
    assert not np.array_equal(tree.points, other.points)


def test_a_subject_knows_the_variants_of_its_tree(airways):
    for subject, tree in airways.items():
        labels = set(tree.attributes["label"])
        assert ("RB*" in labels) == ("sub-superior bronchus" in subject.variants.others)
        assert ("RB7" not in labels) == ("no RB7" in subject.variants.others)
        assert ("RB1+2" in labels) == (subject.variants.upper_lobe == "B1+2 with B3")


@pytest.mark.parametrize(
    "measure",
    [lambda tree: tree.lengths, lambda tree: tree.branch_means(tree.radii)],
    ids=["length", "radius"],
)
def test_the_groups_differ_in_the_left_lower_lobe_and_in_no_other(airways, measure):
    narrowed = np.array([subject.group == "narrowed" for subject in airways])
    lobes = ["RUL", "RML", "RLL", "LUL", "LLL"]
    means = np.array(
        [[measure(tree)[tree.attributes["lobe"] == lobe].mean() for lobe in lobes] for tree in airways.values()]
    )
    p_values = ttest_ind(means[narrowed], means[~narrowed]).pvalue
    assert [lobe for lobe, p in zip(lobes, p_values, strict=True) if p < 0.05 / len(lobes)] == ["LLL"]


def test_growing_loads_no_heavy_library():
    script = (
        "import sys; from treeviewer.engine.synthetic.cohort import demo_subjects; demo_subjects()[0].grow();"
        "print(sorted({'scipy', 'numba', 'vtkmodules'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
