"""A botanist looks for the part of a tree that flowers, and saves it."""

from PySide6.QtTest import QTest

import treeviewer
from tests.zoned import write_patchy
from treeviewer.render.plots.zones import BY_ZONE, Part
from treeviewer.render.stage import Role


def test_a_zone_is_painted_lit_from_its_bar_and_saved(start, tmp_path):
    user = start(write_patchy(tmp_path / "fate"))
    tab = user.open_tab("Branching")
    user.push("Zones", tab)
    page = tab.pages["Zones"]
    assert page.sentence.text().startswith("1 of the 2 trees has more than one zone")
    user.click_name("patchy")
    user.until(lambda: page.view.in_view and user.shown == ["patchy"])
    assert page.of_tree.text().startswith("patchy has 2 zones of 2 types")

    QTest.mouseMove(page.contents, page.contents.place_of(Part(BY_ZONE, 1)))
    user.until(lambda: "branching" in user.window.state.glows)
    assert len(user.stage.trees[0].ends[user.window.state.glows["branching"].strands[Role.A]]) == 63

    user.push("Save the painted tree…", page)
    user.answer_dialog(tmp_path / "painted.vtp")
    assert treeviewer.read(tmp_path / "painted.vtp").attributes["zone_type"].tolist().count(2) == 63

    user.choose("present")  # "fate" is a word of the folder's name, which might be a patient's
    user.push("Present")
    assert "lacks 1 branch attribute" in user.told and "fate" not in user.told
