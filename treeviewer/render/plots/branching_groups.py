"""Where the mean matrices of groups differ. A cell's id is its row and column, and a dot's the key of its tree."""

import numpy as np

from treeviewer.model.arrays import Flags, Floats
from treeviewer.render.colouring import Legend
from treeviewer.render.plots.description import Axis, Image, Mark, Plot, Points, Segments, Texts
from treeviewer.render.plots.palettes import ramp_legend
from treeviewer.render.theme import DARK, colours_after
from treeviewer.study.branching.groups_result import BranchingComparison
from treeviewer.study.groups.effects import p_text

EACH_TREE = "Each tree"
_INK = DARK.panel  # the diverging ramp is light in both themes
_MOST_CELLS_SPREAD = 4
_REACH_STEP = 0.25  # of the ramp, in children, so that a slight difference stays pale


def comparison_plots(result: BranchingComparison) -> dict[str, Plot]:
    """By title: each difference of mean matrices, and then the trees in the cells that differ most clearly.

    More than two groups are tested together, so their marks are on the range of all, and not on any one difference.
    """
    matrices = ({"highest group − lowest": result.ranges} if len(result.means) > 2 else {}) | result.differences
    plots = {
        title: _difference_plot(result, title, own, result.marked & (place == 0))
        for place, (title, own) in enumerate(matrices.items())
    }
    return plots | {EACH_TREE: _trees_plot(result)}


def _difference_plot(result: BranchingComparison, title: str, values: Floats, marked: Flags) -> Plot:
    names, p = result.states.names, result.test.p

    def label(row: int, column: int) -> str:
        means = ", ".join(f"{name} {own[row, column]:.3f}" for name, own in result.means.items())
        tested = f"corrected {p_text(p[row, column])}" if np.isfinite(p[row, column]) else "not tested"
        tested += " over all the groups" * (len(result.means) > 2)
        return f"{names[row]} → {names[column]}\n{means.replace(' nan', ' unknown')}\n{tested}"

    known = np.isfinite(values)
    reach = _REACH_STEP * float(np.ceil(np.abs(values[known]).max(initial=_REACH_STEP) / _REACH_STEP))
    image = Image(values, label, diverging=True, limits=(-reach, reach))
    rows, columns = np.nonzero(known)
    stars = np.where(marked[known], " *", "")
    numbers = [f"{value:+z.{3 if abs(value) < 0.01 else 2}f}" if abs(value) > 1e-9 else "0" for value in values[known]]
    texts = [number.replace("-", "−") + star for number, star in zip(numbers, stars.tolist(), strict=True)]
    marks: list[Mark] = [image, Texts(columns, rows, texts, _INK, room=0.9)]
    if marked.any():
        y, x = (own[:, None] for own in np.nonzero(marked))
        across, down = 0.46 * np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]])
        ends = x + across[:-1], y + down[:-1], x + across[1:], y + down[1:]
        x0, y0, x1, y1 = (own.ravel() for own in ends)
        marks.append(Segments(x0, y0, x1, y1, _INK, 2))
    ticks, limits = [*enumerate(names)], (-0.5, len(names) - 0.5)
    return Plot(
        marks,
        Axis("State of the children", ticks, limits),
        Axis("State of the parent", ticks, limits, reversed=True),
        title=f"Mean number of children, {title}",
        legend=ramp_legend("Children per parent" + " (* differs)" * bool(marked.any()), image.extremes, image.stops),
        note=f"{result.sentence} {result.account}",
        synthetic=result.synthetic,
        shape=min(0.42 + 0.07 * len(names), 1.1),
    )


def _trees_plot(result: BranchingComparison) -> Plot:
    test, names, groups = result.test, result.states.names, result.question.groups
    gaps = np.nan_to_num(result.ranges, nan=-1)
    cells = np.lexsort((-gaps.ravel(), test.p.ravel()))[:_MOST_CELLS_SPREAD].tolist()
    marks: list[Mark] = []
    colours = colours_after(len(names), len(groups))
    ticks, band = [], 0.8 / len(groups)
    for row, cell in enumerate(cells):
        parent, child = divmod(cell, len(names))
        ticks.append((row, f"{names[parent]} → {names[child]}"))
        for code, group in enumerate(groups):
            places = np.flatnonzero(result.question.values == group)
            x, y = test.matrices[places, parent, child], row - 0.4 + band * (code + 0.5)
            entries, mean = [result.cohort.entries[place] for place in places], test.means[code, parent, child]
            labels = [f"{entry.name}\n{value:.3f}" for entry, value in zip(entries, x, strict=True)]
            heights = y + 0.5 * band * ((np.arange(len(x)) + 0.5) / len(x) - 0.5)
            marks += [
                Segments([mean], [y - band / 2], [mean], [y + band / 2], "text", 2),
                Points(x, heights, colours[code], size=6, ids=[own.key for own in entries], labels=labels),
            ]
    return Plot(
        marks,
        Axis("Children per parent"),
        Axis(ticks=ticks, limits=(-0.5, len(cells) - 0.5), reversed=True),
        title="Each tree and each group's mean, in the cells that differ most",
        legend=Legend(result.question.column, groups, colours),
        synthetic=result.synthetic,
        shape=0.3 + 0.11 * len(cells),
    )
