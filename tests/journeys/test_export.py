"""A researcher exports figures and movies, and keeps some in the study."""

import csv
import multiprocessing
import runpy
import threading
from dataclasses import replace

import av
import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QLineEdit

import treeviewer
from tests.journeys.clinic import write_clinic
from tests.journeys.test_pseudonyms import all_text
from tests.study.anatomy.test_route import straight_airway
from treeviewer.render.theme import COLOUR_A, COLOUR_B, rgb
from treeviewer.runtime.elsewhere import Worker
from treeviewer.ui.export import subject

ODD = "<b>A & B</b> $x$"


@pytest.fixture
def output(tmp_path):
    (tmp_path / "output").mkdir()
    return tmp_path / "output"


def share_of(picture, colour):
    return (np.abs(np.asarray(picture.convert("RGB"), int) - rgb(colour)).max(axis=2) < 40).mean()


def listed(user):
    return [user.dialog.listing.item(row).text().strip() for row in range(user.dialog.listing.count())]


def name_it(user, name, verb):
    user.dialog.findChild(QLineEdit).setText(name)
    user.push(verb)


def test_the_view_is_exported_as_it_is_shown_at_the_size_that_is_told(start, folder, output, monkeypatch):
    user, followed, follow = start(folder), [], subject.follow
    monkeypatch.setattr(subject, "follow", lambda *given: followed.append(given) or follow(*given))
    user.choose("overlay")
    user.push("Export")
    dialog = user.dialog
    user.fill(width=2)
    assert "width must be from" in dialog.preview.sentence.text() and not dialog.frame.save.isEnabled()
    user.push("Transparent")
    user.fill(width=127, height="50,8", dpi=100)
    assert dialog.showing.caption.text().startswith("127 × 50.8 mm  ·  500 × 200 pixels") and len(followed) == 1
    assert len(np.unique(user.see(dialog.preview)[dialog.preview.sheet.top() + 1, 100:120], axis=0)) == 2
    user.push("Copy picture")
    assert QApplication.clipboard().image().size().toTuple() == (500, 200)
    user.answer_dialog(output / "t0.5")
    assert not user.dialog
    with Image.open(output / "t0.5.png") as picture:
        assert picture.size == (500, 200) and picture.getpixel((0, 0))[3] == 0
        assert min(share_of(picture, COLOUR_A), share_of(picture, COLOUR_B)) > 0.003

    before = (output / "t0.5.png").read_bytes()
    user.choose("overlay")
    user.key("Ctrl+E")
    assert user.dialog.showing.caption.text().startswith("127 × 50.8 mm")
    user.push("Save…")
    assert user.dialog.directory().absolutePath() == output.as_posix()
    for answer in ("Cancel", "Replace"):
        assert (output / "t0.5.png").read_bytes() == before
        user.answer_dialog(output / "t0.5")
        assert user.dialog.text() == "t0.5.png exists already. Replace it?"
        user.push(answer)
    assert (output / "t0.5.png").read_bytes() != before


def test_a_close_view_of_a_result_has_the_same_middle_as_the_window(start, tmp_path, output):
    user = start(write_clinic(tmp_path))
    user.open_tab("Mean")
    view = user.window.views.main
    goal, middle = user.where(view, 6), view.rect().center()
    user.drag(view, goal, middle, Qt.MouseButton.RightButton)
    user.scroll(view, middle, 14)
    user.rest()
    shown = user.see(view)[middle.y(), middle.x()]
    user.push("Export")
    user.fill(dpi=60)
    assert user.dialog.frame.keep.isEnabled()
    recipe = user.dialog.drawer.content.recipe
    kept = treeviewer.make(user.study, "view", *recipe.parts, **recipe.options).figure
    user.answer_dialog(output / "close.png")
    tree = kept.shown.subject
    centre = kept.camera.centre + (tree.points.min(axis=0) + tree.points.max(axis=0)) / 2
    assert np.abs((centre - tree.curve(6).mean(axis=0)) @ kept.camera.rotation.T)[:2].max() < 1
    with Image.open(output / "close.png") as picture:
        assert share_of(picture, "#" + bytes(shown.tolist()).hex()) > 0.05


def test_what_does_not_apply_says_why_and_a_narrow_window_keeps_the_button(start, folder):
    user = start(folder / "one.swc")
    user.window.resize(683, 384)
    seen = threading.Event()
    user.window.jobs.start("slow", "A long title " * 10, lambda _: iter([seen.wait(60)]), lambda _: None)
    user.until(user.window.job_bar.cancel.isVisible)
    seen.set()
    user.wait()
    assert user.window.width() == 683
    user.push("Export")
    for title, reason in {
        "Morph as a strip": "one tree",
        "Cohort as a grid": "two trees or more",
        "Lettered page": "kept figures",
        "Turntable": "2D",
        "Mode of variation": "two trees or more",
    }.items():
        user.export(title)
        assert reason in user.dialog.preview.sentence.text() and not user.dialog.frame.save.isEnabled()


