"""What all analysis panels share, seen through one that does as the test says."""

import sys
import threading
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDockWidget, QWidget

import treeviewer
from tests.journeys.clinic import NAMES, write_clinic
from tests.journeys.user import LEFT
from treeviewer.render.exhibit import Exhibit
from treeviewer.ui.panels.analysis import AnalysisPanel, Report


class MeanPanel(AnalysisPanel):
    """It shows each tree of the cohort in turn, once its gate is open."""

    def build(self):
        self.options.add_number("most", "Most", 1, 99, 99)
        self.options.add_switch("loud", "Loud", display=True)
        self.runs, self.gate = [], threading.Event()
        self.gate.set()

    def analyse(self, cohort, options, job):
        self.runs.append(len(cohort))
        while not self.gate.wait(0.01):
            job.progress(0, 0)
        yield from cohort.prepared()[: options["most"]]

    def present(self, tree):
        self.view.show(Exhibit(tree, tree.name, colouring="radius"))
        return Report(tree.name + "!" * self.options["loud"], self.cohort.account(), table=lambda: [[tree.name]])


@pytest.fixture
def user(start, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "treeviewer.ui.panels.mean", SimpleNamespace(MeanPanel=MeanPanel))
    opened = start(write_clinic(tmp_path))
    opened.window.player.set_playing(False)
    return opened


def test_it_computes_only_while_shown_and_only_for_changes_that_matter(user, folder):
    panel = user.open_tab("Mean")
    panel.options.choose("loud", True)
    user.key("K")
    user.open_tab("Pair")
    user.key("Alt+4")
    assert panel.runs == [12] and panel.sentence.text() == "Secret11!"
    user.key("Ctrl+2")
    user.window.editor.set_excluded(NAMES[-1:], "blurred")
    user.wait()
    assert panel.runs == [12] and panel.result is None
    user.key("Alt+4")
    assert panel.runs == [12, 11] and "Secret11: blurred" in panel.account.text()

    user.drop(folder)
    assert panel.runs == [12, 11, 11]
    user.select(panel.kind_box, "2D (3)")
    assert panel.runs[-1] == 3 and user.stage.flat
    user.select(panel.metric_box, "QED with radius")
    assert len(panel.runs) == 5 and panel.cohort.settings.metric == "qed-radius"


def test_an_old_result_goes_at_once_and_a_cancelled_one_resumes(user):
    panel = user.open_tab("Mean")
    panel.gate.clear()
    panel.options.choose("most", 2)
    assert "Secret" not in panel.sentence.text() and not user.stage and not panel.parts.save_table.isEnabled()
    user.until(user.window.job_bar.cancel.isVisible)
    user.push("Cancel", user.window.job_bar)
    assert "Stopped" in panel.sentence.text() and user.stage.path
    panel.gate.set()
    user.push("Resume", panel)
    assert user.shown == ["Secret01"] and panel.parts.save_table.isEnabled() and not panel.resume.isVisible()


def test_exhibits_keep_the_camera_and_make_way_for_a_pair(user):
    state, cameras = user.window.state, []
    state.staged.connect(lambda: state.stage and state.stage.exhibit and cameras.append(state.camera))
    user.key("O")
    panel = user.open_tab("Mean")
    assert user.shown == ["Secret11"] and user.stage.colouring == "radius" and not user.window.views.a.isVisible()
    user.colour_by("Subtree")
    panel.options.choose("most", 3)
    user.wait()
    assert len(cameras) > 1 and len(set(cameras)) == 1 and user.stage.colouring == "subtree"
    user.click_name("Secret01")
    assert user.shown == NAMES[:2] and user.stage.colouring == "generation"
    user.push("Show it again", panel)
    assert user.shown == ["Secret02"]
    user.open_tab("Pair")
    assert user.shown == NAMES[:2]


def test_a_pair_lies_in_the_frame_of_the_open_analysis(user):
    panel = user.open_tab("Mean")
    user.key("K")
    matrix = treeviewer.Cohort.of(user.study).under("qed").distances()
    for a, b, cell in ((7, 3, (7, 3)), (5, 12, (5, 11))):  # the last in the list is the exhibit that was kept
        user.window.workspace.set_pair(user.listed[a], user.listed[b])
        user.wait()
        assert user.stage.path.length == pytest.approx(matrix[cell], rel=1e-9)
        assert user.stage.trees[0] is panel.cohort.prepared()[a]
    user.open_tab("Pair")
    assert [tree.frame.aligned_to for tree in user.stage.trees] == [None, "Secret05"]


def test_the_tab_and_its_options_are_kept_with_the_study(user, start, tmp_path):
    user.open_tab("Mean").options.choose("most", 4)
    user.key("Ctrl+S")
    user.answer_dialog(path := tmp_path / "clinic.treeviewer")
    assert start(path).shown == ["Secret03"]
    nonsense = {"tab": "Mean", "kind": [1], "options": {"Mean": {"most": "x", "loud": 3}, "Map": 7}}
    treeviewer.save_study(user.study.with_view({"analyses": nonsense}), path)
    assert start(path).window.centre.side.panels["Mean"].sentence.text() == "Secret11"


def test_tabs_wrap_in_a_narrow_panel(user):
    side = user.window.centre.side
    user.window.resizeDocks([user.window.findChild(QDockWidget, "Pair")], [1], Qt.Orientation.Horizontal)
    user.until(lambda: side.width() < 250)
    assert len({tab.y() for tab in side.tabs.values()}) > 1
    for tab in side.tabs.values():
        assert tab.width() >= tab.sizeHint().width() and tab.parent().rect().contains(tab.geometry())


def test_no_part_of_the_window_hides_a_method_that_qt_calls(start, folder):
    """PySide would crash, as when it asks a panel with an attribute `metric` for its resolution."""
    user = start(folder)
    for title in user.window.centre.side.tabs:
        user.open_tab(title)
    assert not [
        (type(widget).__name__, name)
        for widget in (user.window, *user.window.findChildren(QWidget))
        for name, value in vars(widget).items()
        if hasattr(QWidget, name) and isinstance(value, QWidget)
    ]


def test_several_trees_are_selected_and_excluded_together(user):
    workspace = user.window.workspace

    def selected():
        return [user.study[key].name for key in workspace.selection]

    user.select_names("Secret05", "Secret02", "Secret08")
    assert selected() == ["Secret02", "Secret05", "Secret08"] and user.shown == ["Secret00", "Secret05"]
    QTest.mouseClick(user.window.tree_list.rows.viewport(), LEFT, Qt.ShiftModifier, user.row(7).center())
    assert selected() == NAMES[5:8]
    user.choose("exclude")
    user.settle()
    user.type("moved")
    user.key("Return")
    assert [entry.name for entry in user.study.entries if entry.exclusion] == NAMES[5:8]
    user.click_name("Secret01")
    assert not selected()
