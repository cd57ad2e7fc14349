"""From launch to the first picture of a tree, beside napari's empty viewer. It needs a display, or xvfb-run."""

import json
import os
import subprocess
import sys
import tempfile
import time

import numpy as np

ROUNDS = 5
NAPARI = """
import json, os, time, napari
from qtpy.QtWidgets import QApplication
viewer = napari.Viewer()
QApplication.processEvents()
print(json.dumps({"first frame": time.time()}), flush=True)
os._exit(0)
"""


def moments(arguments, **environment):
    """Seconds from launch to each moment that the program reports."""
    with tempfile.TemporaryDirectory() as settings:
        environment = os.environ | {"XDG_CONFIG_HOME": settings} | environment
        launched = time.time()
        run = subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, check=True)
    report = json.loads(run.stdout.splitlines()[-1])
    return {name: value if name == "longest stall" else value - launched for name, value in report.items()}


def described(runs):
    return ", ".join(f"{name} {np.median([run[name] for run in runs]):.2f} s" for name in runs[0])


watched = ["-m", "benchmarks.watched_start"]
rounds = [(moments(["-c", NAPARI]), moments(watched)) for _ in range(ROUNDS + 1)][1:]
theirs, ours = zip(*rounds, strict=True)
ratio = np.median([run["first frame"] for run in ours]) / np.median([run["first frame"] for run in theirs])
print(f"napari: {described(theirs)}\nTreeviewer: {described(ours)}; first frame in {ratio:.2f} of napari's time")
with tempfile.TemporaryDirectory() as empty:
    print(f"Treeviewer's first ever start: {described([moments(watched, NUMBA_CACHE_DIR=empty)])}")
