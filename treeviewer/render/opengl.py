"""Finding out whether VTK can draw here.

Without OpenGL VTK crashes the process, whatever `SupportsOpenGL` says, so the trial runs in another one.
"""

import os
import subprocess
import sys
import threading
from functools import cache
from typing import Any

from treeviewer.model.errors import TreeviewerError

_passed_elsewhere = threading.Event()


@cache
def start_trial() -> subprocess.Popen[bytes]:
    """Calling this early lets the trial run while other things load."""
    silent = subprocess.DEVNULL
    return subprocess.Popen([sys.executable, "-P", "-m", __name__], stdout=silent, stderr=silent)


def skip_trial() -> None:
    """In a process whose parent has passed it."""
    _passed_elsewhere.set()


def require_opengl() -> None:
    if not _passed_elsewhere.is_set() and start_trial().wait() != 0:
        raise TreeviewerError(
            "Drawing needs OpenGL 3.2, which is not available here; install a graphics driver, "
            "or Mesa (on Debian and Ubuntu: libegl1 libgl1 libgl1-mesa-dri)."
        )


def offscreen_window() -> Any:
    import vtkmodules.vtkRenderingOpenGL2  # noqa: F401  (registers the classes that draw)
    from vtkmodules.vtkCommonCore import vtkLogger
    from vtkmodules.vtkRenderingCore import vtkRenderWindow

    # VTK warns as it tries X and then EGL, although that is how it is meant to work without a display.
    vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_ERROR)
    window = vtkRenderWindow()
    window.SetOffScreenRendering(True)
    window.SetMultiSamples(0)
    window.SwapBuffersOff()
    return window


if __name__ == "__main__":
    import vtkmodules

    # The window waits for this trial, so it loads none of VTK's Python extras and does not tidy up.
    vtkmodules.MODULE_MAPPER.clear()
    trial = offscreen_window()
    trial.Render()
    os._exit(not trial.SupportsOpenGL())
