"""OpenAlea's multiscale tree graphs. The entities of one scale become branches."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from treeviewer.formats.limits import FormatError, SegmentNeeded
from treeviewer.formats.plants.drawing import LENGTHS, WIDTHS, drawn_graph, size_among
from treeviewer.formats.plants.mtg_code import Entity, entities_in
from treeviewer.formats.plants.mtg_scales import Scale, default_scale, scales_of
from treeviewer.formats.plants.mtg_sections import FORM, sections_in
from treeviewer.formats.reading import Reading
from treeviewer.formats.tables.cells import check_cells
from treeviewer.formats.tables.measures import text_column
from treeviewer.formats.tables.numbers import checked_numbers, whole
from treeviewer.formats.tables.packed import Packed
from treeviewer.formats.text import decoded
from treeviewer.model.arrays import Column
from treeviewer.model.topology import nearest_marked, renumbered
from treeviewer.model.wording import capitalised, counted, listed
from treeviewer.tracing.connectivity import grouped
from treeviewer.tracing.graph import RawGraph
from treeviewer.tracing.repair import MAX_TREES

_TOP_BYTES = 32_768
_LINKS = {"<": "successor", "+": "lateral"}


def recognises(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                top = file.read(_TOP_BYTES).replace(b"\0", b"").replace(b"\r", b"\n").decode("ascii", "ignore")
            return FORM.search(top) is not None
    return False


def read(reading: Reading) -> list[RawGraph]:
    sections = sections_in(decoded(reading.path.read_bytes()))
    scales = scales_of(entities_in(sections))
    if reading.options.ask_segment:
        on_offer = {str(number): capitalised(str(scale)) for number, scale in scales.items()}
        raise SegmentNeeded("choose one of its scales.", on_offer)
    number = reading.options.mtg_scale
    if number is not None and number not in scales:
        raise FormatError(f"it has no scale {number}; it has {listed([str(own) for own in scales.values()])}.")
    scale = scales[default_scale(scales) if number is None else number]
    attributes, own = _attributes(scale, sections.types)
    length, width = size_among(own, LENGTHS), size_among(own, WIDTHS)
    notes = _notes(scale, scales)
    if {"XX", "YY"} <= attributes.keys():
        notes.append("Its digitised points (XX, YY, ZZ) are kept as attributes, and the layout does not use them.")
    if any("*" in row.code for row in sections.rows):
        notes.append("Of a feature observed at several dates, kept the last value.")

    graphs = []
    for name, units in _plants(scale).items():
        parents = renumbered(scale.parents, units)
        graph = drawn_graph(parents, {key: values[units] for key, values in attributes.items()}, length, width)
        graphs.append(replace(graph, part=name, repairs=(*notes, *graph.repairs)))
    return graphs


def _plants(scale: Scale) -> dict[str, Column]:
    """The units of each plant, by its label if there are several."""
    roots, groups = np.unique(nearest_marked(scale.parents, scale.parents < 0), return_inverse=True)
    if len(roots) > MAX_TREES:
        raise FormatError(f"it has {len(roots):,} plants, and the limit is {MAX_TREES:,}.")
    labels = []
    for root in roots.tolist():
        entity = scale.entities[root]
        while entity.scale > 1 and entity.whole:
            entity = entity.whole
        labels.append(entity.label)
    if len(set(labels)) < len(labels):
        labels = [f"{label} no. {number}" for number, label in enumerate(labels, 1)]
    return dict(zip(labels if len(labels) > 1 else [""], grouped(groups), strict=True))


def _notes(scale: Scale, scales: dict[int, Scale]) -> list[str]:
    others = [str(other) for other in scales.values() if other is not scale and other.is_branched]
    notes = [f"Read {scale}. The file also has {listed(others)}."] if others else []
    if scale.guessed:
        units = counted(scale.guessed, "unit")
        notes.append(f"The file does not say what bears {units} at this scale; took the last unit below each.")
    if scale.undivided:
        notes.append(f"Left out {counted(scale.undivided, 'coarser unit')} with no components at this scale.")
    return notes


def _attributes(scale: Scale, types: dict[str, str]) -> tuple[dict[str, Column], dict[str, Column]]:
    """With what the units inherit from coarser scales, and without."""
    entities = scale.entities
    own = _features(entities, types)
    found = dict(own)
    labels = {
        "class": text_column([entity.symbol for entity in entities], "class"),
        "link": np.array([_LINKS.get(entity.link, "successor") for entity in entities]),
        "label": text_column([entity.label for entity in entities], "label"),
    }
    for number in range(scale.number - 1, 0, -1):
        entities = [entity.whole or entity for entity in entities]
        for name, values in _features(entities, types).items():
            found[f"{name} (scale {number})" if name in found else name] = values
        labels[f"class (scale {number})"] = text_column([entity.symbol for entity in entities], "class")
        labels[f"label (scale {number})"] = text_column([entity.label for entity in entities], "label")
    telling = {name: values for name, values in labels.items() if name not in found and (values != values[0]).any()}
    return found | telling, own


def _features(entities: list[Entity], types: dict[str, str]) -> dict[str, Column]:
    given = dict.fromkeys(name for entity in entities for name in entity.values)
    check_cells(len(given) * len(entities))
    columns: dict[str, Column] = {}
    for name in (name for name in types | given if name in given):
        texts, lines = zip(*(entity.values.get(name, ("", 0)) for entity in entities), strict=True)
        if types.get(name) not in ("INT", "REAL"):
            columns[name] = text_column(["" if text in ("NA", "NaT", "None") else text for text in texts], name)
            continue
        cells = Packed.of([list(texts)])[np.arange(len(texts))[:, None]]
        values = checked_numbers(cells, np.array(lines), [name], decimal_comma=True)[:, 0]
        columns[name] = values.astype(np.int64) if types[name] == "INT" and whole(values).all() else values
    return columns
