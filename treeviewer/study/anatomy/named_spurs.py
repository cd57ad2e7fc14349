"""A named tree without its spurs."""

from dataclasses import replace

import numpy as np

from treeviewer.engine.anatomy.naming import Naming
from treeviewer.engine.statistics.cleaning import without_spurs
from treeviewer.model.arrays import Flags, Ints
from treeviewer.model.editing import joined, selected, with_repair
from treeviewer.model.topology import child_counts, first_of_each, nearest_marked, sum_below
from treeviewer.model.tree import Tree
from treeviewer.model.wording import counted, measured


def despurred(tree: Tree, naming: Naming) -> tuple[Tree, Naming, Ints]:
    """The tree, its names, and what each branch became (-1 for a spur). The pieces of one bronchus are joined."""
    kept = np.flatnonzero(sum_below(tree.parents, _no_spurs(tree) | _named_anew(tree, naming), np.logical_or))
    rest, labels, segments = selected(tree, kept), naming.labels[kept], naming.segments[kept]
    parents = rest.parents
    last_label = np.append(labels, "")[nearest_marked(parents, labels != "")]
    alike = (last_label == last_label[parents]) & (segments == segments[parents])
    continues = (parents >= 0) & (child_counts(parents) == 1)[parents] & alike & (not tree.frame.laid_out)
    clean = joined(rest, np.isin(np.arange(len(rest)), parents[continues]))
    became = np.full(len(tree), -1)
    became[kept] = np.searchsorted(np.flatnonzero(~continues), nearest_marked(parents, ~continues))
    firsts = kept[first_of_each(became[kept])]
    if dropped := len(tree) - len(kept):
        length = measured(float(tree.lengths[became < 0].sum()), tree.frame.unit)
        clean = with_repair(clean, f"Dropped {counted(dropped, 'spur')}, {length} in all.")
    return clean, naming.at(firsts), became


def _no_spurs(tree: Tree) -> Flags:
    if tree.frame.laid_out or not tree.dimension:
        return np.ones(len(tree), bool)
    traced = without_spurs(replace(tree, attributes={}, point_attributes={"branch": tree.point_branches}))
    return np.isin(np.arange(len(tree)), traced.point_attributes["branch"])


def _named_anew(tree: Tree, naming: Naming) -> Flags:
    return (naming.labels != "") & ((tree.parents < 0) | (naming.labels != naming.labels[tree.parents]))
