"""What an image's values mean: a mask, probabilities, or labelled segments."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from treeviewer.formats.images.layers import FAINT, GREY, SURE, Layer, Shape
from treeviewer.formats.limits import FormatError, GreyValues
from treeviewer.model.arrays import Column, Ints

MAX_SEGMENTS = 20_000
# A name is free text that may identify a patient, so only these words are ever passed on. The first match counts.
VOCABULARY = {
    "wall": r"\bwalls?\b",
    "lesion": r"tumou?r|nodule|lesion|plaque|thromb|calcif|mucus|stent\b|lymph",
    "artery": r"arter(y|i|e)|aort",
    "vein": r"\bveins?\b|\bven(a|e|en|ous)\b",
    "airway": r"air ?way|trache|bronch",
    "vessel": r"vessel|vascul",
    "lumen": r"\blum[ei]n",
    "bone": r"\bbones?\b|\bribs?\b|vertebra|sternum|scapula|clavic|humerus|femur|spine",
    "organ": r"heart|atri(um|al)|liver|spleen|kidney|esophag|stomach|bowel|colon\b|muscle|spinal|thyroid",
    "lung": r"\blungs?\b|\blobes?\b",
}


class Title(NamedTuple):
    number: int
    name: str


@dataclass(frozen=True, eq=False)
class Segment:
    number: float
    name: str
    """Free text. It may be shown in an error message, and nowhere else."""
    runs: Ints
    cut_half_way: bool = False

    @cached_property
    def kind(self) -> str:
        """The word of the vocabulary that its name matches, if any."""
        words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W\d_]+", " ", self.name[:200]).lower()
        return next((word for word, pattern in VOCABULARY.items() if re.search(pattern, words)), "")

    @property
    def numeral(self) -> str:
        return f"{self.number:.12g}"


def segments_in(
    layers: Sequence[Layer], shape: Shape, titles: Mapping[tuple[int, float | None], Title]
) -> tuple[list[Segment], list[str]]:
    """The segments that have voxels, in the order of their numbers, and what had to be decided."""
    found: list[tuple[int, float, Ints, bool]] = []
    notes = []
    for index, layer in enumerate(layers):
        background = 0 if titles else _background(layer)
        if len(layers) > 1 and not titles and SURE < background <= 1:
            notes.append(f"Took layer {index + 1} for the background.")
            continue
        if is_graded := _is_graded(layer, background):
            layer, note = _thresholded(layer)
            notes.append(note)
            background = 0
        elif background != 0:
            notes.append(f"Took the commonest value, {background:.6g}, for the background.")
        runs, values = layer.runs(layer.values != background, shape)
        found += [(index, label, own, is_graded) for label, own in _by_label(runs, values)]
        if len(found) > MAX_SEGMENTS:
            raise FormatError(f"it has more than {MAX_SEGMENTS:,} labels, which is the limit.")
    if not found:
        raise FormatError("the mask is empty: all its voxels have the same value.")

    labels_differ = len({label for _, label, *_ in found}) == len(found)
    spare = max((title.number for title in titles.values()), default=0) + 1
    segments = []
    for place, (index, label, runs, is_graded) in enumerate(found):
        unnamed = (label if labels_differ else spare + place, "")
        title = titles.get((index, label)) or titles.get((index, None)) or unnamed
        segments.append(Segment(*title, runs, is_graded))
    return sorted(segments, key=lambda segment: segment.number), list(dict.fromkeys(notes))


def _background(layer: Layer) -> float:
    """0 if a corner is 0, since a closely cropped mask can fill most of its box; otherwise the commonest value."""
    if 0 in (layer.values[0], layer.values[-1]):
        return 0
    values, which = np.unique(layer.values, return_inverse=True)
    return values[np.bincount(which, layer.lengths).argmax()].item()


def _is_graded(layer: Layer, background: float) -> bool:
    """Whether the values are degrees of something, which change from voxel to voxel, and not labels."""
    values = np.unique(layer.values)
    if layer.calmed or len(values) <= 2:
        return layer.calmed
    if values.dtype.kind == "f" and (np.abs(values - values.round()) > 0.01).any():
        return True
    inside = layer.values != background
    is_grainy = len(layer.values) > layer.bounds[-1] / 3
    if len(values) <= 8 or not (is_grainy or (inside[1:] & inside[:-1]).sum() >= inside.sum() / 2):
        return False
    return bool((layer.lengths[inside] == 1).mean() > 0.6 or len(values) > MAX_SEGMENTS)


def _thresholded(layer: Layer) -> tuple[Layer, str]:
    """Probabilities, or a mask blurred by resampling, cut half way up."""
    highest = float(layer.values.max())
    top = 1 if highest < 1.5 else highest
    lengths, degrees = layer.lengths, layer.values.astype(np.float32) / top
    outside = lengths[degrees < FAINT if top == 1 else degrees == 0].sum()
    sure, likely = lengths[degrees > SURE].sum(), lengths[degrees >= FAINT].sum()
    is_signed = degrees.min() < -0.5 or lengths[degrees < -0.01].sum() > lengths.sum() / 5
    if 1 < top < 50 or is_signed or outside < lengths.sum() * 2 / 3 or sure < likely / 10:
        raise GreyValues(GREY)
    if highest < 0.5:
        raise FormatError("the mask is empty: none of its probabilities reaches 0.5.")
    meaning = "probabilities" if top == 1 else f"degrees from 0 to {top:.6g}"
    note = f"Took the values for {meaning}, and traced the voxels of {top / 2:.6g} or more."
    return Layer.merged(layer.bounds, (degrees >= 0.5).astype(np.uint8)), note


def _by_label(runs: Ints, values: Column) -> list[tuple[float, Ints]]:
    if len(runs) == 0:
        return []
    order = np.argsort(values, kind="stable")
    labels, firsts = np.unique(values[order], return_index=True)
    # Whole labels come back a little off from a file that stores them scaled.
    numbers = [round(label) if abs(label - round(label)) <= 0.01 < label else label for label in labels.tolist()]
    return list(zip(numbers, np.split(runs[order], firsts[1:]), strict=True))
