import os
from pathlib import Path

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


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
