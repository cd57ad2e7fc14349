import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from treeviewer.render.colouring import Legend
from treeviewer.render.plots.description import Axis, Bars, Image, Plot, Points, Rule, Segments, Texts
from treeviewer.render.theme import DARK, DIVERGING, LIGHT, RAMP, rgb
from treeviewer.ui.plots.overlays import Pin
from treeviewer.ui.plots.view import PlotView
from treeviewer.ui.widgets import Panel

LEFT, NO_KEY = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
RED, GREEN, BLUE = "#ff0000", "#00ff00", "#0000ff"


@pytest.fixture
def show(qtbot):
    def shown(plot):
        qtbot.addWidget(view := PlotView(lasso=True))
        view.show_plot(plot)
        view.resize(400, 300)
        with qtbot.waitExposed(view):
            view.show()
        return view

    return shown


def pixels_of_colour(view, colour):
    image = view.grab().toImage()
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)[..., 2::-1]
    return np.nonzero(np.abs(pixels.astype(int) - rgb(colour)).max(axis=2) <= 6)


def place_of_colour(view, colour):
    """Found in the pixels, so that it does not rest on the view's own idea of where things are."""
    rows, columns = pixels_of_colour(view, colour)
    return QPoint(round(columns.mean()), round(rows.mean())) if len(rows) else None


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize(
    "mark",
    [
        Points([0, np.nan, 5, 2], [0, 0, 1, 9], [RED, BLUE, GREEN, BLUE], ids="rxgb"),
        Bars([0, 1, 2], [3, 1, 2], [RED, GREEN, BLUE], ids="rgb", horizontal=True),
        Segments([0, 1, 2], [0, 1, 2], [4, 5, 9], [0, 1, 3], [RED, GREEN, BLUE], 4, ids="rgb"),
    ],
)
def test_a_click_names_the_part_that_is_drawn_there(show, mark, backwards):
    view, clicked = show(Plot([mark], Axis("x (mm)"), Axis("y (mm)", reversed=backwards))), []
    view.clicked.connect(clicked.append)
    for place in [place_of_colour(view, colour) for colour in (GREEN, BLUE, RED)] + [QPoint(2, 2)]:
        QTest.mouseClick(view, LEFT, NO_KEY, place)
    assert clicked == ["g", "b", "r"]


def test_hovering_a_cell_names_its_row_and_column(show):
    image = Image([[0, 0, 1], [0, 0, 0]], lambda row, column: f"{row}-{column}")
    view, hovered = show(Plot([image], y=Axis(reversed=True), equal=True)), []
    view.hovered.connect(hovered.append)
    QTest.mouseMove(view, place_of_colour(view, RAMP[-1]))
    assert view.under_pointer.label == "0-2"
    QTest.mouseMove(view, QPoint(1, 1))
    assert hovered == [(0, 2), None]


def test_equal_units_highlights_and_themes(show):
    view = show(Plot([Points([0, 10, 0], [0, 0, 10], [RED, GREEN, BLUE], ids="rgb")], equal=True))
    red, green, blue = (place_of_colour(view, colour) for colour in (RED, GREEN, BLUE))
    assert green.x() - red.x() == pytest.approx(red.y() - blue.y(), abs=2)
    assert place_of_colour(view, DARK.highlight) is None
    view.highlight("g")
    view.set_theme(LIGHT)
    assert (place_of_colour(view, LIGHT.highlight) - green).manhattanLength() <= 3
    assert view.grab().toImage().pixelColor(1, 1).name() == LIGHT.view


def test_zooming_keeps_the_point_under_the_pointer_and_ends_at_the_whole(show):
    view = show(Plot([Points([0, 4, 5, 10], [0, 5, 5, 10], ids="abcd")], equal=True))
    before = {own: view.place_of(own) for own in "bc"}

    def turn(notches):
        at, keys = QPointF(before["b"]), Qt.KeyboardModifier.ControlModifier
        still = (Qt.MouseButton.NoButton, keys, Qt.ScrollPhase.NoScrollPhase, False)
        QApplication.sendEvent(view, QWheelEvent(at, at, QPoint(), QPoint(0, 120 * notches), *still))

    turn(4)
    assert (view.place_of("b") - before["b"]).manhattanLength() < 15
    assert (view.place_of("c") - view.place_of("b")).x() > 2 * (before["c"] - before["b"]).x()
    turn(-20)
    assert view.place_of("c") == before["c"]


def test_no_heavy_library_loads_before_it_is_needed():
    modules = "treeviewer.ui.main_window, treeviewer.ui.plots.view, treeviewer.render.sheets.saving"
    modules += ", treeviewer.ui.quality_link"
    check = f"import sys, {modules}; sys.exit(bool({{'pyqtgraph', 'matplotlib', 'scipy'}} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


