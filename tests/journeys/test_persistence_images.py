"""A researcher asks where the barcodes of a cohort change with age, and which branches that is."""

import numpy as np
from PySide6.QtTest import QTest

from tests.varied import write_cohort
from treeviewer.render.stage import Role


def test_the_pixels_that_change_with_age_point_at_the_branch_that_grows(start, tmp_path):
    user = start(write_cohort(tmp_path / "trees"))
    tab = user.open_tab("Persistence")
    user.push("Cohort images", tab)
    user.wait()
    panel = tab.pages["Cohort images"]
    user.select(panel.options.fields["function"], "Path distance")
    user.select(panel.options.fields["by"], "age (as a number)")
    assert panel.sentence.text().startswith("The bars of path distance change with age")
    assert "Left out p13" in panel.account.text() and panel.parts.save_table.isEnabled()

    slopes = panel.result.found.differences["change per unit of age"]
    pixel = tuple(map(int, np.unravel_index(slopes.argmin(), slopes.shape)))  # where the young have their bar
    QTest.mouseMove(panel.plot, panel.plot.place_of(pixel))
    user.until(lambda: "pixel" in user.window.state.glows)
    lit = user.stage.trees[0].ends[user.window.state.glows["pixel"].strands[Role.A]]
    assert len(lit) == 1 and lit[0, 0] < -10 and "corrected p" in panel.plot.under_pointer.label

    user.select(panel.options.fields["image"], "Mean of all")
    assert panel.plot.plot.title == "Mean of all"
    user.push("Diagram", tab)
    assert "pixel" not in user.window.state.glows
