"""The plots of a fitted branching process."""

from dataclasses import replace

import numpy as np

from treeviewer.engine.branching.motifs import frequencies_of
from treeviewer.engine.branching.states import States
from treeviewer.model.tree import Tree
from treeviewer.model.wording import counted
from treeviewer.render.colouring import Classes
from treeviewer.render.exhibit import Exhibit
from treeviewer.render.plots.branching_cards import dependence_plot, motif_label, motifs_plot
from treeviewer.render.plots.branching_parts import (
    MOST_BARS,
    BroodSize,
    Descent,
    Fork,
    State,
    descent_label,
    state_label,
    state_legend,
)
from treeviewer.render.plots.branching_transitions import transitions_plot
from treeviewer.render.plots.description import Axis, Bars, Line, Mark, Plot, Points, Shapes, Texts
from treeviewer.render.plots.outlines import box
from treeviewer.render.theme import NEUTRAL, class_colour
from treeviewer.study.branching.fit import Branching

CENSORED = "Censored branches"
_MOST_STATES_WITH_INTERVALS = 6
_SHADES = 8


def branching_plots(result: Branching) -> list[Plot]:
    """Transitions, the mean matrix, the motifs, dependence, and observed against fitted counts."""
    makers = (transitions_plot, matrix_plot, motifs_plot, dependence_plot, brood_sizes_plot, fit_plot)
    note = " ".join((result.sentence, result.account))
    return [replace(make(result), note=note, synthetic=result.synthetic) for make in makers]


def states_exhibit(tree: Tree, states: States, place: int) -> Exhibit:
    """The tree at this place among those of the states, coloured by state or by what is censored."""
    ways = np.where(states.censored[place], 2 - tree.is_tip, 0)
    labels = ("not censored", "censored tip", "censored, with children")[: ways.max() + 1]
    shadings = {
        f"State: {states.title}": Classes(states.codes[place], states.names, neutral="no state"),
        CENSORED: Classes(ways, labels, (NEUTRAL, class_colour(6), class_colour(4))[: len(labels)]),
    }
    saved = {
        "branching state": np.array([*states.names, ""])[states.codes[place]],
        "branching censored": states.censored[place].astype(int),
    }
    return Exhibit(replace(tree, attributes={**tree.attributes, **saved}), tree.name, shadings, unlisted=saved)


def _mean_text(mean: float) -> str:
    """What is rare must not read as what never happens."""
    return "<0.01" if 0 < mean < 0.005 else f"{mean:.{2 * bool(mean)}f}"


def matrix_plot(result: Branching) -> Plot:
    names, means, growth = result.states.names, result.mean_matrix, result.growth
    size, known = len(names), result.process.parents > 0
    rows, columns = np.divmod(np.arange(size**2), size)
    cells = [box(complex(column, row), 0.97, 0.94) for row, column in zip(rows, columns, strict=True)]
    parts = [Descent(row, column) for row, column in zip(rows.tolist(), columns.tolist(), strict=True)]
    marks: list[Mark] = [Shapes(cells, "muted", 0.1, ids=parts, labels=[descent_label(result, own) for own in parts])]
    shades = np.ceil(_SHADES * means.ravel() / (means.max() or 1) - 0.2)
    for shade in np.unique(shades[shades > 0]).tolist():
        marks.append(Shapes([cells[own] for own in np.flatnonzero(shades == shade)], "accent", 0.55 * shade / _SHADES))
    roomy = size <= _MOST_STATES_WITH_INTERVALS
    numbers = [_mean_text(float(mean)) if known[row] else "?" for row, mean in zip(rows, means.flat, strict=True)]
    marks.append(Texts(columns, rows - 0.17 * roomy, numbers, size=1.15, room=0.92, whole=True))
    if roomy:
        ends = zip(growth.low.flat, growth.high.flat, strict=True)
        intervals = [f"{low:.2f}\N{EN DASH}{high:.2f}" * bool(high) for low, high in ends]
        marks.append(Texts(columns, rows + 0.22, intervals, size=0.85, room=0.95, whole=True))
    places, colours, beside = np.arange(size), [class_colour(code) for code in range(size)], max(0.27 * size, 0.6)
    strips = [box(complex(place, -0.58), 0.97, 0.12) for place in places]
    strips += [box(complex(-0.5 - 0.015 * size, place), 0.018 * size, 0.94) for place in places]
    states = [State(code) for code in range(size)] * 2
    marks += [
        Shapes(strips, colours * 2, ids=states, labels=[state_label(result, own) for own in states]),
        Texts(places, -0.95, names, room=0.96),
        Texts((size - 1) / 2, -1.5, ["Children in the state"], "muted", size=0.9),
        Texts(-0.5 - 0.04 * size, places, names, anchor=1, room=beside),
        Texts(-0.5 - 0.04 * size, -0.95, ["Parent"], "muted", size=0.9, anchor=1),
    ]
    rate = f"; growth rate {growth.rate:.2f}" if growth.rate is not None else ""
    return Plot(
        marks,
        Axis(ticks=(), limits=(-0.5 - beside - 0.05 * size, size - 0.5)),
        Axis(ticks=(), limits=(-1.8, size - 0.5), reversed=True),
        title="Mean number of children" + ", with 95% bootstrap intervals" * roomy + rate,
        legend=None if roomy else state_legend(result),
        shape=0.04 + (size + 1.3) * (0.095 if roomy else 0.06),
    )


