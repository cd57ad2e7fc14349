"""Find, read and write tree files of any format in the table."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from treeviewer.formats.limits import FormatError, check_size
from treeviewer.formats.table import ENDINGS, Codec, ending_of
from treeviewer.model.errors import FileError, InvalidTreeError
from treeviewer.model.files import replacing
from treeviewer.model.tree import Tree
from treeviewer.model.wording import natural_key
from treeviewer.tracing.repair import repair

PathName = str | os.PathLike[str]
_KNOWN_ENDINGS = " or ".join(", ".join(ENDINGS).rsplit(", ", 1))


def read(path: PathName) -> Tree:
    """The tree in a file. Of several it is the longest, and its `repairs` say what was left out."""
    return _read(Path(path), longest_only=True)[0]


def read_all(path: PathName) -> list[Tree]:
    """Every tree in a file, longest first, named "name", "name (2)", ..."""
    return _read(Path(path), longest_only=False)


def write(tree: Tree, path: PathName) -> None:
    """Save a tree in the format that the ending names. A failure leaves any earlier file as it was."""
    target = Path(path)
    with _blaming(target):
        codec = _codec(target)
        if tree.dimension == 0:
            raise FormatError("this format needs coordinates, and the tree has none.")
        with replacing(target) as draft:
            codec.write(tree, draft)


def unsaved(tree: Tree, path: PathName) -> list[str]:
    """The names of the attributes that writing the tree to `path` would drop."""
    with _blaming(Path(path)):
        return _codec(Path(path)).unsaved(tree)


def tree_files(paths: Iterable[PathName]) -> list[Path]:
    """The files among `paths`, even missing ones, with each folder replaced by its tree files."""
    files: list[Path] = []
    for path in map(Path, paths):
        with _blaming(path):
            files += _files_in(path) if path.is_dir() else [path]
    return files


def _read(path: Path, *, longest_only: bool) -> list[Tree]:
    with _blaming(path):
        _check_file(path)
        graph = _codec(path).read(path)
        return repair(graph, path.name[: -len(ending_of(path))] or path.name, longest_only=longest_only)


def _check_file(path: Path) -> None:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise FormatError("it is a folder, not a file." if path.is_dir() else "it is not an ordinary file.")
    if status.st_size == 0:
        raise FormatError("the file is empty.")
    check_size(status.st_size)


def _codec(path: Path) -> Codec:
    if ending := ending_of(path):
        return ENDINGS[ending].codec
    fault = f"the ending {path.suffix} is unknown" if path.suffix else "the name has no ending"
    raise FormatError(f"{fault}; tree files end in {_KNOWN_ENDINGS}.")


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """Report whatever the user can put right as a `FileError` about `path`."""
    try:
        yield
    except (FormatError, InvalidTreeError) as error:
        cause = str(error)
        raise FileError(path, cause[0].lower() + cause[1:]) from error
    except FileNotFoundError as error:
        raise FileError(path, "there is no such file or folder.") from error
    except OSError as error:
        raise FileError(path, f"cannot be read ({error.strerror or error}).") from error


def _files_in(top: Path) -> list[Path]:
    next(top.iterdir(), None)  # os.walk would take a folder that it may not list for an empty one
    found: list[Path] = []
    for depth, (folder, subfolders, names) in enumerate(os.walk(top)):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        found += [Path(folder, name) for name in names if not name.startswith(".") and ending_of(Path(name))]
        if found and depth == 0:
            break
    if not found:
        raise FormatError(f"the folder holds no {_KNOWN_ENDINGS} file.")
    return sorted(found, key=lambda file: ([natural_key(part) for part in file.parts], file))
