"""A patient's percentiles, as a chart and as paint for the tree."""

from itertools import pairwise

import numpy as np
from scipy.special import ndtri

from treeviewer.model.arrays import Floats
from treeviewer.render.colouring import Classes
from treeviewer.render.plots.description import Axis, Bars, Mark, Plot, Points, Rule, Texts
from treeviewer.render.theme import DIVERGING
from treeviewer.study.anatomy.reference import Standing
from treeviewer.study.anatomy.reference_ranks import FLAGGED_SHARE, Rank
from treeviewer.study.anatomy.reference_sites import QUANTITIES

_TAIL = 50 * FLAGGED_SHARE
_BANDS = (_TAIL, 10, 90, 100 - _TAIL)
BAND_COLOURS = (DIVERGING[0], DIVERGING[2], "#b0d0b8", DIVERGING[4], DIVERGING[6])
_FURTHEST = 3.6
"""In standard deviations. What lies beyond is drawn here."""


def shading_title(standing: Standing, quantity: str) -> str:
    return f"{QUANTITIES[quantity].title}, percentile" + " (synthetic)" * standing.demonstration


def percentile_shadings(standing: Standing) -> dict[str, Classes]:
    """For `standing.named.tree`, one for each quantity."""
    shadings = {}
    for quantity in standing.quantities:
        codes = np.full(len(standing.named.tree), -1)
        for rank in standing.of(quantity):
            codes[rank.branches] = _band(rank)
        low, high = QUANTITIES[quantity].ends
        between = (f"{start:g} to {end:g}" for start, end in pairwise(_BANDS))
        labels = f"under {_BANDS[0]:g}: {low}", *between, f"over {_BANDS[-1]:g}: {high}"
        shadings[shading_title(standing, quantity)] = Classes(
            codes, labels, BAND_COLOURS, "not compared", notable=(0, len(_BANDS))
        )
    return shadings


def percentile_plot(standing: Standing, quantity: str | None = None) -> Plot:
    """A row for each name, with the reference as dots. The id of the patient's mark is its first branch."""
    quantity = quantity or standing.quantities[0]
    ranks = standing.of(quantity)
    rows, reach = np.arange(len(ranks)), float(_across(100 - _TAIL))
    others = np.concatenate([rank.others for rank in ranks])
    low, high = QUANTITIES[quantity].ends
    ends = f"{low} ←", f"→ {high}"
    marks: list[Mark] = [
        Bars(rows, reach, "border", -reach, 0.72, horizontal=True, opacity=0.55),
        Rule(x=0),
        *(
            Texts(x, -1, [word], "muted", size=0.85, anchor=x < 0)
            for x, word in zip((-reach, reach), ends, strict=True)
        ),
        Points(_across(others), rows.repeat([len(rank.others) for rank in ranks]), "muted", size=3, opacity=0.6),
        Points(
            _across(np.array([rank.percentile for rank in ranks])),
            rows,
            [BAND_COLOURS[_band(rank)] if rank.flagged else "text" for rank in ranks],
            "diamond",
            8,
            ids=[int(rank.branches[0]) for rank in ranks],
            labels=[rank.words for rank in ranks],
        ),
    ]
    ticks = [(float(_across(share)), f"{share:g}") for share in (_TAIL, 50, 100 - _TAIL)]
    return Plot(
        marks,
        Axis(f"{QUANTITIES[quantity].title}, percentile", ticks, (-_FURTHEST - 0.3, _FURTHEST + 0.3)),
        Axis("", [(row, rank.site.name) for row, rank in enumerate(ranks)], (-1.6, len(ranks) - 0.3), reversed=True),
        title=f"{standing.named.tree.name} (diamonds) against the reference (dots)",
        shape=0.22 + 0.044 * len(ranks),
        note=f"{standing.sentence_of(quantity)} {standing.account}",
        synthetic=standing.demonstration,
    )


def _band(rank: Rank) -> int:
    return int(np.searchsorted(_BANDS, rank.percentile))


def _across(percentiles: Floats | float) -> Floats:
    """Spaced as a normal law's, so that the tails have room."""
    return np.asarray(ndtri(np.asarray(percentiles) / 100).clip(-_FURTHEST, _FURTHEST))
