"""Which metrics suit which trees. It is all read off the table, and quick enough for a menu."""

from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from treeviewer.engine.spaces.metrics import DEFAULT, METRICS, Metric, by_family, chosen_metric
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.radii import has_measured_radii, has_radii
from treeviewer.model.tree import Tree
from treeviewer.model.wording import listed

_MOST_OFFERED = 4
_NEEDS = {(metric.sees, metric.needs_radii): metric for metric in METRICS.values()}.values()


class Traits(NamedTuple):
    """All by which the metrics tell trees apart."""

    laid_out: bool
    phylogram: str
    has_volume: bool
    lacks: tuple[str, ...]


_traits: WeakKeyDictionary[Tree, Traits] = WeakKeyDictionary()


def traits(tree: Tree) -> Traits:
    if (known := _traits.get(tree)) is None:  # the window asks of thousands at every change
        frame, lacks = tree.frame, tuple(lack(metric, tree) for metric in _NEEDS)
        solid = has_measured_radii(tree) and not frame.laid_out and not tree.is_flat
        known = _traits[tree] = Traits(frame.laid_out, frame.phylogram, solid, lacks)
    return known


def lack(metric: Metric, tree: Tree) -> str:
    """What the metric needs and the tree plainly has not, if anything. Whether an airway can be named shows later."""
    measured = tree.dimension and not tree.frame.laid_out
    if metric.sees == "shape" and not measured:
        return "coordinates"
    if metric.sees == "leaves" and not (tree.frame.phylogram or (measured and (tree.attributes or not tree.is_flat))):
        return "named leaves"
    return "radii" if metric.needs_radii and not has_radii(tree) else ""


def suits(metric: Metric, trees: Sequence[Tree]) -> bool:
    return not any(lack(metric, tree) for tree in trees) and not _mixes_units(metric, trees)


def suitable(trees: Sequence[Tree]) -> list[Metric]:
    """In the order of the menu."""
    return [metric for family in by_family(METRICS.values()).values() for metric in family if suits(metric, trees)]


def stand_in(trees: Sequence[Tree]) -> Metric | None:
    """The metric that makes these trees' morphs and means while the chosen one has no geodesic, if any can."""
    return next((metric for metric in METRICS.values() if metric.has_geodesic and suits(metric, trees)), None)


def in_force(metric: str, trees: Sequence[Tree]) -> Metric:
    """A metric that needs coordinates gives way on phylograms. Any other that does not suit is left to refuse."""
    chosen = chosen_metric(metric)
    gives_way = chosen.sees == "shape" and trees and all(tree.frame.phylogram for tree in trees)
    return (stand_in(trees) if gives_way else None) or chosen


def has_volume(tree: Tree) -> bool:
    """It is not flat, and its radii were measured. Among such trees elastic QED is the more reliable metric."""
    return traits(tree).has_volume


def metric_for(trees: Sequence[Tree], asked: str | None) -> str:
    """One that is asked for never gives way."""
    return in_force(DEFAULT.name, trees).name if asked is None else asked


def check_suits(metric: Metric, trees: Sequence[Tree]) -> None:
    for tree in trees:
        if (missing := lack(metric, tree)) == "radii":
            raise TreeviewerError(
                f"{tree.name} has no radii, which the metric {metric.name} needs; use {DEFAULT.name} instead."
            )
        if missing:
            is_plant = tree.frame.laid_out and not tree.frame.phylogram
            raise TreeviewerError(
                f"{tree.name} came without {missing}, which {metric.title} needs{instead(suitable(trees))}."
                + " Use Branching to model how it forks." * is_plant
            )
    if _mixes_units(metric, trees):
        layout, other = (next(tree for tree in trees if tree.frame.laid_out == own) for own in (True, False))
        raise TreeviewerError(
            f"{other.name} has coordinates and {layout.name} has none, so {metric.title} cannot set their lengths "
            f"against each other{instead(suitable(trees))}."
        )


def instead(metrics: Sequence[Metric]) -> str:
    """The end of a refusal. It gives both what the menu and what a command call each one."""
    words = [own.title + f" ({own.name})" * (own.title.casefold() != own.name) for own in metrics[:_MOST_OFFERED]]
    return f"; choose the metric {listed(words, 'or')}" if words else ""


def _mixes_units(metric: Metric, trees: Sequence[Tree]) -> bool:
    return metric.unit is None and len({tree.frame.laid_out for tree in trees}) > 1
