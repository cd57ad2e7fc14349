"""NIfTI-1 and NIfTI-2, plain or gzipped, as one file or as a pair of .hdr and .img; and Analyze, their forerunner."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from nibabel.nifti1 import Nifti1Header
from nibabel.nifti2 import Nifti2Header
from nibabel.spatialimages import HeaderDataError

from treeviewer.formats.images.layers import checked_shape
from treeviewer.formats.images.packing import Packing, Unpacker, gzipped, is_gzipped, plain, unpacked
from treeviewer.formats.images.volume import Volume, placement_of, traced
from treeviewer.formats.limits import MAX_FILE_BYTES, FormatError
from treeviewer.formats.notes import FROM_RAS
from treeviewer.formats.reading import Reading
from treeviewer.formats.table import ending_of, stem_of
from treeviewer.model.arrays import Floats
from treeviewer.model.frame import Frame
from treeviewer.tracing.graph import RawGraph

_MILLIMETRES = {1: 1000.0, 2: 1.0, 3: 1e-3}
_SCANNER = 1
_HALVES = (".hdr", ".img")


def read(reading: Reading) -> list[RawGraph]:
    return traced(volume(reading), reading)


def gather(files: list[Path]) -> list[tuple[str, tuple[Path, ...]]]:
    return [(stem_of(pair[0]), pair) for pair in dict.fromkeys(map(_pair, files))]


def recognises(path: Path) -> bool:
    try:
        _header(_pair(path)[0])
    except (FormatError, OSError):
        return False
    return True


def volume(reading: Reading) -> Volume:
    is_pair = ending_of(reading.path).startswith(_HALVES)
    if is_pair and len(reading.files) == 1:
        raise FormatError("it is half of a pair of .hdr and .img files, and the other is missing.")
    header = _header(reading.path)
    rank, *sizes = header["dim"].tolist()
    offset = float(header["vox_offset"]) or (0 if is_pair else header.single_vox_offset)
    if not (1 <= rank <= 7 and (0 if is_pair else header.sizeof_hdr) <= offset <= MAX_FILE_BYTES):
        raise FormatError("its header is damaged.")
    dtype = _voxel_type(header)
    layer_count = math.prod(max(size, 0) for size in sizes[3:rank])
    shape = checked_shape(sizes[: min(rank, 3)], layer_count, dtype.itemsize)
    placement, frame, notes = _geometry(header, 2 if shape.slices == 1 else 3)
    slope, intercept = np.nan_to_num([header["scl_slope"], header["scl_inter"]], posinf=0, neginf=0).tolist()
    packing = Packing(
        files=reading.files[-1:],
        shape=shape,
        dtype=dtype,
        layer_count=layer_count,
        unpacker=_unpacker(reading.files[-1]),
        skip=int(offset),
        slope=slope or 1,
        intercept=intercept if slope else 0,
    )
    return Volume(shape=shape, layers=packing.layers(reading), placement=placement, frame=frame, notes=notes)


def _pair(file: Path) -> tuple[Path, ...]:
    """The header and the voxels; the file alone if it is not half of a pair, or its other half is missing."""
    if not ending_of(file).startswith(_HALVES):
        return (file,)
    stem = stem_of(file)
    spellings = ([f"{stem}{own}{packed}" for own in (half, half.upper()) for packed in ("", ".gz")] for half in _HALVES)
    halves = [[own for own in map(file.with_name, names) if own.is_file()] for names in spellings]
    return tuple(file if file in own else own[0] for own in halves) if all(halves) else (file,)


def _unpacker(path: Path) -> Unpacker:
    if ending_of(path) == ".img":  # its first voxels may be anything
        return plain
    return gzipped if is_gzipped(path) else plain


def _header(path: Path) -> Any:
    with unpacked(path, _unpacker(path)) as stream:
        start = stream.read(Nifti1Header.sizeof_hdr)
        if start[4:8] in (b"n+2\0", b"ni2\0"):
            start += stream.read(Nifti2Header.sizeof_hdr - len(start))
    for kind in (Nifti1Header, Nifti2Header):
        if len(start) == kind.sizeof_hdr:
            header: Any = kind(start, "<" if start[0] else ">", check=False)  # type: ignore[no-untyped-call]
            is_half = ending_of(path).startswith(".hdr")
            if header["magic"] == (kind.pair_magic if is_half else kind.single_magic):
                return header
            if is_half and header["sizeof_hdr"] == kind.sizeof_hdr:  # Analyze keeps other things in these bytes
                header["qform_code"] = header["sform_code"] = header["xyzt_units"] = 0
                return header
    raise FormatError("it is not a NIfTI image, or is cut short within its header.")


def _voxel_type(header: Any) -> np.dtype[Any]:
    try:
        dtype = header.get_data_dtype()
    except KeyError:
        raise FormatError("its header names an unknown type of voxel.") from None
    if dtype.kind not in "iuf" or dtype.itemsize > 8:
        raise FormatError("its voxels are not plain numbers, so it is no mask.")
    return dtype


@np.errstate(all="ignore")
def _geometry(header: Any, dimension: int) -> tuple[Floats, Frame, tuple[str, ...]]:
    scale = _MILLIMETRES.get(int(header["xyzt_units"]) & 7)
    forms, pixdim = {}, header["pixdim"]
    pixdim[0] = -1 if pixdim[0] < 0 else 1
    pixdim[1:4] = np.abs(pixdim[1:4])
    if header["sform_code"] > 0:
        forms["sform"] = header.get_sform()
    if header["qform_code"] > 0:
        try:
            forms["qform"] = header.get_qform()
        except (HeaderDataError, ValueError):
            forms["qform"] = np.zeros((4, 4))
    if not forms:
        placement = placement_of(np.diag(pixdim[1:4])[:dimension], np.zeros(3), scale or 1)
        note = "The header has neither sform nor qform, so the axes are those of the voxels."
        return placement, Frame(unit_assumed=scale is None), (note,)

    placements = {}
    for name, form in forms.items():
        try:
            placements[name] = FROM_RAS @ placement_of(form[:3, :dimension].T, form[:3, 3], scale or 1)
        except FormatError:
            if not placements and name == list(forms)[-1]:
                raise
    # As in ITK and so in 3D Slicer, but a sheared sform is kept: a qform can only come near it.
    sform = placements.get("sform")
    use_sform = sform is not None and ("qform" not in placements or header["sform_code"] == _SCANNER or _sheared(sform))
    chosen = "sform" if use_sform else "qform"
    agree = all(np.allclose(other, placements[chosen], atol=0.01) for other in placements.values())
    notes = () if agree else (f"The header's sform and qform differ; used the {chosen}.",)
    return placements[chosen], Frame(unit_assumed=scale is None, patient=True), notes


def _sheared(placement: Floats) -> bool:
    directions = placement[:3, :3] / np.linalg.norm(placement[:3, :3], axis=0)
    return not np.allclose(directions.T @ directions, np.eye(3), atol=1e-3)
