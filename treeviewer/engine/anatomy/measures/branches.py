"""Every measure of every branch."""

import numpy as np

from treeviewer.engine.anatomy.measures.calibre import calibres
from treeviewer.engine.anatomy.measures.forks import fork_angles, murray_exponents
from treeviewer.engine.branching.states_values import strahler_orders
from treeviewer.model.arrays import Column, Flags, Floats, Ints, in_space, ratios
from treeviewer.model.bronchi import TRACHEA
from treeviewer.model.editing import joined
from treeviewer.model.topology import child_counts, nearest_marked, sum_above, sum_below
from treeviewer.model.tree import Tree

NAMES = ("label", "segment", "lobe")


def branch_measures(tree: Tree) -> dict[str, Column]:
    """Columns named as in the catalogue. The label, segment and lobe are the tree's attributes, if it has them."""
    names = {name: np.asarray(tree.attributes.get(name, np.full(len(tree), "")), str) for name in NAMES}
    diameters, tapers, volumes = calibres(tree)
    chords = np.linalg.norm(tree.ends - tree.starts, axis=1)
    children = child_counts(tree.parents)
    # A tracheal bronchus leaves the trachea, which goes on as generation 0.
    adds_one = _starts_at_fork(tree) & (tree.parents >= 0) & (names["label"] != TRACHEA)
    return {
        "branch": np.arange(len(tree)),
        "parent": tree.parents,
        **names,
        "confidence": tree.attributes.get("confidence", np.full(len(tree), np.nan)),
        "generation": sum_above(tree.parents, adds_one.astype(np.int64)),
        "length": tree.lengths,
        "diameter": diameters,
        **dict(zip(("end_x", "end_y", "end_z"), in_space(tree.ends).T, strict=True)),
        "area": np.pi / 4 * diameters**2 if tree.dimension == 3 else np.full(len(tree), np.nan),
        "volume": volumes,
        "tortuosity": np.maximum(ratios(tree.lengths, chords), 1),
        "taper": tapers,
        "strahler_order": strahler_orders(tree.parents),
        "horsfield_order": sum_below(tree.parents, tree.generations, np.maximum) - tree.generations + 1,
        "children": children,
        "path_length": sum_above(tree.parents, tree.lengths),
        **_at_forks(tree, diameters),
    }


def _at_forks(tree: Tree, diameters: Floats) -> dict[str, Floats]:
    """A chain of branches with one child each counts as one. Its first and last piece get what its two forks give."""
    heads = _starts_at_fork(tree)
    whole = tree if heads.all() else joined(tree, np.ones(len(tree), bool))
    widths = diameters if whole is tree else calibres(whole).diameters
    chains: Ints = np.cumsum(heads)[nearest_marked(tree.parents, heads)] - 1
    homothety = ratios(widths, np.append(widths, np.nan)[whole.parents])
    to_parent, to_sibling, rotations = fork_angles(whole, widths)
    at_start = {
        "homothety": homothety,
        "taper_between": 1 - homothety,
        "parent_angle": to_parent,
        "sibling_angle": to_sibling,
    }
    at_end = {"rotation_angle": rotations, "murray_exponent": murray_exponents(whole.parents, homothety)}
    return {
        name: np.where(pieces, values[chains], np.nan)
        for pieces, columns in ((heads, at_start), (child_counts(tree.parents) > 1, at_end))
        for name, values in columns.items()
    }


def _starts_at_fork(tree: Tree) -> Flags:
    """Or at the root."""
    return np.asarray((tree.parents < 0) | (child_counts(tree.parents)[tree.parents] > 1))
