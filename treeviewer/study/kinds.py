"""Which of a study's trees can be pooled."""

from collections import defaultdict
from collections.abc import Sequence
from weakref import WeakKeyDictionary

from treeviewer.model.errors import TreeviewerError
from treeviewer.model.phylogram import LABEL
from treeviewer.model.tree import Tree
from treeviewer.model.wording import listed
from treeviewer.study.entry import Entry
from treeviewer.study.study import Study
from treeviewer.study.summary import space_of

_known: WeakKeyDictionary[Study, dict[str, list[Entry]]] = WeakKeyDictionary()


def kinds(study: Study) -> dict[str, list[Entry]]:
    """The cohort in sets that can be pooled, largest first: not 2D with 3D, pixels with mm, or arteries with veins."""
    if study not in _known:
        _known[study] = _sorted(study)
    return {name: own.copy() for name, own in _known[study].items()}


def _sorted(study: Study) -> dict[str, list[Entry]]:
    vessels = ("arteries", "veins", "artery", "vein")
    entries = study.cohort
    traits = [
        (_form(entry.tree), kind if (kind := entry.kind) in vessels else "others", entry.tree.frame.unit)
        for entry in entries
    ]
    distinct, names, sorts = set(traits), {}, defaultdict(list)
    for own in distinct:
        # A trait is named where it parts the trees that agree in the earlier ones.
        telling = [
            own[axis]
            for axis in range(3 - study.settings.scale)
            if any(other[:axis] == own[:axis] and other[axis] != own[axis] for other in distinct)
        ]
        names[own] = " ".join(telling) or (own[1] if own[1] in vessels else own[0])
    for entry, own in zip(entries, traits, strict=True):
        sorts[names[own]].append(entry)
    return dict(sorted(sorts.items(), key=lambda item: -len(item[1])))


def _form(tree: Tree) -> str:
    if not tree.frame.phylogram:
        return space_of(tree)
    is_named = (tree.attributes[LABEL][tree.is_tip] != "").any()
    return f"{tree.frame.phylogram if is_named else 'nameless'} phylograms"


def of_kind(study: Study, entries: Sequence[Entry], asked: str | None) -> dict[str, list[str]]:
    """By key, those of these entries that are of a kind, or all, with the names of each one's kinds.

    One of `kinds` or a part of it will do, as 3D does for 3D mm, and so will what a tree's name adds, such as airway.
    """
    pools = {entry.key: name for name, own in kinds(study).items() for entry in own}
    names = {entry.key: [name for name in (entry.kind, pools.get(entry.key)) if name] for entry in entries}
    words = set((asked or "").casefold().split())
    found = {key: own for key, own in names.items() if words <= set(" ".join(own).casefold().split())}
    if words and not found:
        known = list(dict.fromkeys(name for own in names.values() for name in own))
        fullest = [name for name in known if not any(other.endswith(f" {name}") for other in known)]
        raise TreeviewerError(f"No tree is of the kind {asked!r}; choose from {listed(fullest, 'or') or 'none'}.")
    return found
