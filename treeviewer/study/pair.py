"""Two trees being compared, and what is said of them."""

import numpy as np

from treeviewer.engine.spaces.metrics import metric_named, space
from treeviewer.engine.spaces.qed.geodesic import Geodesic
from treeviewer.engine.spaces.qed.route import Holding
from treeviewer.model.bronchi import anatomical_key
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.tree import Tree
from treeviewer.model.wording import counted, headed, shortened
from treeviewer.study.settings import Settings, StandIn, equation

_MOST_NAMES_LISTED = 7
_FAR_LARGER = 3
_COARSE = "For their size, the trees were matched coarse to fine: the main branches first, then what hangs from them."


def compare(a: Tree, b: Tree, settings: Settings, progress: Progress = unwatched) -> Geodesic:
    """The geodesic between two trees, after B has been prepared against A."""
    a, b = settings.prepared([a, b], progress)
    return settings.geodesic(a, b, progress)


def reading(a: Tree, b: Tree, settings: Settings, progress: Progress = unwatched) -> str:
    """The distance between two prepared trees, as an equation."""
    settings = settings.suited_to([a, b])
    if settings.has_geodesic:  # only the path knows whether it is proven shortest
        return headline(settings.geodesic(a, b, progress))
    return equation(settings.row, settings.row.sign_for(settings.ordered), settings.distance(a, b, progress), a)


def headline(path: Geodesic) -> str:
    """The length of the path."""
    metric = metric_named(path.measured_by)
    how = ", held to names" * bool(path.held and path.held.names) + ", coarse to fine" * path.coarse
    return equation(metric, "=" if path.exact else metric.sign, path.length, path.a) + how


def readout(path: Geodesic) -> list[str]:
    """The distance in the chosen metric, and then the length of the morph if that is another number."""
    if isinstance(path, StandIn):
        return [
            equation(path.metric, path.metric.sign_for(path.ordered), path.distance, path.a),
            f"Morph: {headline(path)}",
        ]
    return [headline(path)]


def sentence(path: Geodesic, settings: Settings) -> str:
    """The distance and the `account`, with what a reader must know of the metric and of the trees' sizes."""
    trees = path.a, path.b
    small, large = sorted(float(np.ptp(tree.points, axis=0).max(initial=0)) for tree in trees)
    advice = ""
    if large > _FAR_LARGER * small > 0 and not path.a.frame.laid_out:
        advice = f"One is {large / small:.0f} times the size of the other; scale B to compare shapes."
    length = "" if isinstance(path, StandIn) else f"{headline(path)}."
    return " ".join(filter(None, [settings.suiting_note(trees), length, account(path), advice]))


def branch_rows(path: Geodesic) -> list[list[object]]:
    """Headings, then a row for each branch of the two trees as they were compared, with what becomes of it."""
    marks = ["synthetic"] * (path.a.synthetic or path.b.synthetic)
    length = headed("length", path.a.frame.unit * (not path.a.frame.laid_out))
    rows: list[list[object]] = [["side", "tree", "branch", "parent", length, "fate", "partner", "at time", *marks]]
    ends = (path.a, "shrinks", path.path.deaths), (path.b, "grows", path.path.births)
    for side, (tree, alone, times) in enumerate(ends):
        partners, riders = dict(path.matches[:, [side, 1 - side]].tolist()), set(path.path.riders[side])
        for branch, (parent, size) in enumerate(zip(tree.parents.tolist(), tree.lengths.tolist(), strict=True)):
            fate = "matched" if branch in partners else "part of a matched edge" if branch in riders else alone
            cells = [None if tree.frame.laid_out else size, fate, partners.get(branch)]
            cells.append(float(times[branch]) if fate == alone else None)
            rows.append(["AB"[side], tree.name, branch, parent, *cells, *[tree.synthetic] * len(marks)])
    return rows


def account(path: Geodesic) -> str:
    """What happens along a geodesic, in plain words."""
    matched, (riders_a, riders_b) = len(path.matches), map(len, path.path.riders)
    opening, distance_name = "", "distance"
    if isinstance(path, StandIn):
        distance_name = metric_named(path.measured_by).title
        opening = f"{readout(path)[0]}. It {path.metric.why_no_geodesic}, so the morph is by {distance_name}: "
    certainty = (
        "No shorter deformation exists."
        if path.exact
        else f"This is the shortest deformation found; the true {distance_name} may be a little less."
    )
    if path.held and path.held.names:
        certainty = _held_account(path.held, path.exact)
    elif path.held:
        certainty += " The two trees have no name in common, so nothing is held."
    elif metric_named(path.measured_by).sees == "leaves":
        if not path.a.frame.phylogram:
            certainty += " Only the way to each named leaf counts; the other branches come and go for free."
        certainty += f" {space(path.measured_by).remark([path.a, path.b])}".rstrip()
    certainty += f" {_COARSE}" * path.coarse
    riding = f"Another {riders_a:,} of A and {riders_b:,} of B continue a matched branch. " * bool(riders_a or riders_b)
    return (
        f"{opening}{counted(matched, 'branch', 'branches')} matched, {len(path.a) - matched - riders_a:,} shrinking "
        f"and {len(path.b) - matched - riders_b:,} growing, with "
        f"{counted(len(path.transitions), 'topological transition')}. {riding}{certainty}"
    )


def _held_account(held: Holding, exact: bool) -> str:
    def names(own: tuple[str, ...]) -> str:
        return shortened(sorted(own, key=anatomical_key), _MOST_NAMES_LISTED)

    if exact:
        certainty = "No shorter deformation keeps to them."
    elif held.exact:
        certainty = (
            "It is exact on the named part, which is each name until it forks within itself; the other branches are "
            "matched as well as was found."
        )
    else:
        proven = tuple(name for name in held.names if name not in held.unproven)
        certainty = (
            "They settle which part turns into which. "
            + f"It is exact on {names(proven)}. " * bool(proven)
            + f"Within or above {names(held.unproven)}, and off the names, branches are matched as well as was found."
        )
    return (
        f"Held to {counted(len(held.names), 'shared name')}. {certainty}"
        + f" In one tree only, and so unmatched: {names(held.one_sided)}." * bool(held.one_sided)
        + f" Lying differently in the two, and so not forced to match: {names(held.released)}." * bool(held.released)
    )
