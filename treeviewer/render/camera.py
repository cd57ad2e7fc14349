"""A parallel camera, so that one scale bar holds at every depth."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from treeviewer.model.arrays import Floats
from treeviewer.model.frame import Frame

Size = tuple[int, int]
_MARGIN = 1.2


@dataclass(frozen=True)
class Viewpoint:
    letter: str
    anatomical: str
    axis: str
    towards_viewer: tuple[int, int, int]
    up: tuple[int, int, int]

    @property
    def rotation(self) -> Floats:
        return np.array([np.cross(self.up, self.towards_viewer), self.up, self.towards_viewer], float)

    def named(self, frame: Frame, *, short: bool = True) -> str:
        """Anatomical names would mislead where the file does not say how the patient lay."""
        if not frame.patient:
            return self.axis
        doubtful = frame.patient_assumed and not self.towards_viewer[2]  # RAS and LPS agree on what is up
        return self.letter + "?" * doubtful if short else self.anatomical + " (assumed)" * doubtful


VIEWPOINTS = {
    view.anatomical: view
    for view in (
        Viewpoint("A", "anterior", "−y", (0, -1, 0), (0, 0, 1)),
        Viewpoint("P", "posterior", "+y", (0, 1, 0), (0, 0, 1)),
        Viewpoint("L", "left", "+x", (1, 0, 0), (0, 0, 1)),
        Viewpoint("R", "right", "−x", (-1, 0, 0), (0, 0, 1)),
        Viewpoint("S", "superior", "+z", (0, 0, 1), (0, -1, 0)),
        Viewpoint("I", "inferior", "−z", (0, 0, -1), (0, -1, 0)),
    )
}


@dataclass(frozen=True, eq=False)
class Camera:
    """Views of any size can share one: each shows `half_extent` around `centre`, and more on its longer side."""

    rotation: Floats
    """Rows: right, up, and towards the viewer."""
    centre: Floats
    half_extent: Floats
    stretched: bool = False
    """Each axis has a scale of its own, so that exactly `half_extent` is shown. It suits a drawing with rows."""

    @classmethod
    def framing(cls, points: Floats, rotation: Floats) -> Self:
        seen = rotation @ points.T
        low, high = seen.min(axis=1), seen.max(axis=1)
        half_extent = np.maximum((high - low)[:2], 0.2 * (high - low).max() or 1.0) / 2
        return cls(rotation, (low + high) / 2 @ rotation, _MARGIN * half_extent)

    def widened(self, factor: float | Floats) -> Self:
        return replace(self, half_extent=factor * self.half_extent)

    def towards(self, goal: "Camera", share: float) -> Self:
        """Part of the way to a camera that looks the same way."""
        half_extent = self.half_extent * (goal.half_extent / self.half_extent) ** share
        return replace(self, centre=self.centre + share * (goal.centre - self.centre), half_extent=half_extent)

    def pixels_per_unit(self, size: Size) -> float:
        return self.scales(size)[0]

    def scales(self, size: Size) -> tuple[float, float]:
        """Pixels for each unit, across and up."""
        across, up = np.divide(size, 2 * self.half_extent).tolist()
        return (across, up) if self.stretched else (min(across, up),) * 2

    def project(self, points: Floats, size: Size) -> Floats:
        """(n, 3) Pixels from the left, from the top, and towards the viewer."""
        across, up = self.scales(size)
        return (points - self.centre) @ self.rotation.T * (across, -up, across) + (size[0] / 2, size[1] / 2, 0)

    def turned(self, rightwards: float, downwards: float) -> Self:
        """The near side of the scene follows a drag, by these angles in radians."""
        cos, sin = np.cos([rightwards, downwards]), np.sin([rightwards, downwards])
        yaw = np.array([[cos[0], 0, sin[0]], [0, 1, 0], [-sin[0], 0, cos[0]]])
        pitch = np.array([[1, 0, 0], [0, cos[1], -sin[1]], [0, sin[1], cos[1]]])
        return replace(self, rotation=pitch @ yaw @ self.rotation)

    def panned(self, rightwards: float, downwards: float, size: Size) -> Self:
        across, up = self.scales(size)
        shift = downwards / up * self.rotation[1] - rightwards / across * self.rotation[0]
        return replace(self, centre=self.centre + shift)

    def cropped(self, corner: Size, part: Size, size: Size) -> Self:
        """It shows the `part` of its view that has this top left corner, at the same scale."""
        rightwards, downwards = np.subtract(size, part) / 2 - corner
        return replace(self.panned(rightwards, downwards, size), half_extent=np.divide(part, self.scales(size)) / 2)

    def zoomed(self, factor: float | Floats, about: tuple[float, float], size: Size) -> Self:
        """Magnify, each axis by its own factor if there are two, keeping what lies under the pixel `about` in place."""
        x, y = about[0] - size[0] / 2, about[1] - size[1] / 2
        return self.panned(-x, -y, size).widened(1 / factor).panned(x, y, size)
