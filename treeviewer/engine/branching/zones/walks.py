"""The passes over a tree. Item 0 is the root, parents come first, and `starts` flags the first item of each zone."""

import numpy as np

from treeviewer.model.arrays import Flags, Floats, Ints
from treeviewer.runtime.jit import kernel, subroutine


@kernel
def numbered(parents: Ints, starts: Flags) -> Ints:
    """Each item's zone, in the order of their first items."""
    zones, count = np.zeros(len(parents), np.int64), 0
    for item in range(1, len(parents)):
        count += starts[item]
        zones[item] = count if starts[item] else zones[parents[item]]
    return zones


@kernel
def patches(parents: Ints, cells: Ints, size: int) -> Flags:
    """Cuts from the tips up, wherever so many known states have gathered."""
    gathered, starts = np.zeros(len(parents), np.int64), np.zeros(len(parents), np.bool_)
    starts[0] = True
    for item in range(len(parents) - 1, 0, -1):
        gathered[item] += cells[item] >= 0
        starts[item] = gathered[item] >= size
        if not starts[item]:
            gathered[parents[item]] += gathered[item]
    return starts


@kernel
def best_starts(parents: Ints, cells: Ints, starts: Flags, kept: Floats, palette: Floats, penalty: float) -> Flags:
    """The best zones of all in which each takes a law of the (cells, laws) palette or stays part of a present zone.

    `kept` is each item's log-probability in its present zone, which acts as one more law. With c the children of i,
    best[i, law] = log p(i | law) + sum over c of max(best[c, law], max(best[c]) - penalty).
    """
    size, keep = len(parents), palette.shape[1]
    best, favourite = np.zeros((size, keep + 1)), np.zeros(size, np.int64)
    for item in range(size - 1, -1, -1):
        own = best[item]
        own[keep] += kept[item]
        if cells[item] >= 0:
            for law in range(keep):
                own[law] += palette[cells[item], law]
        top = keep
        for law in range(keep):
            if own[law] > own[top]:
                top = law
        favourite[item] = top
        if item:
            apart, above = own[top] - penalty, best[parents[item]]
            for law in range(keep):
                above[law] += max(own[law], apart)
            above[keep] += apart if starts[item] else max(own[keep], apart)
    found = np.ones(size, np.bool_)
    for item in range(1, size):
        law = favourite[parents[item]]
        if not (law == keep and starts[item]) and best[item, law] >= best[item, favourite[item]] - penalty:
            favourite[item], found[item] = law, False
    return found


@subroutine
def _joint_fit(first: Ints, second: Ints, sign: int, rows: Ints, xlogx: Floats) -> float:
    """The greatest log-likelihood of the counts first + sign * second. The cells of a row lie together."""
    fit, total = 0.0, 0
    for cell in range(len(rows)):
        count = first[cell] + sign * second[cell]
        fit += xlogx[count]
        total += count
        if cell + 1 == len(rows) or rows[cell + 1] != rows[cell]:
            fit -= xlogx[total]
            total = 0
    return fit


@kernel
def halved(parents: Ints, cells: Ints, starts: Flags, counts: Ints, rows: Ints, xlogx: Floats, least: float) -> Flags:
    """With the best further cut of each zone, where it gains more than `least`."""
    zones, found = numbered(parents, starts), starts.copy()
    below, cuts, needed = np.zeros((len(parents), len(rows)), np.int64), np.zeros_like(zones), np.zeros(len(counts))
    for zone in range(len(counts)):
        needed[zone] = _joint_fit(counts[zone], counts[zone], 0, rows, xlogx) + least
    for item in range(len(parents) - 1, 0, -1):
        if not starts[item]:
            own, zone = below[item], zones[item]
            if cells[item] >= 0:
                own[cells[item]] += 1
            fit = _joint_fit(own, own, 0, rows, xlogx) + _joint_fit(counts[zone], own, -1, rows, xlogx)
            if fit > needed[zone]:
                needed[zone], cuts[zone] = fit, item
            for cell in range(len(rows)):
                below[parents[item], cell] += own[cell]
    for zone in range(len(counts)):
        found[cuts[zone]] = True
    return found


@kernel
def worth_keeping(above: Ints, counts: Ints, rows: Ints, xlogx: Floats, penalty: float) -> Flags:
    """The zones left when those that gain less than the penalty have joined the zone `above`, the weakest first."""
    counts, kept, home = counts.copy(), np.ones(len(above), np.bool_), np.arange(len(above))
    bar, changed = penalty / 4, False
    while changed or bar < penalty:
        bar, changed = min(bar + penalty / 8, penalty), False
        for zone in range(1, len(above)):
            if not kept[zone]:
                home[zone] = home[home[zone]]
                continue
            own, upper = counts[zone], counts[home[above[zone]]]
            apart = _joint_fit(own, own, 0, rows, xlogx) + _joint_fit(upper, upper, 0, rows, xlogx)
            if apart - _joint_fit(own, upper, 1, rows, xlogx) <= bar:
                for cell in range(len(rows)):
                    upper[cell] += own[cell]
                kept[zone], home[zone], changed = False, home[above[zone]], True
    return kept


@kernel
def handed_down(parents: Ints, known: Flags, thresholds: Floats, chances: Floats) -> Ints:
    """States drawn from the root down. A row of `thresholds` is a parent state's distribution, the last for none."""
    states = np.full(len(parents), -1)
    for item in range(1, len(parents)):
        if known[item]:
            row, state = thresholds[states[parents[item]]], 0
            while state + 1 < len(row) and chances[item] >= row[state]:
                state += 1
            states[item] = state
    return states
