import csv
import json

import pytest

import treeviewer
from tests.small_cohorts import well_and_ill


@pytest.fixture
def cohort(tmp_path):
    trees, groups = well_and_ill(left_calibre=0.75)
    (folder := tmp_path / "trees").mkdir()
    rows = ["id,group,age,scanner,ward"]
    for number, (tree, group) in enumerate(zip(trees, groups, strict=True)):
        treeviewer.write(tree, folder / f"{tree.name}.vtp")
        rows.append(f"{tree.name},{group},{30 + number * 7 % 16 if number else ''},{'xy'[number % 2]},{group[:2]}")
    (folder / "subjects.csv").write_text("\n".join(rows))
    return folder


def test_a_folder_gives_a_result_and_its_files(command, cohort, tmp_path):
    files = {"-o": "tests.csv", "--branches": "branches.csv", "--painted": "mean.vtp", "--figure": "plots.svg"}
    options = [own for option, name in files.items() for own in (option, tmp_path / name)]
    status, out, _ = command("compare", cohort, "--adjust", "Age", "--adjust", "scanner", *options)
    assert status == 0 and out.startswith("Adjusted for age and scanner, the groups control and case differ in")
    assert "overall shape (p = 0.000" in out and "and calibre (p = 0.000" in out
    assert "Left out p00: no value for age." in out
    tests, branches = (
        list(csv.DictReader((tmp_path / name).read_text("utf-8-sig").splitlines()))
        for name in ("tests.csv", "branches.csv")
    )
    assert {row["test"] for row in tests} >= {"location", "spread", "classification", "calibre", "size"}
    assert sum(row["differs"] == "narrower" for row in branches) == 7
    assert (treeviewer.read(tmp_path / "mean.vtp").attributes["differs"] == "narrower").sum() == 7
    assert "Calibre by branch" in (tmp_path / "plots.svg").read_text("utf-8")


def test_a_column_of_numbers_is_tested_as_a_number(command, cohort):
    record = json.loads(command("compare", cohort, "--by", "age", "--json", "--permutations", 99)[1])
    assert (record["n"], record["groups"], record["changes_are"]) == (15, {}, "for each 10 more of age")


@pytest.mark.parametrize(
    ("options", "sentence"),
    [
        (("--adjust", "ward"), "completely confounded"),
        (("--by", "weight"), "no column 'weight'"),
        (("--painted", "mean.swc"), ".vtp"),
        (("--by", "age", "--morph", "age.gif"), "no groups to morph"),
    ],
)
def test_a_refusal_is_a_sentence(command, cohort, options, sentence):
    status, out, err = command("compare", cohort, *options)
    assert (status, out) == (1, "") and sentence in err.splitlines()[-1]
