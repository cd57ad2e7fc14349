"""The package's own files, and safe writing of users' files."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from treeviewer.model.errors import FileError

_PACKAGE = Path(__file__).parents[1]
# A wheel holds the resources inside the package, and a checkout beside it.
RESOURCES = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a draft to write to. It becomes `path` only on success, so a failure loses nothing."""
    target = Path(path)
    try:
        with TemporaryDirectory(dir=target.parent, prefix=".treeviewer-") as folder:
            draft = Path(folder) / target.name
            yield draft
            draft.replace(target)
    except OSError as error:
        raise FileError(target, f"cannot be written ({error.strerror or error}).") from error
