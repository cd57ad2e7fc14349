import csv
import json

import numpy as np
import pytest

import treeviewer
from tests.stenoses import narrowed_in_radii
from treeviewer.cli.commands import commands
from treeviewer.formats.tables.results import is_our_result
from treeviewer.render.stage import Role


@pytest.fixture
def scans(tmp_path):
    tree = treeviewer.demo_subjects()[0].grow()
    paths = tmp_path / "2024.vtp", tmp_path / "2025.vtp"
    for own, path in zip((tree, narrowed_in_radii(tree, "LMB", 0.5)), paths, strict=True):
        treeviewer.write(own, path)
    return paths


def turned_to(user, title):
    tab = user.open_tab("Measures")
    user.click(tab.buttons[title])
    user.until(lambda: tab.page.finished)
    user.wait()
    return tab.page


def test_a_narrowing_is_marked_and_the_plot_points_into_the_view(start, scans):
    user = start(scans[1])
    page, state = turned_to(user, "Profile"), user.window.state
    assert "in LMB" in page.sentence.text()
    assert len(state.glows["ProfilePage places"].rings[Role.A]) == len(page.result.found)

    page.along.hovered.emit(30)
    (ring,) = state.glows["ProfilePage places"].rings[Role.A]
    assert np.allclose(ring[:-1].mean(axis=0) + state.stage.origins[0], page.result.calibre.line.points[30])

    user.select(page.goal, "To RMB right main")
    assert page.sentence.text().startswith("On the way to RMB: no narrowing.")
    tab = user.open_tab("Measures")
    user.click(tab.buttons["Follow-up"])
    user.until(lambda: "pick one as B" in tab.page.sentence.text())
    assert "ProfilePage places" not in state.glows


def test_the_order_of_two_scans_is_asked_for_and_saved(start, scans, tmp_path):
    user = start(*scans)
    page = turned_to(user, "Follow-up")
    assert "LMB −" in page.sentence.text()
    assert "not known" in page.account.text()
    rings = user.window.state.glows["FollowUpPage places"].rings[Role.A]
    assert len(rings) == len(page.result.shown.flagged) > 0

    user.select(page.order, "B is the earlier scan (2025)")
    user.until(lambda: "LMB +" in page.sentence.text())
    assert "not known" not in page.account.text()

    user.choose("save")
    user.answer_dialog(tmp_path / "both.treeviewer")
    user.choose("close_all")
    user.window.analyses.options.clear()
    user.drop(tmp_path / "both.treeviewer")
    user.until(lambda: page.finished)
    assert "LMB +" in page.sentence.text() and "not known" not in page.account.text()


def test_the_commands_give_the_same(scans, tmp_path, capsys):
    tables = [tmp_path / f"{name}.csv" for name in ("profile", "narrowings", "change")]
    earlier, later = map(str, scans)
    commands.main(["profile", later, f"-o{tables[0]}", f"--narrowings={tables[1]}", "--json"], standalone_mode=False)
    tightest = json.loads(capsys.readouterr().out)["narrowings"][0]
    assert (tightest["name"], tightest["diameter lost (%)"]) == ("LMB", pytest.approx(50, abs=5))

    commands.main(["follow-up", earlier, later, f"-o{tables[2]}"], standalone_mode=False)
    rows = csv.DictReader(tables[2].read_text("utf-8-sig").splitlines())
    assert [(row["name"], row["synthetic"]) for row in rows if row["status"] == "narrower"] == [("LMB", "yes")]
    assert all(map(is_our_result, tables))
