"""The option that cuts trees to one depth, in the window, a command and a study."""

import numpy as np
import pytest

import treeviewer
from tests.small_cohorts import person
from treeviewer import Cohort, Settings
from treeviewer.cli.commands import run


@pytest.fixture
def scans(tmp_path):
    """With 8, 7 and 6 tips."""
    (folder := tmp_path / "scans").mkdir()
    for seed, branches in enumerate((15, 13, 11)):
        treeviewer.write(person(seed, branches=branches), folder / f"p{seed}.swc")
    return folder


def test_the_window_cuts_a_pair_alone_and_with_its_cohort_and_says_which(start, scans, tmp_path):
    user = start(scans)
    panel = user.window.centre.pair_panel

    def shown_tips():
        return [int(tree.is_tip.sum()) for tree in user.stage.trees]

    user.tick("common_depth")
    assert shown_tips() == [7, 7] and panel.depth_caveat.isVisible()
    assert "these two trees (7 tips, set by p1)" in panel.histories[next(iter(panel.histories))].text()
    treeviewer.save_study(user.study, tmp_path / "cut.treeviewer")
    assert treeviewer.open_study(tmp_path / "cut.treeviewer").settings.common_depth

    distances = user.open_tab("Distances")
    assert "3 trees (6 tips, set by p2)" in distances.parts.account.text()
    assert shown_tips() == [6, 6]
    assert user.stage.path.length == pytest.approx(Cohort.of(user.study).under("qed").distances()[0, 1])
    user.open_tab("Pair")
    user.key("Ctrl+Z")
    assert shown_tips() == [8, 7] and not panel.depth_caveat.isVisible()


def test_a_command_and_a_result_name_the_depth(scans, capfd):
    assert run(["distances", str(scans), "--common-depth"]) == 0
    table, notes = capfd.readouterr()
    study = treeviewer.open_study(scans).with_settings(Settings(common_depth=True))
    matrix = np.array([row.split(",")[1:] for row in table.splitlines()[1:]], float)
    np.testing.assert_allclose(matrix, Cohort.of(study).distances(), rtol=1e-4)
    result = treeviewer.centre_of(study)
    for words in notes, result.account, result.method:
        assert "the common depth of 3 trees (6 tips, set by p2)" in words
