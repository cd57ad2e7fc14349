"""Making trees comparable."""

from collections.abc import Iterable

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

    from treeviewer.engine.statistics.alignment import aligned  # loads numba

    # 2D trees are aligned apart from 3D ones: a turn in space could mirror one against another.
    dimensions = [tree.dimension for tree in trees]
    for dimension in set(dimensions[1:]):
        places = [place for place in range(1, len(trees)) if dimensions[place] == dimension]
        moved = aligned(trees[0], [trees[place] for place in places], scale=scale, progress=progress)
        for place, tree in zip(places, moved, strict=True):
            trees[place] = tree
    return trees
