"""How trees are prepared and compared."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from treeviewer.engine.spaces.compare import check_geodesic, distance, geodesic
from treeviewer.engine.spaces.metrics import AUTOMATIC, DEFAULT, RELIABLE, Metric, chosen_metric, space
from treeviewer.engine.spaces.qed.geodesic import Geodesic
from treeviewer.engine.spaces.qed.morph import Morph
from treeviewer.engine.spaces.suiting import has_volume, in_force, stand_in
from treeviewer.engine.statistics.distances import distances, distances_to
from treeviewer.engine.statistics.preparation import prepare
from treeviewer.model.arrays import Floats
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.tree import Tree
from treeviewer.model.wording import measured
from treeviewer.runtime.compiling import compile_kernels
from treeviewer.study.shared_leaves import on_shared_leaves


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class StandIn(Geodesic):
    """The morph that is shown under a metric with no geodesic, and that metric's own distance."""

    metric: Metric
    distance: float
    shown: Geodesic

    @cached_property
    def morph(self) -> Morph:
        return self.shown.morph

    @property
    def transitions(self) -> Floats:
        return self.shown.transitions

    def at(self, t: float) -> Tree:
        return self.shown.at(t)


@dataclass(frozen=True)
class Settings:
    drop_spurs: bool = True
    sort_children: bool = True
    align: bool = True
    scale: bool = False
    ordered: bool = False
    thorough: bool = False
    metric: str = AUTOMATIC
    """A metric's name, or "auto": QED, but elastic QED for the distances among 3D trees with radii."""
    standard_inlet: bool = True
    held: bool = False
    """Distances and morphs keep to the trees' names. Means do not."""
    held_column: str = ""
    """Where those names are, if they are not to be found."""
    in_full: bool = False
    """However large the cohort, all pairs are measured and centres are sought among all the trees."""
    common_depth: bool = False

    @property
    def row(self) -> Metric:
        """The metric's, in the table; while that is automatic, QED's."""
        return chosen_metric(self.metric)

    @property
    def is_held(self) -> bool:
        return self.held and self.row.matches_curves

    @property
    def has_geodesic(self) -> bool:
        return self.row.has_geodesic

    @property
    def needs_names(self) -> bool:
        """Airways take along the names that the window shows."""
        return (self.is_held and not self.held_column) or self.row.sees == "leaves"

    @property
    def needs_same_leaves(self) -> bool:
        """A path between trees of named leaves can neither make nor lose one."""
        return self.row.sees == "leaves" and self.has_geodesic

    def suited_to(self, trees: Sequence[Tree]) -> Self:
        """On phylograms, a metric that needs coordinates gives way."""
        return replace(self, metric=in_force(self.metric, trees).name)

    def for_cohort(self, trees: Sequence[Tree]) -> Self:
        """Those under which the distances among all these trees are measured."""
        if self.metric == AUTOMATIC and not self.held and trees and all(map(has_volume, trees)):
            return replace(self, metric=RELIABLE.name)
        return self.suited_to(trees)

    def suiting_note(self, trees: Sequence[Tree]) -> str:
        """Empty unless it does."""
        if (used := in_force(self.metric, trees)) is self.row:
            return ""
        return f"{self.row.title} needs coordinates, so these phylograms are compared by {used.title}."

    def with_geodesic(self, trees: Sequence[Tree]) -> Self:
        """Those under which these trees' means are made, and the morphs of a metric that has none."""
        maker = self.row if self.has_geodesic else stand_in(trees) or self.row
        return replace(self, metric=maker.name, held=False)

    @property
    def for_distances(self) -> Self:
        """Without the alignment, if no distance would show it."""
        shows = self.row.sees_pose or (self.scale and self.row.unit is None)
        return self if shows else replace(self, align=False, scale=False)

    @property
    def for_preparing(self) -> Self:
        """The same for all that prepare trees alike."""
        return replace(self, metric=DEFAULT.name, held=self.needs_names, held_column="", in_full=False)

    def stand_in_note(self, made: str, maker: "Settings") -> str:
        """Empty unless this was made otherwise than the distances are."""
        if self.is_held:
            return f"Only distances and the morphs of pairs are held to names, so {made} by free matching."
        why = "does not turn curves into each other" if self.has_geodesic else self.row.why_no_geodesic
        return "" if maker.row is self.row else f"{self.row.title} {why}, so {made} by {maker.row.title}."

    def prepared(self, trees: list[Tree], progress: Progress = unwatched) -> list[Tree]:
        if self.needs_names:
            from treeviewer.study.anatomy.own_held import with_held_names  # naming builds on studies

            trees = with_held_names(trees, progress)
        return prepare(
            trees,
            drop_spurs=self.drop_spurs,
            standard_inlet=self.standard_inlet,
            sort_children=self.sort_children,
            align=self.align,
            scale=self.scale,
            common_depth=self.common_depth,
            progress=progress,
        )

    def geodesic(self, a: Tree, b: Tree, progress: Progress = unwatched) -> Geodesic:
        """Between two trees as they are given."""
        own = self.suited_to([a, b])
        if own.has_geodesic:
            a, b = on_shared_leaves([a, b]) if own.needs_same_leaves else (a, b)
            return geodesic(a, b, **own._options(progress))
        apart, maker = own.distance(a, b, progress), own.with_geodesic([a, b])
        check_geodesic(maker.metric, "morph", [a, b])
        try:
            shown = maker.geodesic(a, b, progress)
        except TreeviewerError as error:
            said = equation(own.row, own.row.sign_for(own.ordered), apart, a)
            raise TreeviewerError(f"{said}, but there is no morph. {error}") from None
        members = shown.a, shown.b, shown.path, shown.ordered, shown.radius
        return StandIn(*members, measured_by=maker.metric, metric=own.row, distance=apart, shown=shown)

    def distance(self, a: Tree, b: Tree, progress: Progress = unwatched) -> float:
        return distance(a, b, **self.suited_to([a, b])._options(progress))

    def distances(self, prepared: list[Tree], progress: Progress = unwatched) -> Floats:
        return distances(prepared, **self.for_cohort(prepared)._options(progress))

    def distances_to(self, some: list[Tree], prepared: list[Tree], progress: Progress = unwatched) -> Floats:
        """From trees that already lie in the frame of the prepared ones, such as their means."""
        return distances_to(some, prepared, **self.for_cohort(prepared)._options(progress))

    def remark(self, prepared: list[Tree]) -> str:
        """What the distances among these trees leave out of account, such as leaves; usually empty."""
        own = space(self.row.name)
        return own.remark(prepared) if hasattr(own, "remark") else ""

    def wait_for_kernels(self, progress: Progress) -> None:
        if package := self.row.package:
            compile_kernels(progress, package)

    def _options(self, progress: Progress) -> dict[str, Any]:
        """Those of the engine's calls, once the metric's own kernels are ready for them."""
        self.wait_for_kernels(progress)
        options = {
            "thorough": self.thorough,
            "ordered": self.ordered,
            "held": self.is_held and (self.held_column or True),
        }
        return {"metric": self.row.name, **options, "progress": progress}


def equation(metric: Metric, sign: str, length: float, tree: Tree) -> str:
    rounding = length < 1e-10 * rounding_scale(metric, [tree])
    return f"{metric.title} {sign} {measured(0 if rounding else length, metric.unit_on(tree))}"


def rounding_scale(metric: Metric, trees: Sequence[Tree]) -> float:
    """What a distance is small against when it is only the rounding error of aligning a copy."""
    if metric.unit is not None:
        return 1.0
    return max(float(tree.lengths.sum()) for tree in trees) * metric.sees_size_of(trees[0])
