"""The shortest path that keeps to the names of two trees."""

from dataclasses import replace

import numpy as np

from treeviewer.engine.spaces.inlet import inlet
from treeviewer.engine.spaces.qed.held_search import HeldSearch
from treeviewer.engine.spaces.qed.matching import (
    DEFAULT,
    THOROUGH,
    route_of,
    shortest_path,
    side_of,
    sort_key,
)
from treeviewer.engine.spaces.qed.route import Holding, Route
from treeviewer.engine.spaces.qed.shape import Shape, cut_to
from treeviewer.engine.spaces.qed.sizes import check_sizes
from treeviewer.model.arrays import Column, Ints
from treeviewer.model.progress import Progress
from treeviewer.model.topology import sum_below, unforked
from treeviewer.model.tree import Tree


def held_path(
    a: Tree, b: Tree, names: tuple[Column, Column], *, thorough: bool, ordered: bool, radius: bool, progress: Progress
) -> Route:
    """`names` has text for each branch, empty where it has no name. With none in common, nothing is held."""
    in_a, in_b = (set(own.tolist()) - {""} for own in names)
    if not in_a & in_b:
        free = shortest_path(a, b, thorough=thorough, ordered=ordered, radius=radius, progress=progress)
        return replace(free, held=Holding((), (), (), ()))
    check_sizes(a, b)
    shapes = side_of(a, False, ordered, radius).shape, side_of(b, False, ordered, radius).shape
    known = np.unique(np.concatenate([[""], *names]))
    of_a, of_b = (np.append(np.searchsorted(known, own), 0) for own in names)
    codes = of_a[shapes[0].branches], of_b[shapes[1].branches]
    if inlet(a).any() and inlet(b).any():
        codes[0][1] = codes[1][1] = len(known)  # they always match, whatever they are called
    # The search is not symmetric in its rounding, so the pair always enters it in the same order.
    keys = [(sort_key(shape), own.tobytes()) for shape, own in zip(shapes, codes, strict=True)]
    step = -1 if keys[0] > keys[1] else 1
    shapes, codes = (shapes, shapes[::-1])[step < 0], (codes, codes[::-1])[step < 0]
    pair = HeldSearch(shapes, codes, ordered)
    routes = []
    for effort in (DEFAULT, THOROUGH)[: 1 + thorough]:
        if keys[0] == keys[1]:
            pair.partners, pair.proven[:] = np.arange(len(codes[0])), True
        pair.search(effort, progress)
        routes.append(route_of(*shapes, pair.partners, bool(pair.proven.all()), pair.coarse))
    route = min(reversed(routes), key=lambda own: (not own.exact, own.length))
    released, unproven = known[pair.anchors.released].tolist(), pair.unproven(known)
    if unproven and (settled := _with_named_part_settled(shapes, codes, known, ordered, progress)):
        pair, unproven = HeldSearch(shapes, settled, ordered), ()
        pair.search(THOROUGH if thorough else DEFAULT, progress)
        route = route_of(*shapes, pair.partners, False, pair.coarse)
    holding = Holding(tuple(sorted(in_a & in_b)), tuple(sorted(in_a ^ in_b)), tuple(released), unproven)
    return replace(route if step == 1 else route.reversed(), held=holding)


def _with_named_part_settled(
    shapes: tuple[Shape, Shape], codes: tuple[Ints, Ints], names: Column, ordered: bool, progress: Progress
) -> tuple[Ints, Ints] | None:
    """Codes that leave the named part only the best matching that it has alone; None if even that is not proven."""
    shared = np.setdiff1d(np.intersect1d(*codes), [0])
    in_a, in_b = (_named_part(shape, own, shared) for shape, own in zip(shapes, codes, strict=True))
    part = HeldSearch((cut_to(shapes[0], in_a), cut_to(shapes[1], in_b)), (codes[0][in_a], codes[1][in_b]), ordered)
    for effort in (DEFAULT, THOROUGH):
        part.search(effort, progress)
    if part.unproven(names):
        return None
    of_a, of_b = (own.copy() for own in codes)
    of_a[in_a[1:]] = len(names) + np.arange(1, len(in_a))
    of_b[in_b[1:]] = len(names) + len(in_a) + np.arange(1, len(in_b))
    matched = part.partners > 0
    of_b[in_b[part.partners[matched]]] = of_a[in_a[matched]]
    return of_a, of_b


def _named_part(shape: Shape, codes: Ints, shared: Ints) -> Ints:
    """Each shared name until it forks within itself, and the nodes that lead to these."""
    return np.flatnonzero(
        sum_below(shape.parents, np.isin(codes, shared) & unforked(shape.parents, codes), np.logical_or)
    )
