"""The trachea, the main and lobar bronchi, and each branch's lobe."""

import numpy as np

from treeviewer.engine.anatomy.naming import Naming
from treeviewer.engine.anatomy.pose import Pose
from treeviewer.engine.anatomy.pose_parts import PARTS, STATIONS, TRUNKS, parts_of
from treeviewer.model.arrays import Column, Flags, Floats
from treeviewer.model.bronchi import CENTRAL, LOBAR_BRONCHI, LOBES, TRACHEA
from treeviewer.model.curves import evenly_spaced
from treeviewer.model.editing import selected, subtrees
from treeviewer.model.topology import first_of_each, nearest_marked, sum_above, sum_below, sum_with_siblings
from treeviewer.model.tree import Tree

_TWIG = 13.0  # mm from a trunk's axis; what reaches no further beside a lobe's real bronchus is a spur
_SPUR = 7.0  # mm, likewise from a lobar bronchus
_NEAR_CARINA = 10.0  # mm
_ONE_ORIGIN = 5.0  # mm
_ASIDE = 6.0  # mm from the trachea to the middle of what a bronchus supplies, at least
_HIGHEST = 50.0  # mm above the carina; a tracheal bronchus mostly arises within 20
_DOUBTFUL = 4.5  # misfit
_TWINS = {"RLL": "RML", "RML": "RLL", "LLL": "LUL", "LUL": "LLL"}
_LARGEST = 3000  # branches that are judged; the rest are in the lobe of what bears them
_SURE = 0.99


def central_names(tree: Tree, pose: Pose) -> Naming:
    """A branch that runs through two bronchi, where a fork has been cut away, is named after the first.

    A lobe whose parts leave the trunk apart, as when RB6 arises above the middle lobe, has no lobar bronchus.
    """
    below = sum_below(tree.parents, tree.lengths) / pose.size
    kept = np.sort(np.argsort(-below, kind="stable")[:_LARGEST])
    naming = _names(selected(tree, kept), pose, below[kept])
    judged = np.isin(np.arange(len(tree)), kept)
    own = np.searchsorted(kept, nearest_marked(tree.parents, judged))
    labels, confidence = np.where(judged, naming.labels[own], ""), np.where(judged, naming.confidence[own], np.nan)
    return Naming(labels, naming.segments[own], naming.lobes[own], confidence)


def _names(tree: Tree, pose: Pose, below: Floats) -> Naming:
    curves = pose.bend.applied(pose.placed(evenly_spaced(tree, STATIONS).reshape(-1, 3))).reshape(-1, STATIONS, 3)
    cut = parts_of(tree.parents, curves, below / below[tree.parents < 0].sum())
    parts = np.array(PARTS)[cut.parts]
    lobes = _whole_lobes(tree, parts, below, curves, cut.misfits)
    lobes = _with_leftovers(tree, lobes, _trunk_labels(tree, parts, lobes, below, curves), below, cut.misfits)
    lobes = _with_stems(tree, _with_one_middle_lobe(tree, lobes, below, curves, cut.misfits), below, cut.misfits)
    labels = _trunk_labels(tree, parts, lobes, below, curves)
    labels = np.where(_lobar(tree, lobes, labels, below), [LOBAR_BRONCHI.get(lobe, "") for lobe in lobes], labels)
    confidence = np.minimum(_SURE, 1 / (1 + np.exp(2 * (cut.own_misfits - _DOUBTFUL)))) * pose.confidence
    return Naming(labels, np.full(len(tree), ""), lobes, np.where(labels == "", np.nan, confidence))


def _holds(tree: Tree, marked: Flags) -> Flags:
    return sum_below(tree.parents, marked, np.logical_or)


def _entries(tree: Tree, lobes: Column) -> Flags:
    return (lobes != "") & (np.append(lobes, "")[tree.parents] == "")


def _whole_lobes(tree: Tree, parts: Column, below: Floats, curves: Floats, misfits: Floats) -> Column:
    """Spurs and leaks of the trunks are in no lobe, and a stem that leads to one lobe alone is in that lobe."""
    lobes = np.where(np.isin(parts, TRUNKS), "", parts)
    entries = np.flatnonzero(_entries(tree, lobes))
    on_trachea = curves[entries, 0, 2] > -_NEAR_CARINA
    only = np.isin(np.arange(len(entries)), first_of_each(lobes[entries], on_trachea, -below[entries]))
    spurs = entries[(below[entries] < _TWIG) & (on_trachea | ~only)]
    lobes = np.where(subtrees(tree, np.isin(np.arange(len(tree)), spurs)), "", lobes)
    held = {name: _holds(tree, lobes == name) for name in LOBES} | {"BronInt": _holds(tree, parts == "BronInt")}
    lower, left = held["BronInt"] | held["RML"] | held["RLL"], held["LUL"] | held["LLL"]
    above, inner = np.maximum(tree.parents, 0), tree.parents >= 0
    lobes = np.where(subtrees(tree, inner & held["RUL"] & ~lower & ~left & lower[above] & left[above]), "RUL", lobes)
    return _with_stems(tree, np.where(subtrees(tree, _leaks(tree, lobes, curves)), "", lobes), below, misfits)


def _with_stems(tree: Tree, lobes: Column, below: Floats, misfits: Floats) -> Column:
    """Beside its twin, a trunk that feeds nothing else is the lobe itself, or its stump."""
    held = {name: _holds(tree, lobes == name) for name in LOBES}
    for lobe, twin in _TWINS.items():
        others = np.any([held[name] for name in LOBES if name != lobe], axis=0)
        beside = np.isin(tree.parents, tree.parents[_entries(tree, lobes) & (lobes == twin)])
        likely = misfits[:, PARTS.index(lobe)] < np.minimum(misfits[:, PARTS.index(twin)] + 1, _DOUBTFUL)
        likely |= tree.is_tip[lobes == twin].all()  # the tree stops at this fork
        stems = beside & (lobes == "") & ~others & (held[lobe] | (likely & (below >= _SPUR) & ~held[lobe].any()))
        lobes = np.where(subtrees(tree, stems), lobe, lobes)
    return lobes


