import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

import treeviewer
from treeviewer.render.theme import DARK
from treeviewer.ui.workspace import Mode


@pytest.fixture
def user(start, folder):
    """Checking `one`: a stem (0), a short link (1) to two tips (2, 3), and a limb (4) with two twigs (5, 6)."""
    user = start(folder)
    user.key("Ctrl+2")
    assert user.shown == ["one"] and user.stage.is_check
    return user


def undo_text(user):
    return user.window.chrome.actions["undo"].text()


def pixel_of(user, point):
    view = user.window.views.main
    return view.camera.project(np.append(point, 0) - user.stage.origins[0], (view.width(), view.height()))


def test_a_branch_is_deleted_by_key_and_the_camera_stays(user, folder):
    on_disk, root = (folder / "one.swc").read_bytes(), user.tree.root
    before = pixel_of(user, root), user.window.state.camera.half_extent
    user.click_branch(4)
    user.key("Del")
    assert user.listed == ["one", "three", "two"]
    assert user.tree.is_tip.sum() == 2 and user.stage.trees[0] is user.tree
    assert np.allclose(pixel_of(user, root), before[0]) and np.allclose(user.window.state.camera.half_extent, before[1])
    assert undo_text(user) == "Undo delete branch"
    assert user.window.tree_list.rows.marks(user.study["one"]) == ["edited"]
    assert user.window.centre.tree_panel.repairs.rows.item(len(user.tree.repairs) - 1).text().startswith("Deleted 3")
    user.key("Del")
    assert user.tree.is_tip.sum() == 2
    user.key("Ctrl+Z")
    assert len(user.stage.trees[0]) == 7
    user.key("Ctrl+Y")
    user.key("Ctrl+1")
    assert user.stage.path.a.is_tip.sum() == 2
    assert (folder / "one.swc").read_bytes() == on_disk


def test_the_root_is_set_by_menu_and_a_subtree_kept_by_button(user):
    tip, menu = user.tree.ends[2], user.window.centre.edit_bar.branch_menu
    user.click_branch(2, Qt.MouseButton.RightButton)
    assert menu.isVisible()
    user.click(menu, menu.actionGeometry(menu.actions()[0]).center())
    user.settle()
    assert np.array_equal(user.tree.root, tip)
    user.choose("revert")
    user.click_branch(4)
    user.push("Keep subtree")
    assert len(user.tree) == 3 and undo_text(user) == "Undo keep subtree"


def test_an_edit_that_would_leave_nothing_is_refused(user):
    user.click_branch(0)
    user.key("Del")
    assert "leave nothing" in user.told and undo_text(user) == "Undo"


def test_a_false_link_is_cut_and_the_piece_attached_elsewhere(user):
    user.click_branch(4)
    user.key("C")
    assert user.listed[-1] == "one (cut off)" and user.window.tree_list.cohort.text() == "3 in the cohort, 1 excluded"
    user.click_branch(0)
    user.key("J")
    strip = user.window.centre.edit_bar.attaching
    assert strip.piece.currentText() == "one (cut off)" and len(user.window.state.preview.lines) == 3
    user.push("Attach", strip)
    assert user.tree.repairs[-1].startswith("Attached one (cut off)") and user.tree.is_tip.sum() > 2
    user.click_branch(0)
    user.key("J")
    assert "no loose piece" in user.window.statusBar().currentMessage()


@pytest.mark.parametrize(
    ("criterion", "typed", "rule"),
    [("twigs shorter than", "4,5", {"shorter_than": 4.5}), ("beyond generation", "1", {"beyond_generation": 1})],
)
def test_pruning_is_previewed_before_it_is_done(user, criterion, typed, rule):
    tree, strip = user.tree, user.window.centre.edit_bar.pruning
    for confirm in ("Esc", "Return"):
        user.key("P")
        user.select(strip.criterion, criterion)
        user.type(typed)
        user.wait()
        expected = treeviewer.prune(tree, **rule)
        assert user.tree is tree and f"{4 - expected.is_tip.sum()} of 4 tips" in strip.outcome.text()
        assert user.count(user.window.views.main, DARK.highlight) > 50
        user.key(confirm)
        assert user.count(user.window.views.main, DARK.highlight) == 0 and not strip.isVisible()
    assert np.array_equal(user.tree.points, expected.points) and len(expected) < len(tree)


def test_a_limit_that_prunes_everything_cannot_be_confirmed(user):
    strip = user.window.centre.edit_bar.pruning
    user.key("P")
    user.select(strip.criterion, "branches of radius under")
    user.type("5")
    user.wait()
    assert "leave nothing" in strip.outcome.text() and not strip.confirm.isEnabled()


def test_a_tree_is_renamed_in_the_list(user):
    for name, listed in (("<b>first", "<b>first"), ("two", "<b>first")):
        user.key("F2")
        user.type(name)
        user.press("Return")
        QTest.qWait(20)
        user.wait()
        assert user.listed[0] == user.shown[0] == listed
    assert "named two already" in user.told
    user.key("Ctrl+Z")
    assert user.listed[0] == "one"


def test_trees_are_mirrored_calibrated_and_reverted(user):
    points, tip = user.tree.points, pixel_of(user, user.tree.ends[3])
    user.choose("calibrate")
    user.settle()
    user.type("2.5")
    user.push("Likewise every tree in mm (3)")
    user.push("Calibrate")
    assert all(entry.edited for entry in user.study.entries)
    assert np.allclose(pixel_of(user, user.tree.ends[3]), tip)
    user.choose("mirror")
    assert np.allclose(user.tree.points, points * (-2.5, 2.5))
    assert "mirrored" in user.window.centre.tree_panel.facts.text()
    assert not user.window.chrome.actions["swap_space"].isEnabled()
    user.choose("revert")
    assert user.tree.points is points


def test_a_removed_tree_comes_back(user):
    user.click_name("three")
    user.key("Del")
    assert user.listed == ["one", "two"] and user.shown == ["two"]
    user.key("Ctrl+Z")
    assert user.listed == ["one", "three", "two"]


def test_each_mode_returns_as_it_was_left(start, folder):
    user = start(folder)
    user.scroll(user.window.views.a, user.where(user.window.views.a, 0), 3)
    stage, camera = user.stage, user.window.state.camera
    QTest.mouseDClick(user.window.tree_list.rows.viewport(), Qt.MouseButton.LeftButton, pos=user.row(1).center())
    user.wait()
    assert user.window.workspace.mode is Mode.CHECK and user.shown == ["three"]
    for mode in ("Quality", "Compare"):
        user.push(mode)
    assert user.stage is stage and user.window.state.camera is camera
    assert user.window.centre.pair_panel.isVisible()


def test_renaming_may_be_asked_for_twice_while_another_window_has_the_keys(user, qtbot, qtlog):
    qtbot.addWidget(other := QWidget())
    with qtbot.waitActive(other):
        other.show()
    user.choose("rename")
    user.choose("rename")
    assert not any("editing failed" in record.message for record in qtlog.records)


def test_cancelling_does_not_leave_the_groups_behind_the_study(start, folder):
    (folder / "subjects.csv").write_text("subject,group\none,ill\ntwo,well\nthree,ill\n")
    user = start(folder)
    workspace = user.window.workspace
    workspace.do("Remove tree", user.study.removed("one"))
    while others := user.window.jobs.running.keys() - {"subjects"}:
        user.window.jobs.cancel(*others)
    assert not user.window.job_bar.cancel.isEnabled()
    user.window.job_bar.cancel.click()
    user.wait()
    assert len(workspace.subjects) == 2
