"""Going through thousands of trees in bounded memory."""

from collections.abc import Iterator, Sequence
from copy import copy

from treeviewer.model.progress import Progress
from treeviewer.model.tree import Tree

BATCH = 250


def in_batches(trees: Sequence[Tree], progress: Progress) -> Iterator[tuple[slice, list[Tree], Progress]]:
    """Each batch's places, its trees, and a progress that counts in trees of the whole.

    What a space makes of a tree for its search is larger than the tree, and lives as long. So these are copies, which
    share their arrays with the trees.
    """
    count = -(-len(trees) // BATCH)
    for batch in range(count):
        start, stop = (len(trees) * own // count for own in (batch, batch + 1))

        def report(done: int, total: int, start: int = start, stop: int = stop) -> None:
            progress(start + (stop - start) * done // max(total, 1), len(trees))

        yield slice(start, stop), [copy(tree) for tree in trees[start:stop]], report
