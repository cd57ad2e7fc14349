"""The trees that a statistic is about, in their common frame."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import Self, TypeVar

from treeviewer.engine.embedding.choices import MOST_TREES
from treeviewer.engine.spaces.metrics import AUTOMATIC, DEFAULT, RELIABLE
from treeviewer.engine.spaces.qed.geodesic import Geodesic
from treeviewer.engine.spaces.suiting import check_suits
from treeviewer.engine.statistics.landmarks import Distances, Estimates, is_large, landmarks_and_checks
from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.edits.frames import mirror
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.phylogram import leaf_names
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.tree import Tree
from treeviewer.model.wording import counted, some
from treeviewer.runtime.memo import Memo
from treeviewer.study.depth import depth_note
from treeviewer.study.entry import Entry
from treeviewer.study.eyes import unmirrored_left_eyes
from treeviewer.study.kinds import kinds, of_kind
from treeviewer.study.members import Members
from treeviewer.study.pair import compare
from treeviewer.study.phylograms import reading_account
from treeviewer.study.settings import Settings
from treeviewer.study.shared_leaves import dropping_note, on_shared_leaves
from treeviewer.study.study import Study

_Result = TypeVar("_Result")
_TWO_METRICS = "Cohorts use it because it resists segmentation noise. The timeline gives plain QED, on another scale."


@dataclass(frozen=True, eq=False, repr=False)
class Cohort(Members):
    """Trees of one kind. A part of a cohort keeps the frame of the whole, so their results can be laid together."""

    settings: Settings
    _whole: "_Whole"
    _places: tuple[int, ...]
    metric_note: str = ""
    """Why the metric of `settings` is not the study's, if it is not."""
    two_metrics: bool = False
    """No metric was chosen, and that of `settings` is for the distances alone: morphs and means are QED's."""

    @classmethod
    def of(cls, trees: Study | Iterable[Tree], kind: str | None = None) -> Self:
        """The trees, or those of a study, of one of their `kinds`, by default the commonest."""
        study = trees if isinstance(trees, Study) else Study().added(*trees)
        sorts = kinds(study)
        if not sorts:
            raise TreeviewerError("There is no tree in the cohort. Excluded and derived trees do not count.")
        is_whole = kind is None or [kind] == list(sorts)
        asked = {entry.key for entry in study.cohort} if is_whole else set(of_kind(study, study.cohort, kind))
        pool = next(name for name, own in sorts.items() if any(entry.key in asked for entry in own))
        entries = [entry for entry in sorts[pool] if entry.key in asked]
        left_out = [(entry.name, entry.exclusion) for entry in study.entries if entry.exclusion and not entry.derived]
        left_out += [(entry.name, f"not {kind}") for entry in sorts[pool] if entry.key not in asked]
        unlike = "while the others have no coordinates" if pool.startswith("no ") else f"not {pool}"
        for name, others in sorts.items():
            left_out += [(entry.name, f"{name}, {unlike}") for entry in others if name != pool]
        left = {entry.key for entry in unmirrored_left_eyes(study)}
        mirrored = [entry.key in left for entry in entries]
        given = tuple(entry.tree for entry in entries)
        settings, note = study.settings.for_cohort(given), study.settings.suiting_note(given)
        whole = _whole(given, tuple(own and not all(mirrored) for own in mirrored), settings.for_preparing)
        subjects = tuple(study.subject(entry.key) for entry in entries)
        group = study.table.group if study.table else None
        places, two = tuple(range(len(entries))), study.settings.metric == AUTOMATIC and settings.row is RELIABLE
        return cls(tuple(entries), subjects, tuple(left_out), group, settings, whole, places, note, two)

    def __repr__(self) -> str:
        return f"<Cohort of {counted(len(self), 'tree')}>"

    @property
    def unit(self) -> str:
        return self.entries[0].tree.frame.unit

    @property
    def trees(self) -> list[Tree]:
        """As they are stored."""
        return [entry.tree for entry in self.entries]

    @property
    def sees_size(self) -> bool:
        """Whether the distances are lengths in the trees' coordinates."""
        return self.settings.row.sees_size_of(self.entries[0].tree)

    @property
    def distance_unit(self) -> str:
        """Empty for a pure number."""
        return self.settings.row.unit_on(self.entries[0].tree)

    @cached_property
    def synthetic(self) -> bool:
        return any(entry.tree.synthetic for entry in self.entries)

    def part(self, places: Iterable[int], reason: str | None = None) -> Self:
        """These trees. With a reason, the rest are listed as left out."""
        kept = sorted(set(places))
        rest = [(self.entries[place].name, reason) for place in sorted({*range(len(self))} - {*kept}) if reason]
        return replace(
            self,
            entries=tuple(self.entries[place] for place in kept),
            subjects=tuple(self.subjects[place] for place in kept),
            left_out=(*self.left_out, *rest),
            _places=tuple(self._places[place] for place in kept),
        )

    def having(self, *headings: str) -> Self:
        """Those with a value in each of these columns, which are to be used in a test."""
        cohort = self
        for heading in headings:
            self._check_measurements(heading)
            known = [place for place, value in enumerate(cohort.columns.get(heading, ())) if value is not None]
            cohort = cohort.part(known, f"no value for {heading}")
        return cohort

    def check_layouts(self) -> None:
        """Refuse them under a metric that needs more. They are a kind of their own, so the first speaks for all."""
        if self.entries and self.entries[0].tree.frame.laid_out:
            check_suits(self.settings.row, self.trees[:1])

    def prepared(self, progress: Progress = unwatched) -> list[Tree]:
        """Cleaned, and in the cohort's frame."""
        return self._prepared(self.settings.align, progress)

    def compared(self, progress: Progress = unwatched) -> list[Tree]:
        """Those that the distances are between: the prepared trees, but unaligned if the metric cannot tell."""
        return self._prepared(self.settings.for_distances.align, progress)

    @property
    def as_chosen(self) -> Self:
        """The same trees in the same frame, under the metric that the study has for all but a cohort's distances."""
        return self.under(DEFAULT.name) if self.two_metrics else self

    @property
    def with_geodesic(self) -> Self:
        """The same, under the metric that makes their means."""
        return self.under(self._metric_of_means)

    @cached_property
    def _metric_of_means(self) -> str:
        return self.as_chosen.settings.with_geodesic(self.trees).metric

    @property
    def with_curves(self) -> Self:
        """The same, under the metric that finds how their branches vary."""
        return self.under(self.settings.metric if self.settings.row.matches_curves else DEFAULT.name)

    def under(self, metric: str) -> Self:
        """The same trees in the same frame under another metric, and not held to names."""
        settings = replace(self.settings, metric=metric, held=False)
        whole = self._whole.with_names() if settings.needs_names else self._whole
        if settings == self.settings and not self.two_metrics:
            return self
        return replace(self, settings=settings, _whole=whole, metric_note="", two_metrics=False)

    @property
    def frame(self) -> object:
        """The same for cohorts whose prepared trees lie together."""
        return self._whole

    @property
    def contents(self) -> Hashable:
        """Equal for cohorts of which every result would be the same."""
        columns = tuple((heading, *values) for heading, values in self.columns.items())
        made_by = self.settings, self.two_metrics, self._whole
        return self.entries, tuple(self.persons), columns, self.left_out, self.group_column, made_by

    def geodesic(self, a: Entry, b: Entry, progress: Progress = unwatched) -> Geodesic:
        """In the cohort's frame, so under one metric its length is the cell of `distances`.

        A stranger is compared as in a pair.
        """
        start, end, settings = self.placed(a, progress), self.placed(b, progress), self.as_chosen.settings
        if not (start and end):
            return compare(a.tree, b.tree, settings, progress)
        return settings.geodesic(start, end, progress)

    def placed(self, entry: Entry, progress: Progress = unwatched) -> Tree | None:
        """One of its own trees, or a derived one of their kind, in the cohort's frame. Otherwise None."""
        trees, own = self.prepared(progress), entry.tree
        if not entry.derived:
            return next((tree for each, tree in zip(self.entries, trees, strict=True) if each.key == entry.key), None)
        whole = self._whole.prepared(self.settings.align, progress)
        if own.dimension != whole[0].dimension or (own.frame.unit != whole[0].frame.unit and not self.settings.scale):
            return None
        if own.frame.laid_out or whole[0].frame.laid_out:
            fits = own.frame.laid_out == whole[0].frame.laid_out and own.frame.phylogram == whole[0].frame.phylogram
            if fits and self.settings.needs_same_leaves:
                fits = {*leaf_names(own)} == {*leaf_names(trees[0])}
            return own if fits else None
        if not self.settings.align or own.frame.aligned_to == (whole[0].frame.aligned_to or whole[0].name):
            return own
        return self._whole.memo(own, lambda: self.settings.prepared([whole[0], own], progress)[1], progress)

    def distances(self, progress: Progress = unwatched) -> Floats:
        return self.remembered(
            "distances", lambda: self.settings.distances(self.compared(progress), progress), progress
        )

    @property
    def is_large(self) -> bool:
        """Its statistics are approximate, since all pairs would take too long."""
        return is_large(len(self), self.settings.metric) and not self.settings.in_full

    @property
    def landmark_count(self) -> int:
        return len(self._whole.landmarks)

    def landmarks(self, progress: Progress = unwatched) -> list[Tree]:
        """Those of the whole, so that its parts share their distances. They lie as `compared` trees do."""
        trees = self._whole.prepared(self.settings.for_distances.align, progress)
        return [trees[place] for place in self._whole.landmarks]

    def measured(self, progress: Progress = unwatched) -> Distances:
        """`distances`, or if it is large, estimates of them."""

        def estimated() -> Estimates:
            return Estimates.of(self.compared(progress), self.landmarks(progress), self.settings.distances_to, progress)

        return self.remembered("estimates", estimated, progress) if self.is_large else self.distances(progress)

    @cached_property
    def checked(self) -> Ints:
        """The places of the few trees of a large cohort among which all pairs are measured."""
        return landmarks_and_checks(self.trees)[1]

    def remembered(self, key: Hashable, compute: Callable[[], _Result], progress: Progress) -> _Result:
        """Compute once for these trees and settings. `key` holds whatever else the result depends on."""
        metric, held = self.settings.metric, self.settings.is_held and (self.settings.held_column or True)
        return self._whole.memo((self._places, metric, held, self.settings.in_full, key), compute, progress)

    @property
    def leaves_note(self) -> str:
        """Which leaves a metric that needs the same ones in every tree goes without; usually empty."""
        return dropping_note(self._whole.trees)

    @property
    def pair_note(self) -> str:
        """To follow the metric's name: why a pair's morph is measured by another, if it is."""
        return _TWO_METRICS * self.two_metrics

    @property
    def depth_note(self) -> str:
        """To what depth the prepared trees were cut, and how much went; usually empty."""
        return depth_note(self.compared()) if self.settings.common_depth else ""

    def account(self, by: str | None = None) -> str:
        """The n, in all and by a column (the groups if left out), and who is missing and why."""
        sentences = [f"n = {self._counted(range(len(self)))}{self.shares(by)}."]
        if mirrored := sum(self._whole.mirrored[place] for place in self._places):
            sentences.append(f"Mirrored {counted(mirrored, 'tree')} of left eyes to lie as right ones do.")
        sentences += reading_account([entry.tree for entry in self.entries])
        names = defaultdict(list)
        for name, reason in self.left_out:
            names[reason].append(name)
        return " ".join([*sentences, *(f"Left out {some(own)}: {why.rstrip('.')}." for why, own in names.items())])

    def _prepared(self, align: bool, progress: Progress) -> list[Tree]:
        """Every statistic starts here, so this is where too large a cohort is refused."""
        self.check_layouts()
        if len(self) > MOST_TREES:
            raise TreeviewerError(f"Cohort statistics take up to {MOST_TREES:,} trees, not {len(self):,}.")
        trees = self._whole.prepared(align, progress)
        if self.settings.needs_same_leaves:
            trees = self._whole.memo(("shared leaves", align), partial(on_shared_leaves, trees), progress)
        return [trees[place] for place in self._places]


