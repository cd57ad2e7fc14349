"""What is written over a view: its caption, scale bar, orientation marker and legend."""

from collections.abc import Iterator, Sequence
from textwrap import wrap

import numpy as np

from treeviewer.engine.spaces.edit.path import EditPath
from treeviewer.engine.spaces.qed.geodesic import Geodesic
from treeviewer.model.radii import has_radii
from treeviewer.model.tree import Tree
from treeviewer.model.wording import listed
from treeviewer.render.bearing import Bearing
from treeviewer.render.camera import Camera, Size
from treeviewer.render.colouring import Legend
from treeviewer.render.marks import LETTER, Box, Line, Mark, Ring, Text, fitted, wrapped
from treeviewer.render.phylograms import length_per_unit, phylogram_marks
from treeviewer.render.stage import Role, Stage
from treeviewer.render.theme import COLOUR_A, COLOUR_B, FAINT, Theme
from treeviewer.study.edit_paths import under_way
from treeviewer.study.pair import headline
from treeviewer.study.summary import caveats, layout_caveats

_EDGE = 12
_ROW = 17
_WIDTH_FOR_A_REMARK = 380
_HEIGHT_FOR_A_BAR = 350
_LEGEND_SHARE = 0.4
SIDE_COLOURS = {Role.A: COLOUR_A, Role.B: COLOUR_B}


def margin_marks(
    stage: Stage, roles: Sequence[Role], t: float, camera: Camera, size: Size, theme: Theme, *, key: bool, thinned: bool
) -> list[Mark]:
    """The caption, scale bar and orientation marker of a view that shows `roles`; with `key`, its legend."""
    frame, bearing = stage.trees[-1 if roles[0] is Role.B else 0].frame, stage.bearing(roles[0])
    marks = [*root_mark(stage, camera, size, theme, named=True)] if stage.is_check else []
    marks += _caption(stage, roles, t, size, theme, thinned)
    marks += plate_marks(stage, camera, size, theme)
    if not frame.laid_out:
        marks += [
            *scale_bar(camera, frame.unit, size, theme),
            *orientation_marks(camera, bearing, stage.flat, size, theme),
        ]
    if key and stage.legend and len(roles) == 1:
        marks += _legend(stage.legend, size, theme)
    if frame.phylogram and stage.flat:
        marks += length_bar(stage, roles[0], t, camera, size, theme) if len(roles) == 1 else ()
        marks = [*phylogram_marks(stage, roles[0], t, camera, size, theme, marks), *marks]
    return marks


def _caption(stage: Stage, roles: Sequence[Role], t: float, size: Size, theme: Theme, thinned: bool) -> Iterator[Mark]:
    y, width = _EDGE + 9, size[0] - 2 * _EDGE
    for role in roles:
        if stage.exhibit and (role is Role.MORPH or not stage.path):
            width -= round(_LEGEND_SHARE * size[0])
            yield Text(_EDGE, y, fitted(stage.exhibit.title, width, 15, head=1), theme.text, 15)
            said = [reading(stage, t)] * bool(stage.path) + remarks(stage, role, t)
        elif path := stage.paths.get(role):
            width -= 70 * (role is Role.MORPH)  # room for the legend
            title, *lines = _path_lines(stage, path, t)
            yield Text(_EDGE, y, fitted(title, width, 15, head=1), theme.text, 15)
            for line in lines:
                y += _ROW + 2
                yield Text(_EDGE, y + 2, fitted(line, width, 12, head=1), theme.text)
            said = remarks(stage, role, t)
        else:
            tree = stage.trees[role is Role.B]
            if stage.is_check:
                width -= 100
                yield Text(_EDGE, y, fitted(tree.name, width, 15), theme.text, 15)
            else:
                yield from side_badge(role, _EDGE, y)
                yield Text(_EDGE + 25, y, fitted(tree.name, width - 25, 13), theme.text, 13)
            said = remarks(stage, role, t, thinned=thinned)
            if role is Role.B:  # a long name would run down into the tree
                said = [own if own != f"aligned to {stage.trees[0].name}" else "aligned to A" for own in said]
            said += ["shown centred"] * (stage.centred_apart and len(roles) > 1)
        together = ", ".join(said)
        apart = [line for remark in said for line in wrapped(remark, width, 11)]
        for line in apart if fitted(together, width, 11) != together else [together] * bool(said):
            y += _ROW
            yield Text(_EDGE, y + 2, line, theme.muted, 11)
        for line in wrap(stage.bearing(role).warning, int(np.clip(width / (LETTER * 12), 12, 36))):
            y += _ROW
            yield Text(_EDGE, y + 4, line, theme.warning)
        y += _ROW + 8


