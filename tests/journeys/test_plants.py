from tests.formats.plants.test_mtg import mtg
from treeviewer.ui.widgets import DropDown


def test_plants_open_on_branching_and_can_be_read_at_another_scale(start, tmp_path):
    (path := tmp_path / "orchard.mtg").write_text(mtg("/P1/U1/E1<<E3+U2/E1<E2", "/P2/U1/E1<E2<U2/E1"))
    user = start(path)
    assert user.window.analyses.tab.title == "Branching"
    assert [len(entry.tree) for entry in user.study.entries] == [5, 3]
    user.open_tab("Pair")
    assert user.stage.is_complete and not user.stage.path
    assert "Use Branching" in user.window.centre.pair_panel.sentence.text()

    user.choose("save_distances")
    assert "Use Branching" in user.told and not user.dialog

    user.choose("Check")
    user.choose("prune")
    strip = user.window.centre.edit_bar.pruning
    assert strip.criterion.count() == 1 and strip.criterion.currentData() == "beyond_generation"
    user.push("Cancel", strip)

    user.choose("read_scale")
    user.settle()
    user.select(user.dialog.findChild(DropDown), "Scale 2 (4 units of class U)")
    user.push("Read")
    assert [len(entry.tree) for entry in user.study.entries] == [2, 2]
