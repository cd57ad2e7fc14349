"""What the Persistence tab offers to measure, and how that stands to the study's metric."""

from collections.abc import Sequence

from treeviewer.engine.persistence.functions import LOOPS, functions_of
from treeviewer.engine.spaces.metrics import METRICS, Metric
from treeviewer.model.tree import Tree
from treeviewer.study.persistence.in_view import DISTANCES
from treeviewer.ui.workspace import Workspace


def functions_on_offer(trees: Sequence[Tree]) -> dict[str, str]:
    if not trees:
        return {}
    loops = {LOOPS: "Loops"} if all(tree.dimension for tree in trees) else {}
    return {own.name: own.title for own in functions_of(trees)} | loops


def metric_in(workspace: Workspace) -> Metric:
    return workspace.study.settings.row


def defaults_under(metric: Metric) -> tuple[str, str]:
    """The function and the distance. Those of a metric between diagrams, so that the tab agrees with the timeline."""
    function, order = metric.arguments if metric.is_between_diagrams else ("radial", 1)
    return str(function), next(name for name, own in DISTANCES.items() if own.order == order)


def nearest_metric(function: str, order: float) -> Metric:
    return max(
        (metric for metric in METRICS.values() if metric.is_between_diagrams),
        key=lambda metric: (metric.arguments[0] == function, metric.arguments[1] == order),
    )
