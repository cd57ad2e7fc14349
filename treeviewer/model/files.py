"""The package's own files, and safe writing of users' files."""

import errno
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from treeviewer.model.errors import FileError

_PACKAGE = Path(__file__).parents[1]
# A wheel holds the resources inside the package, and a checkout beside it.
RESOURCES = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a draft to write to. It becomes `path` only on success, so a failure loses nothing.

    A link is followed, a file keeps its permissions, and a pipe or device is written into.
    """
    given = Path(path)
    try:
        streaming = given.exists() and not given.is_file()
        target = given if streaming else given.resolve()
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "it is read-only")
        with TemporaryDirectory(dir=None if streaming else target.parent, prefix=".treeviewer-") as folder:
            draft = Path(folder) / given.name
            yield draft
            if streaming:
                target.write_bytes(draft.read_bytes())
                return
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise FileError(given, f"cannot be written ({error.strerror or error}).") from error


def check_target(target: Path, sources: Iterable[Path]) -> None:
    """Fail before long work, not after it, and never write over an input."""
    if target.is_dir():
        raise FileError(target, "it is a folder; give the name of a file.")
    if not target.parent.is_dir():
        raise FileError(target, "its folder does not exist.")
    if target.exists() and any(source.exists() and target.samefile(source) for source in sources):
        raise FileError(target, "it is also an input; choose another name for the result.")
