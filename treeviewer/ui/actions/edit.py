"""The Edit menu."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from treeviewer.formats.finding import format_of
from treeviewer.formats.table import MTG
from treeviewer.model.rootedness import kind_of
from treeviewer.model.sources import Surface
from treeviewer.study.entry import Entry
from treeviewer.ui.actions.action import Action, Condition, may_change_trees, shows_real_names
from treeviewer.ui.eyes import MIRROR
from treeviewer.ui.grey.offers import ADJUST, adjust, is_segmented
from treeviewer.ui.workspace import Mode

if TYPE_CHECKING:
    from treeviewer.ui.main_window import MainWindow


def _has_branch(window: "MainWindow") -> object:
    return window.chosen_branch is not None


def _has_shape(window: "MainWindow") -> object:
    return window.checked_tree and not window.checked_tree.frame.phylogram


def _rooting(rooted: bool) -> Action:
    other = kind_of(not rooted)
    return Action(
        kind_of(rooted),
        "&Edit/cohort",
        f"Take all phylograms as {kind_of(rooted)}",
        lambda w, _: w.editor.set_rooted(rooted),
        available=lambda w: shows_real_names(w) and other in w.workspace.study.phylogram_kinds,
    )


def _has_link(window: "MainWindow") -> object:
    tree, branch = window.checked_tree, window.chosen_branch
    return _has_shape(window) and tree and branch is not None and not tree.is_tip[branch] and tree.parents[branch] >= 0


def _if_tree(fits: Callable[[Entry], object] = lambda entry: True) -> Condition:
    return lambda w: shows_real_names(w) and w.workspace.current and fits(w.workspace.current)


def _if_any(fits: Callable[[Entry], object]) -> Condition:
    return lambda w: shows_real_names(w) and any(map(fits, w.workspace.chosen))


def _if_checked(fits: Callable[[Entry], object] = lambda entry: True) -> Condition:
    listed = _if_tree(fits)
    return lambda w: w.workspace.mode is Mode.CHECK and listed(w)


def _is_settled(window: "MainWindow") -> object:
    return shows_real_names(window) and not window.jobs.channels("edit")


EDIT = (
    Action(
        "undo",
        "&Edit/history",
        "Undo",
        lambda w, _: w.workspace.undo(),
        "Ctrl+Z",
        "undo",
        lambda w: w.workspace.history.undo_name and _is_settled(w),
    ),
    Action(
        "redo",
        "&Edit/history",
        "Redo",
        lambda w, _: w.workspace.redo(),
        "Ctrl+Shift+Z; Ctrl+Y",
        "redo",
        lambda w: w.workspace.history.redo_name and _is_settled(w),
    ),
    Action(
        "set_root",
        "&Edit/branch",
        "Set the root here",
        lambda w, _: w.editor.set_root(),
        "R",
        "root",
        _has_branch,
        button="Set root",
        explanation="Where you clicked or, on a terminal branch, at its tip. In a phylogram, half way along it.",
    ),
    Action(
        "delete_branch",
        "&Edit/branch",
        "Delete the branch",
        lambda w, _: w.editor.delete_branch(),
        "Del; Backspace",
        "delete",
        _has_branch,
        button="Delete",
        explanation="All that lies beyond it goes too.",
    ),
    Action(
        "keep_subtree",
        "&Edit/branch",
        "Keep only this subtree",
        lambda w, _: w.editor.keep_subtree(),
        "S",
        "subtree",
        _has_branch,
        button="Keep subtree",
        explanation="The branch, and all that lies beyond it.",
    ),
    Action(
        "cut_link",
        "&Edit/branch",
        "Cut this false link",
        lambda w, _: w.editor.cut_link(),
        "C",
        "cut",
        _has_link,
        button="Cut link",
        explanation="What lies beyond becomes a loose piece, which can be attached elsewhere.",
    ),
    Action(
        "attach",
        "&Edit/branch",
        "Attach a loose piece here…",
        lambda w, _: w.centre.edit_bar.attaching.begin(),
        "J",
        "attach",
        lambda w: _has_branch(w) and w.checked_tree and not w.checked_tree.frame.laid_out,
        button="Attach…",
        explanation="One that was cut off, or lay apart in the same file.",
    ),
    Action(
        "prune",
        "&Edit/tree",
        "Prune…",
        lambda w, _: w.centre.edit_bar.pruning.begin(),
        "P",
        "prune",
        _has_shape,
        button="Prune…",
        explanation="By length, radius or generation, with a preview.",
    ),
    Action("rename", "&Edit/tree", "Rename", lambda w, _: w.tree_list.rows.rename(), "F2", "", _if_tree()),
    Action(
        "mirror",
        "&Edit/tree",
        "Mirror left and right",
        lambda w, _: w.editor.mirror(),
        available=_if_checked(lambda entry: not entry.tree.frame.phylogram),
    ),
    Action(
        "swap_space",
        "&Edit/tree",
        "Swap RAS and LPS (half a turn)",
        lambda w, _: w.editor.swap_space(),
        available=_if_checked(lambda entry: entry.tree.dimension == 3),
    ),
    Action(
        "calibrate",
        "&Edit/tree",
        "Calibrate to millimetres…",
        lambda w, _: w.editor.calibrate(),
        available=_if_checked(lambda entry: not entry.tree.frame.laid_out),
    ),
    Action(
        "read_scale",
        "&Edit/tree",
        "Read again at another MTG scale…",
        lambda w, _: w.editor.read_again(),
        available=_if_tree(
            lambda entry: entry.tree.frame.laid_out and entry.paths and format_of(entry.paths[0]) is MTG
        ),
    ),
    Action(
        "read_again",
        "&Edit/tree",
        "Read again with another segment or colour…",
        lambda w, _: w.editor.read_again(),
        available=_if_checked(
            lambda entry: (
                entry.paths
                and entry.tree.source
                and not (isinstance(entry.tree.source, Surface) or is_segmented(entry))
            )
        ),
    ),
    Action(
        "adjust",
        "&Edit/tree",
        ADJUST,
        lambda w, _: adjust(w),
        icon="segment",
        available=_if_tree(is_segmented),
        explanation="See the grey image with its mask and diagram, and trace it again.",
    ),
    Action(
        "revert",
        "&Edit/tree",
        "Back to as it was read",
        lambda w, _: w.editor.revert(),
        available=_if_tree(lambda entry: entry.edited),
    ),
    Action(
        "exclude",
        "&Edit/cohort",
        "Exclude from the cohort…",
        lambda w, _: w.editor.exclude(),
        available=_if_any(lambda entry: entry.in_cohort),
    ),
    Action(
        "include",
        "&Edit/cohort",
        "Include in the cohort",
        lambda w, _: w.editor.set_excluded([entry.name for entry in w.workspace.chosen], None),
        available=_if_any(lambda entry: entry.exclusion is not None),
    ),
    Action(
        "mirror_left_eyes",
        "&Edit/cohort",
        MIRROR,
        lambda w, _: w.editor.mirror_left_eyes(),
        available=may_change_trees,
    ),
    _rooting(True),
    _rooting(False),
    Action(
        "remove",
        "&Edit/list",
        "Remove from the list",
        lambda w, _: w.tree_list.rows.remove(),
        "Del",
        "",
        _if_tree(),
    ),
    Action("find", "&Edit/list", "Search the list", lambda w, _: w.tree_list.search.setFocus(), "Ctrl+F"),
)
