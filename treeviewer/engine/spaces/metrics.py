"""The table of metrics. It is cheap to import: a metric's module loads when it is first used."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from math import inf
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal

from treeviewer.model.errors import TreeviewerError

if TYPE_CHECKING:
    from treeviewer.model.tree import Tree
    from treeviewer.runtime.result_cache import ResultCache

_FAMILIES = {"shape": "Shape", "leaves": "Named leaves", "anything": "Any tree", "diagrams": "Persistence diagrams"}


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    space: str
    """Names an object with `distance(a, b, *, thorough, ordered, progress)`, and `geodesic` likewise if it has one.

    If it sees a branch as a vector, it also has `attributes(tree)`. Unless it is QED, it has a `method`, as text
    for a paper. If it is slow to describe a tree, it has `with_cache(results)`. If it looks at more than a tree's
    points, it has `identity(tree)`, as bytes. If all distances at once are quicker than looking them up, it has
    `matrix(some, trees, *, ordered, progress)`. If those may leave something out, `remark(trees)` says what.
    If its method depends on the kind of trees, `method_for(trees)` gives it.
    """
    sees: Literal["shape", "leaves", "anything"] = "shape"
    """What trees must have: coordinates, named leaves (see `leaf_tree`), or nothing but branches."""
    unit: str | None = None
    """That of a distance, if it is not the trees' own; empty for a pure number. Only theirs grows with their size."""
    needs_radii: bool = False
    has_geodesic: bool = True
    why_no_geodesic: str = "gives no path between trees"
    sign: Literal["=", "≈", "≤"] = "≤"
    """How the true distance stands to what is found, unless a geodesic is proven shortest."""
    exact_if_ordered: bool = False
    sees_pose: bool = True
    """Turning or shifting one tree can change a distance, so the trees must be aligned."""
    arguments: tuple[object, ...] = ()
    """If there are any, `space` names a class that is called with them."""
    package: str | None = None
    """That of its code and kernels, if they lie outside `engine.spaces`."""
    matches_curves: bool = False
    """Its geodesic turns whole curves into each other. Only then can it be held to names (`held_geodesic`), and give
    modes of variation and results by branch of its own."""
    matches_runs: bool = False
    """Its geodesic may turn a branch of one tree into a part of a branch of the other, or into several."""
    tip: str = ""
    """What it compares, in a sentence for the menu."""

    def sign_for(self, ordered: bool) -> str:
        return "=" if ordered and self.exact_if_ordered else self.sign

    @property
    def tests_branches(self) -> bool:
        """Its group tests have results by branch: from its own mean if it `matches_curves`, and else from QED's."""
        return self.has_geodesic and self.sees == "shape"

    @property
    def is_between_diagrams(self) -> bool:
        return self.package == "engine.persistence"

    @property
    def credit(self) -> str:
        """What a result says of the metric that it rests on."""
        return f"Distances are by {self.title}."

    @property
    def family(self) -> str:
        """Its heading in the menu."""
        return _FAMILIES["diagrams" if self.is_between_diagrams else self.sees]

    def unit_on(self, tree: "Tree") -> str:
        """A phylogram's file does not say what its lengths are in."""
        return tree.frame.unit if self.sees_size_of(tree) else self.unit or ""

    def sees_size_of(self, tree: "Tree") -> bool:
        """Whether distances are lengths in the tree's coordinates, and so grow when it is enlarged."""
        return self.unit is None and not tree.frame.laid_out


_DIAGRAMS = {
    "radial": "distance from the root in a line",
    "path": "distance from the root along the branches",
    "height": "height",
    "radius": "radius",
    "loops": "the centreline's loops",
}


def _between_diagrams(name: str, order: float, function: str) -> Metric:
    named = function != "radial"
    return Metric(
        name + f"-{function}" * named,
        name.capitalize() + f" ({function})" * named,
        f"treeviewer.engine.persistence.spaces:{'LoopSpace' if function == 'loops' else 'DiagramSpace'}",
        needs_radii=function == "radius",
        has_geodesic=False,
        sign="≈" if function == "loops" else "=",
        sees_pose=function == "height",
        arguments=(function, order),
        package="engine.persistence",
        tip=f"The {'summed' if order == 1 else 'greatest'} move between two diagrams of {_DIAGRAMS[function]}.",
    )


