"""Saving a mask on the grid of the image that it was found in."""

import gzip
from pathlib import Path

import numpy as np
from PIL import Image

from treeviewer.formats.images.picture_pixels import png_of
from treeviewer.formats.notes import FROM_RAS
from treeviewer.formats.table import ending_of
from treeviewer.model.arrays import Column, Flags, Floats
from treeviewer.model.errors import FileError
from treeviewer.model.files import replacing
from treeviewer.model.wording import listed
from treeviewer.tracing.grey.image import GreyImage


def mask_kinds(image: GreyImage) -> dict[str, str]:
    """The name of each format by its ending, the most fitting first."""
    kinds = {".nii.gz": "NIfTI", ".nrrd": "NRRD", ".nii": "Plain NIfTI"}
    picture = {".png": "PNG picture"} if image.values.ndim == 2 else {}
    return picture | kinds if image.is_picture else kinds | picture


def check_mask_name(image: GreyImage, path: Path) -> None:
    if not ending_of(path).endswith(endings := tuple(mask_kinds(image))):
        raise FileError(path, f"the name of a {image.values.ndim}D mask must end in {listed(endings, 'or')}.")


def write_mask(mask: Flags, image: GreyImage, path: Path) -> None:
    check_mask_name(image, path)
    ending, voxels = ending_of(path), mask.astype(np.uint8).reshape(-1, *mask.shape[-2:])
    if ending == ".png":
        content = png_of(Image.fromarray(mask))
    else:
        content = _nrrd(voxels, image) if ending.endswith(".nrrd") else _nifti(voxels, image)
    with replacing(path) as draft:
        draft.write_bytes(_packed(content) if ending.endswith(".gz") else content)


def _nifti(voxels: Column, image: GreyImage) -> bytes:
    from nibabel.nifti1 import Nifti1Image

    nifti = Nifti1Image(voxels.T, FROM_RAS @ image.placement)  # type: ignore[no-untyped-call]
    nifti.header.set_xyzt_units("mm" if _is_in_millimetres(image) else "unknown")  # type: ignore[no-untyped-call]
    return nifti.to_bytes()


def _nrrd(voxels: Column, image: GreyImage) -> bytes:
    def vector(values: Floats) -> str:
        return f"({','.join(map(repr, values.tolist()))})"

    lines = [
        "NRRD0004",
        "type: uint8",
        "dimension: 3",
        "space: left-posterior-superior" if image.frame.patient else "space dimension: 3",
        f"sizes: {' '.join(map(str, voxels.shape[::-1]))}",
        f"space directions: {' '.join(map(vector, image.placement[:3, :3].T))}",
        f"space origin: {vector(image.placement[:3, 3])}",
        *['space units: "mm" "mm" "mm"'] * _is_in_millimetres(image),
        "encoding: gzip",
    ]
    return "\n".join([*lines, "\n"]).encode() + _packed(voxels.tobytes())


def _is_in_millimetres(image: GreyImage) -> bool:
    return image.frame.unit == "mm" and not image.frame.unit_assumed


def _packed(content: bytes) -> bytes:
    return gzip.compress(content, 3, mtime=0)
