"""Plots of consensus trees and of clusters of topologies. A cluster's id is its number."""

from math import ceil

import numpy as np

from treeviewer.engine.variants.choices import KINDS, METHODS
from treeviewer.engine.variants.consensus import Consensus
from treeviewer.model.arrays import Flags
from treeviewer.model.phylogram import BRANCH_LENGTH, LABEL, SUPPORT
from treeviewer.model.topology import sum_above
from treeviewer.model.tree import Tree
from treeviewer.model.wording import capitalised, counted
from treeviewer.render.colouring import Legend
from treeviewer.render.plots.description import Axis, Line, Mark, Plot, Points, Rule, Segments, Texts
from treeviewer.render.plots.outlines import tips_lined_up
from treeviewer.render.theme import class_colour, colours_after
from treeviewer.study.cohort_results import CohortResult
from treeviewer.study.variants.clusters_result import TopologyCluster, TopologyClusters
from treeviewer.study.variants.consensus import CohortConsensus, percent

MOST_NAMED_LEAVES = 60
MOST_DRAWN_CLUSTERS = 12
_ROWS_AT_FULL_SIZE = 24
_LEAST_TEXT = 0.45
_FARTHEST_NUMBER = 0.035  # from its branch, in heights of the tree


def consensus_plot(result: CohortConsensus | Consensus, *, lengths: bool = True) -> Plot:
    """With its leaves' names and its support in per cent. Without `lengths`, the tips are lined up."""
    found = result if isinstance(result, Consensus) else result.consensus
    tree, leaves = found.tree, len(found.table.leaves)
    reach = sum_above(tree.parents, tree.attributes[BRANCH_LENGTH]).max() if BRANCH_LENGTH in tree.attributes else 0
    to_scale = bool(lengths and reach > 0)
    share = _share_for_names(tree)
    width = (reach if to_scale else 1) / (1 - share)
    marks = _drawn(tree, (0, 0, width, 1), share, "accent", _text_size(leaves), to_scale)
    unit = "" if isinstance(result, Consensus) or not result.unit else f" ({result.unit})"
    limits, small = (-0.02 * width, width), f"Names are not drawn for over {MOST_NAMED_LEAVES} leaves. " * (not share)
    return Plot(
        marks,
        Axis(f"Mean branch length{unit}", limits=limits) if to_scale else Axis(ticks=(), limits=limits),
        Axis(ticks=(), limits=(-0.02, 1.02), reversed=True),
        title=capitalised(tree.name) + ", with support (%)" * bool(len(found.splits)),
        shape=min(max(0.045 * leaves, 0.5), 1.8) if share else 0.9,
        note=small + ("" if isinstance(result, Consensus) else _note(result)),
        synthetic=tree.synthetic,
    )


def cluster_trees_plot(result: TopologyClusters, columns: int | None = None) -> Plot:
    """Each cluster's consensus, with the tips lined up. Splits that some other cluster lacks are bold."""
    clusters, leaves = result.clusters[:MOST_DRAWN_CLUSTERS], len(result.leaves)
    columns = min(columns or (3 if len(clusters) in (3, 5, 6, 9) else 2 if len(clusters) < 5 else 4), len(clusters))
    rows, marks = ceil(len(clusters) / columns), list[Mark]()
    named = rows * leaves <= MOST_NAMED_LEAVES
    share, size = (
        _share_for_names(clusters[0].tree, columns) * named,
        _text_size(rows * (leaves + 2) + 4 * (columns - 1)),
    )
    for place, cluster in enumerate(clusters):
        (row, column), colour, head = divmod(place, columns), class_colour(place), 0.07 * rows**0.5
        marks.append(
            Points([column + 0.03], [row + head / 2], colour, size=9, ids=[cluster.number], labels=[cluster.sentence])
        )
        marks.append(Texts([column + 0.09], [row + head / 2], [_heading(cluster)], anchor=0, room=0.85))
        box = column + 0.02, row + head, 0.93, 0.96 - head
        marks += _drawn(cluster.tree, box, share, colour, size, False, cluster, result.telling(cluster))
    first = f" of the first {len(clusters)}" * (len(clusters) < result.k)
    return Plot(
        marks,
        Axis(ticks=(), limits=(0, columns)),
        Axis(ticks=(), limits=(0, rows), reversed=True),
        title=f"{capitalised(KINDS[result.kind])} consensus{first}" + "; in bold, where they differ" * (result.k > 1),
        shape=min(max(0.035 * rows * (leaves + 2), 0.5), 1.8) if named else 0.8 * rows / columns,
        note=_note(result),
        synthetic=result.synthetic,
    )


