"""Thousands of discs or rings in a millisecond or two: one is worked out, and numpy copies it to every place."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from treeviewer.model.arrays import Floats
from treeviewer.ui.painting import paint_coverage


def paint_discs(
    painter: QPainter,
    centres: Floats,
    within: QRectF,
    colour: str | Sequence[str],
    radius: float,
    *,
    hole: float = 0,
    opacity: float = 1,
) -> None:
    """Those of the (n, 2) centres that lie `within`. A `hole` is the inner radius of a ring.

    With a colour for each, the later ones lie on top.
    """
    density = painter.device().devicePixelRatioF()
    low, high = np.array(within.topLeft().toTuple()), np.array(within.bottomRight().toTuple())
    shown = ((centres >= low) & (centres <= high)).all(axis=1)
    pixels = (centres[shown] * density).astype(np.int64)
    if not len(pixels):
        return
    reach = int(radius * density) + 1
    corner = pixels.min(axis=0) - reach
    width, height = pixels.max(axis=0) + reach + 1 - corner
    down, across = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1)
    away = np.hypot(down, across)
    inner = away - hole * density if hole else np.inf
    ink = opacity * (np.minimum(radius * density - away, inner) + 0.5).clip(0, 1)
    places = ((pixels - corner) @ (1, width))[:, None] + (down * width + across)[ink > 0]
    # What shows through is a product over the discs at a pixel, so the logarithms add.
    logs = np.bincount(places.ravel(), np.tile(np.log1p(-0.999 * ink[ink > 0]), len(places)))
    coverage = np.zeros(height * width, np.uint8)
    coverage[places] = 255.9 * (1 - np.exp(logs[places].astype(np.float32)))
    painter.save()
    painter.scale(1 / density, 1 / density)
    painter.translate(*corner.tolist())
    if isinstance(colour, str):
        paint_coverage(painter, coverage.reshape(height, width), colour)
    else:
        tints = np.frombuffer(bytes.fromhex("".join(colour).replace("#", "00")), ">u4")[shown, None]
        argb = np.zeros(height * width, np.uint32)
        argb[places] = tints
        argb[places[:, ink[ink > 0] > opacity / 2]] = tints  # a faint rim does not take the pixel from a solid disc
        argb |= coverage.astype(np.uint32) << 24
        painter.drawImage(0, 0, QImage(argb.data, width, height, QImage.Format.Format_ARGB32))
    painter.restore()
