import csv
import time
from dataclasses import replace

import nibabel
import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.formats.images.test_dicom import series
from treeviewer.ui import opening
from treeviewer.ui.widgets import TickList
from treeviewer.ui.workspace import Mode


@pytest.fixture
def mask(tmp_path):
    """A T of square tubes labelled 1, and apart from it a rod labelled 2."""
    labels = np.zeros((50, 30, 50), np.uint8)
    labels[23:28, 5:10, 8:45] = labels[5:45, 5:10, 5:10] = 1
    labels[23:28, 20:25, 5:45] = 2
    nibabel.save(nibabel.Nifti1Image(labels, np.diag([0.5, 0.5, 0.8, 1])), tmp_path / "scan.nii.gz")
    return tmp_path / "scan.nii.gz"


def trace_second(user, on_offer):
    user.settle()
    ticks = user.dialog.findChild(TickList)
    assert [ticks.item(row).text() for row in range(ticks.count())] == on_offer
    ticks.item(1).setCheckState(Qt.CheckState.Checked)
    user.push("Trace")


def test_a_mask_that_gives_no_tree_lists_its_segments(start, mask):
    header = ["NRRD0004", "type: uint8", "dimension: 3", "sizes: 50 30 50", "spacings: 1 1 1", "encoding: raw"]
    for index, name in enumerate(("Rib", "Stent")):
        header += [f"Segment{index}_Name:={name}", f"Segment{index}_LabelValue:={index + 1}"]
    voxels = np.asarray(nibabel.load(mask).dataobj).tobytes()
    (named := mask.with_name("named.seg.nrrd")).write_bytes("\n".join([*header, "", ""]).encode() + voxels)
    user = start(named)
    user.push("Choose a segment…")
    trace_second(user, ["1  Rib", "2  Stent"])
    assert "Traced segment 2 (lesion)." in user.tree.repairs


def smaller_retinas(data, folder, count):
    """At a third of their width. The tests of tracing read them whole."""
    for path in sorted((data / "vessel/retina").glob("*_h_AVmanual.png"))[:count]:
        with Image.open(path) as picture:
            Image.fromarray(np.asarray(picture)[::3, ::3]).save(folder / path.name)
        yield folder / path.name


def test_a_picture_lists_its_colours(start, data, tmp_path):
    user = start(*smaller_retinas(data, tmp_path, 1))
    user.choose("read_again")
    ticks = user.dialog.findChild(TickList)
    [veins] = ticks.findItems("veins, blue", Qt.MatchFlag.MatchContains)
    veins.setCheckState(Qt.CheckState.Checked)
    user.push("Trace")
    assert user.listed == ["01_h_AVmanual veins"]


def test_a_mask_opens_in_check_and_is_read_again_with_another_segment(start, mask):
    user = start()
    user.drop(mask)
    assert user.window.workspace.mode is Mode.CHECK and user.stage.scenery and len(user.tree) == 3
    assert "0.5 × 0.5 × 0.8 mm" in user.window.centre.tree_panel.facts.text()
    with_source = user.see(user.window.views.main)
    user.push("Show the source")
    assert (user.see(user.window.views.main) != with_source).any()
    wall = user.stage.scenery
    user.click_branch(1)
    user.key("Del")
    assert len(user.stage.trees[0]) == 1 and user.stage.scenery is wall
    user.key("Ctrl+Z")
    user.choose("swap_space")
    assert np.allclose(user.tree.root, user.window.selected.as_read.root * (-1, -1, 1))
    user.key("Ctrl+Z")
    user.choose("read_again")
    trace_second(user, ["1", "2"])
    assert len(user.stage.trees[0]) == 1 and len(user.listed) == 1
    user.key("Ctrl+Z")
    assert len(user.stage.trees[0]) == 3


def test_the_wait_for_the_compiler_is_explained_and_can_be_cancelled(start, mask, monkeypatch):
    def compiling(progress, package):
        while True:
            progress(0, 0)
            time.sleep(0.01)

    monkeypatch.setattr("treeviewer.tracing.masks.trace.compile_kernels", compiling)
    monkeypatch.setattr(opening, "kernels_compiled", lambda package: False)
    user = start(mask.with_name("nothing.swc"))
    user.window.opener.open([mask])
    user.until(lambda: "compiled" in user.window.job_bar.title.text())
    user.click(user.window.job_bar.cancel)
    assert not user.window.jobs.running and not user.listed


def test_a_folder_of_dicom_slices_is_one_mask(start, mask, tmp_path):
    series(tmp_path / "slices", np.asarray(nibabel.load(mask).dataobj).T == 1)
    user = start()
    user.key("Ctrl+Shift+O")
    user.answer_dialog(tmp_path / "slices")
    assert user.listed == user.shown == ["slices"] and user.stage.scenery and len(user.tree) == 3


