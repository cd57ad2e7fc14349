import json

import pytest

import treeviewer

TABLES = [
    "distances -o",
    "embed -o",
    "embed --dimensions 1 -o",
    "embed --dimensions 4 -o",
    "embed --shepard",
    "cluster -o",
    "mean --branches",
    "variation -o",
    "variation --on age -o",
    "compare --permutations 99 -o",
    "compare --permutations 99 --branches",
]
TREES = [
    "mean -o result.vtp",
    *(f"mean --centre medoid -o result.{ending}" for ending in ("vtp", "swc", "csv", "vtk")),
    "variation --at 1 --save-tree result.vtp",
    "compare --permutations 99 --painted result.vtp",
]


@pytest.fixture
def forks(tmp_path):
    """Six subjects, each in a folder of their own, and their table above."""
    for number in range(6):
        (own := tmp_path / "forks" / f"s{number}").mkdir(parents=True)
        vectors = [(0, 0, -9), (-4 - number, 0, -5), (5, number % 2, -7)]
        treeviewer.write(treeviewer.Tree.from_vectors([-1, 0, 0], vectors, radii=[0.3] * 6), own / f"s{number}.swc")
    rows = (f"s{number},{'ab'[number % 2]},{30 + number}" for number in range(6))
    (tmp_path / "subjects.csv").write_text("\n".join(["id,group,age", *rows]))
    return tmp_path / "forks"


@pytest.mark.parametrize("line", [*(f"{line} result.csv" for line in TABLES), *TREES])
def test_a_result_beside_the_trees_is_no_subject_nor_their_table_nor_in_the_way(command, forks, line):
    *words, name = line.split()
    result = forks / name
    status, out, _ = command(*words, result, forks)
    first = result.read_bytes()
    result.write_bytes(first + b"\n")
    again = command(*words, result, forks, "--overwrite")
    assert status == 0 and again[:2] == (0, out) and result.read_bytes() == first
    assert ("Left out result: derived from other trees." in again[2]) == (line in TREES)
    (forks.parent / "subjects.csv").unlink()
    study = treeviewer.open_study(forks)
    assert study.table is None and len(study.cohort) == 6


def test_saved_means_are_a_cohort_among_themselves_and_get_a_row_when_named(command, forks, tmp_path):
    means = [tmp_path / f"{group}.vtp" for group in "ab"]
    for mean in means:
        command("mean", forks, "--group", mean.stem, "-o", mean)
    assert json.loads(command("embed", *means, "--json")[1])["n"] == 2
    assert command("distances", means[0], forks / "s0")[1].startswith("qed,a,s0\n")
    assert "also an input" in command("mean", *means, "-o", means[0])[2]


def test_a_result_replaces_neither_a_subject_that_was_not_read_nor_another_result(command, folder):
    one, *others = sorted(folder.iterdir())
    before = one.read_bytes()
    assert "may be one of them" in command("mean", "-o", one, *others, "--overwrite")[2] and one.read_bytes() == before
    assert "two results" in command("embed", folder, "-o", folder / "x.csv", "--shepard", folder / "x.csv")[2]


def test_a_folder_of_vtp_can_be_saved_again(command, folder, tmp_path):
    assert [command("convert", folder, tmp_path / "out", *flag)[0] for flag in ([], [], ["--overwrite"])] == [0, 1, 0]
