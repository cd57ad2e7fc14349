import re

import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from tests.journeys.forks import open_forks
from treeviewer.study.groups import findings


class Clicks(QObject):
    """Counts the presses of the mouse anywhere in the application."""

    def __init__(self):
        super().__init__()
        self.count = 0
        QApplication.instance().installEventFilter(self)

    def eventFilter(self, watched, event):
        self.count += (
            event.type() == QEvent.Type.MouseButtonPress and event.spontaneous() and isinstance(watched, QWidget)
        )
        return False


def pick(user, box, text):
    """With the mouse, from a list that is in sight."""
    assert box.visibleRegion().boundingRect() == box.rect()
    user.click(box)
    rows = box.view()
    user.until(rows.isVisible)
    rows.scrollTo(index := box.model().index(box.findText(text), 0))
    QTest.mouseMove(rows.viewport(), at := rows.visualRect(index).center())
    user.until(lambda: user.click(rows.viewport(), at) or not rows.isVisible())
    user.wait()
    assert box.currentText() == text


def persistence_map_by_age(user):
    clicks = Clicks()
    side = user.window.centre.side
    user.click(side.tabs["Map"])
    user.until(lambda: "Map" in side.panels and side.panels["Map"].cohort)
    panel = side.panels["Map"]
    pick(user, panel.metric_box, "Wasserstein")
    pick(user, panel.options.fields["colour"], "age")
    QApplication.instance().removeEventFilter(clicks)
    assert clicks.count == 5
    assert panel.plot.plot.legend.title == "age" and "Wasserstein" in panel.plot.plot.title
    for part in (panel.test.label, panel.plot):
        assert part.visibleRegion().boundingRect() == part.rect()
    return panel


def test_the_map_states_what_groups_gives_and_saves_it(start, tmp_path, monkeypatch):
    monkeypatch.setattr(findings, "mean_of", lambda *_: pytest.fail("a mean was sought"))
    user = open_forks(start, tmp_path)
    panel = persistence_map_by_age(user)
    share, p = re.fullmatch(r"age accounts for (.*), which .*p = (.*), for.*", panel.test.label.text()).groups()
    assert "PERMANOVA" in panel.method.text() and "follows the QED morph" in panel.hint.text()
    user.push("Find the means", panel)
    user.push("Save figure…", panel)
    user.answer_dialog(tmp_path / "map.svg")
    assert all(words in (tmp_path / "map.svg").read_text() for words in ("age accounts for", "QED means"))
    user.select(panel.options.fields["colour"], "(cluster)")
    assert not panel.test.label.isVisible() and "PERMANOVA" not in panel.method.text()

    groups = user.open_tab("Groups")
    user.select(groups.options.fields["by"], "age (as a number)")
    assert groups.result.comparison.summary()[1][:3] == ["location", share, p]
    assert "no results by branch" in groups.details.text() and not groups.save_branches.isVisible()
    user.select(groups.options.fields["by"], "group")
    user.push("Morph the means", groups)
    assert "QED" in user.stage.exhibit.title


def test_brava_by_age_is_five_clicks_from_its_folder(start, data):
    user = start(data / "vessel/brava/swc")
    user.window.player.set_playing(False)
    panel = persistence_map_by_age(user)
    assert "n = 59" in panel.account.text() and re.search(r"age accounts for .* \(p = 0\.\d+", panel.test.label.text())
