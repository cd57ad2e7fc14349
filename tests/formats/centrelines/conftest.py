import pytest

from treeviewer.formats.files import read_input
from treeviewer.formats.finding import find
from treeviewer.formats.reading import Options
from treeviewer.model.progress import unwatched


@pytest.fixture
def opened():
    """The trees of files and folders that are chosen together, by name."""

    def open_all(*paths):
        return {tree.name: tree for found in find(paths) for tree in read_input(found, Options(), unwatched)}

    return open_all
