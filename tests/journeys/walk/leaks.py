"""What a closed window leaves behind, and whether an open one grows."""

import gc
import multiprocessing
import os
import threading
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication
from scipy.stats import theilslopes

from treeviewer.ui.garbage import collect_all


class Size(NamedTuple):
    megabytes: float
    python_objects: float
    qt_objects: float


MOST_GROWTH = Size(10, 5_000, 100)
"""In 1,000 actions. It leaves room for the pages, modules and kernels that chance first reaches late in a walk."""


def resident_megabytes():
    """0 where the system does not tell it as Linux does."""
    status = Path("/proc/self/statm")
    return int(status.read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6 if status.exists() else 0


def size_of(window):
    collect_all()
    return Size(resident_megabytes(), len(gc.get_objects()), len(window.findChildren(QObject)))


def growth(sizes):
    """In 1,000 actions, of sizes by the number of actions. A median of slopes, so that a single step counts little."""
    return Size(*(1000 * theilslopes(values, list(sizes)).slope for values in zip(*sizes.values(), strict=True)))


def excess(slopes):
    limits = zip(Size._fields, slopes, MOST_GROWTH, strict=True)
    return [f"{slope:,.0f} {name} in 1,000 actions" for name, slope, most in limits if slope > most]


def living():
    """Threads, processes and windows, each with its kind."""
    gc.collect()
    kinds = {
        "thread": threading.enumerate(),
        "process": multiprocessing.active_children(),
        "widget": QApplication.topLevelWidgets(),
    }
    return {(kind, own) for kind, each in kinds.items() for own in each}