def test_a_folder_of_curves_is_one_tree(start, data):
    user = start()
    user.drop(data / "airway/slicer/curves")
    assert user.study.trees[0].is_tip.sum() == 24


def test_all_left_eyes_are_mirrored_in_one_step(start, data, tmp_path):
    user = start(*smaller_retinas(data, tmp_path, 4))
    lean = {entry.key: entry.tree.points[:, 0].mean() - entry.tree.root[0] for entry in user.study.cohort}
    assert min(lean.values()) < 0 < max(lean.values())
    assert f"Left eyes give {sum(own > 0 for own in lean.values())} of the 8 trees" in user.told
    user.push("Mirror all left eyes", user.window.banner)
    assert all(tree.points[:, 0].mean() < tree.root[0] for tree in user.study.trees) and not user.told
    user.choose("mirror_left_eyes")
    assert "No tree" in user.told


def test_unclear_columns_are_asked_about_once_for_a_folder(start, tmp_path):
    (folder := tmp_path / "tables").mkdir()
    for name in "abc":
        (folder / f"{name}.csv").write_text("id,parent,p,q,w\n1,-1,0,0.5,1\n2,1,0,10,1.5\n3,2,-5.5,15,2\n4,2,6,15,0\n")
    user = start(folder)
    assert "all 3 files" in user.dialog.sentence.text()
    user.select(user.dialog.choices["x"], "q")
    assert not user.dialog.confirm.isEnabled()
    user.select(user.dialog.choices["y"], "p")
    user.push("Open")
    assert not user.dialog and user.listed == ["a", "b", "c"]
    assert user.study["c"].tree.root.tolist() == [0.5, 0, 1]


def test_a_table_beside_the_folder_is_announced_and_its_columns_changed(start, folder):
    (folder.parent / "people.csv").write_text("id,group,site\none,ill,north\ntwo,well,south\nfour,ill,north\n")
    user = start(folder)
    assert user.told.startswith("Found the subject table people.csv. It describes 2 of 3 trees, grouped by group.")
    user.push("Subject table…", user.window.banner)
    assert (user.dialog.rows.item(0).text(), user.dialog.trees.item(0).text()) == ("four", "three")
    user.select(user.dialog.choices["group"], "site")
    user.push("Close")
    user.drop(folder)
    user.window.tree_list.search.setText("south")
    assert user.listed == ["two"]
    user.window.tree_list.search.clear()
    user.click_name("two")
    user.key("Ctrl+2")
    assert "well" in user.window.centre.tree_panel.subject.text()


def test_a_table_is_attached_by_dialog_or_by_drop(start, folder, tmp_path):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (elsewhere / "all.csv").write_text("id;group\none;a\ntwo;b\nthree;a\n")
    (elsewhere / "few.csv").write_text("id,group\none,c\ntwo,d\n")
    user = start(folder)
    user.push("Subject table…")
    user.answer_dialog(elsewhere / "all.csv")
    assert "3 of 3" in user.told
    user.drop(elsewhere / "few.csv")
    assert "2 of 3" in user.told and user.study.subject("one").group == "c"
    user.key("Ctrl+Z")
    assert user.study.subject("one").group == "a"


def test_quality_excludes_with_a_reason_and_saves_its_table_and_sheet(start, folder, tmp_path):
    user = start(folder)
    user.key("Ctrl+3")
    user.click_name("three")
    user.push("Exclude…")
    user.type("too few")
    user.push("Exclude")
    assert user.study["three"].exclusion == "too few" and "1 is excluded" in user.window.centre.quality.sentence.text()
    user.push("Save table…")
    user.answer_dialog(tmp_path / "quality.csv")
    rows = csv.DictReader((tmp_path / "quality.csv").read_text("utf-8-sig").splitlines())
    assert {row["tree"]: row["excluded"] for row in rows} == {"one": "", "three": "too few", "two": ""}
    user.push("Save sheet…")
    user.answer_dialog(tmp_path / "sheet.pdf")
    assert (tmp_path / "sheet.pdf").read_bytes().startswith(b"%PDF")
    sheet = user.window.centre.quality.sheet
    QTest.mouseClick(
        sheet.viewport(), Qt.MouseButton.LeftButton, pos=sheet.visualRect(sheet.model().index(2, 0)).center()
    )
    user.push("Check it")
    assert user.shown == ["two"] and user.window.centre.tree_panel.isVisible()


def test_the_toolbar_doubts_an_assumed_frame(start, mask):
    user = start(mask)
    views = [user.window.chrome.actions[name] for name in ("anterior", "left", "superior")]
    assert [view.iconText() for view in views] == ["A", "L", "S"]
    user.window.editor.apply("Doubt", lambda tree: replace(tree, frame=replace(tree.frame, patient_assumed=True)))
    user.wait()
    for mode in ("Ctrl+2", "Ctrl+3"):
        user.key(mode)
        assert [view.iconText() for view in views] == ["A?", "L?", "S"] and "assumed" in views[0].text()
