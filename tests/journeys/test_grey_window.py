import csv
import threading
from dataclasses import replace
from zipfile import ZipFile

import nibabel
import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication
from scipy import ndimage

from tests.journeys.test_pseudonyms import all_text
from tests.tracing.grey.vessels import phantom
from treeviewer.render.grey_layers import ADDED, DROPPED, INKS, KEPT
from treeviewer.render.theme import DARK, rgb
from treeviewer.study.figures import pinned
from treeviewer.tracing.grey import segmenting
from treeviewer.ui.grey.offers import ADJUST, SEGMENT_ANYWAY
from treeviewer.ui.workspace import Mode


@pytest.fixture
def photo(tmp_path):
    """Dark vessels with three faint gaps, in noise."""
    Image.fromarray((200 - 80 * phantom(2).image).clip(0, 255).astype(np.uint8)).save(path := tmp_path / "Adler.png")
    return path


def segmenting_of(user, path):
    user.key("Ctrl+I")
    user.answer_dialog(path)
    return user.window.centre.segment


def point_at(user, widget, place):
    still = Qt.MouseButton.NoButton, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(widget, QMouseEvent(QEvent.Type.MouseMove, QPointF(place), QPointF(place), *still))
    user.wait()


def unfiltered(user, view, **thresholds):
    if view.side.vesselness.isChecked():
        user.push("Vesselness filter")
    user.select(view.side.vessels, "Bright vessels")
    for name, value in thresholds.items():
        view.side.dials[name].number.setValue(value)
    user.wait()
    return view.work.settled.segmentation


def hold_back(monkeypatch, name):
    """That step of segmenting then waits for the event."""
    go, step = threading.Event(), getattr(segmenting, name)
    monkeypatch.setattr(segmenting, name, lambda *given: go.wait(60) and step(*given))
    return go


def test_a_dropped_image_gives_a_tree_that_can_be_adjusted_traced_again_and_undone(start, folder, photo):
    user = start(folder)
    user.drop(photo)
    first = user.tree
    assert (user.window.workspace.mode, first.name, first.is_tip.sum()) == (Mode.CHECK, "Adler", 4)
    assert "segmented on the defaults" in user.told
    user.push(ADJUST, user.window.banner)
    view = user.window.centre.segment
    before, plot = view.work.settled.segmentation, view.side.plot
    assert (view.side.vessels.currentText(), view.side.sentence.text()) == ("Dark vessels", before.sentence)

    user.drag(plot, grip := plot.place_of("level"), grip + QPoint(25, 0))
    user.wait()
    after = view.work.settled.segmentation
    assert after.thresholds.level == view.side.dials["level"].number.value() > before.thresholds.level
    assert 0 < after.mask.sum() < before.mask.sum()
    user.drag(plot, grip := plot.place_of("persistence"), grip - QPoint(6, 6))
    user.wait()
    assert view.work.settled.segmentation.thresholds.persistence != before.thresholds.persistence

    user.push("Trace")
    assert (user.window.workspace.mode, user.listed) == (Mode.CHECK, ["one", "three", "two", "Adler"])
    assert user.tree.radii.mean() < first.radii.mean()
    assert f"above {after.thresholds.level:.4g}" in user.tree.repairs[0]
    user.key("Ctrl+Z")
    assert user.tree is first
    user.key("Ctrl+4")
    assert view.work.thresholds == before.thresholds


def test_a_saved_study_is_adjusted_from_its_own_settings(start, folder, photo, tmp_path):
    user = start(folder)
    view = segmenting_of(user, photo)
    view.side.dials["level"].number.setValue(3.5)
    user.wait()
    chosen = view.work.settled.segmentation
    user.push("Trace")
    user.choose("save")
    user.answer_dialog(tmp_path / "kept.treeviewer")
    assert str(tmp_path).encode() not in ZipFile(tmp_path / "kept.treeviewer").read("study.json")

    again = start(tmp_path / "kept.treeviewer")
    again.window.workspace.look_at(again.study["Adler"].key, Mode.SEGMENT)
    view = again.window.centre.segment
    assert "Choose Adler.png" in view.invitation.text()
    again.choose("adjust")
    again.answer_dialog(photo)
    assert view.work.settled.segmentation.settings == chosen.settings
    assert np.array_equal(view.work.settled.segmentation.mask, chosen.mask)
    view.side.dials["level"].number.setValue(3)
    again.wait()
    assert "earlier settings" in view.readout.text()
    again.push("Trace")
    assert again.listed == user.listed and "in place of" in again.window.job_bar.currentMessage()