def loss_plot(result: TopologyClusters) -> Plot:
    """The chosen method's points have their k as id."""
    ks, others = np.arange(1, result.most_k + 1), [name for name in METHODS if name != result.algorithm]
    colours = {result.algorithm: "text", **dict(zip(others, colours_after(0, len(others)), strict=True))}
    losses, own = result.losses, result.losses[result.algorithm]
    marks: list[Mark] = [Rule(x=result.k, label=f"k = {result.k}")]
    labels = [f"{counted(k, 'cluster')}: {round(loss, 1):,g} splits lost" for k, loss in enumerate(own, 1)]
    marks.append(Line(ks, own, colours[result.algorithm], 2.5))
    marks += [Line(ks, losses[name], colours[name], 1.3, dashed=True) for name in others]
    marks.append(Points(ks, own, colours[result.algorithm], size=7, ids=ks.tolist(), labels=labels))
    return Plot(
        marks,
        Axis("Number of clusters, k", [(k, str(k)) for k in ks[:: 1 + len(ks) // 16].tolist()]),
        Axis("Splits lost", limits=(-0.03 * (own[0] or 1), 1.08 * (own[0] or 1))),
        title=f"Information loss under {KINDS[result.kind]} consensus",
        legend=Legend("Method", tuple(METHODS[name] for name in colours), tuple(colours.values())),
        note=_note(result),
        synthetic=result.synthetic,
    )


def _drawn(
    tree: Tree,
    box: tuple[float, float, float, float],
    share: float,
    colour: str,
    size: float,
    to_scale: bool,
    cluster: TopologyCluster | None = None,
    bold: Flags | None = None,
) -> list[Mark]:
    """In a box of left, top, width and height, of whose width a share is for the names."""
    left, top, width, height = box
    reach = tree.ends[:, 0] if to_scale else tips_lined_up(tree.parents)
    x1, y1 = left + width * (1 - share) * reach, top + height * (0.5 - tree.ends[:, 1])
    x0, y0 = np.append(x1, left)[tree.parents], top + height * (0.5 - tree.starts[:, 1])
    tips, names, support = tree.is_tip, tree.attributes[LABEL], tree.attributes[SUPPORT]
    labels = [name or f"Support {percent(own)}" for name, own in zip(names.tolist(), support.tolist(), strict=True)]
    ids = [cluster.number] * len(tree) if cluster else list(range(len(tree)))
    marks: list[Mark] = [
        Segments(x0, y0, x0, y1, colour, 1.2),
        Segments(x0, y1, x1, y1, colour, 1.2, ids=ids, labels=labels),
    ]
    if bold is not None and bold.any():
        marks.append(Segments(x0[bold], y1[bold], x1[bold], y1[bold], colour, 3.2))
    if share:
        gap, row = 0.012 * width, height / tips.sum()
        marks.append(
            Texts(x1[tips] + gap, y1[tips], names[tips].tolist(), size=size, anchor=0, room=width * share - gap)
        )
        # A small tree says only what is short of full support.
        told = ~tips & ((support < 1) | (cluster is None))
        numbers = [percent(own).removesuffix("%") for own in support[told]]
        # On the side away from its parent's upright, which a number that is longer than its branch would cross.
        beside = y1 + min(0.44 * row, _FARTHEST_NUMBER * height) * np.where(y1 > y0 + 1e-9, 1, -1)
        marks.append(Texts(x1[told] - gap / 2, beside[told], numbers, "muted", size=0.8 * size, anchor=1, backed=True))
    return marks


def _heading(cluster: TopologyCluster) -> str:
    return f"Cluster {cluster.number}: {percent(cluster.share)}"


def _share_for_names(tree: Tree, columns: int = 1) -> float:
    names = tree.attributes[LABEL][tree.is_tip]
    return min(0.14 + max(0.016, 0.01 * columns) * max(map(len, names)), 0.55) * (len(names) <= MOST_NAMED_LEAVES)


def _text_size(rows: int) -> float:
    return min(max(_ROWS_AT_FULL_SIZE / rows, _LEAST_TEXT), 1)


def _note(result: CohortResult) -> str:
    return f"{result.sentence} {result.headcount}"
