"""Start the app as its command does, and report when it first shows a tree, first plays, and longest stalls."""

import json
import os
import time
from itertools import pairwise

from treeviewer.__main__ import main
from treeviewer.render.opengl import start_trial

start_trial()  # as main does, before Qt and VTK load

from PySide6.QtCore import QTimer  # noqa: E402

from treeviewer.ui.viewport import Viewport  # noqa: E402

report, beats = {}, []
paint = Viewport.paintEvent


def watched_paint(view, event):
    paint(view, event)
    if view.layers and not beats:
        beats.append(time.time())
        QTimer.singleShot(0, lambda: start_watching(view))
    if view.layers and view.layers[0].figure.moves and "morph playing" not in report:
        report["morph playing"] = time.time()
        QTimer.singleShot(500, finish)


def start_watching(view):
    """This runs once every view is painted and on the screen."""
    beats[0] = report["first frame"] = time.time()
    heart = QTimer(view, interval=5)
    heart.timeout.connect(lambda: beats.append(time.time()))
    heart.start()


def finish():
    report["longest stall"] = max(later - earlier for earlier, later in pairwise(beats))
    print(json.dumps(report), flush=True)
    os._exit(0)


Viewport.paintEvent = watched_paint
main()