def test_the_mask_and_the_diagram_point_at_each_other(start, folder, tmp_path):
    values = np.full((60, 80), 10, np.uint8)
    values[10:40, 10:40], values[14:36, 14:36] = 200, 30  # a ring
    values[46:50, 5:35], values[46:50, 35:39], values[46:50, 39:75] = 180, 70, 160  # a vessel with a gap
    values[20:23, 60:63] = 110  # a speck
    Image.fromarray(values).save(tmp_path / "ring.png")
    user = start(folder)
    view = segmenting_of(user, tmp_path / "ring.png")
    found = unfiltered(user, view, level=100, persistence=85, saddle=50, gap=10, loops=0)
    image, plot = view.viewer.view, view.side.plot

    def colour_at(cell):
        place = image.place_of(np.array(cell)).toPoint()
        return user.see(image)[place.y(), place.x()]

    def shows(cell, state):
        ink, shade = INKS[state], int(view.viewer.shades()[cell])
        return np.allclose(colour_at(cell), ink.opacity * np.array(rgb(ink.colour)) + (1 - ink.opacity) * shade, atol=3)

    assert shows((21, 61), KEPT)
    assert shows(tuple(found.joins[0][len(found.joins[0]) // 2]), ADDED)
    assert shows((48, 60), KEPT)
    view.side.dials["persistence"].number.setValue(105)
    user.wait()
    assert shows((21, 61), DROPPED)

    point_at(user, image, image.place_of(np.array([21, 61])))
    assert (plot.pins[0][:2], view.readout.text()) == ((110, 10), "Component from 110 to 10, lasting 100: dropped.")
    point_at(user, image, image.place_of(np.array([25, 25])))
    assert (plot.pins[0][:2], view.readout.text()) == ((200, 30), "Loop from 200 to 30, lasting 170: left open.")
    point_at(user, image, image.place_of(np.array([3, 75])))
    assert (plot.pins, user.count(image, DARK.highlight)) == ([], 0)

    point_at(user, plot, plot.place_of((1, 0)))
    assert (values[*image.glow.ring.T] == 200).all()
    assert user.count(image, DARK.highlight) > 500
    [part] = np.flatnonzero(found.analysis.diagrams[0].births == 160).tolist()
    point_at(user, plot, plot.place_of((0, part)))
    assert np.array_equal(image.glow.cells > 0, values == 160)
    user.click(plot, plot.place_of((0, part)))
    point_at(user, plot, QPoint(1, 1))
    assert plot.pins
    user.click(plot, QPoint(1, 1))
    assert not plot.pins


def test_a_volume_is_seen_in_true_slices_and_pointing_goes_to_a_cavity(start, folder, tmp_path):
    values = np.random.default_rng(0).uniform(0, 5, (40, 30, 12)).astype(np.float32)
    values[4:36, 4:8, 1:3] += 80
    values[24:33, 16:25, 7:12] = 100
    values[27:30, 19:22, 9] = 20
    nibabel.save(nibabel.Nifti1Image(values, np.diag([0.5, 0.5, 2, 1])), tmp_path / "scan.nii")
    user = start(folder)
    view = segmenting_of(user, tmp_path / "scan.nii")
    found = unfiltered(user, view, level=50, persistence=30, loops=0)
    viewer, image = view.viewer, view.viewer.view
    assert (viewer.planes.currentText(), viewer.depth_label.text()) == ("Axial", "Slice 7 of 12")
    assert not viewer.seen(view.work.masked.states).any()

    user.select(view.side.features, f"Cavities ({len(found.analysis.diagrams[2]):,})")
    point_at(user, view.side.plot, view.side.plot.place_of((2, 0)))
    assert (viewer.depth_label.text(), (image.glow.cells == 2).sum()) == ("Slice 10 of 12", 9)
    user.select(viewer.planes, "Coronal")
    assert (image.glow.cells == 2).sum() == 3
    step = image.place_of(np.array([1, 1])) - image.place_of(np.array([0, 0]))
    assert step.y() / step.x() == pytest.approx(4)

    user.select(view.side.features, "All features")
    user.push("Projection")
    assert (viewer.seen(view.work.masked.states) == KEPT).sum() == 32 * 2 + 9 * 5
    point_at(user, image, image.place_of(np.array([10, 30])))  # the tube, low in the body
    assert view.readout.text().startswith("Component from 84.")

    user.push("Save mask…")
    user.answer_dialog(tmp_path / "mask.nii.gz")
    saved = nibabel.load(tmp_path / "mask.nii.gz")
    assert np.array_equal(saved.get_fdata() > 0, values > 50)


def test_a_refused_image_can_be_segmented_anyway_and_is_never_saved_over(start, tmp_path):
    noise = ndimage.gaussian_filter(np.random.default_rng(0).normal(120, 60, (90, 90)), 1).astype(np.uint8)
    Image.fromarray(noise).save(path := tmp_path / "noise.png")
    content, user = path.read_bytes(), start(path)
    assert user.window.banner.is_warning
    user.push(SEGMENT_ANYWAY)
    view = user.window.centre.segment
    found = unfiltered(user, view, level=130, persistence=10)
    for button, name in (("Save figure…", "figure.svg"), ("Save table…", "table.csv"), ("Save mask…", "mask.png")):
        user.push(button)
        user.answer_dialog(tmp_path / name)
    assert "joined or filled" in (tmp_path / "figure.svg").read_text()
    with (tmp_path / "table.csv").open(encoding="utf-8-sig") as table:
        assert len(list(csv.DictReader(table))) == sum(map(len, found.analysis.diagrams.values()))
    assert np.array_equal(np.array(Image.open(tmp_path / "mask.png")) > 0, found.mask)

    user.push("Save mask…")
    user.dialog.setOption(user.dialog.Option.DontConfirmOverwrite)
    user.answer_dialog(path)
    assert ("being segmented" in user.told, path.read_bytes()) == (True, content)

    segmenting_of(user, tmp_path / "table.csv")
    assert view.invitation.isVisible()
    assert view.invitation.text().startswith("table.csv: ")


def test_tracing_replaces_the_demo_and_presenting_hides_the_image(start, folder, photo):
    user = start(folder)
    user.window.workspace.is_demo = True  # the real one is slow to grow
    view = segmenting_of(user, photo)
    view.side.dials["level"].slider.triggerAction(view.side.dials["level"].slider.SliderAction.SliderPageStepAdd)
    user.wait()
    chosen = view.work.thresholds
    user.push("Trace")
    assert user.listed == ["Adler"]
    user.key("Ctrl+4")
    user.choose("present")
    user.push("Present")
    assert "pseudonyms" in view.invitation.text()
    assert not view.viewer.isVisible()
    assert "Adler" not in all_text(user.window)
    user.choose("present")
    assert view.viewer.isVisible()
    assert view.work.settled.segmentation.thresholds == chosen


def test_work_can_be_cancelled_overtaken_and_left_running(start, folder, photo, monkeypatch):
    user = start(folder)
    user.window.resize(683, 384)
    view = segmenting_of(user, photo)
    assert not user.window.tree_list.isVisible()
    user.window.resize(1366, 768)
    user.until(user.window.tree_list.isVisible)
    work, level = view.work, view.side.dials["level"].number
    go, first, outline = hold_back(monkeypatch, "segment"), work.thresholds, user.see(view.viewer.view)
    for value in (4, 5, 6):
        level.setValue(value)
    assert (user.see(view.viewer.view) != outline).any()
    assert not (view.trace_button.isEnabled() or view.side.save_mask.isEnabled())
    go.set()
    user.wait()
    assert work.settled.segmentation.thresholds == replace(first, level=6)

    go = hold_back(monkeypatch, "analyse")
    user.click(view.side.vesselness, QPoint(8, 8))
    user.until(user.window.job_bar.cancel.isVisible)
    user.click(user.window.job_bar.cancel)
    go.set()
    assert (view.side.sentence.text(), view.side.plot.plot) == ("Stopped before the end.", None)
    user.push("Resume")
    assert work.settled.segmentation.settings.filter == "none"
    user.click(view.side.vesselness, QPoint(8, 8))
    assert user.window.jobs.running  # the fixture closes the window now, and looks for threads


def test_the_retina_becomes_vessels_over_its_photograph(start, folder, data):
    user = start(folder)
    view = segmenting_of(user, data / "vessel/retina/retina-green.png")
    found = view.work.settled.segmentation
    drawn = [mark for mark in view.side.plot.plot.marks if getattr(mark, "ids", None)]
    assert sum(len(mark.ids) for mark in drawn) < len(found.analysis.diagrams[0]) / 5
    point_at(user, view.side.plot, view.side.plot.place_of((0, 0)))
    assert view.readout.text().endswith("kept.")
    assert (view.viewer.view.glow.cells > 0).sum() > found.mask.sum() / 2
    user.push("Trace")
    assert (user.tree.dimension, user.window.centre.tree_panel.adjust.isVisible()) == (2, True)
    assert user.tree.is_tip.sum() > 50
    seen = user.see(user.window.views.main)
    assert ((np.ptp(seen, axis=2) < 12) & (seen.min(axis=2) > 40)).mean() > 0.2  # the photograph


def test_a_figure_is_kept_with_the_settings_of_now_and_not_those_of_the_last_mask(start, folder, photo):
    user = start(folder)
    view = segmenting_of(user, photo)
    user.window.workspace.do("Change options", user.study.with_settings(replace(user.study.settings, align=False)))
    assert not pinned(user.study, view.side.parts.report.recipe).settings.align
