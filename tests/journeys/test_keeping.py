import shutil
import subprocess
import sys

import numpy as np
import pytest

import treeviewer
from treeviewer.study import recovery
from treeviewer.ui.workspace import Mode

DOOMED = """
import sys, time
from functools import partial
from pathlib import Path
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
from treeviewer.study import recovery
from treeviewer.ui.main_window import MainWindow
recovery.Autosave = partial(recovery.Autosave, delay=0.1)
application = QApplication([])
window = MainWindow(QSettings(sys.argv[2], QSettings.Format.IniFormat), [Path(sys.argv[1])])
window.show()
while window.jobs.running:
    application.processEvents()
    time.sleep(0.01)
for name in ("Check", "mirror"):
    window.chrome.actions[name].trigger()
application.exec()
"""


def edited(start, folder):
    user = start(folder)
    user.key("Ctrl+2")
    user.choose("mirror")
    return user


def test_a_study_reopens_as_it_was_without_its_files(start, folder, tmp_path):
    user, path = edited(start, folder), tmp_path / "lungs.treeviewer"
    user.click_name("two")
    user.colour_by("Radius")
    user.scroll(user.window.views.main, user.where(user.window.views.main, 0), 4)
    user.rest()
    picture = user.see(user.window.views.main)
    assert user.window.windowTitle() == "New study (unsaved) – Treeviewer"
    user.key("Ctrl+S")
    user.answer_dialog(path)
    assert user.window.windowTitle() == "lungs – Treeviewer"
    user.key("Ctrl+Q")
    assert not user.window.isVisible()
    shutil.rmtree(folder)

    again = start(path)
    again.rest()
    assert again.window.workspace.mode is Mode.CHECK and again.study["one"].tree.frame.mirrored
    # A picture's first painting is reduced by other means than the later ones, and may round otherwise.
    assert np.abs(again.see(again.window.views.main) - picture).max() <= 1
    again.key("Ctrl+1")
    again.tick("align")
    for keys in ("Home", "Right", "M", "Ctrl+S", "Ctrl+W"):
        again.key(keys)
    assert not again.dialog and not again.listed
    again.key("Ctrl+O")
    again.answer_dialog(path)
    assert again.stage.path and again.window.state.t == 0.02 and not again.window.player.playing
    assert not again.window.views.a.isVisible() and not again.window.centre.pair_panel.options["align"].isChecked()


def test_saving_asks_before_it_replaces_what_another_program_saved(start, folder, tmp_path):
    treeviewer.save_study(study := treeviewer.open_study(folder), path := tmp_path / "lungs.treeviewer")
    user = edited(start, path)
    treeviewer.save_study(study.excluded("two", reason="moved"), path)
    user.key("Ctrl+S")
    assert treeviewer.open_study(path)["two"].exclusion == "moved"
    user.push("Replace it")
    assert treeviewer.open_study(path)["one"].tree.frame.mirrored
    user.key("Ctrl+S")
    assert not user.dialog


@pytest.mark.parametrize("view", [{"mode": [], "current": 3, "t": "x", "colouring": {}}, {"camera": {"rotation": 1}}])
def test_a_view_that_makes_no_sense_is_passed_over(start, folder, tmp_path, view):
    treeviewer.save_study(treeviewer.open_study(folder).with_view(view), tmp_path / "odd.treeviewer")
    assert start(tmp_path / "odd.treeviewer").stage.path


def test_the_demo_and_files_that_were_only_looked_at_close_unasked(start, folder):
    for user in (start(), start(folder)):
        user.settle()
        user.tick("align")
        user.key("Ctrl+Q")
        assert not user.window.isVisible()


@pytest.mark.parametrize("answer", ["Save", "Don't save", "Cancel"])
def test_quitting_with_unsaved_work_asks(start, folder, tmp_path, answer):
    user, path = edited(start, folder), tmp_path / "kept.treeviewer"
    user.key("Ctrl+Q")
    user.push(answer)
    if answer == "Save":
        user.answer_dialog(path)
        assert treeviewer.open_study(path)["one"].edited
    assert user.window.isVisible() == (answer == "Cancel")
    assert recovery.abandoned() == []


def test_work_is_not_given_up_unasked_nor_for_a_damaged_study(start, folder, tmp_path):
    treeviewer.save_study(treeviewer.open_study(folder / "two.swc"), other := tmp_path / "other.treeviewer")
    (damaged := tmp_path / "damaged.treeviewer").write_bytes(other.read_bytes()[:200])
    user = edited(start, folder)
    user.drop(damaged)
    assert "damaged" in user.told and not user.dialog
    for replace in (lambda: user.choose("demo"), lambda: user.key("Ctrl+W"), lambda: user.drop(other)):
        replace()
        user.push("Cancel")
        assert user.study["one"].edited
    user.drop(other, folder / "three.swc")
    user.push("Don't save")
    assert user.listed == ["two", "three"] and user.window.windowTitle() == "other (unsaved) – Treeviewer"


def test_a_save_that_fails_does_not_quit(start, folder, tmp_path):
    user, path = edited(start, folder), tmp_path / "gone" / "kept.treeviewer"
    path.parent.mkdir()
    user.key("Ctrl+S")
    user.answer_dialog(path)
    user.choose("mirror")
    shutil.rmtree(path.parent)
    user.key("Ctrl+Q")
    user.push("Save")
    assert "cannot be written" in user.told and "unsaved" in user.window.windowTitle()


def test_work_is_offered_after_a_kill(start, folder, tmp_path, qtbot):
    window = subprocess.Popen([sys.executable, "-c", DOOMED, folder, tmp_path / "doomed.ini"])
    try:
        qtbot.waitUntil(lambda: any((tmp_path / "recovery").glob("*/claimed/origin")), timeout=120_000)
    finally:
        window.kill()
        window.wait()
    start(folder).push("Ask me next time")
    user = start()
    user.push("Recover")
    assert user.window.workspace.mode is Mode.CHECK and user.stage.trees[0].frame.mirrored
    assert user.listed == ["one", "three", "two"] and "unsaved" in user.window.windowTitle()
    assert recovery.abandoned() == [] and len(list((tmp_path / "recovery").rglob("*.treeviewer"))) == 1
    user.key("Ctrl+S")
    user.answer_dialog(tmp_path / "found.treeviewer")
    user.until(lambda: not any((tmp_path / "recovery").iterdir()))
