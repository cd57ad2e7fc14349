"""Plots of a cohort's distances. A tree's id in each is its entry's key."""

import re
from collections.abc import Sequence
from dataclasses import replace
from math import comb

import numpy as np

from treeviewer.engine.spaces.metrics import metric_named
from treeviewer.model.arrays import Ints
from treeviewer.model.wording import headed, measured
from treeviewer.render.colouring import Legend
from treeviewer.render.plots.description import Axis, Bars, Image, Line, Mark, Plot, Points, Rule, Segments
from treeviewer.render.plots.palettes import class_colours, ramp_colours, ramp_legend
from treeviewer.study.clusters import CohortClusters, CohortOutliers
from treeviewer.study.cohort import Cohort
from treeviewer.study.cohort_results import CohortResult
from treeviewer.study.distance_table import DistanceTable
from treeviewer.study.groups import is_quantity
from treeviewer.study.groups.column_tests import ColumnTest
from treeviewer.study.maps import CohortMap

_MOST_PAIRS = 5000
_MOST_NAMED = 100
_MOST_RANKED = 20


def tree_colours(cohort: Cohort, heading: str | None) -> tuple[Sequence[str], Legend | None]:
    """By a column, which is the groups' if left out: a ramp for numbers, and a colour for each class otherwise."""
    heading = cohort.heading(heading) if heading else cohort.group_column
    if heading is None:
        return ["accent"] * len(cohort), None
    if is_quantity(cohort, heading):
        return ramp_colours(heading, np.array(cohort.columns[heading], float))
    return class_colours(heading, cohort.classes(heading))


def _colours(cohort: Cohort, by: str | CohortClusters | None) -> tuple[Sequence[str], Legend | None]:
    return class_colours("cluster", by.names) if isinstance(by, CohortClusters) else tree_colours(cohort, by)


def map_plot(result: CohortMap, colour: str | CohortClusters | None = None) -> Plot:
    """The first two axes, coloured by a column or by cluster."""
    colours, legend = _colours(result.cohort, colour)
    x, y = np.pad(result.points, ((0, 0), (0, 1)))[:, :2].T
    points = Points(x, y, colours, ids=result.keys, labels=result.cohort.names)
    axes = (Axis(headed(f"Axis {axis}", result.unit)) for axis in (1, 2))
    title = f"Map of the cohort under {metric_named(result.cohort.settings.metric).title}"
    return with_test(_plot(result, title, [points], *axes, legend=legend, equal=True), result.test)


def with_test(plot: Plot, test: ColumnTest | None) -> Plot:
    return replace(plot, note=f"{test.sentence} {plot.note}") if test else plot


def shepard_plot(result: CohortMap) -> Plot:
    """Of many pairs, a seeded sample. A pair's id is its two keys."""
    judged, keys, names = result.embedding.judged, result.keys, result.cohort.names
    count = len(judged)
    total = count * (count - 1) // 2
    chosen = np.random.default_rng(0).choice(total, min(total, _MOST_PAIRS), replace=False)
    first = ((1 + np.sqrt(1 + 8 * chosen)) / 2).astype(int)
    second = chosen - first * (first - 1) // 2
    true = result.embedding.distances[first, second]
    first, second = judged[first], judged[second]
    mapped = np.linalg.norm(result.points[first] - result.points[second], axis=1)
    pairs, most = list(zip(second, first, strict=True)), max(true.max(initial=0), mapped.max(initial=0))
    points = Points(
        true,
        mapped,
        opacity=0.9 if total < 200 else 0.45,
        ids=[(keys[a], keys[b]) for a, b in pairs],
        labels=[f"{names[a]} and {names[b]}" for a, b in pairs],
    )
    return _plot(
        result,
        "Shepard plot" + f" of {len(pairs):,} of the {comb(len(keys), 2):,} pairs" * (len(pairs) < comb(len(keys), 2)),
        [points, Line([0, most], [0, most], "muted", dashed=True)],
        Axis(headed("Distance between trees", result.unit)),
        Axis(headed("Distance on the map", result.unit)),
    )


