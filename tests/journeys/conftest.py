import gc
import pickle
import threading
from contextlib import closing
from functools import cache
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QSettings

from tests.journeys.user import User
from treeviewer.engine.synthetic.cohort import DemoSubject
from treeviewer.render.canvas import Canvas
from treeviewer.runtime.elsewhere import Worker
from treeviewer.ui import timeline
from treeviewer.ui.main_window import MainWindow

_grow = DemoSubject.grow


@cache
def _grown(subject):
    return pickle.dumps(_grow(subject))


@pytest.fixture
def tick_ms():
    """A morph plays behind most journeys. By the clock, so it keeps its pace with few frames, which software draws."""
    return 125  # under the time after which a view takes itself to be at rest


@pytest.fixture
def plain_motion(monkeypatch):
    """Nor are its edges smoothed, which takes four times the pixels."""
    monkeypatch.setattr("treeviewer.ui.viewport._SLOW_FRAMES_BORNE", 0)


@pytest.fixture(scope="session")
def shared_canvas():
    """One OpenGL context serves all the windows, since each would build its shaders again."""
    with closing(Canvas()) as canvas:
        yield SimpleNamespace(draw=canvas.draw, close=lambda: None)


@pytest.fixture(scope="session")
def shared_worker():
    """One drawing process serves all the Export dialogs, since each would take seconds to start."""
    with closing(Worker()) as worker:
        yield SimpleNamespace(call=worker.call, close=lambda: None, is_idle=False)


@pytest.fixture
def start(qtbot, tmp_path, monkeypatch, tick_ms, plain_motion, shared_canvas, shared_worker):
    """Opens the real window on some paths, and fails the test if closing it leaves a job running."""
    windows = []
    monkeypatch.setenv("TREEVIEWER_RECOVERY", str(tmp_path / "recovery"))
    monkeypatch.setattr(DemoSubject, "grow", lambda subject: pickle.loads(_grown(subject)))
    monkeypatch.setattr("treeviewer.ui.main_window.Canvas", lambda: shared_canvas)
    monkeypatch.setattr("treeviewer.ui.export.drawer.Worker", lambda set_up: shared_worker)
    monkeypatch.setattr("treeviewer.ui.export.preview.Preview.longest", 120)  # software OpenGL pays for each pixel
    monkeypatch.setattr(timeline, "_TICK_MS", tick_ms)

    def opened(*paths):
        gc.collect()
        gc.freeze()  # what survived is mostly modules and kernels, which the next window need not search again
        window = MainWindow(QSettings(str(tmp_path / "window.ini"), QSettings.Format.IniFormat), paths)
        windows.append(window)
        qtbot.addWidget(window, before_close_func=MainWindow.quit)
        window.resize(1366, 768)
        with qtbot.waitActive(window):
            window.show()
        user = User(qtbot, window)
        user.wait()
        return user

    yield opened
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("treeviewer")]
