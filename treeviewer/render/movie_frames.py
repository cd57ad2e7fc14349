"""The frames of a movie of trees, each with its caption, scale bar, legend and timeline."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil

import numpy as np
from PIL import Image

from treeviewer.render.annotations import end_badges, margin_marks, root_mark
from treeviewer.render.camera import Camera, Size
from treeviewer.render.canvas import Canvas, Pixels
from treeviewer.render.label_places import Placed, bounds, placed_labels
from treeviewer.render.labels import drawn_labels
from treeviewer.render.marks import Box, Mark, Text
from treeviewer.render.pictures import draw_marks
from treeviewer.render.stage import Layer, Role, Stage
from treeviewer.render.theme import Theme
from treeviewer.render.tubes import AT_REST
from treeviewer.render.typesetting import Style, cut, width_of

OVERSAMPLING = 2
_LAYOUT_SIDE = 480  # marks are laid out as in a frame whose shorter side is this, and then scaled
_TRIANGLES_A_PIXEL, _FEWEST_TRIANGLES = 0.2, 100_000  # with fewer, a trachea shows its facets
_WIDENINGS = np.geomspace(1, 1.5, 9)
_FOOTER, _EDGE, _GAP, _WIDEST_LINE = 62, 12, 10, 2


def zoom_for(size: Size) -> float:
    """The oversampled pixels in a point."""
    return OVERSAMPLING * min(size) / _LAYOUT_SIDE


def picture_of(pixels: Pixels) -> Image.Image:
    """OpenGL has the bottom row first. Pillow turns it over as it unpacks, which saves a copy."""
    return Image.frombytes("RGB", pixels.shape[1::-1], pixels[::-1].data, "raw", "RGBX", 0, -1)


class Frames:
    """With a `timeline`, each of the stage's paths gets an equal part of the width."""

    def __init__(self, canvas: Canvas, stage: Stage, size: Size, theme: Theme, *, timeline: bool) -> None:
        self._canvas, self._stage, self._size, self._theme, self._timeline = canvas, stage, size, theme, timeline
        self._views = [[role] for role in stage.paths] or [list(stage.layers)]
        # Software OpenGL pays as much for a triangle that is smaller than a pixel.
        triangles = int(np.clip(_TRIANGLES_A_PIXEL * min(size) ** 2, _FEWEST_TRIANGLES, AT_REST.triangles))
        self._detail = AT_REST if stage.scenery else replace(AT_REST, triangles=triangles)  # a source comes meshed
        self._part = size[0] // len(self._views), size[1]
        self._zoom = zoom_for(self._part)
        self._large = OVERSAMPLING * self._part[0], OVERSAMPLING * self._part[1]
        self._drawn = self._large[0], self._large[1] - ceil(_FOOTER * self._zoom) * timeline
        self._layout = round(self._drawn[0] / self._zoom), round(self._drawn[1] / self._zoom)
        self._labels: Sequence[Placed] = ()

    def draw(self, t: float, camera: Camera) -> Image.Image:
        frame = Image.new("RGB", self._size, self._theme.view)
        for place, roles in enumerate(self._views):
            frame.paste(self._view(roles, t, camera), (place * self._part[0], 0))
        return frame

    def widening(self, moments: Sequence[tuple[float, Camera]]) -> float:
        """How far to step back, so that at none of these does a tree lie under the caption or the legend."""
        if self._stage.of_phylograms or (self._stage.exhibit and self._stage.exhibit.plates):  # their words follow them
            return 1
        return next(
            (own for own in _WIDENINGS.tolist() if not any(self._hides(t, eye.widened(own)) for t, eye in moments)),
            float(_WIDENINGS[-1]),
        )

    def _hides(self, t: float, camera: Camera) -> bool:
        for roles in self._views:
            points = np.concatenate([self._stage.layers[role].figure.pose(t).points for role in roles])
            x, y, _ = camera.project(points, self._layout).T.copy()
            for box in filter(None, map(bounds, self._margins(roles, t, camera))):
                if ((x > box[0] - 3) & (y > box[1] - 3) & (x < box[2] + 3) & (y < box[3] + 3)).any():
                    return True
        return False

    def _margins(self, roles: list[Role], t: float, camera: Camera) -> list[Mark]:
        stage, theme, layout = self._stage, self._theme, self._layout
        key, thinned = roles[0] is not Role.EDITS, bool(stage.scenery)
        marks = margin_marks(stage, roles, t, camera, layout, theme, key=key, thinned=thinned)
        for_checking = [*root_mark(stage, camera, layout, theme, named=True)] if stage.is_check else []
        return kept_apart([mark for mark in marks if mark not in for_checking], layout[0])

    def _view(self, roles: list[Role], t: float, camera: Camera) -> Image.Image:
        stage, theme, zoom, layout = self._stage, self._theme, self._zoom, self._layout
        layers = [stage.slender_layer] if stage.scenery else [stage.layers[role] for role in roles]
        corner, part = ((0, 0), self._drawn) if stage.scenery else self._inked(layers, t, camera)
        pixels = self._canvas.draw(
            layers, t, camera.cropped(corner, part, self._drawn), part, detail=self._detail, background=theme.view,
            flat=stage.flat, scenery=stage.scenery, density=zoom, whole=camera,
        )  # fmt: skip
        picture = Image.new("RGB", self._large, theme.view)
        picture.paste(picture_of(pixels), corner)
        marks = self._margins(roles, t, camera)
        self._labels = placed_labels(stage, camera, layout, marks, self._labels)
        marks = [*drawn_labels(self._labels, theme), *marks]
        if self._timeline:
            marks += _timeline(stage, roles[0], t, layout, theme)
        draw_marks(picture, marks, zoom, theme.view)
        return picture.reduce(OVERSAMPLING)

    def _inked(self, layers: Sequence[Layer], t: float, camera: Camera) -> tuple[Size, Size]:
        """The corner and size of the box round the trees. Software OpenGL pays for the empty pixels too."""
        poses, size = [layer.figure.pose(t * layer.figure.moves) for layer in layers], np.array(self._drawn)
        seen = camera.project(np.concatenate([pose.points for pose in poses]), self._drawn).T[:2].copy()
        radii = np.concatenate([pose.radii for pose in poses])
        reach = np.outer(camera.scales(self._drawn), radii) + _WIDEST_LINE * self._zoom
        first = (seen - reach).min(axis=1).clip(0, size - 1).astype(int)
        last = np.ceil((seen + reach).max(axis=1)).clip(first + 1, size).astype(int)
        return tuple(first.tolist()), tuple((last - first).tolist())


