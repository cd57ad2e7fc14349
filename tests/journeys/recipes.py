"""Wherever a journey rests, the panel in sight must carry a recipe that makes what it shows."""

import json
import pickle
import re
from dataclasses import replace
from itertools import zip_longest

import numpy as np

from treeviewer.formats.tables.writing import rows_text
from treeviewer.render.recipes.table import follow
from treeviewer.ui.grey.side import Side
from treeviewer.ui.panels.pair import PairPanel
from treeviewer.ui.panels.result import ResultPanel

_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?")


class RecipeCheck:
    def __init__(self, window):
        self.window, self.seen = window, []

    def check(self):
        window = self.window
        for panel in panels_in_sight(window):
            if panel.parts.ready and type(panel).__module__.startswith("treeviewer."):
                report = panel.parts.report
                assert report.recipe or not (report.table or report.method), f"{type(panel).__name__} has no recipe"
                if report.recipe and (said := (report.recipe, report.sentence)) not in self.seen:
                    self.seen.append(said)
                    check_made(panel, follow(window.workspace.study, through_json(report.recipe)))


def panels_in_sight(window):
    return [own for kind in (ResultPanel, PairPanel, Side) for own in window.findChildren(kind) if own.isVisible()]


def through_json(recipe):
    return replace(recipe, options=json.loads(json.dumps(recipe.options, allow_nan=False)))


def _are_near(one, other, tolerance):
    """Two lines of a table, with the same words between their numbers."""
    if not (one and other) or _NUMBER.sub("#", one) != _NUMBER.sub("#", other):
        return False
    return np.allclose(*(np.array(_NUMBER.findall(own), float) for own in (one, other)), tolerance, tolerance)


def check_made(panel, made, tolerance=0):
    report = panel.parts.report
    # Groups moves its later sentences under the plot, and the images say first why a test could not be made.
    if report.recipe.kind == "groups":
        assert made.sentence == f"{report.sentence} {panel.details.text()}".strip()
    elif report.recipe.kind == "persistence-images":
        assert panel.result.obstacle + made.sentence == report.sentence
    else:
        assert made.sentence == report.sentence, (made.sentence, report.sentence)
    for rows in zip_longest(rows_text(made.rows()).splitlines(), rows_text(report.table()).splitlines()):
        assert rows[0] == rows[1] or (tolerance and _are_near(*rows, tolerance)), rows
    assert made.method and report.method.startswith(made.method) and report.method.count("The software was") == 1
    assert made.figure
    if (shown := getattr(panel, "view", None) and panel.view.exhibit) and not shown.title.endswith("(preview)"):
        own = made.exhibit
        assert (own.title, list(own.shadings), own.labels) == (shown.title, list(shown.shadings), shown.labels)
        assert all(
            a.points.shape == b.points.shape and np.allclose(a.points, b.points, tolerance, tolerance)
            for a, b in zip(own.trees, shown.trees, strict=True)
        )
    pickle.dumps((made.figure, shown))  # for the process that draws the preview