Trees = Cohort | Study | Iterable[Tree]


def as_cohort(trees: Trees) -> Cohort:
    return trees if isinstance(trees, Cohort) else Cohort.of(trees)


class _Whole:
    def __init__(self, trees: tuple[Tree, ...], mirrored: tuple[bool, ...], settings: Settings) -> None:
        self.trees, self.mirrored, self._settings = trees, mirrored, settings
        self.memo, self._reached = Memo(), (0, 0)

    @cached_property
    def landmarks(self) -> Ints:
        return landmarks_and_checks(self.trees)[0]

    def with_names(self) -> "_Whole":
        own = self._settings
        return self if own.held else _whole(self.trees, self.mirrored, replace(own, held=True))

    def prepared(self, align: bool, progress: Progress) -> list[Tree]:
        def report(done: int, total: int) -> None:
            self._reached = done, total
            progress(done, total)

        def prepare() -> list[Tree]:
            alike = [mirror(tree) if left else tree for tree, left in zip(self.trees, self.mirrored, strict=True)]
            return replace(self._settings, align=align, scale=align and self._settings.scale).prepared(alike, report)

        # One who waits for another to prepare them hears how far that one is.
        return self.memo(("prepared", align), prepare, lambda *_: progress(*self._reached))


# Most changes to a study leave its trees and settings alone.
_whole = lru_cache(3)(_Whole)