def dendrogram_plot(result: CohortClusters, colour: str | CohortClusters | None = None) -> Plot:
    """Leaves are coloured by a column or by cluster, and the forks below the cut only in the latter case."""
    found, count = result.clustering, len(result.cohort)
    by = colour or result.cohort.group_column or result
    leaves, legend = _colours(result.cohort, by)
    children, heights = found.merges[:, :2].astype(int), np.append(np.zeros(count), found.merges[:, 2])
    places, colours = np.append(np.argsort(found.order), np.zeros(count - 1)), list(leaves)
    if not isinstance(by, CohortClusters):
        colours = ["text"] * count
    for node, (left, right) in enumerate(children, count):
        places[node] = (places[left] + places[right]) / 2
        colours.append(colours[left] if node < 2 * count - found.count else "muted")
    tops, below = heights[count:], children.ravel()
    marks: list[Mark] = [
        Segments(places[children[:, 0]], tops, places[children[:, 1]], tops, colours[count:]),
        Segments(places[below], heights[below], places[below], tops.repeat(2), [colours[node] for node in below]),
    ]
    if 1 < found.count < count:
        marks.append(Rule(y=float(tops[-found.count :][:2].mean())))
    labels = [f"{name}, {own}" for name, own in zip(result.cohort.names, result.names, strict=True)]
    marks.append(Points(places[:count], heights[:count], leaves, ids=result.keys, labels=labels))
    return _plot(
        result,
        "Dendrogram",
        marks,
        Axis(ticks=_named(result, found.order), limits=(-1, count)),
        Axis(headed(f"{result.linkage.capitalize()} linkage", result.unit)),
        legend=legend,
    )


def outlier_plot(result: CohortOutliers) -> Plot:
    """The most isolated trees."""
    found, keys, names = result.outliers, result.keys, result.cohort.names
    top = found.ranking[:_MOST_RANKED]

    def reason(place: int) -> str:
        return "for its small size" if found.small[place] else f"at {measured(found.distances[place], result.unit)}"

    bars = Bars(
        np.arange(len(top)),
        found.scores[top],
        ["warning" if flagged else "accent" for flagged in found.flagged[top]],
        starts=1,
        horizontal=True,
        ids=[keys[place] for place in top],
        labels=[f"{names[place]}: {found.scores[place]:.2f}, {reason(place)}" for place in top],
    )
    rules = [Rule(x=1, label="usual"), *([Rule(x=found.threshold, label="stands out")] if found.threshold else [])]
    low, high = min(found.scores[top].min(), 1), max(found.scores.max(), found.threshold or 1)
    margin = 0.15 * (high - low) or 0.5
    return _plot(
        result,
        "The most isolated trees",
        [bars, *rules],
        Axis(
            f"Distance to neighbours{', or smallness' * bool(found.small.any())} (× usual)",
            limits=(low - margin, high + margin),
        ),
        Axis(ticks=_named(result, top), reversed=True),
    )


def heat_map_plot(result: CohortClusters | DistanceTable) -> Plot:
    """The cell (row, column) is the pair of trees at `result.order[[row, column]]`."""
    order, names = result.order, result.cohort.names
    values = result.distances[np.ix_(order, order)]
    np.fill_diagonal(values, np.nan)  # its zeros would take most of the ramp

    def label(row: int, column: int) -> str:
        a, b = order[[row, column]]
        return names[a] if a == b else f"{names[a]} and {names[b]}: {measured(result.distances[a, b], result.unit)}"

    image, ticks = Image(values, label), _named(result, order)
    legend = ramp_legend(headed("Distance", result.unit), image.extremes)
    axes = Axis(ticks=[]), Axis(ticks=ticks, reversed=True)
    return _plot(result, "Distances, with like trees together", [image], *axes, legend=legend, equal=True)


def _named(result: CohortResult, places: Ints) -> list[tuple[float, str]]:
    if len(places) > _MOST_NAMED:
        return []
    names = without_shared_ending(result.cohort.names)
    return [(tick, names[place]) for tick, place in enumerate(places)]


def without_shared_ending(names: list[str]) -> list[str]:
    """Whole words that all end in, such as `_airways.seg`, would take the plot's room and tell nothing."""
    endings = (names[0][gap.start() :] for gap in re.finditer(r"(?<=.)[ _.-]", names[0]) if len(names) > 1)
    shared = next((ending for ending in endings if all(name[1:].endswith(ending) for name in names)), "")
    return [name.removesuffix(shared) for name in names]


def _plot(
    result: CohortResult,
    title: str,
    marks: Sequence[Mark],
    *axes: Axis,
    legend: Legend | None = None,
    equal: bool = False,
) -> Plot:
    note = f"{result.sentence} {result.headcount}"
    return Plot(marks, *axes, title=title, legend=legend, equal=equal, note=note, synthetic=result.synthetic)