def _with_one_middle_lobe(tree: Tree, lobes: Column, below: Floats, curves: Floats, misfits: Floats) -> Column:
    """It has one origin. A like bronchus further down is basal, and one that droops is still likelier than none."""
    entries, branches = _entries(tree, lobes), np.arange(len(tree))
    middle, lower = entries & (lobes == "RML"), entries & (lobes == "RLL")
    if middle.any():
        first = middle.argmax()
        apart = np.linalg.norm(curves[:, 0] - curves[first, 0], axis=1) > _ONE_ORIGIN
        return np.where(subtrees(tree, middle & apart & (below < 3 * below[first])), "RLL", lobes)
    lower[np.where(lower, below, 0).argmax()] = False
    doubt = np.where(lower, misfits[:, PARTS.index("RML")] - misfits[:, PARTS.index("RLL")], np.inf)
    return np.where(subtrees(tree, (branches == doubt.argmin()) & (doubt < 1)), "RML", lobes)


def _leaks(tree: Tree, lobes: Column, curves: Floats) -> Flags:
    """What leaves the trachea but lies along it, as an oesophagus does, or above the chest, as a larynx does."""
    sums = sum_below(tree.parents, np.column_stack([curves.mean(axis=1), np.ones(len(tree))]) * tree.lengths[:, None])
    middles = sums[:, :3] / sums[:, 3:].clip(1e-300)
    aside = (middles - curves[:, 0])[:, 0] * np.where(np.isin(lobes, CENTRAL["RMB"]), -1, 1)
    from_trachea = _entries(tree, lobes) & (curves[:, 0, 2] > _NEAR_CARINA)
    return from_trachea & ((aside < _ASIDE) | (curves[:, 0, 2] > _HIGHEST))


def _trunk_ways(tree: Tree, parts: Column, lobes: Column, starts: Floats, ends: Floats) -> list[Flags]:
    """The way down each lung to its last lobe or, with none, to the end of its stump."""
    entries, depths = _entries(tree, lobes), sum_above(tree.parents, tree.lengths)
    loose_ends = tree.is_tip & (lobes == "") & (starts[:, 2] < 2 * _NEAR_CARINA)
    ways = []
    for last, trunks, side in ((("RML", "RLL"), ("RMB", "BronInt"), -1), (("LUL", "LLL"), ("LMB",), 1)):
        goals = entries & np.isin(lobes, last)
        if not goals.any():
            stumps = loose_ends & (np.isin(parts, trunks) | ((parts == TRACHEA) & (side * (ends - starts)[:, 0] > 0)))
            goals = stumps & (np.arange(len(tree)) == np.where(stumps, depths, -1).argmax())
            goals |= entries & (lobes == "RUL") & (side < 0)
        ways.append(_holds(tree, goals) & (lobes == ""))
    return ways


def _trunk_labels(tree: Tree, parts: Column, lobes: Column, below: Floats, curves: Floats) -> Column:
    """The trachea is what the two lungs' ways share, and the right main bronchus ends where the upper lobe leaves."""
    right, left = _trunk_ways(tree, parts, lobes, curves[:, 0], curves[:, -1])
    both = (right & ~left).any() and (left & ~right).any()
    trachea = right & left if both else (right | left) & (parts == TRACHEA)
    upper = _entries(tree, lobes) & (lobes == "RUL") & (tree.parents >= 0)
    if upper.any():
        main = _holds(tree, np.arange(len(tree)) == tree.parents[np.where(upper, below, 0).argmax()])
    if not upper.any() or (both and not (main & ~trachea).any()):
        main = (parts != "BronInt") | np.append(trachea, True)[tree.parents]
    return np.select([trachea, left, right & main, right], [TRACHEA, "LMB", "RMB", "BronInt"], "")


def _with_leftovers(tree: Tree, lobes: Column, labels: Column, below: Floats, misfits: Floats) -> Column:
    """What leaves a lung's trunk, and is more than a spur, is in the lobe of that lung that it lies nearest to."""
    trunks = np.append(labels, "")[tree.parents]
    lobes = lobes.astype("U3")
    for top in np.flatnonzero((lobes == "") & (labels == "") & (below >= _TWIG) & np.isin(trunks, TRUNKS[1:])):
        lobe = min(CENTRAL[trunks[top]], key=lambda name: misfits[top, PARTS.index(name)])
        if misfits[top, PARTS.index(lobe)] < _DOUBTFUL:
            lobes[subtrees(tree, np.arange(len(tree)) == top)] = lobe
    return lobes


def _lobar(tree: Tree, lobes: Column, labels: Column, below: Floats) -> Flags:
    """From each lobe's only way in, past any spurs, to its first fork. A tracheal bronchus is no way in."""
    entries = _entries(tree, lobes)
    from_trachea = entries & (lobes == "RUL") & (np.append(labels, TRACHEA)[tree.parents] == TRACHEA)
    if (entries & ~from_trachea & (lobes == "RUL")).any():
        entries &= ~from_trachea
    names, counts = np.unique(lobes[entries], return_counts=True)
    firsts = entries & np.isin(lobes, names[counts == 1])
    beside = sum_with_siblings(tree.parents, below) - below
    goes_on = (lobes != "") & ~_entries(tree, lobes) & (beside < np.minimum(_SPUR, below / 3))
    return np.append(firsts, False)[nearest_marked(tree.parents, ~goes_on)]
