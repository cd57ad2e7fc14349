"""A short random walk, and a planted fault for each thing that a walk looks for."""

import gc
import multiprocessing
import threading
import time

import pytest
from PySide6.QtCore import QObject, QTimer, qWarning
from PySide6.QtWidgets import QMessageBox, QWidget

from tests.journeys.walk import leaks
from tests.journeys.walk.files import plain_files
from tests.journeys.walk.walker import Walk, pause
from treeviewer.ui import timeline

SLOW = ("&File/figures", "save_report", "Save figure…", "Save sheet…", "Save the report…", "demo")
"""These start another process, or bring large trees."""


@pytest.fixture
def walk(qtbot, tmp_path, monkeypatch, tick_ms):
    monkeypatch.setattr(timeline, "_TICK_MS", tick_ms)
    gc.collect()
    gc.freeze()
    return Walk(1, plain_files(tmp_path), tmp_path, barred=SLOW)


def found(walk, kind):
    return " ".join(fault.details for fault in walk.faults if fault.kind == kind)


def test_a_short_walk_finds_no_fault(walk):
    walk.run(100)
    assert not walk.faults, "\n".join([*walk.actions, *(fault.details for fault in walk.faults)])
    assert walk.during_jobs and walk.compared


def test_planted_errors_leaks_and_growth_are_found(walk):
    ballast, over = [], threading.Event()
    process = multiprocessing.get_context("spawn").Process(target=time.sleep, args=(600,), daemon=True)
    with walk.watching():
        window = walk.user.window
        QTimer.singleShot(0, lambda: {}["in a slot"])
        window.jobs.start("planted", "", lambda job: iter({}["in a job"]), print)
        qWarning("from Qt")
        QMessageBox(QMessageBox.Icon.Critical, "", "in a box", parent=window).open()
        for _ in range(5):
            walk.actions += ["leak"] * 125
            ballast.append((b"x" * 20_000_000, [[] for _ in range(5_000)], [QObject(window) for _ in range(50)]))
            walk.measure()
        ballast.append(QWidget(objectName="forgotten"))
        threading.Thread(target=over.wait, name="endless", daemon=True).start()
        process.start()
    over.set()
    process.kill()
    process.join()
    assert "in a slot" in found(walk, "exception") and "in a job" in found(walk, "exception")
    assert (found(walk, "Qt warning"), found(walk, "message")) == ("from Qt", "in a box")
    assert all(word in found(walk, "leak") for word in ("forgotten", "endless", process.name))
    assert "python_objects" in found(walk, "growth") and "qt_objects" in found(walk, "growth")
    assert "megabytes" in found(walk, "growth") or not leaks.resident_megabytes()


def test_a_stale_picture_morph_and_panel_are_found(walk, monkeypatch):
    def only_stale(words):
        walk.check()
        assert len(walk.faults) == 1 and words in found(walk, "stale")
        walk.faults.clear()

    monkeypatch.setattr("tests.journeys.walk.walker._PATIENCE_SECONDS", 300)  # a busy machine must not cancel the job
    with walk.watching():
        window, workspace = walk.user.window, walk.user.window.workspace
        window.player.set_playing(False)
        window.chrome.actions["tab Distances"].trigger()
        walk.settle()
        while window.state.time_moving:
            pause(20)
        walk.check()
        assert not walk.faults and {*walk.compared} == {"morph", "picture", "panel distances"}

        window.views.main._image.fill(0)
        only_stale("the picture")
        window.views.hide()

        workspace.history.study = workspace.study.with_pair(*workspace.study.pair[::-1])  # and nobody is told
        only_stale("the trees in view")

        monkeypatch.setattr(window.analyses, "_announcing", True)  # so it misses the next change
        window.chrome.actions["tab Distances"].trigger()
        workspace.set_pair(None, None)
        workspace.do("Remove tree", workspace.study.removed(workspace.study.entries[-1].key))
        only_stale("kind='distances'")
    assert not walk.faults


def test_no_page_outlives_the_window(walk):
    with walk.watching():
        window = walk.user.window
        window.analyses.options["Persistence"]["page"] = "Cohort images"
        for name in ("Segment", "tab Branching", "tab Persistence"):
            window.chrome.actions[name].trigger()
            while "tab" in window.jobs.running:
                pause(5)
    assert not walk.faults
