"""Everything that the views of one tree or of a pair show, built once and then only read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Self

import numpy as np

from treeviewer.engine.spaces.qed.geodesic import Geodesic
from treeviewer.engine.spaces.suiting import stand_in
from treeviewer.model.arrays import Floats, in_space
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.phylogram import LABEL
from treeviewer.model.radii import drawn_radii
from treeviewer.model.tree import Tree
from treeviewer.render.bearing import Bearing
from treeviewer.render.camera import VIEWPOINTS, Camera
from treeviewer.render.colouring import BY_ANATOMY, Colouring, Legend, Paint, chosen_colouring, colourings
from treeviewer.render.exhibit import Exhibit
from treeviewer.render.figures import Figure, end_figures, morph_figure, slender_figure, still_figure
from treeviewer.render.scenery import Scenery, Shell, scenery_of
from treeviewer.render.tubes import AT_REST, IN_MOTION, Detail
from treeviewer.study.pair import headline

if TYPE_CHECKING:
    from treeviewer.engine.anatomy.pose import Pose
    from treeviewer.engine.spaces.edit.path import EditPath

_END_ON = 0.35
_LETTER_SHARE, _MOST_FOR_A_NAME = 0.02, 0.4  # of a view's width
_ROWS_SEEN = -0.6, 0.64


class Role(Enum):
    A = "A"
    B = "B"
    MORPH = "morph"
    EDITS = "edits"


@dataclass(frozen=True, eq=False)
class Layer:
    """A figure and the colours of its samples when time starts and when it ends."""

    role: Role
    figure: Figure
    colours: tuple[Floats, Floats]

    def colours_at(self, t: float) -> Floats:
        come = np.asarray(self.figure.come(t))[..., None]
        return (1 - come) * self.colours[0] + come * self.colours[1]


@dataclass(frozen=True, eq=False)
class Stage:
    trees: tuple[Tree, ...]
    """A, and B if there is one."""
    path: Geodesic | None
    figures: dict[Role, Figure]
    centred_apart: bool
    """The trees lie far from each other, so each is shown around its own centre."""
    origins: list[Floats]
    """For each tree, the point of its own coordinates that is drawn at the origin."""
    layers: dict[Role, Layer]
    legend: Legend | None = None
    colouring: str = ""
    is_check: bool = False
    """It shows one tree as it was read, with its root marked."""
    scenery: Scenery | None = None
    """That tree's source."""
    slender: Figure | None = None
    """That tree with thin tubes, to be drawn inside its source."""
    exhibit: Exhibit | None = None
    poses: "tuple[Pose | None, ...]" = ()
    """Once it is `examined`, that of each tree that is a human airway."""
    reading: str = ""
    """The distance of a pair that no metric can morph."""
    edits: "EditPath | None" = None
    """It plays beside the geodesic. Its figure is only in its layer, so that it comes and goes on the same stage."""

    @classmethod
    def of(cls, shown: Exhibit | Geodesic | Sequence[Tree], colouring: str, origin: Floats | None = None) -> Self:
        return cls.unpainted(shown, origin).coloured(colouring)

    @classmethod
    def unpainted(cls, shown: Exhibit | Geodesic | Sequence[Tree], origin: Floats | None = None) -> Self:
        exhibit, subject = (shown, shown.subject) if isinstance(shown, Exhibit) else (None, shown)
        subject = [subject] if isinstance(subject, Tree) else subject
        path = subject if isinstance(subject, Geodesic) else None
        trees = (subject.a, subject.b) if isinstance(subject, Geodesic) else tuple(subject)
        drawn = [_drawn_beside(tree, other) for tree, other in zip(trees, trees[::-1], strict=True)]
        boxes = [in_space(np.array([tree.points.min(axis=0), tree.points.max(axis=0)])) for tree in drawn]
        origins = [box.mean(axis=0) if origin is None else origin for box in boxes]
        apart = bool(np.linalg.norm(origins[-1] - origins[0]) > 0.25 * max(np.ptp(box, axis=0).max() for box in boxes))
        origins = origins if apart else origins[:1] * len(trees)
        figures = {role: still_figure(tree, own) for role, tree, own in zip(Role, drawn, origins, strict=False)}
        if path:
            figures[Role.MORPH] = morph_figure(path.morph, origins[0], origins[1])
            if trees[0].frame.phylogram:
                figures[Role.A], figures[Role.B] = end_figures(figures[Role.MORPH], path.morph)
        return cls(trees, path, figures, apart, origins, {}, exhibit=exhibit)

    @classmethod
    def checking(
        cls,
        tree: Tree,
        colouring: str,
        details: tuple[Detail, ...] = (AT_REST, IN_MOTION),
        before: "Stage | None" = None,
    ) -> Self:
        """One tree in its own frame, with its source, meshed. It can take a second, so build it in the background.

        Most of that is for the source, which is taken over if the stage `before` has the same one.
        """
        before = before if before and before.scenery and before.trees[0].source is tree.source else None
        stage = cls.of([tree], colouring, before.origins[0] if before else None)
        scenery = before.scenery if before else scenery_of(tree.source, stage.origins[0], details)
        slender = slender_figure(stage.figures[Role.A]) if scenery else None
        for figure, detail in product(filter(None, (stage.figures[Role.A], slender)), details):
            figure.mesh(detail)
        return replace(stage, is_check=True, scenery=scenery, slender=slender)

    @property
    def colourings(self) -> dict[str, Colouring]:
        return self.exhibit.colourings if self.exhibit else colourings(self.trees, airways=any(self.poses))

    @property
    def is_pair(self) -> bool:
        return self.exhibit.is_pair if self.exhibit else len(self.trees) == 2

    @property
    def is_complete(self) -> bool:
        """It is no pair that still waits for its geodesic."""
        return bool(self.path) or len(self.trees) == 1 or not stand_in(self.trees)

    @property
    def paths(self) -> dict[Role, Geodesic]:
        return {role: path for role, path in ((Role.MORPH, self.path), (Role.EDITS, self.edits)) if path}

    @property
    def may_show_edits(self) -> bool:
        return bool(self.path) and self.is_pair and not (self.exhibit or self.trees[0].frame.laid_out)

    def beside(self, edits: "EditPath | None") -> Self:
        """With this edit path between its trees, or with none."""
        layers: dict[Role, Layer] = {role: layer for role, layer in self.layers.items() if role is not Role.EDITS}
        if edits:
            layers[Role.EDITS] = self._edits_layer(edits, morph_figure(edits.morph, *self.origins), self.colouring)
        return replace(self, edits=edits, layers=layers)

    def _edits_layer(self, edits: "EditPath", figure: Figure, colouring: str) -> Layer:
        paint = self.colourings[colouring].paint(self.trees, edits.morph)
        return Layer(Role.EDITS, figure, edits.morph.carried(*paint.colours))

    @property
    def length_label(self) -> str:
        return headline(self.path) if self.path and self.is_pair else self.reading

    @property
    def upright(self) -> "Pose | None":
        """The pose by which it is stood up and turned to the front."""
        return self.exhibit.pose if self.exhibit else None

    def bearing(self, role: Role = Role.A) -> Bearing:
        """The morph lies as A does."""
        if self.upright:
            return Bearing.by(self.upright)
        place = -1 if role is Role.B else 0
        return Bearing.stated(self.trees[place].frame, self.poses[place] if self.poses else None)

    def examined(self) -> Self:
        """Find out which trees are airways. It takes a moment, so do it in the background."""
        from treeviewer.study.anatomy.named_found import pose_of

        return self if self.poses or self.exhibit else replace(self, poses=tuple(map(pose_of, self.trees)))

    def coloured(self, colouring: str) -> Self:
        if colouring in BY_ANATOMY and not (self.poses or self.exhibit):
            return self.examined().coloured(colouring)
        chosen = chosen_colouring(self.colourings, colouring)
        return self.painted(chosen.paint(self.trees, self.path.morph if self.path else None), colouring)

    def painted(self, paint: Paint, colouring: str) -> Self:
        colours = {role: (still, still) for role, still in zip(Role, paint.colours, strict=False)}
        if self.path:
            colours[Role.MORPH] = self.path.morph.carried(*paint.colours)
        layers = {role: Layer(role, figure, colours[role]) for role, figure in self.figures.items()}
        if self.edits:
            layers[Role.EDITS] = self._edits_layer(self.edits, self.layers[Role.EDITS].figure, colouring)
        return replace(self, layers=layers, legend=paint.legend, colouring=colouring)

    @cached_property
    def slender_layer(self) -> Layer:
        layer = self.layers[Role.A]
        return replace(layer, figure=self.slender or layer.figure)

    def meshed(self) -> Self:
        """Build now, in the background, the meshes that the first drawing would otherwise wait for."""
        for figure in (layer.figure for layer in self.layers.values()):
            figure.mesh(AT_REST)
            if figure.moves:
                figure.mesh(IN_MOTION)
        return self

    @property
    def flat(self) -> bool:
        return all(tree.dimension == 2 for tree in self.trees)

    @property
    def of_phylograms(self) -> bool:
        return all(tree.frame.phylogram for tree in self.trees)

    def camera(self, rotation: Floats | None = None) -> Camera:
        """One that frames the trees and the whole morph; by default from the front."""
        if self.of_phylograms:
            return _around_rows(-self.origins[0], self.trees)
        poses = [figure.pose(0.5 * figure.moves) for figure in self.figures.values()]
        if self.edits:  # half edited, a tree can reach beyond both
            poses += [self.layers[Role.EDITS].figure.pose(t) for t in (0.25, 0.5, 0.75)]
        # By coordinate, along which numpy finds extremes ten times as fast.
        axes = [(points.T.copy(), radii) for points, radii in poses]
        walls = np.hstack([points + sign * radii for points, radii in axes for sign in (-1, 1)])
        if isinstance(self.scenery, Shell):  # what was not traced must be in view too
            walls = np.hstack([walls, self.scenery.outline.T])
        if self.flat:
            rotation = np.eye(3)
        elif rotation is None and self.upright:
            rotation = self.bearing().rotation(VIEWPOINTS["anterior"])
        elif rotation is None:
            rotation = _facing(np.ptp(walls, axis=1))
        return Camera.framing(walls.T, rotation)

    def counterparts(self, role: Role, strand: int) -> dict[Role, int]:
        """The strand that stands for the same branch in each figure that has one."""
        if not self.path:
            return {role: strand}
        morphs = {own: path.morph for own, path in self.paths.items()}
        morph = morphs.get(role, self.path.morph)  # whose matching says what the partner is
        strand = int(morph.b.strands[strand]) if role is Role.B else strand
        in_a, in_b = int(morph.branches_a[strand]), int(morph.branches_b[strand])
        follows_b = in_a < 0 or role is Role.B
        found = {own: int(other.b.strands[in_b]) if follows_b else in_a for own, other in morphs.items()}
        found = {Role.A: in_a, Role.B: in_b, **found}
        return {role: index for role, index in found.items() if index >= 0}


