from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QPolygon
from PySide6.QtTest import QTest

from tests.journeys.forks import SHIFTS, apart, open_forks
from tests.journeys.test_mean_panel import average, shift_in_view
from tests.journeys.test_pseudonyms import all_text
from tests.journeys.user import LEFT, NO_KEY
from treeviewer.render.plots.layout import place_in
from treeviewer.study.members import DRAWN

WIDE = [f"wide{n}" for n in range(5)]


@pytest.fixture
def user(start, tmp_path):
    return open_forks(start, tmp_path)


@pytest.fixture
def panel(user):
    return user.open_tab("Map")


def pixel(user, panel, name):
    return panel.plot.place_of(user.study[name].key)


def point(user, panel, name):
    return np.array(place_in(panel.plot.plot, user.study[name].key if name in user.study else name))


def lasso(user, panel, names):
    box = QPolygon([pixel(user, panel, name) for name in names]).boundingRect()
    box = QRect(box.topLeft() - QPoint(5, 5), box.bottomRight() + QPoint(5, 5))
    QTest.mousePress(panel.plot, LEFT, NO_KEY, box.topLeft())
    for corner in (box.topRight(), box.bottomRight(), box.bottomLeft()):
        QTest.mouseMove(panel.plot, corner)
    QTest.mouseRelease(panel.plot, LEFT, NO_KEY, box.bottomLeft())
    user.settle()


def drawn(user):
    return {name: sorted(user.study[key].name for key in keys) for name, keys in user.study.drawn_groups.items()}


def test_each_method_keeps_the_distances_of_a_flat_cohort(user, panel):
    fields = panel.options.fields
    user.push("Options", panel)
    for method in ("stress minimisation", "classical MDS", "agglomerative MDS"):
        user.select(fields["method"], method)
        assert method in panel.method.text()
        assert fields["expansion"].isVisible() == fields["neighbours"].isVisible() == method.startswith("agg")
        for a, b in combinations(SHIFTS, 2):
            mapped = np.linalg.norm(point(user, panel, a) - point(user, panel, b))
            assert mapped == pytest.approx(apart(a, b), abs=0.01)
    user.select(fields["colour"], "age")
    assert panel.plot.plot.legend.labels == ("20", "50")
    user.select(fields["colour"], "(cluster)")
    assert panel.plot.plot.legend.title == "cluster"


def test_hover_previews_and_clicks_pick_as_in_the_list(user, panel):
    QTest.mouseMove(panel.plot, pixel(user, panel, "odd"))
    user.until(lambda: panel.plot.preview)
    assert panel.plot.under_pointer.label == "odd"
    user.click(panel.plot, pixel(user, panel, "odd"))
    QTest.mouseClick(panel.plot, Qt.MouseButton.RightButton, NO_KEY, pixel(user, panel, "wide1"))
    user.wait()
    assert user.shown == ["wide1", "odd"] and user.tree.name == "wide1"
    user.drag(panel.plot, pixel(user, panel, "near3"), pixel(user, panel, "wide2"))
    user.wait()
    assert user.shown == ["near3", "wide2"] and not user.dialog

    user.window.player.seek(0.25)
    a, b = (point(user, panel, name) for name in user.shown)
    pins = {pin.letter: (pin.x, pin.y) for pin in panel.plot.pins}
    assert np.allclose([pins["A"], pins["B"], pins[""]], [a, b, 0.75 * a + 0.25 * b], atol=0.02)


def test_a_lasso_makes_a_group_that_can_be_renamed_removed_and_undone(user, panel):
    lasso(user, panel, WIDE)
    user.type("others")
    assert not user.dialog.confirm.isEnabled()
    user.press("Ctrl+A")
    user.type("Okafor")
    user.push("Make group")
    assert drawn(user) == {"Okafor": WIDE}
    assert (panel.plot.plot.legend.title, panel.plot.plot.legend.labels) == (DRAWN, ("Okafor", "others"))
    user.push("Rename…", panel)
    user.type("Lindqvist")
    user.push("Rename group")
    assert drawn(user) == {"Lindqvist": WIDE}
    user.push("Remove", panel)
    assert not drawn(user) and not panel.groups.isVisible() and panel.plot.plot.legend.title == "group"
    user.choose("undo")
    assert drawn(user) == {"Lindqvist": WIDE}

    user.choose("present")
    user.push("Present")
    assert "Lindqvist" not in all_text(user.window) and "Group 1" in panel.plot.plot.legend.labels


def test_a_lassoed_group_is_averaged_and_compared_with_the_rest(user, panel):
    lasso(user, panel, WIDE)
    user.push("Make group")
    mean = user.open_tab("Mean")
    user.select(mean.options.fields["of"], f"{DRAWN}: Group 1")
    assert shift_in_view(user) == average(*WIDE)
    groups = user.open_tab("Groups")
    user.select(groups.options.fields["by"], DRAWN)
    assert "differ by construction" in groups.sentence.text() and "Group 1 5, others 6" in groups.account.text()
    user.push("Morph the means", groups)
    assert user.shown == ["Mean of Group 1", "Mean of others"]


