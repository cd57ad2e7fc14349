"""Plots of a cohort's centre. A tree's id is its entry's key, and a branch's is its index."""

import numpy as np

from treeviewer.model.wording import headed, measured
from treeviewer.render.plots.description import Axis, Line, Plot, Points
from treeviewer.render.plots.maps import tree_colours
from treeviewer.study.means import CohortCentre


def centre_plots(result: CohortCentre) -> list[Plot]:
    """Those that have something to show."""
    return [*filter(None, [convergence_plot(result)]), distances_plot(result)]


def convergence_plot(result: CohortCentre) -> Plot | None:
    if len(result.history) < 2:
        return None
    steps = np.arange(1, len(result.history) + 1)
    ticks = [(step, str(step)) for step in steps[:: 1 + len(steps) // 8].tolist()]
    return Plot(
        [Line(steps, result.history), Points(steps[-1:], result.history[-1:])],
        Axis("Step of the search", ticks),
        Axis(result.cost_title),
        title="How the search converged",
        synthetic=result.synthetic,
    )


def distances_plot(result: CohortCentre) -> Plot:
    distances, unit = result.centre.distances, result.unit
    colours, legend = tree_colours(result.cohort, None)
    labels = [f"{name}: {measured(own, unit)}" for name, own in zip(result.cohort.names, distances, strict=True)]
    # Two trees lie equally far from their mean, and a close view would show only rounding.
    alike, reach = np.ptp(distances) <= 0.01 * distances.max(), distances.max() or 1
    return Plot(
        [Points(np.argsort(np.argsort(distances)), distances, colours, ids=result.keys, labels=labels)],
        Axis("Trees, nearest first", ticks=()),
        Axis(headed("Distance", result.unit), limits=(-0.05 * reach, 1.2 * reach) if alike else None),
        title=f"Distance of each tree from the centre ({result.tree.name})",
        legend=legend,
        note=result.account,
        synthetic=result.synthetic,
    )
