import csv
import json
from dataclasses import replace

import numpy as np
import pytest

from tests.varied import grown, write_cohort
from treeviewer import Tree, TreeviewerError, images_of, open_study
from treeviewer.cli.commands import run
from treeviewer.formats.tables.results import is_our_result
from treeviewer.render.plots.persistence_images import image_plots


@pytest.fixture
def study(tmp_path):
    return open_study(write_cohort(tmp_path / "trees"))


def aged(*ages):
    return [grown(age, "F", name=f"t{place}") for place, age in enumerate(ages)]


def test_groups_differ_where_their_branch_does(study):
    found = images_of(study, "path", "sex", adjust="age", permutations=499)
    assert found.sentence.startswith("The bars of path distance differ between F and M, adjusted for age")
    assert "Left out p13" in found.account and found.marked.any()
    plain = images_of(study, "path", "sex", permutations=99)
    assert plain.differences["M − F"] == pytest.approx(plain.group_means["M"] - plain.group_means["F"], abs=1e-7)
    # The branch that goes with sex ends the longest bar, over 40 mm; the one that goes with age lasts under 26 mm.
    assert found.grid.centres[1][found.marked.any(axis=1)].min() > 33


def test_a_number_is_regressed_in_its_own_unit(study):
    found = images_of(study, "path", "age", permutations=499)
    slopes = np.polyfit(found.cohort.columns["age"], found.images.reshape(13, -1), 1)[0]
    assert found.differences["change per unit of age"].ravel() == pytest.approx(slopes, abs=1e-7)
    assert "With greater age there is more" in found.sentence
    assert images_of(study, "path", "shoe", permutations=499).sentence.startswith("No clear change")


def test_each_person_counts_once():
    twice, once = images_of(aged(20, 20, 60), persons="aab"), images_of(aged(20, 60))
    assert twice.mean == pytest.approx(once.mean) and "n = 2 with 3 trees" in twice.account


def test_the_length_of_trachea_that_was_scanned_does_not_count():
    whole = grown(20, "F")
    short = replace(whole, points=np.vstack([(0, 0, -15), whole.points[1:]]), name="short")
    first, second = images_of([whole, short], "path").images
    assert first == pytest.approx(second)


def test_odd_cohorts():
    assert "brightest around" in images_of(aged(20)).sentence
    same = images_of(aged(*[20] * 6), by=list("aaabbb"))
    assert "same in everyone" in same.sentence and not same.differences["b − a"].any()
    assert len(image_plots(same)) == 4 and json.dumps(same.record(), allow_nan=False)
    mixed = [*aged(20, 30), replace(grown(40, "F"), radii=None)]
    assert (
        "Left out tree"
        in images_of(
            [replace(own, radii=None if own.radii is None else np.repeat([3, 2, 2, 1, 1], 2)) for own in mixed],
            "radius",
        ).account
    )
    with pytest.raises(TreeviewerError, match="no numeric attribute"):
        images_of(aged(20, 30), "flow")
    with pytest.raises(TreeviewerError, match="Nothing in these diagrams lasts"):
        images_of(aged(20, 30), "radius")


def test_loops_share_a_spacing_and_make_images():
    hooks = [Tree.from_vectors([-1, 0, 1, 2], size * np.array([(9, 0), (0, 9), (-9, 0), (0, -7)])) for size in (1, 1.2)]
    found = images_of(hooks, "loops")
    first, second = found.source.bars
    assert first.spacing == second.spacing and second.births[0] == pytest.approx(2.4, abs=second.bound)
    assert found.mean.sum() == pytest.approx((first.persistences.sum() + second.persistences.sum()) / 2, rel=0.02)
    assert "Approximate" in found.account and "Ripser" in found.method


def test_the_command_writes_what_python_gives(study, tmp_path, capsys):
    table, vectors, figure = (tmp_path / name for name in ("pixels.csv", "vectors.csv", "images.svg"))
    files = ["-o", str(table), "--vectors", str(vectors), "--figure", str(figure)]
    assert run(["persistence-images", str(tmp_path / "trees"), "--by", "age", "--pixels", "12", "--json", *files]) == 0
    expected = images_of(study, by="age", pixels=12)
    assert json.loads(capsys.readouterr().out)["p"] == expected.p
    rows = list(csv.DictReader(table.read_text("utf-8-sig").splitlines()))
    assert [float(row["mean (mm)"]) for row in rows] == pytest.approx(expected.mean.ravel())
    assert np.loadtxt(vectors, delimiter=",", skiprows=1, usecols=range(1, 145)) == pytest.approx(
        expected.images.reshape(13, -1)
    )
    assert is_our_result(table) and is_our_result(vectors) and "Change per unit of age" in figure.read_text()
