"""A researcher reads which kinds of branch bear which, and finds them in the tree."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.journeys.clinic import write_clinic
from tests.journeys.test_pseudonyms import all_text
from treeviewer.cli.commands import run
from treeviewer.render.plots.branching_parts import Descent, Fork, State
from treeviewer.render.stage import Role
from treeviewer.render.theme import class_colour
from treeviewer.study.branching import branching_of


def lit(user):
    glow = user.window.state.glows.get("branching")
    return np.flatnonzero(glow.strands[Role.A]).tolist() if glow else None


def cut_at(user, page, text):
    page.options.fields["cuts"].selectAll()
    QTest.keyClicks(page.options.fields["cuts"], text)
    QTest.keyClick(page.options.fields["cuts"], Qt.Key.Key_Return)
    user.wait()


def test_a_fit_is_read_beside_the_tree_narrowed_kept_and_presented(start, tmp_path):
    user = start(write_clinic(tmp_path))
    page = user.open_tab("Branching").page
    user.select(page.options.fields["trees"], "group: ill (6)")
    assert page.result.found.rows() == branching_of(user.study, group="ill").rows()
    user.select(page.options.fields["trees"], "The cohort (12)")
    see_the_plots_and_the_tree_point_at_each_other(user, page)
    keep_and_present_the_fit_of_one_tree(user, page, start, tmp_path)


def see_the_plots_and_the_tree_point_at_each_other(user, page):
    user.select(page.options.fields["state"], "Calibre")
    user.click(page.options_fold.heading)
    cut_at(user, page, "5")
    assert page.result.found.states.names == ("thin", "thick") and user.shown == ["Secret00"]
    assert all(user.count(user.window.views.main, class_colour(code), 40) for code in range(2))
    assert all(user.count(page.plots["Transitions"], class_colour(code)) > 1000 for code in range(2))

    # The trunk and its two children are thick, and each of those has two thin ones.
    for title, part, branches in (
        ("Transitions", State(1), [0, 1, 4]),
        ("Mean matrix", Descent(1, 0), [2, 3, 5, 6]),
        ("Commonest forks", Fork(1, (0, 2)), [0, 1, 4]),
    ):
        page.ensureWidgetVisible(plot := page.plots[title])
        QTest.mouseMove(plot, plot.place_of(part))
        user.until(lambda plot=plot: plot.under_pointer)
        assert (plot.under_pointer.id, lit(user)) == (part, branches)
    assert "12 observed" in plot.under_pointer.label

    QTest.mouseMove(view := user.window.views.main, user.where(view, 4))
    user.until(lambda: page.view.lit[0] == 4)
    assert {State(1), Descent(1, 1), Fork(1, (2, 0))} <= page.plots["Mean matrix"].pointed_out and not lit(user)

    user.select(page.options.fields["censor"], "All tips")
    page.ensureWidgetVisible(switch := page.options.fields["censored"])
    user.click(switch, QPoint(8, switch.height() // 2))
    user.click_name("Secret05")
    assert (user.shown, user.stage.colouring) == (["Secret05"], "Censored branches")
    corners = user.tree.points.min(axis=0), user.tree.points.max(axis=0)
    assert user.stage.origins[0] == pytest.approx(np.mean(corners, axis=0))
    assert "(48) is taken as censored" in page.states.text() and "No growth rate" in page.sentence.text()


def keep_and_present_the_fit_of_one_tree(user, page, start, tmp_path):
    user.select(page.options.fields["trees"], "The selected tree")
    user.click_name("Secret07")
    assert page.result.found.cohort.names == user.shown == ["Secret07"]

    cut_at(user, page, "x")
    assert "cuts as numbers" in page.sentence.text() and not page.parts.save_figure.isEnabled()
    page.options.choose("cuts", "5")
    user.key("Ctrl+S")
    user.answer_dialog(tmp_path / "kept.treeviewer")
    user.choose("present")
    user.push("Present")
    user.until(lambda: page.finished)
    assert "Secret" not in all_text(user.window) + "".join(plot.note for plot in page.result.plots)

    again = start(tmp_path / "kept.treeviewer").window.centre.side.panels["Branching"].page.result.found
    assert (again.cohort.names, again.states.classes[0].cuts) == (["Secret07"], (5,))


def test_one_table_without_coordinates_gives_the_figure_of_the_command(start, tmp_path):
    rows = (f"{node},{(node - 1) // 2 if node else ''},{'a' if node % 3 else '$_{$'}" for node in range(40))
    (table := tmp_path / "shoots.csv").write_text("\n".join(["id,parent,state", *rows]))
    user = start(table)
    page = user.open_tab("Branching").page
    assert page.result.found.states.names == ("$_{$", "a") and page.models.topLevelItemCount() == 2
    assert page.options.fields["state"].findText("Calibre") < 0 and not page.options.fields["trees"].isVisible()
    user.push("Save figure…", page)
    user.answer_dialog(tmp_path / "window.svg")
    assert not run(["branching", str(table), "--figure", str(tmp_path / "command.svg")])
    drawing = (tmp_path / "window.svg").read_text()
    assert drawing == (tmp_path / "command.svg").read_text() and "Parent: $_{$" in drawing
