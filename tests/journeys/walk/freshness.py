"""Comparing what a settled window shows with what its study gives when all is computed again."""

import os
import tempfile
from copy import copy
from dataclasses import replace
from unittest.mock import patch

import numpy as np

from tests.journeys.recipes import check_made, panels_in_sight, through_json
from treeviewer.model.errors import TreeviewerError
from treeviewer.render.recipes.table import follow
from treeviewer.render.stage import Stage
from treeviewer.study.cohort import Cohort
from treeviewer.study.pair import compare
from treeviewer.study.quality import check, cohort_of, verdict
from treeviewer.ui.viewport import Viewport
from treeviewer.ui.workspace import Mode

_OF_THE_PAIR = ("pair", "persistence", "names", "measures", "profile", "unfolded", "follow-up", "route")
_ROUNDING = 1e-9
"""A stored distance may have been summed from the other tree."""


def check_fresh(user, interrupted):
    """Fails an assertion if anything is stale, and returns the names of what could be compared.

    `interrupted` holds the channels whose last job was cancelled or refused, and so may have left nothing to show.
    """
    window, study = user.window, _stranger(user.study)
    rows = window.tree_list.rows
    assert [rows.item(row).text() for row in range(rows.count())] == [entry.name for entry in study.entries], "the list"
    with tempfile.TemporaryDirectory() as empty, patch.dict(os.environ, TREEVIEWER_CACHE=empty):
        compared = [_check_stage(user, study, "stage" in interrupted), *_check_panels(window, study)]
    if window.workspace.mode is Mode.QUALITY and "quality" not in interrupted:
        said, due = window.centre.quality.sentence.text(), verdict(check(*cohort_of(study)))
        assert said == due, f"the verdict on quality is {said!r}, not {due!r}"
        compared.append("quality")
    return [*filter(None, [*compared, _check_pixels(user)])]


def _stranger(study):
    """An equal study of other objects, of which no cache in memory knows anything."""
    entries = []
    for entry in study.entries:
        tree = copy(entry.tree)
        entries.append(replace(entry, tree=tree, as_read=entry.as_read if entry.edited else tree))
    return replace(study, entries=tuple(entries))


def _check_stage(user, study, interrupted):
    window, stage = user.window, user.stage
    workspace, analyses = window.workspace, window.analyses
    shown = {Mode.COMPARE: (workspace.a, workspace.b), Mode.CHECK: (workspace.current,)}.get(workspace.mode, ())
    entries = [study[entry.key] for entry in shown if entry]
    if not stage:
        assert interrupted or not entries, "the view is empty"
        return None
    if stage.exhibit:
        owners = [panel for panel in panels_in_sight(window) if getattr(panel, "view", None)]
        assert any(panel.view.exhibit is stage.exhibit for panel in owners), "the exhibit of no panel in sight"
        return "exhibit"
    assert stage.is_complete or interrupted, "the pair has no geodesic"
    if not stage.path:
        subject = [entry.tree for entry in entries]
    elif analyses.tab.pooled and study.cohort:
        subject = Cohort.of(study, analyses.kind).geodesic(*entries)
    else:
        subject = compare(*(entry.tree for entry in entries), study.settings)
    fresh = Stage.of(subject, stage.colouring)
    assert [tree.name for tree in stage.trees] == [tree.name for tree in fresh.trees], "the trees in view"
    assert all(_same(own.points, other.points) for own, other in zip(stage.trees, fresh.trees, strict=True)), "shapes"
    for role, layer in fresh.layers.items():
        assert _same(stage.layers[role].colours_at(0.4), layer.colours_at(0.4)), f"the colours by {stage.colouring}"
    if stage.path:
        assert stage.length_label == fresh.length_label, "the distance"
        assert fresh.length_label in window.centre.timeline.result.text(), "the distance under the view"
        assert _same(stage.path.at(0.4).points, fresh.path.at(0.4).points), "the morph"
    return "morph" if stage.path else "trees"


def _check_panels(window, study):
    for panel in panels_in_sight(window):
        assert not panel.sentence.text().endswith("…"), f"no job is behind {panel.sentence.text()!r}"
        if panel.parts.ready and (recipe := panel.parts.report.recipe):
            if recipe.kind in _OF_THE_PAIR:
                assert {study[which].key for which in recipe.trees} <= {*study.pair}, f"the trees of {recipe}"
            assert recipe.settings in (None, study.settings), f"the settings of {recipe.kind}"
            try:
                check_made(panel, follow(study, through_json(recipe)), _ROUNDING)
            except TreeviewerError as error:
                raise AssertionError(f"{recipe.kind} shows a result where there is none") from error
            except AssertionError as error:
                error.add_note(str(recipe))
                raise
            yield f"panel {recipe.kind}"


def _check_pixels(user):
    """The main view keeps its picture, and a new view has none."""
    view, state = user.window.views.main, user.window.state
    if not (state.stage and view.isVisible()) or state.time_moving or state.camera_moving:
        return None
    new = Viewport(state, user.window.canvas, view.roles, main=True)
    new.setFont(view.font())
    new.resize(view.size())
    # A picture is scaled otherwise once it is shown again.
    kept, fresh = ([user.see(own) for _ in range(2)][1] for own in (view, new))
    new.deleteLater()
    assert (np.abs(kept - fresh).max(axis=2) > 16).sum() < 20, "the picture"
    return "picture"


def _same(one, other):
    return one.shape == other.shape and np.allclose(one, other, _ROUNDING, _ROUNDING)
