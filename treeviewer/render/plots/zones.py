"""Zones painted on a tree, and what each holds."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from treeviewer.model.arrays import Flags, Floats, Ints
from treeviewer.model.topology import steps_along
from treeviewer.model.tree import Tree
from treeviewer.model.wording import counted
from treeviewer.render.colouring import Classes, Legend
from treeviewer.render.exhibit import Exhibit
from treeviewer.render.plots.description import Axis, Bars, Mark, Plot, Points, Segments
from treeviewer.render.theme import CLASSES, class_colour, colours_after
from treeviewer.study.branching.zones import ZONE, ZONE_TYPE, Zones
from treeviewer.study.branching.zones_words import mix_in_words

BY_TYPE, BY_ZONE = "Type of zone", "Zone"
MOST_ZONES_SHOWN = 20
_MOST_ZONES_IN_KEY = 12
_MOST_STEPS = 60_000


class Part(NamedTuple):
    """A zone of the tree in view, or a type."""

    kind: str
    number: int


def branches_in(result: Zones, place: int, part: Part) -> Flags:
    own = result.found.trees[place]
    return np.equal(own.zones if part.kind == BY_ZONE else own.types[own.zones], part.number)


def type_colours(result: Zones) -> tuple[str, ...]:
    """Those after the states', so that a type is not taken for a state."""
    return colours_after(len(result.states.names), len(result.found.type_counts))


def zones_exhibit(result: Zones, place: int) -> Exhibit:
    own, tree, states = result.found.trees[place], result.painted(place), result.states
    by_zone = Classes(own.zones, [f"Zone {zone + 1}" for zone in range(len(own.firsts))])
    if len(own.firsts) > _MOST_ZONES_IN_KEY:
        labels = [f"Zones {first}, {first + len(CLASSES)}…" for first in range(1, len(CLASSES) + 1)]
        by_zone = Classes(own.zones % len(CLASSES), labels)
    shadings = {
        BY_TYPE: Classes(own.types[own.zones], result.type_names, type_colours(result)),
        BY_ZONE: by_zone,
        f"State: {states.title}": Classes(states.codes[place], states.names, neutral="no state"),
    }
    hides_cuts = len(own.firsts) > 1 and len(set(own.types)) == 1
    return Exhibit(tree, tree.name, shadings, BY_ZONE if hides_cuts else BY_TYPE, unlisted=(ZONE, ZONE_TYPE))


def zones_plots(result: Zones, place: int | None = None) -> list[Plot]:
    """One tree painted, its zones, the types, and each tree's patchiness. By default the patchiest tree is shown."""
    if place is None:
        place = int(np.argmax([own.patchiness for own in result.found.trees]))
    plots = [tree_plot(result, place), contents_plot(result, place), types_plot(result)]
    plots += [patchiness_plot(result)] if has_patchiness_plot(result) else []
    note = f"{result.sentence} {result.meaning} {result.account}"
    return [replace(plot, note=note, synthetic=result.synthetic) for plot in plots]


def tree_plot(result: Zones, place: int) -> Plot:
    tree, own, colours = result.trees[place], result.found.trees[place], type_colours(result)
    points, ends = _flattened(tree), tree.offsets
    steps = steps_along(np.diff(ends)) if len(points) < _MOST_STEPS else np.column_stack([ends[:-1], ends[1:] - 1])
    painted = np.array(colours)[own.types[own.zones[tree.point_branches[steps[:, 0]]]]].tolist()
    (x0, y0), (x1, y1), cuts = points[steps[:, 0]].T, points[steps[:, 1]].T, points[ends[own.firsts[1:]]]
    lines = Segments(x0, y0, x1, y1, painted, width=float(np.clip(40 / len(tree) ** 0.5, 0.6, 2)))
    return Plot(
        [lines, Points(cuts[:, 0], cuts[:, 1], "text", size=5, hollow=True)],
        Axis(ticks=()),
        Axis(ticks=(), reversed=tree.is_flat and not tree.frame.laid_out and tree.source is not None),
        title=f"{tree.name}: {counted(len(own.firsts), 'zone')}" + ", with a ring at each cut" * bool(len(cuts)),
        legend=Legend(BY_TYPE, tuple(result.type_names), colours),
        equal=True,
    )


