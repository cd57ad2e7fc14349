"""The mean and other centres of a cohort."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from treeviewer.engine.spaces.compare import check_geodesic
from treeviewer.engine.spaces.inlet import total_length
from treeviewer.engine.spaces.metrics import space
from treeviewer.engine.statistics import centres
from treeviewer.engine.statistics.centre_kinds import CENTRES
from treeviewer.engine.statistics.centres import large
from treeviewer.engine.statistics.centres.centre import Centre, Watch
from treeviewer.engine.statistics.centres.description import branch_statistics, described
from treeviewer.engine.statistics.centres.sample import Sample, stage
from treeviewer.engine.statistics.landmarks import by_lot, sample_size
from treeviewer.formats.tables.writing import column_rows
from treeviewer.model.arrays import Column
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.radii import has_radii
from treeviewer.model.tree import Tree
from treeviewer.model.wording import counted, headed, listed, measured
from treeviewer.study.approximation import sampled_method, sampled_note
from treeviewer.study.cohort import Cohort, Trees, as_cohort
from treeviewer.study.distance_results import DistanceResult, Rows
from treeviewer.study.settings import Settings, rounding_scale
from treeviewer.study.settings_method import cohort_method

_MEAN_METHOD = (
    "The Fréchet mean (Feragen et al. 2011) was sought by matching every tree to it and averaging, in turn, with each "
    "person weighing one. Branches that several trees shared were added, and those that hardly lowered the variance "
    "were removed. For three trees or more the result is a local minimum; for large trees it was sought among trees "
    "that fork no more widely than the data."
)
_FROM_THE_MEAN = ("typical", "median", "circumcentre")
_UNWEIGHTED = ("circumcentre", "centroid", "birkhoff")
_BY_METHOD = {"birkhoff": "centre by Birkhoff shortening", "midpoints": "centre by weighted midpoints"}
_SOURCES = {
    "median-mean": " (Wang and Marron 2007)",
    "centroid": " (Billera, Holmes and Vogtmann 2001)",
    **dict.fromkeys(_BY_METHOD, " (our reading of Feragen et al. 2011)"),
}
_SHORT = 0.9


def mean_of(cohort: Cohort, progress: Progress = unwatched, watch: Watch | None = None) -> Centre:
    """The Fréchet mean of the prepared trees, each person weighing one."""
    return centre_of(cohort, "mean", progress, watch).centre


def centre_of(
    cohort: Trees, kind: str = "mean", progress: Progress = unwatched, watch: Watch | None = None
) -> "CohortCentre":
    """One of `CENTRES`. `watch` sees the states on the way, unless the result is known already."""
    cohort = as_cohort(cohort)
    check_centre(cohort, kind)
    maker = maker_of(cohort, kind)
    trees, settings = maker.prepared(progress), maker.settings
    history: list[Centre] = []

    def see(state: Centre) -> None:
        history.append(replace(state, partners=None, tree=trees[0]))  # only its distances are kept
        if watch:
            watch(state)

    def compute() -> tuple[Centre, list[float]]:
        settings.wait_for_kernels(progress)
        if maker.is_large and kind != "mean":
            return _of_a_sample(maker, kind, progress), []
        options: dict[str, Any] = {"metric": settings.metric, "thorough": settings.thorough, "progress": progress}
        if kind not in _UNWEIGHTED:
            options["weights"] = cohort.weights
        if kind in _FROM_THE_MEAN:
            mean = mean_of(cohort, stage(progress, 0, 2), watch)
            options |= {"centre": mean} if kind == "typical" else {"start": mean.tree, "watch": see}
            options["progress"] = stage(progress, 1, 2)
        elif kind == "mean":
            options |= {"watch": see, "in_full": settings.in_full}
        centre = getattr(centres, CENTRES[kind].call)(trees, ordered=settings.ordered, **options)
        return centre, [cost_of(state, kind) for state in history]

    # A centre that belongs to one metric borrows nothing from the chosen one.
    told = maker if CENTRES[kind].metric else cohort
    return CohortCentre(told, kind, *maker.remembered(("centre", kind, cohort.weights.tobytes()), compute, progress))


def _of_a_sample(cohort: Cohort, kind: str, progress: Progress) -> Centre:
    few, settings = cohort.part(by_lot(cohort.trees)[: sample_size()].tolist()), cohort.settings
    found = centre_of(few, kind, stage(progress, 0, 2)).centre
    weights = None if kind in _UNWEIGHTED else cohort.weights
    everyone = Sample.of(cohort.prepared(progress), weights, settings.metric, settings.thorough, settings.ordered)
    centre = large.measured(found, everyone, stage(progress, 1, 2))
    return centre if kind == "medoid" else described(centre, everyone, CENTRES[kind].title)


def maker_of(cohort: Cohort, kind: str) -> Cohort:
    """The cohort under the metric that makes this centre."""
    own, cohort = CENTRES[kind], cohort.as_chosen
    if not cohort.settings.metric.startswith(own.metric):
        return cohort.under(own.metric)
    return cohort.with_geodesic if own.needs_geodesic or cohort.settings.is_held else cohort


def check_centre(cohort: Cohort, kind: str) -> None:
    if kind not in CENTRES:
        raise TreeviewerError(f"There is no centre {kind!r}; choose from {listed(list(CENTRES), 'or')}.")
    if not len(cohort):
        raise TreeviewerError("None of these trees is in the cohort. Excluded and derived trees do not count.")
    maker_of(cohort, kind).check_layouts()
    if CENTRES[kind].needs_geodesic:
        check_geodesic(cohort.with_geodesic.settings.metric, "centre but the medoid", cohort.trees)
    CENTRES[kind].check(cohort.trees)


def group_of(cohort: Cohort, heading: str, level: str) -> Cohort:
    """Those with this value, in any letter case."""
    heading = cohort.heading(heading)
    return cohort.part(cohort.levels(heading)[cohort.level(heading, level)])


def naming_nobody(derived: Tree) -> Tree:
    """It is about everyone, so it does not name the subject whose frame they were put in."""
    return replace(derived, frame=replace(derived.frame, aligned_to=derived.frame.aligned_to and "its cohort"))


def cost_of(centre: Centre, kind: str) -> float:
    """What the search for a centre lowers."""
    return centre.mean_distance if kind == "median" else centre.radius if kind == "circumcentre" else centre.variance


@dataclass(frozen=True, eq=False, repr=False)
class GeodesicResult(DistanceResult):
    """One that is made along geodesics. Where the chosen metric has none, it says which metric stood in."""

    @property
    def settings(self) -> Settings:
        return self.cohort.with_geodesic.settings

    @cached_property
    def distance_method(self) -> str:
        return cohort_method(self.settings, self.cohort.trees, self.cohort.depth_note)

    @property
    def metric_note(self) -> str:
        borrowed = self.cohort.as_chosen.settings.stand_in_note("all of this is", self.settings)
        return f"{borrowed} {super().metric_note}".strip()


@dataclass(frozen=True, eq=False, repr=False)
class CohortCentre(GeodesicResult):
    kind: str
    centre: Centre
    history: Sequence[float] = ()
    """The cost after each improvement."""
    of: str = ""
    """Which part of a cohort it is about, such as "sex F"."""

    @property
    def settings(self) -> Settings:
        return maker_of(self.cohort, self.kind).settings

    @property
    def approximation(self) -> str:
        return sampled_note(self.centre, "it", averaged=self.kind == "mean")

    @cached_property
    def tree(self) -> Tree:
        """Named for what it is, and with `prevalence` and `variability` even if it is one of the trees."""
        tree, settings = self.centre.tree, self.settings
        if self.kind == "medoid" and self.centre.partners is not None:
            sample = Sample.of(self.cohort.prepared(), self.centre.weights, settings.metric, False, False)
            tree = replace(tree, attributes={**tree.attributes, **branch_statistics(self.centre, sample)})
        frames = [own.frame.aligned_to for own in self.cohort.prepared() if own.frame.aligned_to]
        frame = replace(tree.frame, aligned_to=next(iter(frames), None))
        return replace(
            tree, name=f"{CENTRES[self.kind].title} of {self.of or len(self.cohort)}", frame=frame, derived=True
        )

    @property
    def cost_title(self) -> str:
        titles = {"median": "Mean distance", "circumcentre": "Greatest distance"}
        return headed(titles[self.kind], self.unit) if self.kind in titles else headed("Variance", self.unit, "²")

    @property
    def sentence(self) -> str:
        centre, title = self.centre, CENTRES[self.kind].title.lower()
        if len(self.cohort) == 1:
            return f"There is one tree, {self.cohort.names[0]}, and it is its own {title}."
        trees = counted(len(self.cohort), "tree") + f" ({self.of})" * bool(self.of)
        branches = counted(len(centre.tree), "branch", "branches")
        if self.kind == "medoid":
            opening = f"The medoid of {trees} is {centre.tree.name}, with {branches}."
        else:
            title = _BY_METHOD.get(self.kind, title)
            opening = f"The {title} of {trees} has {branches}{self._shared}."
        spread = {
            "median": f"The trees lie {measured(centre.mean_distance, self.unit)} from it on average.",
            "circumcentre": f"Every tree lies within {measured(centre.radius, self.unit)} of it.",
        }.get(self.kind, f"The trees lie {measured(centre.variance**0.5, self.unit)} from it (root mean square).")
        if centre.radius <= 1e-10 * rounding_scale(self.settings.row, [centre.tree]):
            spread = (
                "The trees all have this shape." if self.settings.row.sees == "shape" else f"The trees {self.alike}."
            )
        stopped = "The search stopped at its limit of rounds." * (not centre.converged)
        return " ".join(filter(None, [opening, spread, self._shortness, stopped]))

    @property
    def method(self) -> str:
        kind = CENTRES[self.kind]
        sentences = {
            self.distance_method: True,
            getattr(space(self.settings.metric), "mean_method", _MEAN_METHOD): self.kind in ("mean", *_FROM_THE_MEAN),
            f"The centre ({kind.title}) is {kind.meaning}{_SOURCES.get(self.kind, '')}.": self.kind != "mean",
            "It was sought from the mean by reweighting the trees.": self.kind in ("median", "circumcentre"),
            sampled_method(self.centre, averaged=self.kind == "mean"): self.approximate,
            "It depends on the order of the trees.": self.kind in ("birkhoff", "midpoints"),
            "Every tree counted alike, whoever it is from.": self.kind in _UNWEIGHTED,
            "A branch's prevalence is the share of subjects with a branch matched to it, and its variability the root "
            "mean square distance of those branches from their average.": self.centre.partners is not None,
        }
        return " ".join(sentence for sentence, applies in sentences.items() if applies)

    @property
    def figures(self) -> dict[str, object]:
        numbers = ("variance", "mean_distance", "radius", "converged", "exact")
        return {"centre": self.kind, "branches": len(self.tree)} | {
            name: getattr(self.centre, name) for name in numbers
        }

    def columns(self) -> dict[str, Sequence[object]]:
        return {headed("distance", self.unit): self.centre.distances.tolist(), "weight": self.centre.weights.tolist()}

    def branch_rows(self) -> Rows:
        """Headings, then a row for each branch."""
        tree, unit = self.tree, self.cohort.unit
        columns: dict[str, Column] = {
            "branch": np.arange(len(tree)),
            "parent": tree.parents,
            "generation": tree.generations,
        }
        if not tree.frame.laid_out:
            columns[f"length ({unit})"] = tree.lengths
            if tree.radii is not None and has_radii(tree):
                columns[f"diameter ({unit})"] = 2 * tree.branch_means(tree.radii)
            columns |= {f"end {axis} ({unit})": values for axis, values in zip("xyz", tree.ends.T, strict=False)}
        for name, values in tree.attributes.items():
            columns.setdefault(headed(name, self.unit) if name == "variability" else name, values)
        if self.synthetic:
            columns["synthetic"] = np.ones(len(tree), bool)
        return column_rows(columns)

    @property
    def _shared(self) -> str:
        prevalence = self.centre.tree.attributes.get("prevalence")
        if prevalence is None or self.kind == "typical":
            return ""
        who = "of the trees" if self.centre.tree.frame.phylogram else "subjects"
        return f", and most {who} have {'all' if prevalence.min() > 0.5 else f'{(prevalence > 0.5).sum():,}'} of them"

    @property
    def _shortness(self) -> str:
        own, *theirs = (total_length(tree) for tree in (self.centre.tree, *self.cohort.prepared()))
        usual = self.centre.weights @ theirs
        if self.kind == "medoid" or not self.settings.row.matches_curves or own >= _SHORT * usual:
            return ""
        why = "rarer branches are left out" if self.kind == "typical" else "a branch that a tree lacks counts as zero"
        return f"It has {own / usual:.0%} of their average length, since {why} and bends average out."
