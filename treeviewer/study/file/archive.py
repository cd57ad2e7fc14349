"""Saving and reading the study file, and its versions and limits."""

import json
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np

from treeviewer.formats.files import PathName
from treeviewer.formats.limits import FormatError, blaming, check_size
from treeviewer.model.files import replacing
from treeviewer.model.progress import Progress, unwatched
from treeviewer.study.file import check_study_name
from treeviewer.study.file.arrays import read_arrays, write_arrays
from treeviewer.study.file.packing import packed
from treeviewer.study.file.records import MISFITS, part
from treeviewer.study.file.unpacking import unpacked
from treeviewer.study.study import Study

VERSION = 1
MIGRATIONS: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {}
"""For each earlier version, what turns its document into one of the next version."""
MAX_UNPACKED_BYTES = 16_000_000_000
# We do not compress, but whoever zips the parts again may.
_MOST_EXPANSION, _ALWAYS_UNPACKED_BYTES = 10, 10_000_000
_FORMAT, _DOCUMENT, _ARRAYS = "treeviewer study", "study.json", "arrays.bin"
_DAMAGE = *MISFITS, BadZipFile, EOFError, RuntimeError, zlib.error


def save_study(study: Study, path: PathName, *, progress: Progress = unwatched) -> None:
    """Whatever happens, the file is the earlier study or this one, whole."""
    target = Path(path)
    check_study_name(target)
    document, arrays = packed(study)
    text = json.dumps({"format": _FORMAT, "version": VERSION} | document, allow_nan=False, default=np.generic.item)
    with blaming(target):
        _check_unpacked(len(text), sum(array.nbytes for array in arrays))
    with replacing(target) as draft, ZipFile(draft, "w") as archive:
        archive.writestr(ZipInfo(_DOCUMENT), text)
        with archive.open(ZipInfo(_ARRAYS), "w", force_zip64=True) as stream:
            write_arrays(arrays, stream, progress)


def read_study(path: Path, *, progress: Progress = unwatched) -> Study:
    with blaming(path):
        size = path.stat().st_size
        if size == 0:
            raise FormatError("the file is empty.")
        try:
            with ZipFile(path) as archive:
                return _read(archive, size, progress)
        except FormatError:
            raise
        except _DAMAGE as error:
            raise FormatError("it is damaged, or is not a Treeviewer study.") from error


def _read(archive: ZipFile, size: int, progress: Progress) -> Study:
    text = _member(archive, _DOCUMENT, size)
    _check_unpacked(text.file_size, 0)
    with archive.open(text) as stream:
        document = _migrated(json.loads(stream.read(text.file_size)))
    member = _member(archive, _ARRAYS, size)
    _check_unpacked(text.file_size, member.file_size)
    with archive.open(member) as stream, part("its arrays"):
        arrays = dict(enumerate(read_arrays(document["arrays"], stream, member.file_size, progress)))
    return unpacked(document, arrays)


def _member(archive: ZipFile, name: str, file_size: int) -> ZipInfo:
    member = archive.getinfo(name)
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # the others do not stop at the stated size
        raise FormatError("it is packed by a method that Treeviewer does not use.")
    if member.file_size > max(_ALWAYS_UNPACKED_BYTES, _MOST_EXPANSION * file_size):
        raise FormatError(f"it would unpack to over {_MOST_EXPANSION} times its size, which no study does.")
    return member


def _check_unpacked(document: int, arrays: int) -> None:
    check_size(document, "its list of contents")
    if arrays > MAX_UNPACKED_BYTES:
        raise FormatError(f"it holds {arrays / 1e9:,.1f} GB, and the limit is {MAX_UNPACKED_BYTES / 1e9:g} GB.")


def _migrated(document: dict[str, Any]) -> dict[str, Any]:
    version = document["version"]
    if document["format"] != _FORMAT or type(version) is not int:
        raise ValueError("it is another program's")
    if version > VERSION:
        raise FormatError(f"it is a study of version {version}, and this Treeviewer reads up to {VERSION}; update it.")
    for earlier in range(version, VERSION):
        document = MIGRATIONS[earlier](document)
    return document
