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
from treeviewer.tracing.repair import MAX_COORDINATE
from treeviewer.tracing.solid_shells import closed, welded
from treeviewer.tracing.solid_voxels import chosen_pitch, filled


def trace_surface(vertices: Floats, triangles: Ints, frame: Frame, progress: Progress) -> RawGraph:
    if not (np.abs(vertices) < MAX_COORDINATE).all():
        raise InvalidTreeError("A corner of its surface is not at a usable position.")
    surface = welded(vertices, triangles)
    if len(surface.triangles) == 0:
        raise InvalidTreeError("Its faces have no area, so there is no tree.")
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
