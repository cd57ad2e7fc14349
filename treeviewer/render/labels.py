"""The labels of branches, and the card of the one under the pointer."""

from collections.abc import Iterator, Sequence

import numpy as np

from treeviewer.render.camera import Camera, Size
from treeviewer.render.label_places import HEIGHT, STRIPE, TYPE, Placed, middle_of, placed_labels
from treeviewer.render.marks import LETTER, Box, Line, Mark, Ring, Text, fitted
from treeviewer.render.stage import Role, Stage
from treeviewer.render.theme import Theme


def label_marks(stage: Stage, camera: Camera, size: Size, theme: Theme, others: Sequence[Mark]) -> Iterator[Mark]:
    return drawn_labels(placed_labels(stage, camera, size, others), theme)


def drawn_labels(placed: Sequence[Placed], theme: Theme) -> Iterator[Mark]:
    inks = [theme.warning if own.label.uncertain else theme.text for own in placed]
    for own, ink in zip(placed, inks, strict=True):
        (x, y), end = own.leader.tolist()
        yield Line((x, y), tuple(end), ink, 1)
        yield Ring(x, y, 1.2, ink, 2)
    for (label, text, (left, top, right, _), _), ink in zip(placed, inks, strict=True):
        yield Box(left - 1, top - 1, right - left + 2, HEIGHT + 2, ink if label.uncertain else theme.border)
        yield Box(left, top, right - left, HEIGHT, theme.panel)
        if stripe := STRIPE * bool(label.colour):
            yield Box(left, top, stripe, HEIGHT, label.colour)
        yield Text((left + right + stripe) / 2, top + HEIGHT / 2, text, ink, TYPE, 0.5, backed=False)


def labelled_at(placed: Sequence[Placed], x: float, y: float) -> int | None:
    """The branch whose label covers this pixel."""
    return next((label.branch for label, _, box, _ in placed if box[0] <= x <= box[2] and box[1] <= y <= box[3]), None)


def card_marks(stage: Stage, branch: int, camera: Camera, size: Size, theme: Theme) -> Iterator[Mark]:
    """What the exhibit tells of a branch, beside it."""
    if not (stage.exhibit and stage.exhibit.describe):
        return
    lines = [fitted(line, size[0] - 40, TYPE, head=1) for line in stage.exhibit.describe(branch)]
    width, height = LETTER * TYPE * max(map(len, lines)) + 16, HEIGHT * len(lines) + 10
    x, y, _ = camera.project(middle_of(stage.figures[Role.A], branch), size).tolist()
    x, y = float(np.clip(x + 24, 4, size[0] - width - 4)), float(np.clip(y + 24, 4, size[1] - 4))
    y -= (height + 48) * (y + height > size[1] - 4)
    yield Box(x - 1, y - 1, width + 2, height + 2, theme.muted)
    yield Box(x, y, width, height, theme.raised)
    for row, line in enumerate(lines):
        yield Text(x + 8, y + 5 + (row + 0.5) * HEIGHT, line, theme.muted if row else theme.text, backed=False)
