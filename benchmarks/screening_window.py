"""The window on a synthetic screening trial: how long each thing that a user does holds it up.

    python -m benchmarks.screening_window [COUNT] [small]

With `small`, the trees have seven branches and are not aligned, which leaves the list and the map as they are.
"""

import gc
import os
import resource
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.screening import COUNT
from benchmarks.screening_trees import scanned, write_trial
from tests.small_cohorts import person
from treeviewer.ui.application import start_qt
from treeviewer.ui.main_window import MainWindow

LEFT, NO_KEY = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
MOVES = 20


def small(seed, narrowed):
    return person(seed, left_length=1 - 0.1 * narrowed, branches=7)


def timed(window, title, *steps):
    """A stall is a step until it is painted, or a turn of the event loop while its jobs run.

    A full search for garbage comes in a lull, whatever was done before, and so is told apart.
    """
    stalls, searches, began = [], [], time.perf_counter()

    def note(phase, details):
        if details["generation"] == 2:
            searches.append(np.array([time.perf_counter(), time.thread_time()]) * (-1 if phase == "start" else 1))

    def turn(step):
        wall, cpu, earlier = time.perf_counter(), time.thread_time(), len(searches)
        step()
        QApplication.processEvents()
        stalls.append(np.array([time.perf_counter() - wall, time.thread_time() - cpu]) - sum(searches[earlier:]))

    gc.callbacks.append(note)
    for step in steps:
        turn(step)
    while window.jobs.running:
        time.sleep(0.005)
        turn(lambda: None)
    gc.callbacks.remove(note)
    (wall, cpu), took = 1000 * np.max(stalls, axis=0), time.perf_counter() - began
    usual = f", median {1000 * np.median(stalls[: len(steps)], axis=0)[1]:.0f}" * (len(steps) >= MOVES)
    print(f"  {title}: longest stall {wall:.0f} ms ({cpu:.0f} of CPU{usual}); over in {took:.1f} s", flush=True)
    for wall, cpu in 1000 * np.reshape(searches, (-1, 2, 2)).sum(axis=1):
        print(f"    and a full search for garbage of {wall:.0f} ms ({cpu:.0f} of CPU)")


def use_the_list(window, do):
    rows, search, workspace = window.tree_list.rows, window.tree_list.search, window.workspace
    bar, places = rows.verticalScrollBar(), [QPoint(90, 10 + 26 * row) for row in range(MOVES)]
    do("scroll the list", *(partial(bar.setValue, at * bar.maximum() // MOVES) for at in range(1, MOVES + 1)))
    do("hover in the list", *(partial(QTest.mouseMove, rows.viewport(), place) for place in places))
    do("click in the list", *(partial(QTest.mouseClick, rows.viewport(), LEFT, NO_KEY, at) for at in places[:5]))
    do("select all", partial(QTest.keyClick, rows, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier))
    assert len(workspace.selection) == rows.count()
    do("scroll with all selected", *(partial(bar.setValue, bar.maximum() - 9 * at) for at in range(MOVES)))
    do("search", *(partial(QTest.keyClicks, search, letter) for letter in "s0012"), search.clear)
    do("select none", partial(workspace.select, ()))


def use_the_map(window, do, panel):
    plot, workspace = panel.plot, window.workspace
    places = [plot.place_of(key) for key in panel.result.map.keys[-MOVES:]]
    do("hover on the map", *(partial(QTest.mouseMove, plot, place) for place in places))
    assert workspace.under_pointer
    do("click on the map", *(partial(QTest.mouseClick, plot, LEFT, NO_KEY, place) for place in places[:5]))
    for column in ("age", "site", "group"):
        do(f"colour by {column}", partial(panel.options.choose, "colour", column))
    box = plot.rect().adjusted(5, 5, -plot.width() // 2, -5)
    corners = (partial(QTest.mouseMove, plot, at) for at in (box.topRight(), box.bottomRight(), box.bottomLeft()))
    press = partial(QTest.mousePress, plot, LEFT, NO_KEY, box.topLeft())
    do("lasso", press, *corners, partial(QTest.mouseRelease, plot, LEFT, NO_KEY, box.bottomLeft()))
    lassoed = workspace.selection
    do("make them a group", QApplication.activeModalWidget().accept)
    assert workspace.study.drawn_groups
    do("undo", workspace.undo)
    do(f"select {len(lassoed):,}", partial(workspace.select, lassoed))
    do("hover among them", *(partial(QTest.mouseMove, plot, place) for place in places))


def visit(trial, settings_file, align):
    window = MainWindow(QSettings(str(settings_file), QSettings.Format.IniFormat), [trial])
    window.resize(1366, 768)
    do, workspace, actions = partial(timed, window), window.workspace, window.chrome.actions
    window.show()
    QApplication.processEvents()
    do("open the folder", lambda: None)
    window.player.seek(0.5)
    workspace.do("Change options", workspace.study.with_settings(replace(workspace.study.settings, align=align)))
    do("open Map", actions["tab Map"].trigger)
    use_the_list(window, do)
    use_the_map(window, do, window.centre.side.panels["Map"])
    for tab in ("Mean", "Groups", "Distances"):
        do(f"open {tab}", actions[f"tab {tab}"].trigger)
        assert window.centre.side.panels[tab].result
    return window


def main(count=COUNT, size=""):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = start_qt()
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        os.environ |= {"TREEVIEWER_CACHE": str(work / "cache"), "TREEVIEWER_RECOVERY": str(work / "recovery")}
        write_trial(work / "trial", int(count), small if size else scanned)
        visit(work / "trial", work / "window.ini", align=not size).quit()
    usage = resource.getrusage(resource.RUSAGE_SELF)
    print(f"{usage.ru_utime + usage.ru_stime:.0f} s of processor, {usage.ru_maxrss * 1024 / 1e9:.2f} GB")
    application.quit()


if __name__ == "__main__":
    main(*sys.argv[1:])
