"""From units that name their parents to a graph with a place for each."""

from collections.abc import Mapping

import numpy as np

from treeviewer.formats.limits import FormatError
from treeviewer.formats.names import DIAMETERS, RADII, matching
from treeviewer.model.arrays import Column, Ints
from treeviewer.model.frame import LAID_OUT
from treeviewer.model.layout import forest_layout
from treeviewer.model.topology import preorder, renumbered, sum_above
from treeviewer.model.wording import listed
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
    vectors, radii = forest_layout(
        above, *(attributes[name].astype(float) if name else None for name in (length, width))
    )
    feet = len(above) + np.cumsum(is_root) - 1
    used = [f"{what} from {name}" for what, name in (("lengths", length), ("widths", width)) if name]
    return RawGraph(
        points=np.vstack([sum_above(above, vectors), np.zeros((count, 2))]),
        edges=np.stack([np.where(is_root, feet, above), np.arange(len(above))], axis=1),
        radii=None if radii is None else np.stack([radii, radii], axis=1),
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
