"""A mask's centrelines: thin it, cut loops, drop spurs, then centre and measure what is left."""

from dataclasses import replace

import numpy as np

from treeviewer.model.arrays import Ints
from treeviewer.model.errors import InvalidTreeError
from treeviewer.model.frame import Frame
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.sources import Mask
from treeviewer.model.wording import counted
from treeviewer.runtime.compiling import compile_kernels
from treeviewer.tracing.graph import RawGraph
from treeviewer.tracing.loops import cut_loops
from treeviewer.tracing.masks.cavities import filled
from treeviewer.tracing.masks.keeping import traced_once
from treeviewer.tracing.record import noting_each

MAX_VOXELS = 30_000_000
MAX_SIDE = 30_000
MAX_BOX = 10_000_000_000
MAX_STEPS = 2_000_000
DEBRIS_SHARE = 0.05
_SHORTEST_TUBE = 3.0  # in radii
_STAGES = 3


def trace(mask: Mask, frame: Frame, progress: Progress = unwatched, *, keep_loops: bool = False) -> RawGraph:
    """Smooth, centred lines with the radii of circles of equal area. A mask of one slice is traced in its plane."""
    _check(mask)
    return replace(traced_once(_centrelines, mask, (frame, keep_loops), progress), source=mask)


def _centrelines(mask: Mask, frame: Frame, keep_loops: bool, progress: Progress) -> RawGraph:
    compile_kernels(progress, "tracing")
    # These load numba, which a window that opens no mask never needs.
    from treeviewer.tracing.masks.centring import centred
    from treeviewer.tracing.masks.sections import Probe
    from treeviewer.tracing.masks.skeleton import skeleton
    from treeviewer.tracing.masks.spurs import spurs
    from treeviewer.tracing.masks.strands import strands_of

    progress(0, _STAGES)
    solid, cavities = filled(mask)
    graph, grid = skeleton(solid)
    no_tube = InvalidTreeError("Its mask holds only specks and lumps, and no tube.")
    if len(graph.edges) == 0:
        raise no_tube
    if len(graph.edges) > MAX_STEPS:
        raise InvalidTreeError(f"Its centrelines are {len(graph.edges):,} voxels long, and the limit is {MAX_STEPS:,}.")
    graph = replace(graph, frame=frame, least_share=DEBRIS_SHARE)
    if len(cavities):
        graph = graph.noting(f"Filled {counted(len(cavities), 'cavity', 'cavities')} inside the mask.", cavities)
    specks = graph.points[np.bincount(graph.edges.ravel(), minlength=len(graph.points)) == 0]
    if len(specks):
        graph = graph.noting(f"Left out {counted(len(specks), 'separate speck')} with no length.", specks)

    progress(1, _STAGES)
    probe = Probe(grid, mask.is_flat)
    graph = graph if keep_loops else cut_loops(graph)
    dropped, tips = spurs(graph, probe)
    if len(tips):
        graph = noting_each(graph.with_edges(~dropped), _of_spurs, tips, graph.segments(dropped))

    progress(2, _STAGES)
    strands = centred(strands_of(graph)[0], probe)
    if np.bincount(strands.owners, strands.steps / strands.radii).max() < _SHORTEST_TUBE:
        raise no_tube
    if mask.is_flat and not mask.placement[2, :2].any():
        strands.points[:, 2] = graph.points[0, 2]  # exactly, or the tree would not count as flat
    return strands.into(graph)


def _of_spurs(own: Ints, _: Ints) -> str:
    return f"Dropped {counted(len(own), 'spur')} that hardly left the wall."


def _check(mask: Mask) -> None:
    if len(mask.runs) == 0:
        raise InvalidTreeError("Its mask is empty.")
    if mask.voxel_count > MAX_VOXELS:
        raise InvalidTreeError(f"Its mask has {mask.voxel_count:,} voxels, and the limit is {MAX_VOXELS:,}.")
    sides = np.ptp(mask.runs[:, :3], axis=0) + np.array([1.0, 1, mask.runs[:, 3].max()])
    if sides.max() > MAX_SIDE or sides.prod() > MAX_BOX:
        raise InvalidTreeError(f"Its mask spans more than {MAX_SIDE:,} voxels along a side, or {MAX_BOX:,} in all.")
    if not (np.isfinite(mask.placement).all() and abs(np.linalg.det(mask.placement)) > 0):
        raise InvalidTreeError("Its voxels have no usable size.")
