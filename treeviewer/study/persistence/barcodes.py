"""The barcodes of some trees, in words and rows."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from treeviewer.engine.persistence.barcodes import Barcode, barcodes
from treeviewer.engine.persistence.functions import LOOPS, Function, function_named
from treeviewer.engine.persistence.simplifying import longest_piece
from treeviewer.formats.tables.writing import column_rows
from treeviewer.model.arrays import Column, Flags
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.tree import Tree
from treeviewer.model.wording import counted, measured, some
from treeviewer.runtime.compiling import compile_kernels
from treeviewer.study.settings import Settings

_FAR_LONGER = 3


@dataclass(frozen=True, eq=False, repr=False)
class TreeBarcodes:
    trees: Sequence[Tree]
    bars: Sequence[Barcode]

    def __repr__(self) -> str:
        return f"<TreeBarcodes: {self.sentence}>"

    @property
    def function(self) -> Function:
        return self.bars[0].function

    @property
    def quantity(self) -> str:
        return self.function.title

    @property
    def unit(self) -> str:
        return " or ".join(dict.fromkeys(bars.unit for bars in self.bars))

    @property
    def synthetic(self) -> bool:
        return any(tree.synthetic for tree in self.trees)

    @property
    def sentence(self) -> str:
        words, (first, *others) = self.function.words, self.bars
        if not others:
            lengths = first.persistences
            head = f"{self.trees[0].name} has {counted(len(first), 'bar')} of {words}, one for each tip."
            if lengths.min() == lengths.max():
                return f"{head} {'Each' if len(first) > 1 else 'It'} lasts {_amount(lengths[0], self.unit)}."
            longest, median = (_amount(float(own(lengths)), self.unit) for own in (np.max, np.median))
            return f"{head} The longest lasts {longest}, and the median is {median}."
        counts = [len(bars) for bars in self.bars]
        each = f"{min(counts):,}" + f" to {max(counts):,}" * (max(counts) > min(counts))
        return f"{len(counts):,} trees have {sum(counts):,} bars of {words}: one for each tip, {each} a tree."

    @property
    def account(self) -> str:
        return f"{self.caveats}{' The data are synthetic.' * self.synthetic}".strip()

    @property
    def caveats(self) -> str:
        """What a reader of the numbers must know; often nothing."""
        pairs = list(zip(self.trees, self.bars, strict=True))
        filled = sum(bars.filled for bars in self.bars)
        frames = list(filter(None, dict.fromkeys(tree.frame.aligned_to for tree in self.trees)))
        scaled = [tree.name for tree, bars in pairs if tree.frame.scale != 1 and bars.unit]
        notes = [
            f"Values were missing on {counted(filled, 'branch', 'branches')}, and taken from nearer the root."
            * bool(filled),
            f"The axes are those of {some(frames)}, after alignment." * (bool(frames) and self.function.directed),
            f"Lengths are not true to size in {some(scaled)}, which alignment resized." * bool(scaled),
            f"The trees are in different units: {self.unit}." * (len({bars.unit for bars in self.bars}) > 1),
        ]
        return " ".join(filter(None, notes))

    @property
    def method(self) -> str:
        return (
            f"Each tree was described by the barcode of {self.function.meaning} (the topological morphology "
            "descriptor of Kanari et al. 2018). Each tip starts a bar, which is born at the tip's value. At a fork "
            f"the bar that was born at the {'least' if self.bars[0].falls else 'greatest'} value goes on and the "
            "others die at the fork's value; those that reach the root die at its value. A bar's persistence is the "
            "absolute difference between its birth and its death."
        )

    def rows(self, details: bool = False) -> list[list[object]]:
        """Headings, then each tree's bars, longest first. `details` say what piece of the tree each is."""
        rows: list[list[object]] = []
        for tree, bars in zip(self.trees, self.bars, strict=True):
            headings, *own = column_rows(_columns(tree, bars, details))
            rows += ([tree.name, *row] for row in own)
        return [["tree", *headings], *rows]

    def record(self, details: bool = False) -> dict[str, object]:
        """Everything, for JSON."""
        trees = []
        for tree, bars in zip(self.trees, self.bars, strict=True):
            headings, *rows = column_rows(_columns(tree, bars, details))
            listed = [dict(zip(map(str, headings), row, strict=True)) for row in rows]
            trees.append({"tree": tree.name, "unit": bars.unit, "repairs": tree.repairs, "bars": listed})
        words = {name: getattr(self, name) for name in ("sentence", "account", "method", "synthetic")}
        return {"function": self.function.name, **words, "trees": trees}


