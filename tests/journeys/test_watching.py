import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDockWidget

from treeviewer.render.stage import Role
from treeviewer.render.theme import COLOUR_A, COLOUR_B, DARK, LIGHT, NEUTRAL
from treeviewer.ui import timeline


@pytest.fixture
def tick_ms():
    """Playing is what these journeys are about, so it runs at its real rate."""
    return timeline._TICK_MS


@pytest.fixture
def plain_motion():
    """They are smoothed as a user's are, too."""


def test_the_demo_plays_with_no_arguments(start):
    user = start()
    window = user.window
    assert len(user.listed) == 30
    assert all(tree.synthetic for tree in user.stage.trees)
    assert "synthetic" in window.banner.message.text()
    assert len(user.stage.path.transitions) > 0
    before, then = user.see(window.views.main), window.state.t
    user.until(lambda: abs(window.state.t - then) > 0.1)
    assert (user.see(window.views.main) != before).any(axis=2).mean() > 0.02

    user.press("Space")
    user.rest()
    paused = window.state.t
    QTest.qWait(100)
    assert window.state.t == paused
    user.until(lambda: window.views.main.drawn_at_rest)
    assert window.minimumSizeHint().boundedTo(window.size()) == window.minimumSizeHint()
    assert not window.centre.pair_panel.horizontalScrollBar().isVisible()


def test_a_folder_of_brain_arteries_opens_and_any_two_morph(start, data):
    user = start(data / "vessel/brava/vtp")
    assert len(user.listed) == 61
    assert "subjects.csv. It describes 61 of 61" in user.told
    for a, b in np.random.default_rng(0).permutation(61)[:8].reshape(-1, 2):
        user.pick(Role.A, a)
        user.pick(Role.B, b)
        assert user.shown == [user.listed[a], user.listed[b]]
        assert 250 < user.stage.path.length < 450
        assert user.window.centre.timeline.result.text().startswith("QED ≤")
    user.colour_by("Major Vessel Ids")
    assert user.stage.legend.labels == ("0", "2", "3", "4", "5", "6", "7")


def test_the_timeline_scrubs_and_stops_at_transitions(start, folder):
    user = start(folder / "one.swc", folder / "two.swc")
    user.tick("align")
    state, track = user.window.state, user.window.centre.timeline.track
    assert user.window.centre.timeline.result.text() == "QED = 4 mm"
    user.drag(track, QPoint(round(track.x_of(0.1)), 17), QPoint(round(track.x_of(0.8)), 17))
    assert state.t == pytest.approx(0.8, abs=0.01)
    assert not user.window.player.playing
    for keys, t in (("Shift+Left", 0.25), ("Right", 0.27), ("Shift+Right", 1), ("Home", 0)):
        user.press(keys)
        assert state.t == pytest.approx(t)
    user.click(track, QPoint(round(track.x_of(0.25)) + 2, 17))
    assert state.t == pytest.approx(0.25)
    user.click(user.window.centre.timeline.button)
    user.until(lambda: state.t > 0.3)


def test_the_morph_view_starts_on_a_and_ends_on_b(start, folder):
    user = start(folder / "one.swc", folder / "three.swc")
    main = user.window.views.main
    user.colour_by("A and B")
    for keys, there, gone in (("Home", COLOUR_A, COLOUR_B), ("End", COLOUR_B, COLOUR_A)):
        user.press(keys)
        user.rest()
        assert user.count(main, there) > 10 * user.count(main, gone)
    user.press("O")
    user.rest()
    assert min(user.count(main, COLOUR_A), user.count(main, COLOUR_B)) > 1000
    assert not user.window.views.a.isVisible()


def test_pointing_at_a_branch_lights_its_partner(start, folder):
    user = start(folder / "one.swc", folder / "two.swc")
    views, panel = user.window.views, user.window.centre.pair_panel.branch
    user.press("Home")
    assert user.count(views.b, DARK.highlight) == 0
    user.click(views.a, user.where(views.a, 2))
    assert user.window.state.pinned == {Role.A: 2, Role.B: 1, Role.MORPH: 2}
    assert all(user.count(view, DARK.highlight) > 20 for view in (views.a, views.b, views.main))
    assert panel.fate.text() == "Matched."
    assert "9.22 mm" in panel.table.text()

    user.click(views.b, user.where(views.b, 2))
    assert "grows" in panel.fate.text()
    assert user.count(views.a, DARK.highlight) == 0
    user.click(views.b, QPoint(5, 100))
    assert user.count(views.b, DARK.highlight) == 0
    QTest.mouseMove(views.main, user.where(views.main, 3))
    user.until(lambda: user.window.state.hovered.get(Role.B) == 3)


