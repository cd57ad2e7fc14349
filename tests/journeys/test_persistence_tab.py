import csv
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

import treeviewer
from tests.journeys.test_pseudonyms import all_text
from tests.journeys.user import LEFT, NO_KEY
from treeviewer.render.theme import DARK, rgb
from treeviewer.study.pair import readout

# Path distances: the stem and the long limb make the bar (40, 0), the short limb (30, 10), and the twig (24, 20).
PARENTS = [-1, 0, 0, 1, 1]
VECTORS = np.array([(0, -10), (-6, -8), (16, -12), (-12, -16), (4, 0)], float)


def write(folder, name, parents=PARENTS, vectors=VECTORS):
    tree = treeviewer.Tree.from_vectors(parents, vectors, radii=[0.2] * (2 * len(parents)))
    treeviewer.write(tree, path := folder / f"{name}.vtp")
    return path


def opened(start, *paths):
    user = start(*paths)
    user.window.player.seek(0)
    tab = user.open_tab("Persistence")
    user.select(tab.trees.options.fields["function"], "Path distance")
    return user, tab, tab.trees


@pytest.fixture
def pair(start, tmp_path):
    """B is turned, its twig is longer, and its short limb has a spur that the view does not show."""
    vectors = np.vstack([VECTORS * [[1], [1], [0.5], [1], [1.5]], (8, -6), (0.01, 0.01)]) @ [[0, 1], [-1, 0]]
    return opened(start, write(tmp_path, "Adler"), write(tmp_path, "Baker", [*PARENTS, 2, 2], vectors))


def feature(page, side, birth):
    return side, int(np.abs(page.result.found.bars[side].births - birth).argmin())


def is_pink(user, view, branch):
    place = user.where(view, branch)
    return bool(np.abs(user.see(view)[place.y(), place.x()] - rgb(DARK.highlight)).max() < 50)


def test_points_and_pieces_of_one_tree_light_each_other(start, tmp_path):
    user, tab, page = opened(start, write(tmp_path, "fork"))
    view, plot = user.window.views.main, page.plot
    assert "3 pieces" in page.sentence.text() and "40 mm" in page.sentence.text()
    for title in ("Barcode", "Diagram"):
        user.push(title, tab)
        QTest.mouseMove(plot, plot.place_of(feature(page, 0, 40)))
        assert [is_pink(user, view, branch) for branch in range(5)] == [True, True, False, True, False]
        QTest.mouseMove(plot, QPoint(1, 1))
        QTest.mouseMove(view, user.where(view, 2))
        assert plot.pointed_out == {feature(page, 0, 30)}
        QTest.mouseMove(view, QPoint(1, 1))

    first, second = (plot.place_of(feature(page, 0, birth)) for birth in (24, 30))
    corners = [first + QPoint(-12, -8), second + QPoint(20, -20), second + QPoint(20, 20), second + QPoint(-40, 20)]
    QTest.mousePress(plot, LEFT, NO_KEY, corners[2])
    for corner in (corners[3], corners[0], first + QPoint(30, -8), corners[1]):
        QTest.mouseMove(plot, corner)
    QTest.mouseRelease(plot, LEFT, NO_KEY, corners[1])
    assert [is_pink(user, view, branch) for branch in range(5)] == [False, False, True, False, True]
    user.open_tab("Pair")
    assert not user.count(view, DARK.highlight)


def test_what_is_previewed_goes_from_the_stored_trees_and_comes_back(pair):
    user, _, page = pair
    before, plot = [entry.tree for entry in user.study.entries], page.plot
    assert len(user.stage.trees[1]) == 5 and not page.threshold.apply.isEnabled()
    user.drag(plot, plot.place_of("threshold"), plot.place_of(feature(page, 0, 30)) + QPoint(8, 0))
    assert 20 < page.threshold.value < 23
    user.select(page.options.fields["simplified"], "B")
    shown, view = user.stage.trees[1], user.window.views.b
    assert sorted(shown.lengths[[is_pink(user, view, branch) for branch in range(5)]]) == pytest.approx([6, 20])
    assert not user.count(user.window.views.a, DARK.highlight)

    user.push("Apply", page)
    assert user.study["Adler"].tree is before[0]
    assert user.study["Baker"].tree.ends == pytest.approx(before[1].ends[[np.argmin(before[1].ends[:, 1])]])
    assert [*map(len, page.result.found.bars)] == [3, 1] and not page.threshold.apply.isEnabled()
    user.choose("undo")
    assert [entry.tree for entry in user.study.entries] == before and page.threshold.apply.isEnabled()
    user.select(page.options.fields["function"], "Radial distance")
    assert page.threshold.value == 0 and not user.window.state.doomed


