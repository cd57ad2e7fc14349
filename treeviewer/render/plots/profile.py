"""The calibre on the way to a branch, as a plot and on the tree."""

from collections.abc import Sequence

import numpy as np

from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.wording import capitalised
from treeviewer.render.colouring import Classes, Legend, Shading
from treeviewer.render.plots.description import Axis, Bars, Line, Mark, Plot, Segments, Shapes, Texts
from treeviewer.render.theme import CLASSES, NEUTRAL
from treeviewer.study.anatomy.profile import Profile
from treeviewer.study.anatomy.profile_places import Places

ALONG, NARROWED = CLASSES[0], CLASSES[6]
_HEADROOM = 1.32


def profile_plot(profile: Profile) -> Plot:
    """The ids of its parts are samples of the centreline."""
    whole, samples = profile.narrowings, profile.samples
    places, calibre = whole.places, whole.calibre
    x, diameters, expected = places.distances[samples], calibre.diameters[samples], calibre.expected[samples]
    top = float(expected.max()) or 1.0
    marks = name_bands(places, profile.way, top)
    for own in profile.on_the_way:
        inside = np.isin(samples, own.samples)
        half = calibre.line.lengths[own.narrowest] / 2
        across = np.r_[x[inside][0] - half, x[inside], x[inside][-1] + half]
        above, below = (np.pad(values[inside], 1, "edge") for values in (expected, diameters))
        outline = np.column_stack([np.r_[across, across[::-1]], np.r_[above, below[::-1]]])
        marks += [Shapes([outline], NARROWED, opacity=0.75), Line(across, above, "text", 1.0, dashed=True)]
        place = places.distances[own.narrowest]
        marks.append(Texts([place], [own.diameter - 0.07 * top], [f"−{own.diameter_loss:.0%}"], "warning"))
    narrowed = {sample: own for own in profile.on_the_way for sample in own.samples.tolist()}
    labels = [
        whole.describe(narrowed[sample]).replace(": ", "\n").replace(" (", "\n(")
        if sample in narrowed
        else f"{places.heading_at(sample)}\n{places.amount(diameter)} wide"
        for sample, diameter in zip(samples.tolist(), diameters.tolist(), strict=True)
    ]
    marks.append(curve(x, np.where(diameters > 0, diameters, np.nan), ALONG, samples, labels))
    return Plot(
        marks,
        *profile_axes(places, top),
        title=f"Calibre of {whole.named.tree.name} on the way to {profile.goal}",
        legend=Legend("", ("diameter", "narrowing"), (ALONG, NARROWED)) if profile.on_the_way else None,
        note=whole.account,
        synthetic=whole.named.tree.synthetic,
    )


def curve(x: Floats, y: Floats, colour: str, samples: Ints, labels: Sequence[str]) -> Segments:
    """A line whose pieces can be pointed at."""
    onward = np.minimum(np.arange(len(x)) + 1, len(x) - 1)
    return Segments(x, y, x[onward], y[onward], colour, 2.0, ids=samples.tolist(), labels=labels)


def profile_axes(places: Places, top: float) -> tuple[Axis, Axis]:
    return Axis(capitalised(places.heading)), Axis(f"Diameter ({places.unit})", limits=(0, _HEADROOM * top))


def name_bands(places: Places, way: Ints, top: float) -> list[Mark]:
    """Every other named bronchus is tinted."""
    stretches = places.stretches(way)
    if not stretches:
        return []
    names, starts, ends = (np.array(column) for column in zip(*stretches, strict=True))
    middles = (starts + ends) / 2
    return [
        Bars(middles[::2], np.full(len(middles[::2]), _HEADROOM * top), NEUTRAL, 0, (ends - starts)[::2], opacity=0.16),
        Texts(middles, top * (_HEADROOM - 0.06), names.tolist(), "muted", size=0.9, hanging=True),
    ]


def profile_shadings(profile: Profile) -> dict[str, Shading | Classes]:
    whole = profile.narrowings
    codes, losses = np.full(len(whole.named.tree), -1), np.full(len(whole.named.tree), np.nan)
    codes[profile.way] = 0
    for own in reversed(whole.found):
        codes[own.branch], losses[own.branch] = 1, 100 * own.diameter_loss
    labels = ["on this profile", "has a narrowing"][: 1 + bool(whole.found)]
    shadings: dict[str, Shading | Classes] = {
        "Calibre": Classes(codes, labels, [ALONG, NARROWED][: len(labels)], "", notable=(1,))
    }
    return shadings | ({"Diameter lost (%)": Shading(losses, (0, 100), neutral="no narrowing")} if whole.found else {})


def ring_at(places: Places, sample: int, diameter: float) -> Floats:
    """A loop round the tube there, or a stroke across a flat one."""
    point, tangent = places.line.points[sample], places.line.tangents[sample]
    flat = places.named.tree.is_flat
    first = np.cross(tangent, np.eye(3)[2 if flat else np.abs(tangent).argmin()])
    first /= np.linalg.norm(first) or 1
    angles = np.linspace(0, 2 * np.pi, 25)[:, None]
    return point + 0.9 * diameter * (np.cos(angles) * first + np.sin(angles) * np.cross(tangent, first) * (not flat))