def _flattened(tree: Tree) -> Floats:
    """A tree in space is seen from its broadest side, with the root at the top."""
    if tree.is_flat:
        return tree.points[:, :2]
    centred = tree.points - tree.points.mean(axis=0)
    flat = centred @ np.linalg.eigh(centred.T @ centred)[1][:, 1:] @ np.array([1, 1j])
    flat = flat * 1j * np.exp(-1j * np.angle(flat[0]))
    return np.column_stack([flat.real, flat.imag])


def contents_plot(result: Zones, place: int) -> Plot:
    own = result.found.trees[place]
    shown = np.sort(np.argsort(-own.sizes, kind="stable")[:MOST_ZONES_SHOWN])
    rows = {Part(BY_ZONE, zone): f"Zone {zone + 1} ({own.sizes[zone]:,})" for zone in shown.tolist()}
    which = "zones" if len(shown) == len(own.firsts) else f"{len(shown)} largest zones"
    return _mixes(result, rows, own.counts[shown], own.types[shown], f"The {which} of {result.cohort.names[place]}")


def types_plot(result: Zones) -> Plot:
    counts = result.found.type_counts
    zones = np.bincount(np.concatenate([own.types for own in result.found.trees])).tolist()
    rows = {Part(BY_TYPE, kind): f"Type {kind + 1} ({counted(count, 'zone')})" for kind, count in enumerate(zones)}
    return _mixes(result, rows, counts, np.arange(len(counts)), "The types of zone")


def _mixes(result: Zones, rows: dict[Part, str], counts: Ints, types: Ints, title: str) -> Plot:
    """A bar of state shares for each row, after a dot in the colour of its type."""
    names, places, ids = result.states.names, np.arange(len(rows)), list(rows)
    shares = 100 * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    ends, colours = shares.cumsum(axis=1), tuple(map(class_colour, range(len(names))))
    labels = [
        f"{words}{f', type {kind + 1}' * (part.kind == BY_ZONE)}\n{mix_in_words(own, names)}"
        for (part, words), own, kind in zip(rows.items(), counts, types.tolist(), strict=True)
    ]
    marks: list[Mark] = [
        Bars(places, ends[:, state], colour, (ends - shares)[:, state], horizontal=True, ids=ids, labels=labels)
        for state, colour in enumerate(colours)
    ]
    dots = np.array(type_colours(result))[types].tolist()
    return Plot(
        [*marks, Points(np.full(len(rows), -5), places, dots, size=10, ids=ids, labels=labels)],
        Axis("Share of branches (%)", [(share, str(share)) for share in range(0, 101, 25)], (-10, 108)),
        Axis(ticks=list(enumerate(rows.values())), limits=(-0.6, len(rows) - 0.4), reversed=True),
        title=title,
        legend=Legend("State", names, colours),
        shape=0.3 + 0.055 * len(rows),
    )


def has_patchiness_plot(result: Zones) -> bool:
    """Otherwise it would be a single point."""
    return len(result.cohort) > 1 and any(len(own.firsts) > 1 for own in result.found.trees)


def patchiness_plot(result: Zones) -> Plot:
    trees, names = result.found.trees, result.cohort.names
    counts, keys = [len(own.firsts) for own in trees], [entry.key for entry in result.cohort.entries]
    labels = [f"{name}: {counted(len(own.firsts), 'zone')}" for name, own in zip(names, trees, strict=True)]
    values, step = [own.patchiness for own in trees], 1 + max(counts) // 8
    return Plot(
        [Points(counts, values, opacity=0.7, ids=keys, labels=labels)],
        Axis("Zones", [(count, f"{count:,}") for count in range(0, max(counts) + 1, step)], (0.5, max(counts) + 0.5)),
        Axis("Patchiness", limits=(-0.01, max(0.1, 1.1 * max(values)))),
        title="The patchiness of each tree",
    )
