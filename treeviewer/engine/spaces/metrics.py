"""The table of metrics. It is cheap to import: a metric's module loads when it is first used."""

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

from treeviewer.model.errors import TreeviewerError


@dataclass(frozen=True)
class Metric:
    name: str
    module: str
    """Has `distance(a, b, *, thorough, ordered, progress)`, and `geodesic` likewise."""


METRICS = {metric.name: metric for metric in (Metric("qed", "treeviewer.engine.spaces.qed.geodesic"),)}


def space(metric: str) -> ModuleType:
    if metric not in METRICS:
        raise TreeviewerError(f"There is no metric {metric!r}; choose from {', '.join(METRICS)}.")
    return import_module(METRICS[metric].module)
