"""The common depth, in words."""

from collections.abc import Sequence

import numpy as np

from treeviewer.engine.statistics.depth import FEW_TREES, FRAGMENT, SHALLOW, cut_of
from treeviewer.model.tree import Tree
from treeviewer.model.wording import some

_MOST_OF_A_TREE = 0.5

_WEARING = "by shortening all its paths from their ends by the least length that left so many."
PAIR_METHOD = f"The deeper tree of the two was cut back to the other's number of tips, {_WEARING}"
COHORT_METHOD = (
    f"Each tree was cut back to the number of tips of the shallowest, {_WEARING} A tree did not set that number if "
    f"it had under {FRAGMENT:.0%} of the median number, or had under {SHALLOW:.0%} and was the shallowest or among "
    f"the shallowest {FEW_TREES:.0%}."
)
PAIR_CAVEAT = (
    "The cohort's analyses cut to the depth that all its trees reach, so their distances can differ from this."
)
ADVICE = "Cutting to a common depth (under Pair, or --common-depth) lessens that."
WHAT_IS_LEFT = "The cut to a common depth lessens that, and does not remove it."


def depth_note(prepared: Sequence[Tree]) -> str:
    """The depth to which these trees were cut, whose it is, and how much went. Empty if they were not."""
    if not (cuts := [cut for tree in prepared if not tree.derived and (cut := cut_of(tree))]):
        return ""
    depth, shares = cuts[0].depth, np.array([cut.share for cut in cuts])
    if not shares.any():
        sentences = [f"No tree goes beyond {depth}."]
    else:
        sentences = [
            f"Cutting to {depth} took {shares.max():.0%} of one tree's length"
            + f", and {shares.mean():.0%} on average" * (len(cuts) > 2)
            + "."
        ]
    if depth.passed_over:
        sentences.append(
            f"Too shallow to set it where {depth.usual_tips:,} tips are usual, and so still shallower than the rest: "
            f"{some(depth.passed_over)}."
        )
    if np.quantile(shares, 0.5, method="higher") > _MOST_OF_A_TREE:
        sentences.append(
            f"That leaves little of the deeper trees; check {depth.set_by}, and exclude it if it is broken."
        )
    return " ".join(sentences)