def kept_apart(marks: Sequence[Mark], width: float) -> list[Mark]:
    """Marks are laid out by a mean letter, so a name in wide ones could reach its neighbour or the edge."""
    rights = {own: _cut(own, min(own.x, width / 2)) for own in marks if isinstance(own, Text) and own.anchor == 1}

    def fitted(mark: Mark) -> Mark:
        if not isinstance(mark, Text) or mark.anchor:
            return rights.get(mark, mark) if isinstance(mark, Text) else mark
        beside = [own for own in rights.values() if abs(own.y - mark.y) < 0.6 * (own.size + mark.size)]
        stops = [own.x - width_of(own.text, Style(own.size)) - _GAP for own in beside if own.x > mark.x]
        return _cut(mark, min([width - _EDGE / 2, *stops]) - mark.x)

    return [fitted(mark) for mark in marks]


def _cut(mark: Text, room: float) -> Text:
    return replace(mark, text=cut(mark.text, max(room, mark.size), Style(mark.size)))


def _timeline(stage: Stage, role: Role, t: float, layout: Size, theme: Theme) -> Iterator[Mark]:
    width, top = layout
    scale = stage.exhibit.scale if stage.exhibit else None
    left, right = (_EDGE + 2, width - _EDGE - 2) if scale else (38, width - 38)
    yield from end_badges(stage, _EDGE, width - _EDGE, top + 12)
    yield Box(left, top + 11, right - left, 2, theme.border)
    for time in np.linspace(0, 1, 5) if scale else stage.paths[role].transitions:
        yield Box(left + time * (right - left) - 0.5, top + 7, 1, 10, theme.muted)
    yield Box(left + t * (right - left) - 2, top + 4, 4, 16, theme.text)
    if scale:
        for time in (0, 0.25, 0.5, 0.75, 1):
            label = "mean" if time == 0.5 and scale.unit == "SD" else scale.label(time)
            anchor = time if time in (0, 1) else 0.5
            yield Text(left + time * (right - left), top + 31, label, theme.text, 11, anchor)
    else:
        names = [tree.name + " (aligned)" * bool(tree.frame.aligned_to) for tree in stage.trees]
        middle = _cut(
            Text(width / 2, top + 32, f"t = {t:.2f}" if stage.edits else stage.length_label, theme.text, anchor=0.5),
            width / 2,
        )
        room = (width - width_of(middle.text, Style(middle.size))) / 2 - _EDGE - _GAP
        name_a, name_b = stage.exhibit.ends if stage.exhibit else names
        yield _cut(Text(_EDGE, top + 32, name_a, theme.text, 11), room)
        yield middle
        yield _cut(Text(width - _EDGE, top + 32, name_b, theme.text, 11, anchor=1), room)
    note = "Shapes interpolated by a model" if scale else "Interpolated between two shapes"
    yield Text(width / 2, top + 50, f"{note}: not a time course", theme.muted, 11, anchor=0.5)
