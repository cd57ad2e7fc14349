"""Branching processes of a study's trees, in words and rows."""

from treeviewer.study.branching.fit import Branching, branching_of

__all__ = ["Branching", "branching_of"]
