from PySide6.QtCore import Qt

import treeviewer
from tests.formats.plants.test_mtg import mtg
from treeviewer.model.wording import measured

GAVE_WAY = "QED needs coordinates, so these phylograms are compared by BHV."


def offered(box):
    rows = [box.model().index(row, 0) for row in range(box.count())]
    return [row.data() for row in rows if row.flags() & Qt.ItemFlag.ItemIsEnabled]


def test_a_newick_collection_works_in_every_tab_on_the_defaults(start, tmp_path):
    (path := tmp_path / "gene.nwk").write_text(
        "".join(f"((a:1,{x}:1):{1 + n / 10},({y}:1,d:1):1);\n" for n, (x, y) in enumerate(["bc", "cb"] * 4))
    )
    user = start(path)
    user.open_tab("Pair")
    pair, timeline = user.window.centre.pair_panel, user.window.centre.timeline
    apart = measured(treeviewer.distance(*user.stage.trees), "")
    assert timeline.result.text() == f"BHV = {apart}" and timeline.track.isEnabled()
    assert pair.sentence.text().startswith(GAVE_WAY) and not pair.options["align"].isVisible()
    assert pair.metric_box.currentText() == "Automatic (BHV)" and "QED" not in offered(pair.metric_box)

    assert not pair.readings.found
    user.push("Distance by each metric", pair)
    user.wait()
    found = {own.metric.title: own.text for own in pair.readings.found}
    assert ["Automatic (BHV)", *found] == offered(pair.metric_box) and found["BHV"] == f"= {apart}"
    pair.readings.linkActivated.emit("edit-count")
    user.wait()
    assert timeline.result.text() == f"Edit count {found['Edit count']}\nMorph: BHV = {apart}"
    user.choose("undo")

    for title in ("Distances", "Map", "Mean"):
        assert user.open_tab(title).account.text().startswith(GAVE_WAY)
    assert user.stage.exhibit.subject.frame.phylogram
    assert "without coordinates" in user.open_tab("Variation").page.sentence.text()


def test_plants_are_compared_once_a_metric_that_suits_them_is_chosen(start, tmp_path):
    (path := tmp_path / "orchard.mtg").write_text(mtg("/P1/U1/E1<<E3+U2/E1<E2", "/P2/U1/E1<E2<U2/E1"))
    user = start(path)
    user.open_tab("Pair")
    pair = user.window.centre.pair_panel
    assert "choose the metric Edit count" in pair.sentence.text()
    user.select(pair.metric_box, "Edit count")
    said = user.window.centre.timeline.result.text()
    assert said.endswith(" edits") and pair.sentence.text().startswith(said) and "no morph" in pair.sentence.text()
    assert user.open_tab("Distances").sentence.text() == f"The two trees lie {said.split(' ', 3)[3]} apart."
