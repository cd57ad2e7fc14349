import pytest
from PySide6.QtWidgets import QLabel

import treeviewer
from tests.leafy import named_trees
from tests.shorter_scans import cut
from tests.varied import write_cohort
from treeviewer.model.wording import measured


def test_the_pair_panel_sets_the_inlet_rule_and_the_metric(start, tmp_path):
    tree = treeviewer.demo_subjects()[0].grow()
    treeviewer.write(tree, tmp_path / "long.vtp")
    treeviewer.write(cut(tree, 30), tmp_path / "short.vtp")
    user = start(tmp_path / "long.vtp", tmp_path / "short.vtp")
    panel = user.window.centre.pair_panel
    assert user.stage.path.length < 0.01
    user.tick("standard_inlet")
    plain = user.stage.path.length
    assert plain == pytest.approx(30, abs=1)
    user.select(panel.metric_box, "QED with radius")
    user.wait()
    assert user.stage.path.length > plain + 1
    assert "wall's area" in panel.method.text()


def test_a_refused_metric_leaves_no_result_of_the_one_before(start, tmp_path):
    for name, reach in (("one", 5), ("two", 8)):
        treeviewer.write(
            treeviewer.Tree.from_vectors([-1, 0, 0], [(0, 9), (-4, 4), (reach, 4)]), tmp_path / f"{name}.vtp"
        )
    user = start(tmp_path)
    panel = user.window.centre.pair_panel
    assert user.stage.path
    user.select(panel.metric_box, "QED with radius")
    assert "radi" in user.told and not user.stage.path and not user.window.centre.timeline.result.text()
    user.choose("undo")
    assert user.stage.path


def test_a_metric_with_no_geodesic_leaves_the_window_whole(start, tmp_path):
    user = start(*sorted(write_cohort(tmp_path / "cohort").glob("*.swc"))[:3])
    panel, timeline = user.window.centre.pair_panel, user.window.centre.timeline
    by_qed, length = timeline.result.text(), user.stage.path.length
    user.select(panel.metric_box, "Bottleneck")
    apart = f"Bottleneck = {measured(treeviewer.distance(*user.stage.trees, metric='bottleneck'), 'mm')}"
    assert timeline.result.text() == f"{apart}\nMorph: {by_qed}"
    assert user.stage.path.length == length and timeline.track.isEnabled()
    assert panel.sentence.text().startswith(apart) and "morph is by QED" in panel.sentence.text()
    assert "exact bottleneck distance" in panel.method.text()
    assert "by QED" in user.open_tab("Variation").page.account.text()
    mean = user.open_tab("Mean")
    assert "by QED" in mean.account.text() and "bottleneck" not in mean.method.text()
    user.select(mean.options.fields["centre"], "Medoid")
    assert "QED" not in mean.account.text() and "bottleneck" in mean.method.text()


def test_automatic_says_what_it_means_on_each_tab_until_a_metric_is_chosen(start, tmp_path):
    for tree in named_trees():
        treeviewer.write(tree, tmp_path / f"{tree.name}.vtp")
    user = start(tmp_path)
    timeline = user.window.centre.timeline
    assert user.window.centre.pair_panel.metric_box.currentText() == "Automatic (QED)"
    assert user.open_tab("Mean").metric_box.currentText() == "Automatic (QED)"
    panel = user.open_tab("Distances")
    assert panel.metric_box.currentText() == "Automatic (Elastic QED)" and "by Elastic QED" in panel.account.text()
    assert timeline.result.text().startswith("QED") and "timeline gives plain QED" in panel.why.text()
    user.select(panel.metric_box, "Elastic QED")
    assert timeline.result.text().startswith("Elastic QED") and not panel.why.isVisible()
    user.select(panel.metric_box, "QED")
    assert "by QED" in panel.account.text()
    user.select(panel.metric_box, "Automatic (Elastic QED)")
    assert user.study.settings.metric == "auto" and "by Elastic QED" in panel.account.text()
    panel = user.open_tab("Map")
    words = " ".join(label.text() for label in panel.findChildren(QLabel) if label.isVisible())
    assert "timeline gives plain QED" in words and "n = 10" in words and "Elastic" not in words
    assert panel.plot.visibleRegion().boundingRect() == panel.plot.rect()


def test_no_morph_or_mean_waits_for_the_elastic_kernels(start, tmp_path, monkeypatch):
    asked = set()
    monkeypatch.setattr("treeviewer.ui.jobs.kernels_compiled", lambda package: not asked.add(package))
    for tree in named_trees()[3:7]:
        treeviewer.write(tree, tmp_path / f"{tree.name}.vtp")
    user = start(tmp_path)
    user.open_tab("Mean")
    assert user.stage and asked == {"engine"}
    user.open_tab("Map")
    assert asked == {"engine", "engine.spaces.elastic"}
