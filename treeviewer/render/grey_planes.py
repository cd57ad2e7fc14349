"""The ways to look at an image: along each of its own axes, turned and flipped to lie nearest to a standard view.

A voxel is (slice, row, column), and a 2D image is one slice. A place is (depth, down, across) in a plane's cells.
"""

from dataclasses import dataclass
from itertools import permutations

import numpy as np

from treeviewer.model.arrays import Column, Floats, Ints
from treeviewer.model.frame import Frame

# Away from the viewer or towards, downwards, and to the right. A patient is seen as radiologists see one.
_CORONAL, _SAGITTAL = ((0, 1, 0), (0, 0, -1), (1, 0, 0)), ((1, 0, 0), (0, 0, -1), (0, 1, 0))
_OF_A_PATIENT = {"Axial": ((0, 0, 1), (0, 1, 0), (1, 0, 0)), "Coronal": _CORONAL, "Sagittal": _SAGITTAL}
_OF_SPACE = {"Along z": ((0, 0, 1), (0, -1, 0), (1, 0, 0)), "Along y": _CORONAL, "Along x": _SAGITTAL}
_ENDS = {"Axial": "RLAP", "Coronal": "RLSI", "Sagittal": "APSI"}


@dataclass(frozen=True)
class Plane:
    name: str
    axes: tuple[int, ...]
    """Those of the image that give the depth, run down and run across."""
    flipped: tuple[bool, ...]
    """For each of those, whether it runs against the view's. The depth never does, so slices keep their numbers."""
    shape: tuple[int, ...]
    steps: tuple[float, ...]
    """The size of a voxel, in the same order."""
    ends: tuple[str, ...]
    """What lies to the left, to the right, above and below, if that is known."""

    @property
    def extent(self) -> tuple[float, float]:
        """Its width and height."""
        return self.shape[2] * self.steps[2], self.shape[1] * self.steps[1]

    def turned(self, volume: Column) -> Column:
        """The same voxels, indexed by place."""
        return volume.transpose(self.axes)[tuple(slice(None, None, -1 if flip else 1) for flip in self.flipped)]

    def places(self, voxels: Ints) -> Ints:
        return self._flip(voxels[..., self.axes])

    def voxels(self, places: Ints) -> Ints:
        return self._flip(places)[..., np.argsort(self.axes)]

    def _flip(self, places: Ints) -> Ints:
        return np.where(self.flipped, np.subtract(self.shape, 1) - places, places)


def planes_of(shape: tuple[int, ...], placement: Floats, frame: Frame) -> list[Plane]:
    """Three for a volume, and for a single slice the one that faces it."""
    steps = np.linalg.norm(placement[:3, 2::-1], axis=0)
    directions = placement[:3, 2::-1] / steps
    planes = []
    for name, view in (_OF_A_PATIENT if frame.patient else _OF_SPACE).items():
        cosines = np.array(view) @ directions
        fits = {axes: np.abs(cosines[range(3), axes]).sum() for axes in permutations(range(3))}
        axes = max(fits, key=fits.__getitem__)
        flipped = (False, *(bool(cosines[way, axes[way]] < 0) for way in (1, 2)))
        # RAS and LPS agree on what is up.
        ends = tuple(end + "?" * (frame.patient_assumed and end not in "SI") for end in _ENDS.get(name, ""))
        sizes = tuple(shape[axis] for axis in axes), tuple(float(steps[axis]) for axis in axes)
        planes.append(Plane(name, axes, flipped, *sizes, ends))
    return planes if shape[0] > 1 else [plane for plane in planes if plane.axes[0] == 0][:1]
