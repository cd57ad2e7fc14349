"""Put each fork where the axes of its tubes meet.

Thinning parts two branches only at their crotch, and makes two forks of a trifurcation.
"""

from dataclasses import replace

import numpy as np

from treeviewer.model.arrays import Flags, Floats, Ints
from treeviewer.tracing.masks.sections import Probe
from treeviewer.tracing.masks.strands import Strands

SHORTEST_TRUNK = 1.0
"""In radii. Two forks that are closer are one."""
_FARTHEST_MOVE = 1.5
_LEAST_DEPTH = 0.6
"""Both in radii of the fork as it was."""
_RELUCTANCE = 0.02
"""What keeps a fork in place along axes that are almost parallel."""
_TRUSTED_POINTS = 5


def with_forks_placed(strands: Strands, clear: Flags, probe: Probe) -> Strands:
    """`clear` marks the points whose cross-section is that of their own tube alone."""
    numbers = np.unique(strands.vertices, return_inverse=True)[1].reshape(-1, 2)
    strands = replace(strands, vertices=numbers)
    apart, radii = _meeting_points(strands, clear, probe)
    groups, inside = _coinciding(strands, apart, radii)
    rest = ~inside[strands.owners]
    strands, clear = replace(strands, vertices=groups[numbers]).with_points(rest), clear[rest]
    places, radii = _meeting_points(strands, clear, probe)

    # Points that the fork has passed, or that led to where it was, give way to a straight line.
    kept = np.ones(len(strands.points), bool)
    for side in (0, 1):
        forks = strands.vertices[strands.owners, side]
        from_new = np.linalg.norm(strands.points - places[forks], axis=1)
        near = (strands.from_ends[:, side] < radii[forks]) | (from_new < 0.7 * radii[forks])
        kept &= ~near | strands.is_tip[strands.owners, side]
    kept[strands.ends] = True
    points = strands.points.copy()
    points[strands.ends[~strands.is_tip]] = places[strands.vertices[~strands.is_tip]]
    return replace(strands, points=points).with_points(kept)


def _meeting_points(strands: Strands, clear: Flags, probe: Probe) -> tuple[Floats, Floats]:
    """For each vertex, the point nearest to its strands' axes in least squares, and its radius."""
    here = np.arange(len(clear))
    counts = np.bincount(strands.owners, clear)
    first = np.minimum.reduceat(np.where(clear, here, strands.ends[strands.owners, 1]), strands.offsets[:-1])
    last = np.maximum.reduceat(np.where(clear, here, strands.ends[strands.owners, 0]), strands.offsets[:-1])
    arms = np.stack([first, last], axis=1).ravel()
    trust = np.repeat(np.clip((counts - 1) / _TRUSTED_POINTS, 0, 1), 2)[:, None, None]
    across = trust * (np.eye(3) - strands.tangents[arms, :, None] * strands.tangents[arms, None, :])

    vertices, ends = strands.vertices.ravel(), strands.ends.ravel()
    degrees = np.maximum(np.bincount(vertices), 1)
    old = np.stack([np.bincount(vertices, column) for column in strands.points[ends].T], axis=1) / degrees[:, None]
    radii = np.bincount(vertices, strands.radii[ends]) / degrees
    stiffness, pull = np.tile(_RELUCTANCE * np.eye(3), (len(old), 1, 1)), np.zeros((len(old), 3, 1))
    np.add.at(stiffness, vertices, across)
    np.add.at(pull, vertices, across @ (strands.points[arms] - old[vertices])[..., None])
    moves = np.linalg.solve(stiffness, pull)[..., 0]
    farthest = _FARTHEST_MOVE * radii
    moves *= (farthest / np.maximum(np.linalg.norm(moves, axis=1), farthest).clip(1e-300))[:, None]

    places = old.copy()
    for share in (0.25, 0.5, 0.75, 1):
        deep = probe.depths(old + share * moves) >= _LEAST_DEPTH * radii
        places[deep] = (old + share * moves)[deep]
    return places, radii


def _coinciding(strands: Strands, places: Floats, radii: Floats) -> tuple[Ints, Flags]:
    """A group for each vertex, and which strands lie inside one."""
    first, second = strands.vertices.T
    widths = SHORTEST_TRUNK * np.maximum(radii[first], radii[second])
    chords = np.diff(strands.points[strands.ends], axis=1)[:, 0]
    chords /= np.maximum(np.linalg.norm(chords, axis=1, keepdims=True), 1e-300)
    gaps = np.minimum(strands.lengths, ((places[second] - places[first]) * chords).sum(axis=1))
    short = ~strands.is_tip.any(axis=1) & (gaps < widths) & (strands.lengths < 3 * widths)

    groups = np.arange(len(places))
    members: dict[int, list[int]] = {}
    for strand in np.flatnonzero(short)[np.argsort(gaps[short], kind="stable")]:
        pair = groups[strands.vertices[strand]].tolist()
        one, other = (members.get(group, [group]) for group in pair)
        # A row of close forks must not shrink to a point, link by link.
        distance = np.linalg.norm(places[one].mean(axis=0) - places[other].mean(axis=0))
        if pair[0] != pair[1] and (len(one + other) == 2 or distance < widths[strand]):
            members[pair[0]] = one + other
            groups[other] = pair[0]
    inside = short & (groups[first] == groups[second])
    return groups, inside & ~inside.all()
