"""DICOM files: their headers, and which of them make a series."""

import warnings
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from isal import igzip_lib
from pydicom import Dataset, dcmread
from pydicom.filereader import read_file_meta_info
from pydicom.uid import DeflatedExplicitVRLittleEndian, MediaStorageDirectoryStorage

from treeviewer.formats.finding import format_of
from treeviewer.formats.images.packing import Deflated, unpacked
from treeviewer.formats.limits import MAX_FILE_BYTES, DamagedError, FormatError
from treeviewer.formats.table import DICOM, stem_of
from treeviewer.model.arrays import Floats
from treeviewer.model.errors import FileError
from treeviewer.model.wording import natural_key

# pydicom's warnings quote the header's values.
warnings.filterwarnings("ignore", module=r"pydicom\b")

_META_START = 144
_LARGEST = 1e12
_MOST_VIEWS = 20
"""More 2D images of one patient than this, all of one size, are the slices of a volume."""
_SORTING_TAGS = [
    "SeriesInstanceUID",
    "PatientID",
    "Modality",
    "Rows",
    "Columns",
    "NumberOfFrames",
    "ImageOrientationPatient",
    "ImagePositionPatient",
]


class _Image(NamedTuple):
    patient: Hashable
    series: Hashable
    layout: Hashable
    position: Hashable
    whole: bool
    """It is a volume by itself."""


@contextmanager
def parsing(path: Path) -> Iterator[None]:
    """pydicom parses lazily and raises anything, with the header's text in it; none of that is passed on."""
    try:
        yield
    except FormatError as error:
        raise FileError(path, str(error)) from None
    except Exception as error:
        failed = isinstance(error, OSError) and error.errno
        cause = f"cannot be read ({error.strerror})." if isinstance(error, OSError) and failed else None
        raise FileError(path, cause or "it is damaged or cut short, or is not DICOM.") from None


@contextmanager
def field(name: str) -> Iterator[None]:
    """Within `parsing`, it says which field is missing or makes no sense."""
    try:
        yield
    except (AttributeError, TypeError, ValueError, StopIteration):
        raise DamagedError(f"it has no usable {name}") from None


def finite(values: Any) -> Floats:
    if not (np.abs(numbers := np.array(values, float)) < _LARGEST).all():
        raise ValueError
    return numbers


def whole_number(header: Dataset, name: str, least: int = 0) -> int:
    with field(name):
        if (number := int(header.get(name))) < least:
            raise ValueError
        return number


def frame_count(header: Dataset) -> int:
    with field("NumberOfFrames"):
        return whole_number(header, "NumberOfFrames", least=1) if header.get("NumberOfFrames") else 1


def dataset_of(path: Path, tags: Sequence[str] | None = None) -> Dataset:
    """The header, or only these tags of it. Pixels stay on disk until they are asked for."""
    meta = read_file_meta_info(path)
    if meta.get("TransferSyntaxUID") == DeflatedExplicitVRLittleEndian:  # pydicom would unpack it whole
        start = _META_START + meta.FileMetaInformationGroupLength
        with unpacked(path, partial(Deflated, flag=igzip_lib.DECOMP_DEFLATE), start) as stream:
            if all(stream.read(MAX_FILE_BYTES // 100) for _ in range(101)):
                raise FormatError(f"it unpacks to more than {MAX_FILE_BYTES / 1e6:,g} MB, which is the limit.")
    return dcmread(path, stop_before_pixels=True, specific_tags=None if tags is None else list(tags))


def recognises(path: Path) -> bool:
    """Anything but an intact index, report, plan or other object without pixels."""
    try:
        return _image(path) is not None
    except FileError:
        return True


def gather(files: list[Path]) -> list[tuple[str, tuple[Path, ...]]]:
    """The series that these files of one folder belong to. A DICOMDIR stands for all that lie below it."""
    folders: dict[Path, list[Path]] = {files[0].parent: list(files)}
    if any(_is_index(file) for file in files):
        for file in sorted(filter(_is_dicom, files[0].parent.rglob("*"))):
            folders.setdefault(file.parent, []).append(file)
    found = [series for folder, wanted in folders.items() for series in _series_in(folder, set(wanted))]
    if not found:
        raise FormatError("it is a DICOM object with no image in it, such as a report or a set of contours.")
    return found


def _series_in(folder: Path, wanted: set[Path]) -> list[tuple[str, tuple[Path, ...]]]:
    images: dict[Path, _Image] = {}
    damaged = []
    for file in sorted(wanted | set(filter(_is_dicom, folder.iterdir())), key=lambda file: natural_key(file.name)):
        try:
            if image := _image(file):
                images[file] = image
        except FileError:
            damaged.append(file)
    stacks = _stacks({file: image for file, image in images.items() if not image.whole})
    if len(stacks) == 1:  # a damaged file is then one of its slices, and must not go unnoticed
        stacks[0] += damaged
        damaged = []
    alone = [file for file, image in images.items() if image.whole] + damaged
    several = [stack for stack in stacks if len(stack) > 1]
    name = folder.resolve().name or "series"
    named = [(name if len(several) == 1 else f"{name} series {n}", own) for n, own in enumerate(several, 1)]
    named += [(stem_of(file), [file]) for file in [*(stack[0] for stack in stacks if len(stack) == 1), *alone]]
    return [(name, tuple(own)) for name, own in named if wanted.intersection(own)]


def _stacks(slices: dict[Path, _Image]) -> list[list[Path]]:
    series: dict[Hashable, list[Path]] = defaultdict(list)
    for file, image in slices.items():
        series[image.series, image.layout].append(file)
    # A script that saves slice after slice often gives each a series of its own.
    layouts, positions = ({getattr(image, name) for image in slices.values()} for name in ("layout", "position"))
    are_apart = len(positions) == len(slices) > 2
    are_unplaced = (
        positions == {()} and len(slices) > _MOST_VIEWS and len({own.patient for own in slices.values()}) == 1
    )
    if len(layouts) == 1 and len(series) == len(slices) and (are_apart or are_unplaced):
        return [list(slices)]
    return list(series.values())


def _image(path: Path) -> _Image | None:
    with parsing(path):
        if not path.is_file():
            raise FormatError("it is not an ordinary file.")
        header = dataset_of(path, _SORTING_TAGS)
        if "Rows" not in header:
            kind = header.file_meta.MediaStorageSOPClassUID.name
            if "Image" in kind or kind == "Segmentation Storage":
                raise EOFError
            return None
        with field("ImageOrientationPatient"):
            orientation = tuple(round(float(cosine), 2) for cosine in header.get("ImageOrientationPatient") or ())
        with field("ImagePositionPatient"):
            position = tuple(map(float, header.get("ImagePositionPatient") or ()))
        return _Image(
            str(header.get("PatientID")),
            str(header.get("SeriesInstanceUID")),
            (whole_number(header, "Rows"), whole_number(header, "Columns"), orientation),
            position,
            frame_count(header) > 1 or header.get("Modality") == "SEG",
        )


def _is_index(path: Path) -> bool:
    with suppress(FileError), parsing(path):
        return path.stem.upper() == "DICOMDIR" and (
            read_file_meta_info(path).MediaStorageSOPClassUID == MediaStorageDirectoryStorage
        )
    return False


def _is_dicom(path: Path) -> bool:
    return not path.name.startswith(".") and path.is_file() and format_of(path) is DICOM
