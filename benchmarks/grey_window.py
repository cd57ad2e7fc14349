"""How long the Segment mode takes to follow a dragged threshold, and the pointer."""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import nibabel
import numpy as np
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from benchmarks.inputs import real_data
from tests.tracing.grey.vessels import phantom
from treeviewer.ui.grey.offers import segment_image
from treeviewer.ui.main_window import MainWindow

TURNS = 7


def noisy_volume(path: Path) -> Path:
    """256³, with 16 synthetic trees."""
    clean = np.tile(phantom(3, noise=0, light=0, size=128).image, (4, 2, 2))
    values = clean + np.random.default_rng(0).normal(0, 0.15, clean.shape).astype(np.float32)
    nibabel.save(nibabel.Nifti1Image(values.T, np.eye(4)), path)
    return path


def rest(window: MainWindow) -> None:
    while window.jobs.running:
        time.sleep(0.002)
        QApplication.processEvents()


def report(window: MainWindow, title: str, step: Callable[[int], object]) -> None:
    times = []
    for turn in range(TURNS):
        own, everyone, clock = time.thread_time(), time.process_time(), time.perf_counter()
        step(turn)
        QApplication.processEvents()
        painted = time.thread_time() - own
        rest(window)
        times.append((painted, time.process_time() - everyone, time.perf_counter() - clock))
    painted, done, waited = 1000 * np.median(times, axis=0)
    print(f"  {title}: first paint {painted:.0f} ms of CPU; all done {done:,.0f} ms of CPU, {waited:,.0f} by the clock")


def measure(window: MainWindow, path: Path) -> None:
    started = time.process_time()
    segment_image(window, path)
    rest(window)
    view = window.centre.segment
    plot, first = view.side.plot, view.work.thresholds
    features = sum(map(len, view.work.analysed.analysis.diagrams.values()))
    print(f"{path.name}: ready in {time.process_time() - started:.1f} s of CPU, with {features:,} features")
    for name in ("level", "persistence"):
        values = getattr(first, name) * np.linspace(1.2, 0.95, TURNS)
        report(window, name, lambda turn, name=name, values=values: plot.dragged.emit(name, values[turn]))
    for dimension in (0, 1):
        report(window, f"pointing in dimension {dimension}", lambda turn, own=dimension: plot.hovered.emit((own, turn)))
    if view.viewer.slider.isVisible():
        report(window, "next slice", view.viewer.slider.setValue)


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    sys.setswitchinterval(0.0003)
    application = QApplication([])
    with tempfile.TemporaryDirectory() as folder:
        main = MainWindow(QSettings(f"{folder}/window.ini", QSettings.Format.IniFormat))
        main.resize(1366, 768)
        main.show()
        rest(main)
        main.player.set_playing(False)
        measure(main, real_data() / "vessel/retina/retina-green.png")
        measure(main, noisy_volume(Path(folder, "synthetic.nii")))
        main.quit()
