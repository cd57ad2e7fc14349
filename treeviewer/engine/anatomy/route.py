"""The way from the root to one branch: its turns, and a smooth course for a camera."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from treeviewer.model.arrays import Floats, Ints, in_space, unit_vectors
from treeviewer.model.curves import stations
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.radii import drawn_radii
from treeviewer.model.topology import concatenated_ranges, sum_below
from treeviewer.model.tree import Tree

_SAMPLES_A_RADIUS = 8
_THINNEST_OF_WIDEST, _THINNEST_OF_LENGTH = 1 / 14, 1 / 600  # these bound the samples, and the cells of a lumen
_MOST_STRAY = 0.4  # radii by which smoothing may leave the centreline
_LOOK_AHEAD = 2.5  # radii
_RADII_A_SECOND, _DEGREES_A_SECOND = 4.0, 50.0
_LONGEST_SECONDS = 40.0


class Eye(NamedTuple):
    point: Floats
    axes: Floats
    """Rows: right, up and forward."""
    radius: float
    distance: float


@dataclass(frozen=True, eq=False)
class Course:
    """(k,) or (k, 3) each. `up` is carried along by the least rotation, so the view never rolls."""

    distances: Floats
    """From the root, along the centreline."""
    seconds: Floats
    """The pace slows where the way is narrow or turns."""
    points: Floats
    forward: Floats
    up: Floats
    radii: Floats

    def at(self, seconds: float) -> Eye:
        def here(values: Floats) -> Floats:
            return _between(np.array([seconds]), self.seconds, values)[0]

        forward = unit_vectors(here(self.forward))
        right = unit_vectors(np.cross(forward, here(self.up)))
        radius, distance = (float(np.interp(seconds, self.seconds, own)) for own in (self.radii, self.distances))
        return Eye(here(self.points), np.array([right, np.cross(right, forward), forward]), radius, distance)


@dataclass(frozen=True, eq=False)
class Turn:
    branch: int
    """The one that is entered."""
    distance: float
    """Of the fork from the root."""
    seconds: float
    """When the fork is in full view."""
    heading: Floats
    angle: float
    """Degrees between the way in and the way on."""
    bearing: float
    """Degrees clockwise from the top of the view at which the opening lies, about the middle of the others."""
    choices: Ints
    """All the branches that leave the fork."""
    mouths: Floats
    """(choices, 4, 3) Points in each, from where it has parted from the others back towards the fork."""


def way_to(tree: Tree, branch: int) -> Ints:
    """The branches from the root down to this one."""
    return np.flatnonzero(sum_below(tree.parents, (np.arange(len(tree)) == branch).astype(np.int64)))


def course_along(tree: Tree, way: Ints, up: Floats) -> Course:
    """The view starts with `up` at its top, as nearly as the first direction allows."""
    along = concatenated_ranges(tree.offsets[way], np.diff(tree.offsets)[way])
    travelled, centres, radii = np.cumsum(tree.steps[along]), in_space(tree.points[along]), drawn_radii(tree)[along]
    length = float(travelled[-1])
    if length == 0:
        raise TreeviewerError("The way to this branch has no length; choose one further from the root.")
    radii = radii.clip(min=max(_THINNEST_OF_WIDEST * radii.max(), _THINNEST_OF_LENGTH * length))

    # Distance is counted in radii, so that one width of smoothing suits the trachea and a twig alike.
    fine = np.linspace(0, length, 4000)
    paces = np.cumsum(1 / np.interp(fine, travelled, radii)) * fine[1]
    count = max(round(_SAMPLES_A_RADIUS * paces[-1]), 4 * _SAMPLES_A_RADIUS)
    distances = np.interp(np.linspace(paces[0], paces[-1], count), paces, fine)
    centres, radii = _between(distances, travelled, centres), np.interp(distances, travelled, radii)
    stray = _smoothed(centres, _SAMPLES_A_RADIUS) - centres
    stray /= np.maximum(np.linalg.norm(stray, axis=1) / (_MOST_STRAY * radii), 1)[:, None]
    points = _smoothed(centres + stray, _SAMPLES_A_RADIUS / 4)
    ahead = np.minimum(np.arange(count) + round(_LOOK_AHEAD * _SAMPLES_A_RADIUS), count - 1)
    gazes = unit_vectors(points[ahead] - points)
    forward = unit_vectors(gaussian_filter1d(gazes, _SAMPLES_A_RADIUS / 2, axis=0, mode="nearest"))

    # It keeps clear of the walls that close both ends, and yet goes well into the last branch.
    middle = int(np.searchsorted(distances, length - tree.lengths[way[-1]] / 2))
    kept = slice(_SAMPLES_A_RADIUS // 2, min(max(count - 3 * _SAMPLES_A_RADIUS, middle, _SAMPLES_A_RADIUS), count - 3))
    distances, points, forward = distances[kept], points[kept], forward[kept]
    turned = np.degrees(np.linalg.norm(np.diff(forward, axis=0), axis=1))
    seconds = np.append(0, np.cumsum(np.hypot(1 / (_SAMPLES_A_RADIUS * _RADII_A_SECOND), turned / _DEGREES_A_SECOND)))
    seconds *= min(1, _LONGEST_SECONDS / seconds[-1])
    radii = gaussian_filter1d(radii, _SAMPLES_A_RADIUS, mode="nearest")[kept]
    return Course(distances, seconds, points, forward, _carried(up, forward), radii)


def turns_along(tree: Tree, way: Ints, course: Course) -> list[Turn]:
    """One for each fork on the way."""
    turns, points, reached = [], in_space(tree.points), np.cumsum(tree.lengths[way])
    for above, branch, distance in zip(way.tolist(), way[1:].tolist(), reached.tolist(), strict=False):
        choices = np.flatnonzero(tree.parents == above)
        if len(choices) < 2:
            continue
        radius, fork = float(np.interp(distance, course.distances, course.radii)), points[tree.offsets[branch]]
        # A centreline bends as it nears a fork, so directions are taken over some radii of it.
        shares = np.minimum(radius / tree.lengths.clip(min=1e-30), 1)
        depths = np.outer(np.minimum(2 * shares[choices], 1), (1, 0.75, 0.5, 0.3))
        mouths = stations(tree, np.repeat(choices, 4), depths.ravel()).sample(points).reshape(-1, 4, 3)
        before, beyond = stations(
            tree, np.array([above, branch]), np.clip([1 - 4 * shares[above], 4 * shares[branch]], 0, 1)
        ).sample(points)
        heading, headings = unit_vectors(beyond - fork), unit_vectors(mouths[:, 0] - fork)
        is_taken = choices == branch
        seconds = float(
            np.interp(distance - min(_LOOK_AHEAD * radius, tree.lengths[above]), course.distances, course.seconds)
        )
        right, up, _ = course.at(seconds).axes @ (headings[is_taken][0] - headings[~is_taken].mean(axis=0))
        angle = float(np.degrees(np.arccos(np.clip(heading @ unit_vectors(fork - before), -1, 1))))
        bearing = float(np.degrees(np.arctan2(right, up)) % 360)
        turns.append(Turn(branch, distance, seconds, heading, angle, bearing, choices, mouths))
    return turns


def _carried(up: Floats, forward: Floats) -> Floats:
    if abs(up @ forward[0]) > 0.95:
        up = np.eye(3)[np.abs(forward[0]).argmin()]
    carried = np.empty_like(forward)
    for sample, direction in enumerate(forward):
        up = carried[sample] = unit_vectors(up - (up @ direction) * direction)
    return carried


def _smoothed(points: Floats, width: float) -> Floats:
    """The ends stay where they are."""
    margin = round(4 * width)
    padded = np.pad(points, ((margin, margin), (0, 0)), "reflect", reflect_type="odd")
    return gaussian_filter1d(padded, width, axis=0)[margin:-margin]


def _between(places: Floats, known: Floats, vectors: Floats) -> Floats:
    return np.stack([np.interp(places, known, column) for column in vectors.T], axis=1)