def _drawn_beside(tree: Tree, other: Tree) -> Tree:
    """A layout has no size or pose of its own, so it takes those in which a measured tree is seen."""
    if not tree.frame.laid_out or other.frame.laid_out:
        return tree
    scale = float(np.ptp(other.points, axis=0).max() / np.ptp(tree.points, axis=0).max()) or 1.0
    points = scale * tree.points
    if other.dimension == 3:
        points = in_space(points) @ _facing(np.ptp(other.points, axis=0))
    return replace(tree, points=points, radii=scale * drawn_radii(tree))


def _around_rows(root: Floats, trees: Sequence[Tree]) -> Camera:
    """A phylogram is a unit square to the right of its root. It fills any view, but for its captions and names."""
    reaches = np.concatenate([tree.ends[:, 0] - tree.root[0] for tree in trees])
    letters = np.concatenate([np.char.str_len(tree.attributes[LABEL]) * tree.is_tip for tree in trees])
    width = (reaches / (0.92 - np.minimum(_LETTER_SHARE * letters, _MOST_FOR_A_NAME))).max() or 1
    left, right = -0.05 * width, 0.95 * width
    low, high = np.multiply(_ROWS_SEEN, max(1, *(2 * np.abs(tree.ends - tree.root)[:, 1].max() for tree in trees)))
    centre = root + np.array([left + right, low + high, 0]) / 2
    return Camera(np.eye(3), centre, np.array([right - left, high - low]) / 2, stretched=True)


def _facing(extents: Floats) -> Floats:
    """The rotation of a camera that looks from the front, unless that is end on."""
    across, deep, high = extents
    end_on = min(across, high) < _END_ON * deep
    return VIEWPOINTS[("superior" if across > high else "left") if end_on else "anterior"].rotation


def check_time(t: float) -> None:
    if not 0 <= t <= 1:
        raise TreeviewerError(f"The time t runs from 0 to 1, and cannot be {t:g}.")