def tree_barcodes(trees: Sequence[Tree], function: str = "radial", *, falls: bool | None = None) -> TreeBarcodes:
    """Of the trees as they are given."""
    if not trees:
        raise TreeviewerError("There is no tree to make a barcode of.")
    return TreeBarcodes(trees, barcodes(trees, function, falls=falls))


def prepared_for_barcodes(
    trees: list[Tree], function: str, settings: Settings, progress: Progress = unwatched
) -> list[Tree]:
    """Cleaned as the settings say, and never resized or cut. For a function along an axis they may also be aligned,
    each onto the first of its dimension and unit."""
    align = settings.align and function != LOOPS and any(function_named(function, tree).directed for tree in trees)
    settings = replace(settings, scale=False, sort_children=False, common_depth=False)
    batches = defaultdict(list)
    for place, tree in enumerate(trees):
        if tree.dimension:
            batches[(tree.dimension, tree.frame.unit) if align else place].append(place)
    prepared = dict(enumerate(trees))
    for done, places in enumerate(batches.values()):
        progress(done, len(batches))
        if len(places) > 1:
            compile_kernels(progress)
        prepared.update(zip(places, settings.prepared([trees[place] for place in places], progress), strict=True))
    return list(prepared.values())


def loss_in_words(owner: str, tree: Tree, bars: Barcode, kept: Flags) -> str:
    """What goes if only these bars are kept. `owner` is "the", or a name with its possessive."""
    gone, pieces = ~kept[bars.bar_of_branch], f"{(~kept).sum():,} of {owner} pieces"
    if not (total := tree.lengths.sum()):
        return pieces
    longest = measured(longest_piece(tree, gone), tree.frame.unit)
    return f"{pieces} ({tree.lengths[gone].sum() / total:.0%} of the length, up to {longest} long)"


def long_loss_advice(trees: Sequence[Tree], bars: Sequence[Barcode], kept: Sequence[Flags]) -> str:
    """Empty unless a piece would go that is far longer than any bar that goes, and so is no twig."""
    for tree, own, stay in zip(trees, bars, kept, strict=True):
        of_position = own.function.needs in ("coordinates", "three dimensions")
        longest_bar = own.persistences[~stay].max(initial=0)
        if of_position and longest_piece(tree, ~stay[own.bar_of_branch]) > _FAR_LONGER * longest_bar:
            return "Path distance would spare long pieces."
    return ""


def _amount(value: float, unit: str) -> str:
    return measured(value, unit).strip()


def _columns(tree: Tree, bars: Barcode, details: bool) -> dict[str, Column]:
    columns: dict[str, Column] = {"birth": bars.births, "death": bars.deaths}
    if details:
        tips = np.full((len(bars), 3), np.nan)
        tips[:, : tree.dimension] = tree.ends[bars.tips]
        columns |= {
            "persistence": bars.persistences,
            "branches": np.bincount(bars.bar_of_branch),
            "length": np.bincount(bars.bar_of_branch, tree.lengths) * (1 if tree.dimension else np.nan),
            **dict(zip(("tip_x", "tip_y", "tip_z"), tips.T, strict=True)),
        }
    order = np.argsort(-bars.persistences, kind="stable")
    return {name: column[order] for name, column in columns.items()}
