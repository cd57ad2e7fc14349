import csv

import numpy as np
import pytest
from PySide6.QtTest import QTest

import treeviewer
from tests.journeys.clinic import NAMES, NARROWED, VECTORS, write_clinic
from tests.journeys.test_pseudonyms import all_text
from treeviewer.render.stage import Role
from treeviewer.render.theme import FAINT, rgb


@pytest.fixture
def user(start, tmp_path):
    opened = start(write_clinic(tmp_path))
    opened.window.player.set_playing(False)
    return opened


def planted(tree):
    return int(np.linalg.norm(tree.ends - tree.starts - VECTORS[NARROWED], axis=1).argmin())


def tick(user, panel, name, value):
    panel.options.fields[name].boxes[value].trigger()
    user.wait()


def test_the_narrowed_branch_is_painted_listed_linked_and_saved(user, tmp_path):
    panel, view = user.open_tab("Groups"), user.window.views.main
    tree, branch = user.stage.trees[0], planted(user.stage.trees[0])
    assert "differ in overall shape (p = 0.0022) and calibre" in panel.sentence.text()
    assert "healthy 6, ill 6" in panel.account.text()
    assert panel.result.comparison.sentence in f"{panel.sentence.text()} {panel.details.text()}"
    assert panel.plot.visibleRegion().boundingRect() == panel.plot.rect()
    assert "Calibre change (%)" in user.stage.colourings and not {"calibre p", "prevalence"} & {*user.stage.colourings}
    colours = user.stage.layers[Role.A].colours[0][tree.offsets[:-1]]
    assert np.flatnonzero((colours != rgb(FAINT)).any(axis=1)).tolist() == [branch]
    assert colours[branch, 2] > 2 * colours[branch, 0] and user.stage.legend.labels[0].endswith("narrower")

    row = panel.table.topLevelItem(panel.table.topLevelItemCount() - 1)
    assert float(row.text(1).removesuffix("% narrower")) == pytest.approx(40, abs=3)
    user.click(view, user.where(view, branch))
    assert panel.table.selectedItems() == [row] and panel.plot.highlighted == {branch}
    user.click(view, user.where(view, 2))
    assert not panel.table.selectedItems()
    user.click_name(NAMES[3])
    assert user.shown == [NAMES[0], NAMES[3]]
    user.click(panel.table.viewport(), panel.table.visualItemRect(row).center())
    user.wait()
    assert user.stage.exhibit and user.window.state.pinned == {Role.A: branch}
    QTest.mouseMove(panel.plot, panel.plot.place_of(0))
    assert user.window.state.hovered == {Role.A: 0}

    for button, name in (("Save table…", "t.csv"), ("Save all branches…", "b.csv"), ("Save figure…", "f.svg")):
        user.push(button, panel)
        user.answer_dialog(tmp_path / name)
    tests = {row["test"]: row for row in csv.DictReader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines())}
    assert float(tests["calibre"]["p"]) == treeviewer.compare_groups(user.study).tests["calibre"].p
    rows = list(csv.DictReader((tmp_path / "b.csv").read_text("utf-8-sig").splitlines()))
    assert [int(row["branch"]) for row in rows if row["differs"]] == [branch]
    assert "Calibre by branch" in (tmp_path / "f.svg").read_text()
    user.choose("save_frame")
    user.answer_dialog(tmp_path / "painted.vtp")
    painted = treeviewer.read(tmp_path / "painted.vtp")
    assert painted.attributes["differs"][branch] == "narrower" and painted.derived


def test_the_morph_goes_from_the_reference_to_the_other_mean(user, tmp_path):
    panel = user.open_tab("Groups")
    user.select(panel.options.fields["reference"], "ill")
    assert "wider" in panel.sentence.text()
    camera = user.window.state.camera
    user.push("Morph the means", panel)
    assert user.shown == ["Mean of ill", "Mean of healthy"] and user.window.player.playing
    assert user.window.state.camera is camera
    ill, healthy = (tree.radii[tree.offsets[planted(tree)] + 1] for tree in user.stage.trees)
    assert ill / healthy == pytest.approx(0.6, abs=0.05)
    user.choose("export")
    user.export("Morph as a strip")
    user.answer_dialog(tmp_path / "strip.svg")
    assert all(name in (tmp_path / "strip.svg").read_text() for name in user.shown)
    user.push("Show the differences", panel)
    assert not user.stage.path and user.stage.exhibit.title == "healthy against ill"


def test_columns_groups_and_covariates_can_be_chosen_and_confounding_is_refused(user):
    panel = user.open_tab("Groups")
    tick(user, panel, "adjust", "age")
    assert panel.sentence.text().startswith("Adjusted for age")
    tick(user, panel, "adjust", "ward")
    assert "ward" in panel.sentence.text() and not panel.content.isVisible() and not user.window.banner.is_warning
    assert not user.stage.exhibit and not panel.parts.save_table.isEnabled()
    panel.options.choose("adjust", [])
    user.select(panel.options.fields["by"], "site")
    assert "X 4, Y 4, Z 4" in panel.account.text() and panel.ends.count() == 3
    for site in "XZ":
        tick(user, panel, "groups", site)
    assert "(X 4, Z 4)" in panel.account.text() and "not X or Z" in panel.account.text()
    user.select(panel.options.fields["by"], "age (as a number)")
    assert panel.result.comparison.question.column == "age" and not panel.morph.isVisible()


def test_without_a_table_the_panel_offers_to_attach_one(start, tmp_path):
    folder = write_clinic(tmp_path)
    rows = (folder / "subjects.csv").read_text()
    (folder / "subjects.csv").unlink()
    user = start(folder)
    (tmp_path / "later.csv").write_text(rows)
    panel = user.open_tab("Groups")
    assert "attach a subject table" in panel.sentence.text()
    user.push("Subject table…", panel)
    user.answer_dialog(tmp_path / "later.csv")
    assert "calibre" in panel.sentence.text() and not panel.attach.isVisible()


def test_presenting_leaves_no_name_in_the_panel_open_or_not(user):
    user.window.editor.set_excluded(NAMES[:1], "moved")
    panel = user.open_tab("Groups")
    user.select(panel.options.fields["plot"], "Calibre by subject")
    assert "Secret00" in panel.account.text()
    user.open_tab("Pair")
    user.choose("present")
    user.push("Present")
    assert "Secret" not in all_text(user.window) and not panel.plot.plot
    user.open_tab("Groups")
    assert "Left out Tree0" in panel.account.text() and "Secret" not in all_text(user.window)
    assert "Secret" not in str(panel.plot.plot.marks)
