"""Grey images in any format: their values, and the trees of their segmentation."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np

from treeviewer.formats.files import checked_size, only_input, trees_from
from treeviewer.formats.images.layers import CT, is_ct
from treeviewer.formats.images.picture import graphs_of_mask
from treeviewer.formats.images.picture_pixels import Pixels
from treeviewer.formats.images.volume import Volume
from treeviewer.formats.limits import FormatError, NoVessels, blaming
from treeviewer.formats.reading import Options, Reading
from treeviewer.formats.table import Format
from treeviewer.model.errors import ClusterError, InvalidTreeError, TreeviewerError
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.sources import Mask, Picture
from treeviewer.model.tree import Tree
from treeviewer.tracing.graph import RawGraph
from treeviewer.tracing.grey.doubts import doubt_about, doubt_at_a_glance
from treeviewer.tracing.grey.faint_stretches import faint_stretches
from treeviewer.tracing.grey.image import GreyImage, finite
from treeviewer.tracing.grey.segmenting import Analysis, Segmentation, analyse, segment
from treeviewer.tracing.grey.settings import GreySettings
from treeviewer.tracing.grey.twigs import without_faint_twigs
from treeviewer.tracing.masks.trace import trace


def read_grey(path: str | os.PathLike[str], progress: Progress = unwatched) -> GreyImage:
    """The values of an image, a DICOM series or a folder with one of these, whatever they show."""
    found = only_input(Path(path))
    with blaming(found.files[0]):
        for file in found.files:
            checked_size(file, sized=False)
        return replace(
            _image(found.format, Reading(found.files, progress=progress)), name=found.name, files=found.files
        )


def read(kind: Format, reading: Reading) -> list[RawGraph]:
    """With no settings among the options, only an image that clearly shows vessels is traced."""
    image, settings = _image(kind, reading), reading.options.grey
    if settings is None and is_ct(image.values):
        raise NoVessels(CT)
    try:
        if settings is None and (doubt := doubt_at_a_glance(image, reading.progress)):
            raise TreeviewerError(doubt)
        segmentation = segment(analyse(image, settings, reading.progress), progress=reading.progress)
        if settings is None and (doubt := doubt_about(segmentation)):
            raise TreeviewerError(doubt)
        return graphs_of(segmentation, reading)
    except ClusterError:  # the image is not to blame
        raise
    except TreeviewerError as error:
        if settings is not None:
            raise FormatError(str(error)) from error
        cause = str(error).removesuffix(".")
        raise NoVessels(f"it is a grey image and no mask, and {cause[0].lower()}{cause[1:]}.") from error


def rejoined(kind: Format, reading: Reading) -> list[RawGraph]:
    """Of probabilities that would fall apart at faint gaps if cut half way up. Empty if they would not."""
    try:
        image = _image(kind, reading)
    except FormatError:  # it is too large to hold whole
        return []
    gaps = faint_stretches(image.values)
    if not len(gaps):
        return []
    segmentation = segment(analyse(image, GreySettings(filter="none"), reading.progress), progress=reading.progress)
    crosses = segmentation.joins and segmentation.added[tuple(gaps.T)].any()
    return graphs_of(segmentation, reading) if crosses else []


def doubt_of(segmentation: Segmentation) -> str:
    """Why it should not be traced unasked, as a sentence that may follow a path; empty if it may."""
    if is_ct(segmentation.analysis.image.values):
        return CT
    doubt = doubt_about(segmentation)
    return doubt and f"{doubt}."


def trees_of(
    segmentation: Segmentation, name: str = "", progress: Progress = unwatched, *, mirror_left: bool = False
) -> list[Tree]:
    """The chief one first."""
    try:
        graphs = graphs_of(segmentation, Reading((), Options(mirror_left=mirror_left), progress))
    except (FormatError, InvalidTreeError) as error:
        cause = str(error)
        raise TreeviewerError(f"The segmentation gives no tree: {cause[0].lower()}{cause[1:]}") from error
    return trees_from(graphs, name or segmentation.analysis.image.name)


def graphs_of(segmentation: Segmentation, reading: Reading) -> list[RawGraph]:
    image = segmentation.analysis.image
    if image.is_picture and segmentation.lasting:
        graphs = graphs_of_mask(segmentation.mask, _positive(segmentation.analysis), segmentation.repairs, reading)
    else:
        graph = trace(Mask.of(segmentation.mask, image.placement), image.frame, reading.progress)
        source = Picture(png=image.png, placement=image.placement) if image.png else graph.source
        graphs = [replace(graph, source=source, repairs=(*segmentation.repairs, *graph.repairs))]
    return [without_faint_twigs(graph, segmentation) for graph in graphs]


def image_of(volume: Volume) -> GreyImage:
    """Of a volume that was read whole. Of several layers it is the last, where a network puts the foreground."""
    values, count = volume.layers[-1].greys, len(volume.layers)
    assert values is not None
    values = finite(values).reshape(volume.shape[volume.shape.slices == 1 :])
    notes = (f"Took the last of its {count} layers.",) * (count > 1)
    png = Pixels(values, coloured=False).as_png() if values.ndim == 2 else None
    return GreyImage(values=values, placement=volume.placement, frame=volume.frame, png=png, notes=volume.notes + notes)


def _positive(analysis: Analysis) -> GreyImage:
    """A negative, told by bright vessels in a bright surround, is turned back so that its optic disc is bright."""
    image, field, values = analysis.image, analysis.field, analysis.image.values
    if analysis.settings.vessels == "dark" or field is None or np.median(values[~field]) < np.median(values[field]):
        return image
    return replace(image, values=values.max() - values)


def _image(kind: Format, reading: Reading) -> GreyImage:
    if not kind.unpacks:
        raise FormatError("it is no image.")
    content = kind.codec.volume(replace(reading, whole=True))
    return image_of(content) if isinstance(content, Volume) else content