@pytest.mark.parametrize(("kind", "expected"), [("x", 7), ("y", 3), ("gap", 4)])
def test_a_rule_follows_a_drag_and_the_points_are_not_drawn_again(show, monkeypatch, kind, expected):
    rules = [Rule(**{kind: 1}, id="limit"), Rule(x=9.5, id="other")]
    view, dragged, dropped = show(Plot([Points([0, 10, 7], [0, 10, 3], [BLUE, BLUE, RED]), *rules])), [], []
    view.dragged.connect(lambda *news: dragged.append(news))
    view.dropped.connect(lambda *news: dropped.append(news))
    goal, before = place_of_colour(view, RED), view.grab().toImage()
    monkeypatch.setattr("treeviewer.ui.plots.easel.Easel.draw", None)
    QTest.mousePress(view, LEFT, NO_KEY, view.place_of("limit"))
    QTest.mouseMove(view, goal)
    QTest.mouseRelease(view, LEFT, NO_KEY, goal)
    assert dragged == dropped == [("limit", pytest.approx(expected, abs=0.08))]
    assert view.grab().toImage() != before
    view.move_rule("limit", 1)
    assert view.grab().toImage() == before


def test_a_rule_is_labelled_in_its_own_colour(show):
    def green_pixels(label):
        image = show(Plot([Points([0, 10], [0, 10], BLUE), Rule(5, None, GREEN, label, id="limit")])).grab().toImage()
        pixels = np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4).astype(int)
        return (pixels[:, 1] > pixels[:, 0] + 80).sum()

    assert green_pixels("the level") > green_pixels("") + 30


def test_moving_points_lie_where_still_ones_would(show):
    view = show(Plot([Points([0, 10, 7], [0, 10, 3], [BLUE, BLUE, RED])]))
    still = place_of_colour(view, RED)
    view.show_moving(Points([7, 99, np.nan], [3, 99, 1], GREEN))
    assert (place_of_colour(view, GREEN) - still).manhattanLength() <= 2


def test_an_image_with_an_extent_diverges_from_zero_and_names_its_cells(show):
    image = Image([[-1, 0], [0, 4]], extent=(10, 30, 100, 300), diverging=True)
    view, clicked = show(Plot([image, Points([15], [250], GREEN)])), []
    view.clicked.connect(clicked.append)
    for colour in (DIVERGING[-1], GREEN):
        QTest.mouseClick(view, LEFT, NO_KEY, place_of_colour(view, colour))
    assert clicked == [(1, 1), (1, 0)]
    assert place_of_colour(view, DIVERGING[0]) is None


def test_a_crowd_and_its_highlights_lie_where_they_are_pointed_at(show):
    x = np.linspace(0, 1, 2001)
    view = show(Plot([Points(x, 3 * x, RED, ids=range(2001)), Points([10], [10], BLUE)]))
    still = place_of_colour(view, RED)
    assert (view.place_of(1000) - still).manhattanLength() <= 3
    view.highlight(range(2001))
    assert (place_of_colour(view, DARK.highlight) - still).manhattanLength() <= 3


def test_a_scroll_bar_that_comes_or_goes_does_not_change_how_high_a_plot_may_be(qtbot):
    """Or the plot's new height would send the bar away again, for ever."""
    qtbot.addWidget(panel := Panel())
    panel.column.addWidget(view := PlotView())
    view.show_plot(Plot([Points([0, 1], [0, 1], RED)], Axis("x"), Axis("y")))
    panel.resize(400, 600)
    with qtbot.waitExposed(panel):
        panel.show()
    seen = []
    for bar in [Qt.ScrollBarPolicy.ScrollBarAlwaysOff, Qt.ScrollBarPolicy.ScrollBarAlwaysOn] * 2:
        panel.setVerticalScrollBarPolicy(bar)
        QApplication.processEvents()
        seen.append((view.width(), view.maximumHeight()))
    widths, limits = map(set, zip(*seen, strict=True))
    assert len(widths) == 2 and len(limits) == 1


def test_words_at_one_place_keep_off_each_other(show):
    words = Texts([1, 1, 1], 1.5, ["HHHH"] * 3, [RED, GREEN, BLUE], size=2, hanging=True)
    view = show(Plot([words], Axis(limits=(0, 2)), Axis(limits=(0, 2))))
    heights = [place_of_colour(view, colour).y() for colour in (RED, GREEN, BLUE)]
    assert np.diff(heights).min() > 2 * view.fontMetrics().capHeight()


def test_a_pin_at_the_top_is_not_cut_off(show):
    def ink(height):
        view.pin([Pin(1, height, RED, "A")])
        return len(pixels_of_colour(view, RED)[0])

    view = show(Plot([], Axis(limits=(0, 2)), Axis(limits=(0, 2))))
    assert ink(1.99) == pytest.approx(ink(1), rel=0.2)


def test_a_name_of_two_lines_is_shown_whole_on_one(show):
    def picture(name):
        plot = Plot([Points([0], [0], RED)], Axis(ticks=[(0, name)]), Axis(), legend=Legend(name, (name,), (RED,)))
        return show(plot).grab().toImage()

    assert picture("ill\nnow") == picture("ill now") != picture("ill")