def test_pointing_at_a_tree_lights_it_in_the_list_and_in_the_plot(user, panel):
    rows, row = user.window.tree_list.rows.viewport(), user.row(user.listed.index("wide3"))
    plain = user.see(rows)
    QTest.mouseMove(panel.plot, pixel(user, panel, "wide3"))
    changed = np.flatnonzero((user.see(rows) != plain).any(axis=(1, 2)))
    assert (changed.min(), changed.max()) == (row.top(), row.bottom())

    QTest.mouseMove(panel.plot, QPoint(1, 1))
    plain = user.see(panel.plot)
    QTest.mouseMove(rows, row.center())
    y, x = np.argwhere((user.see(panel.plot) != plain).any(axis=2)).mean(axis=0)
    assert (x, y) == pytest.approx(pixel(user, panel, "wide3").toTuple(), abs=2)

    heat = user.open_tab("Distances")
    QTest.mouseMove(heat.plot, heat.plot.place_of((0, 4)))
    names = [user.study[key].name for key in user.window.workspace.under_pointer]
    assert heat.plot.under_pointer.label.startswith(f"{names[0]} and {names[1]}:")


def test_means_lie_amid_their_trees_and_join_the_list_when_picked(user, panel):
    assert not panel.guests.placed
    user.push("Find the means", panel)
    for name, members in (("Mean of wide", WIDE), ("Mean of the cohort", SHIFTS)):
        middle = np.mean([point(user, panel, member) for member in members], axis=0)
        assert point(user, panel, name) == pytest.approx(middle, abs=0.02)
    user.push("Find the means", panel)
    user.click(panel.plot, panel.plot.place_of("Mean of the cohort"))
    user.wait()
    assert user.study["Mean of the cohort"].derived and user.shown[1] == "Mean of the cohort"
    assert sorted(guest.tree.name for guest in panel.guests.placed.values()) == [
        f"Mean of {whose}" for whose in ("near", "the cohort", "wide")
    ]
    user.window.player.seek(1)
    assert panel.plot.pins[-1][:2] == pytest.approx(middle, abs=0.02)


def test_a_mean_that_its_own_tab_has_found_appears_unasked(user):
    user.open_tab("Mean")
    assert [guest.tree.name for guest in user.open_tab("Map").guests.placed.values()] == ["Mean of the cohort"]


def test_a_kept_frame_of_the_morph_lies_between_its_ends(user, panel):
    user.drag(panel.plot, pixel(user, panel, "odd"), pixel(user, panel, "wide2"))
    user.wait()
    user.window.player.seek(0.5)
    user.choose("keep_frame")
    between = (point(user, panel, "odd") + point(user, panel, "wide2")) / 2
    assert point(user, panel, user.listed[-1]) == pytest.approx(between, abs=0.02)


def test_the_other_views_pick_too(user, panel, tmp_path):
    user.push("Outliers", panel)
    assert panel.sentence.text().startswith("odd stands out")
    user.click(panel.plot, pixel(user, panel, "odd"))
    user.push("Clusters", panel)
    assert user.shown[1] == "odd"
    user.select(panel.options.fields["count"], "3")
    assert "5, 5 and 1" in panel.sentence.text()
    user.click(panel.plot, pixel(user, panel, "wide4"))
    user.push("Shepard plot", panel)
    assert user.shown[1] == "wide4"
    farthest = max(combinations(user.listed, 2), key=lambda pair: apart(*pair))
    user.click(panel.plot, panel.plot.place_of(tuple(user.study[name].key for name in farthest)))
    user.push("Save figure…", panel)
    user.answer_dialog(tmp_path / "fit.svg")
    assert tuple(user.shown) == farthest and "Shepard plot" in (tmp_path / "fit.svg").read_text()


@pytest.mark.parametrize("names", [["one"], ["one", "two"]])
def test_every_view_copes_with_one_or_two_trees(start, folder, names):
    few = start(*(folder / f"{name}.swc" for name in names))
    panel = few.open_tab("Map")
    for view in panel.views.buttons:
        few.push(view, panel)
        few.see(panel)
        assert panel.finished and "tree" in panel.sentence.text() and not few.told


def test_in_a_small_window_the_list_makes_way_and_comes_back(user):
    user.window.resize(683, 384)
    panel = user.open_tab("Map")
    assert not user.window.tree_list.isVisible() and user.window.width() == 683
    for button in (*panel.views.buttons.values(), panel.options.fields["means"]):
        panel.ensureWidgetVisible(button)
        assert button.visibleRegion().boundingRect().size().expandedTo(button.sizeHint()) == button.size()
    user.open_tab("Pair")
    assert user.window.tree_list.isVisible()
