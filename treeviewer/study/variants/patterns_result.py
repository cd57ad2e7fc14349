"""A cohort's branching patterns, in words and rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from treeviewer.engine.spaces.leaves import ONE_FORK
from treeviewer.engine.statistics.inference.shares import FEWEST_TESTED
from treeviewer.model.bronchi import LOBES
from treeviewer.model.wording import counted, listed, shortened
from treeviewer.study.anatomy.named import UNCERTAIN_BELOW
from treeviewer.study.cohort_results import CohortResult
from treeviewer.study.groups.effects import ALPHA, p_text
from treeviewer.study.members import DRAWN
from treeviewer.study.variants.flags import VariantFlags, flags_of
from treeviewer.study.variants.patterns_sites import Pattern, Site
from treeviewer.study.variants.traits import WHOLE, Traits

if TYPE_CHECKING:
    from treeviewer.study.anatomy.own import OwnAtlas

_UNKNOWN_PEOPLE = "Scans of one person count once only where a subject table says whose they are."


@dataclass(frozen=True, eq=False, repr=False)
class Patterns(CohortResult):
    """Its cohort has one tree of each person."""

    traits: Traits
    sites: dict[str, Site]
    """The lobes, as "RUL", and "tracheal bronchus", "RB*", "no RB7" and "LB*"; for other trees, "whole tree"."""
    by: str | None
    in_several_groups: int
    atlas: "OwnAtlas | None"
    uncertain: bool

    def __getitem__(self, site: str) -> Site:
        return self.sites[site]

    @property
    def by_lobe(self) -> bool:
        return WHOLE not in self.sites

    @property
    def patterns(self) -> list[Pattern]:
        return [pattern for site in self.sites.values() for pattern in site.patterns]

    @property
    def flags(self) -> VariantFlags:
        return flags_of(self.traits)

    @property
    def sentence(self) -> str:
        return " ".join(filter(None, [self._counts_sentence(), self.group_sentence]))

    @property
    def group_sentence(self) -> str:
        if not self.by:
            return ""
        if self.by == DRAWN:
            return "Groups that were drawn on the map are not tested."
        tested = sorted((own for own in self.patterns if own.corrected_p), key=lambda own: own.corrected_p or 0)
        if not tested:
            return f"No pattern is common enough to test against {self.by}." * (len(self.cohort.levels(self.by)) > 1)
        clear = [f"{own.full_title} ({p_text(p)})" for own in tested if (p := own.corrected_p or 0) <= ALPHA]
        if not clear:
            return f"No pattern clearly differs by {self.by}."
        return f"By {self.by}, after correction, the shares differ for {shortened(clear, 3)}."

    @property
    def guide(self) -> str:
        """How to read its plot."""
        diamond = ", and a diamond is the published share" * any(own.published for own in self.patterns)
        against = " A topology is told by how it differs from the commonest." * any(
            own.departure for own in self.patterns
        )
        return f"Bars are shares, with their 95% intervals{diamond}.{against}"

    @property
    def headcount(self) -> str:
        several = counted(self.in_several_groups, "person", "people")
        said = [
            self.cohort.account(self.by),
            f"The split by group leaves out {several} with scans in several groups." * bool(self.in_several_groups),
            _UNKNOWN_PEOPLE * (self.by_lobe and len(self.cohort) > 1 and not self._knows_people),
            self.traits.remark,
            f"Names are from the atlas of {self.atlas.title}." if self.atlas else "",
            "Uncertain names are counted too." * self.uncertain,
        ]
        return " ".join(filter(None, said))

    @property
    def method(self) -> str:
        doubt = "" if self.uncertain else f", or if a name's confidence was under {UNCERTAIN_BELOW}"
        of_lobes = (
            "A lobe's pattern is the order in which the chief stems of its segmental bronchi part. Forks within "
            f"{ONE_FORK:g} mm of each other, at an adult's size, count as one. A lobe was counted apart, and not as a "
            f"variant, if one of its segments was not reached, not found or beyond an abrupt end{doubt}. Only RB7, "
            "in a lobe that is otherwise whole, can count as absent; one that is closed at its origin looks the same."
        )
        unmerged = " No forks were merged." * bool(self.traits.readings)
        of_wholes = (
            "Trees have one topology if they have the same splits of the leaves that are compared, whatever their "
            f"lengths. A tree was counted apart if it lacked one of those leaves{doubt * bool(self.traits.readings)}."
        )
        tests = (
            f"Each pattern that at least {FEWEST_TESTED} had and {FEWEST_TESTED} lacked was tested against {self.by}, "
            "by Fisher's exact test for two groups and by permuting Pearson's statistic for more, with the "
            "correction of Holm (1979) over all those tests."
        )
        sources = listed(list(dict.fromkeys(own.source for own in self.patterns if own.source)))
        built_in = (
            "Airways without names of their own were named along QED geodesics (Feragen et al., ACCV 2010) from "
            "Treeviewer's built-in atlas."
        )
        said = [
            self.atlas.method if self.atlas else built_in * self.by_lobe,
            of_lobes if self.by_lobe else of_wholes + unmerged,
            "Of several trees of one person, that with the most patterns settled was counted. Shares have a 95% "
            "interval (Wilson 1927), which takes the trees to be independent.",
            tests * any(own.p for own in self.patterns),
            f"Published shares are from {sources}; that of sub-superior bronchi is for either side." * bool(sources),
        ]
        return " ".join(filter(None, said))

    def rows(self) -> Iterator[list[object]]:
        """Headings, then a row for each pattern, and for each reason that trees were counted apart."""
        levels = list(self.patterns[0].by_group) if self.patterns else []
        figures = ["count", "of", "share", "low 95%", "high 95%", "published", "source"]
        figures += [f"{what} {self.by} {level}" for level in levels for what in ("count in", "of")]
        figures += ["p", "corrected p"] * bool(levels)
        mark = [True] * self.synthetic
        yield ["site", "pattern", *figures, "members", *["synthetic"] * self.synthetic]
        for site in self.sites.values():
            for own in site.patterns:
                numbers = [own.count, own.total, own.share, *own.interval, own.published, own.source]
                tests = [count for pair in own.by_group.values() for count in pair] + [own.p, own.corrected_p]
                yield [site.key, own.title, *numbers, *tests * bool(levels), "; ".join(own.names), *mark]
            for reason, names in self._apart(site).items():
                yield [
                    site.key,
                    f"counted apart: {reason}",
                    len(names),
                    *[None] * (len(figures) - 1),
                    "; ".join(names),
                    *mark,
                ]

    def record(self) -> dict[str, Any]:
        sites = {
            key: {"counted": len(site.places), "patterns": [own.record() for own in site.patterns]}
            | {"apart": self._apart(site)}
            for key, site in self.sites.items()
        }
        trees = [
            {"tree": name}
            | {key: None if own[place].doubt else own[place].pattern for key, own in self.traits.observations.items()}
            for place, name in enumerate(self.cohort.names)
        ]
        return super().record() | {"by": self.by, "sites": sites, "trees": trees}

    @property
    def _knows_people(self) -> bool:
        return all(self.cohort.subjects)

    def _apart(self, site: Site) -> dict[str, list[str]]:
        return {reason: [self.cohort.entries[at].name for at in places] for reason, places in site.apart.items()}

    def _counts_sentence(self) -> str:
        if not self.by_lobe:
            return self.sites[WHOLE].sentence
        lobes = [self.sites[lobe] for lobe in LOBES if self.sites[lobe].patterns]
        if not lobes:
            return "No lobe has a pattern to count: the trees stop before the segments, or their names are uncertain."
        varied = [site for site in lobes if len(site.patterns) > 1]
        if not varied:
            return f"Each lobe that could be counted divides in one way only ({listed([own.key for own in lobes])})."
        most = min(varied, key=lambda site: site.patterns[0].share)
        first, ways = most.patterns[0], len(most.patterns)
        return (
            f"The {most.title} varies most, and divides in {ways} ways. The commonest ({first.title}) occurs in "
            f"{first.count:,} of {first.total:,} {'people' if self._knows_people else 'trees'}."
        )
