"""Where a cohort's trees differ in how far they branch."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from treeviewer.engine.spaces.wang_marron.metric import placing_method
from treeviewer.engine.spaces.wang_marron.support import Order
from treeviewer.engine.statistics.variation.lines import LINES, TreeLines, tree_lines
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.wording import counted, listed
from treeviewer.study.cohort import Cohort, Trees, as_cohort
from treeviewer.study.distance_results import DistanceResult
from treeviewer.study.variation.hints import Hint, hints
from treeviewer.study.variation.modes import check_several, percent

_MOST_HINTS = 3


@dataclass(frozen=True, eq=False, repr=False)
class CohortLines(DistanceResult):
    lines: TreeLines
    order: Order
    hints: list[list[Hint]]
    """For each line."""

    @property
    def sentence(self) -> str:
        return self.about(0)

    def about(self, line: int) -> str:
        found, scores = self.lines, self.lines.scores[:, line]
        start = found.support.levels[found.line_of == line].min()
        own = self.hints[line][:_MOST_HINTS]
        return (
            f"Line {line + 1} is a path of {counted(int(found.lengths[line]), 'node')} from level {start}, of which "
            f"the trees have {scores.min()} to {scores.max()}. It explains {percent(found.shares[line])} of the nodes "
            "that not all have"
            + f", and the {len(found)} lines together {percent(found.shares.sum())}" * (len(found) > 1 and not line)
            + "."
            + (f" It goes with {listed([str(hint) for hint in own])}." if own else "")
        )

    @property
    def method(self) -> str:
        return (
            f"{placing_method(self.order)} Principal tree-lines (Aydin et al., 2009) started from the nodes common to "
            "all trees. Each is the path whose nodes, not yet used, occur most often, each person weighing one. A "
            "tree's score is the number of those nodes that it has. Correlations with the scores are descriptive and "
            "not corrected for their number."
        )

    @property
    def unit(self) -> str:
        return "nodes"

    @property
    def figures(self) -> dict[str, object]:
        lines = [
            {
                "line": line + 1,
                "nodes": int(self.lines.lengths[line]),
                "share": float(share),
                "sentence": self.about(line),
                "goes_with": {hint.name: hint.strength for hint in self.hints[line]},
            }
            for line, share in enumerate(self.lines.shares)
        ]
        return {"order": self.order, "lines": lines}

    def columns(self) -> dict[str, Sequence[object]]:
        return {f"line {line + 1} score": scores for line, scores in enumerate(self.lines.scores.T.tolist())}


def lines_of(
    cohort: Trees, lines: int = LINES, order: Order = "descendants", progress: Progress = unwatched
) -> CohortLines:
    """The principal tree-lines of the prepared trees, each person weighing one."""
    cohort = placeable(as_cohort(cohort))
    check_several(cohort)
    trees = cohort.prepared(progress)
    found = tree_lines(trees, lines=lines, order=order, weights=cohort.weights, progress=progress)
    traits = {"the number of branches": np.array([len(tree) for tree in trees], float)}
    return CohortLines(cohort, found, order, [hints(scores.astype(float), traits, cohort) for scores in found.scores.T])


def placeable(cohort: Cohort) -> Cohort:
    """Under the Wang-Marron metric, which takes any trees."""
    return cohort.under("wang-marron")