def test_figures_are_kept_put_on_a_page_and_drawn_again(start, folder, tmp_path, output, monkeypatch, capsys):
    user = start(folder)
    user.push("Save figure…", user.open_tab("Distances"))
    dialog = user.dialog
    user.select(dialog.fields.format, "SVG drawing")
    user.push("Keep in study…")
    name_it(user, "matrix", "Keep")
    user.export("Morph as a strip")
    dialog.subject.options.fields["frames"].setValue(2)
    user.wait()
    user.push("Keep in study…")
    user.dialog.findChild(QLineEdit).setText("matrix")
    assert not user.dialog.confirm.isEnabled()
    name_it(user, "strip", "Keep")
    user.push("Rename…")
    name_it(user, ODD, "Rename")
    assert listed(user)[-2:] == ["matrix", ODD] and "unsaved" in user.window.windowTitle()

    user.export("Lettered page")
    user.push("Later")
    assert [dialog.subject.list.item(row).text() for row in (0, 1)] == [f"(a) {ODD}", "(b) matrix"]
    user.push("Methods")
    assert dialog.showing.methods.toPlainText().startswith("(a) The geodesic")
    user.export("matrix")
    user.push("Data")
    assert dialog.showing.table.rowCount() == 3
    user.push("Save table…")
    user.answer_dialog(tmp_path / "matrix.csv")
    _, *rows = csv.reader((tmp_path / "matrix.csv").read_text("utf-8-sig").splitlines())
    expected = treeviewer.distances(treeviewer.prepare(user.study.trees))
    assert np.array([row[1:] for row in rows], float) == pytest.approx(expected)
    user.export(ODD)
    user.push("Remove")
    assert listed(user)[-1] == "matrix"

    (output / "matrix.svg").write_text("mine")
    user.push("Save all kept…")
    user.push("Choose a folder…")
    user.answer_dialog(output)
    assert (output / "matrix.svg").read_text() == "mine"
    user.push("Replace")
    assert [file.name for file in output.iterdir()] == ["matrix.svg"] and "three" in (output / "matrix.svg").read_text()
    user.key("Ctrl+Z")
    user.key("Ctrl+S")
    user.answer_dialog(tmp_path / "own.treeviewer")
    assert [saved.name for saved in treeviewer.open_study(tmp_path / "own.treeviewer").figures] == ["matrix", ODD]

    panel = user.open_tab("Distances")
    user.push("Method", panel)
    user.push("Copy Python", panel)
    (tmp_path / "again.py").write_text(QApplication.clipboard().text())
    monkeypatch.chdir(output)
    runpy.run_path(str(tmp_path / "again.py"))
    assert panel.sentence.text() in capsys.readouterr().out and (output / "distances.pdf").is_file()


def test_only_pseudonyms_are_exported_while_presenting(start, tmp_path, output):
    user = start(write_clinic(tmp_path))
    user.key("Ctrl+S")
    user.answer_dialog(tmp_path / "Secret.treeviewer")
    user.push("Export")
    user.dialog.subject.options.choose("caption", "Secret00")
    user.wait()
    user.push("Keep in study…")
    user.push("Keep")
    assert "Secret00" in listed(user)[-1]
    user.push("Close")
    user.choose("present")
    user.push("Present")
    user.select_names(*user.listed[:2])
    user.push("Export")
    dialog = user.dialog
    user.select(dialog.fields.format, "SVG drawing")
    user.export("Cohort as a grid")
    user.select(dialog.subject.options.fields["selected"], "The 2 selected")
    for title in (listed(user)[-1], "Main view", "Cohort as a grid"):
        user.export(title)
        for tab in ("Methods", "Data", "Python"):
            user.push(tab)
        texts = dialog.showing.python.toPlainText() + dialog.showing.methods.toPlainText() + all_text(user.window)
        assert "Tree0" in dialog.showing.python.toPlainText() and "Secret" not in texts
        user.push("Preview")
    user.push("Python")
    user.push("Save script…")
    user.answer_dialog(output / "grid.py")
    [copy] = output.glob("*.treeviewer")
    assert copy.name in (script := (output / "grid.py").read_text()) and "Secret" not in script
    assert [entry.name for entry in treeviewer.open_study(copy).entries] == user.listed
    user.push("Save…")
    assert "Secret" not in user.dialog.selectedFiles()[0]
    user.answer_dialog(output / "grid.svg")
    assert (drawing := (output / "grid.svg").read_text()).count(">Tree0") == 2 and "Secret" not in drawing