def test_a_pair_is_matched_and_the_morph_moves_between_them(pair, tmp_path):
    user, _, page = pair
    assert " 2 mm" in page.sentence.text() and "Wasserstein" in page.method.text()
    QTest.mouseMove(page.plot, page.plot.place_of(feature(page, 0, 24)))
    assert page.plot.pointed_out == {feature(page, 0, 24), feature(page, 1, 26)}
    for t, twig in ((0.01, 24), (0.5, 25), (0.99, 26)):
        user.window.player.seek(t)
        user.rest()
        assert sorted(page.plot.moving.x) == pytest.approx([twig, 30, 40], abs=0.05)
    user.window.player.seek(1)
    assert page.plot.moving is None

    for button, name in (("Save table…", "bars.csv"), ("Save figure…", "bars.svg")):
        user.push(button, page)
        user.answer_dialog(tmp_path / name)
    rows = list(csv.DictReader((tmp_path / "bars.csv").read_text().splitlines()))
    assert [round(float(row["partner_birth"])) for row in rows] == [40, 30, 26, 40, 30, 24]
    assert "Path distance at birth (mm)" in (tmp_path / "bars.svg").read_text()


def test_the_distance_is_the_timelines_or_says_that_it_is_not(start, tmp_path):
    user = start(write(tmp_path, "Adler"), write(tmp_path, "Baker", vectors=VECTORS * [[1], [1], [1.2], [1], [1.5]]))
    page, workspace = user.open_tab("Persistence").trees, user.window.workspace
    assert "another distance: QED." in page.account.text()
    workspace.do("Metric", user.study.with_settings(replace(user.study.settings, metric="bottleneck-path")))
    user.wait()
    assert readout(user.stage.path)[0] == "Bottleneck (path) = 4 mm"
    assert " 4 mm" in page.sentence.text() and "timeline" not in page.account.text()
    user.select(page.options.fields["function"], "Radial distance")
    assert "another distance: Bottleneck (path)." in page.account.text()
    user.window.player.seek(0)
    user.window.resize(683, 384)
    user.rest()
    label = user.window.centre.timeline.result
    assert label.width() >= label.sizeHint().width() and user.window.width() == 683


def test_points_that_hide_each_other_are_owned_up_to(start, tmp_path):
    user, _, page = opened(start, write(tmp_path, "fork"))
    assert "on top of" not in page.account.text()
    user.select(page.options.fields["function"], "Radius")
    assert "on top of" in page.account.text()


def test_a_loop_shows_its_ring(start, tmp_path):
    angles = np.linspace(0, 1.85 * np.pi, 60)
    hook = treeviewer.Tree.from_curves([-1], [10 * np.column_stack([np.cos(angles), np.sin(angles)])])
    treeviewer.write(hook, tmp_path / "hook.vtp")
    user, _, page = opened(start, tmp_path / "hook.vtp")
    user.select(page.options.fields["function"], "Loops")
    assert "1 loop," in page.sentence.text() and not page.threshold.isVisible()
    view = user.window.views.main
    QTest.mouseMove(page.plot, page.plot.place_of((0, 0)))
    gap = np.append((hook.points[0] + hook.points[-1]) / 2, 0) - user.stage.origins[0]
    x, y, _ = view.camera.project(gap, (view.width(), view.height())).round().astype(int)
    assert user.see(view)[y, x, 0] > 100


def test_options_are_kept_names_are_hidden_and_the_map_is_a_click_away(pair, start, tmp_path):
    user, tab, page = pair
    user.push("Barcode", tab)
    page.options.choose("distance", "bottleneck")
    page.options.choose("threshold", 5.0)
    user.choose("save")
    user.answer_dialog(tmp_path / "kept.treeviewer")
    user.choose("present")
    user.push("Present")
    words = f"{all_text(user.window)} {page.plot.plot.title} {page.plot.plot.legend}"
    assert "Adler" not in words and "Baker" not in words
    assert user.window.state.doomed and not page.threshold.apply.isEnabled()

    again = start(tmp_path / "kept.treeviewer")
    tab = again.window.centre.side.panels["Persistence"]
    assert tab.trees.threshold.value == 5 and "Each bar" in tab.trees.sentence.text()
    again.push("Cohort map →", tab)
    assert again.window.analyses.tab.title == "Map" and again.study.settings.metric == "bottleneck-path"