def _wang_marron(order: str) -> Metric:
    named = order != "descendants"
    return Metric(
        "wang-marron" + f"-{order}" * named,
        "Wang-Marron" + f" ({order})" * named,
        "treeviewer.engine.spaces.wang_marron.metric:WangMarron",
        sees="shape" if named else "anything",
        unit="nodes",
        needs_radii=named,
        has_geodesic=False,
        sign="=",
        arguments=(order,),
        tip=f"The branches in one tree only, and a fraction for how the rest differ. Siblings pair off by {order}.",
    )


def _edit(name: str, title: str, costs: str, **traits: Any) -> Metric:
    return Metric(
        name,
        title,
        f"treeviewer.engine.spaces.edit.space:{costs}",
        has_geodesic=False,
        why_no_geodesic="has many equally short paths",
        exact_if_ordered=True,
        package="engine.spaces.edit",
        **traits,
    )


_QED = "treeviewer.engine.spaces.qed.geodesic"
METRICS = {
    metric.name: metric
    for metric in (
        Metric(
            "qed",
            "QED",
            f"{_QED}:PLAIN",
            matches_curves=True,
            tip="The shortest deformation of one shape into the other.",
        ),
        Metric(
            "qed-radius",
            "QED with radius",
            f"{_QED}:WITH_RADIUS",
            needs_radii=True,
            matches_curves=True,
            tip="The shortest deformation, in which calibre counts too.",
        ),
        Metric(
            "qed-elastic",
            "Elastic QED",
            "treeviewer.engine.spaces.elastic.space:ELASTIC",
            package="engine.spaces.elastic",
            matches_runs=True,
            tip="A deformation in which forks may slide and calibre weighs. Twigs that one scan lacks count little.",
        ),
        _edit(
            "edit", "Edit distance", "BY_SHAPE", tip="The least summed cost of removing, adding and changing branches."
        ),
        _edit(
            "edit-count",
            "Edit count",
            "BY_COUNT",
            sees="anything",
            unit="edits",
            sees_pose=False,
            tip="The fewest removals, additions and changes of label.",
        ),
        Metric(
            "bhv",
            "BHV",
            "treeviewer.engine.spaces.bhv.space:BHV",
            sees="leaves",
            sign="=",
            package="engine.spaces.bhv",
            tip="The shortest deformation between trees with the same named leaves.",
        ),
        Metric(
            "rf",
            "Robinson-Foulds",
            "treeviewer.engine.variants.robinson_foulds:SPACE",
            sees="leaves",
            unit="splits",
            has_geodesic=False,
            sign="=",
            sees_pose=False,
            package="engine.variants.bitsets",
            tip="The number of groupings of leaves that only one of the trees has. Lengths do not count.",
        ),
        _wang_marron("descendants"),
        _wang_marron("thickness"),
        *(
            _between_diagrams(name, order, function)
            for name, order in (("wasserstein", 1), ("bottleneck", inf))
            for function in _DIAGRAMS
        ),
    )
}
DEFAULT, RELIABLE = METRICS["qed"], METRICS["qed-elastic"]
AUTOMATIC = "auto"
"""What settings hold while no metric is chosen: `RELIABLE` for a cohort's distances where it is, else `DEFAULT`."""


def by_family(metrics: Iterable[Metric]) -> dict[str, list[Metric]]:
    families: dict[str, list[Metric]] = {name: [] for name in _FAMILIES.values()}
    for metric in metrics:
        families[metric.family].append(metric)
    return {name: own for name, own in families.items() if own}


def chosen_metric(choice: str) -> Metric:
    """That of a pair, under a metric's name or `AUTOMATIC`."""
    return DEFAULT if choice == AUTOMATIC else metric_named(choice)


def metric_named(name: str) -> Metric:
    if name not in METRICS:
        raise TreeviewerError(f"There is no metric {name!r}; choose from {', '.join(METRICS)}.")
    return METRICS[name]


def space(metric: str, results: "ResultCache | None" = None) -> Any:
    """With `results`, it may keep there what it makes once for each tree."""
    own = _loaded(metric)
    return own.with_cache(results) if results and hasattr(own, "with_cache") else own


@cache
def _loaded(metric: str) -> Any:
    entry = metric_named(metric)
    named = resolve_name(entry.space)
    return named(*entry.arguments) if entry.arguments else named
