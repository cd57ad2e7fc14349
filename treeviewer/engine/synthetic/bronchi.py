"""The named airways of one subject, from the trachea to the segmental bronchi."""

from dataclasses import dataclass

import numpy as np

from treeviewer.engine.synthetic.definitions import Table, definition
from treeviewer.engine.synthetic.geometry import norms
from treeviewer.engine.synthetic.variants import Variants
from treeviewer.model.arrays import Floats

_LENGTH_SPREAD = 0.07
_ANGLE_SPREAD = np.radians(3.5)
_CALIBRE_SPREAD = 0.04


@dataclass(frozen=True)
class Bronchus:
    """A straight branch from the end of its parent, which is an index into the same list."""

    parent: int
    end: Floats
    diameter: float
    label: str = ""
    segment: str = ""
    lobe: str = ""
    territory: Floats | None = None
    """The middle of what a segmental bronchus supplies."""


def central_bronchi(variants: Variants, rng: np.random.Generator) -> list[Bronchus]:
    """The model's bronchi with these variants, each a little changed in length, angle and calibre."""
    rows = _rows_with(variants)
    root = np.array(definition("airway")["root"], float)
    bronchi: list[Bronchus] = []
    waiting = [("Trachea", -1, root, root, "")]
    while waiting:
        name, parent, model_start, start, lobe = waiting.pop()
        row = rows[name]
        lobe = row.get("lobe", lobe)
        model_end = np.array(row["end"], float)
        step = model_end - model_start
        # The trachea is so long that the full spread would move the carina out from between the lungs.
        freedom = 0.2 if row.get("label", name) == "Trachea" else 1.0
        change = step * rng.normal(0, _LENGTH_SPREAD) + norms(step) * rng.normal(0, _ANGLE_SPREAD, 3)
        end = start + step + freedom * change
        diameter = row["diameter"] * rng.lognormal(0, _CALIBRE_SPREAD)
        if parent >= 0:
            diameter = min(diameter, bronchi[parent].diameter)
        territory = np.array(row["territory"], float) if "territory" in row else None
        segment = "" if territory is None else name
        waiting += [(child, len(bronchi), model_end, end, lobe) for child in reversed(_children(rows, name))]
        bronchi.append(Bronchus(parent, end, diameter, row.get("label", name), segment, lobe, territory))
    return bronchi


def _rows_with(variants: Variants) -> Table:
    model = definition("airway")
    rows = {name: dict(row) for name, row in model["bronchi"].items()}
    edits = [model["upper_lobe_patterns"][variants.upper_lobe]]
    edits += [model["variants"][name] for name in variants.others]
    for edit in edits:
        for name, row in edit.get("bronchi", {}).items():
            rows[name] = rows.get(name, {}) | row
    for edit in edits:
        for name in edit.get("without", ()):
            _remove(rows, name)
    for name in [name for name, row in rows.items() if "leaves_at" in row]:
        _split_parent(rows, name)
    return rows


def _children(rows: Table, parent: str) -> list[str]:
    return [name for name, row in rows.items() if row.get("parent") == parent]


def _remove(rows: Table, name: str) -> None:
    """Without its fork the parent is no branch of its own, so the sibling takes its place."""
    parent = rows.pop(name)["parent"]
    (sibling,) = _children(rows, parent)
    rows[sibling]["parent"] = rows.pop(parent)["parent"]


def _split_parent(rows: Table, name: str) -> None:
    """Give a side branch a fork to leave from. Both parts of the parent keep its label."""
    parent = rows[name]["parent"]
    upper, lower = rows[parent], f"{parent} below {name}"
    for child in _children(rows, parent):
        if child != name:
            rows[child]["parent"] = lower
    rows[lower] = upper | {"parent": parent, "label": parent}
    start = np.array(rows[upper["parent"]]["end"] if "parent" in upper else definition("airway")["root"])
    upper["end"] = start + rows[name]["leaves_at"] * (upper["end"] - start)
