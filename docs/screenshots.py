"""Redraws the manual's pictures from the demo cohort."""

import os
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from treeviewer.render.stage import Role
from treeviewer.ui.main_window import MainWindow


def rest():
    while window.jobs.running or window.state.time_moving:
        application.processEvents()
        time.sleep(0.01)
    application.processEvents()


def save(name):
    rest()
    window.grab().save(str(Path(__file__).parent / "images" / name))


application = QApplication([])
with tempfile.TemporaryDirectory() as folder:
    os.environ["TREEVIEWER_RECOVERY"] = folder
    window = MainWindow(QSettings(f"{folder}/window.ini", QSettings.Format.IniFormat))
    window.resize(1366, 768)
    window.show()
    window.player.seek(0.5)
    rest()
    window.staging.set_colouring("lobe")
    labels = window.state.stage.trees[0].attributes["label"].tolist()
    window.state.point_at((Role.A, labels.index("LMB")), pin=True)
    save("window.png")

    window.staging.set_colouring("generation")
    for action in ("Check", "prune"):
        window.chrome.actions[action].trigger()
        rest()
    save("check.png")

    window.chrome.actions["tab Groups"].trigger()
    save("groups.png")

    window.chrome.actions["tab Persistence"].trigger()
    rest()
    page = window.centre.side.panels["Persistence"].trees
    page.options.choose("threshold", 12.0)
    page.plot.clicked.emit((0, int(page.result.found.bars[0].persistences.argsort()[-3])))
    save("persistence.png")
    window.close()
