"""The few best other namings of a human airway, any of which can be accepted as a correction."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from treeviewer.engine.anatomy.naming import Naming
from treeviewer.engine.variants.modes.model import whole
from treeviewer.model.arrays import Column, Flags, Floats, Ints
from treeviewer.model.bronchi import anatomical_key
from treeviewer.model.editing import with_repair
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.repairs import Repair
from treeviewer.model.tree import Tree
from treeviewer.model.wording import counted, listed
from treeviewer.study.anatomy.correcting import rename_branch
from treeviewer.study.anatomy.named import Named, names_of
from treeviewer.study.anatomy.named_columns import corrections, file_names, with_names
from treeviewer.study.anatomy.named_found import from_built_in

if TYPE_CHECKING:
    from treeviewer.engine.anatomy.airway_lobe import Poll
    from treeviewer.engine.anatomy.airway_others import OtherNaming

_SLIGHT, _NEARLY_ALL = 0.1, 0.85


class Offer(NamedTuple):
    lobe: str
    description: str
    change: float
    """The share of the lobe's centreline that it renames."""
    support: float
    """From 0 to 1, against the best labelling of the lobe. NaN for the present naming."""
    stems: tuple[tuple[int, str], ...]
    """The branches of the stored tree that it renames, each with all below it."""


@dataclass(frozen=True, eq=False)
class Namings:
    named: Named
    offers: tuple[Offer, ...]
    """The present naming, and then the others, the best first."""

    @property
    def method(self) -> str:
        from treeviewer.engine.anatomy.airway_others import METHOD

        return METHOD

    @property
    def sentence(self) -> str:
        name, others = self.named.tree.name + " (synthetic)" * self.named.tree.synthetic, self.offers[1:]
        if not others:
            return f"The atlas has no other naming of {name} to offer."
        lobes = listed(sorted({offer.lobe for offer in others}, key=anatomical_key))
        return f"The atlas offers {counted(len(others), 'other naming')} of {name}, in {lobes}."

    def accepted(self, number: int) -> Tree:
        """The stored tree with that naming as its user's correction."""
        if not 0 <= number < len(self.offers):
            raise TreeviewerError(f"There is no naming {number}. {self.sentence}")
        tree, offer = self.named.stored, self.offers[number]
        if not offer.stems:
            return tree
        for branch, name in offer.stems:
            tree = rename_branch(tree, branch, name)
        done = Repair(f"Accepted another naming of {offer.lobe}: {offer.description}.", tree.ends[offer.stems[0][0]])
        return with_repair(replace(tree, repairs=self.named.stored.repairs), done)

    def preview(self, number: int) -> tuple[Named, Flags]:
        """How it would be named, with the branches numbered as they are now; and those that would change segment."""
        named, stored = self.named, self.accepted(number)
        naming = names_of(stored, keep_spurs=True).stored_naming.at(named.to_stored)
        shown = replace(named, stored=stored, naming=naming, tree=with_names(named.tree, naming))
        return shown, naming.segments != named.naming.segments

    def rows(self) -> Iterator[list[object]]:
        marks = ["synthetic"] * self.named.tree.synthetic
        yield ["tree", "naming", "lobe", "change", "share of the lobe", "support", *marks]
        for number, offer in enumerate(self.offers):
            support = offer.support if number else None
            yield [
                self.named.tree.name,
                number,
                offer.lobe,
                offer.description,
                offer.change,
                support,
                *["yes"] * len(marks),
            ]

    def record(self) -> dict[str, Any]:
        others = [{"naming": number, **offer._asdict()} for number, offer in enumerate(self.offers) if number]
        return {"name": self.named.tree.name, "synthetic": self.named.tree.synthetic, "others": others}


def namings_of(tree: Tree, *, per_lobe: int = 3, progress: Progress = unwatched) -> Namings:
    """A human airway's present naming, and up to `per_lobe` others of each lobe from the built-in atlas.

    None of them touches a name that the file or the user has given.
    """
    from treeviewer.engine.anatomy.airway import AirwayNaming  # these load numba
    from treeviewer.engine.anatomy.airway_others import other_namings

    named, offers = names_of(tree, progress=progress), list[Offer]()
    if named.pose is None:
        raise TreeviewerError(f"{tree.name} is not a human airway, so the atlas has no namings of it.")
    given = (corrections(tree) != "") | (file_names(tree) != "")
    if not given[tree.is_tip].all():
        found = from_built_in(tree, named.pose, progress)
        assert isinstance(found, AirwayNaming)
        for done, (branches, poll) in enumerate(found.polls):
            progress(done, len(found.polls))
            each = (_offer(named, found, given, poll, branches, other) for other in other_namings(poll))
            offers += islice(filter(None, each), whole(per_lobe, "The number of namings", 0))
    best = sorted(offers, key=lambda offer: -offer.support)
    return Namings(named, (Offer("", "as it is named now", 0.0, np.nan, ()), *best))


def _offer(
    named: Named, found: Naming, given: Flags, poll: "Poll", branches: Ints, other: "OtherNaming"
) -> Offer | None:
    tree, before, after = named.stored, named.stored_naming.segments, found.segments.copy()
    after[branches] = other.segments
    changed = after != found.segments
    stems = np.flatnonzero(changed & (after != "") & (after != np.append(after, "")[tree.parents]))
    # A correction names subtrees, so it cannot say that a segment is only a trunk cut short.
    unnames = ((changed & (after == "") & tree.is_tip)[branches] & ~poll.lobe.spurs).any()
    if unnames or not len(stems) or (changed & ((before != found.segments) | given)).any():
        return None
    renamings = tuple((int(stem), str(after[stem])) for stem in stems)
    return Offer(poll.lobe.name, _in_words(tree.lengths, before, after), other.change, other.support, renamings)


def _in_words(lengths: Floats, before: Column, after: Column) -> str:
    """As "part of RB9 becomes RB10". Twigs that follow their neighbours are not worth a word."""
    moved = (before != after) & (before != "") & (after != "")
    pairs = set(zip(before[moved].tolist(), after[moved].tolist(), strict=True))
    sizes = {(old, new): lengths[(before == old) & (after == new)].sum() for old, new in sorted(pairs)}
    ranked = sorted(sizes, key=lambda pair: -sizes[pair])
    chief = [pair for pair in ranked if sizes[pair] > _SLIGHT * sizes[ranked[0]]]
    wholly = {(old, new) for old, new in chief if sizes[old, new] > _NEARLY_ALL * lengths[before == old].sum()}
    if len(chief) == 2 and wholly == {chief[0], chief[0][::-1]}:
        return f"{listed(sorted(chief[0], key=anatomical_key))} are swapped"
    clauses = [f"{'part of ' * ((old, new) not in wholly)}{old} becomes {new}" for old, new in chief]
    return "; ".join(clauses) or f"a trunk becomes {listed(np.unique(after[(before == '') & (after != '')]).tolist())}"
