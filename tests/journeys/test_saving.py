import csv
import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QFileDialog, QPushButton

import treeviewer
from treeviewer.model.edits.frames import mirror
from treeviewer.model.progress import Cancelled
from treeviewer.render.stage import Role
from treeviewer.study.exporting import write_all


def test_a_frame_joins_the_list_and_lies_on_the_way(start, folder):
    user = start(folder / "one.swc", folder / "two.swc")
    user.tick("align")
    user.press("Home")
    user.press("Shift+Right")
    user.press("K")
    assert user.listed[-1] == "one to two at 0.25"
    user.pick(Role.B, 2)
    assert user.stage.path.length == pytest.approx(1)


def test_a_listed_tree_is_saved_in_its_own_frame_and_an_aligned_one_says_so(start, folder, tmp_path):
    user = start(folder / "one.swc", folder / "three.swc")
    user.pick(Role.B, 1)
    user.press("Ctrl+Shift+E")
    user.answer_dialog(tmp_path / "own.vtp")
    own = treeviewer.read(tmp_path / "own.vtp")
    assert np.array_equal(own.points, treeviewer.read(folder / "three.swc").points)
    assert own.frame.aligned_to is None

    user.press("End")
    user.window.chrome.actions["save_frame"].trigger()
    user.answer_dialog(tmp_path / "end.swc")
    assert treeviewer.read(tmp_path / "end.swc").frame.aligned_to == "one"
    assert "aligned to one" in user.window.statusBar().currentMessage()


def test_an_open_file_is_never_written_over(start, folder):
    before = (folder / "one.swc").read_bytes()
    user = start(folder)
    user.press("Ctrl+Shift+E")
    [dialog] = user.window.findChildren(QFileDialog)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    user.answer_dialog(folder / "one.swc")
    assert "also an input" in user.window.banner.message.text()
    assert (folder / "one.swc").read_bytes() == before


@pytest.mark.parametrize("answer", ["Do not quit", "Abandon it and quit"])
def test_quitting_during_a_save_asks_first(start, folder, tmp_path, answer):
    user = start(folder)
    (output := tmp_path / "output").mkdir()
    user.key("Ctrl+M")
    user.fill(width=64, height=64, seconds=1 if answer == "Do not quit" else 600)
    user.answer_dialog(output / "morph.mp4", wait=False)
    user.press("Ctrl+Q")
    user.click(next(button for button in user.window.findChildren(QPushButton) if button.text() == answer))
    user.wait()
    kept = answer == "Do not quit"
    user.until(lambda: user.window.isVisible() == kept)
    assert [path.name for path in output.iterdir()] == ["morph.mp4"] * kept


@pytest.mark.parametrize("fails", [False, True])
def test_quitting_goes_on_once_the_save_has_ended_well(start, folder, tmp_path, fails):
    def write(path):
        asked.wait()
        if fails:
            raise treeviewer.TreeviewerError("The disk is full.")
        path.write_text("whole")

    user, asked = start(folder), threading.Event()
    user.window.exports.save_with("Save", "table", {".csv": "Table"}, write)
    user.answer_dialog(tmp_path / "table.csv", wait=False)
    user.press("Ctrl+Q")
    waited = user.window.isVisible() and user.dialog
    asked.set()
    user.until(lambda: not user.window.jobs.running)
    assert waited and not user.dialog
    assert user.window.isVisible() == fails == ("disk is full" in user.told) != (tmp_path / "table.csv").exists()


def test_all_trees_are_saved_in_a_new_folder_without_the_excluded(start, folder, tmp_path):
    user = start(folder)
    user.window.editor.set_excluded(["two"], "blurred")
    for ending in (".vtp", ".swc", ".csv", ".stl"):
        user.choose("save_all_trees")
        user.answer_dialog(tmp_path / f"as {ending[1:]}{ending}")
        assert sorted(file.name for file in (tmp_path / f"as {ending[1:]}").iterdir()) == [
            f"one{ending}",
            f"three{ending}",
        ]
    assert np.allclose(treeviewer.read(tmp_path / "as csv/one.csv").points, user.study["one"].tree.points)
    user.choose("save_all_trees")
    user.answer_dialog(tmp_path / "trees.swc")
    assert "has files already" in user.told


def test_a_further_page_of_the_contact_sheet_is_not_replaced_unasked(start, folder, tmp_path, monkeypatch):
    monkeypatch.setattr("treeviewer.render.contact_sheet.TREES_A_PAGE", 2)
    (page := tmp_path / "sheet-2.png").write_text("mine")
    user = start(folder)
    user.choose("Quality")
    user.window.centre.quality.save_sheet_requested.emit()
    user.answer_dialog(tmp_path / "sheet.png")
    assert user.dialog.text() == "sheet-2.png exists already. Replace it?"
    user.push("Cancel")
    assert page.read_text() == "mine" and not (tmp_path / "sheet.png").exists()


def test_saving_all_trees_leaves_no_folder_when_it_is_cancelled(folder, tmp_path):
    def cancel(done, total):
        raise Cancelled

    with pytest.raises(Cancelled):
        write_all([treeviewer.read(file) for file in folder.iterdir()], tmp_path / "all", progress=cancel)
    assert not (tmp_path / "all").exists()


def test_distances_need_two_trees_in_the_cohort(start, folder):
    user = start(folder)
    user.window.editor.set_excluded(["one", "two"], "blurred")
    user.choose("save_distances")
    assert "the cohort has one" in user.told and not user.dialog


def test_distances_leave_out_derived_trees(start, folder, tmp_path):
    user = start(folder)
    user.press("Home")
    user.press("Right")
    user.press("K")
    user.window.chrome.actions["save_distances"].trigger()
    user.answer_dialog(tmp_path / "table.csv")
    header, *rows = csv.reader((tmp_path / "table.csv").read_text().splitlines())
    assert header == ["qed", "one", "three", "two"]
    expected = treeviewer.distances(treeviewer.prepare(user.study.trees))
    assert np.array([row[1:] for row in rows], float) == pytest.approx(expected)


def test_distances_are_of_one_kind_with_left_eyes_mirrored(start, folder, tmp_path):
    user = start(folder / "nothing.swc")
    right, other = treeviewer.read(folder / "one.swc"), treeviewer.read(folder / "three.swc")
    left = mirror(right)
    left = replace(left, frame=replace(right.frame, eye="left"))
    trees = {"r arteries": right, "r veins": other, "l arteries": left, "l veins": other}
    user.window.workspace.do("Add", user.study.added(*(replace(tree, name=name) for name, tree in trees.items())))
    user.choose("save_distances")
    user.push("Arteries (2)")
    user.answer_dialog(table := tmp_path / "arteries.csv")
    header, first, _ = csv.reader(table.read_text().splitlines())
    assert header == ["qed", "r arteries", "l arteries"]
    assert treeviewer.distance(*treeviewer.prepare([right, left])) > 1
    assert float(first[2]) == pytest.approx(0, abs=1e-6)
    assert "Mirrored 1 tree" in user.window.job_bar.currentMessage()


def test_the_cohort_is_not_exported_while_it_arrives(start, folder):
    user = start(folder / "one.swc")
    actions = [user.window.chrome.actions[name] for name in ("share", "save_all_trees", "save_distances")]
    user.window.opener.open([folder])
    assert not any(action.isEnabled() for action in actions)
    user.wait()
    assert all(action.isEnabled() for action in actions)