def brood_sizes_plot(result: Branching) -> Plot:
    """A run of bars for each parent state. The last of a run holds all larger broods."""
    process, states = result.process, np.flatnonzero(result.process.parents).tolist()
    ticks: list[tuple[float, str]] = []
    parts, shares, labels = [], [], []
    for run, state in enumerate(states):
        observed, expected = frequencies_of(process, state)
        last = min(max(MOST_BARS // len(states) - 1, 2), len(observed) - 2)
        pooled = np.add.reduceat(np.array([observed, expected]), np.arange(last + 1), axis=1)
        for children, (seen, fitted) in enumerate(pooled.T.tolist()):
            or_more = children == last and bool(observed[last + 1 :].any() or expected[last + 1 :].sum() > 0.5)
            parts.append(BroodSize(state, children, or_more))
            ticks.append((len(ticks) + 0.8 * run, f"{children}{'+' * or_more}"))
            shares.append(100 * np.array([seen, fitted]) / process.parents[state])
            brood = f"{children} or more children" if or_more else counted(children, "child", "children")
            labels.append(f"{process.names[state]} → {brood}\n{seen:,.0f} observed, {fitted:,.1f} expected")
    places, (heights, fits) = [place for place, _ in ticks], np.transpose(shares)
    colours = [class_colour(own.parent) for own in parts]
    return Plot(
        [
            Bars(places, heights, colours, thickness=0.85, ids=parts, labels=labels),
            Points(places, fits, "text", "diamond", 6),
        ],
        Axis("Number of children", ticks),
        Axis("Parents (%)"),
        title="Observed (bars) against fitted (diamonds) numbers of children",
        legend=replace(state_legend(result), title="Parent"),
        shape=0.5,
    )


def fit_plot(result: Branching) -> Plot:
    """On a scale of log(1 + n), so that rare broods and common ones both show."""
    motifs = result.motifs[::-1]
    fitted, observed = np.log10(1 + np.array([(own.expected, own.observed) for own in motifs])).T
    top = 1.06 * float(max(fitted.max(), observed.max()))
    numbers = [0, *(step * 10**power for power in range(10) for step in ((1, 3) if top < 2 else (1,)))]
    ticks = [
        (float(np.log10(1 + number)), f"{number // 1000:,}k" if number > 999 else f"{number}") for number in numbers
    ]
    points = Points(
        fitted,
        observed,
        [class_colour(own.parent) for own in motifs],
        ids=[Fork(own.parent, own.counts) for own in motifs],
        labels=[motif_label(result, own) for own in motifs],
    )
    return Plot(
        [Line([0, top], [0, top], "muted", 1, dashed=True), points],
        Axis("Parents expected by the model", [own for own in ticks if own[0] <= top], (-0.04 * top, 1.06 * top)),
        Axis("Parents observed", ticks, (-0.04 * top, top)),
        title=f"Observed against fitted counts of {counted(len(motifs), 'kind')} of fork",
        legend=replace(state_legend(result), title="Parent"),
    )
