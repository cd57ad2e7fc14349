"""From units that name their parents to a graph with a place for each."""

from collections.abc import Mapping

import numpy as np

from treeviewer.formats.limits import FormatError
from treeviewer.formats.names import DIAMETERS, RADII, matching
from treeviewer.model.arrays import Column, Floats, Ints
from treeviewer.model.frame import LAID_OUT
from treeviewer.model.layout import laid_out
from treeviewer.model.topology import nearest_marked, preorder, renumbered
from treeviewer.model.wording import listed
from treeviewer.tracing.connectivity import grouped
from treeviewer.tracing.graph import RawGraph
from treeviewer.tracing.repair import MAX_BRANCHES, MAX_TREES

_UNIT = "(branch|segment|shoot|internode|unit|gu|uc|axis|stem)?"
LENGTHS = (f"{_UNIT}(length|len|longueur|long){_UNIT}",)
WIDTHS = (*DIAMETERS, f"(top|bottom|base|basal|{_UNIT})dia(m|meter|metre)?", *RADII[:3])


def drawn_graph(parents: Ints, attributes: Mapping[str, Column], length: str, width: str) -> RawGraph:
    """A branch for each unit, and a piece for each root. `length` and `width` name attributes, or are empty."""
    check_units(len(parents))
    if (count := int((parents < 0).sum())) > MAX_TREES:
        raise FormatError(f"it has {count:,} separate trees, and the limit is {MAX_TREES:,}.")
    order = np.arange(len(parents)) if (parents < np.arange(len(parents))).all() else preorder(parents)
    above, attributes = renumbered(parents, order), {name: values[order] for name, values in attributes.items()}
    is_root = above < 0
    points, radii = np.zeros((len(above) + count, 2)), np.zeros((len(above), 2))

    def sizes(name: str, units: Ints) -> Floats | None:
        return attributes[name][units].astype(float) if name else None

    for units in grouped(np.cumsum(is_root)[nearest_marked(above, is_root)] - 1):
        own = np.where(is_root[units], -1, np.searchsorted(units, above[units]))
        tree = laid_out(own, lengths=sizes(length, units), diameters=sizes(width, units))
        points[units] = tree.ends
        radii[units] = 0 if tree.radii is None else tree.radii.reshape(-1, 2)
    feet = len(above) + np.cumsum(is_root) - 1
    used = [f"{what} from {name}" for what, name in (("lengths", length), ("widths", width)) if name]
    return RawGraph(
        points=points,
        edges=np.stack([np.where(is_root, feet, above), np.arange(len(above))], axis=1),
        radii=radii if radii.any() else None,
        roots=feet[is_root],
        branches=np.arange(len(above)),
        edge_attributes=attributes,
        frame=LAID_OUT,
        repairs=(f"The layout takes {listed(used)}.",) if used else (),
    )


def size_among(attributes: Mapping[str, Column], patterns: tuple[str, ...]) -> str:
    """The best name that fits, of those with a size for at least half the units; empty if there is none."""
    numeric = [name for name, values in attributes.items() if values.dtype.kind != "U" and (values > 0).mean() >= 0.5]
    return next(iter(matching(numeric, patterns)), "")


def check_units(count: int) -> None:
    if count > MAX_BRANCHES:
        raise FormatError(f"it has more than {MAX_BRANCHES:,} units, which is the limit.")
