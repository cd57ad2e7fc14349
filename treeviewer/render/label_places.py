"""Where labels go: beside their branches, off the tree if they can, and never on each other."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial, reduce
from math import dist
from typing import NamedTuple

import numpy as np

from treeviewer.model.arrays import Column, Flags, Floats
from treeviewer.render.camera import Camera, Size
from treeviewer.render.colouring import Classes
from treeviewer.render.exhibit import Label
from treeviewer.render.figures import Figure
from treeviewer.render.marks import LETTER, Box, Mark, Text, fitted, text_width
from treeviewer.render.stage import Role, Stage

TYPE = 12
HEIGHT, STRIPE, _PADDING, _GAP = 17, 4, 3, 2
_LONGEST = 150
_TURNS = np.exp(2j * np.pi * np.arange(20) / 20)
_REACHES = np.array([10, 24, 40, 58, 78, 100, 125, 155])
_CELL = 6
_MOST_SAMPLES = 15_000  # enough to tell where a tree is dense, at every frame of a drag
# What a place costs, in pixels of leader line.
_FOR_HIDING_THE_TREE, _FOR_A_CROSSING, _FOR_HIDING_AN_ANCHOR, _FOR_LEANING_IN = 260, 70, 200, 14
_FOR_ONE_IN_PRINT = 200
_SHORTLIST, _ROUNDS, _MOST_KNOTS = 40, 3, 40
_BY_NAME = ("lobe", "segment", "name")
_PIXELS_A_LABEL, _ON_PAPER = 6000, 3500  # any more would bury the tree


class Placed(NamedTuple):
    label: Label
    text: str
    box: list[float]
    """Left, top, right and bottom."""
    leader: Floats
    """(2, 2) From the branch to the box."""


def placed_labels(
    stage: Stage, camera: Camera, size: Size, others: Sequence[Mark], before: Sequence[Placed] = ()
) -> Sequence[Placed]:
    """They keep clear of the `others`. One whose branch is out of view, or that finds no room, is left out.
    A small view has only the first few.

    Those placed `before` stay as they lay to their branches while they can, so that they do not dance in motion.
    """
    labels, figure = _labels_of(stage), stage.figures[Role.A]
    if labels and before:
        return _laid_out(figure, labels, camera, size, others, before)
    return _remembered(figure, tuple(labels), camera, size, tuple(others)) if labels else ()


def printed_labels(stage: Stage, camera: Camera, size: Size, others: Sequence[Mark]) -> Sequence[Placed]:
    """Paper cannot be zoomed to make room, so it takes more of them. It has time to untangle their leaders."""
    labels = _labels_of(stage)
    return _laid_out(stage.figures[Role.A], labels, camera, size, others, printed=True) if labels else ()


def _labels_of(stage: Stage) -> Sequence[Label]:
    """The notable first. Beside the legend of another colouring, their own colours would be read as that."""
    if not stage.exhibit:
        return ()
    labels, shading = stage.exhibit.labels, stage.exhibit.shadings.get(stage.colouring)
    if isinstance(shading, Classes):
        labels = sorted(labels, key=lambda label: shading.codes[label.branch] not in shading.notable)
    keyed = stage.legend and {label.colour for label in labels} <= {*stage.legend.colours}
    return (
        labels if keyed or stage.colouring.casefold() in _BY_NAME else [label._replace(colour="") for label in labels]
    )


def _laid_out(
    figure: Figure,
    labels: Sequence[Label],
    camera: Camera,
    size: Size,
    others: Sequence[Mark],
    before: Sequence[Placed] = (),
    printed: bool = False,
) -> list[Placed]:
    anchors = camera.project(np.array([middle_of(figure, label.branch) for label in labels]), size)[:, :2]
    inside = np.asarray(((anchors >= 0) & (anchors <= size)).all(axis=1))
    each = _ON_PAPER if printed else _PIXELS_A_LABEL
    waiting = {labels[own]: anchors[own] for own in np.flatnonzero(inside)[: size[0] * size[1] // each]}
    reserved = [box for mark in others if (box := bounds(mark))]
    placed: list[Placed] = []

    def free(boxes: Floats, placed: Sequence[Placed]) -> Flags:
        taken = np.reshape(reserved + [own.box for own in placed], (-1, 4))
        outside = (boxes[:, :2] < 0) | (boxes[:, 2:] > size)
        return np.asarray(~np.hstack([outside, _overlap(boxes, taken)]).any(axis=1))

    for label, text, box, leader in (own for own in before if own.label in waiting):
        shift = waiting[label] - leader[0]
        if free(moved := np.array([box]) + np.tile(shift, 2), placed)[0]:
            placed.append(Placed(label, text, moved[0].tolist(), leader + shift))
            del waiting[label]
    covered, middle = _summed_cover(figure, camera, size) if waiting else np.empty(0), np.median(anchors, axis=0)

    def joined(placed: list[Placed], label: Label, *, insisting: bool = False) -> list[Placed]:
        anchor, text = waiting[label], fitted(label.text, _LONGEST, TYPE, head=1) + "?" * label.uncertain
        boxes, ends = _candidates(anchor, text_width(text, TYPE) + STRIPE + 2 * _PADDING)
        boxes, ends = boxes[fits := free(boxes, placed)], ends[fits]
        if not len(boxes):
            return placed
        reaches, outwards = np.hypot(*(ends - anchor).T), anchor - middle
        costs = reaches + _FOR_HIDING_THE_TREE * _cover(covered, boxes)
        costs -= _FOR_LEANING_IN * (ends - anchor) @ outwards / (reaches * (np.hypot(*outwards) + 1))
        likeliest = costs.argsort()[: None if insisting else _SHORTLIST]
        boxes, ends, costs = boxes[likeliest], ends[likeliest], costs[likeliest]
        costs += _FOR_HIDING_AN_ANCHOR * _overlap(boxes, np.hstack([anchors, anchors])).sum(axis=1)
        for_a_crossing = _FOR_ONE_IN_PRINT if insisting else _FOR_A_CROSSING
        best = (costs + for_a_crossing * _tangles(anchor, ends, boxes, placed).sum(axis=1)).argmin()
        return [*placed, Placed(label, text, boxes[best].tolist(), np.array([anchor, ends[best]]))]

    for label in waiting:
        placed = joined(placed, label)
    return _untangled(placed, partial(joined, insisting=True), free) if printed else placed


def _untangled(
    placed: list[Placed],
    joined: Callable[[list[Placed], Label], list[Placed]],
    free: Callable[[Floats, Sequence[Placed]], Flags],
) -> list[Placed]:
    """Two labels in each other's way change places, or are both placed anew, for as long as that helps."""
    for _ in range(_ROUNDS):
        knots = _knots(placed)
        for pair in knots[:_MOST_KNOTS]:
            rest = [own for own in placed if own.label not in pair]
            tries = [own for order in (pair, pair[::-1]) if len(own := reduce(joined, order, rest)) == len(placed)]
            one, other = (own for own in placed if own.label in pair)
            one, other = _moved(one, other.box), _moved(other, one.box)
            if free(np.array([one.box]), [*rest, other])[0] and free(np.array([other.box]), rest)[0]:
                tries.append([*rest, one, other])
            placed = min([placed, *tries], key=_untidiness)
        if len(_knots(placed)) == len(knots):
            break
    return placed


