"""How large a pair of trees may be, and from what size it is matched coarse to fine."""

from treeviewer.model.errors import TreeviewerError
from treeviewer.model.tree import Tree

MOST_BRANCHES = 500_000
MOST_FOR_ONE_SEARCH = 6_000
"""In each of two equal trees. What counts is the product of the two branch counts."""


def is_coarse(branches_a: int, branches_b: int) -> bool:
    return branches_a * branches_b > MOST_FOR_ONE_SEARCH**2


def check_sizes(a: Tree, b: Tree) -> None:
    if len(larger := max(a, b, key=len)) > MOST_BRANCHES:
        raise TreeviewerError(
            f"{larger.name} has {len(larger):,} branches, and QED takes up to {MOST_BRANCHES:,}; prune it first."
        )
