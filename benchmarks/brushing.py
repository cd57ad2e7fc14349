"""From a move of the mouse to the painted plot and views, in the Persistence tab; and what it costs a playing morph."""

import os
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import treeviewer
from benchmarks.inputs import space_filling_tree
from treeviewer.ui.main_window import MainWindow

LEFT, NO_KEY = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
MOVES, FRAMES = 40, 100


def wait_until(condition):
    while not condition():
        QApplication.processEvents()
        time.sleep(0.0005)


def rest(window):
    wait_until(lambda: not (window.jobs.running or window.state.time_moving))
    QApplication.processEvents()


def opened(trees, folder):
    paths = [folder / f"{side}.vtp" for side in "ab"[: len(trees)]]
    for tree, path in zip(trees, paths, strict=True):
        treeviewer.write(tree, path)
    window = MainWindow(QSettings(str(folder / "window.ini"), QSettings.Format.IniFormat), paths)
    window.resize(1366, 768)
    window.show()
    window.player.seek(0.5)
    window.chrome.actions["tab Persistence"].trigger()
    rest(window)
    return window, window.centre.side.panels["Persistence"]


def report(title, steps, shown):
    """Each step is timed until the window has painted. `shown` must change, or the steps did nothing."""
    times, seen = [], set()
    for step in steps:
        wall, cpu = time.perf_counter(), time.thread_time()
        step()
        for _ in range(2):  # a new layout asks for its painting in a second round
            QApplication.processEvents()
        times.append((time.perf_counter() - wall, time.thread_time() - cpu))
        seen.add(shown())
    assert len(seen) > len(times) / 3, f"{title}: the mouse changed little"
    (wall, cpu), worst = 1000 * np.median(times, axis=0), 1000 * np.max(times, axis=0)[1]
    print(f"  {title}: {wall:.1f} ms, {cpu:.1f} ms of CPU (medians of {len(times)}); at most {worst:.0f} ms of CPU")


def moves(widget, places):
    return [lambda place=place: QTest.mouseMove(widget, place) for place in places]


def brush(window, tab):
    state, view, plot, random = window.state, window.views.main, tab.trees.plot, np.random.default_rng(0)
    features = [(0, int(bar)) for bar in random.integers(len(tab.trees.result.found.bars[0]), size=MOVES)]
    points = view.layers[0].figure.pose(state.t * view.layers[0].figure.moves).points
    seen = view.camera.project(random.choice(points, MOVES), (view.width(), view.height()))
    for page in ("Barcode", "Diagram"):
        tab.buttons[page].click()
        rest(window)
        report(f"{page} to tree", moves(plot, map(plot.place_of, features)), lambda: state.glows.get("pointed"))
        QTest.mouseMove(plot, QPoint(1, 1))
        report(f"tree to {page}", moves(view, [QPoint(int(x), int(y)) for x, y, _ in seen]), lambda: plot.pointed_out)

    QTest.mousePress(plot, LEFT, NO_KEY, grip := plot.place_of("threshold"))
    way = [grip + QPoint(step, step) for step in range(1, MOVES + 1)]
    report("threshold dragged", moves(plot, way), lambda: state.doomed)
    report("threshold let go", [lambda: QTest.mouseRelease(plot, LEFT, NO_KEY, way[-1])], lambda: plot.plot)
    tab.trees.options.choose("threshold", 0.0)
    QApplication.processEvents()

    box = plot.rect()
    QTest.mousePress(plot, LEFT, NO_KEY, box.topLeft() + QPoint(1, 1))
    for corner in (box.topRight(), box.bottomRight(), box.bottomLeft()):
        QTest.mouseMove(plot, corner)
    report("lasso round all", [lambda: QTest.mouseRelease(plot, LEFT, NO_KEY, box.bottomLeft())], lambda: plot.plot)
    title = f"Diagram to tree, with {len(plot.highlighted):,} lit"
    report(title, moves(plot, map(plot.place_of, features)), lambda: state.glows.get("pointed"))
    QTest.mouseClick(plot, LEFT, NO_KEY, QPoint(1, 1))


def play(window, tab):
    ticks = []
    window.state.time_changed.connect(
        lambda: ticks.append((time.perf_counter(), time.thread_time(), tab.trees.plot.moving))
    )
    for drawn in (False, True):
        tab.trees.options.choose("morph", drawn)
        window.player.seek(0.05)
        ticks.clear()
        window.player.set_playing(True)
        wait_until(lambda: len(ticks) > FRAMES + 20)
        window.player.set_playing(False)
        wall, cpu, diagrams = zip(*ticks[20 : FRAMES + 21], strict=True)
        rate, each = FRAMES / (wall[-1] - wall[0]), 1000 * (cpu[-1] - cpu[0]) / FRAMES
        moved = len(set(diagrams[1:]) - {None})
        print(f"  playing, {moved} diagrams in {FRAMES} frames: {rate:.0f} frames a second, {each:.1f} ms of CPU each")


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    cases = {
        "one synthetic tree": [space_filling_tree(19_999, 0)],
        "two synthetic trees": [space_filling_tree(9_999, seed) for seed in (0, 1)],
    }
    if "TREEVIEWER_DATA" in os.environ:
        files = sorted(Path(os.environ["TREEVIEWER_DATA"], "vessel/brava/vtp").iterdir())
        cases["two of BraVa"] = [treeviewer.read(path) for path in files[:2]]
    for title, trees in cases.items():
        with tempfile.TemporaryDirectory() as folder:
            window, tab = opened(trees, Path(folder))
            print(f"{title}, {sum(map(len, tab.trees.result.found.bars)):,} points:", flush=True)
            brush(window, tab)
            if window.state.stage.path:
                play(window, tab)
            window.quit()
    application.quit()


if __name__ == "__main__":
    main()
