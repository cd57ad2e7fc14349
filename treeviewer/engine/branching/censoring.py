"""Which branches may have children that were not seen."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from treeviewer.engine.branching.states_classes import cut_near
from treeviewer.engine.branching.states_values import (
    Source,
    as_text,
    attribute_names,
    find_source,
    is_known,
    is_text,
    source_named,
    tidied,
    words_of,
)
from treeviewer.model.arrays import Column, Flags
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.tree import Tree
from treeviewer.model.wording import counted

_TIMES = {"cycle", "year", "season"}
_TRUE, _FALSE = ("1", "true", "t", "yes", "y", "censored"), ("0", "false", "f", "no", "n", "uncensored", "")
_FORMS = "none, all, a calibre such as 0.5, tips<0.5, a column of flags, last:COLUMN, COLUMN<NUMBER or COLUMN=VALUE"


@dataclass(frozen=True)
class Censoring:
    """A rule on a branch's own value censors it whether or not it has children. Were only the tips left out, such a
    branch would count just when it forks, and the means would come out too high."""

    kind: Literal["none", "all", "under", "tips under", "flag", "last", "value"]
    source: Source | None = None
    limit: float = 0.0
    value: str = ""
    """The value that censors, or the limit in words."""

    def flags(self, tree: Tree) -> Flags:
        values = self.source.values(tree) if self.source else None
        if values is None:
            return tree.is_tip & (self.kind == "all")
        if self.kind == "flag":
            return _among(values, _TRUE)
        if self.kind == "value":
            return _among(values, [self.value.casefold()])
        if is_text(values):
            return np.zeros(len(tree), bool)
        if self.kind == "last":
            return values >= self.limit
        return (values < self.limit) & (tree.is_tip | (self.kind == "under"))

    def sentence(self, trees: Sequence[Tree], censored: Sequence[Flags]) -> str:
        tips = sum(int(tree.is_tip.sum()) for tree in trees)
        hidden = sum(int((tree.is_tip & flags).sum()) for tree, flags in zip(trees, censored, strict=True))
        forks = sum(int(flags.sum()) for flags in censored) - hidden
        if self.source is None:
            every = f"Every tip ({tips:,}) is taken as censored: its children are unseen, not absent."
            return every if self.kind == "all" else "No tip is taken as censored, so each counts as childless."
        title = self.source.title
        which = {
            "flag": f"marked in the column {title}",
            "last": f"with the last observed {title}, {self.value}",
            "value": f"whose {title} is {self.value}",
        }.get(self.kind, f"whose {title} is under {self.value}")
        words = f"Taken as censored, not childless: {hidden:,} of {counted(tips, 'tip')}, those {which}."
        if forks:
            return (
                f"{words} Such branches with children ({forks:,}) are not counted as parents either, since keeping "
                "only those would overstate branching."
            )
        return words + " Such branches with children do count, which raises the means." * (self.kind == "tips under")


def censoring_of(trees: Sequence[Tree], censor: str | float | None = None) -> Censoring:
    if censor is None or (text := str(censor).strip()).casefold() in ("", "auto"):
        return _default(trees)
    if text.casefold() == "none":
        return Censoring("none")
    if text.casefold() in ("all", "tips"):
        return Censoring("all")
    if source := find_source(text, trees):
        rule = _flag(source, trees) or (_last(source, trees) if _is_time(source.name) else None)
        if rule is None:
            raise TreeviewerError(f"{source.title} is not a column of flags; try last:{text} or {text}=VALUE.")
        return rule
    if text.casefold().startswith("last:"):
        if (rule := _last(source_named(text[5:], trees), trees)) is None:
            raise TreeviewerError(f"{text[5:]} holds no numbers, so it has no last value; try {text[5:]}=VALUE.")
        return rule
    if equal := re.fullmatch(r"([^<>]+?)=(.+)", text):
        return Censoring("value", source_named(equal[1], trees), value=str(as_text(tidied(np.array([equal[2]])))[0]))
    name, _, number = text.rpartition("<")
    if not re.fullmatch(r"\s*-?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?", number):
        raise TreeviewerError(f"The censoring {text!r} is no column, and is not understood; give {_FORMS}.")
    tips_only = name.strip().casefold() == "tips"
    source = source_named("calibre" if tips_only or not name else name, trees)
    return _under(source, float(number), trees, tips_only)


def _default(trees: Sequence[Tree]) -> Censoring:
    """What the file says goes first: a flag, then the last season of a growth record, then the reach of a scan."""
    sources = [Source(name, False) for name in attribute_names(trees)]
    for source in sources:
        words = words_of(source.name)
        if any(word.startswith("censor") for word in words) and "not" not in words and (rule := _flag(source, trees)):
            return rule
    for source in sources:
        if _is_time(source.name) and _rises(source, trees) and (rule := _last(source, trees)):
            return rule
    calibre = Source("calibre", True)
    if not calibre.is_shared(trees):
        return Censoring("none")
    tips = np.concatenate([tree.is_tip for tree in trees])
    generations = np.concatenate([tree.generations for tree in trees])[tips]
    if len(trees) > 1 and generations.min() == generations.max() > 0:  # they were all cut off there
        return Censoring("all")
    limit = cut_near(np.concatenate(calibre.columns(trees))[tips], 0.5)
    return Censoring("none") if limit is None else _under(calibre, limit, trees)


def _under(source: Source, limit: float, trees: Sequence[Tree], tips_only: bool = False) -> Censoring:
    words = f"{limit:.10g} {source.unit(trees[0])}".strip()
    return Censoring("tips under" if tips_only else "under", source, limit, words)


def _flag(source: Source, trees: Sequence[Tree]) -> Censoring | None:
    flags = not source.measured and all(_among(own, _TRUE + _FALSE).all() for own in source.columns(trees))
    return Censoring("flag", source) if flags else None


def _among(values: Column, texts: Sequence[str]) -> Flags:
    distinct, which = np.unique(values, return_inverse=True)
    return np.array([text.casefold() in texts for text in as_text(distinct).tolist()])[which]


def _last(source: Source, trees: Sequence[Tree]) -> Censoring | None:
    columns = [own for own in source.columns(trees) if not is_text(own)]
    last = max((float(own[is_known(own)].max(initial=-np.inf)) for own in columns), default=-np.inf)
    return Censoring("last", source, last, f"{last:.15g}") if np.isfinite(last) else None


def _is_time(heading: str) -> bool:
    return bool(_TIMES & set(words_of(heading)))


def _rises(source: Source, trees: Sequence[Tree]) -> bool:
    """From parent to child it sometimes rises and, but for slips, never falls, as a date of birth does."""
    rises = falls = 0
    for tree in trees:
        if (values := source.values(tree)) is not None and not is_text(values):
            steps = (values - values[tree.parents])[tree.parents >= 0]
            rises, falls = rises + int((steps > 0).sum()), falls + int((steps < 0).sum())
    return rises > 20 * falls
