import pytest

from treeviewer.formats.files import read
from treeviewer.model.errors import FileError


@pytest.fixture
def saved(tmp_path):
    """Put text or bytes in a file, and give its path."""

    def save(content, name):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def cause(capfd):
    """Why reading a path fails, having checked that it is one sentence and that nothing was printed."""

    def refuse(path):
        with pytest.raises(FileError) as caught:
            read(path)
        sentence = caught.value.cause
        assert sentence[0].islower() and sentence.endswith(".") and "\n" not in sentence
        assert capfd.readouterr() == ("", "")
        return sentence

    return refuse