def test_a_low_window_shows_the_picked_branch_and_the_colourings_title(start, folder):
    user = start(folder / "one.swc", folder / "two.swc")
    window, table = user.window, user.window.centre.pair_panel.branch.table
    window.resize(1366, 560)
    user.until(lambda: window.size().toTuple() == (1366, 560))
    user.colour_by("Matched, shrinking, growing")
    assert window.chrome.colouring.shown_text == "Matched, shrinking, growing"
    user.press("Home")
    user.click(window.views.main, user.where(window.views.main, 2))
    assert window.state.pinned
    user.rest()
    user.until(window.centre.pair_panel.verticalScrollBar().value)
    assert (
        table.height() >= table.heightForWidth(table.width()) and table.visibleRegion().boundingRect() == table.rect()
    )

    window.resize(1000, 560)
    user.until(lambda: window.width() == 1000)
    assert window.chrome.colouring.shown_text.endswith("…")


def test_shrinking_branches_have_their_own_colour(start, folder):
    user = start(folder / "one.swc", folder / "three.swc")
    user.press("Home")
    user.colour_by("Matched, shrinking, growing")
    user.rest()
    view = user.window.views.a
    for branch, colour in ((0, NEUTRAL), (3, COLOUR_A)):
        pixel = user.where(view, branch)
        assert "#" + bytes(user.see(view)[pixel.y(), pixel.x()].tolist()).hex() == colour


def test_cameras_are_linked_and_hold_still_while_playing(start):
    user = start()
    views, state = user.window.views, user.window.state
    front, before = state.camera, user.see(views.b)
    user.until(lambda: state.t > 0.2)
    assert state.camera is front
    user.drag(views.a, QPoint(100, 150), QPoint(200, 150))
    assert state.camera.rotation[2] @ front.rotation[2] == pytest.approx(np.cos(0.8))
    assert (user.see(views.b) != before).any(axis=2).mean() > 0.05
    user.press("3")
    assert state.camera.rotation[2].tolist() == [1, 0, 0]
    trachea = user.where(views.a, 0)
    user.scroll(views.a, trachea, 5)
    assert (user.where(views.a, 0) - trachea).manhattanLength() <= 4
    user.drag(views.a, QPoint(100, 150), QPoint(130, 170), Qt.MouseButton.RightButton)
    assert (user.where(views.a, 0) - trachea - QPoint(30, 20)).manhattanLength() <= 5
    chosen = state.camera
    user.pick(Role.B, 4)
    assert state.camera is chosen


def test_2d_trees_pan_and_never_turn(start, folder):
    user = start(folder)
    view = user.window.views.a
    before = user.where(view, 0)
    user.drag(view, QPoint(100, 150), QPoint(140, 160))
    assert (user.where(view, 0) - before - QPoint(40, 10)).manhattanLength() <= 1
    assert np.array_equal(user.window.state.camera.rotation, np.eye(3))


def test_theme_and_recent_files_are_remembered(start, folder):
    user = start(folder)
    user.press("T")
    user.press("M")
    assert not user.window.views.a.isVisible()
    user.window.close()
    again = start()
    assert again.window.state.theme is LIGHT
    assert again.count(again.window.views.main, LIGHT.view) > 100_000
    recent = next(action.menu() for action in again.window.chrome.menus["&File"].actions() if action.menu())
    recent.aboutToShow.emit()
    recent.actions()[0].trigger()
    again.wait()
    assert again.listed == ["one", "three", "two"]


def test_a_small_window_keeps_its_panels_text_in_sight(start, folder):
    user = start(folder)
    user.window.resize(760, 520)
    user.until(lambda: user.window.width() == 760)
    for keys, panel in (("Ctrl+1", "pair_panel"), ("Ctrl+2", "tree_panel")):
        user.key(keys)
        panel = getattr(user.window.centre, panel)
        user.window.resizeDocks([user.window.findChild(QDockWidget, "Pair")], [1], Qt.Orientation.Horizontal)
        user.until(lambda panel=panel: panel.width() < 200)
        assert panel.widget().width() <= panel.viewport().width()
