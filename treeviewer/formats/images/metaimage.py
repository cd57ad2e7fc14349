"""MetaImage, as ITK writes it."""

from pathlib import Path
from typing import Any

import numpy as np

from treeviewer.formats.images.layers import checked_shape
from treeviewer.formats.images.packing import Deflated, Packing, Unpacker, gzipped, is_gzipped, plain
from treeviewer.formats.images.text_header import AS_TEXT, Header, is_list, key, lines_of, with_data_files
from treeviewer.formats.images.volume import Volume, placement_of, traced
from treeviewer.formats.limits import FormatError
from treeviewer.formats.reading import Reading
from treeviewer.model.arrays import Floats
from treeviewer.model.frame import Frame
from treeviewer.model.units import millimetres_in
from treeviewer.tracing.graph import RawGraph

_INTEGER_BYTES = {"char": 1, "short": 2, "int": 4, "long": 4, "long_long": 8}
_TYPES = {"float": "f4", "double": "f8"}
_TYPES |= {sign + name: f"{sign or 'i'}{size}" for name, size in _INTEGER_BYTES.items() for sign in ("", "u")}
_MATRIX = ("TransformMatrix", "Orientation", "Rotation")


def read(reading: Reading) -> list[RawGraph]:
    return traced(volume(reading), reading)


def gather(files: list[Path]) -> list[tuple[str, tuple[Path, ...]]]:
    return with_data_files(files, _header)


def volume(reading: Reading) -> Volume:
    header = _header(reading.path)
    sizes = header.whole_numbers("DimSize", header.whole_number("NDims"))
    channels, dtype = header.whole_number("ElementNumberOfChannels", 1), _voxel_type(header)
    stacked = [size for size in sizes[3:] if size != 1]
    if len(stacked) + (channels != 1) > 1:
        raise FormatError("its axes are not those of a 2D or 3D image, with or without layers.")
    layer_count = stacked[0] if stacked else channels
    shape = checked_shape(sizes[:3], layer_count, dtype.itemsize)
    if header.text("BinaryData") and not _is_set(header, "BinaryData"):
        raise FormatError(AS_TEXT)
    placement, frame = _geometry(header, len(sizes))
    files = header.data_files()
    start = header.whole_number("HeaderSize", 0) or (header.size if header.data is None else 0)
    packing = Packing(
        files=files,
        shape=shape,
        dtype=dtype,
        layer_count=layer_count,
        interleaved=not stacked,
        unpacker=_unpacker(files[0], start) if _is_set(header, "CompressedData") else plain,
        start=start,
    )
    return Volume(shape=shape, layers=packing.layers(reading), placement=placement, frame=frame)


def _header(path: Path) -> Header:
    fields = {}
    with path.open("rb") as file:
        for line in (lines := lines_of(file)):
            name, _, text = line.partition("=")
            fields[key(name)] = text.strip()
            if key(name) == "elementdatafile":
                data = None if key(text) == "local" else text.strip()
                return Header(path, fields, file.tell(), data, list(filter(None, lines)) if is_list(data) else [])
    raise FormatError("it is not a MetaImage file, or is cut short: its header has no 'ElementDataFile'.")


def _is_set(header: Header, *names: str) -> bool:
    return header.text(*names).startswith(("t", "1"))


def _voxel_type(header: Header) -> np.dtype[Any]:
    code = _TYPES.get(header.text("ElementType").removeprefix("met_").removesuffix("_array"))
    if code is None:
        raise FormatError("its header names no known type of voxel.")
    return np.dtype((">" if _is_set(header, "BinaryDataByteOrderMSB", "ElementByteOrderMSB") else "<") + code)


def _unpacker(path: Path, start: int) -> Unpacker:
    return gzipped if is_gzipped(path, max(start, 0)) else Deflated


def _geometry(header: Header, rank: int) -> tuple[Floats, Frame]:
    """ITK takes the matrix to be in LPS, whatever AnatomicalOrientation says; it writes the one from the other."""
    spacing = header.numbers("ElementSpacing", "ElementSize", count=rank, default=np.ones(rank))
    directions = header.numbers(*_MATRIX, count=rank * rank, default=np.eye(rank)).reshape(rank, rank)
    origin = header.numbers("Offset", "Position", "Origin", count=rank, default=np.zeros(rank))
    scale = millimetres_in(header.text("DistanceUnits"))
    with np.errstate(all="ignore"):
        placement = placement_of((directions * spacing[:, None])[:3, :3], origin[:3], scale or 1)
    patient = rank > 2 and bool(header.text(*_MATRIX))
    stated = patient and header.text("AnatomicalOrientation").isalpha()
    frame = Frame(unit_assumed=scale is None and not stated, patient=patient, patient_assumed=patient and not stated)
    return placement, frame