def remarks(stage: Stage, role: Role, t: float, *, thinned: bool = False) -> list[str]:
    """What must be said beside the figure of one role."""
    trees, moves = stage.trees, role in stage.paths
    if not (moves or (stage.exhibit and not stage.path)):
        tree = trees[role is Role.B]
        return caveats(tree) + _assumptions([tree]) + (["tubes thinned"] if thinned else _nominal([tree]))
    said = ["interpolated"] * ((moves and 0 < t < 1) or any(tree.interpolated for tree in trees))
    said += ["synthetic"] * any(tree.synthetic for tree in trees)
    said += ["matched coarse to fine"] * (moves and stage.paths[role].coarse)
    if not stage.exhibit:
        return said + _nominal(trees) + ["mirrored"] * any(tree.frame.mirrored for tree in trees) + _assumptions(trees)
    said += dict.fromkeys(caveat for tree in trees for caveat in layout_caveats(tree))
    said += ["tubes thinned"] * thinned + _nominal(trees) + _assumptions(trees)
    return said + ["? marks an uncertain name"] * any(label.uncertain for label in stage.exhibit.labels)


def _path_lines(stage: Stage, path: Geodesic, t: float) -> list[str]:
    """Two paths that play side by side say which they are, and how long."""
    if isinstance(path, EditPath):
        return [f"Edit path, order {path.order}", *[headline(path)] * bool(stage.edits), under_way(path, t)]
    return ["Geodesic", headline(path), "all branches together"] if stage.edits else [reading(stage, t)]


def plate_marks(stage: Stage, camera: Camera, size: Size, theme: Theme) -> Iterator[Mark]:
    """Each keeps to its own share of the width, so none is cut off or lies on another."""
    plates, figure = stage.exhibit.plates if stage.exhibit else (), stage.figures[Role.A]
    for place, plate in enumerate(plates):
        room = (size[0] - _EDGE) / len(plates) - _EDGE
        name, remark = fitted(plate.name, room, 13), fitted(plate.remark, room, 11)
        half, left = LETTER * max(13 * len(name), 11 * len(remark)) / 2, _EDGE + place * (room + _EDGE)
        x, y, _ = camera.project(figure.pose(0).points[figure.offsets[plate.branch]], size).tolist()
        x, y = min(max(x, left + half), left + room - half), min(y + _ROW, size[1] - _EDGE - _ROW)
        yield Text(x, y, name, theme.text, 13, anchor=0.5)
        yield Text(x, y + _ROW, remark, theme.muted, 11, anchor=0.5)


def reading(stage: Stage, t: float) -> str:
    scale = stage.exhibit and stage.exhibit.scale
    return f"{scale.name} = {scale.label(t)}" if scale else f"t = {t:.2f}"


def _nominal(trees: Sequence[Tree]) -> list[str]:
    return ["nominal radii"] * (not all(has_radii(tree) or tree.frame.laid_out for tree in trees))


def _assumptions(trees: Sequence[Tree]) -> list[str]:
    unit = any(tree.frame.unit_assumed for tree in trees)
    frame = any(tree.frame.patient and tree.frame.patient_assumed for tree in trees)
    assumed = listed(["unit"] * unit + ["frame"] * frame)
    return [f"{assumed} assumed"] * bool(assumed)


def root_mark(stage: Stage, camera: Camera, size: Size, theme: Theme, *, named: bool) -> Iterator[Mark]:
    if stage.of_phylograms:  # one that is rooted has a stem
        return
    x, y, _ = camera.project(stage.figures[Role.A].pose(0).points[0], size).tolist()
    radius = 7 if named else 4
    yield Ring(x, y, radius, theme.view, 4)
    yield Ring(x, y, radius, theme.text, 2)
    if named:
        yield Text(x + 15, y, "root", theme.text)


def side_badge(role: Role, x: float, y: float) -> Iterator[Mark]:
    yield Box(x, y - 9, 18, 18, SIDE_COLOURS[role])
    yield Text(x + 9, y, role.value, "#12161c", 13, anchor=0.5, backed=False)


def end_badges(stage: Stage | None, left: float, right: float, y: float) -> Iterator[Mark]:
    """For a timeline between these two places. A figure that only deforms has no A and B."""
    if not (stage and stage.exhibit) or stage.is_pair:
        yield from side_badge(Role.A, left, y)
        yield from side_badge(Role.B, right - 18, y)


