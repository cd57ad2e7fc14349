import errno
import json
import os
import shutil
from dataclasses import replace

import numpy as np
import pytest

import treeviewer
from treeviewer import Frame, open_study


@pytest.fixture
def study(command, folder, tmp_path, monkeypatch):
    """In the working folder, with its table above the trees."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "subjects.csv").write_text("id,group,age\none,ill,61\ntwo,well,47\nthree,ill,55\nfour,ill,70\n")
    assert command("study", "make", folder, "-o", "s.treeviewer", "--exclude", "three", "too few branches")[0] == 0
    return "s.treeviewer"


def test_a_study_stands_for_its_cohort(command, study, folder):
    shutil.rmtree(folder)
    status, out, err = command("info", study, "--json")
    assert [(tree["name"], tree["group"], tree["covariates"]["age"]) for tree in json.loads(out)] == [
        ("one", "ill", 61),
        ("two", "well", 47),
    ]
    assert status == 0 and "three: too few branches" in err and "matches no tree: four" in err
    assert "Excluded from the cohort: too few" in command("info", study, "--all")[1]
    _, out, err = command("distances", study, "--raw")
    assert out.splitlines()[:2] == ["qed,one,two", "one,0.0,4.0"] and "three" in err


def test_a_study_brings_its_pair_and_settings(command, study):
    treeviewer.save_study(open_study(study).with_settings(treeviewer.Settings(False, False, False)), study)
    command("study", "update", study, "--pair", "one", "two")
    assert command("morph", study, "-o", "m.gif", "--frames", 2, "--size", "64x64")[1].startswith("QED = 4 mm")


def test_updating_keeps_edits_and_making_replaces_no_study(command, study, folder):
    assert "Deleted 3 branches" in command("edit", study, "--tree", "one", "--delete", 4, "--rename", "uno")[2]
    shutil.copy(folder / "two.swc", folder / "four.swc")
    assert "exists already" in command("study", "make", folder, "-o", study)[2]
    assert command("study", "update", study, folder, "--include", "three", "--remove", "two")[0] == 0
    assert [(tree.name, len(tree)) for tree in open_study(study).trees] == [("uno", 3), ("three", 3), ("four", 7)]
    command("edit", study, "--tree", "uno", "--revert")
    assert len(open_study(study)["one"].tree) == 7


def test_a_damaged_study_is_not_replaced_by_an_update(command, study, folder, tmp_path):
    (tmp_path / study).write_bytes(damaged := (tmp_path / study).read_bytes()[:-30])
    assert command("study", "update", study, folder)[0] == 1 and (tmp_path / study).read_bytes() == damaged


@pytest.mark.parametrize("name", ["distances", "check", "convert"])
def test_the_subject_table_is_never_written_over(command, study, folder, name):
    arguments = [folder, "--tree", "one"] if name == "convert" else [folder, "-o"]
    assert "also an input" in command(name, *arguments, "subjects.csv", "--overwrite")[2]


def test_sharing_saves_a_key_only_on_request(command, study, tmp_path):
    before = set(tmp_path.iterdir())
    assert "kept: group." in command("study", "share", study, "-o", "a.treeviewer")[2]
    assert set(tmp_path.iterdir()) - before == {tmp_path / "a.treeviewer"}
    command("study", "share", study, "-o", "b.treeviewer", "--keep", "age", "--key", "key.csv")
    key = {
        name: pseudonym for pseudonym, name in (line.split(",") for line in (tmp_path / "key.csv").read_text().split())
    }
    subject = open_study("b.treeviewer").subject(key["two"])
    assert (subject.covariates["age"], subject.group) == (47, None)


def test_a_folder_converts_with_its_stray_pieces_apart(command, folder, tmp_path):
    (folder / "two.swc").write_text("1 0 0 0 0 1 -1\n2 0 0 90 0 1 1\n3 0 9 0 0 1 -1\n4 0 9 1 0 1 3\n")
    out = tmp_path / "out"
    assert command("convert", folder, out)[0] == 0
    saved = sorted(file.relative_to(out).as_posix() for file in out.rglob("*.vtp"))
    assert saved == ["one.vtp", "stray pieces/two (2).vtp", "three.vtp", "two.vtp"]
    assert "Left out 1 separate piece" in command("convert", folder / "two.swc", tmp_path / "two.vtp")[2]


def test_edits_reach_the_saved_trees(command, folder, tmp_path):
    command("edit", folder / "three.swc", "--root-near", "-9,-11", "--mirror", "-o", tmp_path / "a.vtp")
    tree = treeviewer.read(tmp_path / "a.vtp")
    assert (tree.root.tolist(), tree.frame.mirrored) == ([9, -11], True)
    command("edit", folder / "one.swc", "--cut", 1, "-o", tmp_path / "parts", "--to", "swc")
    assert sorted(file.name for file in (tmp_path / "parts").iterdir()) == ["one (cut off).swc", "one.swc"]


def test_only_what_needs_it_is_calibrated(command, folder, tmp_path):
    tree = treeviewer.read(folder / "three.swc")
    for name, frame in {"one": Frame("px", unit_assumed=False), "two": Frame(unit_assumed=False)}.items():
        treeviewer.write(replace(tree, frame=frame), folder / f"{name}.swc")
    _, out, err = command("info", folder, "--json", "--pixel-size", 0.5, "--unit", "cm")
    factors = [record["length"] / tree.lengths.sum() for record in json.loads(out)]
    assert np.allclose(factors, [0.5, 10, 1]) and err.endswith("two.\n")
    command("edit", folder, "--tree", "one", "--pixel-size", 0.5, "-o", tmp_path / "s.treeviewer")
    assert [entry.edited for entry in open_study(tmp_path / "s.treeviewer").entries] == [True, False, False]


def test_what_was_assumed_is_said(command, tmp_path):
    frame = Frame(patient=True, patient_assumed=True)
    treeviewer.write(treeviewer.Tree.from_vectors([-1], [(1, 2, 3)], frame=frame), tmp_path / "a.swc")
    assert "(unit assumed), LPS (frame assumed)" in command("info", tmp_path)[1]


def test_formats(command):
    lines = {line.split("  ")[0]: line for line in command("formats")[1].splitlines()}
    assert "saves" in lines["SWC"] and "saves" not in lines["NIfTI"] and ".nii.gz" in lines["NIfTI"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("distances trees/one.swc trees/two.swc -o subjects.csv", "these trees' subjects"),
        ("convert trees/one.swc subjects.csv", "these trees' subjects"),
        ("check s.treeviewer -o subjects.csv", "these trees' subjects"),
        ("distances shared.treeviewer -o key.csv", "these trees' subjects"),
        ("distances s.treeviewer -o table.csv", "holds a tree"),
        ("check s.treeviewer -o table.csv", "holds a tree"),
        ("convert s.treeviewer trees --to swc", "made from"),
        ("edit s.treeviewer --tree one --mirror -o trees/two.swc", "made from"),
        ("convert s.treeviewer moved/one.swc --tree one", "made from"),
    ],
)
def test_a_source_is_spared_although_this_run_did_not_read_it(command, study, folder, tmp_path, arguments, cause):
    command("study", "share", study, "-o", "shared.treeviewer", "--key", "key.csv")
    command("convert", folder / "one.swc", "table.csv")
    (tmp_path / "moved").mkdir()
    (tmp_path / "moved/one.swc").write_text("1 0 0 0 0 1 -1\n2 0 0 9 0 1 1\n")
    before = {file: file.read_bytes() for file in tmp_path.rglob("*.*")}
    status, _, err = command(*arguments.split(), "--overwrite")
    assert status == 1 and cause in err and before == {file: file.read_bytes() for file in tmp_path.rglob("*.*")}


def test_earlier_results_are_replaced_and_change_nothing(command, study, folder):
    def results():
        assert command("distances", folder, "--raw", "-o", folder / "d.csv", "--overwrite")[0] == 0
        assert command("check", folder, "-o", folder / "q.csv", "--overwrite")[0] == 0
        assert command("convert", folder, folder / "out", "--to", "csv", "--overwrite")[0] == 0
        assert command("convert", study, "export", "--to", "swc", "--overwrite")[0] == 0
        return [(folder / name).read_text() for name in ("d.csv", "q.csv")]

    assert results() == results()
    assert command("info", folder)[2].startswith(
        "Passed over trees/d.csv, trees/q.csv: in each case, it does not look like a tree."
    )


def test_an_update_leaves_the_pair_and_units_of_the_rest_and_says_what_it_replaces(command, study, folder):
    command("study", "update", study, "--pair", "two", "one")
    before = open_study(study)
    for name in ("four", "two"):
        shutil.copy(folder / "three.swc", folder / f"{name}.swc")
    err = command("study", "update", study, folder / "four.swc", folder / "two.swc", "--unit", "cm")[2]
    after = open_study(study)
    assert "replace them: two." in err and after.pair == before.pair and not after["one"].edited
    assert after["four"].tree.lengths.tolist() == pytest.approx(10 * before["three"].tree.lengths)


def test_an_update_does_not_undo_a_save_made_while_it_read(command, study, folder, monkeypatch):
    def slowly(*arguments, **options):
        treeviewer.save_study(open_study(study).removed("two"), study)
        os.utime(study, (0, 0))
        return [treeviewer.read(folder / "one.swc")]

    monkeypatch.setattr("treeviewer.study.loading.read_input", slowly)
    assert "meanwhile" in command("study", "update", study, folder / "one.swc")[2] and "two" not in open_study(study)


def test_a_share_that_fails_leaves_no_key(command, study, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("treeviewer.study.file.archive.write_arrays", full)
    before = set(tmp_path.iterdir())
    assert "No space" in command("study", "share", study, "-o", "a.treeviewer", "--key", "key.csv")[2]
    assert set(tmp_path.iterdir()) == before


def test_kinds_and_sides_of_retinas_are_mentioned_and_can_be_chosen(command, folder, tmp_path):
    tree, left = treeviewer.read(folder / "one.swc"), treeviewer.Frame(eye="left")
    eyes = [replace(tree, name="a"), replace(tree, name="b", points=tree.points * (-1, 1), frame=left)]
    trees = [replace(eye, name=f"{eye.name} {kind}") for eye in eyes for kind in ("arteries", "veins")]
    retinas = treeviewer.Study().added(*trees).excluded("a arteries", reason="blurred")
    treeviewer.save_study(retinas, path := tmp_path / "r.treeviewer")
    _, out, err = command("distances", path, "--raw", "--all")
    assert len(out.splitlines()) == 5 and "mixes arteries and veins" in err and "2 lie as left eyes" in err
    _, out, err = command("distances", path, "--raw", "--kind", "veins", "--mirror-left")
    assert (out.splitlines()[:2], err) == (["qed,a veins,b veins", "a veins,0.0,0.0"], "Distances are by QED.\n")
