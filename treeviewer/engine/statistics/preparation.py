"""Making trees comparable."""

from collections.abc import Iterable, Iterator

from treeviewer.engine.spaces.compare import check_comparable
from treeviewer.engine.spaces.inlet import marked
from treeviewer.engine.statistics.alignment import aligned
from treeviewer.engine.statistics.cleaning import sorted_by_angle, widest_gap_at_root, with_whole_inlet, without_spurs
from treeviewer.engine.statistics.depth import at_common_depth
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.tree import Tree


def prepare(
    trees: Iterable[Tree],
    *,
    drop_spurs: bool = True,
    standard_inlet: bool = True,
    sort_children: bool = True,
    align: bool = True,
    scale: bool = False,
    common_depth: bool = False,
    progress: Progress = unwatched,
) -> list[Tree]:
    """Drop spurs, align every tree rigidly onto the first, and sort the children of 2D trees by angle.

    With `standard_inlet`, a lone root branch such as a trachea keeps its curve, but counts in distances at a standard
    length. The first tree stays in its own frame, and none is mirrored. With `scale`, alignment also resizes each
    tree to the first one's root mean square radius. With `common_depth`, every tree is first cut back from its tips
    until it has no more of them than the shallowest. What was done is added to each tree's `repairs`.

    A derived tree, such as a mean, is moved but not cleaned: its short twigs are rare branches, and no accidents.
    A laid-out tree stays as it is.
    """
    if scale and not align:
        raise TreeviewerError("Scaling is a part of alignment, so it cannot be on when alignment is off.")
    trees = list(trees)
    if any(tree.frame.laid_out for tree in trees):
        measured = iter(
            prepare(
                [tree for tree in trees if not tree.frame.laid_out],
                drop_spurs=drop_spurs,
                standard_inlet=standard_inlet,
                sort_children=sort_children,
                align=align,
                scale=scale,
                common_depth=common_depth,
                progress=progress,
            )
        )
        return [tree if tree.frame.laid_out else next(measured) for tree in trees]
    check_comparable(trees, same_unit=align and not scale)
    # A drawing or a retina starts where it really does.
    scanned = standard_inlet and not all(tree.is_flat and not tree.frame.patient for tree in trees)
    trees = [marked(tree, scanned) for tree in trees]
    if drop_spurs:
        trees = [tree if tree.derived else without_spurs(tree) for tree in _watched(trees, progress)]
    if scanned:
        trees = [tree if tree.derived else with_whole_inlet(tree, drop_twigs=drop_spurs) for tree in trees]
    if common_depth:
        trees = at_common_depth(trees)
    if align and len(trees) > 1:
        trees = _aligned(trees, scale, progress)
    if sort_children and (flat := [tree for tree in trees if tree.is_flat]):
        start = widest_gap_at_root(flat[0])
        trees = [sorted_by_angle(tree, start) if tree.is_flat else tree for tree in trees]
    return trees


def _watched(trees: list[Tree], progress: Progress) -> Iterator[Tree]:
    """Cleaning thousands takes long enough to be cancelled."""
    for done, tree in enumerate(trees, 1):
        if not done % 16:
            progress(0, 0)
        yield tree


def _aligned(trees: list[Tree], scale: bool, progress: Progress) -> list[Tree]:
    # Turning a flat tree over would mirror it against another, so where there are several they stay in their plane.
    flat = [tree.is_flat for tree in trees]
    in_plane = flat if sum(flat) > 1 else [False] * len(trees)
    result = list(trees)
    for planar in set(in_plane[1:]):
        places = [place for place in range(1, len(trees)) if in_plane[place] == planar]
        moved = aligned(trees[0], [trees[place] for place in places], in_plane=planar, scale=scale, progress=progress)
        for place, tree in zip(places, moved, strict=True):
            result[place] = tree
    return result
