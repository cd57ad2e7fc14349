"""From straight bronchi to gently curved, tapering tubes."""

from typing import NamedTuple

import numpy as np

from treeviewer.engine.synthetic.geometry import hermite, norms, unit
from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.topology import child_counts, offsets_of

_POINT_SPACING = 4.0
_FEWEST_POINTS = 6
_FOLLOW_PARENT = 0.55
_FOLLOW_CHILDREN = 0.5
_TAPER = 0.08
_TIP_TAPER = 0.45


class Tubes(NamedTuple):
    offsets: Ints
    points: Floats
    radii: Floats


def tubes(parents: Ints, root: Floats, ends: Floats, diameters: Floats) -> Tubes:
    """Curves from fork to fork, whose direction and radius carry over from parent to child."""
    starts = np.vstack([ends, root])[parents]
    lengths = norms(ends - starts)
    counts = np.maximum(_FEWEST_POINTS, np.round(lengths / _POINT_SPACING).astype(np.int64))
    offsets = offsets_of(counts)
    branch = np.repeat(np.arange(len(parents)), counts)
    along = (np.arange(offsets[-1]) - offsets[branch]) / (counts[branch] - 1)

    leaving, arriving = _headings(parents, unit(ends - starts), diameters) * lengths[:, None]
    points = hermite(starts[branch], ends[branch], leaving[branch], arriving[branch], along)

    taper = np.where(child_counts(parents) == 0, _TIP_TAPER, _TAPER)
    radii = diameters[branch] / 2 * (1 + _TAPER / 2 - taper[branch] * along)
    first, last = radii[offsets[:-1]], radii[offsets[1:] - 1]
    inherited = np.where(parents < 0, first, last[parents])
    # A child opens out of its parent like a funnel, about as long as the parent is wide.
    funnel = np.clip(1 - along * np.maximum(1, lengths / (2.5 * inherited))[branch], 0, 1)
    return Tubes(offsets, points, radii + (inherited - first)[branch] * funnel**2)


def _headings(parents: Ints, chords: Floats, diameters: Floats) -> Floats:
    """(2, n, 3) The direction in which each branch leaves its start and arrives at its end."""
    onward = np.zeros((len(parents) + 1, 3))
    area_shares = (diameters / diameters[parents]) ** 2
    np.add.at(onward, parents, chords * area_shares[:, None])
    arriving = unit(chords + _FOLLOW_CHILDREN * onward[:-1])
    leaving = unit(chords + _FOLLOW_PARENT * np.where(parents[:, None] < 0, 0, arriving[parents]))
    # A tip has no children to steer it, so it carries on round the arc that it began.
    is_tip = child_counts(parents) == 0
    arriving[is_tip] = unit(1.6 * chords - 0.6 * leaving)[is_tip]
    return np.stack([leaving, arriving])