def length_bar(
    stage: Stage, role: Role, t: float, camera: Camera, size: Size, theme: Theme, *, small: bool = False
) -> Iterator[Mark]:
    """The scale bar of a phylogram, in branch length."""
    if length := length_per_unit(stage, role, t):
        yield from scale_bar(camera.widened(length), "", size, theme, small=small or size[1] < _HEIGHT_FOR_A_BAR)


def scale_bar(camera: Camera, unit: str, size: Size, theme: Theme, *, small: bool = False) -> Iterator[Mark]:
    scale = camera.pixels_per_unit(size)
    length = bar_length(min(size[0] / 3, 140) / scale)
    edge, thickness, letters = (6, 2, 10) if small else (_EDGE, 3, 12)
    yield Box(edge, size[1] - edge - thickness, length * scale, thickness, theme.text)
    yield Text(edge, size[1] - edge - letters - 2, f"{length:,g} {unit}".strip(), theme.text, letters)


def bar_length(longest: float) -> float:
    decade = 10 ** float(np.floor(np.log10(longest)))
    return decade * max(step for step in (1, 2, 5) if step == 1 or step * decade <= longest)


def orientation_marks(
    camera: Camera, bearing: Bearing, flat: bool, size: Size, theme: Theme, *, arm: int = 0
) -> Iterator[Mark]:
    frame = bearing.frame
    arm = arm or (12 if min(size) < 400 else 22)
    centre = np.array(size) - _EDGE - arm - (8 + 6 * frame.patient_assumed, 8)
    doubt = "?" * frame.patient_assumed  # RAS and LPS agree on what is up
    names = (
        ((f"L{doubt}", f"R{doubt}"), (f"P{doubt}", f"A{doubt}"), ("S", "I"))
        if frame.patient
        else (("x",), ("y",), ("z",))
    )
    if bearing.by_anatomy and size[0] >= _WIDTH_FOR_A_REMARK:
        yield Text(centre[0] - arm - 24, size[1] - _EDGE - 4, "sides by anatomy", theme.muted, 11, anchor=1)
    letters: list[tuple[float, float]] = []
    for axis in np.argsort(np.abs(bearing.axes[: 2 if flat else 3] @ camera.rotation[2]), kind="stable").tolist():
        for sign, name in zip((1, -1), names[axis], strict=False):
            right, up, towards = sign * camera.rotation @ bearing.axes[axis]
            direction = np.array([right, -up])
            if abs(towards) > 0.93:  # seen end on, its letter would lie on the others
                continue
            colour = theme.text if towards > -0.2 else theme.muted
            x, y = centre + arm * direction + direction * np.array([6 + 3 * len(name), 9]) / np.linalg.norm(direction)
            if any(abs(x - left) < 4 + 7 * len(name) and abs(y - top) < 9 for left, top in letters):
                continue  # a longer arm lies along it
            letters.append((x, y))
            yield Line(tuple(centre), tuple(centre + arm * direction), colour, 1.2)
            yield Text(x, y, name, colour, 11, anchor=0.5)


def _key(label: str, swatch: str, right: float, y: float, width: float, theme: Theme) -> Iterator[Mark]:
    yield Box(right - 11, y - 5, 11, 11, swatch)
    yield Text(right - 17, y, fitted(label, width, 11), theme.muted, 11, anchor=1)


def _legend(legend: Legend, size: Size, theme: Theme) -> Iterator[Mark]:
    right, top, width = size[0] - _EDGE, _EDGE + 9, _LEGEND_SHARE * size[0]
    for line in wrapped(legend.title, width) or [""]:
        yield Text(right, top, line, theme.text, anchor=1)
        top += _ROW
    if legend.continuous:
        step = 2 if size[1] > top + 2 * len(legend.colours) + 80 else 1  # clear of the orientation marker
        height = step * len(legend.colours)
        for band, colour in enumerate(reversed(legend.colours)):
            yield Box(right - 11, top - 2 + step * band, 11, step, colour)
        for label, y in zip(legend.labels, (top + height - 7, top + 3), strict=True):
            yield Text(right - 17, y, fitted(label, width, 11), theme.muted, 11, anchor=1)
        if legend.neutral:
            yield from _key(legend.neutral, FAINT, right, top + height + 12, width, theme)
        return
    room = max((size[1] - top - 100) // _ROW, 2)
    shown = len(legend.labels) if len(legend.labels) <= room else room - 1
    for row, (label, swatch) in enumerate(zip(legend.labels[:shown], legend.colours, strict=False)):
        yield from _key(label, swatch, right, top + row * _ROW + 1, width, theme)
    if shown < len(legend.labels):
        yield Text(right, top + shown * _ROW + 1, f"and {len(legend.labels) - shown:,} more", theme.muted, 11, anchor=1)
