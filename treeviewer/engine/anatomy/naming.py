"""The names of one tree's branches."""

from dataclasses import dataclass

from treeviewer.model.arrays import Column, Floats, Ints
from treeviewer.model.topology import first_of_each, sum_below
from treeviewer.model.tree import Tree


@dataclass(frozen=True, eq=False)
class Naming:
    """(branches,) each. Text is empty where it does not apply."""

    labels: Column
    """The bronchus or vessel that a branch is, or is a piece of. What lies beyond a segmental bronchus has none."""
    segments: Column
    """The segment that it is or lies in. A trunk to several has none."""
    lobes: Column
    confidence: Floats
    """From 0 to 1: that of its segment, or else of its label. NaN if it has neither."""

    def at(self, branches: Ints) -> "Naming":
        """Of these branches, in this order."""
        return Naming(self.labels[branches], self.segments[branches], self.lobes[branches], self.confidence[branches])

    def chief_branches(self, tree: Tree) -> dict[str, int]:
        """For each label, the branch of that name that bears the most."""
        firsts = first_of_each(self.labels, -sum_below(tree.parents, tree.lengths)).tolist()
        return {str(self.labels[branch]): branch for branch in firsts if self.labels[branch]}
