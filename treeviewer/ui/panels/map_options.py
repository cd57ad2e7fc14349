"""The Map tab's views and options, and what must be computed for them."""

from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton

from treeviewer.engine.embedding.choices import EXPANSIONS, LINKAGES, METHODS, NEIGHBOUR_RULES, STRESSES
from treeviewer.model.tree import Tree
from treeviewer.study.cohort import Cohort
from treeviewer.ui.panels.options import Options, Rows
from treeviewer.ui.tab_rows import TabRows
from treeviewer.ui.widgets import having

if TYPE_CHECKING:
    from treeviewer.study.clusters import CohortClusters, CohortOutliers
    from treeviewer.study.maps import CohortMap

MAP, SHEPARD, CLUSTERS, OUTLIERS = VIEWS = ("Map", "Shepard plot", "Clusters", "Outliers")
BY_CLUSTER = 1
"""A colouring, and no column's heading."""
_MOST_CLUSTERS_OFFERED = 30
_OF_THE_MAP = ("method", "stress", "expansion", "neighbours", "seed")


class Findings(NamedTuple):
    """Only those results that the view and its colours need."""

    trees: dict[Any, Tree]
    """By key, as they were compared."""
    as_found: "CohortMap | None"
    map: "CohortMap | None"
    """Turned like the first that was shown, which changes the last digits of its distances."""
    clusters: "CohortClusters | None"
    outliers: "CohortOutliers | None"


class ViewButtons(TabRows):
    """They set the option `view`, whose own field stays hidden."""

    def __init__(self, options: Options) -> None:
        buttons = {view: having(QToolButton(), text=view, objectName="tab", checkable=True) for view in VIEWS}
        super().__init__([*buttons.values()])
        self.buttons = buttons
        for view, button in buttons.items():
            having(button, autoExclusive=True, focusPolicy=Qt.FocusPolicy.TabFocus)
            button.clicked.connect(partial(options.choose, "view", view))


def add_options(options: Options, under_plot: Rows) -> None:
    options.add_choice("view", "View", VIEWS, top=True, display=True)
    options.add_choice("colour", "Colour by", top=True, display=True)
    options.add_choice("count", "Clusters", top=True)
    tip = "Of the cohort, and of the groups that colour the map."
    options.add_switch("means", "Find the means", display=True, inside=under_plot, tip=tip)
    options.add_choice("method", "Method", METHODS)
    options.add_choice("stress", "Stress", {name: f"{name}: {stress.formula}" for name, stress in STRESSES.items()},
                       tip="d is the distance between two trees, and e that between their points.")  # fmt: skip
    options.add_choice("expansion", "Expansion", EXPANSIONS)
    options.add_choice("neighbours", "Merge by", {rule: rule.replace("-", " ") for rule in NEIGHBOUR_RULES})
    options.add_choice("linkage", "Linkage", LINKAGES)
    options.add_number("seed", "Seed", 0, 999_999, 0)


def offer_options(options: Options, cohort: Cohort | None) -> None:
    colours: dict[Any, str] = {}
    if cohort:
        colours = {} if cohort.group_column else {None: "(nothing)"}
        colours |= {heading: heading for heading in cohort.columns} | {BY_CLUSTER: "(cluster)"}
    options.offer("colour", colours, cohort.group_column if cohort else None)
    counts = range(2, min(len(cohort) if cohort else 0, _MOST_CLUSTERS_OFFERED) + 1)
    options.offer("count", {None: "the clearest number"} | {count: str(count) for count in counts})
    view, needed = options["view"], needs(options)
    merging = needed["map"] and options["method"] == "agglomerative"
    shown = {
        "view": False,
        "colour": bool(cohort) and view in (MAP, CLUSTERS),
        "means": bool(cohort) and view == MAP,
        "count": needed["clusters"],
        "linkage": needed["clusters"],
        "method": needed["map"],
        "stress": needed["map"],
        "expansion": merging,
        "neighbours": merging,
        "seed": view != OUTLIERS,
    }
    for name, applies in shown.items():
        options.set_shown(name, bool(applies))


def needs(options: Options) -> dict[str, Any]:
    """For the map and the clusters, their options if they are needed."""
    view = options["view"]
    clustered = view == CLUSTERS or (view == MAP and options["colour"] == BY_CLUSTER)
    return {
        "map": view in (MAP, SHEPARD) and {name: options[name] for name in _OF_THE_MAP},
        "clusters": clustered and {name: options[name] for name in ("count", "linkage", "seed")},
        "outliers": view == OUTLIERS,
    }