@pytest.mark.parametrize("closed", ["dialog", "window"])
def test_closing_during_a_preview_leaves_no_thread_or_process(start, folder, monkeypatch, closed):
    user, before = start(folder), set(multiprocessing.active_children())
    monkeypatch.setattr("treeviewer.ui.export.drawer.Worker", Worker)
    user.press("Ctrl+E")
    user.until(lambda: set(multiprocessing.active_children()) - before)
    assert "export drawing" in user.window.jobs.running
    user.dialog.reject() if closed == "dialog" else user.window.quit()
    assert set(multiprocessing.active_children()) == before
    user.until(lambda: not any(thread.name.startswith("treeviewer") for thread in threading.enumerate()))
    assert not user.told


def test_one_drawing_process_serves_export_after_export_and_ends_with_the_window(start, folder, output, monkeypatch):
    user, before = start(folder), set(multiprocessing.active_children())
    monkeypatch.setattr("treeviewer.ui.export.drawer.Worker", Worker)
    user.key("Ctrl+E")
    [process] = set(multiprocessing.active_children()) - before
    user.fill(width=30, dpi=72)
    user.answer_dialog(output / "first.png")
    user.key("Ctrl+E")
    assert not user.dialog.preview.is_stale
    user.dialog.reject()
    assert set(multiprocessing.active_children()) - before == {process} and (output / "first.png").exists()
    user.window.quit()
    assert set(multiprocessing.active_children()) == before


def test_movies_have_their_size_and_length_and_a_cancelled_one_leaves_nothing(start, tmp_path, output):
    airway = straight_airway()
    treeviewer.write(airway, tmp_path / "a.vtp")
    treeviewer.write(replace(airway, points=1.2 * airway.points), tmp_path / "b.vtp")
    user = start(tmp_path / "a.vtp", tmp_path / "b.vtp")
    user.key("Ctrl+M")
    user.fill(width=96, height=64, seconds=600)
    user.answer_dialog(output / "long.mp4", wait=False)
    user.until(lambda: any(output.iterdir()))
    user.until(user.window.job_bar.cancel.isVisible)
    user.click(user.window.job_bar.cancel)
    user.until(lambda: not any(output.iterdir()))

    user.key("Ctrl+M")
    user.export("Turntable")
    user.fill(width=80, height=64, seconds=0.2)
    user.answer_dialog(output / "turn")
    user.click(user.open_tab("Measures").buttons["Route"], QPoint(5, 5))
    user.wait()
    user.push("Save the flight…")
    user.select(user.dialog.fields.format, "Animated GIF")
    user.fill(width=64, height=72, seconds=0.1)
    user.answer_dialog(output / "flight")
    with av.open(output / "turn.mp4") as movie, Image.open(output / "flight.gif") as flight:
        video = movie.streams.video[0]
        assert (video.width, video.height, video.frames, flight.size) == (80, 64, 6, (64, 72))


def test_a_mode_and_a_flight_need_no_tab_and_their_scripts_film_them_again(
    start, tmp_path, output, monkeypatch, capsys
):
    airway = straight_airway()
    for number, stretch in enumerate([(1, 1, 1), (1.3, 1, 1), (1, 1, 1.1)]):
        treeviewer.write(replace(airway, points=stretch * airway.points), tmp_path / f"{number}.vtp")
    user = start(*sorted(tmp_path.glob("*.vtp")))
    monkeypatch.chdir(output)
    user.key("Ctrl+M")
    user.export("Fly-through")
    user.select(user.dialog.subject.options.fields["to"], "LMB")
    user.push("Methods")
    assert user.dialog.showing.methods.toPlainText().startswith("A virtual flight from the root. To LMB")
    user.export("Mode of variation")
    user.select(user.dialog.subject.options.fields["mode"], "2")
    user.fill(width=96, height=64, seconds=0.1)
    assert (methods := user.dialog.showing.methods.toPlainText()).startswith("Mode 2, from")
    user.push("Python")
    user.push("Save script…")
    user.answer_dialog(output / "mode.py")
    user.answer_dialog(output / "mode.mp4")
    runpy.run_path(str(output / "mode.py"))
    assert capsys.readouterr().out.strip() == methods and user.window.analyses.tab.title == "Pair"
    with av.open(output / "mode.mp4") as saved, av.open(output / "mode again.mp4") as again:
        frames = [[frame.to_ndarray() for frame in movie.decode(video=0)] for movie in (saved, again)]
    assert len(frames[0]) > 2 and np.array_equal(*frames)


def test_airways_can_be_coloured_by_lobe_while_a_result_fills_the_view(start, tmp_path):
    tree = treeviewer.demo_subjects()[0].grow()
    treeviewer.write(replace(tree, attributes={}), tmp_path / "airway.vtp")
    user = start(tmp_path / "airway.vtp")
    user.open_tab("Measures")
    assert user.stage.exhibit
    user.window.workspace.do("Copy", user.study.added(user.tree))
    user.wait()
    user.push("Export")
    user.export("Cohort as a grid")
    assert user.dialog.subject.options.fields["colour"].findText("Lobe") >= 0
