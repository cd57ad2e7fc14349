"""What each kind of movie shows, and from where."""

from collections.abc import Sequence
from dataclasses import replace
from math import cos, pi
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from treeviewer.engine.spaces.qed.geodesic import Geodesic
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.tree import Tree
from treeviewer.render.camera import VIEWPOINTS, Camera
from treeviewer.render.colouring import DEFAULT_COLOURING
from treeviewer.render.exhibit import Exhibit
from treeviewer.render.movie_options import Film, Timing
from treeviewer.render.stage import Stage, check_time
from treeviewer.render.tubes import AT_REST

if TYPE_CHECKING:
    from treeviewer.engine.spaces.edit.path import EditPath

_PAUSE_SECONDS = 0.5
_ANGLES_FRAMED = 12


class Shot(NamedTuple):
    stage: Stage
    camera: Camera
    held_at: float | None = None
    """The time of a turntable. Without one the time runs, and the camera stands still."""

    def at(self, moment: float) -> tuple[float, Camera]:
        if self.held_at is None:
            return moment, self.camera
        return self.held_at, self.camera.turned(2 * pi * moment, 0)

    def moments(self, timing: Timing) -> list[float]:
        """From 0 to 1. All but the MP4 of a morph end one step before they began, and so loop without a jump."""
        count = timing.frames
        if self.held_at is not None:
            return [frame / count for frame in range(count)]
        if self.stage.exhibit and self.stage.exhibit.scale:
            half = -(-count // 2)  # an even number of frames reaches both ends
            there = [(1 - cos(pi * frame / half)) / 2 for frame in range(half + 1)]
            return there + there[-2:0:-1]
        pause, there = round(_PAUSE_SECONDS * timing.fps), [frame / (count - 1) for frame in range(count)]
        return [0.0] * pause + there + [1.0] * pause + there[-2:0:-1] * timing.is_gif

    @property
    def about(self) -> str:
        trees, t = self.stage.trees, self.held_at
        between = bool(self.stage.path) and (t is None or 0 < t < 1)
        words = ["a morph, not a time course" if t is None else "a turntable"]
        words += ["interpolated"] * (between or any(tree.interpolated for tree in trees))
        return "; ".join(words + ["synthetic"] * any(tree.synthetic for tree in trees))


def morph_shot(shown: Geodesic | Exhibit, beside: "EditPath | None", film: Film) -> Shot:
    if not isinstance(shown.subject if isinstance(shown, Exhibit) else shown, Geodesic):
        raise TreeviewerError("A morph needs a path between trees, such as geodesic(a, b); one tree has a turntable.")
    stage = Stage.of(shown, _colouring(shown, film))
    if beside:
        if (beside.a, beside.b) != stage.trees:
            raise TreeviewerError("The edit path must join the geodesic's own trees: use edit_path(path.a, path.b).")
        stage = stage.beside(beside)
    stage = _examined(stage)
    return Shot(stage, _camera(stage, film))


def turntable_shot(shown: Tree | Sequence[Tree] | Geodesic | Exhibit, t: float, source: bool, film: Film) -> Shot:
    check_time(t)
    subject = shown.subject if isinstance(shown, Exhibit) else shown
    trees = (
        [subject] if isinstance(subject, Tree) else [subject.a, subject.b] if isinstance(subject, Geodesic) else subject
    )
    check_turnable(trees)
    if source and not (isinstance(shown, Tree) and shown.source):
        raise TreeviewerError("Only a lone tree that was traced from a mask or a surface has a source to show.")
    if isinstance(shown, Tree):
        colouring = _colouring(shown, film)
        stage = (
            Stage.checking(shown, colouring, (AT_REST,))
            if source
            else replace(Stage.of([shown], colouring), is_check=True)
        )
    else:
        stage = Stage.of(shown, _colouring(shown, film))
    stage = _examined(stage)
    return Shot(stage, _around(stage, _camera(stage, film)), t)


def check_turnable(trees: Sequence[Tree]) -> None:
    if not 1 <= len(trees) <= 2:
        raise TreeviewerError(f"A turntable shows one tree, or two overlaid, and there are {len(trees):,}.")
    if all(tree.dimension < 3 for tree in trees):
        raise TreeviewerError(f"{trees[0].name} is flat, so it has no other side to turn to; save a figure or a morph.")


def _examined(stage: Stage) -> Stage:
    """The anatomy may contradict the header."""
    return stage.examined() if any(tree.frame.patient for tree in stage.trees) else stage


def _colouring(shown: Tree | Sequence[Tree] | Geodesic | Exhibit, film: Film) -> str:
    own = shown.first_colouring if isinstance(shown, Exhibit) else None
    return film.colour or own or ("tree" if isinstance(shown, Sequence) and len(shown) == 2 else DEFAULT_COLOURING)


def _camera(stage: Stage, film: Film) -> Camera:
    if isinstance(film.view, str):
        return stage.camera(stage.bearing().rotation(VIEWPOINTS[film.view]))
    return film.view or stage.camera()


def _around(stage: Stage, start: Camera) -> Camera:
    """It looks as `start` does, and has everything in view at one scale throughout a turn."""
    framed = [stage.camera(start.turned(pi * step / _ANGLES_FRAMED, 0).rotation) for step in range(_ANGLES_FRAMED)]
    centre = np.mean([own.centre for own in framed], axis=0)
    reaches = [own.half_extent + np.abs(own.rotation[:2] @ (own.centre - centre)) for own in framed]
    return Camera(start.rotation, centre, np.max(reaches, axis=0))
