"""Drawing layers into pixels with VTK, off screen."""

from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkRenderingCore import vtkLight, vtkRenderer

from treeviewer.model.arrays import Floats, Ints
from treeviewer.render.actors import actor_on, cells, scenery_actor, triangle_cells
from treeviewer.render.camera import Camera, Size
from treeviewer.render.figures import Figure
from treeviewer.render.opengl import offscreen_window, require_opengl
from treeviewer.render.scenery import Scenery, Shell
from treeviewer.render.stage import Layer
from treeviewer.render.theme import rgb
from treeviewer.render.tubes import Detail, TubeMesh

Pixels = NDArray[np.uint8]
"""(rows, columns, 4) RGBA, the top row first."""
# A key light and a fill light. Software OpenGL pays for each light at each pixel.
_LIGHTS = (((-0.4, 0.55, 1), 0.8), ((0.6, -0.3, 1), 0.3))
_LINE_POINTS, _ROOMY_ROW = 1.5, 8
_GLASS_ON_DARK, _GLASS_ON_LIGHT = "#c9d6e6", "#46566b"


class Canvas:
    """One OpenGL context for all views. Each picture uses only the corner of it that it needs."""

    def __init__(self) -> None:
        require_opengl()
        self._window = offscreen_window()
        self._renderer = vtkRenderer()
        self._renderer.UseOITOff()
        self._renderer.GetCullers().RemoveAllItems()
        self._renderer.GetActiveCamera().ParallelProjectionOn()
        self._window.AddRenderer(self._renderer)
        for direction, intensity in _LIGHTS:
            light = vtkLight()
            light.SetLightTypeToCameraLight()
            light.SetPosition(*direction)
            light.SetIntensity(intensity)
            self._renderer.AddLight(light)
        self._bodies: WeakKeyDictionary[Figure, dict[Detail, _Body]] = WeakKeyDictionary()
        self._scenery: WeakKeyDictionary[Scenery, dict[Detail, Any]] = WeakKeyDictionary()
        self._added: set[Any] = set()
        self._room, self._buffer = (0, 0), np.empty((0, 4), np.uint8)

    def draw(
        self,
        layers: Sequence[Layer],
        t: float,
        camera: Camera,
        size: Size,
        *,
        detail: Detail,
        background: str,
        flat: bool,
        scenery: Scenery | None = None,
        density: float = 1,
        clear: bool = False,
        whole: Camera | None = None,
    ) -> Pixels:
        """The result is good until the next call, which reuses its memory. `density` is the pixels in a point.

        If `clear`, the background is left out, and the colours come multiplied by their alpha.
        A tile is lit as it is in the `whole` picture, so that no seam shows.
        """
        bodies: list[_Body] = []
        for layer in layers:
            body, moment = self._body(layer.figure, detail), t * layer.figure.moves
            body.add_tubes(layer.figure, layer.figure.lines_seen_close(detail, moment, camera, size), detail)
            for own in body.with_added:
                own.update(layer, moment, flat)
                bodies.append(own)
            if layer.figure.rows:
                row = camera.scales(size)[1] / layer.figure.rows / density
                body.set_line_width(density * (_LINE_POINTS if row > _ROOMY_ROW else 1))
        actors = [part.actor for body in bodies for part in body.parts]
        self._show_only([*actors, self._scenery_actor(scenery, detail, background)] if scenery else actors)
        self._make_room(size)
        self._aim(camera, (whole or camera).centre, size, max((layer.figure.extent for layer in layers), default=1))
        self._renderer.SetBackground(*np.divide(rgb(background), 255) * (not clear))
        self._renderer.SetBackgroundAlpha(not clear)
        self._window.Render()
        pixels = self._buffer[: size[0] * size[1]]
        self._window.GetRGBACharPixelData(0, 0, size[0] - 1, size[1] - 1, False, numpy_to_vtk(pixels))
        return pixels.reshape(size[1], size[0], 4)[::-1]

    def close(self) -> None:
        self._window.Finalize()

    def _body(self, figure: Figure, detail: Detail) -> "_Body":
        bodies = self._bodies.setdefault(figure, {})
        if detail not in bodies:
            bodies[detail] = _Body(figure.mesh(detail))
        return bodies[detail]

    def _scenery_actor(self, scenery: Scenery, detail: Detail, background: str) -> Any:
        actors = self._scenery.setdefault(scenery, {})
        if detail not in actors:
            shared = actors and not isinstance(scenery, Shell)  # a backdrop has one level of detail
            actors[detail] = next(iter(actors.values())) if shared else scenery_actor(scenery, detail)
        if isinstance(scenery, Shell):
            glass = _GLASS_ON_DARK if max(rgb(background)) < 128 else _GLASS_ON_LIGHT
            actors[detail].GetProperty().SetColor(*np.divide(rgb(glass), 255))
        return actors[detail]

    def _show_only(self, actors: Sequence[Any]) -> None:
        """Actors are hidden and not removed, which would discard their buffers. Those of dead figures go."""
        bodies = (own for of_figure in self._bodies.values() for body in of_figure.values() for own in body.with_added)
        alive = {part.actor for body in bodies for part in body.parts}
        alive.update(actor for of_scenery in self._scenery.values() for actor in of_scenery.values())
        for actor in self._added - alive:
            self._renderer.RemoveActor(actor)
        for actor in actors:
            if actor not in self._added:
                self._renderer.AddActor(actor)
        for actor in alive:
            actor.SetVisibility(actor in actors)
        self._added = alive

    def _make_room(self, size: Size) -> None:
        """Resizing is slow, so the window only grows, and by large steps."""
        width, height = (max(have, -(-need // 256) * 256) for have, need in zip(self._room, size, strict=True))
        if (width, height) != self._room:
            self._room, self._buffer = (width, height), np.empty((width * height, 4), np.uint8)
            self._window.SetSize(width, height)
        self._renderer.SetViewport(0, 0, size[0] / width, size[1] / height)

    def _aim(self, camera: Camera, focus: Floats, size: Size, extent: float) -> None:
        depth = 2 * extent + float(np.linalg.norm(focus))
        lens = self._renderer.GetActiveCamera()
        lens.SetPosition(*(focus + 2 * depth * camera.rotation[2]))
        lens.SetFocalPoint(*focus)
        lens.SetViewUp(*camera.rotation[1])
        across, up = camera.scales(size)
        lens.SetWindowCenter(*camera.rotation[:2] @ (camera.centre - focus) * (across, up) / np.divide(size, 2))
        lens.SetParallelScale(size[1] / 2 / up)
        lens.SetUseExplicitAspectRatio(camera.stretched)
        lens.SetExplicitAspectRatio(size[0] / across / (size[1] / up))
        lens.SetClippingRange(depth, 3 * depth)


class _Part:
    """A VTK actor whose arrays are ours to change in place."""

    def __init__(self, samples: Ints, lit: bool) -> None:
        self.samples = samples
        self.vertices = np.zeros((len(samples), 3), np.float32)
        self.normals = np.zeros((len(samples) * lit, 3), np.float32)
        self.colours = np.zeros(len(samples), np.uint32)
        self.actor, self.data = actor_on(self.vertices)
        self.data.GetPointData().SetScalars(numpy_to_vtk(self.colours.view(np.uint8).reshape(-1, 4)))
        if lit:
            self.data.GetPointData().SetNormals(numpy_to_vtk(self.normals))
        self.actor.ForceOpaqueOn()
        look = self.actor.GetProperty()
        look.BackfaceCullingOn()
        look.SetLighting(lit)

    def shade(self, flat: bool) -> None:
        look = self.actor.GetProperty()
        look.SetAmbient(1 if flat else 0.28)
        look.SetDiffuse(0 if flat else 0.78)
        look.SetSpecular(0 if flat else 0.25)
        look.SetSpecularPower(30)

    def moved(self) -> None:
        self.data.GetPoints().Modified()
        if len(self.normals):
            self.data.GetPointData().GetNormals().Modified()


class _Body:
    """A figure at one level of detail: its tubes, and its lines."""

    def __init__(self, mesh: TubeMesh) -> None:
        self._mesh = mesh
        self._tubes, self._lines = _Part(mesh.vertex_samples, lit=True), _Part(mesh.line_samples, lit=False)
        self._tubes.data.SetPolys(triangle_cells(mesh.triangles))
        self._lines.data.SetLines(cells(mesh.line_offsets, np.arange(len(mesh.line_samples))))
        self.parts = [part for part in (self._tubes, self._lines) if len(part.samples)]
        self._t: float | None = None
        self._colours: object = None
        self._added_strands: Ints = np.empty(0, np.int64)
        self._added: _Body | None = None

    @property
    def with_added(self) -> "list[_Body]":
        return [self, self._added] if self._added else [self]

    def add_tubes(self, figure: Figure, strands: Ints, detail: Detail) -> None:
        """Around these of its lines, and no longer around others."""
        if not np.array_equal(strands, self._added_strands):
            self._added_strands = strands
            self._added = _Body(figure.mesh_of(strands, detail)) if len(strands) else None

    def set_line_width(self, pixels: float) -> None:
        self._lines.actor.GetProperty().SetLineWidth(pixels)

    def update(self, layer: Layer, t: float, flat: bool) -> None:
        if t != self._t:
            points, radii = layer.figure.pose(t)
            self._mesh.place(points, radii, self._tubes.vertices, self._tubes.normals)
            self._lines.vertices[:] = points.take(self._lines.samples, axis=0)
            for part in self.parts:
                part.moved()
        if t != self._t or layer.colours is not self._colours:
            rgba = np.full((len(layer.colours[0]), 4), 255, np.uint8)
            rgba[:, :3] = layer.colours_at(t) + 0.5
            for part in self.parts:
                rgba.view(np.uint32).take(part.samples, out=part.colours, mode="clip")
                part.data.GetPointData().GetScalars().Modified()
        self._t, self._colours = t, layer.colours
        self._tubes.shade(flat)
