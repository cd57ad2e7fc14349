"""Parts of the staged trees that a panel lights. They lie over the picture, so showing them needs no new render."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from treeviewer.model.arrays import Flags, Floats, Ints, in_space
from treeviewer.model.topology import owners_of
from treeviewer.render.camera import Camera, Size
from treeviewer.render.dots import line_dots
from treeviewer.render.figures import Figure
from treeviewer.render.stage import Role, Stage


@dataclass(frozen=True, eq=False)
class Glow:
    strands: Mapping[Role, Flags]
    rings: Mapping[Role, Sequence[Floats]] = field(default_factory=dict)
    """Polylines in the stage's coordinates."""
    plain: bool = False
    """In the colour of text, where that of highlights could pass for a class."""

    @classmethod
    def of(cls, stage: Stage, branches: Sequence[Flags], rings: Sequence[Sequence[Floats]] = ()) -> Self:
        """From some branches of each staged tree, and polylines in its coordinates. The morph shows the branches."""
        strands = dict(zip(Role, branches, strict=False))
        if stage.path:
            morph = stage.path.morph
            of_a, of_b = (np.append(own, False) for own in branches)
            strands[Role.MORPH] = of_a[morph.branches_a] | of_b[morph.branches_b]
        placed = zip(Role, rings, stage.origins, strict=False)
        return cls(strands, {role: [in_space(ring) - origin for ring in own] for role, own, origin in placed})


def strand_dots(figure: Figure, t: float, camera: Camera, size: Size) -> tuple[Ints, Ints]:
    """The pixels along all of a figure's strands, and the strand of each."""
    seen = camera.project(figure.pose(t).points, size)[:, :2]
    ends = seen[1:].copy()
    ends[figure.offsets[1:-1] - 1] = seen[figure.offsets[1:-1] - 1]  # no line leads from one strand to the next
    dots, lines = line_dots(seen[:-1], ends, size)
    return dots, owners_of(figure.offsets)[lines]
