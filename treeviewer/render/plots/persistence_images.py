"""Plots of a cohort's persistence images. A pixel's id is its row and column."""

import numpy as np

from treeviewer.engine.persistence.images import Grid
from treeviewer.model.arrays import Flags, Floats
from treeviewer.model.wording import capitalised
from treeviewer.render.plots.description import Axis, Image, Mark, Plot, Segments
from treeviewer.render.plots.palettes import ramp_legend
from treeviewer.study.groups.effects import p_text
from treeviewer.study.persistence.images_result import CohortImages

_OUTLINE = "#1b222c"  # the diverging ramp is light in both themes


def image_plots(result: CohortImages) -> dict[str, Plot]:
    """By title: the differences, then the groups' means and the cohort's, which share one scale."""
    means = {f"Mean of {name}": own for name, own in result.group_means.items()} | {"Mean of all": result.mean}
    brightest = max(float(own.max()) for own in means.values())
    differences = {
        f"Difference, {name}" if result.group_means else capitalised(name): own
        for name, own in result.differences.items()
    }
    return {title: _plot(result, title, own, None) for title, own in differences.items()} | {
        title: _plot(result, title, own, (0, brightest)) for title, own in means.items()
    }


def _plot(result: CohortImages, title: str, values: Floats, limits: tuple[float, float] | None) -> Plot:
    """A difference has no limits, and its marked pixels are outlined."""
    grid, (births, persistences) = result.grid, result.grid.centres
    p = result.contrast.p if result.contrast and not limits else np.full(values.shape, np.nan)

    def label(row: int, column: int) -> str:
        place = f"Birth {births[column]:.3g}, persistence {persistences[row]:.3g} {result.unit}".strip()
        tested = f", corrected {p_text(p[row, column])}" if np.isfinite(p[row, column]) else ""
        return f"{place}\n{f'{values[row, column]:.3g} {result.unit}'.strip()}{tested}"

    extent = (grid.births[0], grid.births[-1], grid.persistences[0], grid.persistences[-1])
    image = Image(values, label, extent=extent, diverging=not limits, limits=limits)
    marks: list[Mark] = [image, *([_outline(result.marked, grid)] if not limits and result.marked.any() else [])]
    return Plot(
        marks,
        Axis(result.with_unit(f"{result.source.quantity} at birth")),
        Axis(result.with_unit("Birth − death" if grid.descending else "Death − birth")),
        title=title,
        legend=ramp_legend(result.with_unit("Persistence per pixel"), image.extremes, image.stops),
        note=f"{result.sentence} {result.headcount}",
        synthetic=result.synthetic,
    )


def _outline(marked: Flags, grid: Grid) -> Segments:
    x, y = grid.births, grid.persistences
    rows, columns = np.nonzero(np.diff(marked, axis=1, prepend=False, append=False))
    upright = np.stack([x[columns], y[rows], x[columns], y[rows + 1]])
    rows, columns = np.nonzero(np.diff(marked, axis=0, prepend=False, append=False))
    level = np.stack([x[columns], y[rows], x[columns + 1], y[rows]])
    x0, y0, x1, y1 = np.hstack([upright, level])
    return Segments(x0, y0, x1, y1, _OUTLINE, 2)
