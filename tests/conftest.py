import gc
import os
from contextlib import closing
from pathlib import Path
from uuid import uuid4

import pytest

import treeviewer

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


def pytest_collection_finish():
    """As the commands do: searching all that has been imported for garbage, again and again, is slow."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True)
def own_results_folder(tmp_path_factory, monkeypatch):
    """No test sees the distances that another, or the user, has stored. The folder is made on first use."""
    monkeypatch.setenv("TREEVIEWER_CACHE", str(tmp_path_factory.getbasetemp() / "caches" / uuid4().hex))


@pytest.fixture
def qtbot(qtbot):
    """Garbage is collected as it is in the application."""
    from treeviewer.ui.garbage import Collector

    with closing(Collector()):
        yield qtbot


@pytest.fixture(scope="session")
def data():
    """The folder of real data that TREEVIEWER_DATA names."""
    folder = os.environ.get("TREEVIEWER_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("TREEVIEWER_DATA does not name a folder of real data")
    return Path(folder)


@pytest.fixture(scope="session")
def reference(data):
    """The folder of reference answers, which lies beside the real data."""
    return data.parent / "reference"


@pytest.fixture
def folder(tmp_path):
    """Three small 2D trees. From `one` to `two` a fork rearranges at t = 0.25; `three` is a plain fork."""
    stem, left, middle, right = (0, -9), (-9, -2), (0, -8), (9, -2)
    shapes = {
        "one": ([-1, 0, 1, 1, 0, 4, 4], [stem, (-1, 0), left, middle, right, (3, 3), (3, -3)]),
        "three": ([-1, 0, 0], [stem, left, right]),
        "two": ([-1, 0, 0, 2, 2, 4, 4], [stem, left, (3, 0), middle, right, (3, 3), (3, -3)]),
    }
    (tmp_path / "trees").mkdir()
    for name, (parents, vectors) in shapes.items():
        radii = [0.3] * (2 * len(parents))
        treeviewer.write(
            treeviewer.Tree.from_vectors(parents, vectors, radii=radii), tmp_path / "trees" / f"{name}.swc"
        )
    return tmp_path / "trees"
