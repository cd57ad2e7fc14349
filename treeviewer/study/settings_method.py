"""The settings, as text for a paper."""

from collections.abc import Sequence

from treeviewer.engine.spaces.inlet import STANDARD_SHARE
from treeviewer.engine.spaces.metrics import space
from treeviewer.engine.spaces.qed.sizes import MOST_FOR_ONE_SEARCH, is_coarse
from treeviewer.engine.statistics.alignment import PANEL
from treeviewer.engine.statistics.cleaning import SPUR_RADII, SPUR_SHARE_OF_MEDIAN
from treeviewer.engine.statistics.overlap import is_deep
from treeviewer.model.tree import Tree
from treeviewer.study.depth import COHORT_METHOD, PAIR_METHOD, depth_note
from treeviewer.study.settings import Settings

_NAMING_METHOD = (
    "The leaves were the segments of a human airway, named automatically and with any corrections, or else the "
    "outermost names in a tree's file."
)
_HELD_METHOD = (
    "Where two trees shared names, branches could match only those of the same name or, if unnamed, unnamed ones. "
    "Each shared name was matched, with what lies below it, unless its place among the others differed between the "
    "trees. The parts between names were searched separately. If that proved nothing of the named part (each shared "
    "name until it forks within itself, and the branches that lead to these), that part was first matched alone and "
    "exactly, and the rest fitted to it. Human airways without names were named automatically."
)
_COARSE_METHOD = (
    f"Where the product of two branch counts exceeded {MOST_FOR_ONE_SEARCH:,}², the matching was found coarse to fine: "
    "first between the branches that carry the most, and then between the subtrees that these put opposite each "
    "other. The length of that matching's path was computed exactly."
)


def method(settings: Settings, trees: Sequence[Tree] = ()) -> str:
    """How a pair is compared under these settings, as text for a paper."""
    settings = settings.suited_to(trees)
    text = f"{pair_preparation_method(settings, trees)} {metric_method(settings, trees)}".lstrip()
    maker = settings.with_geodesic(trees)
    if maker.metric == settings.metric:
        return text
    return f"{text} {settings.stand_in_note('the morph was made', maker)} {metric_method(maker, trees)}"


def pair_preparation_method(settings: Settings, trees: Sequence[Tree]) -> str:
    moved = "The second tree was rotated and translated onto the first, without reflection."
    cut = f"{PAIR_METHOD} {depth_note(trees)}".rstrip()
    return _preparation(settings, trees, cut, moved, "It was scaled to the same root mean square radius.")


def cohort_method(settings: Settings, trees: Sequence[Tree] = (), cut: str = "") -> str:
    """The same for the trees of a cohort, with its `depth_note`."""
    return " ".join(filter(None, [preparation_method(settings, trees), cut, metric_method(settings, trees)]))


def preparation_method(settings: Settings, trees: Sequence[Tree] = ()) -> str:
    """What is done to the trees of a cohort before they are compared."""
    moved = (
        "Each tree was rotated and translated onto the first, without reflection, and in a cohort of "
        f"{PANEL} or more then turned to fit the first {PANEL} together."
    )
    scaled = "All were scaled to the root mean square radius of the first."
    return _preparation(settings, trees, COHORT_METHOD, moved, scaled)


def _preparation(settings: Settings, trees: Sequence[Tree], cut: str, moved: str, scaled: str) -> str:
    if trees and all(tree.frame.laid_out for tree in trees):  # nothing is done to those
        return ""
    elastic = settings.row.matches_runs
    matched = ", and always matched the other tree's" * settings.row.matches_curves
    steps = {
        _NAMING_METHOD: settings.row.sees == "leaves",
        f"Terminal branches shorter than {SPUR_RADII} radii of their parent (one radius for wide stumps), "
        f"or than {SPUR_SHARE_OF_MEDIAN:.0%} of the median branch length, were removed.": settings.drop_spurs,
        "Except in flat drawings, a lone root branch such as the trachea counted as a straight branch, "
        f"{STANDARD_SHARE:.0%} of the tree's root mean square radius long and heading as it does above its fork"
        f"{matched}.": settings.standard_inlet and settings.row.sees != "leaves" and not elastic,
        "Except in flat drawings, a lone root branch such as the trachea counted by a standard length above its fork, "
        "and always matched the other tree's.": settings.standard_inlet and elastic,
        "The length of a lone root branch such as the trachea did not count.": (
            settings.standard_inlet and settings.row.sees == "leaves"
        ),
        cut: settings.common_depth,
        "In 2D trees, the children of each fork were sorted by angle.": settings.sort_children and settings.ordered,
        moved: settings.align,
        "The pose of deep 3D trees was that of their greatest overlap (Tsin and Kanade 2004).": (
            settings.align and sum(map(is_deep, trees)) > 1
        ),
        scaled: settings.scale,
    }
    return " ".join(step for step, taken in steps.items() if taken)


def metric_method(settings: Settings, trees: Sequence[Tree]) -> str:
    if hasattr(own := space(settings.row.name), "method_for"):
        return str(own.method_for(trees))
    largest = sorted(map(len, trees))[-2:]
    coarse = (settings.row.matches_curves or settings.row.matches_runs) and len(largest) == 2 and is_coarse(*largest)
    return (getattr(own, "method", None) or _qed_method(settings)) + f" {_COARSE_METHOD}" * coarse


def _qed_method(settings: Settings) -> str:
    calibre = " and, for its calibre, the square root of its wall's area" * settings.row.needs_radii
    return " ".join(
        [
            f"The {'ordered' if settings.ordered else 'unordered'} trees were compared by the quotient Euclidean "
            f"distance (Feragen et al., ACCV 2010), with six landmarks a branch{calibre}:",
            "QED² = Σ|x − y|² over matched branches + Σ|x|² over unmatched ones + Σ 2|A||B| over the support pairs "
            "of crossing branches (Owen and Provan, 2011).",
            f"The matching was found by Treeviewer's {'thorough' if settings.thorough else 'default'} search, "
            "which is exact for small trees and gives an upper bound for large ones.",
            *[_HELD_METHOD] * settings.is_held,
        ]
    )
