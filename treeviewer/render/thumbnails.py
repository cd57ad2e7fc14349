"""A tree at a glance: a small picture of it in its source, and the words around that."""

from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module

import numpy as np
from PIL import Image

from treeviewer.model.arrays import in_space
from treeviewer.model.topology import offsets_of
from treeviewer.model.tree import Tree
from treeviewer.model.wording import counted, measured
from treeviewer.render.annotations import length_bar, root_mark, scale_bar
from treeviewer.render.camera import VIEWPOINTS, Camera, Size
from treeviewer.render.canvas import Canvas
from treeviewer.render.colouring import DEFAULT_COLOURING
from treeviewer.render.marks import Box, Mark, Text, fitted
from treeviewer.render.phylograms import phylogram_marks
from treeviewer.render.stage import Role, Stage
from treeviewer.render.theme import Theme
from treeviewer.render.tubes import THUMBNAIL
from treeviewer.study.quality import Row

CAPTION_HEIGHT = 47
EXCLUDED_FADE = 0.4
_OVERSAMPLING = 2
_PAD = 6
_MOST_NAMES = 10
_ENOUGH_POINTS = 2000


def thumbnail_stage(tree: Tree) -> Stage:
    """The slow part, which any thread may do."""
    import_module("treeviewer.render.pictures")  # for `thumbnail`: its letters bring in matplotlib
    if tree.frame.phylogram:
        return Stage.checking(tree, DEFAULT_COLOURING, (THUMBNAIL,))
    along = np.arange(len(tree.points)) - tree.offsets[tree.point_branches]
    kept = along % (len(tree.points) // _ENOUGH_POINTS + 1) == 0
    kept[tree.offsets[1:] - 1] = True
    offsets, radii = (
        offsets_of(np.bincount(tree.point_branches[kept])),
        None if tree.radii is None else tree.radii[kept],
    )
    points = tree.points[kept] if tree.dimension else in_space(tree.points[kept])
    sketch = replace(tree, offsets=offsets, points=points, radii=radii, point_attributes={})
    return Stage.checking(sketch, DEFAULT_COLOURING, (THUMBNAIL,))


def thumbnail(canvas: Canvas, stage: Stage, size: Size, theme: Theme, density: float = 1) -> Image.Image:
    """With the root marked and a scale bar, at `density` pixels for each unit of `size`."""
    from treeviewer.render.pictures import draw_marks

    camera, zoom = _camera(stage), _OVERSAMPLING * density
    large = round(zoom * size[0]), round(zoom * size[1])
    pixels = canvas.draw(
        [stage.slender_layer],
        0,
        camera,
        large,
        detail=THUMBNAIL,
        background=theme.view,
        flat=stage.flat,
        scenery=stage.scenery,
        density=zoom,
    )
    picture = Image.fromarray(pixels).convert("RGB")
    frame = stage.trees[0].frame
    marks = [
        *(() if frame.laid_out else scale_bar(camera, frame.unit, size, theme, small=True)),
        *root_mark(stage, camera, size, theme, named=False),
    ]
    if frame.phylogram:
        marks += length_bar(stage, Role.A, 0, camera, size, theme, small=True)
    if frame.phylogram and _has_names(stage):
        marks += [*phylogram_marks(stage, Role.A, 0, camera, size, theme, marks)]
    marks.append(Text(size[0] - _PAD, size[1] - 11, _viewpoint(stage, camera), theme.muted, 10, anchor=1))
    draw_marks(picture, marks, zoom, theme.view)
    return picture.reduce(_OVERSAMPLING)


def tile_marks(row: Row, size: Size, theme: Theme) -> Iterator[Mark]:
    """What goes under a thumbnail of this size. It changes with the cohort, and the thumbnail does not."""
    (width, height), room = size, size[0] - 2 * _PAD
    length = "layout" if row.tree.frame.laid_out else measured(row.traits.length, row.tree.frame.unit)
    counts = f"{counted(row.traits.branches, 'branch', 'branches')}, {length}"
    if row.tree.frame.phylogram:
        counts = f"{counted(row.traits.tips, 'leaf', 'leaves')}, {row.tree.frame.phylogram}"
    yield Text(_PAD, height + 7, fitted(row.tree.name, room, 11, head=0.75), theme.text, 11, backed=False)
    yield Text(_PAD, height + 22, fitted(counts, 1.1 * room, 10), theme.muted, 10, backed=False)
    if row.exclusion is not None:
        colour, words = theme.muted, f"excluded: {row.exclusion}" if row.exclusion else "excluded"
    elif row.flags:
        colour, words = theme.warning, row.kinds
    else:
        yield Text(_PAD, height + 37, fitted(row.group, room, 10), theme.muted, 10, backed=False)
        return
    yield Box(0, height + 31, width, CAPTION_HEIGHT - 31, colour)
    yield Text(_PAD, height + 39, fitted(words, room, 11, head=1), theme.view, 11, backed=False)


def _camera(stage: Stage) -> Camera:
    """Patients are all seen from the front, so that one who lies wrongly stands out."""
    camera = stage.camera(
        VIEWPOINTS["anterior"].rotation if stage.trees[0].frame.patient and not stage.trees[0].is_flat else None
    )
    if camera.stretched:
        half_width = camera.half_extent[0] if _has_names(stage) else 0.56
        centre = stage.figures[Role.A].pose(0).points[0] + (0.89 * half_width, -0.11, 0)
        return replace(camera, centre=centre, half_extent=np.array([half_width, 0.66]))
    above_scale_bar = camera.centre - 0.08 * camera.half_extent[1] * camera.rotation[1]
    return replace(camera, centre=above_scale_bar, half_extent=camera.half_extent * (0.9, 1.02))


def _has_names(stage: Stage) -> bool:
    return stage.figures[Role.A].rows <= _MOST_NAMES


def _viewpoint(stage: Stage, camera: Camera) -> str:
    if stage.flat:
        return ""
    view = next(view for view in VIEWPOINTS.values() if (view.rotation == camera.rotation).all())
    return f"from {view.named(stage.trees[0].frame)}"
