"""A cohort's persistence images, in words and rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from treeviewer.engine.persistence.barcodes import Barcode
from treeviewer.engine.persistence.functions import LOOPS
from treeviewer.engine.persistence.images import Grid
from treeviewer.engine.persistence.images_testing import LEAST_SHARE
from treeviewer.engine.persistence.loops import Loops
from treeviewer.engine.spaces.inlet import STANDARD_SHARE
from treeviewer.engine.statistics.inference.features import PRIOR_FREEDOM
from treeviewer.formats.tables.writing import column_rows
from treeviewer.model.arrays import Column, Flags, Floats
from treeviewer.model.tree import Tree
from treeviewer.model.wording import counted, listed
from treeviewer.study.cohort_results import CohortResult
from treeviewer.study.groups.effects import ALPHA, p_text
from treeviewer.study.groups.question import Question
from treeviewer.study.persistence.barcodes import TreeBarcodes
from treeviewer.study.persistence.loops import TreeLoops

Source = TreeBarcodes | TreeLoops
_MOST_LOOPS_LIT = 15


@dataclass(frozen=True, eq=False)
class Contrast:
    question: Question
    slopes: Floats
    """(q, rows, columns) Each later group less the first, or the change per unit of a number, with any adjustment."""
    p: Floats
    """(rows, columns) Corrected for the number of pixels; NaN where none was tested."""
    permutations: int
    seed: int


@dataclass(frozen=True, eq=False, repr=False)
class CohortImages(CohortResult):
    """Each image is (rows, columns), with birth across and persistence rising with the row."""

    source: Source
    grid: Grid
    images: Floats
    """One for each tree of the cohort."""
    contrast: Contrast | None

    @cached_property
    def mean(self) -> Floats:
        return np.average(self.images, axis=0, weights=self.cohort.weights)

    @cached_property
    def group_means(self) -> dict[str, Floats]:
        """Not adjusted. Every person of a question has as many trees in a group."""
        question = self.contrast.question if self.contrast else None
        return {own: self.images[question.values == own].mean(axis=0) for own in question.groups} if question else {}

    @cached_property
    def differences(self) -> dict[str, Floats]:
        """By what each shows, such as "M − F" or "change per unit of age"."""
        if not self.contrast:
            return {}
        column, groups = self.contrast.question.column, self.contrast.question.groups
        names = [f"{own} − {groups[0]}" for own in groups[1:]] or [f"change per unit of {column}"]
        return dict(zip(names, self.contrast.slopes, strict=True))

    @property
    def marked(self) -> Flags:
        """The pixels that survive the correction."""
        return self.contrast.p <= ALPHA if self.contrast else np.zeros(self.mean.shape, bool)

    @property
    def p(self) -> float | None:
        """The least corrected p, which tests whether any pixel differs."""
        return float(np.nanmin(self.contrast.p)) if self.contrast and np.isfinite(self.contrast.p).any() else None

    @property
    def unit(self) -> str:
        """That of both axes and of the pixels. Empty for an attribute or a count."""
        return self.source.unit

    @property
    def features(self) -> str:
        return LOOPS if isinstance(self.source, TreeLoops) else f"bars of {self.source.function.words}"

    def with_unit(self, quantity: str) -> str:
        return f"{quantity} ({self.unit})" if self.unit else quantity

    @property
    def sentence(self) -> str:
        if not self.contrast:
            return f"The mean image of the {self.features} is brightest {self._place(self.mean)}."
        question, p = self.contrast.question, self.p
        if question.circular:
            return "These groups were drawn from the trees' shapes, so their images are shown and not tested."
        if p is None:
            return f"The {self.features} are the same in everyone, so there is nothing to test."
        between = f"between {listed(question.groups)}" if question.groups else f"with {question.column}"
        if question.groups:
            between += f" in {question.column}" * (question.column != self.cohort.group_column)
        between += "".join(f", {term}" for term in question.terms)
        if not self.marked.any():
            return (
                f"No clear {'difference' if question.groups else 'change'} in the {self.features} {between}: no pixel "
                f"survives the correction (least {p_text(p)}). The pattern may be chance."
            )
        return (
            f"The {self.features} {'differ' if question.groups else 'change'} {between}, in "
            f"{counted(int(self.marked.sum()), 'outlined pixel')} (least corrected {p_text(p)}). {self._direction()}"
        )

    @property
    def headcount(self) -> str:
        question = self.contrast.question if self.contrast else None
        account = self.cohort.account(question.column if question and question.groups else None)
        return " ".join(filter(None, [account, self.cohort.depth_note, self.source.caveats]))

    @property
    def method(self) -> str:
        settings, (rows, columns) = self.cohort.settings, self.mean.shape
        steps = ["freed of spurs"] * settings.drop_spurs + ["cut back to one number of tips"] * settings.common_depth
        steps += ["aligned"] * settings.align + ["scaled to one size"] * settings.scale
        inlet = (
            " Except in flat drawings, a lone root branch such as the trachea was redrawn straight, "
            f"{STANDARD_SHARE:.0%} of the tree's root mean square radius long."
        ) * settings.standard_inlet
        return (
            f"The trees were {listed(steps) or 'taken as read'}.{inlet} {self.source.method} Each diagram became a "
            f"persistence image (Adams et al. 2017) of {columns} × {rows} pixels over birth and "
            f"{'birth less death' if self.grid.descending else 'death less birth'}: a Gaussian of standard deviation "
            f"{self._amount(self.grid.sigma)} at each feature, weighted by its persistence, was integrated exactly "
            f"over each pixel. Each person counted once. {self._test_method()}"
        ).strip()

    @property
    def figures(self) -> dict[str, object]:
        contrast = self.contrast
        return {
            "features": self.features,
            "sigma": self.grid.sigma,
            "birth_edges": self.grid.births.tolist(),
            "persistence_edges": self.grid.persistences.tolist(),
            "mean": self.mean.tolist(),
            "group_means": {name: own.tolist() for name, own in self.group_means.items()},
            "differences": {name: own.tolist() for name, own in self.differences.items()},
            "p": self.p,
            "pixel_p": np.where(np.isnan(contrast.p), np.array(None), contrast.p).tolist() if contrast else None,
            "marked": int(self.marked.sum()),
        }

    def rows(self) -> list[list[object]]:
        """Headings, then a row for each pixel: its centre, and its value in each image."""
        births, persistences = np.meshgrid(*self.grid.centres)
        images = {"birth": births, "persistence": persistences, "mean": self.mean}
        images |= {f"mean of {name}": own for name, own in self.group_means.items()} | self.differences
        columns: dict[str, Column] = {self.with_unit(name): own for name, own in images.items()}
        if self.contrast:
            columns |= {"corrected p": self.contrast.p, "marked": self.marked}
        if self.synthetic:
            columns["synthetic"] = np.ones(births.shape, bool)
        return column_rows({name: own.ravel() for name, own in columns.items()})

    def vector_rows(self) -> list[list[object]]:
        """Headings, then a row for each tree, with its pixels in the order of `rows`."""
        pixels = self.images.reshape(len(self.images), -1)
        columns: dict[str, Column] = {"tree": np.array(self.cohort.names)}
        if self.synthetic:
            columns["synthetic"] = np.array([entry.tree.synthetic for entry in self.cohort.entries])
        return column_rows(columns | {f"pixel {number}": own for number, own in enumerate(pixels.T, 1)})

    def branches_near(self, tree: Tree, row: int, column: int) -> Flags:
        """(branches,) The pieces of one of the trees that brighten a pixel. None of them for a stranger."""
        lit = np.zeros(len(tree), bool)
        for own, diagram in zip(self.source.trees, self.source.bars, strict=True):
            if own.name == tree.name and _numbered_alike(own, tree):
                near = self.grid.near(diagram, row, column).tolist()
                if isinstance(diagram, Barcode):
                    lit = diagram.piece(*near)
                elif isinstance(diagram, Loops):
                    for loop in near[:_MOST_LOOPS_LIT]:
                        lit[diagram.where(loop).branches] = True
        return lit

    def _amount(self, value: float) -> str:
        return f"{value:.3g} {self.unit}".strip()

    def _place(self, image: Floats) -> str:
        row, column = np.unravel_index(image.argmax(), image.shape)
        births, persistences = self.grid.centres
        return (
            f"around a birth of {self._amount(births[column])} and a persistence of {self._amount(persistences[row])}"
        )

    def _direction(self) -> str:
        assert self.contrast
        question, slopes = self.contrast.question, self.contrast.slopes[0] * self.marked
        if len(question.groups) > 2:
            return "The test is of all the groups together; choose two to see which differ."
        ways = [
            f"{word} {self._place(sign * slopes)}"
            for word, sign in (("more", 1), ("less", -1))
            if (sign * slopes > 0).any()
        ]
        lead = f"In {question.groups[1]}" if question.groups else f"With greater {question.column}"
        return f"{lead} there is {', and '.join(ways)}."

    def _test_method(self) -> str:
        if not self.contrast or self.p is None:
            return ""
        question = self.contrast.question
        adjusted = f", adjusted for {listed(question.adjusted_for)}" * bool(question.adjusted_for)
        return (
            f"Each of the {np.isfinite(self.contrast.p).sum():,} pixels whose mean was over {LEAST_SHARE:.0%} of the "
            f"brightest was regressed on {question.column}{adjusted}, with its variance moderated towards the median "
            f"by {PRIOR_FREEDOM} degrees of freedom (after Smyth 2004). The family-wise error was held at {ALPHA:.0%} "
            f"by the step-down of Westfall and Young (1993) over {self.contrast.permutations:,} permutations (seed "
            f"{self.contrast.seed}) {'within' if question.paired else 'between'} persons."
        )


def _numbered_alike(a: Tree, b: Tree) -> bool:
    """Two preparations of a tree may differ in size and inlet, and in 2D in the order of children."""
    first, second = a.lengths[1:], b.lengths[1:]
    return np.array_equal(a.parents, b.parents) and np.allclose(first * second.sum(), second * first.sum())
