"""What is written over the view from inside, in the window and in a movie alike."""

from collections.abc import Iterator

import numpy as np

from treeviewer.engine.anatomy.route import Eye, Turn
from treeviewer.model.arrays import Floats
from treeviewer.render.camera import Size
from treeviewer.render.flight_lumen import Lumen
from treeviewer.render.flight_scope import Scope
from treeviewer.render.marks import Line, Mark, Ring, Text, fitted, wrapped
from treeviewer.render.theme import DARK
from treeviewer.study.anatomy.route import Route, patient_axes

GROUND = "#1a0808"
_TAKEN, _OTHER = "#7dffb0", "#ffffff"
_NAMED_FROM, _NAMED_UNTIL = 7.0, 0.6  # radii before a fork, and after it
_EDGE, _LINE = 12, 18


def flight_marks(route: Route, lumen: Lumen, scope: Scope, seconds: float, size: Size) -> Iterator[Mark]:
    """For the picture that the scope has just drawn."""
    eye, (width, height), tree = route.course.at(seconds), size, route.named.tree
    ahead = [
        (step, step.turn)
        for step in route.steps
        if step.turn and step.turn.distance > eye.distance - _NAMED_UNTIL * eye.radius
    ]
    taken: list[tuple[float, float, float]] = []
    for _, turn in ahead[:2]:
        if turn.distance < eye.distance + _NAMED_FROM * eye.radius:
            yield from _openings(route, turn, scope, eye, size, taken)
    here = route.steps[-1 - len(ahead)].into.removeprefix("in ")
    beyond = eye.distance - route.start
    place = f"{route.amount(abs(beyond))} {'before' if beyond < 0 else 'beyond'} the {route.landmark}"
    room = width - 2 * _EDGE
    step = route.steps[max(route.step_at(seconds), len(route.steps) - len(ahead))] if ahead else None
    then = route.instruction(step) if step else f"Arrived in {route.goal}"
    said = (f"{here}, {place}", _OTHER), (then, _TAKEN)
    lines = [(line, colour) for words, colour in said for line in wrapped(words, room, 14)]
    for row, (line, colour) in enumerate(lines):
        yield Text(_EDGE, _EDGE + 9 + row * (_LINE + 2), line, colour, 14)
    notes = [
        (
            f"Virtual view, from {lumen.made_from}"
            + ", synthetic" * tree.synthetic
            + ", interpolated" * tree.interpolated,
            DARK.text,
        )
    ]
    if route.named.pose and route.named.pose.disagrees:
        notes.append(("Sides follow the anatomy, not the header", DARK.warning))
    for row, (note, colour) in enumerate(notes):
        yield Text(_EDGE, height - _EDGE - 4 - row * _LINE, fitted(note, room, 11), colour, 11)
    if (axes := patient_axes(route.named)) is not None:
        yield from _compass(eye.axes[:2] @ axes.T, (width - 42, height - 62))


def _openings(
    route: Route, turn: Turn, scope: Scope, eye: Eye, size: Size, taken: list[tuple[float, float, float]]
) -> Iterator[Mark]:
    """The one to enter comes first, since a name that would cover another is left out."""
    for choice in np.argsort(turn.choices != turn.branch, kind="stable").tolist():
        sights = (scope.sighted(point, eye) for point in turn.mouths[choice])
        if (sight := next((own for own in sights if own is not None), None)) is None:
            continue
        branch, (x, y) = int(turn.choices[choice]), (sight * size).tolist()
        name, colour = fitted(route.named.name_of(branch), 170, 13), _TAKEN if branch == turn.branch else _OTHER
        half = 4.2 * len(name) + 4
        middle = min(max(x, half), size[0] - half)
        if all(abs(middle - left) > half + other or abs(y - top) > 38 for left, top, other in taken):
            taken.append((middle, y, half))
            yield Ring(x, y, 7 if branch == turn.branch else 2.5, colour, 2)
            yield Text(middle, y + 20, name, colour, 13, 0.5)


def _compass(seen: Floats, centre: tuple[float, float]) -> Iterator[Mark]:
    """`seen` has the right and upward parts of the patient's three axes. The one most nearly end on is left out."""
    for axis in np.argsort(np.hypot(*seen))[1:].tolist():
        step = seen[:, axis] * (1, -1) / np.hypot(*seen[:, axis])
        yield Line(tuple(centre - 15 * step), tuple(centre + 15 * step), _OTHER, 1.5)
        for sign, letter in zip((-1, 1), ("RL", "AP", "IS")[axis], strict=True):
            x, y = centre + 25 * sign * step
            yield Text(x, y, letter, _OTHER, 11, 0.5)
