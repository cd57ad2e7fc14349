"""Making trees comparable."""

from collections.abc import Iterable

from treeviewer.engine.parallel import in_parallel
from treeviewer.engine.spaces.compare import check_comparable
from treeviewer.engine.statistics.cleaning import sorted_by_angle, without_spurs
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.tree import Tree


def prepare(
    trees: Iterable[Tree],
    *,
    drop_spurs: bool = True,
    sort_children: bool = True,
    align: bool = True,
    scale: bool = False,
    progress: Progress = unwatched,
) -> list[Tree]:
    """Drop spurs, sort the children of 2D trees by angle, and align every tree rigidly onto the first.

    The first tree stays in its own frame, and none is mirrored. With `scale`, alignment also resizes each tree
    to the first one's root mean square radius. What was done is added to each tree's `repairs`.
    """
    if scale and not align:
        raise TreeviewerError("Scaling is a part of alignment, so it cannot be on when alignment is off.")
    trees = list(trees)
    check_comparable(trees, same_unit=align and not scale)
    if drop_spurs:
        trees = [without_spurs(tree) for tree in trees]
    if sort_children:
        trees = [sorted_by_angle(tree) if tree.dimension == 2 else tree for tree in trees]
    if not align or len(trees) < 2:
        return trees

    from treeviewer.engine.statistics.alignment import Aligner, lifted  # loads numba

    # Each pair is aligned in its own dimension: in space, a turn could mirror one 2D tree against another.
    first, *others = trees
    aligners = {size: Aligner(lifted(first, size)) for size in {tree.dimension for tree in others}}
    return [first, *in_parallel(lambda tree: aligners[tree.dimension].aligned(tree, scale=scale), others, progress)]