def _untidiness(placed: list[Placed]) -> float:
    return _FOR_ONE_IN_PRINT * len(_knots(placed)) + sum(dist(*own.leader) for own in placed)


def _moved(own: Placed, to: Sequence[float]) -> Placed:
    box = np.reshape(own.box, (2, 2))
    box = box + np.reshape(to, (2, 2)).mean(axis=0) - box.mean(axis=0)
    return own._replace(box=box.ravel().tolist(), leader=np.array([own.leader[0], own.leader[0].clip(*box)]))


def _knots(placed: list[Placed]) -> list[tuple[Label, Label]]:
    """The pairs whose leaders cross, or of which one's leader runs under the other."""
    if not placed:
        return []
    anchors, ends = np.array([own.leader for own in placed]).transpose(1, 0, 2)
    tangles = _tangles(anchors, ends, np.array([own.box for own in placed]), placed)
    return [(placed[one].label, placed[other].label) for one, other in np.argwhere(np.triu(tangles, 1))]


_remembered = lru_cache(2)(_laid_out)


def middle_of(figure: Figure, branch: int) -> Floats:
    first, stop = figure.offsets[branch : branch + 2]
    return figure.pose(0).points[[(first + stop - 1) // 2, (first + stop) // 2]].mean(axis=0)


def bounds(mark: Mark) -> list[float] | None:
    match mark:
        case Box(x, y, width, height):
            return [x, y, x + width, y + height]
        case Text(x, y, text, _, size, anchor):
            width = LETTER * size * len(text)
            return [x - anchor * width, y - 0.7 * size, x + (1 - anchor) * width, y + 0.7 * size]
    return None


def _candidates(anchor: Floats, width: float) -> tuple[Floats, Floats]:
    """Boxes all round the anchor, and where a leader meets each."""
    ways = np.tile(np.stack([_TURNS.real, _TURNS.imag], axis=1), (len(_REACHES), 1))
    ends = anchor + ways * np.repeat(_REACHES, len(_TURNS))[:, None]
    half = np.array([width, HEIGHT]) / 2
    centres = ends + half * ways / np.abs(ways).max(axis=1, keepdims=True)
    return np.hstack([centres - half, centres + half]), ends


def _overlap(boxes: Floats, others: Floats) -> Flags:
    (left, top, right, bottom), (x0, y0, x1, y1) = boxes.T[:, :, None], others.T
    return (left < x1 + _GAP) & (x0 < right + _GAP) & (top < y1 + _GAP) & (y0 < bottom + _GAP)


def _summed_cover(figure: Figure, camera: Camera, size: Size) -> Floats:
    """The running sums, along both axes, of the cells that the tubes cover."""
    points, radii = (own[:: 1 + len(own) // _MOST_SAMPLES] for own in figure.pose(0))
    grid = size[0] // _CELL + 1, size[1] // _CELL + 1
    seen = camera.project(points, size)[:, :2] / _CELL
    cover = np.zeros(np.add(grid, 1))
    for across in np.multiply.outer((-1, -0.6, -0.3, 0, 0.3, 0.6, 1), np.eye(2)).reshape(-1, 2):
        walls = seen + np.outer(radii * camera.pixels_per_unit(size) / _CELL, across)
        cells = walls[((walls >= 0) & (walls < grid)).all(axis=1)].astype(int) + 1
        cover[cells[:, 0], cells[:, 1]] = 1
    return cover.cumsum(axis=0).cumsum(axis=1)


def _cover(sums: Floats, boxes: Floats) -> Floats:
    x0, y0, x1, y1 = np.clip(boxes // _CELL + (0, 0, 1, 1), 0, np.tile(sums.shape, 2) - 1).astype(int).T
    return (sums[x1, y1] - sums[x0, y1] - sums[x1, y0] + sums[x0, y0]) / np.maximum((x1 - x0) * (y1 - y0), 1)


def _tangles(anchors: Floats, ends: Floats, boxes: Floats, placed: list[Placed]) -> Floats:
    """(candidates, placed) Whether their leaders cross, and whether each runs under the other's box."""
    if not placed:
        return np.zeros((len(ends), 0))
    starts, stops = np.array([own.leader for own in placed]).transpose(1, 0, 2)
    anchors, theirs = np.broadcast_to(anchors, ends.shape), np.array([own.box for own in placed])
    crossed = _crossing(anchors, ends, starts, stops).astype(float)
    return crossed + _passing(anchors, ends, theirs) + _passing(starts, stops, boxes).T


def _passing(starts: Floats, stops: Floats, boxes: Floats) -> Flags:
    """(lines, boxes) A line that passes through a box crosses one of its diagonals."""
    falling = _crossing(starts, stops, boxes[:, :2], boxes[:, 2:])
    return falling | _crossing(starts, stops, boxes[:, [0, 3]], boxes[:, [2, 1]])


def _crossing(starts: Floats, stops: Floats, firsts: Floats, lasts: Floats) -> Flags:
    start, stop, first, last = (points @ (1, 1j) for points in (starts[:, None], stops[:, None], firsts, lasts))
    return _apart(start, stop, first, last) & _apart(first, last, start, stop)


def _apart(start: Column, end: Column, one: Column, other: Column) -> Flags:
    """Whether two points lie on different sides of a line, all as complex numbers."""
    along = np.conj(end - start)
    return (along * (one - start)).imag * (along * (other - start)).imag < 0
