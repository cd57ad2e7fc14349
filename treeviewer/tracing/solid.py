"""The centrelines of the space that a surface encloses."""

from dataclasses import replace

import numpy as np

from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.errors import InvalidTreeError
from treeviewer.model.frame import Frame
from treeviewer.model.progress import Progress
from treeviewer.model.repairs import Repair
from treeviewer.model.wording import counted, positions
from treeviewer.tracing.graph import RawGraph
from treeviewer.tracing.masks.trace import trace
from treeviewer.tracing.solid_shells import closed, welded
from treeviewer.tracing.solid_voxels import chosen_pitch, filled

_SMALLEST, _LARGEST = 1e-9, 1e12
"""The sizes between which tracing gives the same tree, as for the voxels of a mask."""


def trace_surface(vertices: Floats, triangles: Ints, frame: Frame, progress: Progress) -> RawGraph:
    if not (np.abs(vertices) < _LARGEST).all():
        raise InvalidTreeError("A corner of its surface is not at a usable position.")
    surface = welded(vertices, triangles)
    if len(surface.triangles) == 0:
        raise InvalidTreeError("Its faces have no area, so there is no tree.")
    if np.ptp(surface.vertices, axis=0).max() < _SMALLEST:
        raise InvalidTreeError(f"Its surface is under {_SMALLEST:g} across, and too small to trace.")
    shells = closed(surface)
    pitch, thin = chosen_pitch(shells)
    notes: list[str] = []
    if len(shells.openings):
        sentence = f"Capped {counted(len(shells.openings), 'opening')} in the surface: {positions(shells.openings)}."
        notes.append(Repair(sentence, shells.openings, shells.rims))
    notes.append(f"Filled the surface with voxels of {pitch:.3g} {frame.unit}.")
    if thin < 2 * pitch:
        notes.append(f"Parts of it are only {thin:.2g} {frame.unit} wide, and may be broken or missed at that size.")
    graph = trace(filled(shells, pitch), frame, progress)
    return replace(graph, source=surface, repairs=(*notes, *graph.repairs))
