"""A 3D view as pixels at the resolution of its figure, rendered and kept a tile at a time."""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from PIL import Image, ImageFilter

from treeviewer.model.arrays import Floats
from treeviewer.model.progress import Progress
from treeviewer.render.camera import Camera, Size
from treeviewer.render.canvas import Canvas, Pixels
from treeviewer.render.figures import Figure, Pose
from treeviewer.render.sheets.view_pen import Pen
from treeviewer.render.sheets.view_shots import Shot
from treeviewer.render.sheets.view_strands import Strands
from treeviewer.render.stage import Layer, Role
from treeviewer.render.theme import Theme, rgb
from treeviewer.render.tubes import IN_PRINT

TILE = 2048
"""The side of the largest picture that OpenGL is asked for."""
_LARGE = 2000**2  # pixels; a larger picture has fewer samples for each
_TOLERANCE = 0.1  # pixels
_SHARP = 1  # a radius in pixels, under which nobody sees that a corner is not round
_TUCKED_IN = 0.985  # or the round start of a branch and its parent's end would speckle each other


class _Tile(NamedTuple):
    left: int
    top: int
    size: Size
    packed: bytes

    @property
    def pixels(self) -> Pixels:
        return np.frombuffer(bytearray(zlib.decompress(self.packed)), np.uint8).reshape(*self.size[::-1], 4)


class _Raster(Artist):
    """Matplotlib's own images are resampled through floats, which for a poster takes gigabytes."""

    def __init__(self, tiles: list[_Tile], ground: str) -> None:
        super().__init__()
        self._tiles, self._ground = tiles, ground

    def draw(self, renderer: Any) -> None:
        x, y = self.get_transform().transform((0, 0))
        dots, context = renderer.get_image_magnification(), renderer.new_gc()
        # A reader of PDF or SVG would show the seams between tiles.
        for left, top, pixels in self._joined() if renderer.option_scale_image() else self._each():
            place = (round(x * dots) + left) / dots, (round(y * dots) - top - len(pixels)) / dots
            renderer.draw_image(context, *place, pixels[::-1])
        context.restore()

    def _each(self) -> Iterator[tuple[int, int, Pixels]]:
        return ((tile.left, tile.top, tile.pixels) for tile in self._tiles)

    def _joined(self) -> Iterator[tuple[int, int, Pixels]]:
        corners = np.array([tile[:2] for tile in self._tiles])
        first, last = corners.min(axis=0), (corners + [tile.size for tile in self._tiles]).max(axis=0)
        whole = np.full((*(last - first)[::-1], 4), (*rgb(self._ground), 0), np.uint8)
        for (left, top), tile in zip(corners - first, self._tiles, strict=True):
            whole[top : top + tile.size[1], left : left + tile.size[0]] = tile.pixels
        yield first[0], first[1], whole


def draw_tubes(
    pen: Pen, canvas: Canvas, shot: Shot, camera: Camera, size: Size, least: float, theme: Theme, progress: Progress
) -> None:
    """No tube's radius is under `least`, in the units of the pen."""
    dots = int(pen.dots * size[0]), int(pen.dots * size[1])
    scale = pen.dots * camera.pixels_per_unit(size)
    samples = 2 if dots[0] * dots[1] > _LARGE else 3
    strands = shot.strands.simplified(_TOLERANCE / scale, 2).rounded(_SHARP / scale).simplified(_TOLERANCE / scale, 2)
    strands = strands.thickened(least * pen.dots / scale)
    layer, scenery = _layer(strands), shot.stage.scenery
    detail = IN_PRINT if scenery else replace(IN_PRINT, triangles=min(dots[0] * dots[1], IN_PRINT.triangles))
    # The middle of the pen's size need not be that of a whole number of pixels.
    middle = pen.dots * np.array(size) / 2
    inked = _inked(strands.seen(camera, size), shot, camera, size) * pen.dots
    first, last = np.maximum(inked[:, :2].min(axis=0), 0), np.minimum(inked[:, 2:].max(axis=0) + 1, dots)
    corners = [*product(*(range(int(low), int(high), TILE // samples) for low, high in zip(first, last, strict=True)))]
    tiles = []
    for done, corner in enumerate(corners):
        progress(done, len(corners))
        sides = np.minimum(last.astype(int) - corner, TILE // samples)
        if not ((inked[:, :2] < corner + sides) & (inked[:, 2:] > corner)).all(axis=1).any():
            continue
        shift = (corner + sides / 2 - middle) * (1, -1) / scale
        own = replace(camera, centre=camera.centre + shift @ camera.rotation[:2], half_extent=sides / 2 / scale)
        large = samples * int(sides[0]), samples * int(sides[1])
        pixels = canvas.draw(
            [layer],
            0,
            own,
            large,
            detail=detail,
            background=theme.view,
            flat=False,
            scenery=scenery,
            clear=True,
            whole=camera,
        )
        picture = _straight(Image.frombytes("RGBa", large, pixels.tobytes()).reduce(samples), theme.view)
        tiles.append(_Tile(corner[0], corner[1], picture.size, zlib.compress(picture.tobytes(), 1)))
    if tiles:
        pen.add(_Raster(tiles, theme.view))


def _layer(strands: Strands) -> Layer:
    pose = Pose(strands.points, strands.radii.copy())
    pose.radii[strands.offsets[:-1]] *= _TUCKED_IN
    figure = Figure(strands.offsets, lambda t: pose, moves=False, hairline=0)
    return Layer(Role.A, figure, (strands.colours, strands.colours))


def _inked(seen: Strands, shot: Shot, camera: Camera, size: Size) -> Floats:
    """(n, 4) Boxes that hold all that is drawn."""
    ends = np.array([seen.samples[:, :4], seen.samples[:, :4] + seen.steps[:, :4]])
    reach = ends[..., 3:] + 1
    boxes = np.hstack([(ends[..., :2] - reach).min(axis=0), (ends[..., :2] + reach).max(axis=0)])
    if scenery := shot.stage.scenery:
        outline = camera.project(scenery.outline, size)[:, :2]
        return np.vstack([boxes, [*outline.min(axis=0) - 1, *outline.max(axis=0) + 1]])
    return boxes


def _straight(picture: Image.Image, ground: str) -> Image.Image:
    """With alpha taken out. Clear pixels take their neighbours' colour, or resizing would show a fringe."""
    straight, spread = picture.convert("RGBA"), picture.filter(ImageFilter.BoxBlur(1)).convert("RGBA")
    colours, alpha = Image.new("RGBA", picture.size, ground), straight.getchannel("A")
    for over in (spread, straight):
        colours.paste(over, mask=over.getchannel("A").point([0] + [255] * 255))
    colours.putalpha(alpha)
    return colours
